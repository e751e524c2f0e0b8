"""Do recorded games agree with the model?

The club's whole list of games is drawn again many times from the model's own distributions. That
needs no approximation, so it holds for five games as for five thousand. Each metric is tested
twice: on its total, and setting by setting, where errors of opposite signs would cancel.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.analysis.measures import Figure, Term
from sim.analysis.recorded_games import Group, Records
from sim.analysis.samples import Roller, Sample
from sim.core.experiments.experiment import Metric
from sim.core.kernels.batch import seed_key
from sim.core.language import later
from sim.core.running.intervals import Estimate

LEVEL = 0.05  # the chance of rejecting a true model, over all the tests
POWER = 0.8
_DRAWS, _DRAWS_A_TEST = 4000, 400
_TRIALS_A_GAME, _FEWEST = 20, 1000
_MOST_DEFAULTS = 10  # times the usual trials. The tests allow for what error is left.


class Part(NamedTuple):
    """One metric, in the games of one setting."""

    group: Group
    games: int
    observed: float  # their mean
    predicted: Estimate
    trials: int


class Finding(NamedTuple):
    metric: Metric
    parts: Sequence[Part]
    expected: tuple[float, float]  # what the mean of so few games is, 95% of the time
    p_value: float  # allowing for the number of tests
    detectable: float  # the error of the model that these games would most likely show

    @property
    def games(self) -> int:
        return sum(part.games for part in self.parts)

    @property
    def observed(self) -> float:
        return sum(part.observed * part.games for part in self.parts) / self.games

    @property
    def predicted(self) -> Estimate:
        shares = [(part.games / self.games, part.predicted) for part in self.parts]
        mean = sum(share * own.mean for share, own in shares)
        below = math.hypot(*(share * (own.mean - own.low) for share, own in shares))
        above = math.hypot(*(share * (own.high - own.mean) for share, own in shares))
        return Estimate(mean, mean - below, mean + above)

    @property
    def agrees(self) -> bool:
        return self.p_value > LEVEL


class Checked(NamedTuple):
    records: Records
    findings: list[Finding]
    warnings: list[str]


def usual_trials(records: Records, default: int) -> int:
    """For each setting: enough for the model's own error to be small beside that of the games."""
    most = max(len(group.games) for group in records.groups)
    enough = min(_TRIALS_A_GAME * most, _MOST_DEFAULTS * default)
    return max(default // len(records.groups), enough, min(default, _FEWEST))


def check(records: Records, roller: Roller) -> Checked:
    samples = []
    for group in records.groups:
        noted = {name for game in group.games for name in game}
        figures = [Figure(Term(m.name)) for m in group.cell.experiment.metrics() if m.name in noted]
        # Dice of its own for each setting, so that their errors are independent.
        key = seed_key(roller.plan.seed, f"check {sorted(group.cell.swept.items())}")
        samples.append(Sample([group.cell.experiment], figures, key))
    roller.expected = roller.plan.trials * len(samples)
    roller.complete(samples)

    by_metric: dict[Term, list[tuple[Group, Sample]]] = {}
    for group, sample in zip(records.groups, samples, strict=True):
        for term in sample.terms:
            by_metric.setdefault(term, []).append((group, sample))
    varying = [
        played
        for term, played in by_metric.items()
        if any(sample.variance(Figure(term)) for _, sample in played)
    ]
    tests = max(1, sum(min(len(played), 2) for played in varying))
    dice = np.random.default_rng(seed_key(roller.plan.seed, "check"))
    findings = [_finding(term, played, tests, dice) for term, played in by_metric.items()]
    slips = [said for term, played in by_metric.items() for said in _slips(term, played)]
    return Checked(records, findings, records.warnings + slips + roller.shortfall(samples))


def _slips(term: Term, played: Sequence[tuple[Group, Sample]]) -> list[str]:
    """A warning for a figure so far from any that was rolled that it is likely mistyped."""
    for group, sample in played:
        if (metric := sample.terms[term]).rate:
            break
        histogram = sample.tally.histograms[sample.columns[Figure(term)]]
        rolled = histogram.values()[histogram.counts > 0] / metric.scale
        least, most = float(rolled.min()), float(rolled.max())
        room = max(most - least, abs(most) / 2, 1)
        for value in (game[term.metric] for game in group.games if term.metric in game):
            if not least - room <= value <= most + room:
                said = later(
                    "A game has {metric} at {value:g}, where the model gave {least:g} to {most:g}. "
                    "It counts all the same; check it.",
                    metric=metric.name,
                    value=value,
                    least=least,
                    most=most,
                )
                return [said]
    return []


def _surprises(sample: Sample, term: Term, games: int, draws: int, dice: Any) -> NDArray[Any]:
    """How far the total of so many games falls from the predicted one, in each of many draws."""
    tally, metric, column = sample.tally, sample.terms[term], sample.columns[Figure(term)]
    if metric.rate:
        # The model's own rate is not known exactly, so it is drawn too. Jeffreys' prior leaves an
        # outcome that was never rolled unlikely, not impossible.
        hits = tally.sums[column]
        rates = dice.beta(hits + 0.5, tally.trials - hits + 0.5, draws)
        surprises = dice.binomial(games, rates) - games * hits / tally.trials
    else:
        histogram = tally.histograms[column]
        shares = histogram.counts / tally.trials
        values = histogram.values() / metric.scale
        values -= shares @ values
        if games < len(values):
            surprises = dice.choice(values, (draws, games), p=shares).sum(axis=1)
        else:
            surprises = dice.multinomial(games, shares, draws) @ values
        error = math.sqrt(sample.variance(Figure(term)) / tally.trials)
        surprises += games * dice.normal(0, error, draws)
    return np.asarray(surprises)


def _finding(term: Term, played: Sequence[tuple[Group, Sample]], tests: int, dice: Any) -> Finding:
    draws = max(_DRAWS, _DRAWS_A_TEST * tests)
    # Place 0 holds the club's games, and the others the model's.
    totals, misfits = np.zeros(1 + draws), np.zeros(1 + draws)
    parts, variance = [], 0.0
    for group, sample in played:
        values = [game[term.metric] for game in group.games if term.metric in game]
        games, predicted = len(values), sample.estimate(Figure(term))
        parts.append(Part(group, games, math.fsum(values) / games, predicted, sample.trials))
        seen = math.fsum(values) - games * predicted.mean
        surprises = np.append(seen, _surprises(sample, term, games, draws, dice))
        own = games * (sample.variance(Figure(term)) + 1 / sample.trials)
        totals += surprises
        misfits += surprises**2 / own
        variance += own * (1 + games / sample.trials)

    def chance(figures: NDArray[Any]) -> float:
        return float(np.mean(figures >= figures[0] - 1e-9 * (1 + abs(figures[0]))))

    chances = [2 * chance(totals), 2 * chance(-totals)] + [chance(misfits)] * (len(played) > 1)
    found = Finding(played[0][1].terms[term], parts, (0, 0), min(1, tests * min(chances)), 0)
    low, high = found.predicted.mean + np.quantile(totals[1:], (0.025, 0.975)) / found.games
    z = NormalDist().inv_cdf(1 - LEVEL / 2 / tests) + NormalDist().inv_cdf(POWER)
    detectable = max(z * math.sqrt(variance), 3) / found.games
    return found._replace(expected=(float(low), float(high)), detectable=detectable)
