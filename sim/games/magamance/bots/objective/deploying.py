"""Where each unit starts, or whether it waits in reserve."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import (
    aims,
    arriving,
    clock,
    places,
    planning,
    riding,
    spots,
    stepping,
    waiting,
    ways,
)
from sim.games.magamance.bots.objective.arms import in_play, next_in_rank, size_up, size_up_all
from sim.games.magamance.bots.objective.mind import STILL, Duty, Mind
from sim.games.magamance.bots.objective.roles import bar, hide, hold, lead, screen
from sim.games.magamance.bots.objective.weighing import best_left, best_spot
from sim.games.magamance.ids import NOBODY, Objective, Start
from sim.games.magamance.rules import deployment, moves, transports
from sim.games.magamance.rules.paces import WALK, pace
from sim.games.magamance.rules.state import Ask, Battle, Place, Unit
from sim.games.magamance.rules.units import armoured, army, has, on_table

_MOVING_FIRST = 0.2  # the share of a spot's danger that is left for the side that may leave it
_MOVING_SECOND = 1.6  # and its weight for the side that is fired at first
_CLOSE, _WIDE = 0.1, 1.5  # inches between bases


@kernel
def _start(battle: Battle, mind: Mind, unit: Unit) -> None:
    orders, order, listed = battle.terms.orders[unit.side], mind.orders[unit.number], mind.spots
    if not deployment.may_deploy(battle, unit):
        waiting.choose_arrival(battle, mind, unit)
        return
    if orders.start == Start.DEEP_STRIKE:
        x, y = arriving.drop_point(battle, mind, unit)
        deployment.deploy(battle, unit, x, y)
        return
    first, shelter = unit.side == battle.opener, hide.empty_transport(battle, unit, 1.0)
    if order.duty == Duty.HIDE and shelter != NOBODY:
        order.x, order.y, order.radius = battle.units[shelter].x, battle.units[shelter].y, WALK
        order.pull = 0.1 * mind.arms[unit.number].bounty
    if order.duty == Duty.SCREEN:
        moves.set_spacing(unit, _WIDE)
    order.nerve = order.nerve * _MOVING_FIRST if first else max(order.nerve, 1.0) * _MOVING_SECOND
    best = places.best_place(battle, mind, unit)
    if best == NOBODY or waiting.rather_than_start(battle, mind, unit, best):
        return
    for _ in range(listed.count):
        x, y, rim = listed.x[best], listed.y[best], mind.arms[unit.number].rim
        if listed.inches[best] and deployment.infiltrate(battle, unit, x, y, rim + 1):
            return
        if not listed.inches[best] and deployment.deploy(battle, unit, x, y):
            return
        listed.worth[best] = -1e9
        best = best_left(listed)


@kernel
def _sneaks_ahead(battle: Battle, mind: Mind, unit: Unit) -> bool:
    """Infiltrators leave their transport for a marker, or a fight, that it would reach too late."""
    if not deployment.can_infiltrate(battle, unit):
        return False
    own, inches = mind.arms[unit.number], 1e9
    if battle.terms.marker_count and hold.scores(battle, unit):
        late = battle.terms.objective == Objective.DOMINATION  # which counts from the first turn
        for marker in span(battle.terms.markers, 0, battle.terms.marker_count):
            way = ways.to(battle, mind, unit, marker.x, marker.y) - hold.reach(battle, mind, unit)
            late |= way > own.speed * (clock.sure_turns(battle) - 0.5)
        return late
    for enemy in army(battle, 1 - unit.side):
        if in_play(enemy):
            other = mind.arms[enemy.number]
            inches = min(inches, ways.to(battle, mind, unit, other.x, other.y))
    return inches - max(unit.longest, own.lunge) > 0.4 * own.speed * clock.sure_turns(battle)


@kernel
def _form_up(battle: Battle, mind: Mind, side: int) -> None:
    """Ranks are opened against blasts. Heavy guns stay out of a transport that masks them."""
    size_up_all(battle, mind)
    blasts, guns = 0, 0
    for enemy in army(battle, 1 - side):
        blasts += mind.arms[enemy.number].blasts * in_play(enemy)
        guns += enemy.battery_count
    spacing = _CLOSE + mind.stances[side].book.spacing * min(blasts / 3, 1.0)
    for unit in army(battle, side):
        moves.set_spacing(unit, spacing)
        if unit.escort != NOBODY:
            lead.stay_behind(battle, unit)
        if unit.independent and guns and not battle.terms.marker_count:
            lead.find_company(battle, unit)
        travels = battle.terms.marker_count > 0 and hold.scores(battle, unit)
        if unit.place == Place.EMBARKED and has(battle.terms.orders[side].deploys, unit.role):
            masked = riding.firing_share(battle, battle.units[unit.ride], unit, 0.0) < 0.3
            if (masked and unit.planted and not travels) or _sneaks_ahead(battle, mind, unit):
                transports.stay_out(battle, unit)


@kernel
def deploy_army(battle: Battle, mind: Mind, side: int) -> None:
    """Those that need room or a field of fire have the first pick, and their screens the last."""
    late = battle.moment.ask == Ask.INFILTRATION
    waiting = 0
    for unit in army(battle, side):
        waiting += deployment.undecided(battle, unit)
    if not waiting:
        return
    if not late:
        _form_up(battle, mind, side)
    planning.plan_turn(battle, mind, side)
    for unit in army(battle, side):
        order = mind.orders[unit.number]
        order.done = not deployment.undecided(battle, unit)
        order.done |= deployment.can_infiltrate(battle, unit) and not late
        order.rank = unit.worth / max(unit.alive, 1) * (1 + unit.planted) + 0.1 * unit.worth
        order.rank += 100 * armoured(unit)
    number = next_in_rank(battle, mind, side)
    while number != NOBODY:
        unit = battle.units[number]
        _start(battle, mind, unit)
        size_up(battle, mind, unit)
        if on_table(unit) and armoured(unit):
            stepping.face_danger(battle, mind, unit)
        if on_table(unit) and not unit.brawler:
            screen.post_screens(battle, mind, side, unit.number, unit.number + 1)
        if on_table(unit) and mind.passage_count:
            bar.fill_passages(battle, mind, side)
        number = next_in_rank(battle, mind, side)


@kernel
def scout(battle: Battle, mind: Mind, side: int) -> None:
    planned = False
    for unit in army(battle, side):
        if moves.may_scout(battle, unit):
            if not planned:
                planning.plan_turn(battle, mind, side)
            planned, listed = True, mind.spots
            aims.list_moves(battle, mind, unit, pace(unit), pace(unit))
            listed.speeds[STILL], listed.may_charge = -1, 0  # it has its whole first turn after it
            listed.forestalled = side != battle.opener
            mind.orders[unit.number].nerve = 1.0 if listed.forestalled else _MOVING_FIRST
            best = best_spot(battle, mind, unit, 1.0)
            if best:
                x, y = listed.aim_x[best], listed.aim_y[best]
                moves.scout(battle, unit, x, y, listed.inches[best], spots.MANNER)
                size_up(battle, mind, unit)
            if armoured(unit):
                stepping.face_danger(battle, mind, unit)
