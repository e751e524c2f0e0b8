"""Shots, charges and blows between figures, and the fire of those who wait."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.lanes import WIDTH, load
from sim.games.warzone.bots import targets
from sim.games.warzone.keys.base import OUT_OF_RANGE, Weapon
from sim.games.warzone.rules import attacks, footing
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.checks import leadership
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Gun, Morale
from sim.games.warzone.rules.fieldworks import hits, mines
from sim.games.warzone.rules.fieldworks.structures import batter
from sim.games.warzone.rules.figures import able, deviate, pace, present
from sim.tabletop.crowd import around, gaps
from sim.tabletop.events import FIRES, MOVES, drawn
from sim.tabletop.geometry import within
from sim.tabletop.rects import distance_to
from sim.tabletop.sight import TOUCHING
from sim.tabletop.table import Piece

ATTACKS = drawn(
    "attacks",
    "{who} {charge:charges|attacks} {victim}",
    who="fighter",
    victim="fighter",
    charge=bool,
)
BATTERS = drawn(
    "attacks_piece", "{who} attacks the {material}", who="fighter", material="material", piece=int
)
WAITS = drawn("waits", "{who} waits", who="fighter")
REACTS = drawn("reacts", "{who}, who was waiting, reacts", who="fighter")


@kernel
def fire(battle: Battle, figure: Figure) -> None:
    """One action: the shot that `battle.aim` holds."""
    field, aim = battle.field, battle.aim
    if not (attacks.avoids_vines(field, figure) and attacks.trusts_eyes(field, figure)):
        return
    weapon, target = field.laws.weapons[aim.weapon], field.figures[aim.target]
    dice, score = field.fighting[figure.side], aim.score + field.laws.combat.aim * aim.aimed
    note(dice, FIRES, figure.number, target.number, aim.weapon)
    field.striking, aim.aimed = figure.side + 1, False
    for _ in range(weapon.shots):
        outcome = attacks.shoot(field, dice, figure, weapon, score)
        if outcome == attacks.JAMMED:
            break
        if weapon.flame or weapon.blast:
            _land_template(battle, figure, target, weapon, outcome)
        elif outcome >= attacks.HIT:
            hits.hit(
                field, dice, target, attacks.shot_damage(field, weapon, outcome), weapon.anti_tank
            )
        if not (present(target) and present(figure)):
            break
    field.striking = 0
    aim.stale = weapon.flame or weapon.blast > 0 or not attacks.loaded(field, figure, weapon)


@kernel
def _land_template(
    battle: Battle, figure: Figure, target: Figure, weapon: Weapon, outcome: int
) -> None:
    field, dice = battle.field, battle.field.fighting[figure.side]
    damage, airborne = attacks.shot_damage(field, weapon, outcome), target.altitude > 0
    charge = hits.load(field.charge, weapon.blast, damage, weapon.anti_tank, weapon.flame, airborne)
    if weapon.flame:
        hits.flame(field, dice, figure.x, figure.y, target, figure.number, charge)
    else:
        x, y = (
            deviate(field, target.x, target.y) if outcome == attacks.MISS else (target.x, target.y)
        )
        hits.explode(field, dice, x, y, charge)


@kernel
def blow_value(battle: Battle, figure: Figure, target: Figure) -> float:
    """What a charge is expected to be worth, on the scale of `Aim.value`."""
    field, base = battle.field, battle.field.laws.base
    score = figure.combat + field.units[figure.unit].limits.combat + base.charge_combat
    damage = attacks.blow_damage(field, figure, True)
    return targets.chance(score + base.melee_at_prone * target.down) * targets.harm(
        battle, target, damage
    )


@kernel
def melee(battle: Battle, figure: Figure, target: Figure, charging: bool) -> None:
    field, dice = battle.field, battle.field.fighting[figure.side]
    if not charging and not attacks.avoids_vines(field, figure):
        return
    note(dice, ATTACKS, figure.number, target.number, charging)
    if attacks.strike(field, dice, figure, charging, target.down):
        field.striking = figure.side + 1
        hits.hit(field, dice, target, attacks.blow_damage(field, figure, charging))
        field.striking = 0


@inline_kernel
def can_charge(battle: Battle, figure: Figure, target: Figure) -> bool:
    field = battle.field
    if not within(target.x - figure.x, target.y - figure.y, figure.move + CONTACT):
        return False
    reach = footing.stride(field, figure, pace(field, figure)) + CONTACT
    return (
        within(target.x - figure.x, target.y - figure.y, reach)
        and field.units[figure.unit].morale == Morale.STEADY
        and (figure.altitude > 0) == (target.altitude > 0)
    )


@kernel
def charge(battle: Battle, figure: Figure, target: Figure) -> bool:
    """One action: a straight move into contact, and a blow. False if there is no way in."""
    field, from_x, from_y = battle.field, figure.x, figure.y
    pas = footing.stride(field, figure, pace(field, figure))
    x, y, found = footing.contact_spot(field, figure, target.x, target.y, pas, CONTACT)
    if not found:
        return False
    footing.stand_at(field, figure, x, y)
    note(field.dice, MOVES, figure.number, x, y)
    battle.doing.charged = True
    for index in range(around(field.crowd, x, y, footing.IN_CONTACT)):
        battle.kits[field.crowd.found[index]].engaged = True
    if field.mine_count:
        mines.tread(field, figure, from_x, from_y)
    if present(figure) and present(target):
        melee(battle, figure, target, True)
    return True


@kernel
def attack_piece(battle: Battle, figure: Figure, piece: Piece) -> bool:
    """One action against an obstacle or a barrel. In contact, a blow needs no roll."""
    field, dice = battle.field, battle.field.fighting[figure.side]
    weapon, distance = (
        field.laws.weapons[figure.weapon],
        distance_to(piece.rect, figure.x, figure.y),
    )
    armed = attacks.band_modifier(weapon, distance) != OUT_OF_RANGE and not weapon.blast
    armed = armed and attacks.loaded(field, figure, weapon)
    if not piece.wounds or not (armed or distance <= TOUCHING):
        return False
    if not attacks.avoids_vines(field, figure):
        return True
    if distance > TOUCHING and not attacks.trusts_eyes(field, figure):
        return True
    note(dice, BATTERS, figure.number, piece.material, piece.number)
    field.striking = figure.side + 1
    if distance <= TOUCHING:
        batter(field, dice, piece, attacks.blow_damage(field, figure, False), False)
    else:
        score = attacks.score_to_hit(field, figure, weapon, distance)
        outcome = attacks.shoot(field, dice, figure, weapon, score)
        if outcome >= attacks.HIT:
            damage = attacks.shot_damage(field, weapon, outcome) + weapon.anti_tank
            batter(field, dice, piece, damage, False)
    hits.set_off_barrels(field, dice, field.charge)
    field.striking, battle.aim.stale = 0, True
    return True


@kernel
def wait(battle: Battle, figure: Figure) -> None:
    figure.waiting = battle.sides[figure.side].watching = True
    carries = battle.kits[figure.number].longest_range * (figure.gun == Gun.READY)
    farthest = max(carries, figure.move + CONTACT)
    battle.watch[figure.number] = (farthest + 0.01) ** 2
    note(battle.field.dice, WAITS, figure.number)


@kernel
def react(battle: Battle, mover: Figure) -> None:
    """Each waiting enemy who can see the figure act tests AUT, to shoot once or countercharge."""
    field = battle.field
    for number in range(battle.side_count):
        side = battle.sides[number]
        if number == mover.side or not side.watching:
            continue
        for first in range(side.first, side.end, WIDTH):
            near = gaps(field.crowd, first, mover.x, mover.y) < load(battle.watch, first)
            near = near and near & lanes.before(side.end - first)
            while near:
                watcher, near = field.figures[first + lanes.lowest(near)], near & near - 1
                if watcher.waiting and present(mover):
                    _watch(battle, watcher, mover)
                battle.watch[watcher.number] *= watcher.waiting


@kernel
def _watch(battle: Battle, watcher: Figure, mover: Figure) -> None:
    field = battle.field
    if not able(watcher) or watcher.down or field.units[watcher.unit].morale == Morale.ROUTED:
        watcher.waiting = False
    elif targets.in_melee(battle, watcher) == NOBODY and targets.visible(field, watcher, mover):
        _answer(battle, watcher, mover)


@kernel
def _answer(battle: Battle, watcher: Figure, mover: Figure) -> None:
    field, doctrine = battle.field, battle.sides[watcher.side].doctrine
    copy(battle.saved_aim, battle.aim)
    targets.lower_aim(battle)
    targets.consider(battle, watcher, mover)
    counters = not field.units[watcher.unit].fenced and can_charge(battle, watcher, mover)
    counters = counters and doctrine.charge * blow_value(battle, watcher, mover) > battle.aim.value
    if battle.aim.target != NOBODY or counters:
        watcher.waiting, battle.aim.aimed = False, False
        note(field.dice, REACTS, watcher.number)
        shoots = leadership(field, watcher) and not (counters and charge(battle, watcher, mover))
        if shoots and battle.aim.target != NOBODY:
            fire(battle, watcher)
    copy(battle.aim, battle.saved_aim)
