"""Which edits to an environment's tables give each level the cost wanted?

Levels are settled from the mildest down. Each takes one edit after another until it is near
enough; of the tables that are, the one most like the printed one wins.
"""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from sim.analysis.goals import Goal
from sim.analysis.measures import Figure, Term
from sim.analysis.race import Race
from sim.analysis.samples import Roller, Sample
from sim.core.experiments.experiment import Metric
from sim.core.kernels.batch import seed_key
from sim.core.language import later
from sim.core.running.intervals import Estimate
from sim.games.warzone.tools.ladder import LEVELS, Ladder, Table

_MOST_EDITS = 5
_WORTH_AN_EDIT = 0.4  # tolerances
_NEAR_ENOUGH = 0.6  # of the tolerance, which leaves room for the luck of fresh dice


class Rung(NamedTuple):
    level: int
    table: Table
    goal: Goal
    before: Estimate
    after: Estimate
    trials: int

    @property
    def reached(self) -> bool:
        return abs(self.after.mean - self.goal.target) <= self.goal.tolerance


class Curved(NamedTuple):
    ladder: Ladder
    metric: Metric
    rungs: list[Rung]
    rolled: int
    warnings: list[str]


def ends(ladder: Ladder, metric: Metric, roller: Roller) -> list[float]:
    """The metric today, at the mildest level and at the harshest."""
    figure, key = Figure(Term(metric.name)), seed_key(roller.plan.seed, "search")
    levels = (LEVELS[0], LEVELS[-1])
    samples = [Sample([ladder.at(n, ladder.printed[n])], [figure], key) for n in levels]
    roller.complete(samples)
    return [float(f"{sample.estimate(figure).mean:.3g}") for sample in samples]


def curve(
    ladder: Ladder, metric: Metric, goals: Mapping[int, Goal], trend: float, roller: Roller
) -> Curved:
    """`trend` is what going from the mildest level to the harshest does to the metric today."""
    tables: dict[int, Table] = {}
    for level in LEVELS:
        # Where a level is meant to be harder than the one before, no limit of its is lighter.
        above = goals.get(level + 1)
        harder = above and (goals[level].target - above.target) * trend > 0
        milder = tables[level + 1] if harder else None
        tables[level] = _settle(ladder, level, goals[level], milder, roller)

    before, after = (Figure(Term(metric.name, variant)) for variant in (0, 1))
    key = seed_key(roller.plan.seed)  # not the search's
    samples = [
        Sample([ladder.at(n, ladder.printed[n]), ladder.at(n, tables[n])], [before, after], key)
        for n in LEVELS
    ]
    roller.complete(samples)
    rungs = [
        Rung(n, tables[n], goals[n], own.estimate(before), own.estimate(after), own.trials)
        for n, own in zip(LEVELS, samples, strict=True)
    ]
    warnings = roller.shortfall(samples)
    if any(rung.after.margin > rung.goal.tolerance for rung in rungs):
        warnings.append(
            later("These trials are too few for the tolerance, so the edits are unsure.")
        )
    return Curved(ladder, metric, rungs, roller.rolled, warnings)


def _settle(ladder: Ladder, level: int, goal: Goal, milder: Table | None, roller: Roller) -> Table:
    printed, key = ladder.printed[level], seed_key(roller.plan.seed, "search")
    race = Race(partial(ladder.at, level), [goal], roller, key, printed.distance, _NEAR_ENOUGH)

    def neighbours(table: Table) -> list[Table]:
        edits = table.edits([*ladder.printed.values()])
        return [edit for edit in edits if edit.at_least(milder or edit) == edit]

    def promise(table: Table) -> float:
        return race.miss(table) + _WORTH_AN_EDIT * race.plainest(table)

    best = race.run([printed.at_least(milder or printed)])
    edited: set[Table] = set()
    misses: list[float] = []
    for _ in range(_MOST_EDITS):
        misses.append(race.miss(best))
        stalled = len(misses) > 2 and misses[-1] >= misses[-3]
        if misses[-1] <= _NEAR_ENOUGH or stalled:
            break
        # The nearest on each side of the target: a coarse edit that overshoots may then be trimmed.
        left = sorted((table for table in race.samples if table not in edited), key=promise)
        starts = {race.errors(table)[0] > 0: table for table in left[::-1]}.values()
        edited.update(starts)
        best = race.run(edit for start in starts for edit in neighbours(start))

    # Take back the edits that a later one made needless, or that gain next to nothing.
    if race.miss(best) > 1:
        race.enough = race.miss(best) + _WORTH_AN_EDIT
    best = race.leader(race.cap)
    while plainer := [t for t in neighbours(best) if printed.distance(t) < printed.distance(best)]:
        if (leader := race.run(plainer)) == best:
            break
        best = leader
    return best
