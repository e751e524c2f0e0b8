"""Where each unit starts: in its zone, infiltrating, or in reserve."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.core.kernels.spans import span
from sim.games.magamance.ids import NOBODY, Kind, Skill, Special, Start
from sim.games.magamance.rules import characters, placing, reserves, sight
from sim.games.magamance.rules.muster import among
from sim.games.magamance.rules.paces import lent_rules
from sim.games.magamance.rules.state import Arrival, Ask, Battle, Model, Place, Unit
from sim.games.magamance.rules.transports import EMBARKS
from sim.games.magamance.rules.units import (
    army,
    asked,
    between,
    everyone,
    gap_to,
    has,
    nth,
    on_table,
    roll_call,
    special,
)
from sim.tabletop.events import ZONE
from sim.tabletop.rects import contains, random_part, random_point

INFILTRATES = event("infiltrates", "{unit} infiltrates", unit="unit")

_TRIES = 12


@kernel
def form_up(battle: Battle) -> None:
    """As the lists say: characters join their units, if they may, and passengers embark."""
    for unit in everyone(battle):
        roll_call(battle, unit)
    for unit in everyone(battle):
        if unit.host != NOBODY:
            host, unit.host = battle.units[unit.host], NOBODY
            if characters.suits(battle, unit, host):
                characters.attach(battle, unit, host)
        if unit.ride != NOBODY:
            unit.place = Place.EMBARKED
            note(battle.fate, EMBARKS, unit.label, battle.units[unit.ride].label)


@kernel
def can_infiltrate(battle: Battle, unit: Unit) -> bool:
    orders = battle.terms.orders[unit.side]
    sneaks = has(unit.all_rules, Skill.INFILTRATE) and orders.infiltrates
    return sneaks and orders.start == Start.DEPLOY and among(battle, unit, orders.deploys)


@kernel
def can_arrive(battle: Battle, unit: Unit, arrival: int) -> bool:
    rules = unit.all_rules
    if arrival == Arrival.DEEP_STRIKE:
        drops = battle.terms.orders[unit.side].start == Start.DEEP_STRIKE
        return drops or unit.kind == Kind.JUMP_INFANTRY or has(rules, Skill.DEEP_STRIKE)
    rules |= lent_rules(battle, unit)
    flanks = has(rules, Skill.OUTFLANK) or has(rules, Skill.INFILTRATE) or has(rules, Skill.SCOUTS)
    if arrival == Arrival.OUTFLANK:
        return flanks and not special(battle, Special.NO_OUTFLANK)
    return arrival == Arrival.EDGE


@kernel
def undecided(battle: Battle, unit: Unit) -> bool:
    """Its player may say now where it starts. Infiltrators may wait until both armies are down."""
    late = asked(battle, unit, Ask.INFILTRATION) and can_infiltrate(battle, unit)
    waiting = unit.place == Place.RESERVE and not unit.has_moved
    return waiting and (late or asked(battle, unit, Ask.DEPLOYMENT))


@kernel
def may_hold(battle: Battle, unit: Unit, arrival: int) -> bool:
    orders = battle.terms.orders[unit.side]
    bound = orders.start == Start.DEEP_STRIKE or among(battle, unit, orders.must_deploy)
    bound = bound and among(battle, unit, orders.deploys)
    return undecided(battle, unit) and can_arrive(battle, unit, arrival) and not bound


@kernel
def hold(battle: Battle, unit: Unit, arrival: int) -> bool:
    """Keep it in reserve, to arrive in this way."""
    if not may_hold(battle, unit, arrival):
        return False
    unit.arrival, unit.has_moved = arrival, True
    return True


@kernel
def _grant(battle: Battle, unit: Unit, skills: int) -> None:
    for rank in range(unit.alive):
        nth(battle, unit, rank).kit.rules |= skills
    roll_call(battle, unit)


@kernel
def _starts_on_the_table(battle: Battle, unit: Unit) -> None:
    skills, unit.has_moved = battle.terms.orders[unit.side].deployed_skills, True
    if skills and on_table(unit):
        _grant(battle, unit, skills)
        if unit.cargo != NOBODY:
            _grant(battle, battle.units[unit.cargo], skills)


@kernel
def may_deploy(battle: Battle, unit: Unit) -> bool:
    orders = battle.terms.orders[unit.side]
    starts = orders.start <= Start.DEEP_STRIKE and among(battle, unit, orders.deploys)
    return undecided(battle, unit) and starts


@kernel
def deploy(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """In its zone, as near (x, y) as there is room. An army that deep strikes aims at (x, y)."""
    orders = battle.terms.orders[unit.side]
    if not (may_deploy(battle, unit) and contains(battle.table.bounds, x, y)):
        return False
    if orders.start == Start.DEEP_STRIKE:
        unit.arrival = Arrival.DEEP_STRIKE
        reserves.drop(battle, unit, x, y)
    else:
        placing.berth_in(battle, unit, orders.zone, 0.0, orders.clearance)
        if not placing.put_down(battle, unit, x, y):
            return False
    _starts_on_the_table(battle, unit)
    return True


@kernel
def _noticed(battle: Battle, unit: Unit, model: Model) -> bool:
    reach = battle.laws.base.infiltration
    for enemy in army(battle, 1 - unit.side):
        near = on_table(enemy) and gap_to(model, enemy.x, enemy.y) <= reach + enemy.spread
        for rank in range(enemy.alive * near):
            sentry = nth(battle, enemy, rank)
            if between(model, sentry) <= reach and sight.sees(
                battle.table, model.x, model.y, sentry.x, sentry.y
            ):
                return True
    return False


@kernel
def may_infiltrate(battle: Battle, unit: Unit) -> bool:
    return battle.moment.ask == Ask.INFILTRATION and undecided(battle, unit)


@kernel
def infiltrate(battle: Battle, unit: Unit, x: float, y: float, radius: float) -> bool:
    """Within `radius` of (x, y): over 18 inches from every enemy, or over 12 and out of sight."""
    if not may_infiltrate(battle, unit):
        return False
    placing.berth_around(battle, x, y, max(radius, 0.1), min(unit.spacing, 0.4))
    hidden = placing.try_places(battle, unit, x, y, battle.laws.base.scouting) == unit.alive
    for rank in range(unit.alive):
        hidden = hidden and not _noticed(battle, unit, nth(battle, unit, rank))
    if hidden:
        placing.appear(battle, unit)
        note(battle.fate, INFILTRATES, unit.label)
        _starts_on_the_table(battle, unit)
    return hidden


@kernel
def begin(battle: Battle, side: int) -> None:
    """Where half of an army walks on, a die says which half."""
    orders = battle.terms.orders[side]
    for rect in span(orders.zone.rects, 0, orders.zone.count * (orders.start == Start.DEPLOY)):
        if orders.deploys:
            note(battle.fate, ZONE, side, rect.x, rect.y, 2 * rect.half_width, 2 * rect.half_depth)
    if orders.start == Start.HALF_WALK_ON:
        wave = roll(battle.fate, 2)
        for unit in army(battle, side):
            wave += unit.place == Place.RESERVE
            if unit.place == Place.RESERVE and wave % 2 == 0:
                unit.arrival, unit.has_moved = Arrival.WALK_ON, True


@kernel
def finish(battle: Battle, side: int) -> None:
    """A unit that its player left out starts anywhere that it may, or else in reserve."""
    orders, early = battle.terms.orders[side], battle.moment.ask == Ask.DEPLOYMENT
    for unit in army(battle, side):
        if undecided(battle, unit) and not (early and can_infiltrate(battle, unit)):
            for _ in range(_TRIES * may_deploy(battle, unit)):
                rect = random_part(battle.scenery, orders.zone)
                x, y = random_point(battle.scenery, rect, unit.radius, unit.radius)
                deploy(battle, unit, x, y)
            if orders.start == Start.WALK_ON and among(battle, unit, orders.deploys):
                unit.arrival = Arrival.WALK_ON
            unit.has_moved = True
