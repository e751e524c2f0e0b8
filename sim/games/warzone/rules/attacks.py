"""Attack rolls: who can see what, the score to hit, jams, and the blow or shot itself."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import Dice, note, roll
from sim.core.kernels.events import event
from sim.games.warzone.keys.base import BANDS, OUT_OF_RANGE, Weapon
from sim.games.warzone.keys.rulings import JamThreshold
from sim.games.warzone.rules.checks import leadership, passes, saves
from sim.games.warzone.rules.clouds import veiled
from sim.games.warzone.rules.field import CLEAR_SIGHT, Field, Figure, Gun, Hold
from sim.games.warzone.rules.figures import knock_down, seize
from sim.tabletop.geometry import HAIR, within

# What an attack roll comes to.
JAMMED, MISS, HIT, CRITICAL = range(4)

_ROLL = ", {target} or less: rolls {roll}, {hit:a hit|a miss}"
SHOOTS = event("shot", "{who} shoots" + _ROLL, who="fighter", target=int, roll=int, hit=bool)
STRIKES = event("blow", "{who} strikes" + _ROLL, who="fighter", target=int, roll=int, hit=bool)
FLAMES = event("flame", "{who} fires a jet of flame", who="fighter")
MISFIRES = event(
    "misfire",
    "{who} shoots: rolls {roll}, and the weapon is {gun}",
    who="fighter",
    roll=int,
    gun=Gun,
)
JAMS = event("jam", "{who} shoots: rolls {roll}, and the weapon jams", who="fighter", roll=int)


@inline_kernel
def _band(distance: float) -> int:
    band = 0
    for end in BANDS:
        band += distance > end + HAIR
    return band


@inline_kernel
def band_modifier(weapon: Weapon, distance: float) -> int:
    """The modifier to hit at this range, or OUT_OF_RANGE."""
    band = _band(distance)
    return weapon.ranges[band] if band < len(BANDS) else OUT_OF_RANGE  # type: ignore[return-value]


@inline_kernel
def shots_at(weapon: Weapon, distance: float) -> int:
    """Shots per action, at a range that the weapon reaches."""
    own: int = weapon.ranges[len(BANDS) + min(_band(distance), len(BANDS) - 1)]  # type: ignore[assignment]
    return own or weapon.shots


@inline_kernel
def sees(field: Field, figure: Figure, dx: float, dy: float, gave_itself_away: bool) -> bool:
    """Whether weather, hazards and night let it see this far. Terrain is not looked at."""
    hidden = veiled(field, figure, dx, dy)
    sight = min(field.units[figure.unit].limits.sight, figure.glare or CLEAR_SIGHT) + 0.0
    if field.laws.dark and not gave_itself_away:
        sight = min(sight, field.laws.night.sight)
    return within(dx, dy, sight) & (not hidden)


@inline_kernel
def loaded(field: Field, figure: Figure, weapon: Weapon, hand: int = 0) -> bool:
    ready = figure.guns[hand] == Gun.READY and field.turn > field.storm_until
    return ready and not (weapon.once_a_turn and figure.fired >> hand & 1)


@inline_kernel
def score_to_hit(
    field: Field, figure: Figure, weapon: Weapon, distance: float, lit: bool = False
) -> int:
    """TIR after range, penalties and night. `lit`: the target is in the light of a flare."""
    limits = field.units[figure.unit].limits
    modifier = limits.combat
    if field.laws.dark and not lit:
        close = distance <= field.laws.night.sight + HAIR
        modifier = limits.night_shooting if close else limits.long_shooting
    return figure.shooting + band_modifier(weapon, distance) + modifier


@inline_kernel
def avoids_vines(field: Field, figure: Figure) -> bool:
    """Among barbed vines, any action but a move needs a save. A failure entangles."""
    return not field.units[figure.unit].in_vines or pushes_through(
        field, figure, field.laws.hazards.barbed_vines.damage_standing
    )


@kernel
def pushes_through(field: Field, figure: Figure, damage: int) -> bool:
    if saves(field, field.dice, figure, damage):
        return True
    knock_down(field, figure)
    seize(field, figure, Hold.BARBED_VINES)
    return False


@inline_kernel
def trusts_eyes(field: Field, figure: Figure) -> bool:
    """In a polar mirage, a figure on the ground tests AUT before each shot."""
    fooling = field.units[figure.unit].in_mirage and not figure.altitude
    return not fooling or leadership(field, figure)


@kernel
def _misfires(field: Field, figure: Figure, hand: int, face: int) -> bool:
    """Where weapons can run dry, this replaces the environment's jams."""
    faces = field.laws.misfires
    if face >= faces.broken_from:
        figure.guns[hand] = Gun.BROKEN
    elif face >= faces.empty_from:
        figure.guns[hand] = Gun.EMPTY
    elif face >= faces.jams_from:
        figure.guns[hand] = Gun.JAMMED
    else:
        return False
    note(field.dice, MISFIRES, figure.number, face, figure.guns[hand])
    return True


@kernel
def shoot(
    field: Field, dice: Dice, figure: Figure, weapon: Weapon, score: int, hand: int = 0
) -> int:
    """One attack roll."""
    unit = field.units[figure.unit]
    figure.fired, unit.fired = figure.fired | 1 << hand, True
    if weapon.flame:
        note(dice, FLAMES, figure.number)
        return HIT
    score += min(figure.fumble, figure.jam)  # a 20 that also jams is paid for once
    face = roll(dice, 20)
    figure.fumble, figure.jam = field.laws.base.fumble * (face == 20), 0
    if field.laws.misfires.jams_from:
        if _misfires(field, figure, hand, face):
            return JAMMED
    elif unit.limits.jamming:
        with_bonus = field.laws.rulings.jam_threshold == JamThreshold.LEVEL_AND_BONUS
        if face > field.laws.climate.level + figure.survival * with_bonus:
            figure.jam = field.laws.penalties.jam_modifier
            note(dice, JAMS, figure.number, face)
            return JAMMED
    hit = passes(face, score)
    note(dice, SHOOTS, figure.number, score, face, hit)
    return MISS + hit + (face == 1)


@inline_kernel
def shot_damage(field: Field, weapon: Weapon, outcome: int) -> int:
    return weapon.damage + field.laws.base.critical_damage * (outcome == CRITICAL)


@kernel
def strike(field: Field, dice: Dice, figure: Figure, charging: bool, at_prone: bool) -> bool:
    """One melee attack roll."""
    base = field.laws.base
    score = figure.combat + field.units[figure.unit].limits.combat + figure.fumble
    score += base.charge_combat * charging + base.melee_at_prone * at_prone
    face = roll(dice, 20)
    figure.fumble = base.fumble * (face == 20)
    note(dice, STRIKES, figure.number, score, face, passes(face, score))
    return passes(face, score)


@inline_kernel
def blow_damage(field: Field, figure: Figure, charging: bool) -> int:
    base = field.laws.base
    return figure.strength + figure.blade + base.unarmed_damage + base.charge_damage * charging
