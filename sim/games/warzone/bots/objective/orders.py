"""Giving a unit its role and its place."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.intrinsics import copy
from sim.games.warzone.bots.objective.knowledge import places_round
from sim.games.warzone.bots.objective.mind import NEVER, Mind, Orders, Role
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY
from sim.tabletop.geometry import length
from sim.tabletop.rects import Rect, set_rect

ROUND_THE_TABLE = 1e-6  # for each place: it settles ties in a way that favours no player
FIRST, LAST = -1000.0, 1000.0  # as an urgency


@kernel
def send(orders: Orders, role: int, area: Rect, due: int, pressing: bool) -> None:
    copy(orders.area, area)
    copy(orders.fence, area)
    orders.role, orders.due, orders.pressing = role, due, pressing  # type: ignore[assignment]
    orders.fenced, orders.early = role == Role.HOLD, 0


@inline_kernel
def around(mind: Mind, x: float, y: float, half: float) -> Rect:
    """A square, good until the next call."""
    set_rect(mind.area, x, y, half, half)
    return mind.area


@inline_kernel
def grown(mind: Mind, rect: Rect, margin: float) -> Rect:
    set_rect(mind.area, rect.x, rect.y, rect.half_width + margin, rect.half_depth + margin)
    return mind.area


@inline_kernel
def is_free(mind: Mind, number: int) -> bool:
    """The unit can act, and has nothing to do yet but fight."""
    return mind.stocks[number].chief != NOBODY and mind.orders[number].role <= Role.FLANK


@kernel
def soonest(battle: Battle, mind: Mind, side: int, x: float, y: float) -> int:
    """The free unit that would be at a point first, or NOBODY."""
    found, least = NOBODY, NEVER
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        stock = mind.stocks[number]
        turns = length(stock.x - x, stock.y - y) / stock.speed
        if is_free(mind, number) and turns < least:
            found, least = number, turns
    return found


@kernel
def nearest_enemy_unit(battle: Battle, mind: Mind, side: int, x: float, y: float) -> int:
    found, least = NOBODY, NEVER
    for number in range(battle.field.unit_count):
        stock = mind.stocks[number]
        turns = length(stock.x - x, stock.y - y) / stock.speed
        step = places_round(battle, side, battle.field.units[number].side)
        turns += ROUND_THE_TABLE * step
        if step and stock.chief != NOBODY and turns < least:
            found, least = number, turns
    return found
