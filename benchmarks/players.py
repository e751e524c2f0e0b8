"""What one player gains over another, in any battle of two sides."""

import math
from statistics import mean
from typing import NamedTuple

import sim
from benchmarks.harness import Row, met

SIDES = ("attacker", "defender")


class Gain(NamedTuple):
    """In points of games won, with half of its 95% interval."""

    points: float
    margin: float

    def __str__(self):
        return f"{self.points:+.1f} ±{self.margin:.1f}"


def gain(battle, side, rival, players, games, seed, threads):
    """Of the second player over the first, against one rival and on the same tables.

    `battle` makes the experiment from its keys.
    """
    experiment = battle(**{f"{SIDES[side == SIDES[0]]}.doctrine": rival})
    sweep = {f"{side}.doctrine": list(players)}
    found = sim.compare(experiment, sweep=sweep, trials=games, seed=seed, threads=threads)
    row = found.summary().set_index("metric").loc[f"win.{side}"]
    return Gain(100 * row["mean"], 50 * (row["high"] - row["low"]))


def gains(battle, side, games, expert_games, seed, threads):
    """`objective` over `basic`; then `expert` over `objective`, against each of the two."""
    contests = [("basic", ("basic", "objective"), games)]
    contests += [(rival, ("objective", "expert"), expert_games) for rival in ("objective", "basic")]
    return [gain(battle, side, *own, seed, threads) for own in contests if own[2]]


def average(measured):
    """Of gains that each have their own seed, and so are independent."""
    margin = math.hypot(*(own.margin for own in measured)) / len(measured)
    return Gain(mean(own.points for own in measured), margin)


def targets(game, measured, notes, expert_time):
    """The benchmark's rows, from the `gains` of each case."""
    over_basic, given_away, extra = map(average, zip(*measured, strict=True))
    for figure, own, target, reached in (
        ("`objective` over `basic`", over_basic, "at least +10", over_basic.points >= 10),
        ("`expert` against `objective`", given_away, "under +5", given_away.points < 5),
        ("`expert` over `objective`, against `basic`", extra, "at least 0", extra.points >= 0),
    ):
        yield Row(f"{game}, {figure}", f"{own} points", "", "", f"{target}: {met(reached)}", notes)
    target = f"at most 500 ×: {met(expert_time <= 500)}"
    yield Row(f"{game}, `expert`'s time", "", f"{expert_time:.0f} ×", "one round", target, "")
