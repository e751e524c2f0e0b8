"""An order of battle as the record that the kernel reads."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.core.kernels import records
from sim.core.kernels.records import pack
from sim.core.language import names
from sim.games.warzone.bots.game import Match
from sim.games.warzone.experiments.battle.forces import PERSONALITY, Force, sappers_of
from sim.games.warzone.experiments.battle.order_of_battle import DOOR_MATERIAL, OrderOfBattle
from sim.games.warzone.experiments.battle.settings import DeadlineWinner
from sim.games.warzone.keys.armies import Soldier
from sim.games.warzone.keys.base import BANDS, Weapon
from sim.games.warzone.keys.places import environment_laws
from sim.games.warzone.keys.scenarios import Deployment, Markers
from sim.games.warzone.rules.battle.state import (
    ATTACKER,
    DEFENDER,
    DRAW,
    UNDECIDED,
    UNFINISHED,
    Kit,
    Setup,
)
from sim.games.warzone.rules.field import Figure, State
from sim.tabletop import areas, ground
from sim.tabletop.ground import Ground

NO_WEAPON = {"ranges": "/".join("x" * len(BANDS))}
_WINNERS = {
    DeadlineWinner.ATTACKER: ATTACKER,
    DeadlineWinner.DEFENDER: DEFENDER,
    DeadlineWinner.DRAW: DRAW,
}


def _laws(order: OrderOfBattle) -> dict[str, Any]:
    settings, rules, horde = order.settings, order.settings.rules, "horde" in order.scenario.special
    barrel = {"armour": rules.barrels.armour, "wounds": 1}
    barrels = sum(step["kind"] == ground.Ground.BARREL for step in order.terrain)
    misfires = {
        name: getattr(order.horde, name) for name in ("jams_from", "empty_from", "broken_from")
    }
    return {
        **{name: getattr(rules, name) for name in ("penalties", "night", "fieldworks", "convoy")},
        **{name: getattr(settings, name) for name in ("rulings", "base", "combat")},
        **environment_laws(settings),
        "dark": settings.night,
        "weapons": [NO_WEAPON, *order.barracks.weapons.values()],
        "materials": [*rules.materials().values(), barrel],
        "mines": list(rules.mines.values()),
        "barrels": vars(rules.barrels) | {"count": barrels},
        "misfires": misfires if horde else {},
        "road": "road" in order.scenario.special,
    }


def _terms(order: OrderOfBattle) -> dict[str, Any]:
    rules, special = order.settings.rules, order.scenario.special
    return {
        **{
            name: getattr(rules, name)
            for name in ("objects", "demolition", "airlift", "barricades")
        },
        "victory": order.victory,
        "deadline": order.last_turn,
        "at_deadline": _WINNERS.get(
            order.settings.deadline_winner, UNDECIDED if order.deadline else UNFINISHED
        ),
        "objective": areas.zone(order.objective),
        "defender_first": order.scenario.deployment == Deployment.DEFENDER_FIRST,
        "steadfast": "steadfast" in special,
        "confined": "confined" in special,
        "has_horde": "horde" in special,
        "horde": order.horde,
        "object_count": order.object_count,
    }


def layout(order: OrderOfBattle) -> dict[str, Any]:
    wounds = {name: kind.wounds for name, kind in order.settings.rules.materials().items()} | {
        "barrel": 1
    }
    door = {
        "door_material": order.materials.index(DOOR_MATERIAL),
        "door_wounds": wounds[DOOR_MATERIAL],
    }
    steps = [
        step
        | door
        | {
            "material": order.materials.index(name),
            "wounds": wounds[name],
            "traits": step["traits"] | ground.BREAKABLE * (step["kind"] != Ground.HOUSE),
        }
        if (name := step["material"])
        else step | {"material": 0}
        for step in order.terrain
    ]
    kept_open = [box._asdict() for zone in (*order.zones, order.objective) for box in zone]
    kept_open += [box._asdict() for *_, box in order.works]
    size = {"width": order.width, "depth": order.length}
    return size | {
        "count": len(steps),
        "steps": steps,
        "open_count": len(kept_open),
        "open": kept_open,
    }


def _works(order: OrderOfBattle) -> list[dict[str, Any]]:
    """Those whose places are given come first, so that no player takes them."""
    works = []
    for side, bought, box in sorted(order.works, key=lambda work: work[1].place is None):
        kind, sizes = (
            Ground.parse(bought.name),
            getattr(order.settings.rules.fortifications, bought.name),
        )
        works.append(
            {
                "planned": box._asdict(),
                "fixed": bought.place is not None,
                "length": sizes.length,
                "width": sizes.width,
                "kind": kind,
                "side": side,
                "traits": ground.TRAITS[kind] | ground.BREAKABLE,
                "material": order.materials.index(bought.name),
            }
        )
    return works


def _hiding(order: OrderOfBattle, force: Force) -> dict[str, Any]:
    who = order.scenario.markers
    hides = who == Markers.EVERYONE or str(who) == force.name
    decoys = int(order.settings.combat.decoys * len(force.units))
    return {"hides": hides, "decoys": decoys * (hides and order.scenario.decoys)}


def _setup(order: OrderOfBattle, columns: Sequence[int]) -> dict[str, Any]:
    """The values of a `Setup`."""
    ends: list[int] = []
    sides, carried, first = [], [], 0
    kinds = list(order.settings.rules.mines)
    for force, zone in zip(order.forces, order.zones, strict=True):
        end, first_unit = first, len(ends)
        for unit, reserve in zip(force.units, force.reserves, strict=True):
            end += len(unit) + len(reserve)
            ends.append(end)
        starts = [first, *ends[first_unit:]]
        sappers = itertools.cycle(sappers_of(force, order.barracks.profiles))
        for (number, place), kind in zip(sappers, force.mines, strict=False):
            carried.append({"carrier": starts[number] + place, "kind": kinds.index(kind)})
        bought = [name for unit in force.units for name in unit if name != PERSONALITY]
        sides.append(
            {
                "doctrine": force.doctrine,
                "zone": areas.zone(zone),
                "points": sum(order.barracks.profiles[name].cost for name in bought),
                "packed": force.figures > 0.8 * order.room(zone),
                **_hiding(order, force),
                "first": first,
                "end": end,
                "first_unit": first_unit,
                "end_unit": len(ends),
            }
        )
        first = end
    return {
        "laws": _laws(order),
        "terms": _terms(order),
        "layout": layout(order),
        "columns": columns,
        "sides": sides,
        "side_count": len(sides),
        "unit_ends": ends,
        "unit_count": len(ends),
        "figure_count": first,
        "works": _works(order),
        "work_count": len(order.works),
        "carried": carried,
        "carried_count": len(carried),
        **_enrolled(order, [mine["carrier"] for mine in carried]),
    }


def pack_battle(order: OrderOfBattle, columns: Sequence[int]) -> Setup:
    return pack(Setup, **_setup(order, columns))


def pack_match(order: OrderOfBattle, columns: Sequence[int]) -> Match:
    playbooks = [force.doctrine for force in order.forces]
    return pack(Match, playbooks=playbooks, setup=_setup(order, columns))


def _enrolled(order: OrderOfBattle, sappers: list[int]) -> dict[str, bytes]:
    """The figures and their kits, a column at a time: far quicker than a figure at a time."""
    rows, rank = [], 0
    present, in_reserve = int(State.PRESENT), int(State.RESERVE)
    for side, force in enumerate(order.forces):
        for unit, reserve in zip(force.units, force.reserves, strict=True):
            rows += [(name, rank, side, present) for name in unit]
            rows += [(name, rank, side, in_reserve) for name in reserve]
            rank += 1
    profiles, *columns = zip(*rows, strict=True)
    models = {
        name: _as_bytes(*model(order.barracks.profiles[name], order.barracks.weapons))
        for name in set(profiles)
    }
    bodies, kits = map(b"".join, zip(*map(models.__getitem__, profiles), strict=True))
    space = bytearray(bodies)
    figures = np.frombuffer(space, records.layout(Figure))
    figures["unit"], figures["side"], figures["state"] = columns
    figures["number"] = np.arange(len(rows))
    figures["sapper"][sappers] = True
    return {"figures": bytes(space), "kits": kits}


def _as_bytes(*packed: Any) -> list[bytes]:
    return [np.void.tobytes(own) for own in packed]


def model(profile: Soldier, weapons: Mapping[str, Weapon]) -> tuple[Figure, Kit]:
    ids = ["none", *weapons]
    carried = [names.resolve(name, ids) for name in (profile.weapon, profile.second_weapon)]
    first, second = map(ids.index, carried)
    ranges = [weapons[name].reach()[1] if name in weapons else 0 for name in carried]
    own = {"blade": profile.blade, "vehicle": profile.vehicle, "undead": profile.undead}
    own["sapper"] = profile.charges
    arms = {"main_range": ranges[0], "longest_range": max(ranges)}
    return (
        pack(Figure, **profile.figure(), **own, weapon=first),
        pack(
            Kit,
            cost=profile.cost,
            officer=profile.officer,
            flares=profile.flares,
            second_weapon=second,
            **arms,
        ),
    )
