"""Sizing a unit up: its guns by range, its fighters, its speed, and where it is expected."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import gunnery
from sim.games.magamance.bots.objective.mind import (
    CRUISING,
    MAX_FIGHTERS,
    MAX_TIERS,
    STILL,
    WALKING,
    Arms,
    Mind,
)
from sim.games.magamance.ids import NOBODY, Fire, Kind, Party, Quality, Skill, Special, Start
from sim.games.magamance.rules import paces, zones
from sim.games.magamance.rules.kits import Gun
from sim.games.magamance.rules.muster import among
from sim.games.magamance.rules.odds import RAPID_RANGE, chance, shots
from sim.games.magamance.rules.rolls import to_hit
from sim.games.magamance.rules.state import Arrival, Ask, Battle, Place, Unit
from sim.games.magamance.rules.units import (
    armoured,
    everyone,
    has,
    nth,
    on_table,
    relentless,
    special,
)
from sim.tabletop.geometry import heading, length
from sim.tabletop.rects import Zone, nearest_point

RUN = 3.5  # the mean roll
ON_FOOT = 2.2  # what running adds to a turn, less what terrain takes
HATCH = 2.0
SPILL = 5.0  # inches beyond a wrecked transport, at which its passengers may get out

_DEFENSIVE = 4  # the highest Strength that a vehicle fires beside its main gun
_AREAS = 1 << Quality.BLAST | 1 << Quality.LARGE_BLAST | 1 << Quality.TEMPLATE
_MIGHT = 4.0  # points, at most, for each unit of the rules' yardstick of weapons
_FLAME_REACH, _FLAME_HITS = 6.0, 0.7  # a template seldom covers all that it could


@inline_kernel
def in_play(unit: Unit) -> bool:
    """On the table, aboard a transport, or still to come."""
    return unit.place <= Place.EMBARKED and unit.alive > 0


@inline_kernel
def body_of(battle: Battle, unit: Unit) -> Unit:
    return battle.units[unit.ride] if unit.place == Place.EMBARKED else unit


@inline_kernel
def is_fleet(unit: Unit) -> bool:
    return has(unit.all_rules, Skill.FLEET) or unit.kind == Kind.BEAST


@kernel
def _add_tier(arms: Arms, effect: int, reach: float, hits: tuple[float, float, float]) -> None:
    if arms.tier_count == MAX_TIERS or effect == NOBODY:
        return
    slot = arms.tier_count
    while slot and arms.tiers[slot - 1].range < reach:
        copy(arms.tiers[slot], arms.tiers[slot - 1])
        slot -= 1
    tier, arms.tier_count = arms.tiers[slot], arms.tier_count + 1
    tier.effect, tier.range = effect, reach
    tier.hits[STILL], tier.hits[WALKING], tier.hits[CRUISING] = hits


@inline_kernel
def _accuracy(gun: Gun, skill: int) -> float:
    if has(gun.rules, Quality.TEMPLATE):
        return _FLAME_HITS
    hits = chance(to_hit(skill)) * (skill > 0)
    return hits * (2 - hits) if has(gun.rules, Quality.TWIN_LINKED) else hits


@kernel
def _list_guns(battle: Battle, mind: Mind, unit: Unit, arms: Arms) -> None:
    firer, main_guns = battle.models[unit.typical], 1 + has(unit.all_rules, Skill.LUMBERING)
    arms.tier_count, arms.indirect, arms.blasts = 0, False, 0
    for battery in span(unit.batteries, 0, unit.battery_count):
        gun, number = battle.laws.guns[battery.gun], int(battery.gun)
        hits = battery.count * _accuracy(gun, firer.kit.bs)
        reach = _FLAME_REACH if has(gun.rules, Quality.TEMPLATE) else gun.range
        arms.indirect |= has(gun.rules, Quality.BARRAGE) or has(gun.rules, Quality.NEEDS_NO_SIGHT)
        arms.blasts += battery.count * (gun.rules & _AREAS != 0)
        walking = cruising = 1.0
        if unit.kind == Kind.VEHICLE:
            main = gun.strength > _DEFENSIVE
            share, main_guns = 0.15 if main and main_guns <= 0 else 1.0, main_guns - main
            walking, cruising = (1.0, share) if has(unit.all_rules, Skill.FAST) else (share, 0.0)
        still = hits * shots(gun, reach, True)
        moving = hits * shots(gun, reach, relentless(firer))
        at_speeds = (still, moving * walking, moving * cruising)
        effect = gunnery.effect_of(battle, mind, unit.side, firer, number, False)
        _add_tier(arms, effect, reach, at_speeds)
        if has(gun.rules, Quality.MELTA):
            melting = gunnery.effect_of(battle, mind, unit.side, firer, number, True)
            _add_tier(arms, melting, reach / 2, at_speeds)
        if gun.type == Fire.RAPID_FIRE and reach > RAPID_RANGE:
            more = 2 * hits - moving
            _add_tier(arms, effect, RAPID_RANGE, (hits, more * walking, more * cruising))


@kernel
def _list_fighters(battle: Battle, mind: Mind, unit: Unit, arms: Arms) -> None:
    """The last kind stands for any that follow it, since the rank and file come last."""
    count, profile, weapons = 0, NOBODY, 0.0
    breed = 0.37 * battle.models[unit.typical].profile + (unit.any_rules & 0xFFFF)
    breed += 0.011 * unit.toughness + 0.0007 * unit.weapon_skill
    for kind in range(MAX_FIGHTERS):
        arms.numbers[kind] = 0.0
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        weapons += model.kit.fire + model.kit.blows
        if model.profile != profile:
            count = min(count + 1, MAX_FIGHTERS)
            arms.fighters[count - 1], profile = model.number, int(model.profile)
            breed = 1.618 * breed + profile
        arms.numbers[count - 1] += 1
    arms.fighter_count, arms.might = count, 1 + min(unit.worth, _MIGHT * weapons + 0.1 * unit.worth)
    if breed != arms.breed or not arms.stamp:
        mind.stamps += 1
        arms.breed, arms.stamp = breed, mind.stamps


@kernel
def expected_in(zone: Zone, clearance: float, number: int) -> tuple[float, float]:
    """A guess at where a unit will stand: somewhere along the front of a zone."""
    rect, along = zone.rects[number % zone.count], 1.4 * (number * 0.618 % 1) - 0.7
    wide = rect.half_width >= rect.half_depth
    x = rect.x + along * rect.half_width if wide else 0.0
    y = 0.0 if wide else rect.y + along * rect.half_depth
    x, y = nearest_point(rect, x, y, -2.0)
    if clearance and length(x, y) < clearance + 2:
        dx, dy = heading(x, y)
        return dx * (clearance + 2), dy * (clearance + 2)
    return x, y


@inline_kernel
def will_deploy(battle: Battle, body: Unit) -> bool:
    """It is not yet set up, and may be."""
    orders = battle.terms.orders[body.side]
    undecided = not (battle.turn or body.has_moved) and orders.start == Start.DEPLOY
    return undecided and among(battle, body, orders.deploys)


@inline_kernel
def _from_any_edge(battle: Battle, unit: Unit) -> bool:
    """The attacker's edge is still a secret from the player who is choosing."""
    early = battle.moment.ask <= Ask.DEPLOYMENT and battle.moment.side == Party.DEFENDER
    return early and unit.side == Party.ATTACKER and special(battle, Special.SECRET_EDGE)


@kernel
def _whereabouts(battle: Battle, unit: Unit, arms: Arms) -> None:
    body, orders = body_of(battle, unit), battle.terms.orders[unit.side]
    spread = body.spread
    if on_table(body):
        arms.x, arms.y, arms.facing_x, arms.facing_y = body.x, body.y, body.facing_x, body.facing_y
        arms.presence = 0.3 if unit.combat or unit.fleeing else 0.1 if unit.pinned else 1.0
    else:
        spread = body.radius + math.sqrt(body.alive - 1) * (body.radius + body.spacing / 2)
        if will_deploy(battle, body):
            arms.x, arms.y = expected_in(orders.zone, orders.clearance, body.number)
            arms.presence = 1.0
        else:
            walks_on = body.arrival == Arrival.WALK_ON or orders.start >= Start.WALK_ON
            arms.x, arms.y = expected_in(orders.entry, 0.0, body.number)
            if _from_any_edge(battle, unit):
                zones.set_edge(battle, battle.rect, body.number % zones.IMAGES)
                arms.x, arms.y = battle.rect.x, battle.rect.y
            soon = battle.turn > 0 or among(battle, body, orders.early_reserves)
            arms.presence = (
                0.7 if walks_on else (0.2 + 0.25 * soon) * (body.arrival == Arrival.EDGE)
            )
        arms.facing_x, arms.facing_y = heading(-arms.x, -arms.y)
    arms.depth = spread - body.radius
    arms.rim, arms.per_inch = body.radius + 0.75 * arms.depth, 1 / (1.4 * arms.depth + 0.4)


@kernel
def _speeds(battle: Battle, unit: Unit, arms: Arms) -> None:
    body = body_of(battle, unit)
    arms.pace = paces.pace(body)
    arms.speed = paces.top_speed(body) if paces.wheeled(body) else arms.pace + ON_FOOT
    arms.speed = min(arms.speed, 0.5 * (arms.speed + 15))  # terrain seldom leaves a long way clear
    if has(body.all_rules, Skill.LUMBERING):
        arms.speed = paces.WALK + RUN
    if armoured(body) and battle.models[body.typical].immobilised:
        arms.pace, arms.speed = 0.0, 0.01
    waaagh = has(unit.all_rules, Skill.WAAAGH) and not battle.sides[unit.side].waaagh
    approach = arms.pace
    if unit.place == Place.EMBARKED:
        arms.speed = max(arms.speed, paces.pace(unit) + ON_FOOT)
        open_topped = has(body.all_rules, Skill.OPEN_TOPPED)
        approach = HATCH + max(arms.pace * open_topped, paces.pace(unit))
    arms.lunge = approach + paces.charge_range(unit) + RUN * (is_fleet(unit) or waaagh)


@kernel
def size_up(battle: Battle, mind: Mind, unit: Unit) -> None:
    arms = mind.arms[unit.number]
    if not in_play(unit):
        arms.presence = 0.0
        return
    bulk, wounds, firing = float(unit.alive), unit.alive, unit.alive
    for rank in range(unit.alive * (unit.alive < 7)):
        model = nth(battle, unit, rank)
        firing -= model.shaken > 0
        if not armoured(unit):
            bulk, wounds = bulk + model.wounds / model.kit.w - 1, wounds + model.wounds - 1
    arms.firing = firing / unit.alive
    signature = unit.worth + 1000 * bulk + 0.37 * unit.battery_count + (unit.any_rules & 0xFFFF)
    if signature != arms.signature:
        arms.signature, arms.per_model, arms.frailty = signature, 1 / bulk, 1 / (wounds * wounds)
        gunnery.note_target(battle, mind, unit)
        _list_guns(battle, mind, unit, arms)
        _list_fighters(battle, mind, unit, arms)
    if unit.place != Place.EMBARKED:
        arms.exposure = 1.0 * (on_table(unit) or will_deploy(battle, unit))
    _whereabouts(battle, unit, arms)
    _speeds(battle, unit, arms)
    fired = arms.tiers[0].range + arms.pace + 2 * HATCH if arms.tier_count else 0.0
    charged = arms.lunge + (arms.speed + paces.WALK if unit.brawler else 1.5)
    arms.horizon = max(fired, charged) + unit.radius + arms.rim + 0.5


@kernel
def size_up_all(battle: Battle, mind: Mind) -> None:
    for unit in everyone(battle):
        size_up(battle, mind, unit)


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
