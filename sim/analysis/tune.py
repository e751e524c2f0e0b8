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
from sim.analysis.worlds.pooling import Pool
from sim.analysis.worlds.quantities import find_quantity
from sim.analysis.worlds.survey import Figures, Survey
from sim.analysis.worlds.verdict import usual_worlds
from sim.core.experiments import keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.options import Plan
from sim.core.experiments.ranges import Range
from sim.core.experiments.study import Study
from sim.core.kernels.batch import seed_key
from sim.core.language import later
from sim.core.running.intervals import Estimate

_SIDE_SHARE = 4  # the edges and the styles play this many times fewer trials than the best
_FEWEST_IN_A_WORLD = 4
_EXPECTED = 7  # times the best's trials, in a usual search


class Reading(NamedTuple):
    """Each goal's figure, at some values of the keys."""

    values: dict[str, Any]
    figures: Sequence[Estimate]
    trials: int
    numbers: dict[str, float]  # of the keys that are ordered; for a text, the one in its range


class Tuned(NamedTuple):
    axes: Sequence[Axis]
    goals: Sequence[Goal]
    best: Reading
    experiment: Experiment  # at the best
    metrics: dict[str, Estimate]  # there
    plan: Plan
    as_good: dict[str, list[Reading]]  # by key: the ends of its range, or its choices
    styles: dict[str, Reading]
    searched: list[Reading]
    rolled: int
    warnings: list[str]
    worlds: Figures | None  # for a robust search: the first target's spread, at the best

    def meets(self, reading: Reading) -> list[bool]:
        pairs = zip(self.goals, reading.figures, strict=True)
        return [abs(figure.mean - goal.target) <= goal.tolerance for goal, figure in pairs]


class _Tuner:
    def __init__(
        self,
        study: Study,
        axes: Sequence[Axis],
        goals: Sequence[Goal],
        roller: Roller,
        pool: Pool | None,
    ) -> None:
        self.sampler = pool.sampler() if pool else Sample
        self.each = pool.each if pool else 1  # trials behind each of a sample's
        self.study, self.axes, self.goals, self.roller = study, axes, goals, roller
        self.key = seed_key(roller.plan.seed)  # so `run` with this seed gives the same rows
        key = seed_key(roller.plan.seed, "search")
        self.race = Race(self.build, goals, roller, key, self.remoteness, sampler=self.sampler)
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

    def reading(self, sample: Sample, point: Point) -> Reading:
        own = self.race.built[point]
        values = {axis.name: keys.value_of(own, axis.name) for axis in self.axes}
        numbers = {
            a.name: a.number(at) for a, at in zip(self.axes, point, strict=True) if a.ordered
        }
        figures = [sample.estimate(goal.figure) for goal in self.goals]
        return Reading(values, figures, sample.trials * self.each, numbers)

    def afresh(self, experiment: Experiment) -> Sample:
        sample = self.sampler([experiment], [goal.figure for goal in self.goals], self.key)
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
            return [self.reading(sample, p) for p in good if (sample := confirmed(p))]
        ends = []
        for way in (-1, 1):
            end = self.lattice.edge(best, number, way, self.side_trials, excess)
            while not (race.measure([end], 1) and (found := confirmed(end))):
                end = moved(best, number, best[number] + int((end[number] - best[number]) / 2))
            ends.append(self.reading(found, end))
        return ends

    def styles(self, point: Point, final: Sample) -> dict[str, Reading]:
        """A verdict on who wins describes the bots as much as the rules."""
        if not any(goal.name.startswith(WIN) for goal in self.goals):
            return {}
        readings, best = {}, self.race.built[point]
        for name, changes in best.styles().items():
            if not any(axis.name in changes for axis in self.axes):
                styled = best.changed(changes)
                sample = final if styled == best else self.afresh(styled)
                readings[name] = self.reading(sample, point)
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
                    low=self.axes[0].number(a[0]),
                    high=self.axes[0].number(b[0]),
                )
                for a, b in pairwise(sure)
                if race.errors(a)[0] * race.errors(b)[0] < 0 and not a <= best <= b
            ]
            if elsewhere:
                said.append(later("The target is also crossed {places}.", places=elsewhere))
        return said


def tune(
    study: Study,
    axes: Sequence[Axis],
    goals: Sequence[Goal],
    roller: Roller,
    strict: bool,
    doubts: Sequence[Range] = (),
) -> Tuned:
    """Unless `strict`, a tolerance finer than the trials can measure is widened, with a warning.

    With `doubts`, every figure is a mean over the worlds that they make.
    """
    plan, pool = roller.plan, Pool.of(doubts, roller.plan.trials) if doubts else None
    roller = roller.anew(pool.worlds if pool else plan.trials)
    tuner = _Tuner(study, axes, goals, roller, pool)
    roller.expected = _EXPECTED * tuner.race.cap
    best = tuner.lattice.search()
    experiment = tuner.build(best)
    every = [Figure(Term(metric.name)) for metric in experiment.metrics()]
    final = tuner.sampler([experiment], every + [goal.figure for goal in goals], tuner.key)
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
    race, styles = tuner.race, {} if pool else tuner.styles(best, final)
    rolled, worlds = roller.rolled * tuner.each, None
    if pool:
        survey = _spread(experiment, doubts, goals[0], roller.anew(plan.trials))
        worlds = survey.attempt(max(plan.trials // 2 // len(survey.draws), _FEWEST_IN_A_WORLD))
        rolled, warnings = rolled + survey.roller.rolled, warnings + survey.warnings()
    return Tuned(
        axes,
        tuner.goals,
        tuner.reading(final, best),
        experiment,
        {figure.term.metric: final.estimate(figure) for figure in every},
        plan.bare(),
        as_good,
        styles,
        [tuner.reading(race.samples[point], point) for point in sorted(race.samples)],
        rolled,
        warnings,
        worlds,
    )


def _spread(experiment: Experiment, doubts: Sequence[Range], goal: Goal, roller: Roller) -> Survey:
    quantity = find_quantity(experiment, None if goal.figure.minus else goal.figure.term.metric)
    count = usual_worlds(doubts, roller.plan.trials)
    return Survey(experiment, doubts, quantity, count, roller, "robust")
