"""Transports and their passengers: when to get in, where to drive, and when to get out."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.magamance.bots.objective import aims, clock, planning, spots, stepping
from sim.games.magamance.bots.objective.arms import HATCH, ON_FOOT, size_up
from sim.games.magamance.bots.objective.mind import (
    WALKING,
    Duty,
    Mind,
)
from sim.games.magamance.bots.objective.roles import hide, hold
from sim.games.magamance.bots.objective.weighing import best_spot, caution
from sim.games.magamance.ids import NOBODY, Objective, Skill
from sim.games.magamance.rules import moves, transports
from sim.games.magamance.rules.paces import WALK, mobile, pace
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import distance, has, on_table
from sim.tabletop.geometry import heading, length

_LONG_WALK = 12.0  # inches, for which a unit gets back into its transport
_ABOARD = 1.1  # a passenger's danger once its transport is wrecked, against that on foot


@inline_kernel
def firing_share(battle: Battle, vehicle: Unit, cargo: Unit, inches: float) -> float:
    """Of the passengers' fire. Their best guns have the fire points."""
    points = battle.models[vehicle.first].kit.fire_points
    share = 1.0 if has(vehicle.all_rules, Skill.OPEN_TOPPED) else min(1.8 * points / cargo.alive, 1)
    return share * (inches <= WALK)


@kernel
def drive(battle: Battle, mind: Mind, vehicle: Unit) -> None:
    """The passengers get out first and walk, or ride and then get out, or stay aboard."""
    cargo, listed = battle.units[vehicle.cargo], mind.spots
    order, book = mind.orders[cargo.number], mind.stances[cargo.side].book
    x, y, inches = stepping.choose(battle, mind, vehicle)
    end_x, end_y = listed.x[listed.chosen], listed.y[listed.chosen]
    aboard, hull = listed.errand[listed.chosen], mind.arms[vehicle.number]
    wrecked = min(listed.danger[listed.chosen] / (hull.stake + hull.bounty), 1.0)
    if not transports.may_disembark(battle, cargo) or order.duty == Duty.LEAVE:
        stepping.go(battle, mind, vehicle, x, y, inches)
        return
    step = vehicle.radius + 0.75 * HATCH
    mind.arms[cargo.number].speed = pace(cargo) + ON_FOOT  # once it is out
    aims.list_moves(battle, mind, cargo, pace(cargo) + step, pace(cargo) + step)
    holds = order.duty == Duty.HOLD
    to_x, to_y = order.x, order.y
    if holds:
        to_x, to_y = battle.terms.markers[order.marker].x, battle.terms.markers[order.marker].y
    dx, dy = heading(to_x - end_x, to_y - end_y)
    step, ridden = min(step, length(to_x - end_x, to_y - end_y)), listed.count
    spots.add(battle, mind, cargo, end_x + dx * step, end_y + dy * step, WALKING, 0.0)
    if inches and not has(vehicle.all_rules, Skill.OPEN_TOPPED):
        listed.may_charge &= ~(1 << ridden)
    listed.toll[ridden] += 1e6 * (inches > pace(vehicle))
    best = best_spot(battle, mind, cargo, 1.0)
    there = ridden if inches else 0
    aboard += listed.offence[there] * firing_share(battle, vehicle, cargo, inches)
    aboard -= listed.danger[there] * _ABOARD * wrecked * caution(battle, mind, cargo)
    # It is safer aboard, and quicker, in the turns to come as well.
    stake = mind.arms[cargo.number].stake
    aboard += 0.03 * book.shelter * stake * min(clock.turns_left(battle), 3.0)
    if battle.terms.objective == Objective.DOMINATION and holds:
        aboard -= 0.45 * order.prize * (length(to_x - end_x, to_y - end_y) < 2 * WALK)
    if listed.worth[best] <= aboard:
        stepping.go(battle, mind, vehicle, x, y, inches)
    elif best == ridden:
        stepping.go(battle, mind, vehicle, x, y, inches)
        transports.disembark(battle, cargo, to_x, to_y)
    elif transports.disembark(battle, cargo, listed.x[best] + dx * 0.1, listed.y[best] + dy * 0.1):
        size_up(battle, mind, cargo)
        stepping.move(battle, mind, cargo)
        mind.orders[vehicle.number].pull *= 0.2
        stepping.move(battle, mind, vehicle)
    else:
        stepping.go(battle, mind, vehicle, x, y, inches)
    size_up(battle, mind, cargo)


@kernel
def boards(battle: Battle, mind: Mind, unit: Unit) -> None:
    """For a long way, or for shelter, if it has little to shoot at."""
    number, order = hide.empty_transport(battle, unit, WALK), mind.orders[unit.number]
    if number == NOBODY or mind.orders[number].duty == Duty.CONTEST:
        return
    vehicle = battle.units[number]
    x, y = spots.goal(battle, mind, unit, order.duty == Duty.HOLD)
    far = length(x - unit.x, y - unit.y) > _LONG_WALK and mobile(battle, vehicle)
    idle = mind.arms[unit.number].best < 0.3 * order.output + 0.1 * order.prize
    wanted = order.duty == Duty.HIDE or (far and (idle or order.duty == Duty.LEAVE))
    if (
        wanted
        and not (order.duty == Duty.LEAVE and moves.may_withdraw(battle, unit))
        and transports.embark(battle, unit, vehicle)
    ):
        size_up(battle, mind, unit)
        planning.chauffeur(battle, mind, vehicle)


@kernel
def sets_down(battle: Battle, mind: Mind, vehicle: Unit) -> bool:
    """Passengers a walk from their marker get out, if the transport can contest another."""
    cargo, speed = battle.units[vehicle.cargo], mind.arms[vehicle.number].speed
    number = mind.orders[cargo.number].marker
    if number == NOBODY or not (on_table(vehicle) and mobile(battle, vehicle)):
        return False
    marker = battle.terms.markers[number]
    walk = distance(battle, vehicle, marker.x, marker.y) - battle.laws.rules.markers.reach - HATCH
    near = walk < WALK * min(1 + 0.7 * clock.sure_turns(battle), 2.0)
    wanted = near and hold.goes_uncontested(battle, mind, vehicle, speed)
    return wanted and transports.disembark(battle, cargo, marker.x, marker.y)
