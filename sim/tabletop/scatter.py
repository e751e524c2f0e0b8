"""Laying out a table for one trial, from the steps that `ground.unfold` makes."""

from typing import Annotated

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import Dice, uniform
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.tabletop.areas import MAX_RECTS
from sim.tabletop.ground import ANY, MAX_LINES, SOLID, Ground
from sim.tabletop.rects import Rect, random_point, set_rect
from sim.tabletop.table import SLACK, Table, add_piece, bare, found, gather

_TRIES = 12  # then the piece is left out, as on a table too full to take it


class Step(Record):
    rect: Rect
    kind: Ground
    traits: int
    count: int  # to scatter in the rectangle; with 0, the rectangle is the piece
    sizes: Annotated[list[float], Slots(4)]
    material: int
    wounds: int


class Layout(Record):
    width: float
    depth: float
    count: int
    steps: Annotated[list[Step], Slots(MAX_LINES)]
    # No solid piece is scattered here, so that there is room to deploy.
    open_count: int
    open: Annotated[list[Rect], Slots(5 * MAX_RECTS)]


@kernel
def _near(one: Rect, other: Rect, gap: float) -> bool:
    return (
        abs(one.x - other.x) < one.half_width + other.half_width + gap
        and abs(one.y - other.y) < one.half_depth + other.half_depth + gap
    )


@kernel
def _fits(table: Table, layout: Layout, rect: Rect, traits: int) -> bool:
    """Solid pieces leave a way between them and along the edges, so nobody is ever walled in."""
    x, y, width, depth = rect.x, rect.y, rect.half_width, rect.half_depth
    if traits & SOLID:
        if min(layout.width / 2 - abs(x) - width, layout.depth / 2 - abs(y) - depth) < SLACK:
            return False
        for zone in span(layout.open, 0, layout.open_count):
            if _near(rect, zone, 0.0):
                return False
    for index in range(gather(table, ANY, x - width, y - depth, x + width, y + depth)):
        other = found(table, index)
        gap = SLACK if traits & other.traits & SOLID else 0.0
        if _near(rect, other.rect, gap):
            return False
    return True


@kernel
def lay_out(table: Table, dice: Dice, layout: Layout, rect: Rect) -> None:
    """`rect` is scratch space."""
    bare(table, layout.width, layout.depth)
    for step in span(layout.steps, 0, layout.count):
        if not step.count:
            _add(table, dice, step, step.rect)
        for _ in range(step.count):
            along = (step.sizes[0] + (step.sizes[1] - step.sizes[0]) * uniform(dice)) / 2
            across = (step.sizes[2] + (step.sizes[3] - step.sizes[2]) * uniform(dice)) / 2
            for _ in range(_TRIES):
                width, depth = (along, across) if uniform(dice) < 0.5 else (across, along)
                x, y = random_point(dice, step.rect, width, depth)
                set_rect(rect, x, y, width, depth)
                if _fits(table, layout, rect, step.traits):
                    _add(table, dice, step, rect)
                    break


@kernel
def _add(table: Table, dice: Dice, step: Step, rect: Rect) -> None:
    piece = add_piece(table, dice, step.kind, step.traits, rect)
    piece.material, piece.wounds = step.material, step.wounds
