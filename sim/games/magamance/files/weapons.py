"""From a weapon as it is written to one that the engine plays."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sim.core.errors import shown
from sim.core.files.sheets import is_nothing, read_number
from sim.core.language import later, names
from sim.games.magamance.files import values, words
from sim.games.magamance.files.drafts import Arm, Line
from sim.games.magamance.files.notes import Notes
from sim.games.magamance.ids import MAX_GUNS, NO_SAVE, Fire, Kind
from sim.games.magamance.keys.armies import STOCK, Weapon

_FIELDS = Weapon.model_fields
_THROWN = re.compile(r"grenade|bomb")
_THROW = 8  # inches, which is also a flame's reach
_OWN_STRENGTH = ("user", "asuser", "u", "s", "f", "util", "utilisateur", "porteur")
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
    "barrage": later("weapon::Barrage"),
    "master_crafted": later("weapon::Master-crafted"),
    "one_shot": later("weapon::One shot"),
    "lance": later("weapon::Lance"),
    "gauss": later("weapon::Gauss"),
    "needs_no_sight": later("weapon::Needs no sight"),
    "d3_shots": later("weapon::D3 shots"),
    "poisoned": later("weapon::Poisoned"),
    "rerolls_wounds": later("weapon::Rerolls wounds"),
    "ignores_cover": later("weapon::Ignores Cover"),
}
_OF_BLADES = (
    "rending",
    "power_weapon",
    "power_fist",
    "master_crafted",
    "poisoned",
    "rerolls_wounds",
)
# What a combi-weapon's name says of its second barrel.
_SECOND_BARRELS = {
    "melta": "meltagun",
    "fuseur": "meltagun",
    "plasma": "plasma_gun",
    "flam": "flamer",
}
_STOCK = {words.singular(name): id_ for name, id_ in words.spellings("armoury").items()}


@dataclass(frozen=True)
class Held:
    name: str
    weapon: Weapon
    # What the file calls the whole weapon, where `name` is that of its profile.
    entry: str = field(default="", compare=False, repr=False)

    def __hash__(self) -> int:
        return hash(self.name)


class _Type(NamedTuple):
    fire: Fire | None
    shots: str
    qualities: list[str]
    others: list[str]

    def marked(self, mark: str) -> bool:
        return any(words.meaning("marks", rule) == mark for rule in self.others)


def stand_in(name: str, spelled: str) -> Line | None:
    """The shipped weapon that is `spelled` so, as a file would write it."""
    if spelled not in _STOCK:
        return None
    weapon = Weapon.model_validate(STOCK["weapons"][_STOCK[spelled]])
    melee = weapon.type == Fire.MELEE
    cells = {
        "range": "-" if melee else f"{weapon.range:g}",
        "s": "-" if melee else str(weapon.strength),
        "ap": "-" if weapon.ap == NO_SAVE else str(weapon.ap),
        "type": ", ".join([f"{weapon.type} {weapon.shots}", *weapon.rules]),
    }
    return Line(name, cells)


def named_in(name: str) -> list[str]:
    """The special rules that a name holds, as "Twin-linked Lascannon" does."""
    return [rule for rule in ("twin_linked", "master_crafted") if words.mentions(rule, name)]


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
    qualities += named_in(line.name) + ["d3_shots"] * (shots.lower() in ("d3", "1d3"))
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


def thrown(arm: Arm) -> list[str]:
    """The names of the grenades and bombs that it holds."""
    found = [mode.name for mode in arm.modes if _is_thrown(mode)]
    return found + [arm.name] * (len(found) == len(arm.modes))


@lru_cache(maxsize=1024)
def slot(arm: Arm) -> str:
    """What it is to its bearer, who as a rule has one of each: a gun, a pistol and a blade."""
    guns = [mode for mode in arm.modes if not _is_melee(mode) and not _is_thrown(mode)]
    if not guns:
        return "grenade" if all(map(_is_thrown, arm.modes)) else "blade"
    return "pistol" if _type(guns[0], (), Notes()).fire == Fire.PISTOL else "gun"


def is_heavy(arm: Arm) -> bool:
    return any(_type(mode, (), Notes()).fire in (Fire.HEAVY, Fire.ORDNANCE) for mode in arm.modes)


def _one_reading(line: Line, notes: Notes) -> Line:
    """Of a profile with several, such as S "User/+1" and AP "3/2": the first that has an AP."""
    parts = {c: re.split(" ?/ ?", line.text(c)) for c in ("s", "ap", "range") if line.has(c)}
    count = max(len(parts.get(column, ())) for column in ("s", "ap"))
    if count < 2:
        return line
    pierces = (n for n, ap in enumerate(parts.get("ap", ())) if not is_nothing(ap))
    place = next(pierces, 0)
    kept = {
        column: own[min(place, len(own) - 1)]
        for column, own in parts.items()
        if len(own) > 1 and (column != "range" or len(own) == count)
    }
    for column, text in kept.items():
        written = later("{title} {text}", title=values.TITLES[column], text=line.text(column))
        notes.played_as(line.name, written, text)
    return line._replace(cells={**line.cells, **kept})


def _ap(line: Line, notes: Notes, melee: bool) -> int:
    if not line.text("ap") and not melee:
        values.assume(line, "ap", "-", notes)
    if not line.has("ap"):
        return NO_SAVE
    return values.whole(line, "ap", _FIELDS["ap"], NO_SAVE, notes, dash=NO_SAVE)


def _strength_text(line: Line) -> str:
    """Without a footnote's star, unless that is all that there is."""
    text = line.text("s").lower().replace(" ", "")
    return text.rstrip("*") or text


def _strength(line: Line, own: int, usual: int, notes: Notes) -> int:
    """With the bearer's `own` counted, where the weapon adds to it."""
    text = _strength_text(line)
    added = re.fullmatch(r"(?:user|util\w*\.?|[sf])?([-+]\d)", text)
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
    rules = [rule for rule in kind.qualities if rule in _OF_BLADES]
    ap, text = _ap(line, notes, melee=True), _strength_text(line)
    # The 5th edition's power weapons have a name, and no AP.
    if ap == NO_SAVE and (named := words.meaning("qualities", line.name)):
        rules += [named] * named.startswith("power_")
        rules += ["rerolls_wounds"] * bool(re.search("lightning|eclair", names.fold(line.name)))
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
    written = "2" if "d3_shots" in kind.qualities else kind.shots or "1"
    counted = line._replace(cells={**line.cells, column: written})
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


def _barrels(arm: Arm) -> list[tuple[Line, bool]]:
    """Each mode, and whether it fires only once. A combi-weapon's file may give just one."""
    name = names.fold(arm.name)
    if not name.startswith("combi") or "combi_bolter" in name:
        return [(mode, False) for mode in arm.modes]
    modes = [(mode, "bolt" not in names.fold(mode.name)) for mode in arm.modes]
    second = next((id_ for word, id_ in _SECOND_BARRELS.items() if word in name), None)
    if len(modes) > 1 or not second:
        return modes if len(modes) > 1 else [(arm.modes[0], False)]
    once = modes[0][1]
    missing = stand_in("Bolter", "bolter") if once else stand_in(arm.name, second)
    return [*modes, (missing, not once)] if missing else modes


def _shared_rules(arm: Arm) -> tuple[str, ...]:
    """An entry lists the rules of all its modes: one that no mode gives is taken to be for each."""
    given = {quality for mode in arm.modes for quality in _type(mode, (), Notes()).qualities}
    own = (rule for rule in arm.rules if len(arm.modes) == 1 or _is_shared(rule, given))
    return (*own, *named_in(arm.name))


def _is_shared(rule: str, given: set[str]) -> bool:
    quality = words.meaning("qualities", rule)
    if quality in ("twin_linked", "master_crafted", "rerolls_wounds"):
        return quality not in given
    return not (quality or words.meaning("near_qualities", rule))


def _modes(arm: Arm, own: int, bearer: Kind, notes: Notes) -> tuple[list[Held], list[Held]]:
    """Its ways of firing, and its ways of striking."""
    guns, blades, rules = list[Held](), list[Held](), _shared_rules(arm)
    # The engine has no least range, so it would always fire the far band of a beam.
    close = any(not _band(mode)[0] for mode in arm.modes if not _is_melee(mode))
    for written, once in _barrels(arm):
        if _is_thrown(written):
            if not words.skills(written.name):
                notes.weapons[written.name] = None
            continue
        mode = _one_reading(written, notes)
        kind = _type(mode, (*rules, *["one_shot"] * once), notes)
        melee = _is_melee(mode)
        if (melee and "one_shot" in kind.qualities) or (not melee and close and _band(mode)[0]):
            notes.weapons[mode.name] = None
            continue
        if melee:
            blades.append(Held(mode.name, _blade(mode, kind, own, bearer, notes), arm.name))
        else:
            guns.append(Held(mode.name, _gun(mode, kind, own, notes), arm.name))
        notes.rules |= dict.fromkeys(kind.others)
    return guns, blades


def _weight(held: Held) -> tuple[bool, bool, float]:
    weapon = held.weapon
    cleaves = any(rule.startswith("power_") for rule in weapon.rules)
    strength = weapon.strength + 4 * ("power_fist" in weapon.rules)
    punch = strength + weapon.shots - (2 if cleaves else weapon.ap)
    return "one_shot" not in weapon.rules, weapon.type != Fire.PISTOL, punch


def equip(arms: list[Arm], own: int, bearer: Kind, notes: Notes) -> list[Held]:
    """The guns, the main one first, then the blades, of which the engine strikes with the first."""
    guns, blades = list[Held](), list[Held]()
    for arm in arms:
        firing, striking = (
            sorted(modes, key=_weight, reverse=True) for modes in _modes(arm, own, bearer, notes)
        )
        # A model on foot picks one gun at a time. Any other would fire every mode at once.
        once = [held for held in firing[1:] if "one_shot" in held.weapon.rules]
        kept = firing if bearer < Kind.MONSTER else firing[:1] + once
        guns, blades = guns + kept, blades + striking[:1]
        notes.weapons |= {held.name: None for held in firing + striking[1:] if held not in kept}
    guns, blades = (sorted(group, key=_weight, reverse=True) for group in (guns, blades))
    for held in guns[MAX_GUNS:]:
        spare = later("{weapon} (past {most} guns on a model)", weapon=held.name, most=MAX_GUNS)
        notes.weapons[spare] = None
    notes.weapons |= {held.name: None for held in blades[2:]}
    return guns[:MAX_GUNS] + blades[:2]
