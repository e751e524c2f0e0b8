"""Two sides choose by best replies, until neither gains.

A side's score is its share of the games, with half of those that nobody wins. A reply is searched
for by successive halving: first among single changes to the side's main choice, then among the best
of those taken together.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.analysis.choices import Menu, Picks
from sim.analysis.growth import WORTH_ADDING, Challenge, Round, grow
from sim.analysis.lattice import moved
from sim.analysis.measures import WIN, Figure, Term, lead
from sim.analysis.samples import Roller, Sample
from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.kernels.batch import seed_key
from sim.core.running import intervals
from sim.core.running.intervals import Estimate

# How many times fewer trials than the final measurement each part plays.
_FIRST_LOOK, _TABLE, _AFRESH, _CLOSE = 64, 8, 4, 3
_FEWEST, _FINALISTS = 4, 2
_SLIGHT = 0.02  # a share of the mix, or a gain, that is not worth playing for
_BREAKS = 0.25  # of the games, gained by one purchase
_RESAMPLES = 100

Pair = tuple[Picks, Picks]
Shares = Mapping[Picks, float]
Mix = tuple[Shares, Shares]


class Reply(NamedTuple):
    side: int
    picks: Picks


class Breaking(NamedTuple):
    """One purchase, with all else as usual on both sides."""

    reply: Reply
    before: Estimate  # the buyer's score
    after: Estimate
    trials: int

    @property
    def first_side(self) -> Estimate:
        """Its score, after the purchase."""
        return _for(self.reply.side, self.after)


class Solved(NamedTuple):
    experiment: Experiment
    menus: Sequence[Menu]
    shares: Sequence[Mapping[Picks, Estimate]]  # by side
    rounds: Sequence[Round[Mix, Reply]]
    usual: Estimate  # the first side's score, when both make the usual choices
    score: Estimate  # and at the equilibrium
    metrics: Mapping[str, Estimate]
    breaking: Sequence[Breaking]
    trials: int
    rolled: int
    seed: int


def maximin(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mix of rows whose worst column is best, by linear programming."""
    from scipy.optimize import linprog

    rows, columns = scores.shape
    floors = np.column_stack([-scores.T, np.ones(columns)])
    bounds = [(0, 1)] * rows + [(None, None)]
    solved = linprog([0] * rows + [-1], floors, np.zeros(columns), [[1] * rows + [0]], [1], bounds)
    return np.asarray(solved.x[:rows].clip(0))


def _pair(side: int, own: Picks, other: Picks) -> Pair:
    return (other, own) if side else (own, other)


def _for(side: int, score: Estimate) -> Estimate:
    return Estimate(1 - score.mean, 1 - score.high, 1 - score.low) if side else score


def _less(one: Estimate, other: Estimate) -> Estimate:
    apart, margin = one.mean - other.mean, float(np.hypot(one.margin, other.margin))
    return Estimate(apart, apart - margin, apart + margin)


class _Sides:
    def __init__(self, experiment: Experiment, menus: Sequence[Menu], roller: Roller) -> None:
        self.experiment, self.menus, self.roller = experiment, menus, roller
        self.usual: Pair = (0,) * len(menus[0].slots), (0,) * len(menus[1].slots)
        self.members = [[picks] for picks in self.usual]
        self.lead = lead(WIN + menus[0].side, WIN + menus[1].side)
        self.suspects: dict[Reply, None] = {}  # purchases that may break the game
        self._games: dict[Pair, Experiment | None] = {}
        self._samples: dict[tuple[Pair, str], Sample] = {}

    def trials(self, share: int) -> int:
        return max(self.roller.plan.trials // share, _FEWEST)

    def game(self, pair: Pair) -> Experiment | None:
        """None if the rules refuse it."""
        if pair not in self._games:
            changes = self.menus[0].settings(pair[0]) | self.menus[1].settings(pair[1])
            try:
                self._games[pair] = self.experiment.changed(changes)
            except InputError:
                self._games[pair] = None
        return self._games[pair]

    def sample(self, pair: Pair, use: str, figures: Sequence[Figure] = ()) -> Sample:
        """A search's candidates share their dice. Any other pair has its own."""
        if (pair, use) not in self._samples:
            game = self.game(pair)
            assert game is not None
            key = seed_key(self.roller.plan.seed, use if use == "search" else f"{use} {pair}")
            self._samples[pair, use] = Sample([game], [*figures, self.lead], key)
        return self._samples[pair, use]

    def scores(
        self, blends: Sequence[Mapping[Pair, float]], trials: int, use: str
    ) -> list[Estimate]:
        """The first side's, in each blend of pairs. The trials go to the pairs by their weight."""
        wanted: dict[int, list[Sample]] = {}
        for pair, weight in (own for blend in blends for own in blend.items()):
            wanted.setdefault(max(round(weight * trials), 2), []).append(self.sample(pair, use))
        for count, samples in wanted.items():
            self.roller.extend(samples, count)
        return [self.score(blend, use) for blend in blends]

    def score(self, blend: Mapping[Pair, float], use: str) -> Estimate:
        leads = [
            (weight, self.sample(pair, use).estimate(self.lead)) for pair, weight in blend.items()
        ]
        mean = (1 + sum(weight * own.mean for weight, own in leads)) / 2
        margin = float(np.linalg.norm([weight * own.margin for weight, own in leads])) / 2
        return Estimate(mean, max(mean - margin, 0.0), min(mean + margin, 1.0))

    def table(self) -> NDArray[np.float64]:
        """By the members of each side: the first's score, and its standard error."""
        pairs = [{pair: 1.0} for pair in itertools.product(*self.members)]
        found = self.scores(pairs, self.trials(_TABLE), "table")  # type: ignore[arg-type]
        figures = [(own.mean, own.margin / intervals.Z) for own in found]
        return np.array(figures).T.reshape(2, *map(len, self.members))

    def solved(self) -> Mix:
        scores, mix = self.table()[0], []
        for members, table in zip(self.members, (scores, -scores.T), strict=True):
            shares = zip(members, maximin(table).tolist(), strict=True)
            kept = {picks: share for picks, share in shares if share >= _SLIGHT}
            mix.append({picks: share / sum(kept.values()) for picks, share in kept.items()})
        return mix[0], mix[1]

    def solve(self) -> Mix:
        """Members that the first table cannot tell apart play on, and it is solved again."""
        mix = self.solved()
        for side, members in enumerate(self.members):
            blends = [self.against(side, picks, mix) for picks in members]
            scores = [_for(side, self.score(blend, "table")) for blend in blends]
            close = [
                b for b, own in zip(blends, scores, strict=True) if _less(own, max(scores)).high > 0
            ]
            self.scores(close if len(close) > 1 else [], self.trials(_CLOSE), "table")
        return self.solved()

    def intervals(self, mix: Mix) -> list[dict[Picks, Estimate]]:
        """From solving tables that are drawn again within their errors."""
        dice, found = np.random.default_rng(seed_key(self.roller.plan.seed, "mix")), []
        scores, errors = self.table()
        tables = dice.normal(scores, errors, (_RESAMPLES, *scores.shape))
        for side, shares in enumerate(mix):
            solved = [maximin(-table.T if side else table) for table in tables]
            ends = dict(
                zip(
                    self.members[side],
                    np.quantile(solved, (0.025, 0.975), 0).T.tolist(),
                    strict=True,
                )
            )
            found.append(
                {
                    picks: Estimate(share, min(share, ends[picks][0]), max(share, ends[picks][1]))
                    for picks, share in sorted(shares.items(), key=lambda own: -own[1])
                }
            )
        return found

    def against(self, side: int, picks: Picks, mix: Mix) -> dict[Pair, float]:
        return {_pair(side, picks, other): share for other, share in mix[1 - side].items()}

    def allowed(self, side: int, picks: Picks) -> bool:
        return all(self.game(_pair(side, picks, other)) for other in self.members[1 - side])

    def race(self, side: int, tried: Iterable[Picks], mix: Mix, trials: int) -> dict[Picks, float]:
        """Each one's score, those that stayed longest first."""
        left = [picks for picks in dict.fromkeys(tried) if self.allowed(side, picks)]
        scores: dict[Picks, float] = {}
        while True:
            found = self.scores([self.against(side, own, mix) for own in left], trials, "search")
            latest = {picks: _for(side, own).mean for picks, own in zip(left, found, strict=True)}
            left.sort(key=lambda picks: (-latest[picks], self.menus[side].cost(picks)))
            scores = {picks: latest[picks] for picks in left} | {
                picks: own for picks, own in scores.items() if picks not in latest
            }
            if len(left) <= _FINALISTS or trials >= self.trials(_TABLE):
                return scores
            left, trials = left[: max(len(left) // 3, _FINALISTS)], 2 * trials

    def single_changes(self, side: int, start: Picks) -> Iterator[Picks]:
        """Of a purchase: none, the next sizes, and every second size down from the largest."""
        for number, slot in enumerate(self.menus[side].slots):
            last = len(slot.options) - 1
            for pick in range(last + 1):
                near = start[number] and abs(pick - start[number]) <= 1
                if not slot.costs or not pick or near or (last - pick) % 2 == 0:
                    yield moved(start, number, pick)

    def best_reply(self, side: int, mix: Mix) -> Picks:
        start, slots = max(mix[side], key=mix[side].__getitem__), self.menus[side].slots
        first = self.trials(_FIRST_LOOK)
        singles = self.race(side, [start, *self.single_changes(side, start)], mix, first)
        best: dict[int, Picks] = {}  # by slot, the most promising first
        for picks, score in singles.items():
            for number in range(len(slots)):
                if picks[number] != start[number] and score > singles[start]:
                    best.setdefault(number, picks)
        if (start, mix[1 - side]) == (self.usual[side], {self.usual[1 - side]: 1.0}):
            for number, picks in best.items():
                if slots[number].costs and singles[picks] - singles[start] > 0.7 * _BREAKS:
                    self.suspects[Reply(side, picks)] = None
        together = [next(iter(singles))]
        for number, picks in list(best.items())[:4]:
            together += [moved(own, number, picks[number]) for own in together]
        for number, picks in list(best.items())[:1]:
            sizes = range(len(slots[number].options)) if slots[number].costs else ()
            together += [moved(picks, number, n) for n in sizes if abs(n - picks[number]) == 1]
        return next(iter(self.race(side, together, mix, 2 * first)))

    def blend(self, mix: Mix) -> dict[Pair, float]:
        return {(a, b): mix[0][a] * mix[1][b] for a, b in itertools.product(*mix)}

    def challenge(self, mix: Mix, number: int) -> list[Challenge[Reply]]:
        return [self.challenged(side, mix, f"gain {number}") for side in (0, 1)]

    def challenged(self, side: int, mix: Mix, use: str) -> Challenge[Reply]:
        """A gain that is likely but unsure is measured on twice the trials, up to the plan's."""
        trials, picks = self.trials(_AFRESH), max(mix[side], key=mix[side].__getitem__)
        held = _for(side, self.scores([self.blend(mix)], trials, use)[0])
        if held.mean < 1 - WORTH_ADDING:  # or else it has nothing left to win
            picks = self.best_reply(side, mix)
        if mix[side] == {picks: 1.0}:
            return Challenge(Reply(side, picks), Estimate(0.0, 0.0, 0.0), trials)
        while True:
            (value,) = self.scores([self.blend(mix)], trials, use)
            (score,) = self.scores([self.against(side, picks, mix)], trials, f"{use} {side}")
            gain = _less(_for(side, score), _for(side, value))
            likely = gain.mean >= max(_SLIGHT, gain.margin / 3)
            if gain.low > 0 or not likely or 2 * trials > self.roller.plan.trials:
                return Challenge(Reply(side, picks), gain, trials)
            trials *= 2

    def admit(self, reply: Reply) -> None:
        if reply.picks not in self.members[reply.side] and self.allowed(*reply):
            self.members[reply.side].append(reply.picks)

    def breaking(self, usual: Estimate) -> Iterator[Breaking]:
        trials = self.trials(_AFRESH)
        for reply in self.suspects:
            pair = _pair(reply.side, reply.picks, self.usual[1 - reply.side])
            before = _for(reply.side, usual)
            after = _for(reply.side, self.scores([{pair: 1.0}], trials, "breaking")[0])
            gain = _less(after, before)
            if gain.mean >= _BREAKS and gain.low > 0 and after.mean > 0.5:
                yield Breaking(reply, before, after, trials)

    def measured(self, mix: Mix) -> tuple[dict[str, Estimate], Estimate, int]:
        """Every metric, the score and the trials, when both sides draw from the mix."""
        metrics, blend = self.experiment.metrics(), self.blend(mix)
        every = [Figure(Term(metric.name)) for metric in metrics]
        first, *others = (self.sample(pair, "final", every) for pair in blend)
        (score,) = self.scores([blend], self.roller.plan.trials, "final")
        tally = sum((own.tally for own in others), first.tally)
        found = {own.name: intervals.estimate(tally, n, own) for n, own in enumerate(metrics)}
        return found, score, tally.trials


def solve(experiment: Experiment, menus: Sequence[Menu], most: int, roller: Roller) -> Solved:
    """Replies are added for at `most` so many rounds."""
    sides = _Sides(experiment, menus, roller)
    rounds = grow(sides, most)
    mix = rounds[-1].mix
    (usual,) = sides.scores([{sides.usual: 1.0}], sides.trials(_AFRESH), "usual")
    breaking = sorted(sides.breaking(usual), key=lambda own: own.before.mean - own.after.mean)
    metrics, score, trials = sides.measured(mix)
    shares, plan = sides.intervals(mix), roller.plan
    found = usual, score, metrics, breaking, trials, roller.rolled, plan.seed
    return Solved(experiment, menus, shares, rounds, *found)
