"""Where `tune` looks: a coarse grid of values, then between those that are near the target.

A point holds one place on each axis. Nothing here assumes that a metric only rises or only falls.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from sim.analysis.axes import Axis
from sim.analysis.race import Race

Point = tuple[int, ...]

_ALONE, _AMONG_OTHERS = 21, 11  # places of a long axis on the coarse grid
_MOST_POINTS = 400
_GENERATIONS, _POPULATION = 30, 10
_CROSSINGS = 2  # followed at once
_STRIDE = 50  # a first look beside a point goes this share of the axis away


def moved(point: Point, axis: int, place: int) -> Point:
    return (*point[:axis], place, *point[axis + 1 :])


class Lattice:
    def __init__(self, axes: Sequence[Axis], race: Race[Point], seed: int) -> None:
        self._axes, self._race, self._seed = axes, race, seed
        self._ordered = [number for number, axis in enumerate(axes) if axis.ordered]

    def search(self) -> Point:
        race, most = self._race, _ALONE if len(self._axes) == 1 else _AMONG_OTHERS
        coarse = [_spread(axis, most) for axis in self._axes]
        whole = len(coarse) == 1 or math.prod(map(len, coarse)) <= _MOST_POINTS
        if whole:
            race.measure(product(*coarse), race.first)
        else:
            dice = np.random.default_rng(self._seed)
            drawn = [dice.choice(places, _MOST_POINTS // 2).tolist() for places in coarse]
            race.measure(zip(*drawn, strict=True), race.first)
        thinned = sum(len(c) < axis.size for c, axis in zip(coarse, self._axes, strict=True))
        if thinned > 1 or not whole:
            self._evolve(race.leader(race.first))  # the answer may lie on no line of the grid
        best = race.run([], self._between)
        tied = {
            sample
            for point, sample in race.samples.items()
            if sample.trials == race.cap and race.miss(point) == race.miss(best)
        }
        for axis in self._ordered * (len(tied) > 1):
            best = self._along_a_plateau(best, axis)
        return best

    def _along_a_plateau(self, best: Point, axis: int) -> Point:
        """The plainest point that gives exactly the same figures."""
        race = self._race

        def rises(place: int) -> bool:
            here, after = (race.plainest(moved(best, axis, own)) for own in (place, place + 1))
            return after >= here

        outside = place = bisect_left(range(self._axes[axis].size - 1), True, key=rises)
        while place != best[axis]:
            probe = moved(best, axis, place)
            if race.measure([probe], race.cap) and race.miss(probe) == race.miss(best):
                best = probe
            else:
                outside = place
            place = best[axis] + int((outside - best[axis]) / 2)
        return best

    def _evolve(self, start: Point) -> None:
        """CMA-ES, which follows a valley that runs across the axes."""
        from cmaes import CMA

        race, sizes = self._race, np.array([axis.size for axis in self._axes])
        optimiser = CMA(
            mean=(np.array(start) + 0.5) / sizes,
            sigma=0.15,
            bounds=np.array([(0.0, 1.0)] * len(sizes)),
            seed=self._seed % 2**32,
            population_size=_POPULATION,
        )
        trials = min(race.cap, 2 * race.first)
        for _ in range(_GENERATIONS):
            spots = [optimiser.ask() for _ in range(_POPULATION)]
            points = [tuple(np.minimum(s * sizes, sizes - 1).astype(int).tolist()) for s in spots]
            allowed = race.measure(points, trials)
            misses = [race.miss(point) if point in allowed else 1e30 for point in points]
            optimiser.tell(list(zip(spots, misses, strict=True)))
            if allowed and np.median(misses) < race.noise(allowed[0]):
                return  # these trials cannot tell the candidates apart any more

    def line(self, point: Point, axis: int) -> list[Point]:
        """The points measured that differ from this one on one axis only, in order."""
        return sorted(p for p in self._race.samples if moved(p, axis, point[axis]) == point)

    def crossings(self) -> Iterator[tuple[Point, Point, int]]:
        """Neighbours that are on either side of a single target, and their axis."""
        race = self._race
        for axis in self._ordered if len(race.goals) == 1 else ():
            for a, b in pairwise(sorted(race.samples, key=lambda p: (moved(p, axis, 0), p[axis]))):
                if moved(a, axis, b[axis]) == b and race.errors(a)[0] * race.errors(b)[0] < 0:
                    yield a, b, axis

    def _between(self, leader: Point) -> list[Point]:
        """Split the gaps that may hide a better point, where the trials so far could tell it."""
        race, noise = self._race, self._race.noise(leader)

        def steep(a: Point, b: Point) -> bool:
            doubt = noise + max(race.noise(a), race.noise(b))
            return math.dist(race.errors(a), race.errors(b)) > doubt

        points = []
        if race.miss(leader) > noise / 2:
            gaps = sorted(self.crossings(), key=lambda gap: min(map(race.miss, gap[:2])))
            middles = [self._middle(a, b[axis], axis) for a, b, axis in gaps]
            points += [point for point in middles if not race.tried(point)][:_CROSSINGS]
            for axis in self._ordered:
                beside = [self._beside(leader, axis, way) for way in (-1, 1)]
                known = [point for point in beside if point in race.samples]
                points += [point for point in beside if not race.tried(point)]
                if any(steep(leader, point) for point in known):  # a peak may be on either side
                    points += [self._middle(leader, point[axis], axis) for point in beside]
                points += [self._middle(leader, p[axis], axis) for p in beside if p in race.refused]
        return [point for point in points if not race.tried(point)]

    @staticmethod
    def _middle(point: Point, place: int, axis: int) -> Point:
        return moved(point, axis, (point[axis] + place) // 2)

    def _beside(self, point: Point, axis: int, way: int) -> Point:
        """The next point tried in one direction, or else one a short stride away."""
        ahead = [
            p
            for p in (*self._race.samples, *self._race.refused)
            if moved(p, axis, point[axis]) == point and (p[axis] - point[axis]) * way > 0
        ]
        size = self._axes[axis].size
        stride = min(max(point[axis] + way * max(1, size // _STRIDE), 0), size - 1)
        return min(ahead, key=lambda p: p[axis] * way, default=moved(point, axis, stride))

    def edge(
        self, best: Point, axis: int, way: int, trials: int, excess: Callable[[Point], float]
    ) -> Point:
        """By bisection, the farthest point in one direction whose `excess` is not above 0."""
        race, end = self._race, (0, self._axes[axis].size - 1)[way > 0]
        ahead = [p for p in self.line(best, axis)[::way] if (p[axis] - best[axis]) * way > 0]
        outside = next((p[axis] for p in ahead if excess(p) > race.noise(p)), end + way)
        inside = best[axis]
        while abs(outside - inside) > 1:
            probe = moved(best, axis, end if outside == end + way else (inside + outside) // 2)
            hopeful = race.measure([probe], race.first) and excess(probe) <= race.noise(probe)
            if hopeful and race.measure([probe], trials) and excess(probe) <= 0:
                inside = probe[axis]
            else:
                outside = probe[axis]
            ends = [moved(best, axis, place) for place in (inside, outside)]
            measured = hopeful and all(point in race.samples for point in ends)
            if measured and excess(ends[1]) - excess(ends[0]) < race.noise(probe):
                break  # these trials cannot place the edge any better
        return moved(best, axis, inside)


def _spread(axis: Axis, most: int) -> Sequence[int]:
    if not axis.ordered or axis.size <= 1.5 * most:
        return range(axis.size)
    return [(axis.size - 1) * step // (most - 1) for step in range(most)]
