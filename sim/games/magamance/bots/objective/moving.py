"""The Movement phase, and the short moves that follow a combat."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import clock, planning, spots
from sim.games.magamance.bots.objective.arms import HATCH, size_up, size_up_all
from sim.games.magamance.bots.objective.duels import combat, duel_of
from sim.games.magamance.bots.objective.mind import (
    MAX_TIERS,
    REAR,
    STILL,
    WALKING,
    Duty,
    Mind,
)
from sim.games.magamance.bots.objective.roles import hide, hold, lead
from sim.games.magamance.bots.objective.spots import MANNER
from sim.games.magamance.bots.objective.weighing import best_spot, caution
from sim.games.magamance.ids import NOBODY, Kind, Objective, Skill
from sim.games.magamance.rules import combats, moves, transports
from sim.games.magamance.rules.paces import WALK, mobile, pace, top_speed
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import armoured, army, distance, has, on_table
from sim.tabletop.geometry import heading, length

_LONG_WALK = 15.0  # inches, for which a unit gets back into its transport
_ABOARD = 0.7  # the share of its danger that a passenger keeps, if its transport is wrecked


@kernel
def face_danger(battle: Battle, mind: Mind, unit: Unit) -> None:
    """Its front goes to the guns that would gain most by its flanks."""
    stance = mind.stances[unit.side]
    x, y = heading(stance.threat_x - unit.x, stance.threat_y - unit.y)
    x, y = 1e-3 * x, 1e-3 * y
    for enemy in army(battle, 1 - unit.side):
        other = mind.arms[enemy.number]
        if other.presence:
            duel, harm = duel_of(battle, mind, enemy, unit), 0.0
            away = length(other.x - unit.x, other.y - unit.y)
            for number in range(other.tier_count):
                tier, gain = other.tiers[number], duel.fire[REAR * MAX_TIERS + number]
                reaches = away < tier.range + other.pace + 3
                harm += reaches * (gain - 0.8 * duel.fire[number]) * tier.hits[STILL]
            harm *= other.presence / max(away, 1.0)
            x, y = x + (other.x - unit.x) * harm, y + (other.y - unit.y) * harm
    dx, dy = heading(x, y)
    moves.face(battle, unit, unit.x + dx, unit.y + dy)


@kernel
def choose(battle: Battle, mind: Mind, unit: Unit) -> tuple[float, float, float]:
    """Where to aim its move, and how far it may go."""
    free, listed = mobile(battle, unit), mind.spots
    spots.list_moves(battle, mind, unit, pace(unit) * free, top_speed(unit) * free)
    best = best_spot(battle, mind, unit, 1.0)
    listed.chosen, order = best, mind.orders[unit.number]
    order.wary = False
    for number in range(listed.count):
        order.wary |= (
            listed.errand[number] > listed.errand[best]
            and listed.danger[number] > 1.5 * listed.danger[best]
        )
    mind.orders[unit.number].danger = listed.danger[best] * caution(battle, mind, unit)
    return listed.aim_x[best], listed.aim_y[best], listed.inches[best]


@kernel
def _go(battle: Battle, mind: Mind, unit: Unit, x: float, y: float, inches: float) -> None:
    boosted = inches > pace(unit) and moves.boost(battle, unit, x, y, MANNER)
    if inches and not boosted:
        moves.move(battle, unit, x, y, inches, MANNER)
    size_up(battle, mind, unit)


@inline_kernel
def firing_share(battle: Battle, vehicle: Unit, cargo: Unit, inches: float) -> float:
    """Of the passengers' fire. Their best guns have the fire points."""
    points = battle.models[vehicle.first].kit.fire_points
    share = 1.0 if has(vehicle.all_rules, Skill.OPEN_TOPPED) else min(1.8 * points / cargo.alive, 1)
    return share * (inches <= WALK)


@kernel
def _drive(battle: Battle, mind: Mind, vehicle: Unit) -> None:
    """The passengers get out first and walk, or ride and then get out, or stay aboard."""
    cargo, listed = battle.units[vehicle.cargo], mind.spots
    order, book = mind.orders[cargo.number], mind.stances[cargo.side].book
    x, y, inches = choose(battle, mind, vehicle)
    end_x, end_y = listed.x[listed.chosen], listed.y[listed.chosen]
    aboard, hull = listed.errand[listed.chosen], mind.arms[vehicle.number]
    wrecked = min(listed.danger[listed.chosen] / (hull.stake + hull.bounty), 1.0)
    if not transports.may_disembark(battle, cargo) or order.duty == Duty.LEAVE:
        _go(battle, mind, vehicle, x, y, inches)
        return
    step = vehicle.radius + 0.75 * HATCH
    spots.list_moves(battle, mind, cargo, pace(cargo) + step, pace(cargo) + step)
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
        aboard -= 0.25 * order.prize * (length(to_x - end_x, to_y - end_y) < 2 * WALK)
    if listed.worth[best] <= aboard:
        _go(battle, mind, vehicle, x, y, inches)
    elif best == ridden:
        _go(battle, mind, vehicle, x, y, inches)
        transports.disembark(battle, cargo, to_x, to_y)
    elif transports.disembark(battle, cargo, listed.x[best] + dx * 0.1, listed.y[best] + dy * 0.1):
        size_up(battle, mind, cargo)
        _move(battle, mind, cargo)
        mind.orders[vehicle.number].pull *= 0.2
        _move(battle, mind, vehicle)
    else:
        _go(battle, mind, vehicle, x, y, inches)
    size_up(battle, mind, cargo)


@kernel
def _move(battle: Battle, mind: Mind, unit: Unit) -> None:
    if moves.may_move(battle, unit):
        x, y, inches = choose(battle, mind, unit)
        _go(battle, mind, unit, x, y, inches)


@kernel
def _boards(battle: Battle, mind: Mind, unit: Unit) -> None:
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
def _sets_down(battle: Battle, mind: Mind, vehicle: Unit) -> bool:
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


@kernel
def next_in_rank(battle: Battle, mind: Mind, side: int) -> int:
    """Of those that are not done, or NOBODY. It is then done."""
    chosen, own = NOBODY, battle.sides[side]
    for number in range(own.first, own.end):
        order = mind.orders[number]
        if not order.done and (chosen == NOBODY or order.rank > mind.orders[chosen].rank):
            chosen = number
    if chosen != NOBODY:
        mind.orders[chosen].done = True
    return chosen


@kernel
def movement_phase(battle: Battle, mind: Mind, side: int) -> None:
    """Screens move first, and then the front rank, to leave room for the others."""
    stance, parted = mind.stances[side], False
    for unit in army(battle, side):
        if battle.terms.marker_count and not parted:
            parted = unit.escort != NOBODY and lead.goes_alone(battle, mind, unit)
            parted = parted or (unit.cargo != NOBODY and _sets_down(battle, mind, unit))
    if parted:
        planning.plan_turn(battle, mind, side)
    size_up_all(battle, mind)
    for unit in army(battle, side):
        order = mind.orders[unit.number]
        if unit.kind == Kind.INFANTRY and moves.may_move(battle, unit):
            _boards(battle, mind, unit)
        order.done, order.danger = not on_table(unit), 0.0
        order.rank = -length(unit.x - stance.threat_x, unit.y - stance.threat_y)
        order.rank += 100 * (order.duty == Duty.SCREEN)
    number = next_in_rank(battle, mind, side)
    while number != NOBODY:
        unit = battle.units[number]
        if not (mind.orders[number].duty == Duty.LEAVE and moves.withdraw(battle, unit)):
            if unit.cargo != NOBODY and not unit.has_moved:
                _drive(battle, mind, unit)
            else:
                _move(battle, mind, unit)
        if armoured(unit) and on_table(unit):
            face_danger(battle, mind, unit)
        number = next_in_rank(battle, mind, side)


@kernel
def short_move(battle: Battle, mind: Mind, unit: Unit, inches: float) -> int:
    """The best spot of a move after which it does not fight. 0 is to stay."""
    spots.begin(battle, mind.spots, unit, inches + 2)
    spots.add(battle, mind, unit, unit.x, unit.y, STILL, 0.0)
    spots.offer_goals(battle, mind, unit, inches, 0.3)
    spots.offer_shelters(battle, mind, unit, inches, 2)
    spots.offer_ring(battle, mind, unit, inches, 4)
    mind.spots.may_charge = 0
    for speed in range(3):
        mind.spots.speeds[speed] = 0
    return best_spot(battle, mind, unit, 0.0)


@kernel
def consolidate(battle: Battle, mind: Mind, unit: Unit) -> None:
    size_up_all(battle, mind)
    order = mind.orders[unit.number]
    if order.prey != NOBODY and battle.units[order.prey].place != Place.TABLE:
        order.pull = 0.0
    best = short_move(battle, mind, unit, battle.moment.inches)
    if best:
        combats.consolidate(battle, unit, mind.spots.aim_x[best], mind.spots.aim_y[best], MANNER)


@kernel
def hit_and_run(battle: Battle, mind: Mind, unit: Unit) -> None:
    """It leaves a combat that it is losing. Before its own turn it leaves any, to charge again."""
    size_up_all(battle, mind)
    order, foes = mind.orders[unit.number], battle.sides[1 - unit.side]
    edge, x, y = 0.0, 0.0, 0.0
    for enemy in span(battle.units, foes.first, foes.end):
        if enemy.combat == unit.combat and on_table(enemy):
            dealt, taken = combat(battle, mind, unit, enemy, False)
            edge += dealt * enemy.worth - taken * unit.worth
            x, y = x + unit.x - enemy.x, y + unit.y - enemy.y
    next_to_play = battle.active != unit.side
    goal_x, goal_y = spots.goal(battle, mind, unit, True)
    there, errands = (
        hold.is_there(battle, mind, unit),
        order.duty in (Duty.HOLD, Duty.CONTEST, Duty.LEAVE),
    )
    if errands and not there and length(goal_x - unit.x, goal_y - unit.y) > WALK:
        combats.break_off(battle, unit, goal_x, goal_y)
        return
    ending = not clock.sure_turns(battle) and (battle.active != battle.opener or not next_to_play)
    if (ending and there) or (edge >= 0 and not next_to_play):
        return
    dx, dy = heading(x, y)
    inches = 5.0 if edge >= 0 and unit.kind != Kind.BIKE else 3 * WALK
    combats.break_off(battle, unit, unit.x + dx * inches, unit.y + dy * inches)
