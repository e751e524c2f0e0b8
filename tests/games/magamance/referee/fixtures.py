"""The games that the referee is shown. A game's number says who meets whom, and where."""

import random

import sim
from sim.core.running.trials import TrialRunner
from tests.games.magamance.referee import FoulError, judge

_STOCK = sim.Mission()
MISSIONS, ARMIES = list(_STOCK.rules.missions), list(_STOCK.armies)
DOCTRINES = [name for name in _STOCK.doctrines if name != "expert"] + ["objective"] * 4
SKILLS = (
    "infiltrate", "scouts", "fleet", "hit_and_run", "counter_attack", "furious_charge",
    "feel_no_pain", "relentless", "move_through_cover", "crew_armour", "crew_gunnery",
)  # fmt: skip


def fixture(number, doctrine=None):
    draw, keys = random.Random(number), {"mission": MISSIONS[number % len(MISSIONS)]}
    points = draw.choice((1000, 1000, 1500, 2000))
    for side in ("attacker", "defender"):
        keys[side] = {
            "army": draw.choice(ARMIES),
            "points": points,
            "doctrine": doctrine or draw.choice(DOCTRINES),
            "veterans": draw.sample(SKILLS, draw.choice((0, 0, 1))),
        }
    if number % 49 == 48 and not doctrine:  # seldom, since it is slow
        keys[draw.choice(("attacker", "defender"))]["doctrine"] = "expert"
    return sim.Mission(**keys)


def replay(number, doctrine=None):
    experiment = fixture(number, doctrine)
    return experiment, TrialRunner(experiment, key=1).trace(number).events


def fouls(numbers):
    for number in numbers:
        experiment, events = replay(number)
        try:
            judge(experiment, events)
        except FoulError as foul:
            armies = f"{experiment.attacker.army} against {experiment.defender.army}"
            yield f"game {number}, {experiment.mission}, {armies}: {foul}"
