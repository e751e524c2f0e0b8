"""Looking at the enemy: what each figure is worth as a target, and the groups of the threat map."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.lanes import WIDTH, Lanes, load, where
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective.goals.bounties import bounty
from sim.games.warzone.bots.objective.knowledge import guessed_place, known, rival, unknown
from sim.games.warzone.bots.objective.mind import FEW, MELEE, NEVER, Foes, Mind
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import nearby, troops, troops_near
from sim.games.warzone.rules.field import NOBODY, Figure, Morale, Unit
from sim.games.warzone.rules.figures import apart, leader, present
from sim.tabletop import ground
from sim.tabletop.crowd import gaps, on_table
from sim.tabletop.threats import MAX_GROUPS, offsets, walk_to_see

_TOGETHER = 7.0  # pas between unknown figures that count as one group
_FAR_OFF = 40.0  # pas, with each of which groups are coarser by their own size again
_HELPLESS = 0.3  # of its worth, for a figure that is stuck or in flight
_SHOCK = 0.25  # more, for one whose loss may break its unit
_A_FEW = 3.0  # other targets, that make it even odds that a group has enough to do
_IN_THE_LIGHT = 8  # the most that a flare adds to a shot
_NO_HARM = 1e-9


@inline_kernel
def _near_breaking(unit: Unit) -> bool:
    """One or two more losses, and it must test its morale."""
    return not (unit.halved or unit.fearless) and 2 * (unit.alive - 2) <= unit.end - unit.first


@kernel
def list_targets(battle: Battle, mind: Mind, side: int) -> None:
    field, doctrine = battle.field, mind.stances[side].doctrine
    for number in range(battle.side_count):
        for enemy in troops(battle, battle.sides[number]):
            worth = 0.0
            if number != side and known(battle, enemy):
                worth = mind.arms[enemy.number].worth
                if enemy.hold or field.units[enemy.unit].morale == Morale.ROUTED:
                    worth *= _HELPLESS
                worth += bounty(battle, enemy) * doctrine.focus
                worth *= 1 + _SHOCK * _near_breaking(field.units[enemy.unit])
                worth *= (
                    1 + doctrine.foresight * (not battle.squads[enemy.unit].activated)
                ) / enemy.wounds
                mind.armours[enemy.number], mind.unseen[enemy.number] = enemy.armour, 0.0
                lit = field.flare_count > 0 and sight.lit(field, enemy.x, enemy.y)
                mind.guards[enemy.number] = plain_guard(battle, enemy) + _IN_THE_LIGHT * lit
            mind.worths[enemy.number] = worth
    mind.surveyed = False


@inline_kernel
def plain_guard(battle: Battle, enemy: Figure) -> float:
    """What protects it from every side."""
    laws, under = battle.field.laws, enemy.ground * (not enemy.altitude)
    cover = laws.combat.soft_cover * (under & ground.SOFT_COVER > 0)
    if under & ground.HARD_COVER and not under & ground.ROOFED:
        cover = laws.combat.hard_cover
    return cover + laws.base.shot_at_prone * enemy.down


@inline_kernel
def _nearest_group(foes: Foes, x: float, y: float) -> tuple[int, float]:
    """And the square of its distance."""
    found, least = 0, NEVER
    for first in range(0, foes.lookouts.count, WIDTH):
        dx, dy = offsets(foes.lookouts, first, x, y)
        away = where(lanes.before(foes.lookouts.count - first), lanes.squared(dx, dy), NEVER)
        if lanes.least(away) < least:
            least = lanes.least(away)
            found = first + lanes.lowest(away <= least)
    return found, least


@inline_kernel
def _enlist(
    battle: Battle, mind: Mind, viewer: Figure, enemy: Figure, x: float, y: float, together: float
) -> int:
    """Add a figure to the group that it stands with. The one nearest the viewer stands for it."""
    field, foes, arms = battle.field, mind.foes, mind.arms[enemy.number]
    lookouts = foes.lookouts
    group, gap = _nearest_group(foes, x, y)
    new = gap > together * together and lookouts.count < MAX_GROUPS
    if new:
        group, lookouts.count = lookouts.count, lookouts.count + 1
        foes.paces[group] = foes.actions[group] = foes.pending[group] = foes.reaches[group] = 0.0
        foes.figures[group] = NOBODY
        lanes.store(mind.ranks, 2 * WIDTH * group, lanes.each(_NO_HARM))
        lanes.store(mind.ranks, 2 * WIDTH * group + WIDTH, lanes.each(0.0))
    held = (lookouts.xs[group] - viewer.x) ** 2 + (lookouts.ys[group] - viewer.y) ** 2
    leads = new or (x - viewer.x) ** 2 + (y - viewer.y) ** 2 < held
    if leads:
        lookouts.xs[group], lookouts.ys[group] = x, y
    foes.paces[group] = max(foes.paces[group], armed.pace_of(field, enemy))
    foes.actions[group] = max(foes.actions[group], armed.actions_of(field, enemy))
    foes.reaches[group] = max(foes.reaches[group], armed.reach_of(field, arms, enemy))
    if not battle.squads[enemy.unit].activated:
        foes.pending[group] = 1.0
    fit = not enemy.hold and field.units[enemy.unit].morale != Morale.ROUTED
    wounds, at = armed.wounds_of(field, arms, enemy, viewer.armour) * (1.0 * fit), 2 * WIDTH * group
    scores = wounds * armed.scores_of(field, arms, enemy)
    lanes.store(mind.ranks, at, load(mind.ranks, at) + wounds)
    lanes.store(mind.ranks, at + WIDTH, load(mind.ranks, at + WIDTH) + scores)
    return group if leads else NOBODY


@kernel
def _describe(battle: Battle, mind: Mind, viewer: Figure, group: int) -> None:
    """From the sums that `_enlist` left."""
    foes, best = mind.foes, 0.0
    sums = load(mind.ranks, 2 * WIDTH * group)
    lanes.store(
        mind.ranks, 2 * WIDTH * group + WIDTH, load(mind.ranks, (2 * group + 1) * WIDTH) / sums
    )
    wounds = score = 0.0
    for band in range(MELEE, -1, -1):
        own = mind.ranks[2 * WIDTH * group + band], mind.ranks[(2 * group + 1) * WIDTH + band]
        # Nobody has to come nearer than suits him, so a nearer band is never the safer.
        if band >= MELEE - 1 or own[0] * armed.chance(own[1]) > best:
            wounds, score, best = own[0] - _NO_HARM, own[1], own[0] * armed.chance(own[1])
        foes.bands[band].wounds[group], foes.bands[band].scores[group] = wounds, score
    _as_a_target(battle, mind, viewer, group)


@kernel
def _as_a_target(battle: Battle, mind: Mind, viewer: Figure, group: int) -> None:
    field, foes = battle.field, mind.foes
    foes.worths[group] = foes.aloft[group] = foes.armours[group] = foes.guards[group] = 0.0
    if foes.figures[group] == NOBODY and not field.turn:  # it will be there to be shot at
        stance, x, y = mind.stances[viewer.side], foes.lookouts.xs[group], foes.lookouts.ys[group]
        foes.worths[group], foes.armours[group] = stance.their_wound, stance.their_armour
        foes.guards[group] = sight.cover_modifier(field, x, y, viewer.x, viewer.y)
    elif foes.figures[group] != NOBODY:
        enemy = field.figures[foes.figures[group]]
        free = actions.foe(battle, enemy) == NOBODY
        foes.worths[group], foes.armours[group] = mind.worths[enemy.number] * free, enemy.armour
        foes.aloft[group] = enemy.altitude > 0 or enemy.ground & ground.RAISED > 0
        foes.guards[group] = field.laws.base.shot_at_prone * enemy.down
        if not enemy.altitude:
            foes.guards[group] += sight.cover_modifier(field, enemy.x, enemy.y, viewer.x, viewer.y)


@part_kernel
def group_foes(battle: Battle, mind: Mind, viewer: Figure) -> None:
    foes, stance, enemies = mind.foes, mind.stances[viewer.side], 0
    for number in range(battle.side_count):
        enemies += battle.sides[number].active * (number != viewer.side)
    few = MAX_GROUPS if battle.sides[viewer.side].active <= FEW else WIDTH
    together = stance.doctrine.grain if enemies > few or not battle.field.turn else 0.0
    foes.lookouts.count, foes.armour, mind.surveyed = 0, viewer.armour, True
    for step in range(1, battle.side_count):
        for enemy in troops(battle, rival(battle, viewer.side, step)):
            if known(battle, enemy):
                away = abs(enemy.x - viewer.x) + abs(enemy.y - viewer.y)
                grain = together * (0.5 + away / _FAR_OFF)
                group = _enlist(battle, mind, viewer, enemy, enemy.x, enemy.y, grain)
                if group != NOBODY:
                    foes.figures[group] = enemy.number
            elif unknown(battle, enemy):
                x, y = guessed_place(battle, enemy, viewer.x, viewer.y)
                group = _enlist(battle, mind, viewer, enemy, x, y, _TOGETHER)
                if group != NOBODY:
                    foes.figures[group] = NOBODY
    for group in range(foes.lookouts.count):
        _describe(battle, mind, viewer, group)
    for first in range(0, foes.lookouts.count, WIDTH):
        others = _other_targets(battle, foes, viewer, first)
        crowd = others + (battle.field.units[viewer.unit].alive - 1)
        lanes.store(foes.shares, first, lanes.each(1.0) / (crowd * stance.doctrine.spread + 1.0))
        lanes.store(foes.busy, first, others / (others + _A_FEW))


@kernel
def _other_targets(battle: Battle, foes: Foes, viewer: Figure, first: int) -> Lanes:
    """How many figures of the side's other units each of eight groups could attack."""
    field, side, count = battle.field, battle.sides[viewer.side], lanes.each(0.0)
    paces = load(foes.paces, first)
    reaches = lanes.greater(load(foes.reaches, first), paces * load(foes.actions, first))
    for number in range(side.first_unit, side.end_unit):
        chief = leader(field, field.units[number])
        if number != viewer.unit and present(chief):
            dx, dy = offsets(foes.lookouts, first, chief.x, chief.y)
            short = lanes.sqrt(lanes.squared(dx, dy)) - reaches
            among = (short <= paces) & lanes.before(foes.lookouts.count - first)
            if among:
                depth = field.laws.combat.sight_depth
                blind = walk_to_see(field.table, chief.x, chief.y, dx, dy, among, depth)[0]
                walk = lanes.greater(blind, short)
                share = where(walk <= 0.0, 1.0, where(walk <= paces, 0.4, 0.0))
                count = count + share * field.units[number].alive
    return count


@kernel
def _replace_lookout(battle: Battle, mind: Mind, viewer: Figure, group: int) -> bool:
    """In a large battle, a neighbour stands for the group in place of one who has fallen."""
    field, foes, found = battle.field, mind.foes, NOBODY
    fallen, least = field.figures[foes.figures[group]], mind.stances[viewer.side].doctrine.grain
    if battle.sides[viewer.side].active <= FEW:
        return False
    for index in range(troops_near(battle, battle.sides[fallen.side], fallen.x, fallen.y, least)):
        enemy = nearby(battle, index)
        if known(battle, enemy) and apart(enemy, fallen) < least:
            found, least = enemy.number, apart(enemy, fallen)
    if found != NOBODY:
        enemy, foes.figures[group] = field.figures[found], found
        foes.lookouts.xs[group], foes.lookouts.ys[group] = enemy.x, enemy.y
        _as_a_target(battle, mind, viewer, group)
    return found != NOBODY


@kernel
def look_around(battle: Battle, mind: Mind, viewer: Figure) -> None:
    """Make the groups right for this figure. Its squadmates' are kept while they still hold."""
    foes = mind.foes
    good = mind.surveyed and foes.armour == viewer.armour
    for group in range(foes.lookouts.count * good):
        number = foes.figures[group]
        if good and number != NOBODY and not present(battle.field.figures[number]):
            good = _replace_lookout(battle, mind, viewer, group)
    if not good:
        group_foes(battle, mind, viewer)
    foes.nearest = _nearest_group(foes, viewer.x, viewer.y)[0] if foes.lookouts.count else NOBODY


@kernel
def nearest_target(battle: Battle, mind: Mind, figure: Figure) -> int:
    """Of those on `list_targets`. One that it cannot hurt, or cannot get at, counts as far away."""
    crowd, found, least = battle.field.crowd, NOBODY, 100 * NEVER
    arms = mind.arms[figure.number]
    damage = max(arms.damages[MELEE], arms.damages[0]) + battle.field.laws.base.charge_damage
    for step in range(1, battle.side_count):
        side = rival(battle, figure.side, step)
        for first in range(side.first, side.end, WIDTH):
            there = on_table(crowd, first, side.end) & (load(mind.worths, first) > 0.0)
            hurt = armed.pierces(battle.field, damage - load(mind.armours, first)) > 0.0
            hurt &= (load(mind.unseen, first) < 1.0) | lanes.ALL * (arms.reach > 0)
            away = gaps(crowd, first, figure.x, figure.y) + where(hurt, 0.0, NEVER)
            away = where(there, away, 100 * NEVER)
            if away < least:
                least = lanes.least(away)
                found = first + lanes.lowest(away <= least)
    return found
