"""Naming a strategy by what it is seen to do."""

from collections import Counter
from collections.abc import Sequence

from sim.core.language import later
from sim.core.running.trials import trace
from sim.games.ombre.experiments.campaign import Ombre
from sim.games.ombre.keys.rules import Building

_PHRASES = 3


def _watch(ombre: Ombre, me: str, key: int, trial: int, seen: Counter[str]) -> None:
    hexes, turn = ombre._map().hexes, 0
    owners, buildings = [str(own.owner) for own in hexes], [str(own.building) for own in hexes]
    for event in trace(ombre, key, trial).events:
        kind, mine = event["event"], event.get("colour") == me
        if kind == "turn":
            turn = event["turn"]
        elif kind == "phase" and mine:
            seen["actions"] += event["wins"] * ombre.rules.turn.actions_per_win
        elif kind == "attack" and mine:
            powers: Counter[str] = Counter()
            for owner, building in zip(owners, buildings, strict=True):
                if owner != me:
                    powers[owner] += ombre.rules.buildings.city_power if building == "city" else 1
            seen["attacks"] += 1
            seen["on the leader"] += powers[event["owner"]] == max(powers.values())
            seen["on buildings"] += buildings[event["hex"]] != str(Building.NONE)
            seen["on ruins"] += hexes[event["hex"]].ruins
        elif kind == "taken":
            owners[event["hex"]] = event["colour"]
        elif kind in ("built", "razed"):
            buildings[event["hex"]] = event["building"] if kind == "built" else str(Building.NONE)
            if mine:
                seen[event["building"]] += 1
                seen["late cities"] += event["building"] == "city" and turn == ombre.turns


def described(games: Sequence[tuple[Ombre, str]], key: int) -> list[str]:
    """The most marked habits of the named coalition in these campaigns."""
    seen: Counter[str] = Counter()
    for trial, (ombre, me) in enumerate(games):
        _watch(ombre, me, key, trial, seen)
    attacks, played = max(seen["attacks"], 1), len(games)
    several_rivals = games[0][0].coalitions > 2
    late = 2 * seen["late cities"] > seen["city"]
    habits = {
        later("mostly builds"): 2 * seen["attacks"] < seen["actions"],
        later("hunts the leader"): several_rivals and seen["on the leader"] > 0.6 * attacks,
        later("spares the leader"): seen["on the leader"] < 0.25 * seen["attacks"],
        later("loots"): seen["on buildings"] > 0.45 * attacks,
        later("seizes ruins"): seen["on ruins"] > 0.3 * attacks,
        later("invests"): seen["mine"] + seen["factory"] > played,
        later("late cities") if late else later("early cities"): seen["city"] > 0.5 * played,
        later("shields"): seen["generator"] > played,
    }
    marked = [phrase for phrase, shown in habits.items() if shown]
    return marked[:_PHRASES] or [later("plain conquests")]
