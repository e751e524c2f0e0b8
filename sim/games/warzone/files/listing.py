"""What `sim army` shows of a Warzone army."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from sim.core import language
from sim.core.errors import InputError
from sim.core.files.sheets import read_book, titles
from sim.core.language import names, say
from sim.games.warzone.files.armies import profile_of, read_army
from sim.games.warzone.files.layout import Layout
from sim.games.warzone.files.words import CHARACTERISTICS, is_for_40k, titles_of_40k
from sim.games.warzone.keys.armies import Soldier
from sim.games.warzone.keys.base import (
    BANDS,
    OUT_OF_RANGE,
    STAND_INS,
    Weapon,
    band_modifiers,
    band_shots,
)
from sim.games.warzone.keys.sides import HANDS, ArmyList
from sim.tabletop.armies.listing import Columns, Listing

# Titles that no 40K list has.
_ITS_OWN = titles(
    dict.fromkeys(("COM", "TIR", "POU", "AUT", "ACT", "BLE", "DEP", "TAI", "DOM"), "")
    | dict.fromkeys(("combat", "shooting", "actions", "autorité", "MW", "RC", "AC", "MV"), "")
)


def is_for_warzone(path: Path) -> bool:
    return _has_its_titles(path) or _names_its_stock(path)


def _has_its_titles(path: Path) -> bool:
    try:
        tables = read_book(path, _ITS_OWN, "").tables
    except InputError:
        return False
    return any(len(table.columns) > 1 for table in tables) and not any(map(is_for_40k, tables))


def _names_its_stock(path: Path) -> bool:
    """A list with no profile at all, which no 40K army could be."""
    try:
        layout = Layout(path)
    except InputError:
        return False
    stock = any(names.find(member.name, layout.stock) for member in layout.members)
    return stock and not any(map(titles_of_40k, layout.tables))


def listing(path: Path) -> Listing:
    army = read_army(path)
    profiles = {own: profile_of(army.profiles, own) for unit in army.units for own in unit.figures}
    weapons = {
        _weapon_name(army, own): army.weapons.get(own) or Weapon(**STAND_INS["weapons"][own])
        for profile in profiles.values()
        for own in _carried(profile)
    }
    units = [
        {
            "name": unit.name,
            "models": len(unit.figures),
            "points": sum(profiles[own].cost for own in unit.figures),
            "profiles": [_profile(army, own, n) for own, n in Counter(unit.figures).items()],
        }
        for unit in army.units
    ]
    return Listing(
        experiment="warzone",
        name=path.stem,
        system="Warzone",
        points=sum(profiles[own].cost for unit in army.units for own in unit.figures),
        units=units,
        weapons=[{"name": name, **vars(weapon)} for name, weapon in weapons.items()],
        warnings=army.warnings,
        tables=partial(_tables, army, profiles, weapons),
    )


def _carried(profile: Soldier) -> list[str]:
    return [own for hand in HANDS if (own := getattr(profile, hand)) != "none"]


def _weapon_name(army: ArmyList, id_: str) -> str:
    return army.weapon_names.get(id_, id_)


def _profile(army: ArmyList, id_: str, count: int) -> dict[str, Any]:
    profile = profile_of(army.profiles, id_)
    return {
        "name": army.names.get(id_, id_),
        "id": id_,
        "count": count,
        "points": profile.cost,
        **{key: value for key, value in vars(profile).items() if key not in ("cost", *HANDS)},
        "weapons": [_weapon_name(army, own) for own in _carried(profile)],
    }


def _tables(
    army: ArmyList, profiles: dict[str, Soldier], weapons: dict[str, Weapon]
) -> list[Columns]:
    figures = {say("army::model"): [army.names.get(own, own) for own in profiles]}
    for key, spellings in CHARACTERISTICS.items():
        figures[spellings.partition(",")[0]] = [str(getattr(p, key)) for p in profiles.values()]
    figures[say("army::rules played")] = list(map(_figure_rules, profiles.values()))
    arms = {say("army::weapon"): list(weapons)}
    for band, end in enumerate(BANDS):
        arms[f"{end} pas"] = [_band(weapon, band) for weapon in weapons.values()]
    arms["DOM"] = [
        f"{own.damage}{f' (x{own.saves})' * (own.saves > 1)}" for own in weapons.values()
    ]
    arms[say("army::rules played")] = list(map(_weapon_rules, weapons.values()))
    return [figures, arms] if weapons else [figures]


def _band(weapon: Weapon, band: int) -> str:
    modifier, shots = band_modifiers(weapon.ranges)[band], band_shots(weapon.ranges)[band]
    said = "x" if modifier == OUT_OF_RANGE else f"{modifier:+}" if modifier else "0"
    return f"{said} (x{shots})" if shots else said


def _figure_rules(profile: Soldier) -> str:
    rules = {
        say("rule::officer"): profile.officer,
        language.name("medic"): profile.medic,
        say("rule::flyer"): profile.flyer,
        say("rule::climber"): profile.climber,
        say("army::vehicle"): profile.vehicle,
        say("rule::undead"): profile.undead,
        say("rule::elite"): profile.elite,
        say("rule::explosive charges"): profile.charges,
        say("rule::{n} {n:flare|flares}", n=profile.flares): profile.flares,
        say("rule::survival {bonus:+}", bonus=profile.survival): profile.survival,
        say("DOM +{blade} in melee", blade=profile.blade): profile.blade,
    }
    return ", ".join(rule for rule, held in rules.items() if held)


def _weapon_rules(weapon: Weapon) -> str:
    rules = {
        say("rule::{shots} shots", shots=weapon.shots): weapon.shots > 1,
        say("rule::once a turn"): weapon.once_a_turn,
        say("rule::flame"): weapon.flame,
        say("rule::blast {pas:g}", pas=weapon.blast): weapon.blast,
        say("rule::anti-tank {damage}", damage=weapon.anti_tank): weapon.anti_tank,
    }
    return ", ".join(rule for rule, held in rules.items() if held)
