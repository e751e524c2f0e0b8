"""Who stands where: a grid of bases, for finding those near a point without looking at all."""

from typing import Annotated

from sim.core.kernel import inline_kernel, kernel
from sim.core.records import Record, Short, Slots
from sim.tabletop.areas import MAX_TABLE

MAX_BASES = 2048

_CELL = 3  # pas
_MOST_CELLS = MAX_TABLE // _CELL + 1
_END = -1


class Base(Record):
    x: float
    y: float
    group: Short
    cell: Short  # -1 off the table
    next: Short


class Crowd(Record):
    half: float
    across: int
    heads: Annotated[list[Short], Slots(_MOST_CELLS * _MOST_CELLS)]
    bases: Annotated[list[Base], Slots(MAX_BASES)]
    found: Annotated[list[Short], Slots(MAX_BASES + 1)]  # by the last `around`


@kernel
def empty(crowd: Crowd, side: float, bases: int) -> None:
    """`side`: the longer one of the table."""
    crowd.half, crowd.across = side / 2, int(side / _CELL) + 1
    for cell in range(crowd.across * crowd.across):
        crowd.heads[cell] = _END
    for number in range(bases):
        crowd.bases[number].cell = -1


@inline_kernel
def _line(crowd: Crowd, position: float) -> int:
    return int(min(max(position + crowd.half, 0.0), 2 * crowd.half) * (1 / _CELL))


@kernel
def lift(crowd: Crowd, number: int) -> None:
    base = crowd.bases[number]
    if base.cell < 0:
        return
    other = crowd.heads[base.cell]
    if other == number:
        crowd.heads[base.cell] = base.next
    else:
        while crowd.bases[other].next != number:
            other = crowd.bases[other].next
        crowd.bases[other].next = base.next
    base.cell = -1


@kernel
def put(crowd: Crowd, number: int, group: int, x: float, y: float) -> None:
    lift(crowd, number)
    base, cell = crowd.bases[number], _line(crowd, y) * crowd.across + _line(crowd, x)
    base.x, base.y, base.group, base.cell, base.next = x, y, group, cell, crowd.heads[cell]
    crowd.heads[cell] = number


@kernel
def around(crowd: Crowd, x: float, y: float, radius: float) -> int:
    """Put in `crowd.found` the bases whose centres are within `radius`, and count them."""
    count = 0
    for row in range(_line(crowd, y - radius), _line(crowd, y + radius) + 1):
        for column in range(_line(crowd, x - radius), _line(crowd, x + radius) + 1):
            number = crowd.heads[row * crowd.across + column]
            while number != _END:
                base = crowd.bases[number]
                crowd.found[count] = number
                count += (base.x - x) ** 2 + (base.y - y) ** 2 <= radius * radius
                number = base.next
    return count


@kernel
def has_room(crowd: Crowd, number: int, group: int, x: float, y: float, from_foes: float) -> bool:
    """Whether a base 1 across fits here, with its centre `from_foes` or more from other groups'."""
    for row in range(_line(crowd, y - from_foes), _line(crowd, y + from_foes) + 1):
        for column in range(_line(crowd, x - from_foes), _line(crowd, x + from_foes) + 1):
            other = crowd.heads[row * crowd.across + column]
            while other != _END:
                base = crowd.bases[other]
                least = 1.0 if base.group == group else from_foes
                if ((base.x - x) ** 2 + (base.y - y) ** 2 < least * least - 1e-4) & (
                    other != number
                ):
                    return False
                other = base.next
    return True
