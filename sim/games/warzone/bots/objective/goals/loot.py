"""`loot`: pick up what lies near when it is worth more than a shot, and bring it home in time."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import dash, trails
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.arms import chance, pace_of
from sim.games.warzone.bots.objective.forecast import harm_at
from sim.games.warzone.bots.objective.goals.bounties import A_D20
from sim.games.warzone.bots.objective.knowledge import turns_left
from sim.games.warzone.bots.objective.mind import Mind, Plan, Role
from sim.games.warzone.keys.scenarios import PlunderScore
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import beyond_command
from sim.games.warzone.rules.battle.victory import objects
from sim.games.warzone.rules.battle.victory.common import tokens
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.games.warzone.rules.figures import members
from sim.tabletop.estimates import load
from sim.tabletop.geometry import length
from sim.tabletop.rects import distance_to, nearest_point

_TO_GET_AWAY = 1.5  # turns
_CLAIMED = 8.0  # pas that it goes farther, for an object that no other unit is going for


@inline_kernel
def _worth(battle: Battle, mind: Mind, figure: Figure) -> float:
    """Of one more object. Where kills score nothing, it is all that counts."""
    numbers, rulings = battle.terms.objects, battle.field.laws.rulings
    worth = A_D20 * (numbers.home_points if turns_left(battle) > 2 else numbers.held_points)
    no_kills = (
        rulings.plunder_score == PlunderScore.OBJECTS or mind.stances[figure.side].hopes < 0.01
    )
    only = 4 if no_kills else 1
    return worth * only * mind.stances[figure.side].doctrine.greed


@kernel
def _goes_home(battle: Battle, mind: Mind, number: int, nothing_left: bool) -> bool:
    """When it is time, if what its objects gain there is worth the fire that the walk costs."""
    unit, stock, numbers, carried = (
        battle.field.units[number],
        mind.stocks[number],
        battle.terms.objects,
        0,
    )
    for figure in members(battle.field, unit):
        carried += battle.kits[figure.number].objects
    stance, left = mind.stances[unit.side], turns_left(battle)
    turns = (
        distance_to(objects.home(battle, unit.side, stock.x, stock.y), stock.x, stock.y)
        / stock.speed
    )
    gain = carried * A_D20 * (numbers.home_points - numbers.held_points) * stance.doctrine.greed
    fire = harm_at(load(stock.harm, 0), stock.gap) * stock.sees * stance.their_wound
    return turns < left + 1 and (turns + 1.2 > left or nothing_left) and gain > fire * turns


@kernel
def plan(battle: Battle, mind: Mind, side: int) -> None:
    own, stance = battle.sides[side], mind.stances[side]
    for token in tokens(battle):
        mind.ranks[token.number] = 0.0
    # A few figures that are ahead add to a lead that dice will decide, but only where it is safe.
    wary, rushes = stance.surviving and mind.own.few, False
    for number in range(own.first_unit, own.end_unit):
        stock, orders = mind.stocks[number], mind.orders[number]
        if stock.chief == NOBODY:
            continue
        best, least = NOBODY, stock.speed * (turns_left(battle) + 1)
        chief = battle.field.figures[stock.chief]
        if wary:
            dash.size_up_enemy(battle, mind, chief)
        for token in tokens(battle):
            away = length(token.x - stock.x, token.y - stock.y) + mind.ranks[token.number]
            if not (objects.is_loose(token, side) and away < least):
                continue
            turns = away / stock.speed + _TO_GET_AWAY
            if not (wary and trails.danger_at(battle, mind, chief, token.x, token.y, turns) > 0):
                best, least = token.number, away
        if _goes_home(battle, mind, number, best == NOBODY):
            home = objects.home(battle, side, stock.x, stock.y)
            given.send(orders, Role.RUSH, home, battle.terms.deadline, False)
        elif best != NOBODY:
            rushes = True
            mind.ranks[best] += _CLAIMED
            area = given.around(mind, battle.tokens[best].x, battle.tokens[best].y, 2.0)
            last_chance = not stance.leading and least > stock.speed * (turns_left(battle) - 1)
            given.send(
                orders,
                Role.RUSH,
                area,
                0,
                stance.asked == Plan.RUSH or (last_chance and stance.hopes < 0.05),
            )
    stance.plan = Plan.RUSH if wary and rushes else stance.plan


@kernel
def adjust_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    task, pace = mind.task, pace_of(battle.field, figure)
    carried = battle.kits[figure.number].objects
    task.life += carried * _worth(battle, mind, figure)
    if task.pressing or task.ahead:
        return
    best, least = (
        NOBODY,
        CONTACT + pace * (figure.actions + 1 - figure.down + (turns_left(battle) > 0)),
    )
    for token in tokens(battle):
        away = length(token.x - figure.x, token.y - figure.y)
        near = away < least and objects.is_loose(token, figure.side)
        if near and not beyond_command(battle, figure, token.x, token.y):
            best, least = token.number, away
    home = objects.home(battle, figure.side, figure.x, figure.y)
    if best != NOBODY:
        tries = 1 / chance(figure.leadership)
        task.x, task.y, task.stop = battle.tokens[best].x, battle.tokens[best].y, 0.95 * CONTACT
        last_step = 0.2 / max(least - task.stop, 0.1)  # however short, it is worth making
        task.pull = _worth(battle, mind, figure) * max(0.5 / (least + pace * tries), last_step)
    elif carried and mind.orders[figure.unit].due:
        task.x, task.y = nearest_point(home, figure.x, figure.y, -0.1)
        task.stop, task.pull = 0.0, max(task.pull, carried * _worth(battle, mind, figure) / 20)


@kernel
def worth_taking(battle: Battle, mind: Mind, figure: Figure) -> bool:
    return _worth(battle, mind, figure) * chance(figure.leadership) > mind.shot.value
