"""A list's report card: how it fares over a season's missions, and what each unit adds."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from sim.analysis.measures import Figure, Term
from sim.analysis.samples import Roller, Sample
from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.kernels import records
from sim.core.kernels.batch import seed_key
from sim.core.language import later
from sim.core.running.fold import fold
from sim.core.running.intervals import Estimate, Z, wilson
from sim.core.running.tally import Tally
from sim.core.running.trials import TrialRunner
from sim.games.magamance.experiments.engine import Setup
from sim.games.magamance.experiments.mission import SIDES, Mission
from sim.games.magamance.ids import Fate
from sim.games.magamance.keys.league import Tier
from sim.games.magamance.season.experiment import Magamance
from sim.games.magamance.tools.entrant import Entrant

_SEASONS = 5000  # drawn from the odds, to weigh the missions
_WHOLE = 0.4  # of the battles are the whole list's; in the others it lacks one unit
_FEWEST_ROUNDS = 4
# The columns of one battle. Those of the whole list are followed by one for each unit's loss.
_WON, _DRAWN, _DESTROYED, _WIDTH = range(4)


class Case(NamedTuple):
    mission: str
    rival: str
    side: str  # the list's


class Measure(NamedTuple):
    estimate: Estimate
    trials: int


class Earnings(NamedTuple):
    unit: str
    cost: float
    wiped_out: Measure
    # What the list loses without it. None for a list's only unit.
    score: Measure | None
    destroyed: Measure | None


class Graded(NamedTuple):
    score: Measure
    results: dict[str, Measure]  # won, drawn and lost
    by_side: dict[str, Measure]
    by_rival: dict[str, Measure]
    by_mission: dict[str, Measure]
    by_role: dict[tuple[str, str], Measure]  # by mission and side
    weights: dict[str, float]  # of the missions; they add up to 1
    units: list[Earnings]
    rolled: int
    warnings: list[str]


class _Lacking(NamedTuple):
    """Stands for a battle in which one unit stays at home, so that it is packed only once."""

    whole: Engine
    columns: Sequence[Metric]
    side: int
    unit: int

    def metrics(self) -> Sequence[Metric]:
        return self.columns

    def engine(self) -> Engine:
        setup: Any = records.new(Setup)
        for field in setup.dtype.names:
            setup[field] = self.whole.setup[field]
        company = setup.companies[self.side]
        company.models[self.unit] = company.points[self.unit] = 0
        return replace(self.whole, setup=setup)


class CaseTrials:
    """A trial is one battle of the whole list or, if `lacking`, one without each of `units`."""

    def __init__(
        self, battle: Mission, side: str, units: Sequence[int], lacking: bool, key: int
    ) -> None:
        seat, columns = SIDES.index(side), battle.metrics()
        variants: list[Any] = [battle]
        if lacking:
            whole = battle.engine()
            variants = [_Lacking(whole, columns, seat, unit) for unit in units]
        self._runners = [TrialRunner(cast(Experiment, own), key) for own in variants]
        named = [metric.name for metric in columns]
        wanted = (f"win.{side}", "draw", f"points_lost.{SIDES[1 - seat]}")
        self._picked = [named.index(name) for name in wanted]
        fates = len(Mission.metrics(battle)) + seat * len(battle.units(SIDES[0]))
        self._fates = [] if lacking else [fates + unit for unit in units]
        each = [Metric("won", rate=True), Metric("drawn", rate=True), Metric("destroyed")]
        self.metrics = each * len(variants) + [Metric("wiped_out", rate=True)] * len(self._fates)
        self.least, self.most = 1, self._runners[0].most

    def tally(self, first: int, count: int) -> Tally:
        parts = []
        for runner in self._runners:
            rows = runner.rows(first, count)
            parts += [rows[:, self._picked], rows[:, self._fates] == Fate.WIPED_OUT]
        rows = np.ascontiguousarray(np.hstack(parts), np.int32)
        return fold(rows, np.ones(count, np.int64), count, self.metrics)


def mission_weights(season: Magamance, roller: Roller) -> dict[str, float]:
    """The share of a season's games that each mission gets, for those that get any."""
    figures = {tier: Figure(Term(f"played.{tier}")) for tier in Tier.ids()}
    drawn = season.changed({"battles": "odds"})
    sample = Sample([drawn], [*figures.values()], seed_key(roller.plan.seed, "seasons"))
    Roller(roller.plan, None).extend([sample], _SEASONS)
    met = +season.missions_met({tier: sample.estimate(own).mean for tier, own in figures.items()})
    return {mission: games / sum(met.values()) for mission, games in met.items()}


def weighted(
    weights: Mapping[Case, float], tallies: Mapping[Case, Tally], total: Callable[[Tally], float]
) -> Measure:
    """The weighted mean of a figure from 0 to 1, whose sum over a tally is its `total`.

    Wilson's interval is taken on as many equally weighted battles as would be as sure. It is a
    little wide, since draws and lopsided missions vary less than a coin does.
    """
    shares = {case: weight / sum(weights.values()) for case, weight in weights.items()}
    mean = sum(share * total(tallies[c]) / tallies[c].trials for c, share in shares.items())
    as_sure = max(1, int(1e-6 + 1 / sum(s**2 / tallies[c].trials for c, s in shares.items())))
    mean = min(round(mean, 12), 1)
    _, low, high = wilson(cast(int, mean * as_sure), as_sure)
    return Measure(Estimate(mean, low, high), sum(tallies[case].trials for case in shares))


def _score(tally: Tally, first: int = 0) -> tuple[float, float]:
    """Its sum, and that of its squares."""
    won, drawn = tally.sums[first + _WON], tally.sums[first + _DRAWN]
    return won + drawn / 2, won + drawn / 4


def _destroyed(tally: Tally, first: int = 0) -> tuple[float, float]:
    return tally.sums[first + _DESTROYED], tally.squares[first + _DESTROYED]


def _shortfall(
    whole: Mapping[Case, Tally],
    lacking: Mapping[Case, Tally],
    sums: Callable[[Tally, int], tuple[float, float]],
    place: int,
    scale: float,
) -> Measure:
    """How far the battles without a unit fall below the whole list's mean in their own case."""
    rounds = sum(tally.trials for tally in lacking.values())
    total = squares = of_the_means = 0.0
    for case, tally in lacking.items():
        usual = sums(whole[case], 0)[0] / whole[case].trials
        own, own_squares = sums(tally, place * _WIDTH)
        total += tally.trials * usual - own
        squares += tally.trials * usual**2 - 2 * usual * own + own_squares
        of_the_means += (tally.trials / rounds) ** 2 / whole[case].trials
    mean = total / rounds
    variance = max(squares - rounds * mean**2, 0) / (rounds - 1)
    # As everywhere, what was never seen is not called impossible.
    half = max(Z * math.sqrt(variance * (1 / rounds + of_the_means)), 3 * scale / rounds)
    return Measure(Estimate(mean, mean - half, mean + half), rounds)


def _dealt(weights: Mapping[Case, float], rounds: int, seed: int) -> Counter[Case]:
    """Rounds among the cases: each gets its share, rounded up or down by lot."""
    lots, cases = random.Random(seed), list(weights)
    lots.shuffle(cases)
    ends = np.cumsum([weights[case] for case in cases])[:-1]
    places = np.searchsorted(ends, (np.arange(rounds) + lots.random()) / rounds)
    return Counter(cases[place] for place in places)


def grade(entrant: Entrant, roller: Roller) -> Graded:
    plan, units = roller.plan, entrant.units
    missions = mission_weights(entrant.season, roller)
    weights = {
        Case(mission, rival, side): weight / len(entrant.rivals) / len(SIDES)
        for mission, weight in missions.items()
        for rival in entrant.rivals
        for side in SIDES
    }
    several = len(units) > 1
    budget = plan.trials * (_WHOLE if several else 1)
    # Half of them are shared out evenly, so that a rare mission still gets a figure of its own.
    counts = {c: max(1, round(budget * (w + 1 / len(weights)) / 2)) for c, w in weights.items()}
    rounds = max(_FEWEST_ROUNDS, (plan.trials - sum(counts.values())) // len(units)) * several
    roller.expected = sum(counts.values()) + rounds * len(units)
    battles = {case: entrant.battle(*case) for case in weights}

    def play(trials: Mapping[Case, int], lacking: bool) -> dict[Case, Tally]:
        alike, tallies = defaultdict(list), dict[Case, Tally]()
        for case, count in trials.items():
            alike[count].append(case)
        for count, cases in alike.items():
            keys = (seed_key(plan.seed, repr((*case, lacking))) for case in cases)
            recipes = [
                partial(CaseTrials, battles[case], case.side, [*units], lacking, key)
                for case, key in zip(cases, keys, strict=True)
            ]
            work = count * len(cases) * (len(units) if lacking else 1)
            tallies |= zip(cases, roller.play(recipes, count, work), strict=True)
            roller.rolled += work
        return tallies

    whole, lacking = play(counts, False), play(_dealt(weights, rounds, plan.seed), True)

    def score(**where: str) -> Measure:
        own = {c: w for c, w in weights.items() if where.items() <= c._asdict().items()}
        return weighted(own, whole, lambda tally: _score(tally)[0])

    def rate(column: int) -> Measure:
        return weighted(weights, whole, lambda tally: tally.sums[column])

    lost = weighted(weights, whole, lambda own: own.trials - own.sums[_WON] - own.sums[_DRAWN])
    earnings = [
        Earnings(
            name,
            cost,
            rate(_WIDTH + place),
            _shortfall(whole, lacking, _score, place, 1) if several else None,
            _shortfall(whole, lacking, _destroyed, place, entrant.points) if several else None,
        )
        for place, (name, cost) in enumerate(units.values())
    ]
    warnings = entrant.warnings([*missions])
    if unmet := [own for own in entrant.season.rules.missions if own not in missions]:
        warnings.append(
            later(
                "No season met {missions}, so the card leaves {n:it|them} out.",
                missions=unmet,
                n=len(unmet),
            )
        )
    return Graded(
        score(),
        {"won": rate(_WON), "drawn": rate(_DRAWN), "lost": lost},
        {side: score(side=side) for side in SIDES},
        {rival: score(rival=rival) for rival in entrant.rivals},
        {mission: score(mission=mission) for mission in missions},
        {(m, side): score(mission=m, side=side) for m in missions for side in SIDES},
        missions,
        earnings,
        roller.rolled,
        warnings,
    )
