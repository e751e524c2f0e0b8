"""Drawing worlds, spread evenly over the ranges by a scrambled Sobol design."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.experiments.ranges import Range

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Draw:
    """Values for some keys. They are only worked out when played, so that many cost no memory."""

    doubts: Sequence[Range] = ()
    places: Sequence[float] | Floats = ()  # along each range, from 0 to 1
    fixed: Mapping[str, Any] = field(default_factory=dict)

    def changes(self) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        for doubt, place in zip(self.doubts, self.places, strict=True):
            changes |= doubt.at(float(place))
        return changes | dict(self.fixed)

    def stored_as(self) -> dict[str, Any]:
        return self.changes()


def design(worlds: int, doubts: int, key: int) -> tuple[Floats, Floats]:
    """Each world's place along each range; and a second place, to draw a doubt again."""
    from scipy.stats import qmc

    dice, power = np.random.default_rng(key), max(1, (worlds - 1).bit_length())
    # Among many columns of a short Sobol sequence, some rise and fall together, and their effects
    # could not be told apart. So short runs of columns are laid side by side in shuffled order.
    blocks = [np.empty((worlds, 0))]
    for first in range(0, doubts, power):
        points = qmc.Sobol(2 * min(power, doubts - first), seed=dice).random_base2(power)
        blocks.append(dice.permutation(points[:worlds]))
    places = np.hstack(blocks)
    return places[:, 0::2], places[:, 1::2]
