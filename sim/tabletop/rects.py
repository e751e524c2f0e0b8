"""Rectangles square to the table, and zones made of a few."""

from collections.abc import Iterable
from typing import Annotated

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import Dice, uniform
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.tabletop.areas import MAX_RECTS
from sim.tabletop.geometry import HAIR, length


class Rect(Record):
    x: float
    y: float
    half_width: float
    half_depth: float


class Zone(Record):
    count: int
    rects: Annotated[list[Rect], Slots(MAX_RECTS)]


@inline_kernel
def set_rect(rect: Rect, x: float, y: float, half_width: float, half_depth: float) -> None:
    rect.x, rect.y, rect.half_width, rect.half_depth = x, y, half_width, half_depth


@inline_kernel
def contains(rect: Rect, x: float, y: float, margin: float = 0.0) -> bool:
    return (abs(x - rect.x) <= rect.half_width + margin + HAIR) & (
        abs(y - rect.y) <= rect.half_depth + margin + HAIR
    )


@kernel
def overlaps(one: Rect, other: Rect, gap: float) -> bool:
    """Whether they are less than `gap` apart."""
    return (
        abs(one.x - other.x) < one.half_width + other.half_width + gap
        and abs(one.y - other.y) < one.half_depth + other.half_depth + gap
    )


@kernel
def encloses(outer: Rect, inner: Rect) -> bool:
    return (
        abs(inner.x - outer.x) + inner.half_width <= outer.half_width + HAIR
        and abs(inner.y - outer.y) + inner.half_depth <= outer.half_depth + HAIR
    )


@inline_kernel
def nearest_point(rect: Rect, x: float, y: float, margin: float = 0.0) -> tuple[float, float]:
    """In the rectangle grown by `margin`, which may be negative."""
    width, depth = max(rect.half_width + margin, 0.0), max(rect.half_depth + margin, 0.0)
    return min(max(x, rect.x - width), rect.x + width), min(max(y, rect.y - depth), rect.y + depth)


@inline_kernel
def distance_to(rect: Rect, x: float, y: float) -> float:
    return length(
        max(abs(x - rect.x) - rect.half_width, 0.0), max(abs(y - rect.y) - rect.half_depth, 0.0)
    )


@inline_kernel
def crosses(rect: Rect, ax: float, ay: float, bx: float, by: float, margin: float) -> bool:
    """Whether a segment enters the grown rectangle. Swapping its ends cannot change the answer."""
    x, y = (ax + bx) / 2 - rect.x, (ay + by) / 2 - rect.y
    dx, dy = (bx - ax) / 2, (by - ay) / 2
    width, depth = rect.half_width + margin, rect.half_depth + margin
    return (
        (abs(x) < width + abs(dx))
        & (abs(y) < depth + abs(dy))
        & (abs(x * dy - y * dx) <= width * abs(dy) + depth * abs(dx))
    )


@kernel
def entry(rect: Rect, x: float, y: float, dx: float, dy: float, margin: float) -> float:
    """How far along a unit vector that meets it the grown rectangle begins."""
    across = (abs(x - rect.x) - rect.half_width - margin) / max(abs(dx), HAIR)
    along = (abs(y - rect.y) - rect.half_depth - margin) / max(abs(dy), HAIR)
    return max(across, along, 0.0)


@inline_kernel
def parts(zone: Zone) -> Iterable[Rect]:
    return span(zone.rects, 0, zone.count)


@kernel
def in_zone(zone: Zone, x: float, y: float) -> bool:
    inside = False
    for rect in parts(zone):
        inside |= contains(rect, x, y)
    return inside


@kernel
def nearest_part(zone: Zone, x: float, y: float) -> Rect:
    best, least = zone.rects[0], 1e9
    for rect in parts(zone):
        distance = distance_to(rect, x, y)
        if distance < least:
            best, least = rect, distance
    return best


@kernel
def random_part(dice: Dice, zone: Zone) -> Rect:
    """Each as likely as it is large."""
    total = 0.0
    for rect in parts(zone):
        total += rect.half_width * rect.half_depth
    left = total * uniform(dice)
    for rect in parts(zone):
        left -= rect.half_width * rect.half_depth
        if left < 0:
            return rect
    return zone.rects[0]


@kernel
def random_point(dice: Dice, rect: Rect, inset_x: float, inset_y: float) -> tuple[float, float]:
    x = rect.x + (2 * uniform(dice) - 1) * max(rect.half_width - inset_x, 0.0)
    return x, rect.y + (2 * uniform(dice) - 1) * max(rect.half_depth - inset_y, 0.0)
