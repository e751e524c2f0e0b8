"""The enemy as the threat map has it: in a few groups, each looking from one figure's place."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.lanes import WIDTH
from sim.core.kernels.spans import span
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective import scenery
from sim.games.warzone.bots.objective.knowledge import (
    faces_the_confined,
    is_a_host,
    is_few,
    known,
)
from sim.games.warzone.bots.objective.lookouts import MAX_GROUPS, offsets, post, walk_to_see
from sim.games.warzone.bots.objective.mind import (
    ACTIONS,
    FEW,
    MELEE,
    NEVER,
    PACE,
    PENDING,
    REACH,
    SMALL,
    Foes,
    Menace,
    Mind,
    Sums,
)
from sim.games.warzone.bots.objective.roster import call_roll, sort_out
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import DEFENDER, Battle
from sim.games.warzone.rules.battle.troops import nearby, troops_near
from sim.games.warzone.rules.field import NOBODY, Field, Figure
from sim.games.warzone.rules.figures import apart, leader, present
from sim.tabletop import ground
from sim.tabletop.estimates import Estimates, each, greater, load, squared, store, where
from sim.tabletop.geometry import length, within
from sim.tabletop.rects import parts

_A_FEW = 3.0  # other targets, that make it even odds that a group has enough to do
_A_WALK = 6.0  # pas, that one with a template goes to get in range
_SINGLED_OUT = 2.0  # times as often as others, that those who stand close together are fired at
_GLIMPSED = 0.25  # of an army, when none of its units sees the nearest enemy
_NO_HARM = 1e-9


@inline_kernel
def _nearest_group(foes: Foes, x: float, y: float) -> tuple[int, float]:
    """And the square of its distance."""
    found, least = 0, NEVER
    for first in range(0, foes.lookouts.count, WIDTH):
        dx, dy = offsets(foes.lookouts, first, x, y)
        away = where(lanes.before(foes.lookouts.count - first), squared(dx, dy), NEVER)
        if lanes.least(away) < least:
            least = lanes.least(away)
            found = first + lanes.lowest(away <= least)
    return found, least


@inline_kernel
def _enlist(field: Field, sums: Sums, menace: Menace, armour: int) -> None:
    wounds = load(menace.shots, 0) * armed.pierces(field, load(menace.damages, 0) - armour)
    store(sums.wounds, 0, load(sums.wounds, 0) + wounds)
    store(sums.scores, 0, load(sums.scores, 0) + wounds * load(menace.scores, 0))
    store(sums.traits, 0, greater(load(sums.traits, 0), load(menace.traits, 0)))


@inline_kernel
def _describe(mind: Mind, first: int) -> None:
    """Eight groups, from their sums."""
    foes = mind.foes
    for group in range(first, first + WIDTH):
        sums = mind.roster.sums[group]
        for band in range(MELEE + 1):
            foes.bands[band].wounds[group] = sums.wounds[band]
            foes.bands[band].scores[group] = sums.scores[band]
        foes.paces[group], foes.actions[group] = sums.traits[PACE], sums.traits[ACTIONS]
        foes.reaches[group], foes.pending[group] = sums.traits[REACH], sums.traits[PENDING]
    wounds = scores = best = each(0.0)
    for band in range(MELEE, -1, -1):
        own = foes.bands[band]
        own_wounds = load(own.wounds, first)
        own_scores = load(own.scores, first) / (own_wounds + _NO_HARM)
        harm = own_wounds * armed.chances(own_scores)
        # Nobody has to come nearer than suits him, so a nearer band is never the safer.
        better = lanes.ALL if band >= MELEE - 1 else harm > best
        wounds, scores = where(better, own_wounds, wounds), where(better, own_scores, scores)
        best = where(better, harm, best)
        store(own.wounds, first, wounds)
        store(own.scores, first, scores)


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
        if is_few(battle.sides[viewer.side]):
            foes.guards[group] += sight.cover_of(field, enemy, viewer)
        else:  # even odds that something is in the way
            obscured = foes.guards[group] + 0.5 * field.laws.combat.obscured
            foes.guards[group] = min(mind.guards[enemy.number], obscured)


@kernel
def _gather(battle: Battle, mind: Mind, viewer: Figure) -> None:
    """The figure that is nearest to the viewer stands for each group."""
    foes, roster, lookouts = mind.foes, mind.roster, mind.foes.lookouts
    for first in range(0, lookouts.count, WIDTH):
        store(roster.gaps, first, each(NEVER))
        for sums in span(roster.sums, first, first + WIDTH):
            clear(sums)
            store(sums.traits, 0, where(1 << PACE | 1 << ACTIONS, 1.0, each(0.0)))
    blasts = 0.0
    for index in range(roster.count):
        group, away = int(roster.groups[index]), roster.aways[index]
        _enlist(battle.field, roster.sums[group], mind.menaces[roster.numbers[index]], foes.armour)
        arms = mind.arms[roster.numbers[index]]
        blasts += arms.blast * (away < arms.reach + _A_WALK)
        foes.figures[group] = index if away < roster.gaps[group] else foes.figures[group]
        roster.gaps[group] = min(away, roster.gaps[group])
    foes.blasts = blasts * _SINGLED_OUT / max(battle.sides[viewer.side].active, FEW)
    lookouts.west = lookouts.south = NEVER
    lookouts.east = lookouts.north = -NEVER
    for group in range(lookouts.count):
        index = foes.figures[group]
        post(lookouts, group, roster.xs[index], roster.ys[index])
        enemy = battle.field.figures[roster.numbers[index]]
        foes.figures[group] = enemy.number if known(battle, enemy) else NOBODY
        _as_a_target(battle, mind, viewer, group)
    for group in range(lookouts.count, lookouts.count + -lookouts.count % WIDTH):
        lookouts.xs[group], lookouts.ys[group] = lookouts.xs[0], lookouts.ys[0]


@part_kernel
def group_foes(battle: Battle, mind: Mind, viewer: Figure) -> None:
    foes, doctrine = mind.foes, mind.stances[viewer.side].doctrine
    call_roll(battle, mind.roster, viewer)
    side = battle.sides[viewer.side]
    most = (
        MAX_GROUPS
        if (is_few(side) if battle.field.turn else side.end - side.first <= SMALL)
        else WIDTH
    )
    together = doctrine.grain if mind.roster.count > most or not battle.field.turn else 0.0
    foes.lookouts.count = sort_out(mind.roster, viewer, together, most)
    foes.armour, mind.surveyed = viewer.armour, True
    foes.leash = NEVER
    if faces_the_confined(battle, viewer.side):
        foes.leash = 0.0
        for part in parts(battle.sides[DEFENDER].zone):
            foes.leash = max(foes.leash, 2 * length(part.half_width, part.half_depth))
    _gather(battle, mind, viewer)
    for first in range(0, foes.lookouts.count, WIDTH):
        _describe(mind, first)
        others = _other_targets(battle, mind, viewer, first)
        crowd = others + (battle.field.units[viewer.unit].alive - 1)
        store(foes.shares, first, each(1.0) / (crowd * doctrine.spread + 1.0))
        store(foes.busy, first, others / (others + _A_FEW))


@kernel
def _other_targets(battle: Battle, mind: Mind, viewer: Figure, first: int) -> Estimates:
    """How many figures of the side's other units each of eight groups could attack.

    An army does not trace each line, and goes by how well the two sides see each other overall.
    """
    field, foes, side, count = battle.field, mind.foes, battle.sides[viewer.side], each(0.0)
    paces, few = load(foes.paces, first), is_few(side) and not is_a_host(side)
    reaches = greater(load(foes.reaches, first), paces * load(foes.actions, first))
    for number in range(side.first_unit, side.end_unit):
        unit = field.units[number]
        if number == viewer.unit or unit.alive < 2 - few:
            continue
        chief = leader(field, unit)
        if not present(chief):
            continue
        dx, dy = offsets(foes.lookouts, first, chief.x, chief.y)
        walk = lanes.sqrt(squared(dx, dy)) - reaches
        if few and walk <= paces:
            depth = field.laws.combat.sight_depth
            blind = walk_to_see(mind.scenery, foes.lookouts, chief.x, chief.y, dx, dy, depth)[0]
            walk = greater(blind, walk)
        share = where(walk <= 0.0, 1.0, where(walk <= paces, each(0.4), 0.0))
        count = count + share * unit.alive
    return count * (1.0 if few else _GLIMPSED + (1 - _GLIMPSED) * mind.stances[viewer.side].seen)


@kernel
def _replace_lookout(battle: Battle, mind: Mind, viewer: Figure, group: int) -> bool:
    """In a large battle, a neighbour stands for the group in place of one who has fallen."""
    field, foes, found = battle.field, mind.foes, NOBODY
    fallen, least = field.figures[foes.figures[group]], mind.stances[viewer.side].doctrine.grain
    if is_few(battle.sides[viewer.side]):
        return False
    for index in range(troops_near(battle, battle.sides[fallen.side], fallen.x, fallen.y, least)):
        enemy = nearby(battle, index)
        if known(battle, enemy) and apart(enemy, fallen) < least:
            found, least = enemy.number, apart(enemy, fallen)
    if found != NOBODY:
        enemy, foes.figures[group] = field.figures[found], found
        post(foes.lookouts, group, enemy.x, enemy.y)
        _as_a_target(battle, mind, viewer, group)
    return found != NOBODY


@inline_kernel
def is_near(foes: Foes, figure: Figure, pas: float) -> bool:
    """Whether the nearest group is that near."""
    if foes.nearest == NOBODY:
        return False
    x, y = foes.lookouts.xs[foes.nearest], foes.lookouts.ys[foes.nearest]
    return within(x - figure.x, y - figure.y, pas)


@kernel
def look_around(battle: Battle, mind: Mind, viewer: Figure) -> None:
    """Make the groups right for this figure. Its squadmates' are kept while they still hold."""
    foes = mind.foes
    if mind.scenery.drawn != battle.field.table.changes:
        scenery.draw(mind.scenery, battle.field.table)
    good = mind.surveyed and foes.armour == viewer.armour
    for group in range(foes.lookouts.count * good):
        number = foes.figures[group]
        if good and number != NOBODY and not present(battle.field.figures[number]):
            good = _replace_lookout(battle, mind, viewer, group)
    if not good:
        group_foes(battle, mind, viewer)
    foes.nearest = _nearest_group(foes, viewer.x, viewer.y)[0] if foes.lookouts.count else NOBODY
