"""Spending a figure's actions, one at a time, on what it means to do."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.intrinsics import clear
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective import (
    chores,
    groups,
    routes,
    scouting,
    survey,
    targets,
    tasks,
    walls,
    ways,
    weighing,
)
from sim.games.warzone.bots.objective.goals import airlift, demolition, escort, loot
from sim.games.warzone.bots.objective.knowledge import is_personality, is_precious
from sim.games.warzone.bots.objective.mind import Mind, Role
from sim.games.warzone.bots.objective.roles import brawl, rearguard
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.battle import melee, moves, reactions, shooting
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import beyond_command, command_distance
from sim.games.warzone.rules.battle.victory import barricades, objects
from sim.games.warzone.rules.battle.victory.common import tokens
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.games.warzone.rules.figures import apart, present
from sim.tabletop import ground
from sim.tabletop.crowd import around
from sim.tabletop.geometry import bearing, heading, length, within

_QUICK_KILL = 0.3  # the chance with each blow, from which it finishes a fight before it goes on
_WORTH_A_STEP = 0.1  # of a move
_FAR_BETTER = 3.0  # times a blow, for a shot that is worth leaving a melee for


@inline_kernel
def _is_settled(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """Whether it can do without looking for a better spot, which is most of a player's work.

    One who lies where it has a target stays there. One who found nothing better last turn looks
    again every other turn.
    """
    foes, task, habit = mind.foes, mind.task, mind.posts[figure.number]
    if task.careful or task.ahead or task.pressing or battle.go.astray or foes.nearest == NOBODY:
        return False
    speed = foes.paces[foes.nearest] * foes.actions[foes.nearest]
    has_target = mind.shot.target != NOBODY
    unchanged = habit.stayed == battle.field.turn - 1 and habit.had_target == has_target
    unchanged &= task.pull <= 1.5 * habit.pull
    snug = figure.down and has_target and not task.pull
    return (snug or unchanged) and not groups.is_near(foes, figure, speed)


@kernel
def _think(battle: Battle, mind: Mind, figure: Figure) -> None:
    mind.shot.fresh, mind.shot.target, mind.shot.value = False, NOBODY, 0.0
    brawls = tasks.brawls(battle, mind, figure)
    if not brawls:
        groups.look_around(battle, mind, figure)
        targets.choose(battle, mind, figure)
    tasks.set_task(battle, mind, figure)
    unit = battle.field.units[figure.unit]
    if mind.task.fenced:
        moves.keep_within(battle, unit, mind.task.fence)
    else:
        moves.roam(unit)
    if brawls or battle.go.foe != NOBODY or _is_settled(battle, mind, figure):
        weighing.stay(mind, figure)
        clear(mind.here)
    else:
        weighing.weigh(battle, mind, figure)
        habit, still = mind.posts[figure.number], not mind.intent.moves
        habit.stayed, habit.pull = battle.field.turn if still else NOBODY, mind.task.pull
        habit.had_target = mind.shot.target != NOBODY


@kernel
def _in_melee(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """It fights on, unless it has somewhere better to be or can do nothing here."""
    field, task, best, most = battle.field, mind.task, battle.go.foe, 0.0
    for index in range(around(field.crowd, figure.x, figure.y, footing.IN_CONTACT)):
        other = field.figures[field.crowd.found[index]]
        if melee.may_strike(battle, figure, other):
            worth = targets.blow_worth(battle, mind, figure, other, False)
            best, most = other.number if worth > most else best, max(worth, most)
    foe = field.figures[best]
    if figure.down and figure.actions:
        return moves.stand(battle, figure)
    arrived = within(task.x - figure.x, task.y - figure.y, task.stop + CONTACT)
    bound = task.pull > 0 and not arrived and (task.pressing or not most)
    slow = most < _QUICK_KILL * mind.worths[best] * foe.wounds or is_precious(battle, figure)
    if bound and slow and melee.break_off(battle, figure, task.x, task.y):
        return True
    shot = lanes.lane(armed.harm_of(field, mind.arms[figure.number], figure, foe.armour, 0.0), 0)
    leaves = figure.actions > 1 and shot * mind.worths[best] > _FAR_BETTER * most
    leaves |= task.ahead > 0 and not most
    leaves &= not (task.rooted or mind.orders[figure.unit].role == Role.REARGUARD)
    leaves |= bound and not most and mind.orders[figure.unit].role == Role.RUSH
    away_x, away_y = 4 * figure.x - 3 * foe.x, 4 * figure.y - 3 * foe.y
    return (leaves and melee.break_off(battle, figure, away_x, away_y)) or melee.strike(
        battle, figure, foe
    )


@kernel
def _serve_the_objective(battle: Battle, mind: Mind, figure: Figure) -> bool:
    victory, partner = battle.terms.victory, mind.task.partner
    if victory == Victory.DEMOLITION:
        return demolition.act(battle, mind, figure)
    if victory == Victory.AIRLIFT:
        return airlift.act(battle, mind, figure)
    if not objects.in_play(battle):
        return False
    keen = victory != Victory.LOOT or loot.worth_taking(battle, mind, figure)
    for token in tokens(battle):
        hands_over = token.carrier == figure.number and partner != NOBODY
        done = hands_over and objects.pass_on(battle, figure, token, battle.field.figures[partner])
        if done or (
            keen and objects.may_take(battle, figure, token) and objects.take(battle, figure, token)
        ):
            mind.rethink = True
            return True
    return False


@kernel
def _sidestep(battle: Battle, figure: Figure, x: float, y: float, stop: float) -> bool:
    """For one that the game rests on, when its own friends leave it no room ahead."""
    if not is_precious(battle, figure) or within(x - figure.x, y - figure.y, stop + 2 * CONTACT):
        return False
    dx, dy = heading(x - figure.x, y - figure.y)
    for degrees in (45, 315, 90, 270, 135, 225):
        cosine, sine = bearing(degrees)
        to_x = figure.x + (dx * cosine - dy * sine) * figure.move
        if moves.move(battle, figure, to_x, figure.y + (dx * sine + dy * cosine) * figure.move):
            return True
    return False


@kernel
def _share_in_command(battle: Battle, figure: Figure, x: float, y: float, stop: float) -> float:
    """Of a move, for one who would go on: from the very limit of command, it gets one more."""
    to_x, to_y, legal = moves.destination(battle, figure, x, y, stop)
    if battle.go.astray or not (legal and beyond_command(battle, figure, to_x, to_y)):
        return 1.0
    chief = battle.field.figures[battle.commander]
    now, then = apart(chief, figure), length(chief.x - to_x, chief.y - to_y)
    share = (command_distance(battle, battle.field.laws.combat.command) - 0.02 - now) / (then - now)
    return share if share > _WORTH_A_STEP else 1.0


@kernel
def _walk(battle: Battle, mind: Mind, figure: Figure) -> bool:
    field, intent = battle.field, mind.intent
    if figure.down and not intent.crawls:
        return moves.stand(battle, figure)
    if intent.victim != NOBODY:
        victim = field.figures[intent.victim]
        if not present(victim) or melee.charge(battle, figure, victim):
            intent.moves, mind.rethink = 0, True
            return present(victim) or battle.go.charged
    x, y, stop = intent.x, intent.y, intent.stop
    if is_personality(battle, figure) and not escort.may_walk_on(battle, mind, figure):
        return False
    if (
        mind.task.pull
        and x == mind.task.x
        and y == mind.task.y
        and (battle.gate_count or mind.task.careful)
    ):
        if not battle.go.moved:
            ways.choose_way(battle, mind, figure)
        if mind.task.gate != NOBODY and barricades.pull(
            battle, figure, battle.gates[mind.task.gate]
        ):
            return True
        x, y, stop = ways.next_point(battle, mind, figure)
    if mind.task.rooted and mind.task.pressing:
        x, y, stop = routes.past_friends(battle, mind.route, figure, x, y, stop)
    share = (
        _share_in_command(battle, figure, x, y, stop)
        if mind.task.alone and intent.moves > 1
        else 1.0
    )
    moved = moves.move(battle, figure, x, y, stop, share)
    stays = mind.task.alone or (battle.go.moved and mind.task.pressing)
    if not moved and battle.go.astray and not stays:
        chief = field.figures[battle.commander]
        moved = moves.move(battle, figure, chief.x, chief.y, 2 * CONTACT)
    if not moved:
        if within(x - figure.x, y - figure.y, stop + 0.2):
            return False
        return walls.clear_the_way(battle, figure) or _sidestep(battle, figure, x, y, stop)
    targets.look_again(battle, mind, figure)
    intent.moves -= 1
    # Ground can be slower than it looked, and getting there was the point.
    short = not within(intent.x - figure.x, intent.y - figure.y, intent.stop + 0.06)
    intent.moves = max(intent.moves, short and mind.task.pressing) * short
    return True


@kernel
def _shoot(battle: Battle, mind: Mind, figure: Figure, actions: int) -> bool:
    """`actions`: how many it has for that, with this one."""
    field, shot = battle.field, mind.shot
    targets.choose(battle, mind, figure)
    if shot.target == NOBODY:
        return False
    target = field.figures[shot.target]
    weapon = shooting.weapon_in(battle, figure, shot.hand)
    if actions > 1 and battle.go.aimed != target.number + 1:
        aimed = armed.chance(shot.score + field.laws.combat.aim)
        if aimed > armed.chance(shot.score) * (1 if weapon.once_a_turn else 2):
            return shooting.aim(battle, figure, target)
    shot.fresh = not (
        weapon.once_a_turn or weapon.flame or weapon.blast or field.laws.misfires.jams_from
    )
    return shooting.shoot(battle, figure, target, shot.hand)


@kernel
def _follow_intent(battle: Battle, mind: Mind, figure: Figure) -> bool:
    intent = mind.intent
    if intent.shots_first:
        intent.shots_first -= 1
        if _shoot(battle, mind, figure, intent.shots_first + 1):
            return True
        intent.shots_first = 0
    if intent.moves:
        if _walk(battle, mind, figure):
            return True
        intent.moves = 0
    if intent.returns and not figure.actions:
        return moves.move(battle, figure, intent.from_x, intent.from_y)
    if moves.go_prone(battle, figure) if intent.lies else moves.stand(battle, figure):
        return True
    if _shoot(battle, mind, figure, figure.actions + 1 - intent.returns):
        return True
    if intent.returns:
        intent.returns = False
        return moves.move(battle, figure, intent.from_x, intent.from_y)
    return False


@inline_kernel
def _find_the_enemy(battle: Battle, mind: Mind, figure: Figure) -> bool:
    if mind.task.pressing or mind.task.ahead:
        return False
    if battle.field.laws.dark and battle.kits[figure.number].flares:
        return scouting.fire_flare(battle, mind, figure)
    return (
        battle.hiding > 0
        and mind.shot.target == NOBODY
        and not mind.intent.moves
        and scouting.spot(battle, mind, figure)
    )


@kernel
def _pass_the_time(battle: Battle, mind: Mind, figure: Figure) -> None:
    stance = mind.stances[figure.side]
    if figure.ground & ground.ROOFED and stance.surviving and walls.shut_the_door(battle, figure):
        return
    if figure.actions and stance.pressure > 0.5 and walls.breach(battle, mind, figure):
        targets.look_again(battle, mind, figure)
    elif stance.doctrine.waits and mind.arms[figure.number].reach:
        reactions.wait(battle, figure)


@part_kernel
def act(battle: Battle, mind: Mind, figure: Figure) -> None:
    if battle.place.fresh or mind.rethink:
        mind.rethink = False
        _think(battle, mind, figure)
    if battle.go.foe != NOBODY:
        mind.rethink = not mind.task.brawls
        _in_melee(battle, mind, figure)
    elif _serve_the_objective(battle, mind, figure):
        pass
    elif mind.task.brawls:
        brawl.act(battle, mind, figure)
    elif mind.orders[figure.unit].role == Role.REARGUARD and rearguard.tie_down(
        battle, mind, figure
    ):
        mind.rethink = True
    elif _find_the_enemy(battle, mind, figure):
        survey.list_targets(battle, mind, figure.side)
        mind.rethink = True
    elif not (chores.do_chores(battle, mind, figure) or _follow_intent(battle, mind, figure)):
        _pass_the_time(battle, mind, figure)


@kernel
def react(battle: Battle, mind: Mind, watcher: Figure, mover: Figure) -> None:
    """The acting side's own list of targets may be in mind, so the mover is priced for a moment."""
    shot, held = mind.answer, mind.worths[mover.number]
    shot.target, shot.value, mind.worths[mover.number] = NOBODY, 0.0, 1.0
    targets.consider(battle, mind, watcher, mover, shot)
    blow = targets.blow_worth(battle, mind, watcher, mover, True)
    mind.worths[mover.number] = held
    free = not (mind.orders[watcher.unit].fenced or mind.posts[watcher.number].given)
    free &= mind.orders[watcher.unit].role <= Role.FLANK
    charges = free and blow * mind.stances[watcher.side].doctrine.charge > 1.5 * shot.value
    if not (charges and melee.charge(battle, watcher, mover)) and shot.target != NOBODY:
        shooting.shoot(battle, watcher, mover, shot.hand)
