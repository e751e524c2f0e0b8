"""The smallest single change that makes a game even, on average over the plausible worlds.

Each way of pulling each lever is halved down on a few worlds. The smallest changes that come near
are placed again on more. Whatever is reported is then measured on worlds that no search has seen.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from sim.analysis.levers import Lever, Step
from sim.analysis.samples import Roller
from sim.analysis.worlds.quantities import EVEN_WITHIN, find_quantity
from sim.analysis.worlds.survey import Figures, Survey
from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.ranges import Range
from sim.core.experiments.sweep import Cell

_NEAR = 0.025  # of even: the search stops there, which leaves room for its own luck
_FINALISTS, _MOST_MOVES = 4, 3
_ALTERNATIVES = 3
_SEARCH_SHARE = 4  # a search plays this many times fewer trials in a world, and first, fewer worlds
_MOST_REFUSED = 0.1  # of the worlds, beyond those that refuse the printed game


class Case(NamedTuple):
    cell: Cell
    doubts: Sequence[Range]
    levers: Sequence[Lever]


class Change(NamedTuple):
    lever: Lever
    step: Step
    figures: Figures


class Erratum(NamedTuple):
    case: Case
    before: Figures
    proposed: Change | None
    alternatives: Sequence[Change]
    tried: int  # changes
    warnings: Sequence[str]

    @property
    def after(self) -> Figures:
        return self.proposed.figures if self.proposed else self.before


def is_even(figures: Figures) -> bool:
    return abs(figures.mean.mean - 0.5) <= EVEN_WITHIN


def needs_changing(figures: Figures) -> bool:
    """A game that may be as near even as a search would leave it is left alone."""
    mean = figures.mean
    return not is_even(figures) and not mean.low - _NEAR <= 0.5 <= mean.high + _NEAR


class _Way(NamedTuple):
    lever: Lever
    steps: Sequence[Step]


class _Search:
    def __init__(self, case: Case, worlds: int, each: int, roller: Roller) -> None:
        self.case, self.worlds, self.each, self.roller = case, worlds, each, roller
        self.experiment = case.cell.experiment
        self.quantity = find_quantity(self.experiment, None)
        self.printed = self.survey(self.experiment, {}, worlds, "before")
        self.before = self.printed.play(each)
        spread = self.before.spread
        if not needs_changing(self.before) and spread.noise > spread.excess().mean():
            self.before = self.printed.play(2 * each)  # to tell whether it is even in every world
        self.ways = [
            _Way(lever, steps)
            for lever in case.levers
            for way in lever.ways
            if (steps := [step for step in way if self.changed(lever, step)])
        ]
        self.tried: set[tuple[int, int]] = set()
        self.left = cache(self._left)

    def changed(self, lever: Lever, step: Step) -> Experiment | None:
        try:
            return self.experiment.changed({lever.key: step.value})
        except InputError:
            return None

    def survey(self, game: Experiment, fixed: dict[str, object], worlds: int, use: str) -> Survey:
        purpose = f"errata {self.case.cell.swept} {use}"
        return Survey(game, self.case.doubts, self.quantity, worlds, self.roller, purpose, fixed)

    def measured(self, way: int, place: int, worlds: int, each: int, use: str) -> Figures | None:
        """None if the rules refuse the change in too many worlds."""
        lever, step = self.ways[way].lever, self.ways[way].steps[place]
        doubted = any(lever.key in own.members for own in self.case.doubts)
        game = self.changed(lever, step)
        assert game is not None
        survey = self.survey(game, {lever.key: step.value} if doubted else {}, worlds, use)
        figures = survey.attempt(each)
        lost = self.printed.usable.mean() - survey.usable.mean()
        return figures if lost <= _MOST_REFUSED else None

    def _left(self, way: int, place: int, closely: bool) -> float:
        """How much of the lead is left. Past even it is below 0, and so is a change too far."""
        self.tried.add((way, place))
        worlds = self.worlds if closely else max(self.worlds // _SEARCH_SHARE, 2)
        found = self.measured(way, place, worlds, self.searching, "closely" if closely else "first")
        return self.lead(found) if found else -1

    @property
    def searching(self) -> int:
        return max(self.each // _SEARCH_SHARE, 2)

    def lead(self, figures: Figures) -> float:
        """Of the side that the printed game favours."""
        return (figures.mean.mean - 0.5) * (1 if self.before.mean.mean > 0.5 else -1)

    def first_look(self, way: int) -> int:
        """By bisection: the first step that comes near even, or failing that the last."""
        low, high = -1, len(self.ways[way].steps) - 1
        if self.left(way, high, False) > _NEAR:
            return high
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.left(way, middle, False) > _NEAR else (low, middle)
        return min({max(low, 0), high}, key=lambda place: abs(self.left(way, place, False)))

    def closer_look(self, way: int, place: int) -> int:
        seen = [place]
        while abs(left := self.left(way, seen[-1], True)) > _NEAR and len(seen) <= _MOST_MOVES:
            following = seen[-1] + (1 if left > 0 else -1)
            if following in seen or not 0 <= following < len(self.ways[way].steps):
                break
            seen.append(following)
        return min(seen, key=lambda place: abs(self.left(way, place, True)))

    def ranked(self, places: dict[int, int], closely: bool, near: float) -> list[tuple[int, int]]:
        """Those that come `near`, the smallest first; then those that halve the lead."""

        def rank(way: int) -> tuple[bool, float]:
            miss = abs(self.left(way, places[way], closely))
            return (True, miss) if miss > near else (False, self.ways[way].steps[places[way]].size)

        enough = max(near, self.lead(self.before) / 2)
        helpful = [way for way, at in places.items() if abs(self.left(way, at, closely)) <= enough]
        return [(way, places[way]) for way in sorted(helpful, key=rank)]

    def changes(self) -> list[Change]:
        """Measured afresh, the proposal first."""
        places: dict[int, int] = {}
        for way, (lever, _) in enumerate(self.ways):
            others = [own for own in places if self.ways[own].lever is lever]
            # If one way of a lever comes near, the other leads away.
            if all(self.left(own, places[own], False) > EVEN_WITHIN for own in others):
                places[way] = self.first_look(way)
        finalists = self.ranked(places, False, 2 * EVEN_WITHIN)[:_FINALISTS]
        places = {way: self.closer_look(way, place) for way, place in finalists}
        found: list[Change] = []
        for way, place in self.ranked(places, True, (_NEAR + EVEN_WITHIN) / 2)[: 1 + _ALTERNATIVES]:
            each, own = self.searching if found else self.each, self.ways[way]
            figures = self.measured(way, place, self.worlds, each, "after")
            bar = 2 * EVEN_WITHIN if found else self.lead(self.before)
            if figures and abs(self.lead(figures)) < bar:
                found.append(Change(own.lever, own.steps[place], figures))
        return found


def erratum(case: Case, worlds: int, each: int, roller: Roller) -> Erratum:
    """`each` trials in so many `worlds` are behind the figures before and after."""
    search = _Search(case, worlds, each, roller)
    changes = search.changes() if needs_changing(search.before) else []
    proposed = changes[0] if changes else None
    warnings = search.printed.warnings()
    return Erratum(case, search.before, proposed, changes[1:], len(search.tried), warnings)
