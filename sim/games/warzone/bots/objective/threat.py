"""The threat map: the harm that a figure can expect on a spot, and that it can do from there."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.lanes import ALL, WIDTH
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective.knowledge import is_few, is_precious, turns_left
from sim.games.warzone.bots.objective.lookouts import cover_from, offsets, walk_to_see
from sim.games.warzone.bots.objective.mind import MELEE, NEVER, Arms, Foes, Mind, Prospect
from sim.games.warzone.keys.base import BANDS
from sim.games.warzone.rules.battle.state import DEFENDER, Battle
from sim.games.warzone.rules.field import CONTACT, Field, Figure
from sim.tabletop import ground
from sim.tabletop.estimates import Estimates, each, greater, lesser, load, squared, total, where
from sim.tabletop.rects import distance_to, nearest_part
from sim.tabletop.table import any_at

_SOME = 1e-6
_HUNTED = 0.8  # in place of the weight `mobility`
_HUNTED_LULL = 0.6  # and of `lull`
_ROUND_IT, _AT_MOST = 0.3, 4.0  # of the walk that opens a line of sight; and pas
_BOTH_GOES = 0.3  # the weight of fire from an enemy who must act twice running for it
_AT_LEAST = 0.1  # of the harm, that a figure fears even if others would take it in its place


@inline_kernel
def _their_fire(foes: Foes, first: int, distance: Estimates) -> tuple[Estimates, Estimates]:
    """The wounds of one action if all its shots hit, and the score to hit."""
    wounds = scores = each(0.0)
    for band in range(MELEE - 1, -1, -1):
        near = distance <= BANDS[band]
        wounds = where(near, load(foes.bands[band].wounds, first), wounds)
        scores = where(near, load(foes.bands[band].scores, first), scores)
    return wounds, scores


@inline_kernel
def shot_worths(
    field: Field,
    arms: Arms,
    figure: Figure,
    distance: Estimates,
    armours: Estimates,
    guards: Estimates,
) -> tuple[Estimates, Estimates]:
    """The same for the figure's own fire, at eight targets."""
    shots = scores = damages = each(0.0)
    for band in range(MELEE - 1, -1, -1):
        near = distance <= BANDS[band]
        shots, damages = (
            where(near, arms.shots[band], shots),
            where(near, arms.damages[band], damages),
        )
        scores = where(near, guards * (1 - arms.templates[band]) + arms.scores[band], scores)
    limits = field.units[figure.unit].limits
    modifier = each(limits.combat)
    if field.laws.dark:
        close = distance <= field.laws.night.sight
        modifier = where(close, each(limits.night_shooting), limits.long_shooting)
    return shots * armed.pierces(field, damages - armours), scores + modifier


@inline_kernel
def _feared(field: Field, scores: Estimates, anyway: Estimates) -> Estimates:
    """An enemy who has other targets would hit `anyway`. The side loses only what is over that."""
    hits = armed.chances_aiming(field, scores)
    return greater(hits - anyway, hits * _AT_LEAST)


@inline_kernel
def _blows(foes: Foes, first: int, moves: Estimates, extra: Estimates) -> Estimates:
    """How many an enemy strikes, if it takes so many moves to get here. The last is a charge."""
    actions = load(foes.actions, first)
    struck = lesser(actions + extra + 1.0 - moves, actions)
    return where(moves <= actions + extra, struck, 0.0)


@inline_kernel
def appraise(
    battle: Battle, mind: Mind, figure: Figure, x: float, y: float, ahead: float, found: Prospect
) -> None:
    """`ahead`: 0 looks at each enemy's next activation, and n at all of them up to n turns on."""
    clear(found)
    found.safety = NEVER
    for first in range(0, mind.foes.lookouts.count, WIDTH):
        _face(battle, mind, figure, x, y, ahead, first, found)


@part_kernel
def _face(
    battle: Battle,
    mind: Mind,
    figure: Figure,
    x: float,
    y: float,
    ahead: float,
    first: int,
    found: Prospect,
) -> None:
    """Add eight groups to what is found."""
    field, foes, arms = battle.field, mind.foes, mind.arms[figure.number]
    base, doctrine = field.laws.base, mind.stances[figure.side].doctrine
    over_all = figure.altitude > 0 or any_at(field.table, ground.RAISED, x, y, 0.0)
    best_cover = mind.scenery.cover.hard + base.shot_at_prone
    # An army has other things to do than come after one figure, unless the game rests on that one.
    side, surviving = battle.sides[figure.side], mind.stances[figure.side].surviving
    few = is_few(side)
    hunted = few and (
        surviving or side.active == 1 or mind.berth > 0 or is_precious(battle, figure)
    )
    mobility, lull = doctrine.mobility, doctrine.lull
    if hunted:
        mobility, lull = _HUNTED, _HUNTED_LULL
    own_reach = armed.reach_of(field, arms, figure)
    off = 0.0
    if foes.leash < NEVER:  # the nearest that any can come
        off = distance_to(nearest_part(battle.sides[DEFENDER].zone, x, y), x, y)
    real = lanes.before(foes.lookouts.count - first)
    dx, dy = offsets(foes.lookouts, first, x, y)
    distance = lanes.sqrt(squared(dx, dy))
    paces, actions = load(foes.paces, first), load(foes.actions, first)
    pending, reaches = load(foes.pending, first), load(foes.reaches, first)
    extra = actions * greater(pending + (ahead - 1), each(0.0))
    blind = detour = cover = each(0.0)
    if not over_all:
        depth = field.laws.combat.sight_depth
        blind, detour = walk_to_see(mind.scenery, foes.lookouts, x, y, dx, dy, depth)
        if mind.berth:  # over several turns, going round a wall costs a pursuer little
            detour = lesser(detour * _ROUND_IT, each(_AT_MOST))
        blind = where(load(foes.aloft, first) > 0.0, 0.0, blind)
    farthest = (actions - 1.0 + extra) * paces
    if real & (blind <= farthest) & (distance - farthest <= reaches) and not figure.altitude:
        cover = cover_from(mind.scenery, x, y, dx, dy, distance)

    seen = real & (blind <= 0.0) & (distance <= own_reach)
    if seen:
        armours, guards = load(foes.armours, first), load(foes.guards, first)
        worths, scores = shot_worths(field, arms, figure, distance, armours, guards)
        worths = where(seen, worths * load(foes.worths, first), 0.0)
        aimed = armed.chances(scores + field.laws.combat.aim)
        found.shot = max(found.shot, lanes.greatest(worths * armed.chances(scores)))
        found.aimed = max(found.aimed, lanes.greatest(worths * aimed))

    upright = prone = raw = each(0.0)
    relief = load(foes.busy, first) * doctrine.relief
    twice = greater(extra, actions * pending)  # it may go last now, and first next turn
    for step in range(3 + few):  # it stands and fires, or first walks some or most of its go
        moves = (actions - 1.0) * min(step / 2, 1.0)
        walk = lesser((moves + (extra if step < 3 else twice)) * paces, each(foes.leash))
        range_ = greater(distance - walk, each(off)) - mind.berth
        hits = real & (blind <= walk) & (range_ <= reaches)
        if hits:
            wounds, scores = _their_fire(foes, first, range_)
            wounds = where(hits, wounds * (actions - moves), 0.0)
            anyway = armed.chances_aiming(field, scores + best_cover) * relief
            scores = scores + cover
            wounds = wounds * (_BOTH_GOES * (turns_left(battle) > 0) if step == 3 else 1.0)
            raw = greater(raw, wounds * armed.chances(scores))
            wounds = wounds * (mobility if step else 1.0)
            upright = greater(upright, wounds * _feared(field, scores, anyway))
            prone = greater(prone, wounds * _feared(field, scores + base.shot_at_prone, anyway))

    claws = load(foes.bands[MELEE].wounds, first) * (0.0 if figure.altitude else 1.0)
    claws = where(distance - CONTACT <= foes.leash * (off <= CONTACT), claws, 0.0)
    per_pas = each(1.0) / paces
    to_contact = (distance + detour - CONTACT) * per_pas
    if real & (to_contact <= actions + twice):
        blows = _blows(foes, first, to_contact, extra) + _blows(foes, first, to_contact, twice)
        blows, scores = blows * claws * 0.5, load(foes.bands[MELEE].scores, first)
        upright = greater(upright, blows * armed.chances(scores))
        raw = greater(raw, upright)
        prone = greater(prone, blows * armed.chances(scores + base.melee_at_prone))
    acting = real & (ALL if turns_left(battle) else pending > 0.0)
    shares = load(foes.shares, first) * where(pending > 0.0, 1.0, lull)
    found.wounds += total(where(acting, raw, 0.0))
    found.upright += total(where(acting, upright * shares, 0.0))
    found.prone += total(where(acting, prone * shares, 0.0))

    armed_ = (load(foes.bands[0].wounds, first) > _SOME) & (reaches > 0.0)
    to_shoot = greater(distance - reaches - mind.berth, blind)
    armed_ &= (to_shoot <= foes.leash) & (each(off - mind.berth) <= reaches)
    to_shoot = to_shoot * per_pas + 1.0
    needed = lesser(where(armed_, to_shoot, NEVER), where(claws > _SOME, to_contact, NEVER))
    found.safety = min(found.safety, lanes.least(where(real, needed / actions - pending, NEVER)))


@kernel
def hoped_for(battle: Battle, mind: Mind, figure: Figure) -> float:
    """The worth of its best shot after two moves straight at any group, with nothing in the way."""
    field, foes, arms, best = battle.field, mind.foes, mind.arms[figure.number], 0.0
    for first in range(0, foes.lookouts.count, WIDTH):
        dx, dy = offsets(foes.lookouts, first, figure.x, figure.y)
        distance = lanes.sqrt(squared(dx, dy)) - 2.0 * figure.move
        armours, guards = load(foes.armours, first), load(foes.guards, first)
        worths, scores = shot_worths(field, arms, figure, distance, armours, guards)
        worths = worths * load(foes.worths, first) * armed.chances_aiming(field, scores)
        best = max(
            best, lanes.greatest(where(lanes.before(foes.lookouts.count - first), worths, 0.0))
        )
    return best


@inline_kernel
def risk(mind: Mind, figure: Figure, wounds: float) -> float:
    """How much of the figure is at stake, where it can expect that many wounds."""
    return wounds / (figure.wounds + wounds * mind.stances[figure.side].doctrine.fatalism)


@inline_kernel
def volley(prospect: Prospect, actions: int) -> float:
    """The worth of so many actions of fire."""
    aiming = (actions >> 1) * prospect.aimed + (actions & 1) * prospect.shot
    return max(actions * prospect.shot, aiming)
