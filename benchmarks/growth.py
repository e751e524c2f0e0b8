"""How the time of a Warzone turn grows with the figures."""

import math
from statistics import median

import sim
from benchmarks.harness import row, run, speed

GROWTH = (1, 2, 5, 10)  # times the figures of a default last stand


def rows():
    default = sim.Warzone()
    smallest = None
    for times in GROWTH:
        battle = _enlarged(default, times)
        timing, turns = speed(run(battle), rounds=3), _turns(battle)
        # In the yardstick's time, so that a change in the machine's load cancels out.
        costs = [1 / (ratio * turns) for ratio in timing.ratios]
        smallest = smallest or median(costs)
        table = battle.rulings.table_size
        yield row(
            f"`warzone`, one turn with {times} × the figures",
            f"{1000 / (median(timing.rates) * turns):.3g} ms",
            [cost / smallest for cost in costs],
            "×",
            at_most=20 if times == 10 else None,
            notes=f"{_described(battle)} Table of {table} pas.",
        )


def _enlarged(battle, times):
    """The table and the defended square grow in area as the armies do, which keeps the density."""
    key, scenario = f"rules.scenarios.{battle.scenario}", battle.rules.scenarios[battle.scenario]
    scale, square = math.sqrt(times), scenario.defender_zone
    larger = f"centre {round(float(square.split()[1]) * scale)}"
    return battle.changed(
        {
            "attacker.points": scenario.attacker_points * times,
            "defender.points": scenario.defender_points * times,
            "rulings.table_size": round(battle.rulings.table_size * scale),
            f"{key}.defender_zone": larger,
            f"{key}.objective": larger,
            f"{key}.terrain": [line.replace(square, larger) for line in scenario.terrain],
        }
    )


def _turns(battle):
    found = sim.run(battle, trials=50, seed=1).to_dict()["rows"]
    return next(line["mean"] for line in found if line["metric"] == "turns")


def _described(battle):
    figures = sum(force.figures for force in battle.order().forces)
    return f"{figures} figures; about {_turns(battle):.0f} turns."
