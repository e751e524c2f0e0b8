"""`assault` and `flank`: close to the range of the side's plan, and take losses to get there."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.objective import dash
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.arms import chance, harm_of, pierce, reach_of
from sim.games.warzone.bots.objective.forecast import harm_at
from sim.games.warzone.bots.objective.knowledge import known, turns_left
from sim.games.warzone.bots.objective.mind import NEVER, Mind, Role
from sim.games.warzone.bots.objective.roles.fight import face_enemy, punch
from sim.games.warzone.keys.base import BANDS
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle import shooting
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.games.warzone.rules.figures import able, everyone, members
from sim.tabletop.estimates import load
from sim.tabletop.geometry import heading, length
from sim.tabletop.rects import nearest_point

_IDLE = 0.25  # of its best, that a unit does where it is
_TO_FIGHT = 0.7  # turns that it keeps in hand, besides the walk
_DEADLY = 0.8  # wounds in a turn
_WORTH_A_DETOUR = 0.7  # of the wounds on the straight way
_PATIENCE = 8  # turns
_WARY, _CREEPS = 30.0, 0.02  # of its cost: the worth of its life, and of a pas
_WIDE = 7.0  # pas to one side of the enemy, for a unit that goes round


@kernel
def set_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    stance, task, orders = mind.stances[figure.side], mind.task, mind.orders[figure.unit]
    if not face_enemy(battle, mind, figure):
        return
    task.life /= stance.doctrine.boldness
    reach = reach_of(battle.field, mind.arms[figure.number], figure)
    if mind.shot.target != NOBODY:
        task.stop = max(min(stance.range, reach - 0.5, stance.doctrine.range), task.stop)
    # Each move made now leaves one more action for when it is there.
    task.pull = (stance.doctrine.drive + stance.pressure**2) * punch(battle, mind, figure)
    task.pull *= (1 + stance.quiet) if turns_left(battle) else 0.01
    if orders.bends:
        task.x, task.y, task.stop = orders.by.x, orders.by.y, 0.0
    elif orders.role == Role.FLANK and length(task.x - figure.x, task.y - figure.y) > 2 * _WIDE:
        dx, dy = heading(task.x - orders.area.x, task.y - orders.area.y)
        wide = _WIDE if dy * (figure.x - task.x) > dx * (figure.y - task.y) else -_WIDE
        task.x, task.y = nearest_point(
            battle.field.table.bounds, task.x + dy * wide, task.y - dx * wide
        )
        task.stop = _WIDE / 2


@kernel
def _turns_to_kill(battle: Battle, side: int, enemy: Figure) -> float:
    """For those of the side who have a shot at it now."""
    field, wounds = battle.field, 1e-6
    for figure in troops(battle, battle.sides[side]):
        score = shooting.score(battle, figure, enemy, 0) if able(figure) else shooting.NO_SHOT
        if score != shooting.NO_SHOT:
            weapon = shooting.weapon_in(battle, figure, 0)
            hits = chance(score) * weapon.shots * (1 if weapon.once_a_turn else figure.full_actions)
            wounds += hits * pierce(field, enemy.armour, weapon.damage)
    return enemy.wounds / wounds


@kernel
def guns_will_do(battle: Battle, mind: Mind, side: int) -> bool:
    """Whether the side's fire will soon have silenced half of an enemy that is deadly up close."""
    field, turns, fire, silenced = battle.field, min(turns_left(battle), _PATIENCE) * 1.0, 0.0, 0.0
    for enemy in everyone(field):
        if enemy.side != side and known(battle, enemy):
            harm = harm_of(field, mind.arms[enemy.number], enemy, mind.own.weakest, 0.0)
            wounds = lanes.greatest(harm) * enemy.full_actions
            fire, needed = fire + wounds, NEVER
            if wounds > _DEADLY:
                needed = _turns_to_kill(battle, side, enemy)
            if needed <= turns:
                turns, silenced = turns - needed, silenced + wounds
    return silenced > 0.45 * fire


@kernel
def wait_for_the_guns(battle: Battle, mind: Mind, side: int) -> None:
    """One who must close keeps out of fire while others kill what it fears, if time allows."""
    field, stance = battle.field, mind.stances[side]
    if not guns_will_do(battle, mind, side):
        return
    for figure in troops(battle, battle.sides[side]):
        stock, post = mind.stocks[figure.unit], mind.posts[figure.number]
        if able(figure) and given.is_free(mind, figure.unit):
            harm = harm_of(
                field, mind.arms[figure.number], figure, stance.their_armour, stance.their_guard
            )
            idle = harm_at(harm, min(stock.gap, BANDS[2])) < _IDLE * lanes.greatest(harm)
            post.held = idle and 1 < stock.gap / stock.speed < turns_left(battle) - _TO_FIGHT
        if post.held and figure.number == stock.chief:
            mind.orders[figure.unit].urgency = given.LAST


@kernel
def hold_back(battle: Battle, mind: Mind, figure: Figure) -> None:
    """It comes as near as is safe, unless its own squad is doing the shooting."""
    cost, all_held = battle.kits[figure.number].cost, True
    for mate in members(battle.field, battle.field.units[figure.unit]):
        all_held &= mind.posts[mate.number].held or not able(mate)
    if face_enemy(battle, mind, figure):
        mind.task.life, mind.task.pull = mind.task.life + _WARY * cost, _CREEPS * cost * all_held


@kernel
def find_ways_in(battle: Battle, mind: Mind, side: int) -> None:
    """Round the enemy's field of fire, for a unit that can do nothing from afar."""
    field, stance = battle.field, mind.stances[side]
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        stock, orders = mind.stocks[number], mind.orders[number]
        enemy = given.nearest_enemy_unit(battle, mind, side, stock.x, stock.y)
        harm = load(stock.harm, 0)
        idle = harm_at(harm, min(stock.gap, BANDS[2])) < _IDLE * lanes.greatest(harm)
        if (
            orders.role == Role.ASSAULT
            and idle
            and stock.chief != NOBODY
            and enemy != NOBODY
            and orders.prey == stance.quarry == NOBODY
        ):
            near = max(min(stance.range, BANDS[0]) * 0.7, 2 * CONTACT)
            area = given.around(mind, mind.stocks[enemy].x, mind.stocks[enemy].y, near)
            turns = turns_left(battle) - _TO_FIGHT
            wounds = dash.bend_the_route(
                battle, mind, field.figures[stock.chief], area, turns, True
            )
            orders.bends &= wounds < _WORTH_A_DETOUR * mind.trail.straight
            screened = not (wounds and stock.sees)  # it keeps to the side that it has weighed
            if screened and not orders.bends and mind.trail.pas > stock.speed:
                orders.bends, orders.by.x, orders.by.y = True, mind.trail.end.x, mind.trail.end.y


@kernel
def split_up(battle: Battle, mind: Mind, side: int) -> None:
    """One unit for each enemy unit, where there is no time to go from one to the next."""
    own = battle.sides[side]
    if battle.terms.victory == Victory.ASSASSINATION:
        return
    for theirs in range(battle.field.unit_count):
        prey, hunter, least = mind.stocks[theirs], NOBODY, NEVER
        if own.first_unit <= theirs < own.end_unit or prey.chief == NOBODY:
            continue
        apart = 2 * length(prey.x - mind.enemy.x, prey.y - mind.enemy.y)
        if (mind.gap + apart) / mind.own.speed < turns_left(battle) or apart < mind.own.speed:
            continue
        for number in range(own.first_unit, own.end_unit):
            stock, orders = mind.stocks[number], mind.orders[number]
            away = length(stock.x - prey.x, stock.y - prey.y)
            free = stock.chief != NOBODY and orders.role == Role.ASSAULT and orders.prey == NOBODY
            hunter, least = (number, away) if free and away < least else (hunter, least)
        if hunter != NOBODY:
            mind.orders[hunter].prey = prey.chief
