"""Who stands where: a grid of bases, for finding those near a point without looking at all."""

from typing import Annotated

import numpy as np

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.lanes import WIDTH, Lanes, load, where
from sim.core.kernels.records import Byte, Index, Record, Short, Slots
from sim.tabletop.areas import MAX_TABLE

MAX_BASES = 2048

_CELL = 3  # pas
_ROOM = 16  # in a cell: no more bases fit without overlapping
_MOST_CELLS = (MAX_TABLE // _CELL + 2) ** 2
_FIRST_SLOTS = 0x00FF_00FF_00FF_00FF  # the bits of the first eight in each cell of a block
_ROUNDING = 1e-4
_TOUCHING = 1 - _ROUNDING  # the square of the least distance between two centres


class _Base(Record):
    group: Short
    cell: Short  # -1 off the table


class _Cell(Record):
    """Its bases, in the order they came."""

    xs: Annotated[list[float], Slots(_ROOM)]
    ys: Annotated[list[float], Slots(_ROOM)]
    numbers: Annotated[list[Index], Slots(_ROOM)]


class Crowd(Record):
    half: float
    across: Index
    changes: int  # a count, which tells whether an earlier search still holds
    bases: Annotated[list[_Base], Slots(MAX_BASES)]
    # By number, for searches that reach far. A lifted base keeps its last place.
    xs: Annotated[list[float], Slots(MAX_BASES + WIDTH)]
    ys: Annotated[list[float], Slots(MAX_BASES + WIDTH)]
    standing: Annotated[list[float], Slots(MAX_BASES + WIDTH)]  # 1 on the table, or else 0
    found: Annotated[list[Index], Slots(MAX_BASES)]  # by the last `around`
    counts: Annotated[list[Byte], Slots(_MOST_CELLS)]
    groups: Annotated[list[Byte], Slots(_MOST_CELLS)]  # a bit for each that is in the cell
    cells: Annotated[list[_Cell], Slots(_MOST_CELLS)]


@kernel
def empty(crowd: Crowd, side: float, bases: int) -> None:
    """`side`: the longer one of the table."""
    crowd.half, crowd.across = side / 2, int(side / _CELL) + 2  # a block may hang over the edge
    for cell in range(crowd.across * crowd.across):
        crowd.counts[cell] = crowd.groups[cell] = 0
    for number in range(bases):
        crowd.bases[number].cell, crowd.standing[number] = -1, 0.0


@kernel
def copy_crowd(target: Crowd, source: Crowd, bases: int) -> None:
    target.half, target.across, target.changes = source.half, source.across, source.changes
    for cell in range(source.across * source.across):
        target.counts[cell], target.groups[cell] = source.counts[cell], source.groups[cell]
        if source.counts[cell]:
            copy(target.cells[cell], source.cells[cell])
    for number in range(bases):
        copy(target.bases[number], source.bases[number])
        target.xs[number], target.ys[number] = source.xs[number], source.ys[number]
        target.standing[number] = source.standing[number]


@inline_kernel
def _line(crowd: Crowd, position: float) -> int:
    line = int(min(max(position + crowd.half, 0.0), 2 * crowd.half) * (1 / _CELL))
    return int(np.uint16(line))  # which spares every check for a negative index


@inline_kernel
def _cell_at(crowd: Crowd, x: float, y: float) -> int:
    return _line(crowd, y) * crowd.across + _line(crowd, x)


@kernel
def lift(crowd: Crowd, number: int) -> None:
    base = crowd.bases[number]
    if base.cell < 0:
        return
    cell, kept, groups = crowd.cells[base.cell], 0, 0
    for slot in range(crowd.counts[base.cell]):
        other = cell.numbers[slot]
        cell.xs[kept], cell.ys[kept], cell.numbers[kept] = cell.xs[slot], cell.ys[slot], other
        kept += other != number
        groups |= (other != number) << crowd.bases[other].group
    crowd.groups[base.cell], crowd.changes = groups, crowd.changes + 1
    crowd.counts[base.cell], base.cell, crowd.standing[number] = kept, -1, 0.0


@kernel
def put(crowd: Crowd, number: int, group: int, x: float, y: float) -> None:
    lift(crowd, number)
    base, index = crowd.bases[number], _cell_at(crowd, x, y)
    base.group, base.cell = group, index
    crowd.xs[number], crowd.ys[number], crowd.standing[number] = x, y, 1.0
    cell, slot = crowd.cells[index], crowd.counts[index]
    crowd.groups[index] |= 1 << group
    crowd.changes += 1
    if slot < _ROOM:  # always, unless bases overlap
        cell.xs[slot], cell.ys[slot], cell.numbers[slot] = x, y, number
        crowd.counts[index] = slot + 1


@inline_kernel
def gaps(crowd: Crowd, first: int, x: float, y: float) -> Lanes:
    """The squares of the distances to eight bases, from this number on."""
    return lanes.squared(load(crowd.xs, first) - x, load(crowd.ys, first) - y)


@inline_kernel
def on_table(crowd: Crowd, first: int, end: int) -> int:
    """Which of those eight are on the table, and come before `end`."""
    return lanes.before(end - first) & (load(crowd.standing, first) > 0.0)


@inline_kernel
def _in_cell(cell: _Cell, first: int, x: float, y: float, gap: float) -> int:
    return (lanes.squared(load(cell.xs, first) - x, load(cell.ys, first) - y) <= gap) << first


@inline_kernel
def _part(crowd: Crowd, block: int, quarter: int) -> int:
    """A block is four cells, named by the south-western one, which is its last quarter."""
    return block + crowd.across * (quarter < 2) + (~quarter & 1)


@inline_kernel
def _in_block(crowd: Crowd, block: int, x: float, y: float, gap: float) -> int:
    """A bit for each base of a block whose squared distance is `gap` at most."""
    used = near = 0
    for quarter in range(4):
        used |= ((1 << crowd.counts[_part(crowd, block, quarter)]) - 1) << _ROOM * quarter
    for first in range(0, _ROOM, WIDTH):
        if used & _FIRST_SLOTS << first:
            for quarter in range(4):
                index = _part(crowd, block, quarter)
                cell = crowd.cells[index * (crowd.counts[index] > 0)]  # an empty one is not fetched
                near |= _in_cell(cell, first, x, y, gap) << _ROOM * quarter
    return near & used


@inline_kernel
def _number(crowd: Crowd, block: int, bit: int) -> int:
    return crowd.cells[_part(crowd, block, bit // _ROOM)].numbers[bit % _ROOM]


@kernel
def around(crowd: Crowd, x: float, y: float, radius: float) -> int:
    """Put in `crowd.found` the bases whose centres are within `radius`, and count them."""
    count = 0
    if 2 * radius <= _CELL:
        block = _cell_at(crowd, x - radius, y - radius)
        near = _in_block(crowd, block, x, y, radius * radius)
        while near:
            bit = lanes.highest(near)
            crowd.found[count], count, near = _number(crowd, block, bit), count + 1, near ^ 1 << bit
        return count
    for row in range(_line(crowd, y - radius), _line(crowd, y + radius) + 1):
        for column in range(_line(crowd, x - radius), _line(crowd, x + radius) + 1):
            index, near = row * crowd.across + column, 0
            cell, used = crowd.cells[index], crowd.counts[index]
            for first in range(0, used, WIDTH):
                near |= _in_cell(cell, first, x, y, radius * radius) & (1 << used) - 1
            while near:
                bit = lanes.highest(near)
                crowd.found[count], count, near = cell.numbers[bit], count + 1, near ^ 1 << bit
    return count


@inline_kernel
def neighbours(crowd: Crowd, x: float, y: float, radius: float) -> int:
    """How many bases `around` would find, for a radius of 1.5 at most."""
    block = _cell_at(crowd, x - radius, y - radius)
    return lanes.count(_in_block(crowd, block, x, y, radius * radius))


@inline_kernel
def foes_about(crowd: Crowd, group: int, x: float, y: float, radius: float) -> bool:
    """False only if no base of another group is within that radius, of 1.5 at most."""
    block, groups = _cell_at(crowd, x - radius, y - radius), 0
    for quarter in range(4):
        groups |= crowd.groups[_part(crowd, block, quarter)]
    return groups & ~(1 << group) != 0


@inline_kernel
def foes_along(crowd: Crowd, group: int, ax: float, ay: float, bx: float, by: float) -> bool:
    """False only if no base of another group is within 1 of a segment."""
    west, east, groups = _line(crowd, min(ax, bx) - 1), _line(crowd, max(ax, bx) + 1), 0
    for row in range(_line(crowd, min(ay, by) - 1), _line(crowd, max(ay, by) + 1) + 1):
        for column in range(west, east + 1):
            groups |= crowd.groups[row * crowd.across + column]
    return groups & ~(1 << group) != 0


@inline_kernel
def taken(crowd: Crowd, number: int, xs: Lanes, ys: Lanes) -> int:
    """Of eight spots close together, those where this base would overlap another."""
    overlaps = lanes.each(0.0)
    west, east = _line(crowd, lanes.least(xs) - 1), _line(crowd, lanes.greatest(xs) + 1)
    for row in range(_line(crowd, lanes.least(ys) - 1), _line(crowd, lanes.greatest(ys) + 1) + 1):
        for column in range(west, east + 1):
            index = row * crowd.across + column
            cell = crowd.cells[index]
            for slot in range(crowd.counts[index]):
                touched = lanes.squared(xs - cell.xs[slot], ys - cell.ys[slot]) <= _TOUCHING
                overlaps = where(touched, overlaps + 1.0, overlaps)
    itself = lanes.squared(xs - crowd.xs[number], ys - crowd.ys[number]) <= _TOUCHING
    return overlaps > where(itself, crowd.standing[number], 0.0)


@inline_kernel
def foe_within(crowd: Crowd, group: int, x: float, y: float, radius: float) -> bool:
    """Whether a base of another group is nearer than that radius, of 1.5 at most."""
    return foes_about(crowd, group, x, y, radius) and _foe_within(crowd, group, x, y, radius)


@kernel
def _foe_within(crowd: Crowd, group: int, x: float, y: float, radius: float) -> bool:
    block = _cell_at(crowd, x - radius, y - radius)
    near = _in_block(crowd, block, x, y, radius * radius - _ROUNDING)
    while near:
        if crowd.bases[_number(crowd, block, lanes.lowest(near))].group != group:
            return True
        near &= near - 1
    return False


@inline_kernel
def has_room(crowd: Crowd, number: int, group: int, x: float, y: float, from_foes: float) -> bool:
    """Whether a base 1 across fits here, its centre `from_foes` (1 to 1.5) from other groups'."""
    moved = (crowd.xs[number] - x) ** 2 + (crowd.ys[number] - y) ** 2
    itself = (crowd.bases[number].cell >= 0) & (moved <= _TOUCHING)
    touched = _in_block(crowd, _cell_at(crowd, x - 1, y - 1), x, y, _TOUCHING)
    return lanes.count(touched) <= itself and not foe_within(crowd, group, x, y, from_foes)
