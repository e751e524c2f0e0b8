"""Keeping a kill point from the enemy: out of its sight and reach, or off the table."""

import math

from sim.core.kernels.decorator import kernel
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import clock, stakes
from sim.games.magamance.bots.objective.arms import body_of, in_play
from sim.games.magamance.bots.objective.duels import worth_of
from sim.games.magamance.bots.objective.mind import Duty, Mind, Plan
from sim.games.magamance.ids import NOBODY, Kind
from sim.games.magamance.rules import terrain
from sim.games.magamance.rules.paces import top_speed
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import army, on_table, rough_gap
from sim.tabletop.geometry import heading, length
from sim.tabletop.ground import COVER, OPAQUE, SOLID
from sim.tabletop.rects import Rect, contains, distance_to, entry, nearest_part, nearest_point

_WARY = 2.0
_SEEKING = 0.13  # of the harm that it fears, for a turn toward a shelter
_LOST_IN_A_TURN = 0.17  # the chance, for a unit on its way out


@kernel
def lost_in_leaving(battle: Battle, mind: Mind, side: int) -> float:
    """The points that the side would lose before it had all left the table, where it may."""
    orders, points = battle.terms.orders[side], 0.0
    if not (orders.exit.count and mind.stances[side].book.withdraws):
        return math.inf
    for unit in army(battle, side):
        if in_play(unit):
            own = mind.arms[unit.number]
            inches = distance_to(nearest_part(orders.exit, own.x, own.y), own.x, own.y) + own.depth
            inches -= top_speed(body_of(battle, unit)) * (own.pace > 0)
            turns = max(math.ceil(inches / own.speed), orders.exit_turn - max(battle.turn, 1), 0)
            turns += not battle.turn and side != battle.opener
            turns += 2 * (unit.combat != 0) + (battle.turn > 0 and unit.place == Place.RESERVE)
            points += stakes.at_risk(battle, unit) * min(_LOST_IN_A_TURN * turns, 1.0)
    return points


@kernel
def empty_transport(battle: Battle, unit: Unit, within: float) -> int:
    """The nearest that has room for it, or NOBODY."""
    best = NOBODY
    for vehicle in army(battle, unit.side):
        roomy = unit.alive <= battle.models[vehicle.first].kit.capacity
        if roomy and on_table(vehicle) and vehicle.cargo == NOBODY and unit.kind == Kind.INFANTRY:
            inches = rough_gap(unit, vehicle) if on_table(unit) else 0.0
            if inches < within:
                best, within = vehicle.number, inches
    return best


@kernel
def behind(mind: Mind, unit: Unit, rect: Rect) -> tuple[float, float]:
    """Against the side of a piece that is away from the enemy."""
    stance, gap = mind.stances[unit.side], mind.arms[unit.number].rim + 0.6
    dx, dy = heading(rect.x - stance.threat_x, rect.y - stance.threat_y)
    far = 2 * (rect.half_width + rect.half_depth + gap)
    x, y = rect.x + dx * far, rect.y + dy * far
    inches = entry(rect, x, y, -dx, -dy, gap)
    return x - dx * inches, y - dy * inches


@kernel
def shelter_in(battle: Battle, mind: Mind, unit: Unit, number: int) -> tuple[float, float]:
    """In a piece of terrain or, if the unit cannot use it that way, behind it."""
    piece, own = battle.table.pieces[number], mind.arms[unit.number]
    if piece.traits & (SOLID | OPAQUE | terrain.perils(battle, unit)) or unit.kind >= Kind.MONSTER:
        return behind(mind, unit, piece.rect)
    return nearest_point(piece.rect, own.x, own.y, -min(own.rim, 2.0))


@kernel
def _find_shelter(battle: Battle, mind: Mind, unit: Unit) -> None:
    """The best piece within two turns: one that hides it is worth a longer way than cover."""
    own, order, most = mind.arms[unit.number], mind.orders[unit.number], 0.0
    for piece in span(battle.table.pieces, 0, battle.table.count):
        if piece.traits & (COVER | OPAQUE):
            x, y = shelter_in(battle, mind, unit, piece.number)
            merit = (1.0 if piece.traits & OPAQUE else 0.4) * (
                1 - length(x - own.x, y - own.y) / (3 * own.speed)
            )
            if merit > most and contains(battle.table.bounds, x, y, -0.5 * own.rim):
                order.x, order.y, order.radius, most = x, y, 1.0 + own.rim, merit
    feared = worth_of(own, mind.lineup.pressure[unit.number])
    order.pull = most * feared * _SEEKING / own.speed if most else 0.0


@kernel
def consider(battle: Battle, mind: Mind, unit: Unit) -> None:
    """A unit hides if the enemy stands to gain more by its death than it could still do."""
    own, order, stance = mind.arms[unit.number], mind.orders[unit.number], mind.stances[unit.side]
    liability = own.bounty * (0.1 + own.frailty) * stance.caution
    useful = order.rank * (clock.turns_left(battle) + 1) * (4 if stance.lead <= 0 else 2)
    needed = stance.plan == Plan.GAMBLE and order.rank > 0.1 * stance.output
    spared = stance.plan == Plan.EVADE or (liability > useful and not needed)
    if order.asked == Duty.HIDE or (spared and own.bounty and not order.asked):
        order.duty = Duty.HIDE
    if order.duty != Duty.HIDE:
        return
    order.pull, order.nerve = 0.0, _WARY
    if mind.lineup.pressure[unit.number] and battle.turn and on_table(unit):
        _find_shelter(battle, mind, unit)
    orders = battle.terms.orders[unit.side]
    if not (orders.exit.count and stance.book.withdraws):
        return
    near = distance_to(nearest_part(orders.exit, own.x, own.y), own.x, own.y) < 2 * own.speed
    if (stance.lead >= 0 or order.prey == NOBODY) and (
        near or stance.lead > lost_in_leaving(battle, mind, unit.side)
    ):
        order.duty, order.radius = Duty.LEAVE, 0.0
        order.x, order.y = nearest_point(nearest_part(orders.exit, own.x, own.y), own.x, own.y)
        early = battle.turn + 1 < orders.exit_turn
        order.pull = (own.bounty + own.stake) * (0.1 if early else 1.0) / max(own.speed, 1.0)
        order.nerve = 1.0 if early else 0.4
