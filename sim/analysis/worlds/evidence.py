"""Weighing the worlds by a club's recorded games: each by how likely it makes their outcomes.

One outcome of each game counts, since its metrics rise and fall together. A world's own odds are
only known from its trials, and the likelihood allows for that.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from sim.analysis.recorded_games import Group, Records
from sim.analysis.worlds.drawing import Draw, Floats
from sim.analysis.worlds.playing import World, Worlds
from sim.analysis.worlds.quantities import Quantity, shares
from sim.analysis.worlds.survey import Survey
from sim.core.errors import InputError
from sim.core.experiments import keys
from sim.core.language import later

_FEWEST_TRIALS = 8  # for each setting, in each world
_IN_THE_RUNNING = 1e-3  # of the heaviest world's weight
_MOST_MORE = 8  # times the first trials, for the worlds that stay in the running
_UNEXPLAINED = 1e-3  # the chance of such games, in the world that suits them best


class _Outcomes(NamedTuple):
    """Games with the same settings, and the same metrics noted."""

    group: Group
    wanted: Sequence[Quantity]  # every side's wins, or one metric
    seen: Floats  # by game and quantity


def _outcomes(records: Records, quantity: Quantity) -> Iterator[_Outcomes]:
    for group in records.groups:
        rates = {metric.name: metric.rate for metric in group.cell.experiment.metrics()}
        wins = tuple(own.metric for own in shares(group.cell.experiment))
        alike: dict[tuple[str, ...], list[list[float]]] = {}
        for game in group.games:
            alone = quantity.metric if quantity.metric in game else next(iter(game))
            names = wins if wins and game.keys() >= set(wins) else (alone,)
            alike.setdefault(names, []).append([game[name] for name in names])
        for names, seen in alike.items():
            yield _Outcomes(group, [Quantity(name, rates[name]) for name in names], np.array(seen))


def _settings(group: Group) -> Draw:
    """What the club played with stands, whatever the world says of it."""
    experiment = group.cell.experiment
    noted = {key: value for key, value in group.cell.swept.items() if value is not None}
    return Draw(fixed={key: keys.value_of(experiment, key) for key in experiment.settled()} | noted)


def _fit(
    outcomes: _Outcomes, means: Floats, noise: Floats, trials: Floats
) -> tuple[Floats, Floats]:
    """By world: the log-likelihood of these games, and their chi-square against it."""
    games = len(outcomes.seen)
    if outcomes.wanted[0].rate:
        seen = np.append(outcomes.seen.sum(axis=0), max(games - outcomes.seen.sum(), 0))
        rolled = np.column_stack([means, (1 - means.sum(axis=1)).clip(0)]) * trials[:, None]
        prior = rolled + 0.5  # Jeffreys', so that what was never rolled is not impossible
        logs = (special.gammaln(prior + seen) - special.gammaln(prior)).sum(axis=1)
        logs += special.gammaln(prior.sum(axis=1)) - special.gammaln(prior.sum(axis=1) + games)
        pooled = (prior + seen) / (trials[:, None] + games)
        apart = ((seen / games - rolled / trials[:, None]) ** 2 / pooled).sum(axis=1)
        return logs, apart / (1 / games + 1 / trials)
    scatter = noise[:, 0] * trials
    # A metric that no die moves would rule out every world but one that is exactly right.
    floor = max(np.nanmean(scatter) / 10, np.nanvar(means) * 1e-4, 1e-12)
    variance = np.maximum(scatter, floor) * (1 / games + 1 / trials)
    misfits = (outcomes.seen.mean() - means[:, 0]) ** 2 / variance
    return -(misfits + np.log(variance)) / 2, misfits


def _shared(trials: int, survey: Survey, running: Sequence[int]) -> int:
    """So many for every world, shared among those that stay in the running."""
    return trials * min(len(survey.draws) // len(running), _MOST_MORE)


def weigh(survey: Survey, records: Records, trials: int) -> Floats:
    """Each world's weight, the heaviest at 1. The survey then plays more in those that count."""
    every = list(_outcomes(records, survey.quantity))
    played = [
        Worlds(
            survey.experiment,
            [
                World(draw, survey.key(f"games {number} {row}"), [settings])
                for row, draw in enumerate(survey.draws)
            ],
            outcomes.wanted,
            survey.roller,
        )
        for number, outcomes in enumerate(every)
        for settings in [_settings(outcomes.group)]
    ]

    def fitted(more: int, only: Sequence[int] | None) -> tuple[Floats, Floats]:
        total = np.zeros((2, len(survey.draws)))
        for outcomes, worlds in zip(every, played, strict=True):
            found = worlds.play(more, only)
            if not found.allowed.any():
                raise worlds.refusal(0)
            own = np.array(_fit(outcomes, found.means[:, 0], found.noise[:, 0], found.trials))
            # Games that a world's rules refuse say nothing of it.
            logs = own[0, found.allowed[:, 0]]
            neutral = special.logsumexp(logs) - np.log(len(logs)), np.nanmean(own[1])
            total += np.where(found.allowed[:, 0], own, np.array(neutral)[:, None])
        logs = np.where(survey.usable, total[0], -np.inf)
        return np.exp(logs - logs.max()), total[1]

    first = max(trials // len(every), _FEWEST_TRIALS)
    running = np.flatnonzero(fitted(first, None)[0] > _IN_THE_RUNNING).tolist()
    weights, misfits = fitted(_shared(first, survey, running), running)
    freedom = sum(len(outcomes.wanted) for outcomes in every)
    if special.chdtrc(freedom, misfits[running].min()) < _UNEXPLAINED:
        raise InputError(
            later(
                "{file}: no plausible world explains these games. Check their settings with `sim "
                "check`, or widen the ranges.",
                file=records.path,
            ),
            "games",
        )
    survey.attempt(_shared(trials, survey, running), running)
    # A world that was ruled out on few trials is not let back in by the others' longer test.
    return np.where(np.isin(np.arange(len(weights)), running), weights, 0)
