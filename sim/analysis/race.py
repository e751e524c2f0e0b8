"""Racing candidates towards some goals, so that most trials go to those nearest the answer.

Every candidate meets the same dice. Each stage doubles the trials of those still in contention and
halves how many may be, so all stages cost about the same.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from hashlib import sha256
from typing import Generic, TypeVar

from sim.analysis.goals import Goal
from sim.analysis.samples import Roller, Sample
from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment

P = TypeVar("P", bound=Hashable)

_FIRST_SHARE = 64  # the first stage plays this many times fewer trials than the last
_FEWEST = 50
_FINALISTS = 3


def errors(sample: Sample, goals: Sequence[Goal]) -> list[float]:
    """How far above each target a sample is, in tolerances."""
    return [(sample.estimate(g.figure).mean - g.target) / g.tolerance for g in goals]


def noise(sample: Sample, goals: Sequence[Goal]) -> float:
    """The 95% margin of its distance from the targets, in tolerances."""
    return math.hypot(*(sample.estimate(g.figure).margin / g.tolerance for g in goals))


def _fingerprint(experiment: Experiment) -> Hashable:
    engine = experiment.engine()
    return sha256(engine.setup.tobytes()).digest(), engine.hooks, tuple(experiment.metrics())


class Race(Generic[P]):
    """Of candidates that are equally near, or within `enough` tolerances, the `plainest` leads."""

    def __init__(
        self,
        build: Callable[[P], Experiment],
        goals: Sequence[Goal],
        roller: Roller,
        key: int,
        plainest: Callable[[P], float],
        enough: float = 0,
        sampler: Callable[..., Sample] = Sample,
    ) -> None:
        self.goals = goals
        self.samples: dict[P, Sample] = {}
        self.built: dict[P, Experiment] = {}
        self._alike: dict[Hashable, Sample] = {}
        self.refused: dict[P, InputError] = {}
        plan = roller.plan
        # With a precision, as many trials as any rate could need.
        needed = math.ceil(min(1 / plan.precision, 1e6) ** 2) if plan.precision else plan.trials
        self.cap = min(plan.trials, max(needed, _FEWEST))
        self.first = min(self.cap, max(self.cap // _FIRST_SHARE, _FEWEST))
        self._build, self._roller, self._key = build, roller, key
        self._sampler = sampler
        self.plainest, self.enough = cache(plainest), enough

    def measure(self, candidates: Iterable[P], trials: int) -> list[P]:
        """Bring candidates up to so many trials, and give those that the rules allow."""
        candidates, figures = dict.fromkeys(candidates), [goal.figure for goal in self.goals]
        for candidate in candidates:
            if not self.tried(candidate):
                try:
                    built = self.built[candidate] = self._build(candidate)
                except InputError as error:
                    self.refused[candidate] = error
                    continue
                # Candidates that play alike, such as budgets that buy the same army, share trials.
                # Another sampler may play them with other costs, and then they differ.
                sample = self._sampler([built], figures, self._key)
                alike = _fingerprint(built) if self._sampler is Sample else candidate
                self.samples[candidate] = self._alike.setdefault(alike, sample)
        allowed = [candidate for candidate in candidates if candidate in self.samples]
        self._roller.extend([self.samples[candidate] for candidate in allowed], trials)
        return allowed

    def tried(self, candidate: P) -> bool:
        return candidate in self.samples or candidate in self.refused

    def errors(self, candidate: P) -> list[float]:
        return errors(self.samples[candidate], self.goals)

    def miss(self, candidate: P) -> float:
        return math.hypot(*self.errors(candidate))

    def noise(self, candidate: P) -> float:
        return noise(self.samples[candidate], self.goals)

    def leader(self, trials: int) -> P:
        """The best of those that have played so many trials."""
        if not self.samples:
            raise next(iter(self.refused.values()))
        return min((c for c, s in self.samples.items() if s.trials >= trials), key=self._rank)

    def run(self, candidates: Iterable[P], more: Callable[[P], list[P]] = lambda leader: []) -> P:
        """The winner. At each stage, `more` may add untried candidates, given the leader."""
        trials = self.first
        while True:
            self.measure(candidates, trials)
            while newcomers := more(self.leader(trials)):
                self.measure(newcomers, trials)
            leader = self.leader(trials)
            if trials == self.cap:
                return leader
            trials = self.cap if 3 * trials > self.cap else 2 * trials
            # One that was dropped comes back if the leaders turn out to have been lucky.
            bar = max(self.miss(leader) + self.noise(leader), self.enough)
            hopeful = [c for c in self.samples if self.miss(c) - self.noise(c) <= bar]
            distinct = {self.samples[c]: c for c in sorted(hopeful, key=self._rank)}
            candidates = [*distinct.values()][: max(_FINALISTS, self.cap // trials)]

    def _rank(self, candidate: P) -> tuple[float, float, float]:
        miss = self.miss(candidate)
        return max(miss, self.enough), self.plainest(candidate), miss
