"""An order of battle as the record that the kernel reads."""

from collections.abc import Sequence
from typing import Any

from sim.core import names
from sim.core.records import pack
from sim.tabletop import areas, ground
from sim.warzone.battle.forces import PERSONALITY, Force
from sim.warzone.battle.order_of_battle import OrderOfBattle
from sim.warzone.battle.settings import DeadlineWinner
from sim.warzone.battle.state import (
    ATTACKER,
    DEFENDER,
    DRAW,
    UNDECIDED,
    UNFINISHED,
    Kit,
    Setup,
    Side,
)
from sim.warzone.field import Figure, State
from sim.warzone.keys.armies import Soldier
from sim.warzone.keys.base import BANDS
from sim.warzone.keys.places import climate_in

_NO_WEAPON = {"ranges": "/".join("x" * len(BANDS))}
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
        **{
            name: getattr(rules, name)
            for name in ("hazards", "penalties", "night", "fieldworks", "convoy")
        },
        **{name: getattr(settings, name) for name in ("rulings", "base", "combat")},
        "climate": climate_in(rules, settings.environment, settings.level),
        "dark": settings.night,
        "weapons": [_NO_WEAPON, *order.barracks.weapons.values()],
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
        "steadfast": "steadfast" in special,
        "confined": "confined" in special,
        "has_horde": "horde" in special,
        "horde": order.horde,
        "object_count": order.object_count,
    }


def _layout(order: OrderOfBattle) -> dict[str, Any]:
    wounds = {name: kind.wounds for name, kind in order.settings.rules.materials().items()} | {
        "barrel": 1
    }
    steps = [
        step
        | {
            "material": order.materials.index(name),
            "wounds": wounds[name],
            "traits": step["traits"] | ground.BREAKABLE,
        }
        if (name := step["material"])
        else step | {"material": 0}
        for step in order.terrain
    ]
    kept_open = [box._asdict() for zone in (*order.zones, order.objective) for box in zone]
    size = {"width": order.table, "depth": order.table}
    return size | {
        "count": len(steps),
        "steps": steps,
        "open_count": len(kept_open),
        "open": kept_open,
    }


def _sappers(force: Force) -> dict[tuple[int, int], str]:
    """Who carries each mine: the second figure of each unit, then the third, and leaders last."""
    places = [
        (unit, place) for unit, listed in enumerate(force.units) for place in range(len(listed))
    ]
    places.sort(key=lambda spot: (not spot[1], spot[1], spot[0]))
    return dict(zip(places, force.mines, strict=False))


def pack_battle(order: OrderOfBattle, columns: Sequence[int]) -> Setup:
    settings = order.settings
    setup = pack(
        Setup, laws=_laws(order), terms=_terms(order), layout=_layout(order), columns=columns
    )
    weapons, mines = ["none", *order.barracks.weapons], list(settings.rules.mines)
    profiles = order.barracks.profiles
    models: dict[str, tuple[Figure, Kit]] = {}
    number = units = 0
    for index, (force, zone) in enumerate(zip(order.forces, order.zones, strict=True)):
        first, first_unit, points, sappers = number, units, 0, _sappers(force)
        for rank, (unit, reserve) in enumerate(zip(force.units, force.reserves, strict=True)):
            for place, name in enumerate(unit + reserve):
                if name not in models:
                    models[name] = _model(profiles[name], weapons)
                setup.figures[number], setup.kits[number] = models[name]
                figure = setup.figures[number]
                figure.number, figure.unit, figure.side = number, units, index
                if place >= len(unit):
                    figure.state = State.RESERVE
                elif name != PERSONALITY:
                    points += profiles[name].cost
                if (rank, place) in sappers:
                    setup.kits[number].mine = 1 + mines.index(sappers[rank, place])
                number += 1
            setup.unit_ends[units] = number
            units += 1
        span = {"first": first, "end": number, "first_unit": first_unit, "end_unit": units}
        setup.sides[index] = pack(
            Side,
            doctrine=force.doctrine,
            zone=areas.zone(zone),
            points=points,
            packed=force.figures > 0.8 * areas.room(zone, order.solid),
            **span,
        )
    setup.side_count, setup.unit_count, setup.figure_count = len(order.forces), units, number
    return setup


def _model(profile: Soldier, weapons: list[str]) -> tuple[Figure, Kit]:
    first, second = (
        weapons.index(names.resolve(w, weapons)) for w in (profile.weapon, profile.second_weapon)
    )
    own = {"blade": profile.blade, "vehicle": profile.vehicle, "undead": profile.undead}
    return (
        pack(Figure, **profile.figure(), **own, weapon=first),
        pack(Kit, cost=profile.cost, officer=profile.officer, second_weapon=second),
    )
