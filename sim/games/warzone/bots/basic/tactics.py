"""What a figure does with one action, given its side's doctrine and its unit's errand."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.games.warzone.bots.basic import errands, support, targets
from sim.games.warzone.bots.basic.memory import Memory, Task
from sim.games.warzone.bots.basic.shelter import better_cover, cover_ahead
from sim.games.warzone.bots.basic.targets import reach
from sim.games.warzone.bots.basic.walking import away_from, go, go_into
from sim.games.warzone.keys.base import BANDS, OUT_OF_RANGE
from sim.games.warzone.rules import attacks, footing, sight
from sim.games.warzone.rules.battle import doors, melee, moves, pieces, reactions, shooting
from sim.games.warzone.rules.battle.state import FAR, UNFINISHED, Battle
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import apart, pace
from sim.tabletop import ground
from sim.tabletop.geometry import within
from sim.tabletop.rects import distance_to, nearest_point
from sim.tabletop.table import NO_PIECE

_UNDER_THREAT = 30  # pas
_DECISIVE = 5  # the score to hit that it closes for, in a game that drags on


@part_kernel
def act(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """Use the action in hand. False if the figure has nothing more to do this turn."""
    field = battle.field
    if battle.go.foe != NOBODY:
        return _in_melee(battle, memory, figure, field.figures[battle.go.foe])
    if battle.go.astray:
        chief = field.figures[battle.commander]
        moved = moves.move(battle, figure, chief.x, chief.y, 2 * CONTACT)
        return moved or _force_a_way(battle, memory, figure)
    if errands.play_part(battle, memory, figure):
        return True
    if figure.number + 1 == field.ward:
        return False
    if memory.errand.rush and _advance(battle, memory, figure, NOBODY):
        return True

    number = targets.nearest_enemy(battle, memory, figure)
    if number == NOBODY:
        return _advance(battle, memory, figure, NOBODY) or _face_markers(battle, memory, figure)
    enemy = field.figures[number]
    return _support(battle, memory, figure, enemy) or _fight(battle, memory, figure, enemy)


@kernel
def _face_markers(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """With no enemy in view, a marker stands for one."""
    x, y, distance = targets.nearest_marker(battle, figure)
    if distance == FAR:
        return False
    if memory.errand.task != Task.HOLD and go(battle, memory, figure, x, y, 2 * CONTACT):
        return True
    waits = battle.sides[figure.side].doctrine.waits and figure.weapon > 0
    return waits and reactions.wait(battle, figure)


@kernel
def _force_a_way(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """After a move that got nowhere: through a door, or a building that has no way round."""
    if battle.field.barred_by == NO_PIECE:
        return False
    piece, memory.shot.stale = battle.field.table.pieces[battle.field.barred_by], True
    if doors.open_door(battle, figure, piece):
        return True
    in_the_way = piece.traits & ground.SOLID > 0 or doors.is_shut(piece)
    return in_the_way and pieces.attack_piece(battle, figure, piece)


@kernel
def _in_melee(battle: Battle, memory: Memory, figure: Figure, foe: Figure) -> bool:
    """It fights on, unless it has something better to get away with."""
    ward = figure.number + 1 == battle.field.ward
    if (ward or battle.kits[figure.number].objects > 0) and memory.errand.pressing:
        x, y = nearest_point(memory.errand.area, figure.x, figure.y, -0.25)
        if not melee.may_break_off(battle, figure, x, y):
            x, y = away_from(figure, foe)
        if melee.break_off(battle, figure, x, y):
            return True
    memory.shot.stale = True
    return not ward and melee.strike(battle, figure, foe)


@kernel
def _support(battle: Battle, memory: Memory, figure: Figure, enemy: Figure) -> bool:
    kit, unit = battle.kits[figure.number], battle.field.units[figure.unit]
    return (
        (kit.officer and support.give_order(battle, figure, enemy))
        or (figure.medic and support.give_first_aid(battle, memory, figure))
        or (battle.field.laws.climate.level > 0 and support.free_ally(battle, memory, figure))
        or (unit.needy and support.carry_fainted(battle, figure))
        or (kit.mine > 0 and support.lay_mine(battle, memory, figure, enemy))
    )


@kernel
def _fight(battle: Battle, memory: Memory, figure: Figure, enemy: Figure) -> bool:
    field, shot, doctrine = battle.field, memory.shot, battle.sides[figure.side].doctrine
    targets.choose(battle, memory, figure)
    if melee.within_charge(battle, figure, enemy) and not memory.doing.rooted:
        better = doctrine.charge * targets.blow_value(battle, memory, figure, enemy) > shot.value
        if better and melee.charge(battle, figure, enemy):
            return True
    if shot.target == NOBODY:
        return _without_a_shot(battle, memory, figure, enemy)

    target, weapon = field.figures[shot.target], shooting.weapon_in(battle, figure, shot.hand)
    if figure.actions and not battle.go.aimed:  # its last action is always a shot
        closing = memory.errand.task != Task.HOLD and not memory.errand.tight
        closing = closing and _gains_by_closing(battle, memory, figure)
        steady = field.units[figure.unit].morale == Morale.STEADY
        if closing and steady and go(battle, memory, figure, target.x, target.y, 2 * CONTACT):
            return True
        if not closing and _take_cover(battle, memory, figure, target):
            return True
        aimed = targets.chance(shot.score + field.laws.combat.aim)
        if aimed > targets.chance(shot.score) * (1 if weapon.once_a_turn else 2):
            return shooting.aim(battle, figure, target)
    shot.stale = weapon.flame or weapon.blast > 0
    return shooting.shoot(battle, figure, target, shot.hand)


@kernel
def react(battle: Battle, memory: Memory, watcher: Figure, mover: Figure) -> None:
    """With a shot, or with a countercharge if it holds no post and that is worth more."""
    shot, doctrine = memory.reaction, battle.sides[watcher.side].doctrine
    targets.forget(shot)
    targets.consider(battle, memory, shot, watcher, mover)
    counters = (
        not battle.field.units[watcher.unit].fenced
        and melee.within_charge(battle, watcher, mover)
        and doctrine.charge * targets.blow_value(battle, memory, watcher, mover) > shot.value
    )
    if not (counters and melee.charge(battle, watcher, mover)) and shot.target != NOBODY:
        shooting.shoot(battle, watcher, mover, shot.hand)


@inline_kernel
def _dragging(battle: Battle) -> bool:
    return battle.terms.at_deadline == UNFINISHED and 3 * battle.field.turn > battle.terms.deadline


@kernel
def _can_answer(battle: Battle, memory: Memory, figure: Figure, number: int) -> bool:
    """Whether an enemy that outranges it, or will not come, can be shot from the area it holds."""
    enemy = battle.field.figures[number]
    outranged = reach(battle, enemy) >= apart(figure, enemy) > reach(battle, figure)
    in_reach = distance_to(memory.errand.area, enemy.x, enemy.y) < reach(battle, figure)
    return in_reach and (outranged or _dragging(battle))


@kernel
def _advance(battle: Battle, memory: Memory, figure: Figure, enemy: int) -> bool:
    """One move toward the errand's area, or with none, toward the enemy."""
    field, errand = battle.field, memory.errand
    if field.units[figure.unit].morale != Morale.STEADY:
        return False
    field.barred_by = NO_PIECE
    if not _arrived(battle, memory, figure):
        moved = go_into(battle, memory, figure, errand.area)
    elif enemy != NOBODY and (
        errand.task != Task.HOLD or _can_answer(battle, memory, figure, enemy)
    ):
        x, y = field.figures[enemy].x, field.figures[enemy].y
        moved = go(battle, memory, figure, x, y, 2 * CONTACT)
        near = not (moved or memory.doing.rooted) and within(
            x - figure.x, y - figure.y, 3 * CONTACT
        )
        if near and not sight.clear_line(field, figure.x, figure.y, x, y):  # a wall parts them
            moved = moves.move(battle, figure, x, y, 2 * CONTACT)
    else:
        return False
    return moved or _force_a_way(battle, memory, figure)


@kernel
def _take_cover(battle: Battle, memory: Memory, figure: Figure, threat: Figure) -> bool:
    field, doing = battle.field, memory.doing
    moves_left = min(
        battle.sides[figure.side].doctrine.cover_moves - doing.cover_moves, figure.actions + 1
    )
    harmless = not threat.weapon or apart(figure, threat) > _UNDER_THREAT
    if moves_left <= 0 or harmless or figure.undead or doing.rooted or memory.errand.tight:
        return False
    pas = footing.stride(field, figure, pace(field, figure)) * moves_left
    x, y, found = better_cover(battle, figure, threat, pas)
    found = found and moves.move(battle, figure, x, y)
    doing.cover_moves += 1 if found else moves_left
    return found


@kernel
def _gains_by_closing(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """Whether its doctrine wants it nearer, and nearer would be better."""
    field, shot, doctrine = battle.field, memory.shot, battle.sides[figure.side].doctrine
    least = max(doctrine.least_score, _DECISIVE * _dragging(battle))
    if shot.distance <= doctrine.range and shot.score >= least:
        return False
    weapon, target = shooting.weapon_in(battle, figure, shot.hand), field.figures[shot.target]
    now = attacks.score_to_hit(field, figure, weapon, shot.distance)
    for end in BANDS:
        nearer = end < shot.distance and attacks.band_modifier(weapon, end) != OUT_OF_RANGE
        if nearer and attacks.score_to_hit(field, figure, weapon, end) > now:
            return True
    return doctrine.charge * targets.blow_value(battle, memory, figure, target) > shot.value


@kernel
def _press_on(battle: Battle, memory: Memory, figure: Figure, enemy: Figure) -> bool:
    """With nothing to shoot at: go on, in the way that the doctrine has."""
    field, errand, doctrine = battle.field, memory.errand, battle.sides[figure.side].doctrine
    pas = footing.stride(field, figure, pace(field, figure))
    danger = reach(battle, enemy) + 2 * enemy.move
    if (
        doctrine.bounds
        and not (errand.tight or errand.race)
        and figure.weapon
        and not figure.actions
        and apart(figure, enemy) - pas <= danger
    ):
        # This move would leave it no action to shoot with, so it is only worth making into cover.
        x, y, found = cover_ahead(battle, figure, enemy, pas)
        steady = field.units[figure.unit].morale == Morale.STEADY and not memory.doing.rooted
        if found and steady and moves.move(battle, figure, x, y):
            return True
        if battle.go.moved and apart(figure, enemy) > reach(battle, figure):
            return False
    return _advance(battle, memory, figure, enemy.number)


@inline_kernel
def _arrived(battle: Battle, memory: Memory, figure: Figure) -> bool:
    errand = memory.errand
    return errand.task == Task.HUNT or not distance_to(errand.area, figure.x, figure.y)


@kernel
def _without_a_shot(battle: Battle, memory: Memory, figure: Figure, enemy: Figure) -> bool:
    field, doctrine = battle.field, battle.sides[figure.side].doctrine
    weapon = field.laws.weapons[figure.weapon]
    spent = weapon.once_a_turn and figure.fired & 1 > 0
    too_close = figure.weapon and attacks.band_modifier(weapon, 1.0) == OUT_OF_RANGE
    too_close = too_close and apart(figure, enemy) <= BANDS[0]
    holding = memory.errand.task == Task.HOLD
    if (spent or holding or not figure.actions) and _take_cover(battle, memory, figure, enemy):
        return True
    x, y = away_from(figure, enemy) if too_close else (figure.x, figure.y)
    if too_close and not spent and moves.move(battle, figure, x, y):
        return True
    if not spent and _press_on(battle, memory, figure, enemy):
        return True
    return doctrine.waits and figure.weapon > 0 and not spent and reactions.wait(battle, figure)
