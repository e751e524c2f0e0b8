"""Which action now gives the best chance of winning?"""

from collections.abc import Sequence
from functools import partial
from statistics import NormalDist
from typing import NamedTuple

from sim.analysis.contest import Decision
from sim.analysis.sources import Paired, Rates, Referee
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.options import Plan
from sim.core.kernels.batch import seed_key
from sim.core.running import intervals
from sim.core.running.intervals import Estimate
from sim.core.running.work import Watcher


class Prospect(NamedTuple):
    option: str
    chance: Estimate
    lead: Estimate  # over the advised option, trial by trial
    worse: bool  # surely so, allowing for the number of options


def advise(
    experiment: Experiment, decision: Decision, plan: Plan, watch: Watcher | None = None
) -> Sequence[Prospect]:
    """Choose on one set of dice, then measure every option on another. The choice comes first."""
    referee = Referee(plan, watch, 1)
    variants = {option: experiment.changed({decision.key: option}) for option in decision.options}
    key = seed_key(plan.seed, "choose")
    sources = [partial(Rates, variant, key, [decision.metric], 16) for variant in variants.values()]
    wins = [tally.sums[0] for tally in referee.play(sources, plan.trials, 0.5)]
    options = [
        option for _, option in sorted(zip(wins, variants, strict=True), key=lambda w: -w[0])
    ]

    ordered = [variants[option] for option in options]
    paired = partial(Paired, ordered, seed_key(plan.seed), [decision.metric])
    tally = referee.play([paired], plan.trials, 0.5)[0]
    z = NormalDist().inv_cdf(1 - 0.025 / max(1, len(options) - 1))
    prospects = []
    for number, option in enumerate(options):
        lead = tally.sums[2 * number + 1], tally.squares[2 * number + 1], tally.trials
        chance = intervals.wilson(tally.sums[2 * number], tally.trials)
        worse = intervals.normal(*lead, z=z).high < 0
        prospects.append(Prospect(option, chance, intervals.normal(*lead), worse))
    return [prospects[0], *sorted(prospects[1:], key=lambda prospect: -prospect.chance.mean)]
