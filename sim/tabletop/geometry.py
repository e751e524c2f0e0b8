"""Distances and directions. Distances are measured between the centres of bases."""

import math

import numpy as np

from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.dice import Dice, roll

# "Within" includes the boundary, whatever rounding did to a figure that stands on it.
HAIR = 1e-6
ASKEW = 1e-7  # keeps a line off the axes, so that it can be divided by

# Rounded, because the last bit of a sine differs between processors and rows must not.
_COSINES = np.round(np.cos(np.radians(np.arange(361))), 9)
_SINES = np.round(np.sin(np.radians(np.arange(361))), 9)


@inline_kernel
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


@inline_kernel
def within(dx: float, dy: float, radius: float) -> bool:
    return dx * dx + dy * dy <= (radius + HAIR) * (radius + HAIR)


@inline_kernel
def heading(dx: float, dy: float) -> tuple[float, float]:
    """The unit vector along (dx, dy), or straight ahead if there is none."""
    size = length(dx, dy)
    return (dx / size, dy / size) if size > HAIR else (0.0, 1.0)


@inline_kernel
def bearing(degrees: int) -> tuple[float, float]:
    """The unit vector at an angle from 0 to 360: 360 is along x, and 90 along y."""
    return _COSINES[degrees], _SINES[degrees]


@inline_kernel
def random_heading(dice: Dice) -> tuple[float, float]:
    return bearing(roll(dice, 360))


@inline_kernel
def crosses_circle(dx: float, dy: float, x: float, y: float, radius: float) -> bool:
    """Whether the segment from the origin to (dx, dy) touches the circle around (x, y)."""
    along, aside, squared = x * dx + y * dy, x * dy - y * dx, dx * dx + dy * dy
    beside = (along > 0) & (along < squared) & (aside * aside <= (radius + HAIR) ** 2 * squared)
    return beside | within(x, y, radius) | within(x - dx, y - dy, radius)
