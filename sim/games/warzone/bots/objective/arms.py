"""What a figure can do in a turn, reduced to the few numbers that estimates need."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.intrinsics import clear
from sim.games.warzone.bots.objective.mind import ACTIONS, MELEE, PACE, PENDING, REACH, Arms, Mind
from sim.games.warzone.keys.base import BANDS, OUT_OF_RANGE, Weapon
from sim.games.warzone.rules import attacks
from sim.games.warzone.rules.battle import shooting
from sim.games.warzone.rules.battle.state import Battle, Side
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.checks import save_target
from sim.games.warzone.rules.field import Field, Figure, Gun, Hold, Morale
from sim.tabletop.estimates import Estimates, each, greater, lesser, load, store, where

_USUAL_ARMOUR = 8  # against which two weapons are compared
_UNDER_A_TEMPLATE = 1.3  # figures, on average
_CRITICALS = 0.015  # what the natural 1 adds to the chance of a hit, as it hits harder
_BLOWS = 1 << MELEE


@inline_kernel
def chance(score: float) -> float:
    return min(max(score, 1.0), 19.0) * 0.05 + _CRITICALS


@inline_kernel
def chances(scores: Estimates) -> Estimates:
    return lesser(greater(scores, each(1.0)), each(19.0)) * 0.05 + _CRITICALS


@inline_kernel
def chances_aiming(field: Field, scores: Estimates) -> Estimates:
    """For one action, of a figure that aims whenever that pays."""
    return greater(chances(scores), chances(scores + field.laws.combat.aim) * 0.5)


@inline_kernel
def pierce(field: Field, armour: int, damage: int) -> float:
    """The chance that a hit wounds."""
    return max(20 - save_target(field, armour, damage), 0) * 0.05


@inline_kernel
def pierces(field: Field, margins: Estimates) -> Estimates:
    """The same, from DOM less ARM."""
    return lesser(greater(margins + (20 - field.laws.base.save), each(0.0)), each(19.0)) * 0.05


@inline_kernel
def soften(wounds: float) -> float:
    """The share that is left of a force, after this many times the wounds that it can take."""
    return 1 / (1 + wounds * (1 + wounds * (1 + wounds)))


@inline_kernel
def band_of(distance: float) -> int:
    """Past the last band comes MELEE's slot, so that is skipped for an empty one."""
    band = 0
    for end in BANDS:
        band += distance > end
    return band + (band == MELEE)


@inline_kernel
def actions_of(field: Field, figure: Figure) -> int:
    return max(figure.full_actions + field.units[figure.unit].limits.actions, 1)


@inline_kernel
def pace_of(field: Field, figure: Figure) -> float:
    """Upright, and on open ground."""
    return max(figure.move + field.units[figure.unit].limits.move, 1)


@inline_kernel
def speed_of(field: Field, figure: Figure) -> float:
    return actions_of(field, figure) * pace_of(field, figure)


@inline_kernel
def reach_of(field: Field, arms: Arms, figure: Figure) -> float:
    """How far it can shoot, within its sight."""
    farthest = min(arms.reach, field.units[figure.unit].limits.sight) * (
        figure.guns[0] <= Gun.JAMMED
    )
    return min(farthest, field.laws.night.sight) if field.laws.dark else farthest


@inline_kernel
def _scores_of(field: Field, arms: Arms, figure: Figure) -> Estimates:
    limits = field.units[figure.unit].limits
    firing = limits.night_shooting if field.laws.dark else limits.combat
    return load(arms.scores, 0) + where(_BLOWS, limits.combat, firing)


@inline_kernel
def _shots_of(field: Field, arms: Arms, figure: Figure) -> Estimates:
    reach, usable = reach_of(field, arms, figure), lanes.ALL
    if reach < arms.reach:
        usable = _BLOWS | ((2 << band_of(reach)) - 1) * (reach > 0)
    return where(usable, load(arms.shots, 0), 0.0)


@inline_kernel
def note_menace(battle: Battle, mind: Mind, figure: Figure) -> None:
    field, arms, menace = battle.field, mind.arms[figure.number], mind.menaces[figure.number]
    fights = (figure.hold == Hold.FREE) & (field.units[figure.unit].morale != Morale.ROUTED)
    store(menace.shots, 0, _shots_of(field, arms, figure) * (1.0 if fights else 0.0))
    store(menace.scores, 0, _scores_of(field, arms, figure))
    store(menace.damages, 0, load(arms.damages, 0))
    traits = menace.traits
    traits[PACE], traits[ACTIONS] = pace_of(field, figure), actions_of(field, figure)
    traits[REACH], traits[PENDING] = (
        reach_of(field, arms, figure),
        1 - battle.squads[figure.unit].activated,
    )


@kernel
def harm_of(field: Field, arms: Arms, figure: Figure, armour: int, guard: float) -> Estimates:
    """The wounds that one action deals at each range, on a target with that much cover."""
    open_to = where(_BLOWS, 0.0, (1.0 - load(arms.templates, 0)) * guard)
    hits = chances_aiming(field, _scores_of(field, arms, figure) + open_to)
    return _shots_of(field, arms, figure) * pierces(field, load(arms.damages, 0) - armour) * hits


@kernel
def _take_up(field: Field, arms: Arms, figure: Figure, weapon: Weapon) -> None:
    """Use this weapon at the ranges where it is the better one."""
    for band in range(MELEE):
        modifier = attacks.band_modifier(weapon, BANDS[band])
        if modifier == OUT_OF_RANGE:
            continue
        template = weapon.flame or weapon.blast > 0
        score = 20.0 if weapon.flame else figure.shooting + modifier
        shots = attacks.shots_at(weapon, BANDS[band]) * weapon.saves * 1.0
        shots *= _UNDER_A_TEMPLATE if template else 1.0
        shots *= min(1.5 / max(figure.full_actions, 1), 1.0) if weapon.once_a_turn else 1.0
        held = pierce(field, _USUAL_ARMOUR, int(arms.damages[band])) * chance(arms.scores[band])
        offered = pierce(field, _USUAL_ARMOUR, weapon.damage) * chance(score)
        if shots * offered >= arms.shots[band] * held:
            arms.shots[band], arms.scores[band] = shots, score
            arms.damages[band], arms.templates[band] = weapon.damage, template
        arms.reach = max(arms.reach, BANDS[band])


@kernel
def size_up(battle: Battle, mind: Mind, side: Side) -> None:
    """Army lists are no secret."""
    field, costs, powers = battle.field, 0.0, 1e-9
    for figure in troops(battle, side):
        arms = mind.arms[figure.number]
        clear(arms)
        for hand in range(2):
            _take_up(field, arms, figure, shooting.weapon_in(battle, figure, hand))
        arms.shots[MELEE], arms.scores[MELEE] = 1.0, figure.combat
        arms.damages[MELEE] = attacks.blow_damage(field, figure, False)
        hits = load(arms.shots, 0) * chances(load(arms.scores, 0))
        harm = hits * pierces(field, load(arms.damages, 0) - _USUAL_ARMOUR)
        arms.blast = figure.full_actions * lanes.greatest(harm * load(arms.templates, 0))
        arms.worth = figure.full_actions * (lanes.greatest(harm) + lanes.lane(harm, 2))
        costs, powers = costs + battle.kits[figure.number].cost, powers + arms.worth
    for figure in troops(battle, side):
        arms = mind.arms[figure.number]
        arms.worth = (battle.kits[figure.number].cost + arms.worth * costs / powers) / 2
