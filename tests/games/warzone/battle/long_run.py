"""Games drawn at random over scenarios, environments, armies and players, each one refereed.

The test suite plays the first few hundred. For more, from any number on:

    python -m tests.games.warzone.battle.long_run 3000 [FIRST]
"""

import random
import sys
from collections import Counter

import sim
from tests.games.warzone.battle.chancer import by_chance
from tests.games.warzone.battle.games import FOUR, PLAYERS, SIDES, small, traces
from tests.games.warzone.battle.verdicts import judge
from tests.games.warzone.printed import HAZARDS

GAMES = [(scenario, players) for scenario in PLAYERS for players in PLAYERS[scenario]]
ENVIRONMENTS = ("jungle", "desert", "arctic", "underground")
DOCTRINES = [name for name in sim.Warzone().doctrines if name not in ("idle", "expert")]


def equip(chance, scenario, values):
    for name in (*SIDES, *FOUR):
        if f"{name}.points" not in values:
            continue
        values[f"{name}.doctrine"] = chance.choice(DOCTRINES)
        if (scenario, name) != ("living_dead", "attacker"):
            armies = ["line", "assault", "elite"] + ["mechanised"] * (scenario != "exfiltration")
            values[f"{name}.army"] = chance.choice(armies)
            if chance.random() < 0.4:
                values[f"{name}.mines"] = "anti_personnel + bounding + nerve_gas + flare"
                values[f"{name}.fortifications"] = "2 sandbags + 2 barbed_wire + dragon_teeth"
                if name == "defender" and scenario == "last_stand":
                    values[f"{name}.fortifications"] += " + trench"
    return values


def stormy(chance):
    """An environment with a hazard, of any kind, in about half of all activations."""
    hazards = chance.sample(list(HAZARDS.values()), 20)
    band = {
        "automatic": [],
        "penalties": "1-2 fainting; 3-20 hazard",
        "hazards": [f"{face} {hazard}" for face, hazard in enumerate(hazards, 1)],
    }
    return {"environment": "trial", "level": 11, "rules.environments.trial": {"11-19": band}}


def drawn(number):
    """The keys of a game, and whether it is for players who try anything."""
    chance = random.Random(number)
    scenario, players = GAMES[number % len(GAMES)]
    by_chance = chance.random() < 0.25
    points = 200 if by_chance and players > 2 else 400
    values = equip(chance, scenario, small(scenario, players, points))
    values |= {
        "night": chance.random() < 0.3,
        "terrain": chance.choice(["sparse", "usual", "dense"]),
        "rules.barrels.count": chance.choice([0, 8]),
        "rulings.target_priority": chance.choice(["free", "free", "nearest"]),
    }
    weather = chance.random()
    if weather < 0.2:
        values |= stormy(chance)
    elif weather < 0.6:
        values |= {"environment": chance.choice(ENVIRONMENTS), "level": chance.randint(11, 19)}
    if chance.random() < 0.3:
        values["profiles.gunner.weapon"] = "heavy_machine_gun"
    if players == 2 and chance.random() < 0.3:
        values[chance.choice(["rulings.table_size", "rulings.table_length"])] = 66
        values.setdefault("rulings.table_length", 48)
    return values | ({"rulings.turn_cap": 8} if by_chance else {}), by_chance


def referee(number):
    values, chancy = drawn(number)
    game = sim.Warzone(**values)
    trace = by_chance(game, number) if chancy else traces(game, 1, key=number)[0]
    try:
        judge(game, trace)
    except AssertionError as error:
        raise AssertionError(f"game {number}{', by chance' * chancy}: {error}\n{values}") from error
    return trace


if __name__ == "__main__":
    count, first = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
    seen, faults = Counter(), 0
    for number in range(first, first + count):
        try:
            seen.update(event["event"] for event in referee(number).events)
        except AssertionError as error:
            faults += 1
            print(error, end="\n\n", flush=True)
    print(f"{count} games, {faults} refused. Events:", dict(seen.most_common()))
    sys.exit(faults > 0)
