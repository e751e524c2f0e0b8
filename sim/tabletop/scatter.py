"""Laying out a table for one trial, from the steps that `ground.unfold` makes."""

from typing import Annotated

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import Dice, roll, uniform
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.tabletop import houses
from sim.tabletop.areas import MAX_RECTS
from sim.tabletop.ground import ANY, MAX_LINES, ROOFED, SOLID, Ground
from sim.tabletop.rects import Rect, encloses, overlaps, random_point, set_rect
from sim.tabletop.table import SLACK, Table, add_piece, bare, found, gather

_TRIES = 12  # then the piece is left out, as on a table too full to take it
_BUILT = SOLID | ROOFED
_MOST_OPEN = 5 * MAX_RECTS + 128  # zones and the objective, and room for fortifications


class Step(Record):
    rect: Rect
    kind: Ground
    traits: int
    count: int  # to scatter in the rectangle; with 0, the rectangle is the piece
    sizes: Annotated[list[float], Slots(4)]
    material: int
    wounds: int
    door_material: int  # of a house
    door_wounds: int
    line: int  # of the set-up


class Layout(Record):
    width: float
    depth: float
    count: int
    steps: Annotated[list[Step], Slots(MAX_LINES)]
    # No building is scattered here, so that there is room to deploy. A house is, if its line names
    # this area alone.
    open_count: int
    open: Annotated[list[Rect], Slots(_MOST_OPEN)]


@kernel
def _fits(table: Table, layout: Layout, rect: Rect, step: Step) -> bool:
    """Buildings leave a way between them and along the edges, so nobody is ever walled in."""
    x, y, width, depth = rect.x, rect.y, rect.half_width, rect.half_depth
    if step.traits & _BUILT:
        if min(layout.width / 2 - abs(x) - width, layout.depth / 2 - abs(y) - depth) < SLACK:
            return False
        for zone in span(layout.open, 0, layout.open_count):
            if overlaps(rect, zone, 0.0) and not (
                step.traits & ROOFED and encloses(zone, step.rect)
            ):
                return False
    for index in range(gather(table, ANY, x - width, y - depth, x + width, y + depth)):
        other = found(table, index)
        gap = SLACK if step.traits & _BUILT and other.traits & _BUILT else 0.0
        if overlaps(rect, other.rect, gap):
            return False
    return True


@kernel
def lay_out(table: Table, dice: Dice, layout: Layout, rect: Rect) -> None:
    """`rect` is scratch space."""
    bare(table, layout.width, layout.depth)
    for step in span(layout.steps, 0, layout.count):
        take_step(table, dice, layout, step, rect)


@kernel
def take_step(table: Table, dice: Dice, layout: Layout, step: Step, rect: Rect) -> None:
    if not step.count:
        _add(table, dice, step, step.rect, rect)
    for _ in range(step.count):
        along = (step.sizes[0] + (step.sizes[1] - step.sizes[0]) * uniform(dice)) / 2
        across = (step.sizes[2] + (step.sizes[3] - step.sizes[2]) * uniform(dice)) / 2
        for _ in range(_TRIES):
            width, depth = (along, across) if uniform(dice) < 0.5 else (across, along)
            x, y = random_point(dice, step.rect, width, depth)
            set_rect(rect, x, y, width, depth)
            if _fits(table, layout, rect, step):
                _add(table, dice, step, rect, rect)
                break


@kernel
def _add(table: Table, dice: Dice, step: Step, rect: Rect, scratch: Rect) -> None:
    piece = add_piece(table, dice, step.kind, step.traits, rect)
    piece.material, piece.wounds = step.material, step.wounds
    if step.kind == Ground.HOUSE:
        side = roll(dice, 4) - 1 if step.count else houses.side_facing_centre(piece.rect)
        door = houses.build(table, dice, piece, side, scratch)
        door.material, door.wounds = step.door_material, step.door_wounds
