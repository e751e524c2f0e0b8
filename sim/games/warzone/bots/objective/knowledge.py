"""What a player may know of an enemy figure. Everything that looks at the enemy asks here first."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective.mind import FEW, SMALL
from sim.games.warzone.ids import SEATS
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle.state import ATTACKER, Battle, Side
from sim.games.warzone.rules.battle.troops import hidden
from sim.games.warzone.rules.field import Figure, State
from sim.games.warzone.rules.figures import present
from sim.tabletop.geometry import heading
from sim.tabletop.rects import nearest_point

_MANY_UNITS = 16
_ABREAST = 10.0  # pas between the guesses at where an army will deploy


@inline_kernel
def known(battle: Battle, enemy: Figure) -> bool:
    """It stands on the table for all to see."""
    return present(enemy) and not hidden(battle, enemy)


@inline_kernel
def unknown(battle: Battle, enemy: Figure) -> bool:
    """It is on the enemy's list, but under a marker or not yet deployed."""
    if present(enemy):
        return hidden(battle, enemy)
    return enemy.state == State.RESERVE and battle.kits[enemy.number].due


@kernel
def list_markers(battle: Battle, side: int) -> int:
    """Put in `battle.nearby` those of a side that are face down, and count them."""
    count = 0
    for number in range(battle.marker_count * (battle.hiding > 0)):
        battle.nearby[count] = number
        count += battle.markers[number].there & (battle.markers[number].side == side)
    return count


@kernel
def guessed_place(
    battle: Battle, enemy: Figure, markers: int, x: float, y: float
) -> tuple[float, float]:
    """Unknown figures are dealt out evenly: to their side's markers, or along its zone's front.

    `markers`: how many `list_markers` has just found for that side.
    """
    if markers and present(enemy):
        marker = battle.markers[battle.nearby[enemy.number % markers]]
        return marker.x, marker.y
    zone, place = battle.sides[enemy.side].zone, enemy.number - battle.sides[enemy.side].first
    shift = _ABREAST * ((place // zone.count + 1) % 3 - 1)
    part = zone.rects[place % zone.count]
    dx, dy = heading(part.x - x, part.y - y)
    return nearest_point(part, x + dy * shift, y - dx * shift)


@inline_kernel
def in_play(battle: Battle, figure: Figure) -> bool:
    """It can act, or will once it is deployed."""
    return (present(figure) and not figure.hold) or unknown(battle, figure)


@inline_kernel
def turns_left(battle: Battle) -> int:
    """After this one. Deployment counts as part of the first."""
    return battle.terms.deadline - max(battle.field.turn, 1)


@inline_kernel
def is_few(side: Side) -> bool:
    """Whether each of its figures is worth much thought: it began small, or few are left."""
    return side.active <= FEW or side.end - side.first <= SMALL


@inline_kernel
def is_a_host(side: Side) -> bool:
    """Whether it has too many units to look at every pair."""
    return side.end_unit - side.first_unit > _MANY_UNITS


@inline_kernel
def is_personality(battle: Battle, figure: Figure) -> bool:
    return battle.terms.victory == Victory.ESCORT and figure.number == battle.sides[ATTACKER].first


@inline_kernel
def is_precious(battle: Battle, figure: Figure) -> bool:
    """Whether the game may be lost with this one figure."""
    victory = battle.terms.victory
    marked = victory == Victory.ASSASSINATION and figure.number == battle.sides[figure.side].mark
    carries = victory != Victory.LOOT and battle.kits[figure.number].objects > 0
    return marked or carries or is_personality(battle, figure)


@inline_kernel
def faces_the_confined(battle: Battle, side: int) -> bool:
    """Whether its enemy cannot leave its zone."""
    return battle.terms.confined and side == ATTACKER


@inline_kernel
def places_round(battle: Battle, side: int, other: int) -> int:
    """From one player to another, round the table. Ties go by this, so that they favour nobody."""
    return (SEATS[other] - SEATS[side]) % len(SEATS) if battle.side_count > 2 else side ^ other


@inline_kernel
def rival(battle: Battle, side: int, step: int) -> int:
    """The side so many places round the table."""
    if battle.side_count == 2:
        return 1 - side
    found = 0
    for other in range(battle.side_count):
        found = other if places_round(battle, side, other) == step else found
    return found
