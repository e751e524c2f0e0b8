"""Which edits to an environment's tables give each level the cost wanted?

Levels are settled from the mildest down. Each takes one edit after another until it is near
enough; of the tables that are, the one most like the printed one wins.
"""

import math
from collections.abc import Mapping, Sequence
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
from sim.games.warzone.tools.ladder import Ladder, Table

_MOST_EDITS, _MOST_IN_A_BATTLE = 5, 3
_WORTH_AN_EDIT = 0.4  # tolerances
_NEAR_ENOUGH = 0.6  # of the tolerance, which leaves room for the luck of fresh dice


class Rung(NamedTuple):
    """One metric at one level."""

    level: int
    metric: Metric
    goal: Goal
    before: Estimate
    after: Estimate
    trials: int

    @property
    def reached(self) -> bool:
        return abs(self.after.mean - self.goal.target) <= self.goal.tolerance


class Curved(NamedTuple):
    ladder: Ladder
    metrics: Sequence[Metric]
    tables: dict[int, Table]
    rungs: list[Rung]
    rolled: int
    warnings: list[str]


def ends(ladder: Ladder, metrics: Sequence[Metric], roller: Roller) -> list[list[float]]:
    """Each metric today, at the mildest level and at the harshest."""
    figures, key = [Figure(Term(own.name)) for own in metrics], seed_key(roller.plan.seed, "search")
    levels = (ladder.levels[0], ladder.levels[-1])
    samples = [Sample([ladder.at(n, ladder.printed[n])], figures, key) for n in levels]
    roller.complete(samples)
    return [[float(f"{own.estimate(figure).mean:.3g}") for own in samples] for figure in figures]


def curve(
    ladder: Ladder,
    metrics: Sequence[Metric],
    goals: Mapping[int, Sequence[Goal]],
    trends: Sequence[float],
    roller: Roller,
) -> Curved:
    """`trends` are what going from the mildest level to the harshest does to each metric today."""
    tables: dict[int, Table] = {}
    for above, level in zip([None, *ladder.levels], ladder.levels, strict=False):
        # Where a level is meant to be harder than the one before, no limit of its is lighter. Who
        # wins a battle says nothing of that, so there each level is.
        milder = None
        if above and "automatic" not in ladder.freedom.locked:
            moves = zip(goals[level], goals[above], trends, strict=True)
            harder = any((own.target - other.target) * trend > 0 for own, other, trend in moves)
            milder = tables[above] if harder or ladder.freedom.coarse else None
        tables[level] = _settle(ladder, level, goals[level], milder, roller)

    pairs = [[Figure(Term(own.name, variant)) for variant in (0, 1)] for own in metrics]
    figures, key = [own for pair in pairs for own in pair], seed_key(roller.plan.seed)  # fresh dice
    samples = {
        n: Sample([ladder.at(n, ladder.printed[n]), ladder.at(n, tables[n])], figures, key)
        for n in ladder.levels
    }
    roller.complete([*samples.values()])
    rungs = [
        Rung(n, metric, goal, own.estimate(before), own.estimate(after), own.trials)
        for n, own in samples.items()
        for metric, goal, (before, after) in zip(metrics, goals[n], pairs, strict=True)
    ]
    warnings = roller.shortfall([*samples.values()])
    if any(rung.after.margin > rung.goal.tolerance for rung in rungs):
        warnings.append(
            later("These trials are too few for the tolerance, so the edits are unsure.")
        )
    return Curved(ladder, metrics, tables, rungs, roller.rolled, warnings)


def _settle(
    ladder: Ladder, level: int, goals: Sequence[Goal], milder: Table | None, roller: Roller
) -> Table:
    printed, key = ladder.printed[level], seed_key(roller.plan.seed, "search")
    race = Race(partial(ladder.at, level), goals, roller, key, printed.distance, _NEAR_ENOUGH)

    def neighbours(table: Table) -> list[Table]:
        edits = table.edits([*ladder.printed.values()], ladder.freedom)
        return [edit for edit in edits if edit.at_least(milder or edit) == edit]

    def promise(table: Table) -> float:
        return race.miss(table) + _WORTH_AN_EDIT * race.plainest(table)

    def above_target(table: Table) -> bool:
        return max(race.errors(table), key=math.fabs) > 0

    best = race.run([printed.at_least(milder or printed)])
    edited: set[Table] = set()
    misses: list[float] = []
    for _ in range(_MOST_IN_A_BATTLE if ladder.freedom.coarse else _MOST_EDITS):
        misses.append(race.miss(best))
        stalled = len(misses) > 2 and misses[-1] >= misses[-3]
        if misses[-1] <= _NEAR_ENOUGH or stalled:
            break
        # The nearest on each side of the target: a coarse edit that overshoots may then be trimmed.
        left = sorted((table for table in race.samples if table not in edited), key=promise)
        starts = [*{above_target(table): table for table in left[::-1]}.values()]
        starts = [best] if ladder.freedom.coarse else starts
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
