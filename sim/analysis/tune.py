"""Which values bring metrics to their targets? Search on one set of dice, measure on another."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from sim.analysis import race as racing
from sim.analysis.axes import Axis, at
from sim.analysis.goals import Goal
from sim.analysis.lattice import Lattice, Point, moved
from sim.analysis.measures import WIN, Figure, Term
from sim.analysis.race import Race
from sim.analysis.samples import Roller, Sample
from sim.core.experiments import keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.study import Study
from sim.core.experiments.sweep import Cell
from sim.core.kernels.batch import seed_key
from sim.core.language import later
from sim.core.running.intervals import Estimate
from sim.core.running.measurement import Measurement

_SIDE_SHARE = 4  # the edges and the styles play this many times fewer trials than the best
_EXPECTED = 7  # times the best's trials, in a usual search


class Reading(NamedTuple):
    """Each goal's figure, at some values of the keys."""

    values: dict[str, Any]
    figures: Sequence[Estimate]
    trials: int


class Tuned(NamedTuple):
    axes: Sequence[Axis]
    goals: Sequence[Goal]
    best: Reading
    measurement: Measurement  # of every metric, at the best
    as_good: dict[str, list[Reading]]  # by key: the ends of its range, or its choices
    styles: dict[str, Reading]
    searched: list[Reading]
    rolled: int
    warnings: list[str]

    def meets(self, reading: Reading) -> list[bool]:
        pairs = zip(self.goals, reading.figures, strict=True)
        return [abs(figure.mean - goal.target) <= goal.tolerance for goal, figure in pairs]


class _Tuner:
    def __init__(
        self, study: Study, axes: Sequence[Axis], goals: Sequence[Goal], roller: Roller
    ) -> None:
        self.study, self.axes, self.goals, self.roller = study, axes, goals, roller
        self.key = seed_key(roller.plan.seed)  # so `run` with this seed gives the same rows
        key = seed_key(roller.plan.seed, "search")
        self.race = Race(self.build, goals, roller, key, self.remoteness)
        self.lattice = Lattice(axes, self.race, key)
        self.side_trials = max(self.race.first, self.race.cap // _SIDE_SHARE)
        usual = {key.name: value for key, value in keys.walk(study.base)} | dict(study.values)
        self.usual = [usual.get(axis.name) for axis in axes]

    def values(self, point: Point) -> dict[str, Any]:
        return {axis.name: axis.value(place) for axis, place in zip(self.axes, point, strict=True)}

    def build(self, point: Point) -> Experiment:
        return at(self.study, self.values(point))

    def remoteness(self, point: Point) -> float:
        """How far a point is from the study's own values. It settles ties."""
        total = 0.0
        for axis, place, usual in zip(self.axes, point, self.usual, strict=True):
            try:
                span = axis.value(axis.size - 1) - axis.value(0)
                total += abs(axis.value(place) - float(usual or 0)) / (span or 1)
            except (TypeError, ValueError):
                total += axis.value(place) != usual
        return total

    def reading(self, sample: Sample, own: Experiment | None = None) -> Reading:
        values = {a.name: keys.value_of(own or sample.variants[0], a.name) for a in self.axes}
        return Reading(values, [sample.estimate(goal.figure) for goal in self.goals], sample.trials)

    def afresh(self, experiment: Experiment) -> Sample:
        sample = Sample([experiment], [goal.figure for goal in self.goals], self.key)
        self.roller.extend([sample], self.side_trials)
        return sample

    def excess(self, sample: Sample, best: Sample) -> float:
        """Above 0 if a sample is out of tolerance, or when the best is too, detectably farther."""
        own, least = (max(map(abs, racing.errors(s, self.goals))) for s in (sample, best))
        doubt = sum(racing.noise(s, self.goals) for s in (sample, best))
        return own - (1 if least <= 1 else least + doubt)

    def as_good(self, best: Point, final: Sample, number: int) -> list[Reading]:
        """Along one axis, the others being at their best."""
        race = self.race

        def excess(point: Point) -> float:
            return self.excess(race.samples[point], race.samples[best])

        def confirmed(point: Point) -> Sample | None:
            if point == best:
                return final
            if point in race.refused:
                return None
            sample = self.afresh(self.build(point))
            doubt = racing.noise(sample, self.goals)
            return sample if self.excess(sample, final) <= doubt else None

        if not self.axes[number].ordered:
            others = [moved(best, number, place) for place in range(self.axes[number].size)]
            near = [p for p in race.measure(others, race.first) if excess(p) <= race.noise(p)]
            good = [p for p in race.measure(near, self.side_trials) if excess(p) <= 0]
            return [self.reading(sample) for sample in map(confirmed, good) if sample]
        ends = []
        for way in (-1, 1):
            end = self.lattice.edge(best, number, way, self.side_trials, excess)
            while not (race.measure([end], 1) and (found := confirmed(end))):
                end = moved(best, number, best[number] + int((end[number] - best[number]) / 2))
            ends.append(self.reading(found))
        return ends

    def styles(self, best: Experiment, final: Sample) -> dict[str, Reading]:
        """A verdict on who wins describes the bots as much as the rules."""
        if not any(goal.name.startswith(WIN) for goal in self.goals):
            return {}
        readings = {}
        for name, changes in best.styles().items():
            if not any(axis.name in changes for axis in self.axes):
                styled = best.changed(changes)
                readings[name] = self.reading(final if styled == best else self.afresh(styled))
        return readings

    def warnings(self, best: Point) -> list[str]:
        race, said = self.race, []
        if race.refused:
            point, error = next(iter(race.refused.items()))
            values = " ".join(f"{key}={value}" for key, value in self.values(point).items())
            said.append(
                later(
                    "The rules refuse {n} {n:value|values} tried. At {values}: {reason}",
                    n=len(race.refused),
                    values=values,
                    reason=str(error),
                )
            )
        if len(self.axes) == 1 and self.axes[0].ordered and len(self.goals) == 1:
            # Only points that are surely off the target count, since noise crosses it all the time.
            sure = [p for p in sorted(race.samples) if race.miss(p) > 1 + 1.5 * race.noise(p)]
            elsewhere = [
                later(
                    "between {low:g} and {high:g}",
                    low=self.axes[0].value(a[0]),
                    high=self.axes[0].value(b[0]),
                )
                for a, b in pairwise(sure)
                if race.errors(a)[0] * race.errors(b)[0] < 0 and not a <= best <= b
            ]
            if elsewhere:
                said.append(later("The target is also crossed {places}.", places=elsewhere))
        return said


def tune(
    study: Study, axes: Sequence[Axis], goals: Sequence[Goal], roller: Roller, strict: bool
) -> Tuned:
    """Unless `strict`, a tolerance finer than the trials can measure is widened, with a warning."""
    tuner = _Tuner(study, axes, goals, roller)
    roller.expected = _EXPECTED * tuner.race.cap
    best = tuner.lattice.search()
    experiment = tuner.build(best)
    every = [Figure(Term(metric.name)) for metric in experiment.metrics()]
    final = Sample([experiment], every + [goal.figure for goal in goals], tuner.key)
    roller.complete([final])
    warnings = roller.shortfall([final]) + tuner.warnings(best)

    # The search's luck and the measurement's both count, hence the square root of 2.
    margins = [float(f"{2**0.5 * final.estimate(goal.figure).margin:.2g}") for goal in goals]
    if any(margin > goal.tolerance for goal, margin in zip(goals, margins, strict=True)):
        warnings.append(
            later(
                "These trials are too few for the tolerance, so {strict:the verdict is unsure|it "
                "was widened}. Allow more.",
                strict=strict,
            )
        )
        if not strict:
            tuner.goals = tuner.race.goals = [
                goal._replace(tolerance=max(goal.tolerance, margin))
                for goal, margin in zip(goals, margins, strict=True)
            ]
    worst = max(map(abs, racing.errors(final, tuner.goals)))
    if 1 < worst <= 1 + racing.noise(final, tuner.goals):
        warnings.append(later("The miss is so narrow that it may be luck; more trials would tell."))
    as_good = {axis.name: tuner.as_good(best, final, number) for number, axis in enumerate(axes)}
    styles, race = tuner.styles(experiment, final), tuner.race
    return Tuned(
        axes,
        tuner.goals,
        tuner.reading(final),
        Measurement([Cell({}, experiment)], [final.tally], roller.plan),
        as_good,
        styles,
        [tuner.reading(race.samples[point], race.built[point]) for point in sorted(race.samples)],
        roller.rolled,
        warnings,
    )
