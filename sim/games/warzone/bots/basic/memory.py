"""What the player keeps in mind between two questions."""

from typing import Annotated

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import Dice
from sim.core.kernels.intrinsics import address, copy, record_at
from sim.core.kernels.lanes import WIDTH
from sim.core.kernels.records import Byte, Index, Record, Slots
from sim.core.language.names import Choice
from sim.games.warzone.rules.battle.state import MAX_TOKENS, Battle, ByFigure
from sim.games.warzone.rules.field import MAX_FIGURES, MAX_UNITS
from sim.tabletop.rects import Rect

SHORTLIST, UNSORTED = 16, -1
NO_HURRY = 10_000


class Task(Choice):
    HUNT = 0  # go where the enemy is
    REACH = 1
    HOLD = 2  # reach, and never leave


class Errand(Record):
    """What the scenario asks of the unit that is acting."""

    task: Task
    area: Rect
    spare: int  # actions that it can waste and still be there in time
    pressing: bool  # no doctrine would stop to fight
    race: bool  # being there first may decide the game
    fenced: bool  # it keeps within `fence`
    fence: Rect
    tight: bool  # there is no time for any move but toward it
    rush: bool


class Shot(Record):
    """The best one found for a figure."""

    target: int
    hand: int
    score: int
    value: float  # army points that it is expected to destroy
    rank: float  # the same, as the doctrine weighs it
    distance: float
    stale: bool


class Doing(Record):
    """About the figure whose go it is."""

    x: float  # where it stood when it was last asked
    y: float
    cover_moves: int
    rooted: bool  # its post is where it stands
    nearest: int  # 1 + the enemy
    nearest_as_of: int  # `Crowd.changes`


class MemoryHead(Record):
    """The part of a `Memory` that is small, and is copied whole."""

    dice: Dice  # for where to deploy
    errand: Errand
    shot: Shot
    reaction: Shot  # of a figure that waits
    doing: Doing
    spot: Rect  # scratch
    looking: int  # the side that `ranks` are for
    worst_rank: float  # that can be on the shortlist
    listed: int  # or UNSORTED, until the shortlist is needed
    shortlist: Annotated[list[Index], Slots(SHORTLIST + 1)]  # of that unit's enemies, nearest first


class Memory(MemoryHead):
    wanted: ByFigure  # how many times its worth again the enemy would give to kill it
    ranks: ByFigure  # of enemies
    urgency: Annotated[list[float], Slots(MAX_UNITS)]  # the least acts first
    claimed: Annotated[list[Byte], Slots(MAX_TOKENS)]  # 1 + the side that is going for it
    # Scratch.
    places: ByFigure
    candidates: Annotated[list[Index], Slots(MAX_FIGURES + WIDTH)]
    leaders_x: Annotated[list[float], Slots(MAX_UNITS + WIDTH)]
    leaders_y: Annotated[list[float], Slots(MAX_UNITS + WIDTH)]


_head = record_at(MemoryHead)


@kernel
def copy_memory(target: Memory, source: Memory, battle: Battle) -> None:
    """The slots that this battle uses."""
    copy(_head(address(target)), _head(address(source)))
    for number in range(battle.field.figure_count):
        target.wanted[number], target.ranks[number] = source.wanted[number], source.ranks[number]
    for number in range(battle.field.unit_count):
        target.urgency[number] = source.urgency[number]
    for number in range(battle.token_count):
        target.claimed[number] = source.claimed[number]
