"""A verdict: a quantity over many worlds, what its spread comes from, and where it turns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sim.analysis.recorded_games import Records
from sim.analysis.samples import Roller
from sim.analysis.worlds import causes as causing
from sim.analysis.worlds import evidence, turning
from sim.analysis.worlds.causes import Cause
from sim.analysis.worlds.drawing import Floats
from sim.analysis.worlds.quantities import Quantity
from sim.analysis.worlds.survey import Figures, Survey
from sim.analysis.worlds.turning import Level
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.ranges import Range
from sim.core.language import later

_TRIALS_A_WORLD, _FEWEST_TRIALS = 48, 4
_CAUSE_SHARE = 8  # a cause is played on this many times fewer trials than its world
_SHIPPED_SHARE = 16  # likewise the shipped values, against all the worlds
_FEWEST_WORLDS, _MOST_WORLDS, _MOST_IN_GROUPS = 8, 2048, 512
_THIN = 20  # worlds that still count, once the games have weighed them


class Weighed(NamedTuple):
    records: Records
    before: Figures
    weights: Floats  # of each world


class Judged(NamedTuple):
    survey: Survey
    figures: Figures
    shipped: Figures | None  # with every key as it stands
    causes: Sequence[Cause]
    levels: Mapping[str, Sequence[Level]]  # by key
    turns: Sequence[Level]
    weighed: Weighed | None
    rolled: int
    warnings: Sequence[str]

    @property
    def has_causes(self) -> bool:
        """False if the worlds do not detectably differ, so that there is nothing to share out."""
        return (self.weighed.before if self.weighed else self.figures).spread.detectable

    @property
    def keys(self) -> list[Cause]:
        return _keys(self.causes)


def _keys(causes: Sequence[Cause]) -> list[Cause]:
    """Those that were measured, whatever their group, the largest first."""
    return causing.largest_first([key for own in causes for key in own.keys or [own] if key.doubt])


def usual_worlds(doubts: Sequence[Range], trials: int) -> int:
    """A power of two, at which a Sobol design is most even."""
    most = _MOST_IN_GROUPS if any(own.group for own in doubts) else _MOST_WORLDS
    return min(1 << (max(trials // _TRIALS_A_WORLD, _FEWEST_WORLDS).bit_length() - 1), most)


def verdict(
    experiment: Experiment,
    doubts: Sequence[Range],
    quantity: Quantity,
    worlds: int | None,
    records: Records | None,
    roller: Roller,
) -> Judged:
    """The plan's trials are shared among the worlds. The causes take up to twice as many again."""
    plan, in_doubt = roller.plan, not all(own.values.single for own in doubts)
    count = (worlds or usual_worlds(doubts, plan.trials)) if in_doubt else 1
    chosen = "trials" in plan.given or not in_doubt
    each = max(plan.trials // count, _TRIALS_A_WORLD if worlds and not chosen else _FEWEST_TRIALS)
    paired = max(each // _CAUSE_SHARE, _FEWEST_TRIALS)
    groups = len(causing.groups_of(doubts))
    measured = 1 + groups + (1 + causing.MAIN_KEYS) * (groups < len(doubts))
    roller.expected = count * (each * (4 if records else 1) + paired * measured)

    survey = Survey(experiment, doubts, quantity, count, roller, "worlds")
    figures = survey.play(each)
    if not chosen and figures.spread.noise > figures.spread.excess().mean():
        roller.expected += count * each
        figures = survey.play(each)  # the dice hide most of the spread
    causes = causing.causes(survey, figures.spread, paired) if doubts else []
    levels, turns = turning.profiles(survey, _keys(causes), figures.mean.mean)
    alone = Survey(experiment, [], quantity, 1, roller, "shipped")
    shipped = alone.attempt(max(count * each // _SHIPPED_SHARE, each)) if in_doubt else None
    warnings = [*survey.warnings(), *(records.warnings if records else ())]
    weighed = Weighed(records, figures, evidence.weigh(survey, records, each)) if records else None
    if weighed:
        figures = survey.figures(weighed.weights)
        if in_doubt and figures.spread.worlds < min(_THIN, count / 2):
            warnings.append(
                later(
                    "The games leave about {n:.0f} worlds that count; draw more with --worlds.",
                    n=figures.spread.worlds,
                )
            )
    return Judged(survey, figures, shipped, causes, levels, turns, weighed, roller.rolled, warnings)
