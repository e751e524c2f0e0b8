"""Choosing what to shoot at: the shot that is expected to destroy the most army points."""

import numpy as np

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import WIDTH, lesser, load, where
from sim.games.warzone.bots.basic.memory import SHORTLIST, UNSORTED, Memory, Shot
from sim.games.warzone.keys.base import Weapon
from sim.games.warzone.rules import attacks, sight
from sim.games.warzone.rules.battle import shooting
from sim.games.warzone.rules.battle.markers import all_markers
from sim.games.warzone.rules.battle.state import FAR, Battle
from sim.games.warzone.rules.battle.troops import hidden
from sim.games.warzone.rules.checks import save_target
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.figures import present
from sim.tabletop import ground
from sim.tabletop.crowd import gaps, on_table
from sim.tabletop.geometry import length, within

_TWENTIETHS = np.arange(21) / 20
_ANYWHERE = 1e9  # a rank that every figure on the table reaches


@kernel
def _shown(battle: Battle, first: int, among: int) -> int:
    """Of these of the eight figures from `first` on, those that are under no marker."""
    for lane in range(WIDTH):
        if among >> lane & 1 and hidden(battle, battle.field.figures[first + lane]):
            among ^= 1 << lane
    return among


@kernel
def nearest_marker(battle: Battle, figure: Figure) -> tuple[float, float, float]:
    """Where an enemy's lies, and how far off; FAR if there is none."""
    x, y, least = figure.x, figure.y, FAR
    for marker in all_markers(battle):
        distance = length(marker.x - figure.x, marker.y - figure.y)
        if marker.there and marker.side != figure.side and distance < least:
            x, y, least = marker.x, marker.y, distance
    return x, y, least


@kernel
def list_enemies(battle: Battle, memory: Memory, looker: Figure) -> None:
    """The enemies nearest to a figure. Those who matter to the scenario count as nearer."""
    crowd = battle.field.crowd
    best = second = lanes.each(FAR)  # two in each lane make a whole shortlist
    for number in range(battle.side_count):
        side = battle.sides[number]
        for first in range(side.first, side.end * (number != looker.side), WIDTH):
            ranks, wanted = gaps(crowd, first, looker.x, looker.y), load(memory.wanted, first)
            if wanted > 0.0:
                ranks = ranks / (wanted + 1.0)
            known = on_table(crowd, first, side.end)
            if battle.hiding:
                known = _shown(battle, first, known)
            ranks = where(known, ranks, FAR)
            lanes.store(memory.ranks, first, ranks)
            best, second = lesser(best, ranks), lesser(second, lanes.greater(best, ranks))
    memory.worst_rank = min(lanes.greatest(second), _ANYWHERE)
    memory.looking, memory.listed = looker.side, UNSORTED
    if battle.field.laws.climate.level:  # who is helpless may change before the list is needed
        _sort(battle, memory)


@inline_kernel
def listed(battle: Battle, memory: Memory) -> int:
    """How many are on `memory.shortlist`, which is only sorted if someone asks."""
    if memory.listed == UNSORTED:
        _sort(battle, memory)
    return memory.listed


@kernel
def _sift(battle: Battle, memory: Memory, worst: float) -> int:
    """Put in `memory.candidates` the enemies of that rank or better who count, and count them."""
    count = 0
    for number in range(battle.side_count):
        side = battle.sides[number]
        for first in range(side.first, side.end * (number != memory.looking), WIDTH):
            near = (load(memory.ranks, first) <= worst) & lanes.before(side.end - first)
            while near:
                enemy, near = first + lanes.lowest(near), near & near - 1
                memory.candidates[count] = enemy
                held = battle.field.laws.climate.level and battle.field.figures[enemy].hold
                count += not held or memory.wanted[enemy] > 0
    return count


@kernel
def _sort(battle: Battle, memory: Memory) -> None:
    """Each takes its place behind all those of a better rank, or the next if that is taken."""
    count = _sift(battle, memory, memory.worst_rank)
    if count < SHORTLIST and memory.worst_rank < _ANYWHERE:  # some of the nearest are helpless
        count = _sift(battle, memory, _ANYWHERE)
    for index in range(count):
        memory.ranks[index] = memory.ranks[memory.candidates[index]]
    for first in range(0, count, WIDTH):
        ranks, places = load(memory.ranks, first), lanes.each(0.0)
        for index in range(count):
            places = where(ranks > memory.ranks[index], places + 1.0, places)
        lanes.store(memory.places, first, lesser(places, lanes.each(SHORTLIST)))
    memory.listed, free = min(count, SHORTLIST), -1
    for index in range(count):
        place = lanes.lowest(free & -1 << int(memory.places[index]))
        memory.shortlist[place] = memory.candidates[index]
        free = free ^ 1 << place | 1 << SHORTLIST  # the last slot takes all who are left out


@kernel
def _nearest_listed(battle: Battle, memory: Memory, figure: Figure) -> int:
    found, least = NOBODY, 1e9
    for slot in range(listed(battle, memory)):
        enemy = battle.field.figures[memory.shortlist[slot]]
        gap = (enemy.x - figure.x) ** 2 + (enemy.y - figure.y) ** 2
        if present(enemy) & (gap < least):
            found, least = enemy.number, gap
    return found


@kernel
def _plainly_nearest(battle: Battle, memory: Memory, figure: Figure) -> int:
    """The same with no sorting, if one enemy is nearer than all others and sure of a place."""
    crowd, side = battle.field.crowd, battle.sides[0 if figure.side else 1]
    if battle.side_count > 2 or battle.hiding:
        return NOBODY
    nearest = lanes.each(FAR)
    for first in range(side.first, side.end, WIDTH):
        away = where(on_table(crowd, first, side.end), gaps(crowd, first, figure.x, figure.y), FAR)
        lanes.store(memory.places, first, away)
        nearest = lesser(nearest, away)
    least, found, tied, ahead = min(lanes.least(nearest), _ANYWHERE), 0, 0, 0
    for first in range(side.first, side.end, WIDTH):
        here = load(memory.places, first) <= least
        found, tied = first + lanes.lowest(here) if here else found, tied + lanes.count(here)
    rank = memory.ranks[found]
    for first in range(side.first, side.end, WIDTH):
        ahead += lanes.count((load(memory.ranks, first) <= rank) & lanes.before(side.end - first))
    return found if tied == 1 and rank < FAR and ahead <= SHORTLIST else NOBODY


@kernel
def nearest_enemy(battle: Battle, memory: Memory, figure: Figure) -> int:
    """From the unit's shortlist, which is drawn up again once all on it have fallen."""
    doing, changes = memory.doing, battle.field.crowd.changes
    if doing.nearest and doing.nearest_as_of == changes:
        return doing.nearest - 1
    unarmed = memory.listed == UNSORTED and not battle.kits[figure.number].longest_range
    found = _plainly_nearest(battle, memory, figure) if unarmed else NOBODY
    if found == NOBODY:
        found = _nearest_listed(battle, memory, figure)
    if found == NOBODY and memory.listed:
        list_enemies(battle, memory, figure)
        found = _nearest_listed(battle, memory, figure)
    doing.nearest, doing.nearest_as_of = found + 1, changes
    return found


@inline_kernel
def chance(score: int) -> float:
    return float(_TWENTIETHS[min(max(score, 1), 19)])


@inline_kernel
def harm(battle: Battle, memory: Memory, victim: Figure, damage: int) -> float:
    """What one hit is expected to be worth."""
    cost, wanted = battle.kits[victim.number].cost, memory.wanted[victim.number]
    fails = float(_TWENTIETHS[max(20 - save_target(battle.field, victim.armour, damage), 0)])
    return fails * cost / victim.wounds * (1 + wanted)


@kernel
def _template_harm(
    battle: Battle, memory: Memory, figure: Figure, target: Figure, weapon: Weapon
) -> float:
    """Nobody fires a template that would touch a friend."""
    field, total = battle.field, 0.0
    for index in range(shooting.under_template(battle, figure, target, weapon)):
        victim = field.figures[field.victims[index]]
        if victim.side == figure.side:
            return 0.0
        if not hidden(battle, victim):
            total += harm(battle, memory, victim, weapon.damage + weapon.anti_tank * victim.vehicle)
    return total


@inline_kernel
def reach(battle: Battle, figure: Figure) -> float:
    """How far its main weapon carries, within its sight."""
    field, farthest = battle.field, float(battle.kits[figure.number].main_range)
    farthest = min(farthest, field.units[figure.unit].limits.sight)
    return min(farthest, field.laws.night.sight) if field.laws.dark else farthest


@kernel
def blow_value(battle: Battle, memory: Memory, figure: Figure, target: Figure) -> float:
    """What a charge is expected to be worth, on the scale of `Shot.value`."""
    field, base = battle.field, battle.field.laws.base
    score = figure.combat + field.units[figure.unit].limits.combat + base.charge_combat
    worth = harm(battle, memory, target, attacks.blow_damage(field, figure, True))
    return chance(score + base.melee_at_prone * target.down) * worth


@inline_kernel
def _weigh(
    battle: Battle, memory: Memory, best: Shot, figure: Figure, target: Figure, hand: int
) -> bool:
    """The costly questions come last, and only for a shot that could be the best."""
    field, weapon = battle.field, shooting.weapon_in(battle, figure, hand)
    distance = length(target.x - figure.x, target.y - figure.y)
    if not shooting.carries_to(battle, figure, hand, distance):
        return False
    lit = sight.lit(field, target.x, target.y)
    hope = attacks.score_to_hit(field, figure, weapon, distance, lit)
    hope += field.laws.base.shot_at_prone * target.down
    if target.ground & ground.HARD_COVER and not target.altitude:
        hope += field.laws.combat.hard_cover
    keen = 1 + battle.sides[figure.side].doctrine.foresight * (
        not battle.squads[target.unit].activated
    )
    template, shots = weapon.flame or weapon.blast > 0, attacks.shots_at(weapon, distance)
    damage = weapon.damage + weapon.anti_tank * target.vehicle
    worth = shots * harm(battle, memory, target, damage)
    if not template and chance(hope) * worth * keen <= best.rank:
        return True
    score = shooting.score(battle, figure, target, hand)
    if score == shooting.NO_SHOT or not shooting.has_priority(battle, figure, target, hand):
        return False
    if template:
        worth = shots * _template_harm(battle, memory, figure, target, weapon)
    if chance(score) * worth * keen > best.rank:
        best.target, best.hand, best.score, best.distance = target.number, hand, score, distance
        best.value = chance(score) * worth
        best.rank = best.value * keen
    return True


@inline_kernel
def consider(battle: Battle, memory: Memory, best: Shot, figure: Figure, target: Figure) -> bool:
    """Keep this shot if it is the best so far. False if it cannot be made."""
    possible = False
    for hand in range(1 + (battle.kits[figure.number].second_weapon > 0)):
        possible |= _weigh(battle, memory, best, figure, target, hand)
    return possible


@inline_kernel
def forget(shot: Shot) -> None:
    shot.target, shot.value, shot.rank = NOBODY, 0.0, 0.0


@kernel
def choose(battle: Battle, memory: Memory, figure: Figure) -> None:
    """Fill in `memory.shot`, unless what it holds is still good."""
    shot, field = memory.shot, battle.field
    if not shot.stale and (
        shot.target == NOBODY
        or shooting.may_shoot(battle, figure, field.figures[shot.target], shot.hand)
    ):
        return
    forget(shot)
    shot.stale = False
    if not figure.weapon and not battle.kits[figure.number].second_weapon:
        return
    possible, farthest = 0, battle.kits[figure.number].longest_range + 0.01
    for slot in range(listed(battle, memory)):
        target = field.figures[memory.shortlist[slot]]
        if present(target) & within(target.x - figure.x, target.y - figure.y, farthest):
            possible += consider(battle, memory, shot, figure, target)
            if possible >= battle.sides[figure.side].doctrine.compares and shot.target != NOBODY:
                break
