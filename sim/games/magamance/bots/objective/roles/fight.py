"""Finding a unit its prey, and the post to fight it from: a range, a flank, or a charge."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.magamance.bots.objective import clock
from sim.games.magamance.bots.objective.arms import SPILL, in_play
from sim.games.magamance.bots.objective.duels import (
    charge_worth,
    duel_of,
    past_cover,
    terrain_save,
    worth_of,
)
from sim.games.magamance.bots.objective.mind import (
    FRONT,
    MAX_TIERS,
    REAR,
    STILL,
    Arms,
    Duty,
    Mind,
    Order,
)
from sim.games.magamance.ids import NO_SAVE, NOBODY, Kind, Skill, Special
from sim.games.magamance.rules import sight
from sim.games.magamance.rules.paces import WALK, charge_range
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import armoured, army, has, on_table, special
from sim.tabletop.geometry import heading, length
from sim.tabletop.rects import nearest_point

SURE_KILL = 0.9  # of a unit's worth, claimed by those who will attack it

_TURNING = 0.6  # the chance that a vehicle leaves its flank open for one more turn


@inline_kernel
def _soon(battle: Battle, mind: Mind, unit: Unit, inches: float) -> float:
    """The share of a post's worth that is left after so long a way."""
    turns = max(inches, 0.0) / mind.arms[unit.number].speed + (unit.planted and inches > 0)
    if not turns:
        return 1.0
    left = clock.turns_left(battle) + 1.5
    return max(1 - turns / left, 0.05) / (1 + mind.stances[unit.side].book.impatience * turns)


@inline_kernel
def unclaimed(arms: Arms) -> float:
    """The share of its worth that is left, once others are all but sure to destroy it."""
    return 1 - 0.8 * min(max(2.5 * arms.claimed - 1.5, 0.0), 1.0)


@inline_kernel
def _propose(
    order: Order,
    merit: float,
    duty: int,
    enemy: Unit,
    output: float,
    post: tuple[float, float, float],
) -> None:
    if merit > order.rank:
        order.rank, order.duty, order.prey, order.output = merit, duty, enemy.number, output
        order.x, order.y, order.radius = post


@kernel
def _flank_post(
    battle: Battle, mind: Mind, unit: Unit, enemy: Unit, facing: int, reach: float
) -> tuple[float, float]:
    """Well inside that arc, on the side that the unit comes from."""
    other = mind.arms[enemy.number]
    own, along_x, along_y = mind.arms[unit.number], other.facing_x, other.facing_y
    left = 1.0 if (own.y - other.y) * along_x - (own.x - other.x) * along_y > 0 else -1.0
    ahead, aside = (-0.9, 0.44 * left) if facing == REAR else (0.25, 0.97 * left)
    away = min(reach, other.rim + 4 + 2.5 * own.depth + own.rim)
    x = other.x + (along_x * ahead - along_y * aside) * away
    y = other.y + (along_y * ahead + along_x * aside) * away
    return nearest_point(battle.table.bounds, x, y, -own.rim)


@inline_kernel
def _facing_seen(enemy: Unit, other: Arms, x: float, y: float) -> int:
    if not (armoured(enemy) and on_table(enemy)):
        return FRONT
    dx, dy = heading(x - other.x, y - other.y)
    ahead = dx * other.facing_x + dy * other.facing_y
    return (ahead < 0.62) + (ahead < -0.78)  # most of the unit must see it


@kernel
def _consider_fire(battle: Battle, mind: Mind, unit: Unit, enemy: Unit, weight: float) -> None:
    own, other, order = mind.arms[unit.number], mind.arms[enemy.number], mind.orders[unit.number]
    duel, book = duel_of(battle, mind, unit, enemy), mind.stances[unit.side].book
    away, seen = length(other.x - own.x, other.y - own.y), _facing_seen(enemy, other, own.x, own.y)
    dark = special(battle, Special.NIGHT) or (battle.night and special(battle, Special.RISING_SUN))
    covered = (
        past_cover(duel, terrain_save(battle, enemy))
        if on_table(enemy) and enemy.shelter < NO_SAVE
        else 1.0
    )
    seen_at_night = (5 + has(unit.any_rules, Skill.NIGHT_VISION)) * battle.laws.base.night_sight
    for facing in range(seen, 3 if armoured(enemy) else 1):
        harm = 0.0
        for number in range(own.tier_count):
            tier = own.tiers[number]
            gain = duel.fire[facing * MAX_TIERS + number] * tier.hits[STILL] * covered
            if not gain:
                continue
            harm += gain
            reach = min(tier.range, seen_at_night) if dark else tier.range
            reach = max(reach * book.closing - 0.7 * own.depth, 1.5) + other.rim + unit.radius
            reach = max(reach - SPILL * (enemy.place == Place.EMBARKED), 1.5)
            output = worth_of(other, harm)
            if weight * output <= order.rank:
                continue
            if facing == seen:
                merit = weight * output * _soon(battle, mind, unit, away - reach)
                _propose(order, merit, Duty.FIGHT, enemy, output, (other.x, other.y, reach))
            else:
                x, y = _flank_post(battle, mind, unit, enemy, facing, reach)
                inches = length(x - own.x, y - own.y)
                merit = weight * output * _soon(battle, mind, unit, inches)
                merit *= _TURNING if inches > own.pace and other.pace else 1.0
                _propose(order, merit, Duty.FLANK, enemy, output, (x, y, 1.0))


@kernel
def _consider_charge(battle: Battle, mind: Mind, unit: Unit, enemy: Unit, weight: float) -> None:
    own, other = mind.arms[unit.number], mind.arms[enemy.number]
    gap = length(other.x - own.x, other.y - own.y) - own.rim - other.rim
    if not (unit.brawler or gap < own.lunge + WALK or not mind.orders[unit.number].rank):
        return
    output = charge_worth(battle, mind, unit, enemy, gap < own.lunge)
    merit = weight * output * _soon(battle, mind, unit, gap - charge_range(unit))
    merit *= 0.6 if other.pace > own.pace and gap > own.lunge and not enemy.brawler else 1.0
    post = (other.x, other.y, own.rim + other.rim + 1.5)
    _propose(mind.orders[unit.number], merit, Duty.ASSAULT, enemy, output, post)


@kernel
def _choose_prey(battle: Battle, mind: Mind, unit: Unit) -> None:
    own, order = mind.arms[unit.number], mind.orders[unit.number]
    order.rank = order.output = order.radius = order.claim = 0.0
    order.duty, order.prey, order.x, order.y = Duty.HIDE, NOBODY, own.x, own.y
    for enemy in army(battle, 1 - unit.side):
        other = mind.arms[enemy.number]
        if in_play(enemy) and (enemy.place != Place.EMBARKED or other.exposure):
            weight = other.exposure if enemy.place else 0.05 + 0.5 * other.presence
            weight *= unclaimed(other)
            if order.asked != Duty.ASSAULT:
                _consider_fire(battle, mind, unit, enemy, weight * (0.4 if enemy.combat else 1.0))
            if unit.kind != Kind.VEHICLE and order.asked != Duty.FIGHT:
                _consider_charge(battle, mind, unit, enemy, weight)
    if order.prey != NOBODY and order.rank > 0.6 * order.output and battle.turn:  # about now
        prey = mind.arms[order.prey]
        order.claim = order.output / (prey.stake + prey.bounty)
        prey.claimed += order.claim
    order.pull = order.output / max(own.speed, WALK)
    if order.prey != NOBODY and not mind.arms[order.prey].exposure:
        order.pull *= 0.3  # it only guesses where that one will come on
    needs_sight = order.duty == Duty.FIGHT and battle.turn > 0 and not own.indirect
    if needs_sight and not sight.sees(battle.table, own.x, own.y, order.x, order.y):
        order.radius = min(order.radius, length(order.x - own.x, order.y - own.y) - own.pace)
        order.pull *= 0.5


@kernel
def share_prey(battle: Battle, mind: Mind, side: int) -> None:
    """A unit thinks again if others, who chose after it, are enough for its prey."""
    for again in range(2):
        for unit in army(battle, side):
            order = mind.orders[unit.number]
            spare = again == 1 and in_play(unit) and order.prey != NOBODY
            spare = spare and mind.arms[order.prey].claimed - order.claim > SURE_KILL
            if spare:
                mind.arms[order.prey].claimed -= order.claim
            if spare or (in_play(unit) and not again):
                _choose_prey(battle, mind, unit)
