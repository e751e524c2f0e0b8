"""Samples that can grow: some figures of a few variants, all played on the same dice."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from statistics import NormalDist

import numpy as np

from sim.analysis.measures import Figure, Term, change, find_metric
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.options import Plan
from sim.core.language import later
from sim.core.running import intervals, runner
from sim.core.running.fold import fold
from sim.core.running.intervals import Estimate, Z
from sim.core.running.ledger import FIRST_STAGE
from sim.core.running.outcomes import roll_outcomes
from sim.core.running.tally import Tally
from sim.core.running.trials import TrialRunner
from sim.core.running.work import Recipe, Status, Watcher


def z_for(comparisons: int) -> float:
    """Intervals this many standard errors wide all hold at once, 95% of the time (Bonferroni)."""
    return NormalDist().inv_cdf(1 - 0.025 / max(1, comparisons))


class Sample:
    """The tally has a column for each term, in the order given, then one for each difference."""

    def __init__(self, variants: Sequence[Experiment], figures: Sequence[Figure], key: int) -> None:
        self.variants, self.figures, self.key = variants, figures, key
        terms = dict.fromkeys(term for figure in figures for term in figure if term)
        known = [{metric.name: metric for metric in variant.metrics()} for variant in variants]
        self.terms = {
            term: known[term.variant].get(term.metric)
            or find_metric(variants[term.variant], term.metric)  # raises
            for term in terms
        }
        differences = dict.fromkeys(figure for figure in figures if figure.minus)
        self.columns = {
            figure: column for column, figure in enumerate([*map(Figure, terms), *differences])
        }
        self.tally = Tally(0, (), (), {})

    def stored_as(self) -> list[object]:
        """What names its next trials in a stored result."""
        return [list(self.variants), list(self.columns), self.key, self.trials]

    def recipe(self) -> Recipe:
        return partial(NextTrials, self)

    @property
    def trials(self) -> int:
        return self.tally.trials

    def estimate(self, figure: Figure, z: float = Z) -> Estimate:
        metric, (total, squares) = self.terms[figure.term], self._sums(figure)
        if figure.minus is None:
            return intervals.estimate(self.tally, self.columns[figure], metric)
        if metric.scale == self.terms[figure.minus].scale:
            return intervals.normal(total, squares, self.trials, metric.scale, z)
        mean = self._mean(figure.term) - self._mean(figure.minus)
        error = math.sqrt(self.variance(figure) / self.trials)
        half = max(intervals.student(self.trials, z) * error, 3 / self.trials)
        return Estimate(mean, mean - half, mean + half)

    def covariance(self, one: Term, other: Term) -> float:
        """Of two terms in one trial. Unless they are the same, their difference is a figure."""
        (a, aa), (b, bb) = self._sums(Figure(one)), self._sums(Figure(other))
        apart = 0 if one == other else self._sums(Figure(one, other))[1]
        products, trials = Fraction(aa + bb - apart, 2), self.trials
        unscaled = (trials * products - a * b) / (trials * max(trials - 1, 1))
        return float(unscaled) / self.terms[one].scale / self.terms[other].scale

    def variance(self, figure: Figure, paired: bool = True) -> float:
        """Of one trial. If not `paired`, what it would be were each term on dice of its own."""
        alone = sum(self.covariance(term, term) for term in figure if term)
        shared = self.covariance(figure.term, figure.minus) if figure.minus and paired else 0
        return max(0.0, alone - 2 * shared)

    def differs(self, figure: Figure) -> bool:
        """Whether the two terms were apart in any trial."""
        assert figure.minus
        rescaled = self.terms[figure.term].scale != self.terms[figure.minus].scale
        return rescaled or bool(self._sums(figure)[1])

    def margin(self) -> float:
        """What a precision bounds: the widest of any rate, or if there is none, of any mean."""
        rates = [figure for figure in self.figures if self.terms[figure.term].rate]
        return max(self.estimate(figure).margin for figure in rates or self.figures)

    def _sums(self, figure: Figure) -> tuple[int, int]:
        return self.tally.sums[self.columns[figure]], self.tally.squares[self.columns[figure]]

    def _mean(self, term: Term) -> float:
        return self._sums(Figure(term))[0] / self.trials / self.terms[term].scale


class NextTrials:
    """A source of the trials that a sample has not yet played."""

    def __init__(self, sample: Sample) -> None:
        self._key, self._played = sample.key, sample.trials
        self._runners = [self.runner(variant, sample) for variant in sample.variants]
        places = [{m.name: c for c, m in enumerate(own.metrics)} for own in self._runners]
        self._picks: list[tuple[list[int], list[int]]] = [([], []) for _ in self._runners]
        for column, term in enumerate(sample.terms):
            self._picks[term.variant][0].append(column)
            self._picks[term.variant][1].append(places[term.variant][term.metric])
        pairs = [
            (sample.columns[Figure(figure.term)], sample.columns[Figure(figure.minus)])
            for figure in sample.columns
            if figure.minus
        ]
        self._plus, self._minus = np.array(pairs, np.intp).reshape(-1, 2).T
        self.metrics: Sequence[Metric] = [
            *sample.terms.values(),
            *[Metric("difference", signed=True)] * len(pairs),
        ]
        self.least = min(own.least for own in self._runners)
        self.most = min(own.most for own in self._runners)

    @staticmethod
    def runner(variant: Experiment, sample: Sample) -> TrialRunner:
        return TrialRunner(variant, sample.key)

    def tally(self, first: int, count: int) -> Tally:
        first += self._played
        table = self._runners[0].table
        if table is None:
            weights = np.ones(count, np.int64)
        else:  # one roll picks the same line of every variant's table
            weights = roll_outcomes(self._key, first, count, len(table))
        rows = np.empty((len(weights), len(self.metrics)), np.int32)
        for own, (columns, places) in zip(self._runners, self._picks, strict=True):
            played = own.rows(first, count) if own.table is None else own.table
            rows[:, columns] = played[:, places]
        rows[:, rows.shape[1] - len(self._plus) :] = rows[:, self._plus] - rows[:, self._minus]
        return fold(rows, weights, count, self.metrics)


def _add(samples: Sequence[Sample], tallies: Sequence[Tally | None]) -> None:
    for sample, tally in zip(samples, tallies, strict=True):
        if tally:
            sample.tally = sample.tally + tally if sample.trials else tally


class Roller:
    """Plays the many samples of one question, counts their trials and shows the progress."""

    def __init__(self, plan: Plan, watch: Watcher | None) -> None:
        self.plan = plan
        self.rolled = 0
        self.expected = 0  # trials in all; while it is unknown, no time left is shown
        self._watch = watch

    def anew(self, trials: int) -> "Roller":
        """For another part of the question, with its own count."""
        return Roller(replace(self.plan, trials=trials), self._watch)

    def extend(self, samples: Iterable[Sample], trials: int) -> None:
        """Bring each sample up to so many trials."""
        behind: dict[int, list[Sample]] = {}
        for sample in dict.fromkeys(samples):
            if sample.trials < trials:
                behind.setdefault(trials - sample.trials, []).append(sample)
        for missing, group in behind.items():
            work = missing * sum(len(sample.variants) for sample in group)
            sources = [sample.recipe() for sample in group]
            try:
                _add(group, self.play(sources, missing, work))
            except runner.Interrupted as stop:
                _add(group, stop.tallies)
                raise
            self.rolled += work
            self._show(0, Status(0, 0))  # a short batch never ticks

    def play(self, recipes: Sequence[Recipe], trials: int, work: int) -> list[Tally]:
        """So many trials of each recipe, which make `work` in all. The caller adds to `rolled`."""
        plan = replace(self.plan, trials=trials, precision=None)
        return runner.run(recipes, plan, partial(self._show, work))

    def complete(self, samples: Sequence[Sample]) -> None:
        """Play each sample as far as the plan says."""
        cap, precision = self.plan.trials, self.plan.precision
        trials = min(cap, FIRST_STAGE) if precision else cap
        while samples:
            self.extend(samples, trials)
            samples = [s for s in samples if precision and trials < cap and s.margin() > precision]
            trials = min(2 * trials, cap)

    def shortfall(self, samples: Iterable[Sample]) -> list[str]:
        """A warning, if the plan's precision was not reached."""
        precision = self.plan.precision
        if not precision or (widest := max(map(Sample.margin, samples), default=0)) <= precision:
            return []
        return [
            later(
                "Precision ±{precision:g} was not reached: at the cap of {cap:,} trials the "
                "margin is up to ±{margin:.2g}. Allow more trials.",
                precision=precision,
                cap=self.plan.trials,
                margin=widest,
            )
        ]

    def _show(self, work: int, status: Status) -> None:
        if self._watch:
            done = self.rolled + work * status.done // max(status.total, 1)
            known = done <= self.expected and not self.plan.precision
            self._watch(status._replace(done=done, total=self.expected * known))


def against_first(
    first: Experiment,
    others: Sequence[Experiment],
    metric_names: Sequence[str],
    key: int,
    size: int,
) -> list[tuple[Sample, int]]:
    """Each of the `others`' sample, and its place there. `size` of them share one `first`."""
    placed = []
    for start in range(0, len(others), size):
        variants = [first, *others[start : start + size]]
        figures = [
            change(name, place)
            for place, variant in enumerate(variants[1:], start=1)
            for has in [{metric.name for metric in variant.metrics()}]
            for name in metric_names
            if name in has
        ]
        sample = Sample(variants, figures, key)
        placed += [(sample, place) for place in range(1, len(variants))]
    return placed
