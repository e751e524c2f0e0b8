"""A house's door. It is barred from the inside, so from the outside it must be broken down."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import Field, Figure
from sim.tabletop import ground
from sim.tabletop.crowd import around
from sim.tabletop.events import drawn
from sim.tabletop.ground import Ground
from sim.tabletop.houses import OPENING
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import contains, distance_to
from sim.tabletop.sight import TOUCHING
from sim.tabletop.table import Piece, set_traits

SWINGS = drawn("door", "{who} {shut:shuts|opens} the door", who="fighter", piece=int, shut=bool)

_OPEN = ground.TRAITS[Ground.DOOR]


@inline_kernel
def is_shut(door: Piece) -> bool:
    return door.kind == Ground.DOOR and door.traits & ground.GATE > 0


@inline_kernel
def at_hand(figure: Figure, door: Piece) -> bool:
    """Whether it touches a door that still hangs, from the inside."""
    inside = figure.ground & ground.ROOFED > 0
    touching = distance_to(door.rect, figure.x, figure.y) <= TOUCHING
    return door.kind == Ground.DOOR and door.wounds > 0 and inside and touching


@kernel
def swing(field: Field, figure: Figure, door: Piece) -> None:
    shut = not is_shut(door)
    set_traits(field.table, door, ground.ANY | (ground.SHUT_DOOR if shut else _OPEN))
    note(field.dice, SWINGS, figure.number, door.number, shut)


@inline_kernel
def may_open_door(battle: Battle, figure: Figure, door: Piece) -> bool:
    """Even out of command: the way back to its leader may be through it."""
    free = actions.in_hand(battle, figure) and battle.go.foe < 0
    return free and at_hand(figure, door) and is_shut(door)


@kernel
def open_door(battle: Battle, figure: Figure, door: Piece) -> bool:
    if not may_open_door(battle, figure, door):
        return False
    if actions.spend(battle, figure):
        swing(battle.field, figure, door)
    return True


@kernel
def may_shut_door(battle: Battle, figure: Figure, door: Piece) -> bool:
    """With nobody standing in the doorway."""
    field = battle.field
    if not (actions.may_act(battle, figure) and at_hand(figure, door)) or is_shut(door):
        return False
    for index in range(around(field.crowd, door.rect.x, door.rect.y, OPENING)):
        other = field.figures[field.crowd.found[index]]
        if contains(door.rect, other.x, other.y, CLEARANCE):
            return False
    return True


@kernel
def shut_door(battle: Battle, figure: Figure, door: Piece) -> bool:
    if not may_shut_door(battle, figure, door):
        return False
    if actions.spend(battle, figure):
        swing(battle.field, figure, door)
    return True
