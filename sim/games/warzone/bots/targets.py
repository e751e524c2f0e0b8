"""Choosing what to shoot at: the shot that is expected to destroy the most army points."""

import numpy as np

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import WIDTH, lesser, load, where
from sim.games.warzone.keys.base import OUT_OF_RANGE, Weapon
from sim.games.warzone.rules import attacks
from sim.games.warzone.rules.battle.state import FAR, SHORTLIST, UNSORTED, Battle
from sim.games.warzone.rules.checks import save_target
from sim.games.warzone.rules.field import NOBODY, Field, Figure
from sim.games.warzone.rules.fieldworks.hits import blast_victims, flame_victims
from sim.games.warzone.rules.figures import present
from sim.games.warzone.rules.footing import foe_in_contact
from sim.tabletop import ground
from sim.tabletop.crowd import gaps, on_table
from sim.tabletop.geometry import length, within
from sim.tabletop.sight import Cover, cover, in_sight

_TWENTIETHS = np.arange(21) / 20
_ANYWHERE = 1e9  # a rank that every figure on the table reaches


@kernel
def list_enemies(battle: Battle, looker: Figure) -> None:
    """The enemies nearest to a figure. Those who matter to the scenario count as nearer."""
    crowd = battle.field.crowd
    best = second = lanes.each(FAR)  # two in each lane make a whole shortlist
    for number in range(battle.side_count):
        side = battle.sides[number]
        for first in range(side.first, side.end * (number != looker.side), WIDTH):
            ranks, wanted = gaps(crowd, first, looker.x, looker.y), load(battle.wanted, first)
            if wanted > 0.0:
                ranks = ranks / (wanted + 1.0)
            ranks = where(on_table(crowd, first, side.end), ranks, FAR)
            lanes.store(battle.ranks, first, ranks)
            best, second = lesser(best, ranks), lesser(second, lanes.greater(best, ranks))
    battle.worst_rank = min(lanes.greatest(second), _ANYWHERE)
    battle.looking, battle.listed = looker.side, UNSORTED
    if battle.field.laws.climate.level:  # who is helpless may change before the list is needed
        _sort(battle)


@inline_kernel
def listed(battle: Battle) -> int:
    """How many are on `battle.shortlist`, which is only sorted if someone asks."""
    if battle.listed == UNSORTED:
        _sort(battle)
    return battle.listed


@kernel
def _sift(battle: Battle, worst: float) -> int:
    """Put in `battle.candidates` the enemies of that rank or better who count, and count them."""
    count = 0
    for number in range(battle.side_count):
        side = battle.sides[number]
        for first in range(side.first, side.end * (number != battle.looking), WIDTH):
            near = (load(battle.ranks, first) <= worst) & lanes.before(side.end - first)
            while near:
                enemy, near = first + lanes.lowest(near), near & near - 1
                battle.candidates[count] = enemy
                held = battle.field.laws.climate.level and battle.field.figures[enemy].hold
                count += not held or battle.wanted[enemy] > 0
    return count


@kernel
def _sort(battle: Battle) -> None:
    """Each takes its place behind all those of a better rank, or the next if that is taken."""
    count = _sift(battle, battle.worst_rank)
    if count < SHORTLIST and battle.worst_rank < _ANYWHERE:  # some of the nearest are helpless
        count = _sift(battle, _ANYWHERE)
    for index in range(count):
        battle.ranks[index] = battle.ranks[battle.candidates[index]]
    for first in range(0, count, WIDTH):
        ranks, places = load(battle.ranks, first), lanes.each(0.0)
        for index in range(count):
            places = where(ranks > battle.ranks[index], places + 1.0, places)
        lanes.store(battle.places, first, lesser(places, lanes.each(SHORTLIST)))
    battle.listed, free = min(count, SHORTLIST), -1
    for index in range(count):
        place = lanes.lowest(free & -1 << int(battle.places[index]))
        battle.shortlist[place] = battle.candidates[index]
        free = free ^ 1 << place | 1 << SHORTLIST  # the last slot takes all who are left out


@kernel
def _nearest_listed(battle: Battle, figure: Figure) -> int:
    found, least = NOBODY, 1e9
    for slot in range(listed(battle)):
        enemy = battle.field.figures[battle.shortlist[slot]]
        gap = (enemy.x - figure.x) ** 2 + (enemy.y - figure.y) ** 2
        if present(enemy) & (gap < least):
            found, least = enemy.number, gap
    return found


@kernel
def _plainly_nearest(battle: Battle, figure: Figure) -> int:
    """The same with no sorting, if one enemy is nearer than all others and sure of a place."""
    crowd, side = battle.field.crowd, battle.sides[0 if figure.side else 1]
    if battle.side_count > 2:
        return NOBODY
    nearest = lanes.each(FAR)
    for first in range(side.first, side.end, WIDTH):
        away = where(on_table(crowd, first, side.end), gaps(crowd, first, figure.x, figure.y), FAR)
        lanes.store(battle.places, first, away)
        nearest = lesser(nearest, away)
    least, found, tied, ahead = min(lanes.least(nearest), _ANYWHERE), 0, 0, 0
    for first in range(side.first, side.end, WIDTH):
        here = load(battle.places, first) <= least
        found, tied = first + lanes.lowest(here) if here else found, tied + lanes.count(here)
    rank = battle.ranks[found]
    for first in range(side.first, side.end, WIDTH):
        ahead += lanes.count((load(battle.ranks, first) <= rank) & lanes.before(side.end - first))
    return found if tied == 1 and rank < FAR and ahead <= SHORTLIST else NOBODY


@kernel
def nearest_enemy(battle: Battle, figure: Figure) -> int:
    """From the unit's shortlist, which is drawn up again once all on it have fallen."""
    doing, changes = battle.doing, battle.field.crowd.changes
    if doing.nearest and doing.nearest_as_of == changes:
        return doing.nearest - 1
    unarmed = battle.listed == UNSORTED and not battle.kits[figure.number].longest_range
    found = _plainly_nearest(battle, figure) if unarmed else NOBODY
    if found == NOBODY:
        found = _nearest_listed(battle, figure)
    if found == NOBODY and battle.listed:
        list_enemies(battle, figure)
        found = _nearest_listed(battle, figure)
    doing.nearest, doing.nearest_as_of = found + 1, changes
    return found


@inline_kernel
def chance(score: int) -> float:
    return float(_TWENTIETHS[min(max(score, 1), 19)])


@inline_kernel
def harm(battle: Battle, victim: Figure, damage: int) -> float:
    """What one hit is expected to be worth."""
    cost, wanted = battle.kits[victim.number].cost, battle.wanted[victim.number]
    fails = float(_TWENTIETHS[max(20 - save_target(battle.field, victim.armour, damage), 0)])
    return fails * cost / victim.wounds * (1 + wanted)


@kernel
def visible(field: Field, figure: Figure, target: Figure) -> bool:
    dx, dy = target.x - figure.x, target.y - figure.y
    if not attacks.sees(field, figure, dx, dy, field.units[target.unit].fired):
        return False
    above = figure.altitude or target.altitude or (figure.ground | target.ground) & ground.RAISED
    return bool(above) or in_sight(field.table, figure.x, figure.y, target.x, target.y)


@kernel
def cover_modifier(field: Field, x: float, y: float, shooter: Figure) -> int:
    rules = field.laws.combat
    level = cover(field.table, x, y, shooter.x, shooter.y, rules.obscured_within)
    if level == Cover.HARD:
        return rules.hard_cover
    return rules.soft_cover if level == Cover.SOFT else rules.obscured * (level == Cover.OBSCURED)


@kernel
def _template_harm(battle: Battle, figure: Figure, target: Figure, weapon: Weapon) -> float:
    """Nobody fires a template that would touch a friend."""
    field, total = battle.field, 0.0
    if weapon.flame:
        count = flame_victims(field, figure.x, figure.y, target, figure.number)
    else:
        count = blast_victims(field, target.x, target.y, weapon.blast, target.altitude > 0)
    for index in range(count):
        victim = field.figures[field.victims[index]]
        if victim.side == figure.side:
            return 0.0
        total += harm(battle, victim, weapon.damage + weapon.anti_tank * victim.vehicle)
    return total


@inline_kernel
def reach(battle: Battle, figure: Figure) -> float:
    """How far its main weapon carries, within its sight."""
    field, farthest = battle.field, float(battle.kits[figure.number].main_range)
    farthest = min(farthest, field.units[figure.unit].limits.sight)
    return min(farthest, field.laws.night.sight) if field.laws.dark else farthest


@inline_kernel
def _reaches(field: Field, figure: Figure, weapon: Weapon, distance: float) -> bool:
    in_range = attacks.band_modifier(weapon, distance) != OUT_OF_RANGE
    return in_range and attacks.loaded(field, figure, weapon)


@inline_kernel
def _weigh(battle: Battle, figure: Figure, target: Figure, slot: int, distance: float) -> bool:
    """The costly questions come last, and only for a shot that could be the best."""
    field, aim, weapon = battle.field, battle.aim, battle.field.laws.weapons[slot]
    if not _reaches(field, figure, weapon, distance):
        return False
    score = 20 if weapon.flame else attacks.score_to_hit(field, figure, weapon, distance)
    score += field.laws.base.shot_at_prone * target.down
    keen = 1 + battle.sides[figure.side].doctrine.foresight * (
        not battle.squads[target.unit].activated
    )
    template = weapon.flame or weapon.blast > 0
    worth = weapon.shots * harm(battle, target, weapon.damage + weapon.anti_tank * target.vehicle)
    exposed = not (template or target.altitude)  # templates ignore cover, and flyers have none
    if exposed and target.ground & ground.HARD_COVER:  # it stands in the best that there is
        score, exposed = score + field.laws.combat.hard_cover, False
    if not template and chance(score) * worth * keen <= aim.rank:
        return True
    if not visible(field, figure, target) or in_melee(battle, target) != NOBODY:
        return False
    if template:
        worth = weapon.shots * _template_harm(battle, figure, target, weapon)
    elif exposed:
        score += cover_modifier(field, target.x, target.y, figure)
    if chance(score) * worth * keen > aim.rank:
        aim.target, aim.weapon, aim.score, aim.distance = target.number, slot, score, distance
        aim.value = chance(score) * worth
        aim.rank = aim.value * keen
    return True


@inline_kernel
def in_melee(battle: Battle, figure: Figure) -> int:
    """An enemy in contact. Only a charge makes contact, and it flags everyone that it touches."""
    kit = battle.kits[figure.number]
    foe = foe_in_contact(battle.field, figure) if kit.engaged else NOBODY
    kit.engaged = foe != NOBODY
    return foe


@inline_kernel
def consider(battle: Battle, figure: Figure, target: Figure) -> bool:
    """Keep this shot in `battle.aim` if it is the best so far. False if it cannot be made."""
    second = battle.kits[figure.number].second_weapon
    distance, possible = length(target.x - figure.x, target.y - figure.y), False
    for which in range(1 + (second > 0)):
        possible |= _weigh(battle, figure, target, second if which else figure.weapon, distance)
    return possible


@inline_kernel
def lower_aim(battle: Battle) -> None:
    battle.aim.target, battle.aim.value, battle.aim.rank = NOBODY, 0.0, 0.0


@kernel
def choose(battle: Battle, figure: Figure) -> None:
    """Fill in `battle.aim`, unless what it holds is still good."""
    aim, field = battle.aim, battle.field
    if not aim.stale and (aim.target == NOBODY or present(field.figures[aim.target])):
        return
    lower_aim(battle)
    aim.stale = aim.aimed = False
    if not figure.weapon and not battle.kits[figure.number].second_weapon:
        return
    possible, farthest = 0, battle.kits[figure.number].longest_range + 0.01
    for slot in range(listed(battle)):
        target = field.figures[battle.shortlist[slot]]
        if present(target) & within(target.x - figure.x, target.y - figure.y, farthest):
            possible += consider(battle, figure, target)
            if possible >= battle.sides[figure.side].doctrine.compares and aim.target != NOBODY:
                break
