"""From a weapon as it is written to one that the engine plays."""

import re
from functools import lru_cache
from typing import NamedTuple

from sim.core.errors import shown
from sim.core.files.sheets import is_nothing, read_number
from sim.core.language import later, names
from sim.games.magamance.files import values, words
from sim.games.magamance.files.drafts import Arm, Line, Notes
from sim.games.magamance.ids import MAX_GUNS, NO_SAVE, Fire, Kind
from sim.games.magamance.keys.armies import Weapon

_FIELDS = Weapon.model_fields
_THROWN = re.compile(r"grenade|bomb")
_THROW = 8  # inches, which is also a flame's reach
_OWN_STRENGTH = ("user", "as_user", "s", "f", "util", "utilisateur", "porteur")
_DOUBLED = re.compile(r"(?:user|util\w*|[sf])?[x×*]2|2[x×*][sf]?")
_BAND = re.compile(r"(?:(\d{1,3})\D{0,3}[-–àa/] ?|(?:<|up to|max\.?) ?)(\d.*)")

FIRE_NAMES = {
    Fire.RAPID_FIRE: later("weapon::Rapid Fire"),
    Fire.ASSAULT: later("weapon::Assault"),
    Fire.HEAVY: later("weapon::Heavy"),
    Fire.PISTOL: later("weapon::Pistol"),
    Fire.ORDNANCE: later("weapon::Ordnance"),
    Fire.MELEE: later("weapon::Melee"),
}
QUALITY_NAMES = {
    "twin_linked": later("weapon::Twin-linked"),
    "blast": later("weapon::Blast"),
    "large_blast": later("weapon::Large Blast"),
    "template": later("weapon::Template"),
    "gets_hot": later("weapon::Gets Hot"),
    "rending": later("weapon::Rending"),
    "sniper": later("weapon::Sniper"),
    "pinning": later("weapon::Pinning"),
    "melta": later("weapon::Melta"),
    "power_weapon": later("weapon::Power weapon"),
    "power_fist": later("weapon::Power fist"),
}


class Held(NamedTuple):
    name: str
    weapon: Weapon

    def __hash__(self) -> int:
        return hash(self.name)


class _Type(NamedTuple):
    fire: Fire | None
    shots: str
    qualities: list[str]
    others: list[str]

    def marked(self, mark: str) -> bool:
        return any(words.meaning("marks", rule) == mark for rule in self.others)


def _fire(text: str) -> tuple[Fire, str, str, bool] | None:
    """Of "Heavy 2 Blast": its type, its shots, what follows, and whether the engine has it."""
    parts = re.split(r"(\d?d[36](?:\+\d)?|\d{1,3}(?:/\d{1,3})?)", text, maxsplit=1, flags=re.I)
    head, shots, rest = (*parts, "", "")[:3]
    for group in ("fires", "near_fires"):
        if found := words.meaning(group, head):
            return Fire.parse(found), shots.rpartition("/")[2], rest.strip(" /-"), group == "fires"
    return None


def _type(line: Line, rules: tuple[str, ...], notes: Notes) -> _Type:
    fire, shots, qualities, others = None, line.text("shots"), [], []
    for item in [*words.items(line.text("type")), *words.items(line.text("rules")), *rules]:
        if fire is None and (found := _fire(item)):
            fire, shots = found[0], found[1] or shots
            if not found[3]:
                played = later("{title} {text}", title=FIRE_NAMES[fire], text=shots or "1")
                notes.played_as(line.name, item, played)
            item = found[2]
        if quality := words.meaning("qualities", item):
            qualities.append(quality)
        elif quality := words.meaning("near_qualities", item):
            qualities.append(quality)
            notes.played_as(line.name, item, QUALITY_NAMES[quality])
        elif item:
            others.append(item)
    if re.search("twin_linked|jumele", names.fold(line.name)):
        qualities.append("twin_linked")
    return _Type(fire, shots, qualities, others)


def _band(line: Line) -> tuple[int, str]:
    """The least range, and the text of the greatest."""
    band = _BAND.fullmatch(line.text("range").lower())
    return (int(band[1] or 0), band[2]) if band else (0, line.text("range"))


def _is_melee(line: Line) -> bool:
    if fire := next(filter(None, map(_fire, words.items(line.text("type")))), None):
        return fire[0] == Fire.MELEE
    reach = line.text("range")
    return is_nothing(reach) or reach == "0" or words.meaning("fires", reach) == "melee"


def _is_thrown(line: Line) -> bool:
    reach = re.match(r"\d{1,3}", line.text("range"))
    near = int(reach[0]) <= _THROW if reach else not line.has("range")
    return near and bool(_THROWN.search(names.fold(line.name)))


@lru_cache(maxsize=1024)
def slot(arm: Arm) -> str:
    """What it is to its bearer, who as a rule has one of each: a gun, a pistol and a blade."""
    guns = [mode for mode in arm.modes if not _is_melee(mode) and not _is_thrown(mode)]
    if not guns:
        return "grenade" if all(map(_is_thrown, arm.modes)) else "blade"
    return "pistol" if _type(guns[0], (), Notes()).fire == Fire.PISTOL else "gun"


def _ap(line: Line, notes: Notes, melee: bool) -> int:
    if not line.text("ap") and not melee:
        values.assume(line, "ap", "-", notes)
    if not line.has("ap"):
        return NO_SAVE
    return values.whole(line, "ap", _FIELDS["ap"], NO_SAVE, notes, dash=NO_SAVE)


def _strength(line: Line, own: int, usual: int, notes: Notes) -> int:
    """With the bearer's `own` counted, where the weapon adds to it."""
    text = line.text("s").lower().replace(" ", "")
    added = re.fullmatch(r"(?:user|util\w*|[sf])?([-+]\d)", text)
    if names.fold(text) in _OWN_STRENGTH:
        return own
    if added or _DOUBLED.fullmatch(text):
        return min(max(own + int(added[1]) if added else 2 * own, 1), 10)
    if text == "d":
        notes.played_as(line.name, later("{title} {text}", title=values.TITLES["s"], text="D"), 10)
        return 10
    if text in ("x", "*", "-"):  # it wounds by a rule of its own
        values.assume(line, "s", usual, notes)
        return usual
    return values.whole(line, "s", _FIELDS["strength"], usual, notes)


def _blade(line: Line, kind: _Type, own: int, bearer: Kind, notes: Notes) -> Weapon:
    rules = [rule for rule in kind.qualities if rule in ("rending", "power_weapon", "power_fist")]
    ap, text = _ap(line, notes, melee=True), line.text("s").lower().replace(" ", "")
    # The 5th edition's power weapons have a name, and no AP.
    if ap == NO_SAVE and (named := words.meaning("qualities", line.name)):
        rules += [named] * named.startswith("power_")
    if _DOUBLED.fullmatch(text) and kind.marked("unwieldy") and ap <= 2 and bearer < Kind.MONSTER:
        rules.append("power_fist")
    if "power_fist" in rules:
        kind.others[:] = [r for r in kind.others if words.meaning("marks", r) != "unwieldy"]
        return Weapon(type=Fire.MELEE, range=0, ap=ap, rules=tuple(dict.fromkeys(rules)))
    strength = _strength(line, own, own, notes) if line.has("s") else own
    # A spreadsheet makes 1 of +1, and nobody takes up a weapon to strike more feebly.
    if line.row and text in ("1", "2", "3") and strength < own:
        strength = min(own + strength, 10)
        notes.played_as(
            line.name, later("{title} {text}", title=values.TITLES["s"], text=text), f"+{text}"
        )
    elif strength < own:
        values.assume(line, "s", own, notes)
    added = max(strength - own, 0)
    return Weapon(
        type=Fire.MELEE, range=0, strength=added, ap=ap, rules=tuple(dict.fromkeys(rules))
    )


def _reach(line: Line, kind: _Type, notes: Notes) -> float:
    least, text = _band(line)
    if words.meaning("near_qualities", text) == "template":
        notes.played_as(line.name, text, QUALITY_NAMES["template"])
    if words.meaning("qualities", text) in ("template", "blast") or words.meaning(
        "near_qualities", text
    ):
        kind.qualities.append("template")
    if "template" in kind.qualities:
        return _THROW
    try:
        reach = read_number(text)
    except ValueError as error:
        values.assume(line, "range", 24, notes, error if text else later("is empty; fill it in."))
        return 24
    if least:
        notes.played_as(line.name, line.text("range"), f'0-{reach:g}"')
    kept = values.within(line, "range", _FIELDS["range"], reach, notes)
    return reach if kept == round(reach) and reach > 0 else kept


def _gun(line: Line, kind: _Type, own: int, notes: Notes) -> Weapon:
    if kind.fire is None:
        cause = later(
            "expected a type such as Rapid Fire or Heavy 2, not {text}.",
            text=shown(line.text("type")),
        )
        values.assume(line, "type", FIRE_NAMES[Fire.ASSAULT], notes, cause)
    fire = Fire.ASSAULT if kind.fire is None else kind.fire
    column = "type" if kind.shots != line.text("shots") else "shots"
    counted = line._replace(cells={**line.cells, column: kind.shots or "1"})
    shots = values.whole(counted, column, _FIELDS["shots"], 1, notes, dash=1)
    if fire == Fire.RAPID_FIRE and shots > 1:
        notes.played_as(line.name, line.text("type"), FIRE_NAMES[fire])
    reach, sniper = _reach(line, kind, notes), "sniper" in kind.qualities
    # A sniper's weapon rends and pins, and counts as Strength 3 against armour.
    fixed = sniper and not line.text("s").isdecimal()
    rules = [*kind.qualities, *("rending", "pinning") * sniper]
    return Weapon(
        type=fire,
        range=reach,
        strength=3 if fixed else _strength(line, own, 4, notes),
        ap=_ap(line, notes, melee=False),
        shots=1 if fire == Fire.RAPID_FIRE else shots,
        rules=tuple(rule for rule in QUALITY_NAMES if rule in rules and "power_" not in rule),
    )


def _modes(arm: Arm, own: int, bearer: Kind, notes: Notes) -> tuple[list[Held], list[Held]]:
    """Its ways of firing, and its ways of striking."""
    guns, blades = list[Held](), list[Held]()
    # The engine has no least range, so it would always fire the far band of a beam.
    close = any(not _band(mode)[0] for mode in arm.modes if not _is_melee(mode))
    combi = len(arm.modes) > 1 and names.fold(arm.name).startswith("combi")
    for mode in arm.modes:
        if _is_thrown(mode):
            if words.meaning("skills", mode.name) is None:
                notes.weapons[mode.name] = None
            continue
        kind = _type(mode, arm.rules if len(arm.modes) == 1 else (), notes)
        if kind.marked("one_shot") or (combi and "bolt" not in names.fold(mode.name)):
            notes.weapons[later("{weapon} (one shot)", weapon=mode.name)] = None
            continue
        if _is_melee(mode):
            blades.append(Held(mode.name, _blade(mode, kind, own, bearer, notes)))
        elif close and _band(mode)[0]:
            notes.weapons[mode.name] = None
            continue
        else:
            guns.append(Held(mode.name, _gun(mode, kind, own, notes)))
        notes.rules |= dict.fromkeys(kind.others)
    unknown = (rule for rule in arm.rules if not words.meaning("qualities", rule))
    notes.rules |= dict.fromkeys(unknown if len(arm.modes) > 1 else (), None)
    return guns, blades


def _weight(held: Held) -> tuple[bool, float]:
    weapon = held.weapon
    cleaves = any(rule.startswith("power_") for rule in weapon.rules)
    strength = weapon.strength + 4 * ("power_fist" in weapon.rules)
    return weapon.type != Fire.PISTOL, strength + weapon.shots - (2 if cleaves else weapon.ap)


def equip(arms: list[Arm], own: int, bearer: Kind, notes: Notes) -> list[Held]:
    """The guns, the main one first, then the blades, of which the engine strikes with the first."""
    guns, blades = list[Held](), list[Held]()
    for arm in arms:
        firing, striking = (
            sorted(modes, key=_weight, reverse=True) for modes in _modes(arm, own, bearer, notes)
        )
        # A model on foot picks one gun at a time. Any other would fire every mode at once.
        kept = len(firing) if bearer < Kind.MONSTER else 1
        guns, blades = guns + firing[:kept], blades + striking[:1]
        notes.weapons |= {held.name: None for held in firing[kept:] + striking[1:]}
    guns, blades = (sorted(group, key=_weight, reverse=True) for group in (guns, blades))
    for held in guns[MAX_GUNS:]:
        spare = later("{weapon} (past {most} guns on a model)", weapon=held.name, most=MAX_GUNS)
        notes.weapons[spare] = None
    notes.weapons |= {held.name: None for held in blades[2:]}
    return guns[:MAX_GUNS] + blades[:2]
