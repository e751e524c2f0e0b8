"""What `sim army` shows of a 40K army."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from sim.core import language
from sim.core.language import say, translated
from sim.games.magamance.files import words
from sim.games.magamance.files.drafts import Draft, Entry
from sim.games.magamance.files.models import KIND_NAMES, Model, stats_of
from sim.games.magamance.files.squads import Squad
from sim.games.magamance.files.values import TITLES
from sim.games.magamance.files.weapons import FIRE_NAMES, QUALITY_NAMES, Held
from sim.games.magamance.ids import NO_SAVE, Fire, Kind
from sim.tabletop.armies.listing import Columns, Listing


def rounded(points: float) -> float:
    """Without the dust of costs that were shared out, and whole if it can be."""
    points = round(points, 4)
    return points if points % 1 else int(points)


def _or_none(save: int) -> int | None:
    return None if save == NO_SAVE else save


def _profile(model: Model, count: int) -> dict[str, Any]:
    profile = model.profile
    stats = {stat: getattr(profile, stat) for stat in stats_of(profile.type)}
    if profile.type < Kind.WALKER:
        stats |= {"save": _or_none(profile.save), "invulnerable": _or_none(profile.invulnerable)}
    else:
        stats |= {"capacity": profile.capacity, "fire_points": profile.fire_points}
    return {
        "name": model.name,
        "count": count,
        "points": rounded(profile.points),
        "type": str(profile.type),
        **stats,
        "weapons": [held.name for held in model.weapons],
        "rules": list(profile.rules),
    }


def _unit(entry: Entry, formed: list[Squad]) -> dict[str, Any]:
    own = [squad for squad in formed if squad.entry is entry]
    models = [model for squad in own for model in squad.models]
    hosts, cargoes = [squad.joins for squad in own], [squad.carries for squad in own]
    return {
        "name": entry.name,
        "role": str(own[0].role) if own else None,
        "models": len(models) + entry.idle_models,
        "points": rounded(sum(model.profile.points for model in models) + entry.idle_points),
        "joins": [squad.name for squad in hosts if squad and squad not in own],
        "carries": [squad.name for squad in cargoes if squad and squad not in own],
        "profiles": [_profile(model, count) for model, count in Counter(models).items()],
    }


def _weapon(held: Held) -> dict[str, Any]:
    weapon = held.weapon
    own = {"type": str(weapon.type), "ap": _or_none(weapon.ap), "rules": list(weapon.rules)}
    return {"name": held.name, **vars(weapon), "range": rounded(weapon.range)} | own


def _columns(rows: Iterable[Mapping[str, str]]) -> Columns:
    distinct = list({tuple(row.values()): row for row in rows}.values())
    return {title: [row[title] for row in distinct] for row in distinct[:1] for title in row}


def _model_row(model: Model) -> dict[str, str]:
    profile, armoured = model.profile, model.profile.type >= Kind.WALKER
    row = {say("army::vehicle") if armoured else say("army::model"): model.name}
    for stat in stats_of(Kind.WALKER if armoured else profile.type):
        given = stat in stats_of(profile.type)
        row[translated(TITLES[stat])] = str(getattr(profile, stat)) if given else "-"
    if not armoured:
        save = f"{profile.save}+" if profile.save < NO_SAVE else "-"
        special = f"/{profile.invulnerable}++" * (profile.invulnerable < NO_SAVE)
        row[translated(TITLES["save"])] = save + special
    rules = [translated(KIND_NAMES[profile.type]), *map(language.name, profile.rules)]
    rules += [say("{count} seats", count=profile.capacity)] * bool(profile.capacity)
    if count := profile.fire_points:
        rules.append(say("{count} {count:fire point|fire points}", count=count))
    return row | {say("army::type and rules played"): ", ".join(rules)}


def _weapon_row(held: Held) -> dict[str, str]:
    weapon, melee = held.weapon, held.weapon.type == Fire.MELEE
    counted = weapon.type not in (Fire.MELEE, Fire.RAPID_FIRE)
    fire = translated(FIRE_NAMES[weapon.type]) + f" {weapon.shots}" * counted
    added = "×2" if "power_fist" in weapon.rules else f"+{weapon.strength}"
    rules = [translated(QUALITY_NAMES[rule]) for rule in weapon.rules]
    return {
        say("army::weapon"): held.name,
        translated(TITLES["range"]): "-" if melee else language.number(weapon.range, "g"),
        translated(TITLES["s"]): added if melee else str(weapon.strength),
        translated(TITLES["ap"]): str(_or_none(weapon.ap) or "-"),
        say("army::type and rules played"): ", ".join([fire, *rules]),
    }


def _tables(models: list[Model], weapons: list[Held]) -> list[Columns]:
    tables = [
        _columns(_model_row(model) for model in models if model.profile.type < Kind.WALKER),
        _columns(_model_row(model) for model in models if model.profile.type >= Kind.WALKER),
        _columns(map(_weapon_row, weapons)),
    ]
    return [table for table in tables if table]


def listing(draft: Draft, formed: list[Squad], points: float) -> Listing:
    models = list(dict.fromkeys(model for squad in formed for model in squad.models))
    weapons = list(dict.fromkeys(held for model in models for held in model.weapons))
    foremost = draft.notes.foremost()
    return Listing(
        experiment="mission",
        name=draft.name or words.tidy(draft.path.stem),
        system=draft.system,
        points=points,
        units=[_unit(entry, formed) for entry in draft.entries],
        weapons=[_weapon(held) for held in weapons],
        warnings=[*foremost, *draft.notes.lesser()],
        tables=partial(_tables, models, weapons),
        foremost=len(foremost),
    )
