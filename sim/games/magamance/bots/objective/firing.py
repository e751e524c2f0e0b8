"""The Shooting phase: who runs, who fires at what and in which order, who goes to ground."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.singles import (
    ALL,
    WIDTH,
    Singles,
    before,
    each,
    lane,
    load,
    sqrt,
    squared,
    store,
    total,
    where,
)
from sim.games.magamance.bots.objective import charging, clock, gunnery, lineup, spots, threat
from sim.games.magamance.bots.objective.arms import (
    RUN,
    body_of,
    in_play,
    next_in_rank,
    size_up,
    size_up_all,
)
from sim.games.magamance.bots.objective.duels import breaks, worth_of
from sim.games.magamance.bots.objective.mind import Duty, Mind, by_size
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.bots.objective.spots import MANNER
from sim.games.magamance.bots.objective.stepping import short_move
from sim.games.magamance.bots.objective.weighing import errand
from sim.games.magamance.ids import NOBODY
from sim.games.magamance.rules import moves, shooting, sight, volleys
from sim.games.magamance.rules.paces import WALK, fleet
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import armoured, army, on_table, rough_gap
from sim.tabletop.geometry import length

_AS_GOOD = 1.0001  # a worth that differs only by rounding
_OPENERS = 2.0  # the rank of those who may spill a transport's passengers, for others to shoot
_HEAVY_FIRST = 1.0  # and of the strongest volleys, whose leavings the weaker ones finish
_BRAWLERS_LAST = 1.4  # who then know what is left to charge
_SILENCED = 0.57  # the share of its worth that a target keeps if it will not fire next turn
_TESTED = 0.75  # or if it must already test its morale
_IN_HAND = 6.4  # a volley now, against ground gained for later ones
_SMOKE = 0.8  # the share of its danger that it hides a vehicle from
_DUCKING = 0.75  # the weight of the turn that going to ground costs


@kernel
def _harms(battle: Battle, mind: Mind, unit: Unit, first: int) -> Singles:
    """Of its fire from where it stands, in the open, on a block of the lineup."""
    body, targets = body_of(battle, unit), mind.lineup
    moved = max(unit.moved, body.moved)
    threat.take_aim(
        mind, unit, ALL * (moved == 0), ALL * (moved <= WALK), ALL * (moved <= 2 * WALK)
    )
    dx, dy = body.x - load(targets.x, first), body.y - load(targets.y, first)
    ahead = dx * load(targets.facing_x, first) + dy * load(targets.facing_y, first)
    return threat.fire_at(
        battle, mind, unit, battle.units[first], True, sqrt(squared(dx, dy)), ahead
    )


@kernel
def _harm(battle: Battle, mind: Mind, unit: Unit, target: Unit) -> float:
    lineup.place(mind, target)
    return lane(_harms(battle, mind, unit, target.number), 0)


@kernel
def _appraise(mind: Mind, enemy: Unit) -> None:
    """As a target, after the volleys so far: fire may also silence a vehicle, or break a squad."""
    arms, book = mind.arms[enemy.number], mind.stances[1 - enemy.side].book
    if on_table(enemy) and arms.planned_might:
        stake = arms.planned_stake * min(arms.might / arms.planned_might, 1.0)
        if armoured(enemy):
            stake *= _SILENCED if arms.firing < 1 else 1.0
            stake += book.suppression * arms.best * arms.firing
        elif 4 * enemy.alive > 3 * enemy.mustered:
            stake *= 1 + book.panic * arms.brittle * breaks(enemy, 0.0)
        elif arms.brittle:
            stake *= _TESTED
        taken = enemy.pinned or enemy.fleeing or arms.charger != NOBODY
        arms.stake = stake * _SILENCED if taken else stake
    lineup.place(mind, enemy)


@kernel
def _best_target(battle: Battle, mind: Mind, unit: Unit, roughly: bool) -> tuple[int, float, float]:
    """Its number and worth, and the next best worth. `roughly`: cover is where it stands."""
    body, own, foes = body_of(battle, unit), mind.arms[unit.number], battle.sides[1 - unit.side]
    best, most, second, targets = NOBODY, 0.0, 0.0, mind.lineup
    targets.all_appeal = 0.0
    for first in range(foes.first, foes.end, WIDTH):
        used = before(foes.end - first) & (load(targets.standing, first) > 0.0)
        harms = _harms(battle, mind, unit, first) if used else each(0.0)
        store(targets.aimed, first, harms)
        store(targets.appeal, first, where(used, lineup.worths_across(targets, first, harms), 0.0))
        targets.all_appeal += total(load(targets.appeal, first))
    while True:  # sight and cover take long to check, so the most promising go first
        number, bound = NOBODY, (second if roughly else most) * _AS_GOOD
        for first in range(foes.first, foes.end, WIDTH):
            slot, appeal = lineup.best_of(load(targets.appeal, first))
            if appeal > bound:
                number, bound = first + slot, appeal
        if number == NOBODY:
            return best, most, second
        enemy, targets.appeal[number] = battle.units[number], 0.0
        if on_table(enemy) and (own.indirect or sight.in_view(battle, body, enemy)):
            save = enemy.shelter if roughly else sight.cover_save(battle, body, enemy)
            harm = targets.aimed[number] * (1 - gunnery.stopped(mind, unit, enemy, save))
            worth = worth_of(mind.arms[number], harm)
            second = max(second, min(worth, most))
            if worth > most:
                best, most = number, worth


@kernel
def _any_target(battle: Battle, unit: Unit) -> int:
    """By the rules' own measure, for a shot that a glance has missed."""
    body, best, least = body_of(battle, unit), NOBODY, 1e9
    longest = max(unit.longest, 2 * WALK)  # pistols are not among its batteries
    for enemy in army(battle, 1 - unit.side):
        away = rough_gap(body, enemy)
        nearer = on_table(enemy) and not enemy.combat and away < min(least, longest)
        if nearer and volleys.could_hurt(battle, unit, enemy):
            best, least = enemy.number, away
    return best


@kernel
def _runs(battle: Battle, mind: Mind, unit: Unit, fire: float) -> bool:
    """If the ground that it gains is worth more than that fire."""
    order, rolls, fire = mind.orders[unit.number], each(0.0), fire * by_size(mind, _IN_HAND, 1.0)
    hunting = Duty.FIGHT <= order.duty <= Duty.FLANK
    if hunting and not in_play(battle.units[order.prey]):
        order.pull = 0.0
    x, y = spots.goal(battle, mind, unit, spots.is_marker_bound(order))
    away = length(x - unit.x, y - unit.y)
    for roll in range(1, 7):
        rolls = where(1 << roll, min(float(roll), away), rolls)
    worths = errand(battle, mind, unit, each(unit.x), each(unit.y), rolls, each(0.0), each(0.0))
    gain = total(worths - lane(worths, 0)) / 6
    eager = gain > fire + 0.5 * order.danger and away > 0.5
    stalked = eager and threat.lurks(battle, mind, unit, x, y)
    if eager and not (order.wary or stalked):
        return moves.run(battle, unit, x, y, MANNER)
    if gain + 0.5 * order.danger <= fire:
        return False
    best, listed = short_move(battle, mind, unit, RUN), mind.spots
    if listed.worth[best] - listed.worth[0] <= fire + 0.01:
        return False
    if stalked and listed.danger[best] < 2 * listed.danger[0] + 0.1 * order.output:  # no farther
        return moves.run(battle, unit, listed.x[best], listed.y[best], MANNER)
    return moves.run(battle, unit, listed.aim_x[best], listed.aim_y[best], MANNER)


@kernel
def _prepare(battle: Battle, mind: Mind, unit: Unit) -> None:
    """A unit with one good target fires before those that have a choice."""
    order = mind.orders[unit.number]
    order.done, order.rank = not shooting.may_fire(battle, unit), -1.0
    if order.done:
        return
    target, most, second = _best_target(battle, mind, unit, True)
    choices = min(mind.lineup.all_appeal / (most + 1e-9), 4.0)
    if shooting.may_pop_smoke(battle, unit):
        fire = most
        if unit.cargo != NOBODY and shooting.may_fire(battle, battle.units[unit.cargo]):
            fire += 0.5 * _best_target(battle, mind, battle.units[unit.cargo], True)[1]
        if _SMOKE * order.danger > fire + 0.02 * mind.arms[unit.number].stake:
            order.done = shooting.pop_smoke(battle, unit)
    if target != NOBODY:
        opens = battle.units[target].cargo != NOBODY
        order.rank = 1 - second / most + _OPENERS * opens + armoured(battle.units[target])
        order.rank += by_size(
            mind, _HEAVY_FIRST * min(most / 50, 2.0) - _BRAWLERS_LAST * unit.brawler, -0.3 * choices
        )


@kernel
def _fire(battle: Battle, mind: Mind, unit: Unit) -> None:
    """Or run, or hold back the guns that would stop a charge."""
    target, worth, _ = _best_target(battle, mind, unit, False)
    may_run = moves.may_run(battle, unit)
    quarry, charge, short = charging.best_charge(
        battle, mind, unit, may_run and fleet(battle, unit)
    )
    if quarry != NOBODY:
        enemy = battle.units[quarry]
        softening = worth_of(mind.arms[quarry], _harm(battle, mind, unit, enemy))
        if charge + softening * (0.7 if unit.brawler else 0.3) >= worth:
            if short > 0 and may_run and fleet(battle, unit):
                moves.run(battle, unit, enemy.x, enemy.y, MANNER)
            elif volleys.could_hurt(battle, unit, enemy):
                shooting.shoot(battle, unit, enemy, volleys.FOR_A_CHARGE)
            return
    if may_run and _runs(battle, mind, unit, worth):
        size_up(battle, mind, unit)
        return
    if target == NOBODY or not volleys.could_hurt(battle, unit, battle.units[target]):
        target = _any_target(battle, unit)
    if target != NOBODY:
        shooting.shoot(battle, unit, battle.units[target], volleys.NONE_HELD)


@kernel
def shooting_phase(battle: Battle, mind: Mind, side: int) -> None:
    """Up to its next volley."""
    if battle.moment.fresh:
        size_up_all(battle, mind)
        for enemy in army(battle, 1 - side):
            _appraise(mind, enemy)
        charging.call_waaagh(battle, mind, side)
        for unit in army(battle, side):
            _prepare(battle, mind, unit)
    else:
        for number in (mind.last_target, mind.last_cargo, mind.last_escort):
            if number != NOBODY:
                size_up(battle, mind, battle.units[number])
                _appraise(mind, battle.units[number])
    while not battle.moment.answered:
        number = next_in_rank(battle, mind, side)
        if number == NOBODY:
            return
        if shooting.may_fire(battle, battle.units[number]):
            _fire(battle, mind, battle.units[number])
    target = battle.units[battle.volley.target]
    mind.last_target, mind.last_cargo, mind.last_escort = target.number, target.cargo, target.escort


@kernel
def _next_turn(battle: Battle, mind: Mind, unit: Unit) -> float:
    """What the unit's next turn is worth: its attack, and the ground that it has to cover."""
    own, order = mind.arms[unit.number], mind.orders[unit.number]
    way = length(order.x - unit.x, order.y - unit.y) - order.radius
    worth = 0.7 * own.best + order.pull * min(max(way, 0.0), own.speed) + 0.1 * order.output
    if not hold.is_there(battle, mind, unit):
        worth += order.prize * (0.3 if clock.sure_turns(battle) > 2 else 0.6)
    return worth * clock.plays_again(battle, unit.side) * _DUCKING


@kernel
def under_fire(battle: Battle, mind: Mind, unit: Unit) -> None:
    """It goes to ground if that saves more than its next turn is worth."""
    firer, own, turn = (
        battle.units[battle.volley.unit],
        mind.arms[unit.number],
        _next_turn(battle, mind, unit),
    )
    if turn > 0.15 * (own.stake + own.bounty):
        return
    size_up(battle, mind, unit)
    size_up(battle, mind, firer)
    harm = 1.5 * _harm(battle, mind, firer, unit)  # others may fire at it too
    if worth_of(own, harm) <= 2 * turn:
        return
    save = sight.cover_save(battle, body_of(battle, firer), unit)
    upright = worth_of(own, harm * (1 - gunnery.stopped(mind, firer, unit, save)))
    prone = worth_of(own, harm * (1 - gunnery.stopped(mind, firer, unit, max(save - 1, 2))))
    if upright - prone > turn:
        shooting.go_to_ground(battle, unit)
