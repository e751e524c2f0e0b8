"""What each Warzone player gains over the one below it, on the 18 sides of the nine scenarios.

`python -m benchmarks warzone_players` gives the averages. `python -m benchmarks.warzone_players`
gives each side, as the table of docs/battles.md.
"""

import argparse
import math
from statistics import mean
from typing import NamedTuple

import sim
from benchmarks.harness import Row, met, run, timed

SIDES = ("attacker", "defender")
GAMES, EXPERT_GAMES, SEED = 2000, 100, 11


class Gain(NamedTuple):
    """In points of games won, with half of its 95% interval."""

    points: float
    margin: float

    def __str__(self):
        return f"{self.points:+.0f} ±{self.margin:.0f}"


def gain(scenario, side, rival, players, games, seed, threads):
    """Of the second player over the first, against one rival and on the same tables."""
    other = SIDES[side == SIDES[0]]
    battle = sim.Warzone(scenario=scenario, **{f"{other}.doctrine": rival})
    sweep = {f"{side}.doctrine": list(players)}
    found = sim.compare(battle, sweep=sweep, trials=games, seed=seed, threads=threads).summary()
    row = found.set_index("metric").loc[f"win.{side}"]
    return Gain(100 * row["mean"], 50 * (row["high"] - row["low"]))


def average(gains):
    """Each side has its own seed, so they are independent."""
    margin = math.hypot(*(own.margin for own in gains)) / len(gains)
    return Gain(mean(own.points for own in gains), margin)


def measure(games=GAMES, expert_games=EXPERT_GAMES, seed=SEED, threads=None):
    """For each side: `objective` over `basic`, and `expert` over it against each of the two."""
    sides = [(name, side) for name in sim.Warzone().rules.scenarios for side in SIDES]
    for number, (scenario, side) in enumerate(sides):
        contests = [("basic", ("basic", "objective"), games)]
        contests += [
            (rival, ("objective", "expert"), expert_games) for rival in ("objective", "basic")
        ]
        gains = [gain(scenario, side, *own, seed + number, threads) for own in contests if own[2]]
        yield scenario, side, gains


def _expert_time():
    """The greatest ratio to `objective`'s, over the scenarios, with an expert on one side."""
    ratios = []
    for scenario in sim.Warzone().rules.scenarios:
        expert = run(sim.Warzone(scenario=scenario, attacker={"doctrine": "expert"}))
        objective = run(sim.Warzone(scenario=scenario))
        ratios.append(50 * timed(expert, 8) / timed(objective, 400))
    return max(ratios)


def rows():
    over_basic, over_objective, against_basic = zip(
        *(gains for *_, gains in measure()), strict=True
    )
    worst = min(over_basic, key=lambda own: own.points + own.margin)
    games = f"{GAMES:,} games a side, seeds from {SEED}"
    expert_games = f"{EXPERT_GAMES} games a side"
    mean_gain, given_away, extra = map(average, (over_basic, over_objective, against_basic))
    for figure, measured, target, reached, notes in (
        ("`objective` over `basic`", mean_gain, "at least +10", mean_gain.points >= 10, games),
        ("the same, on its worst side", worst, "no loss", worst.points + worst.margin >= 0, games),
        (
            "`expert` against `objective`",
            given_away,
            "under +5",
            given_away.points < 5,
            expert_games,
        ),
        (
            "`expert` over `objective`, against `basic`",
            extra,
            "at least 0",
            extra.points >= 0,
            expert_games,
        ),
    ):
        yield Row(
            f"`warzone`, {figure}", f"{measured} points", "", "", f"{target}: {met(reached)}", notes
        )
    times = _expert_time()
    target = f"at most 500 ×: {met(times <= 500)}"
    yield Row(
        "`warzone`, `expert`'s time",
        "",
        f"{times:.0f} ×",
        "one round",
        target,
        "the worst scenario",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--expert-games", type=int, default=EXPERT_GAMES, help="0 leaves it out")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--threads", type=int)
    columns = []
    for scenario, side, gains in measure(**vars(parser.parse_args())):
        print(f"| `{scenario}` | {side} | {' | '.join(map(str, gains))} |", flush=True)
        columns.append(gains)
    means = (
        f"{own.points:+.1f} ±{own.margin:.1f}" for own in map(average, zip(*columns, strict=True))
    )
    print(f"| Average | | {' | '.join(means)} |")
