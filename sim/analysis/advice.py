"""Which action now gives the best chance of winning, and what should follow it?"""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.analysis.contest import CONTENDERS, Course, Decision
from sim.analysis.samples import z_for
from sim.analysis.sources import Paired, Rates, Referee
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.options import Plan
from sim.core.kernels.batch import seed_key
from sim.core.running import intervals
from sim.core.running.intervals import Estimate
from sim.core.running.work import Watcher

_HEATS = ((1 / 16, 1 / 3), (1 / 4, 1 / 4), (1, 0))  # a share of the trials; of options that go on
_FINALISTS = 4
_FEWEST = 24
_NUDGE = 0.01  # what a point of the runner-up metric is worth beside a win


class Prospect(NamedTuple):
    option: str
    chance: Estimate
    lead: Estimate  # over the advised option, trial by trial, allowing for the number of options
    trials: int

    @property
    def worse(self) -> bool:
        return self.lead.high < 0


class Adviser:
    """Plays the options that a `Decision` puts to it."""

    def __init__(self, decision: Decision, referee: Referee) -> None:
        self._decision, self._referee = decision, referee

    def ranked(self, options: Mapping[str, Experiment], share: float, dice: str) -> list[str]:
        """Best first, on this share of the trials. Most of them go to the options that lead."""
        plan, order = self._referee.plan, list(options)
        metrics, running = [self._decision.metric, self._decision.runner_up], len(order)
        scores = dict.fromkeys(order, 0.0)
        for heat, (part, kept) in enumerate(_HEATS if running > 1 else ()):
            trials = max(math.ceil(plan.trials * share * part), min(_FEWEST, plan.trials))
            key = seed_key(plan.seed, f"choose {dice} {heat}")
            sources = [partial(Rates, options[own], key, metrics, 64) for own in order[:running]]
            tallies = self._referee.play(sources, trials, share / 15)
            for option, tally in zip(order, tallies, strict=False):
                scores[option] += tally.sums[0] + _NUDGE * tally.sums[1]
            order[:running] = sorted(order[:running], key=lambda option: -scores[option])
            running = min(running, max(_FINALISTS, math.ceil(running * kept)))
        return order

    def chance(self, endings: Sequence[tuple[float, Experiment]]) -> tuple[Estimate, int]:
        """Of winning, if each trial goes on from one of these, drawn with its probability."""
        plan, wins = self._referee.plan, 0
        dice = np.random.default_rng(seed_key(plan.seed, "endings"))
        odds = np.array([chance for chance, _ in endings])
        for number, trials in enumerate(dice.multinomial(plan.trials, odds / odds.sum()).tolist()):
            key = seed_key(plan.seed, f"ending {number}")
            source = partial(Rates, endings[number][1], key, [self._decision.metric], 64)
            wins += self._referee.play([source], trials, 0)[0].sums[0] if trials else 0
        return intervals.wilson(wins, plan.trials), plan.trials

    def measured(self, options: Mapping[str, Experiment], trials: int, z: float) -> list[Prospect]:
        """Each beside the first, on dice that chose nothing."""
        key = seed_key(self._referee.plan.seed)
        paired = partial(Paired, list(options.values()), key, [self._decision.metric])
        tally = self._referee.play([paired], trials, 0.15)[0]
        return [
            Prospect(
                option,
                intervals.wilson(tally.sums[2 * n], trials),
                intervals.normal(tally.sums[2 * n + 1], tally.squares[2 * n + 1], trials, z=z),
                trials,
            )
            for n, option in enumerate(options)
        ]


def advise(
    decision: Decision, plan: Plan, watch: Watcher | None = None
) -> tuple[list[Prospect], Course]:
    """Choose on one set of dice, then measure every option on another. The choice comes first."""
    adviser, options = Adviser(decision, Referee(plan, watch, 1)), decision.options()
    order = adviser.ranked(options, 1, "")
    best = decision.proven() or order[0]
    others = [option for option in order if option != best]
    near = len(others) if decision.thorough else CONTENDERS - 1
    prospects: list[Prospect] = []
    for group, trials in (
        (others[:near], plan.trials),
        (others[near:], math.ceil(plan.trials / 8)),
    ):
        if group or not prospects:
            beside = {option: options[option] for option in (best, *group)}
            prospects += adviser.measured(beside, trials, z_for(len(others)))[bool(prospects) :]
    prospects[1:] = sorted(prospects[1:], key=lambda own: (-own.trials, -own.lead.mean))
    return prospects, decision.course(best, adviser)
