"""The figure at each value of a main key, averaged over all else; and where the verdict turns."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from sim.analysis.worlds.causes import Cause, additive, levels
from sim.analysis.worlds.drawing import Floats
from sim.analysis.worlds.quantities import favours
from sim.analysis.worlds.survey import Survey
from sim.core.experiments.ranges import Range
from sim.core.running.intervals import Estimate, student

_WORLDS_A_LEVEL, _FEWEST_LEVELS, _MOST_LEVELS = 64, 5, 12
_FEWEST_WORLDS = 4  # behind a figure


class Level(NamedTuple):
    """The worlds in which a doubt has one of some values, or lies between two numbers."""

    doubt: Range
    values: Sequence[Any]
    mean: Estimate
    worlds: int
    favoured: str = ""  # for a turn: a side, or even


class _Slices:
    def __init__(self, survey: Survey, doubt: Range, adjusted: Floats, shared: float) -> None:
        self._doubt, self._adjusted, self._shared = doubt, adjusted, shared
        self._places = survey.places[survey.usable, list(survey.doubts).index(doubt)]
        self._rate = survey.quantity.rate
        self._parts = min(max(len(adjusted) // _WORLDS_A_LEVEL, _FEWEST_LEVELS), _MOST_LEVELS)
        self._levels = levels(doubt, self._places, self._parts)
        self.numbers = np.flatnonzero(np.bincount(self._levels) >= _FEWEST_WORLDS).tolist()

    def level(self, numbers: Sequence[int]) -> Level:
        inside, values = np.isin(self._levels, numbers), self._doubt.values
        own, places = self._adjusted[inside], np.sort(self._places[inside])
        half = student(len(own)) * (own.var(ddof=1) / len(own) + self._shared) ** 0.5
        ends = own.mean() + np.array([0, -half, half])
        mean = Estimate(*(ends.clip(0, 1) if self._rate else ends).tolist())
        if values.between:
            cuts = min(numbers) / self._parts, (max(numbers) + 1) / self._parts
            digits = 1 - int(np.floor(np.log10(np.ptp(values.between))))
            taken = [
                values.at(cut) if cut in (0, 1) else round(values.at(cut), digits) for cut in cuts
            ]
        else:
            taken = [values.at(place) for place in (places[[0, -1]] if values.ordered else places)]
        return Level(self._doubt, list({repr(own): own for own in taken}.values()), mean, len(own))


def profiles(
    survey: Survey, keys: Sequence[Cause], mean: float
) -> tuple[dict[str, list[Level]], list[Level]]:
    """The levels of each key that surely matters, and those at which another side is favoured."""
    doubts = [own.doubt for own in keys if own.doubt and own.share.low > 0]
    if not doubts:
        return {}, []
    means = survey.readings.means[survey.usable, 0, 0]
    columns = [list(survey.doubts).index(doubt) for doubt in doubts]
    effects = additive(doubts, survey.places[survey.usable][:, columns], means)
    found, turns, quantity = {}, [], survey.quantity
    for doubt, own in zip(doubts, effects.T, strict=True):
        others = effects.sum(axis=1) - own  # taken out, so that their luck does not blur this one
        slices = _Slices(survey, doubt, means - others, others.var() / len(means))
        each = {number: slices.level([number]) for number in slices.numbers}
        if len(each) > 1:
            found[doubt.key] = list(each.values())
        if len(quantity.among) != 2:
            continue
        sides = {number: favours(level.mean.mean, quantity) for number, level in each.items()}
        order = list(each) if doubt.values.ordered else sorted(each, key=sides.__getitem__)
        for side, run in groupby(order, sides.__getitem__):
            turn = slices.level(list(run))._replace(favoured=side)
            if side != favours(mean, quantity) and not turn.mean.low <= mean <= turn.mean.high:
                turns.append(turn)
    return found, turns
