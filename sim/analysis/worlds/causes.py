"""What the spread between worlds comes from: total-effect shares of its variance.

A cause is drawn again while all else stays, and both worlds meet the same dice. Half of the mean
squared change is its total effect (Jansen, 1999), once the dice's part in that change is taken out.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sim.analysis.worlds.drawing import Draw, Floats
from sim.analysis.worlds.playing import World, Worlds
from sim.analysis.worlds.spread import Spread
from sim.analysis.worlds.survey import Survey
from sim.core.experiments.ranges import Range
from sim.core.running.intervals import Estimate, student

MAIN_KEYS = 6  # that are measured by themselves, beside those that make up a group alone


class Cause(NamedTuple):
    name: str  # a group, or a key
    share: Estimate
    doubt: Range | None = None  # for a key
    keys: Sequence["Cause"] = ()  # for a group: its main ones, the largest first


def groups_of(doubts: Sequence[Range]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for number, doubt in enumerate(doubts):
        groups.setdefault(doubt.group or doubt.key, []).append(number)
    return groups


def causes(survey: Survey, spread: Spread, trials: int) -> list[Cause]:
    """The largest first. `trials` are played in each world, for each cause."""
    doubts, groups = survey.doubts, groups_of(survey.doubts)
    shares, means = _redrawn(survey, spread, list(groups.values()), trials, "groups")
    of_groups = dict(zip(groups, shares, strict=True))
    of_keys = {own[0]: of_groups[group] for group, own in groups.items() if len(own) == 1}
    if spread.detectable and (main := _main_keys(survey, groups, of_groups, means)):
        shares, _ = _redrawn(survey, spread, [[number] for number in main], trials, "keys")
        of_keys |= dict(zip(main, shares, strict=True))
    found = []
    for group, numbers in groups.items():
        keys = [Cause(doubts[n].key, of_keys[n], doubts[n]) for n in numbers if n in of_keys]
        named = not doubts[numbers[0]].group
        found.append(keys[0] if named else Cause(group, of_groups[group], keys=largest_first(keys)))
    return largest_first(found)


def largest_first(found: Sequence[Cause]) -> list[Cause]:
    return sorted(found, key=lambda cause: -cause.share.mean)


def _redrawn(
    survey: Survey, spread: Spread, columns: Sequence[Sequence[int]], trials: int, use: str
) -> tuple[list[Estimate], Floats]:
    """The share of each set of doubts; and by world, the mean with each set drawn again."""
    subsets = [[survey.doubts[n] for n in numbers] for numbers in columns]
    worlds = [
        World(
            survey.draws[row],
            survey.key(f"{use} {row}"),
            [Draw(), *(Draw(own, again[list(n)]) for own, n in zip(subsets, columns, strict=True))],
        )
        for row, again in enumerate(survey.redrawn)
        if survey.usable[row]
    ]
    readings = Worlds(survey.experiment, worlds, [survey.quantity], survey.roller).play(trials)
    halves = readings.squared_changes()[:, 1:, 0] / 2
    return [_share(column, spread) for column in halves.T], readings.means[:, 1:, 0]


def _share(halves: Floats, spread: Spread) -> Estimate:
    """The ratio of two means over the worlds, with Fieller's interval."""
    known = ~np.isnan(halves)
    if known.any() and not halves[known].any():
        return Estimate(0.0, 0.0, 0.0)  # it changed no trial
    if known.sum() < 2 or not spread.detectable:
        return Estimate(0.0, 0.0, 1.0)
    excess, count = spread.excess(), int(known.sum())
    top, bottom = halves[known].mean(), excess.mean()
    errors = np.cov(halves[known], excess[known]) / count * student(count) ** 2
    a, b, c = bottom**2 - errors[1, 1], top * bottom - errors[0, 1], top**2 - errors[0, 0]
    low, high = 0.0, 1.0
    if a > 0:
        root = max(b * b - a * c, 0) ** 0.5
        low, high = (b - root) / a, (b + root) / a
    # An estimate that luck has put past 0 or 1 is no surer for that, so its interval moves with it.
    found = float(top / bottom)
    share = min(max(found, 0.0), 1.0)
    low, high = min(low, low + share - found), max(high, high + share - found)
    return Estimate(share, max(float(low), 0.0), min(float(high), 1.0))


def _main_keys(
    survey: Survey,
    groups: Mapping[str, Sequence[int]],
    shares: Mapping[str, Estimate],
    redrawn: Floats,
) -> list[int]:
    """Those worth measuring, by an additive fit to every world played so far."""
    several = [own for group, own in groups.items() if len(own) > 1 and shares[group].high > 0]
    usual, again = survey.places[survey.usable], survey.redrawn[survey.usable]
    places, means = [usual], [survey.readings.means[survey.usable, 0, 0]]
    for numbers, column in zip(groups.values(), redrawn.T, strict=True):
        places.append(np.where(np.isin(np.arange(usual.shape[1]), numbers), again, usual))
        means.append(column)
    known = ~np.isnan(np.concatenate(means))
    effects = additive(survey.doubts, np.vstack(places)[known], np.concatenate(means)[known])
    sizes = effects.var(axis=0)
    ranked = sorted((n for own in several for n in own), key=lambda n: -sizes[n])
    leaders = [max(own, key=lambda n: sizes[n]) for own in several]
    sure = [n for n in leaders if shares[survey.doubts[n].group].low > 0]
    return list(dict.fromkeys([*sure, *ranked]))[:MAIN_KEYS]


def levels(doubt: Range, places: Floats, most: int) -> np.ndarray:
    """Each world's value, numbered from 0. A long range of numbers is cut into `most` parts."""
    listed = doubt.values.listed
    if doubt.values.between or (doubt.values.ordered and len(listed) > most):
        if listed:  # one value never falls into two parts
            places = (np.floor(places * len(listed)) + 0.5) / len(listed)
        return np.asarray((places * most).astype(int))
    numbers: dict[str, int] = {}
    firsts = np.array([numbers.setdefault(repr(value), len(numbers)) for value in listed])
    return np.asarray(firsts[(places * len(listed)).astype(int)])


def additive(doubts: Sequence[Range], places: Floats, means: Floats) -> Floats:
    """By world and doubt: its main effect, by least squares. That of a number is a parabola."""
    blocks = []
    for doubt, own in zip(doubts, places.T, strict=True):
        level = levels(doubt, own, 16)
        terms = [level, level**2] if doubt.values.ordered else [level == n for n in set(level)]
        block = np.array(terms, float).T
        blocks.append(block - block.mean(axis=0))
    factors = np.linalg.lstsq(np.hstack(blocks), means - means.mean(), rcond=1e-9)[0]
    parts = np.split(factors, np.cumsum([block.shape[1] for block in blocks])[:-1])
    return np.array([block @ part for block, part in zip(blocks, parts, strict=True)]).T
