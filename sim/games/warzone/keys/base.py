"""Stand-ins for the base rules, profiles and weapons that the supplement assumes."""

import bisect
import re
from collections.abc import Collection
from functools import lru_cache
from typing import Annotated, Any

from pydantic import AfterValidator

from sim.core.errors import InputError, shown
from sim.core.experiments.settings import Legal, Settings, entries, read_data, stand_in
from sim.core.kernels.records import Byte, Packed, Slots
from sim.core.language import later, names
from sim.games.warzone import ids as _french_names  # noqa: F401 (`known_id` reads them)

STAND_INS = read_data(__file__, "stand_ins.toml")
_TROOPER = STAND_INS["trooper"]

BANDS = (6, 12, 24, 36, 48)  # where each range band ends, in pas
OUT_OF_RANGE = -99
MAX_WEAPONS = 64


def _modifier(meaning: str) -> Any:
    return stand_in(meaning, ge=-20, le=20)


class BaseRules(Settings):
    save: int = _modifier("An armour save passes on d20 <= ARM + this - DOM")
    critical_damage: int = _modifier("DOM added by a natural 1 on a shot")
    fumble: int = stand_in("Modifier to the attack after a natural 20", ge=-20, le=0)
    charge_combat: int = _modifier("COM when charging")
    charge_damage: int = _modifier("DOM when charging")
    melee_at_prone: int = _modifier("COM against a prone figure")
    shot_at_prone: int = _modifier("TIR against a prone figure")
    unarmed_damage: int = _modifier("A blow's DOM is FOR plus this")
    stand_actions: int = stand_in("Actions to stand up", ge=1, le=10)
    panic_actions: int = stand_in("Actions when panicked", ge=-10, le=0)
    retry: int = _modifier("Modifier for each earlier try to rally or to spot, in one activation")
    half_strength_test: bool = stand_in("A squad tests morale on falling to half strength")
    half_strength_modifier: int = _modifier("Modifier to that test")
    medic: int = stand_in("Highest d20 on which a medic saves a figure lost this turn", ge=0, le=20)
    medic_reach: float = stand_in("How near the medic must be to it, in pas", ge=1, le=12)
    deviation_die: int = stand_in("Sides of the die for a deviation's distance", ge=1, le=20)
    small_template: float = stand_in("Diameter of the small template, in pas", ge=0, le=24)
    flame_length: float = stand_in("Length of the flame template, in pas", ge=1, le=24)
    flame_width: float = stand_in("Its width at the far end, in pas", ge=0, le=12)
    large_template: float = stand_in("Diameter of the large template, in pas", ge=0, le=24)
    altitude: int = stand_in("Altitude at which flyers fly, in pas", ge=1, le=6)


class CombatRules(Settings):
    aim: int = _modifier("TIR after an action spent aiming")
    obscured: int = _modifier("TIR at a target near something that is in the way")
    obscured_within: float = stand_in("How near, in pas", ge=0, le=12)
    soft_cover: int = _modifier("TIR at a target touching soft cover")
    hard_cover: int = _modifier("TIR at a target touching hard cover")
    rough_share: float = stand_in("Share of a move on foot left on rough ground", ge=0.1, le=1)
    command: float = stand_in("A squad leader's command distance, in pas", ge=3, le=48)
    order_distance: float = stand_in("An officer's command distance, in pas", ge=0, le=48)
    crawl_share: float = stand_in("Share of a move left to a prone figure", ge=0.1, le=1)
    leaving_smaller: int = _modifier("Modifier to leave a melee against a larger enemy")
    leaving_outnumbered: int = _modifier("The same, for each enemy in contact after the first")
    sight_depth: float = stand_in("Pas of woods and ruins that one can see through", ge=0, le=48)
    flare_range: float = stand_in("How far a flare can be fired, in pas", ge=0, le=48)
    decoys: float = stand_in("Decoy markers for each unit, where a scenario has them", ge=0, le=2)
    marker_reach: float = stand_in("An enemy this near turns a marker up, in pas", ge=0, le=48)


_BAND = re.compile(r"([-+]?1?\d)(?:\(x([1-9]|10)\))?")  # a modifier, and perhaps its shots


def band_modifiers(ranges: str) -> list[int]:
    bands = map(_BAND.fullmatch, ranges.split("/"))
    return [int(band[1]) if band else OUT_OF_RANGE for band in bands]


def band_shots(ranges: str) -> list[int]:
    """0 for a band that leaves it to the weapon's `shots`."""
    return [int(band[2] or 0) if band else 0 for band in map(_BAND.fullmatch, ranges.split("/"))]


@lru_cache(maxsize=256)  # every cell and world asks
def _read_ranges(text: str) -> str:
    parts = "".join(text.lower().replace("×", "x").split()).split("/")
    parts += ["x"] * (len(BANDS) - len(parts))
    shape = "".join("x" if p == "x" else "n" if _BAND.fullmatch(p) else "?" for p in parts)
    if len(parts) > len(BANDS) or not re.fullmatch("x*n+x*", shape):
        raise ValueError(
            later(
                "{text} must give up to five modifiers from -19 to +19, with x only before or "
                "after them, as in +1/0/-2/x/x.",
                text=shown(text),
            )
        )
    return "/".join(parts)


class Weapon(Settings):
    ranges: Annotated[
        str,
        AfterValidator(_read_ranges),
        Packed(
            Annotated[list[Byte], Slots(2 * len(BANDS))],
            lambda ranges: band_modifiers(ranges) + band_shots(ranges),
        ),
        Legal("modifiers such as +1/0/-2/x/x, or +3(x3)/+1(x2)/-2 with each band's shots"),
    ] = stand_in("TIR up to 6, 12, 24, 36 and 48 pas; x where it cannot fire")
    damage: int = stand_in("DOM", ge=0, le=40)
    shots: int = stand_in("Shots per action", 1, ge=1, le=10)
    saves: int = stand_in("Saves that each hit calls for: 2 for DOM x2", 1, ge=1, le=10)
    once_a_turn: bool = stand_in("It fires only once a turn", False)
    flame: bool = stand_in("It hits with no roll, and burns until a save is passed", False)
    blast: float = stand_in("Diameter of its explosion, in pas", 0, ge=0, le=24)
    anti_tank: int = stand_in("DOM added against vehicles and structures", 0, ge=0, le=20)

    def modifier(self, pas: float) -> int:
        return band_modifiers(self.ranges)[bisect.bisect_left(BANDS, pas)]

    def shots_at(self, pas: float) -> int:
        return band_shots(self.ranges)[bisect.bisect_left(BANDS, pas)] or self.shots

    def reach(self) -> tuple[int, int]:
        """The shortest and longest whole ranges at which it fires."""
        return _reach(self.ranges)


@lru_cache(maxsize=256)  # every cell and world asks
def _reach(ranges: str) -> tuple[int, int]:
    bands = [n for n, m in enumerate(band_modifiers(ranges)) if m != OUT_OF_RANGE]
    return (0, *BANDS)[bands[0]] + 1, BANDS[bands[-1]]


def default_weapons() -> dict[str, Weapon]:
    return entries(Weapon, STAND_INS["weapons"], MAX_WEAPONS)


def known_id(typed: str, ids: Collection[str], key: str) -> str:
    try:
        return names.resolve(typed, ids)
    except ValueError as error:
        raise InputError(error, key) from None


class Profile(Settings):
    """A fighter's characteristics. The defaults are the stand-in trooper's."""

    combat: int = stand_in("COM", _TROOPER["combat"], ge=0, le=30)
    shooting: int = stand_in("TIR", _TROOPER["shooting"], ge=0, le=30)
    leadership: int = stand_in("AUT", _TROOPER["leadership"], ge=0, le=30)
    actions: int = stand_in("ACT", _TROOPER["actions"], ge=1, le=10)
    wounds: int = stand_in("BLE", _TROOPER["wounds"], ge=1, le=100)
    strength: int = stand_in("FOR", _TROOPER["strength"], ge=0, le=30)
    move: int = stand_in("DEP, in pas", _TROOPER["move"], ge=1, le=24)
    armour: int = stand_in("ARM", _TROOPER["armour"], ge=0, le=40)
    size: int = stand_in("TAI", _TROOPER["size"], ge=1, le=10)
    survival: int = stand_in("Bonus to survival tests", 0, ge=-10, le=20)
    weapon: Annotated[str, Legal("an id under weapons.")] = stand_in("Weapon", _TROOPER["weapon"])
    medic: bool = stand_in("Is a medic", False)
    flyer: bool = stand_in("Flies", False)
    climber: bool = stand_in("Climbs (escalade)", False)

    def figure(self) -> dict[str, Any]:
        """The values of an unhurt `Figure` with this profile, but for its weapon."""
        values = {name: getattr(self, name) for name in _OF_A_FIGURE}
        return values | {"full_actions": self.actions, "full_wounds": self.wounds}


_OF_A_FIGURE = [name for name in Profile.model_fields if name != "weapon"]
