"""The bot: what a figure does with one action, given its side's doctrine and its unit's errand.

It knows what a player would: where everything stands, and nothing of the dice to come.
"""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.bots import targets
from sim.games.warzone.bots.shelter import better_cover, cover_ahead
from sim.games.warzone.bots.targets import reach
from sim.games.warzone.keys.base import BANDS, OUT_OF_RANGE
from sim.games.warzone.rules import attacks, footing
from sim.games.warzone.rules.battle import fighting, moves, scenario, support
from sim.games.warzone.rules.battle.state import UNFINISHED, Battle, Task
from sim.games.warzone.rules.checks import leadership
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import apart, approach, pace, walk
from sim.tabletop import ground
from sim.tabletop.rects import distance_to
from sim.tabletop.table import NO_PIECE

AIMS = event("aims", "{who} aims", who="fighter")
BREAKS_OFF = event("breaks_off", "{who} tries to leave the melee", who="fighter")

_UNDER_THREAT = 30  # pas
_DECISIVE = 5  # the score to hit that it closes for, in a game that drags on


@kernel
def act(battle: Battle, figure: Figure) -> bool:
    """Use the action in hand. False if the figure has nothing more to do this turn."""
    field, unit = battle.field, battle.field.units[figure.unit]
    if unit.morale == Morale.ROUTED and figure.number + 1 != field.ward:
        return moves.flee(battle, figure)
    foe = targets.in_melee(battle, figure)
    if foe != NOBODY:
        return _in_melee(battle, figure, field.figures[foe])
    if moves.beyond_command(battle, figure, figure.x, figure.y):
        chief = field.figures[battle.commander]
        return approach(field, figure, chief.x, chief.y, 2 * CONTACT)
    if scenario.play_part(battle, figure):
        return True
    if figure.number + 1 == field.ward:
        return False
    if battle.errand.rush and _advance(battle, figure, NOBODY):
        return True

    number = targets.nearest_enemy(battle, figure)
    if number == NOBODY:
        return _advance(battle, figure, NOBODY)
    enemy = field.figures[number]
    return _support(battle, figure, enemy) or _fight(battle, figure, enemy)


@kernel
def _in_melee(battle: Battle, figure: Figure, foe: Figure) -> bool:
    """It fights on, unless it has something better to get away with."""
    field = battle.field
    precious = battle.kits[figure.number].objects > 0 or figure.number + 1 == field.ward
    if precious and battle.errand.pressing and pace(field, figure):
        note(field.dice, BREAKS_OFF, figure.number)
        if leadership(field, figure) and not moves.go_into(battle, figure, battle.errand.area):
            walk(field, figure, figure.x - foe.x, figure.y - foe.y)
    elif figure.number + 1 == field.ward:
        return False
    else:
        fighting.melee(battle, figure, foe, False)
        battle.aim.stale = True
    return True


@kernel
def _support(battle: Battle, figure: Figure, enemy: Figure) -> bool:
    kit, unit = battle.kits[figure.number], battle.field.units[figure.unit]
    return (
        (kit.officer and support.give_order(battle, figure, enemy))
        or (figure.medic and support.give_first_aid(battle, figure))
        or (unit.needy and support.carry_fainted(battle, figure))
        or (kit.mine > 0 and support.lay_mine(battle, figure, enemy))
    )


@inline_kernel
def _dragging(battle: Battle) -> bool:
    return battle.terms.at_deadline == UNFINISHED and 3 * battle.field.turn > battle.terms.deadline


@kernel
def _can_answer(battle: Battle, figure: Figure, number: int) -> bool:
    """Whether an enemy that outranges it, or will not come, can be shot from the area it holds."""
    enemy = battle.field.figures[number]
    outranged = reach(battle, enemy) >= apart(figure, enemy) > reach(battle, figure)
    in_reach = distance_to(battle.errand.area, enemy.x, enemy.y) < reach(battle, figure)
    return in_reach and (outranged or _dragging(battle))


@kernel
def _advance(battle: Battle, figure: Figure, enemy: int) -> bool:
    """One move toward the errand's area, or with none, toward the enemy."""
    field, errand = battle.field, battle.errand
    if field.units[figure.unit].morale != Morale.STEADY:
        return False
    field.barred_by = NO_PIECE
    if not _arrived(battle, figure):
        moved = moves.go_into(battle, figure, errand.area)
    elif enemy != NOBODY and (errand.task != Task.HOLD or _can_answer(battle, figure, enemy)):
        moved = moves.go(
            battle, figure, field.figures[enemy].x, field.figures[enemy].y, 2 * CONTACT
        )
    else:
        return False
    if moved or field.barred_by == NO_PIECE:
        return moved
    piece = field.table.pieces[field.barred_by]  # there is no way round it
    return piece.traits & ground.SOLID > 0 and fighting.attack_piece(battle, figure, piece)


@kernel
def _take_cover(battle: Battle, figure: Figure, threat: Figure) -> bool:
    field, doing = battle.field, battle.doing
    moves_left = min(
        battle.sides[figure.side].doctrine.cover_moves - doing.cover_moves, figure.actions + 1
    )
    harmless = not threat.weapon or apart(figure, threat) > _UNDER_THREAT
    if moves_left <= 0 or harmless or figure.undead or doing.rooted or battle.errand.tight:
        return False
    pas = footing.stride(field, figure, pace(field, figure)) * moves_left
    x, y, found = better_cover(battle, figure, threat, pas)
    found = found and approach(field, figure, x, y, 0.0)
    doing.cover_moves += 1 if found else moves_left
    return found


@kernel
def _gains_by_closing(battle: Battle, figure: Figure) -> bool:
    """Whether its doctrine wants it nearer, and nearer would be better."""
    field, aim, doctrine = battle.field, battle.aim, battle.sides[figure.side].doctrine
    least = max(doctrine.least_score, _DECISIVE * _dragging(battle))
    if aim.distance <= doctrine.range and aim.score >= least:
        return False
    weapon, target = field.laws.weapons[aim.weapon], field.figures[aim.target]
    now = attacks.score_to_hit(field, figure, weapon, aim.distance)
    for end in BANDS:
        nearer = end < aim.distance and attacks.band_modifier(weapon, end) != OUT_OF_RANGE
        if nearer and attacks.score_to_hit(field, figure, weapon, end) > now:
            return True
    return doctrine.charge * fighting.blow_value(battle, figure, target) > aim.value


@kernel
def _fight(battle: Battle, figure: Figure, enemy: Figure) -> bool:
    field, aim, doctrine = battle.field, battle.aim, battle.sides[figure.side].doctrine
    targets.choose(battle, figure)
    if fighting.can_charge(battle, figure, enemy) and not battle.doing.rooted:
        better = doctrine.charge * fighting.blow_value(battle, figure, enemy) > aim.value
        if better and fighting.charge(battle, figure, enemy):
            return True
    if aim.target == NOBODY:
        return _without_a_shot(battle, figure, enemy)

    target = field.figures[aim.target]
    if figure.actions and not aim.aimed:  # its last action is always a shot
        closing = battle.errand.task != Task.HOLD and not battle.errand.tight
        closing = closing and _gains_by_closing(battle, figure)
        steady = field.units[figure.unit].morale == Morale.STEADY
        if closing and steady and moves.go(battle, figure, target.x, target.y, 2 * CONTACT):
            return True
        if not closing and _take_cover(battle, figure, target):
            return True
        aimed = targets.chance(aim.score + field.laws.combat.aim)
        once = field.laws.weapons[aim.weapon].once_a_turn
        if aimed > targets.chance(aim.score) * (1 if once else 2):
            aim.aimed = attacks.avoids_vines(field, figure)
            if aim.aimed:
                note(field.dice, AIMS, figure.number)
            return True
    fighting.fire(battle, figure)
    return True


@kernel
def _press_on(battle: Battle, figure: Figure, enemy: Figure) -> bool:
    """With nothing to shoot at: go on, in the way that the doctrine has."""
    field, errand, doctrine = battle.field, battle.errand, battle.sides[figure.side].doctrine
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
        steady = field.units[figure.unit].morale == Morale.STEADY and not battle.doing.rooted
        if found and steady and approach(field, figure, x, y, 0.0):
            return True
        if battle.doing.moved and apart(figure, enemy) > reach(battle, figure):
            return False
    return _advance(battle, figure, enemy.number)


@inline_kernel
def _arrived(battle: Battle, figure: Figure) -> bool:
    errand = battle.errand
    return errand.task == Task.HUNT or not distance_to(errand.area, figure.x, figure.y)


@kernel
def _without_a_shot(battle: Battle, figure: Figure, enemy: Figure) -> bool:
    field, doctrine = battle.field, battle.sides[figure.side].doctrine
    weapon = field.laws.weapons[figure.weapon]
    spent = weapon.once_a_turn and figure.fired
    too_close = figure.weapon and attacks.band_modifier(weapon, 1.0) == OUT_OF_RANGE
    too_close = too_close and apart(figure, enemy) <= BANDS[0]
    holding = battle.errand.task == Task.HOLD
    if (spent or holding or not figure.actions) and _take_cover(battle, figure, enemy):
        return True
    if too_close and not spent and walk(field, figure, figure.x - enemy.x, figure.y - enemy.y):
        return True
    if not spent and _press_on(battle, figure, enemy):
        return True
    if doctrine.waits and figure.weapon and not spent and attacks.avoids_vines(field, figure):
        fighting.wait(battle, figure)
    return False
