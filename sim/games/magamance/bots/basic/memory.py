"""What `basic` keeps in mind during a battle, for either side."""

from typing import Annotated

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import Dice, fork
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.records import Record, Slots
from sim.games.magamance.ids import MAX_MARKERS, NOBODY
from sim.games.magamance.keys.armies import Doctrine
from sim.games.magamance.rules.state import ALL_UNITS, Battle, Unit


class Errand(Record):
    """Of one unit."""

    marker: int
    on_marker: bool  # near enough to hold or contest one
    hurried: bool
    quarry: int  # the unit that it has held its fire to charge
    unassigned: bool
    bid: int  # the marker that it would pick, and at what cost
    bid_cost: float


class Memory(Record):
    dice: Dice
    doctrines: Annotated[list[Doctrine], Slots(2)]
    looked: int  # the player turn in which it last looked over the markers
    next_firer: int
    holders: Annotated[list[int], Slots(MAX_MARKERS)]
    claims: Annotated[list[int], Slots(MAX_MARKERS)]
    errands: Annotated[list[Errand], Slots(ALL_UNITS)]


@inline_kernel
def errand(memory: Memory, unit: Unit) -> Errand:
    return memory.errands[unit.number]


@kernel
def begin_game(memory: Memory, battle: Battle) -> None:
    fork(memory.dice, battle.scenery, 0)
    memory.looked = NOBODY
    for number in range(battle.unit_count):
        clear(memory.errands[number])
        memory.errands[number].marker = memory.errands[number].quarry = NOBODY
