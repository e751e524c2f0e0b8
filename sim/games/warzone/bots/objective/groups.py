"""The enemy as the threat map has it: in a few groups, each looking from one figure's place."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.lanes import WIDTH
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective.knowledge import (
    faces_the_confined,
    guessed_place,
    is_few,
    known,
    list_markers,
    rival,
    unknown,
)
from sim.games.warzone.bots.objective.lookouts import MAX_GROUPS, offsets, post, walk_to_see
from sim.games.warzone.bots.objective.mind import FEW, MELEE, NEVER, SMALL, Foes, Mind, Roster
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import DEFENDER, Battle
from sim.games.warzone.rules.battle.troops import nearby, troops, troops_near
from sim.games.warzone.rules.field import NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import apart, leader, present
from sim.tabletop import ground
from sim.tabletop.estimates import Estimates, each, greater, lesser, load, squared, store, where
from sim.tabletop.geometry import length
from sim.tabletop.rects import parts

_FAR_OFF = 32.0  # pas, with each of which groups are coarser by their own size again
_A_FEW = 3.0  # other targets, that make it even odds that a group has enough to do
_A_WALK = 6.0  # pas, that one with a template goes to get in range
_SINGLED_OUT = 2.0  # times as often as others, that those who stand close together are fired at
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
def _call_roll(battle: Battle, roster: Roster, viewer: Figure) -> None:
    count = 0
    for step in range(1, battle.side_count):
        side = rival(battle, viewer.side, step)
        markers = list_markers(battle, side)
        for enemy in troops(battle, battle.sides[side]):
            roster.numbers[count], roster.xs[count], roster.ys[count] = (
                enemy.number,
                enemy.x,
                enemy.y,
            )
            if (battle.hiding or not battle.field.turn) and unknown(battle, enemy):
                roster.xs[count], roster.ys[count] = guessed_place(
                    battle, enemy, markers, viewer.x, viewer.y
                )
                count += 1
            else:
                count += present(enemy)
    roster.count = count
    store(roster.xs, count, each(roster.xs[0]))  # the last lanes repeat the first figure
    store(roster.ys, count, each(roster.ys[0]))


@inline_kernel
def _sort_out(roster: Roster, viewer: Figure, together: float, most: int) -> int:
    """Each new group begins at the figure that is farthest from all the others. It counts them."""
    x, y, count = viewer.x, viewer.y, 0
    for first in range(0, roster.count, WIDTH):
        squares = squared(load(roster.xs, first) - x, load(roster.ys, first) - y)
        store(roster.aways, first, lanes.sqrt(squares) * (1 / _FAR_OFF) + 0.5)
        store(roster.gaps, first, each(NEVER))
    seed, gap = 0, NEVER
    while roster.count and count < most and gap > together * together:
        widest = blocks = each(0.0)
        for first in range(0, roster.count, WIDTH):
            dx, dy = (
                load(roster.xs, first) - roster.xs[seed],
                load(roster.ys, first) - roster.ys[seed],
            )
            aways, held = load(roster.aways, first), load(roster.gaps, first)
            apart_ = squared(dx, dy) / (aways * aways)
            store(roster.groups, first, where(apart_ < held, count, load(roster.groups, first)))
            apart_ = lesser(apart_, held)
            store(roster.gaps, first, apart_)
            blocks, widest = where(apart_ > widest, first, blocks), greater(apart_, widest)
        gap, count = lanes.greatest(widest), count + 1
        lane = lanes.lowest(each(gap) <= widest)
        seed = int(lanes.lane(blocks, lane)) + lane
    return count


@inline_kernel
def _enlist(battle: Battle, mind: Mind, enemy: Figure, group: int) -> None:
    """Add it to its group's sums, which are kept in `mind.ranks` by range."""
    field, foes, arms = battle.field, mind.foes, mind.arms[enemy.number]
    foes.paces[group] = max(foes.paces[group], armed.pace_of(field, enemy))
    foes.actions[group] = max(foes.actions[group], armed.actions_of(field, enemy))
    foes.reaches[group] = max(foes.reaches[group], armed.reach_of(field, arms, enemy))
    foes.pending[group] = max(foes.pending[group], 1 - battle.squads[enemy.unit].activated)
    if not enemy.hold and field.units[enemy.unit].morale != Morale.ROUTED:
        wounds, at = armed.wounds_of(field, arms, enemy, foes.armour), 2 * WIDTH * group
        scores = wounds * armed.scores_of(field, arms, enemy)
        store(mind.ranks, at, load(mind.ranks, at) + wounds)
        store(mind.ranks, at + WIDTH, load(mind.ranks, at + WIDTH) + scores)


@inline_kernel
def _describe(mind: Mind, first: int) -> None:
    """The fire of eight groups, from the sums that `_enlist` left."""
    for group in range(first, first + WIDTH):
        for band in range(MELEE + 1):
            mind.foes.bands[band].wounds[group] = mind.ranks[2 * WIDTH * group + band]
            mind.foes.bands[band].scores[group] = mind.ranks[(2 * group + 1) * WIDTH + band]
    wounds = scores = best = each(0.0)
    for band in range(MELEE, -1, -1):
        own = mind.foes.bands[band]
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
        foes.guards[group] += sight.cover_of(field, enemy, viewer)


@kernel
def _gather(battle: Battle, mind: Mind, viewer: Figure) -> None:
    """The figure that is nearest to the viewer stands for each group."""
    foes, roster, lookouts = mind.foes, mind.roster, mind.foes.lookouts
    for first in range(0, lookouts.count, WIDTH):
        store(roster.gaps, first, each(NEVER))
        store(foes.paces, first, each(1.0))
        store(foes.actions, first, each(1.0))
        store(foes.pending, first, each(0.0))
        store(foes.reaches, first, each(0.0))
        for at in range(2 * WIDTH * first, 2 * WIDTH * (first + WIDTH), WIDTH):
            store(mind.ranks, at, each(0.0))
    blasts = 0.0
    for index in range(roster.count):
        group, away = int(roster.groups[index]), roster.aways[index]
        _enlist(battle, mind, battle.field.figures[roster.numbers[index]], group)
        arms = mind.arms[roster.numbers[index]]
        blasts += arms.blast * ((away - 0.5) * _FAR_OFF < arms.reach + _A_WALK)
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
    _call_roll(battle, mind.roster, viewer)
    side = battle.sides[viewer.side]
    most = (
        MAX_GROUPS
        if (is_few(side) if battle.field.turn else side.end - side.first <= SMALL)
        else WIDTH
    )
    together = doctrine.grain if mind.roster.count > most or not battle.field.turn else 0.0
    foes.lookouts.count = _sort_out(mind.roster, viewer, together, most)
    foes.armour, mind.surveyed = viewer.armour, True
    foes.leash = NEVER
    if faces_the_confined(battle, viewer.side):
        foes.leash = 0.0
        for part in parts(battle.sides[DEFENDER].zone):
            foes.leash = max(foes.leash, 2 * length(part.half_width, part.half_depth))
    _gather(battle, mind, viewer)
    for first in range(0, foes.lookouts.count, WIDTH):
        _describe(mind, first)
        others = _other_targets(battle, foes, viewer, first)
        crowd = others + (battle.field.units[viewer.unit].alive - 1)
        store(foes.shares, first, each(1.0) / (crowd * doctrine.spread + 1.0))
        store(foes.busy, first, others / (others + _A_FEW))


@kernel
def _other_targets(battle: Battle, foes: Foes, viewer: Figure, first: int) -> Estimates:
    """How many figures of the side's other units each of eight groups could attack."""
    field, side, count = battle.field, battle.sides[viewer.side], each(0.0)
    paces = load(foes.paces, first)
    reaches = greater(load(foes.reaches, first), paces * load(foes.actions, first))
    for number in range(side.first_unit, side.end_unit):
        chief = leader(field, field.units[number])
        if (
            number != viewer.unit
            and present(chief)
            and (field.units[number].alive > 1 or is_few(side))
        ):
            dx, dy = offsets(foes.lookouts, first, chief.x, chief.y)
            short = lanes.sqrt(squared(dx, dy)) - reaches
            among = (short <= paces) & lanes.before(foes.lookouts.count - first)
            if among:
                depth = field.laws.combat.sight_depth
                blind = walk_to_see(field.table, foes.lookouts, chief.x, chief.y, dx, dy, depth)[0]
                walk = greater(blind, short)
                share = where(walk <= 0.0, 1.0, where(walk <= paces, each(0.4), 0.0))
                count = count + share * field.units[number].alive
    return count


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
