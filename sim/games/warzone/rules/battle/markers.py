"""Numbered markers: a unit deploys under one, and a decoy is one with nothing under it.

A hidden unit's figures have their places from the start, and cannot be shot or charged. A player
who keeps the rules looks only at where the enemy's markers lie, until they are turned up.
"""

from collections.abc import Iterable

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event, tenths
from sim.core.kernels.spans import span
from sim.games.warzone.rules import attacks, sight
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import Ask, Battle, Marker
from sim.games.warzone.rules.checks import leadership
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.figures import leader, present
from sim.tabletop import ground
from sim.tabletop.events import drawn
from sim.tabletop.geometry import within
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import in_zone
from sim.tabletop.table import any_at

HIDES = drawn(
    "marker",
    "{side} puts marker {marker} at ({x}, {y}), for {unit}",
    side="side",
    marker=int,
    x=tenths,
    y=tenths,
    unit="unit",
)
DECOY = drawn(
    "marker",
    "{side} puts marker {marker} at ({x}, {y}), as a decoy",
    side="side",
    marker=int,
    x=tenths,
    y=tenths,
)
TURNED = drawn(
    "marker_turned",
    "marker {marker} is turned up: {decoy:a decoy|a unit}",
    marker=int,
    decoy=bool,
)
PASSES = event("decoy_played", "{side} activates marker {marker}", depth=1, side="side", marker=int)
SPOTS = event(
    "spots", "{who} tries to spot what is under marker {marker}", who="fighter", marker=int
)


@inline_kernel
def all_markers(battle: Battle) -> Iterable[Marker]:
    return span(battle.markers, 0, battle.marker_count)


@kernel
def _put(battle: Battle, side: int, unit: int, x: float, y: float) -> None:
    marker = battle.markers[battle.marker_count]
    marker.x, marker.y, marker.side, marker.unit, marker.there = x, y, side, unit, True
    battle.marker_count += 1
    battle.hiding += 1
    note(battle.scenery, DECOY if unit == NOBODY else HIDES, side, battle.marker_count, x, y, unit)


@kernel
def hide(battle: Battle, number: int) -> None:
    """A unit that has just deployed. Its marker lies where its leader stands."""
    chief = leader(battle.field, battle.field.units[number])
    if present(chief):
        battle.squads[number].hidden = True
        _put(battle, chief.side, number, chief.x, chief.y)


@kernel
def may_place_decoy(battle: Battle, x: float, y: float) -> bool:
    place = battle.place
    if place.ask != Ask.DECOY or not place.subject:
        return False
    solid = any_at(battle.field.table, ground.SOLID | ground.WALLED, x, y, CLEARANCE)
    return in_zone(battle.sides[place.side].zone, x, y) and not solid


@kernel
def place_decoy(battle: Battle, x: float, y: float) -> bool:
    if not may_place_decoy(battle, x, y):
        return False
    battle.place.subject = 0
    _put(battle, battle.place.side, NOBODY, x, y)
    return True


@kernel
def _turn_up(battle: Battle, number: int) -> None:
    marker = battle.markers[number]
    if marker.there:
        marker.there, battle.hiding = False, battle.hiding - 1
        if marker.unit != NOBODY:
            battle.squads[marker.unit].hidden = False
        note(battle.scenery, TURNED, number + 1, marker.unit == NOBODY)


@kernel
def reveal(battle: Battle, unit: int) -> None:
    for number in range(battle.marker_count * battle.squads[unit].hidden):
        if battle.markers[number].unit == unit:
            _turn_up(battle, number)


@kernel
def reveal_near(battle: Battle, figure: Figure) -> None:
    """After a move: the enemy's markers that the figure has come close to."""
    for number in range(battle.marker_count):
        marker = battle.markers[number]
        near = within(
            marker.x - figure.x, marker.y - figure.y, battle.field.laws.combat.marker_reach
        )
        if near and marker.side != figure.side:
            _turn_up(battle, number)


@kernel
def reveal_all(battle: Battle) -> None:
    """At the end of the first turn."""
    for number in range(battle.marker_count):
        _turn_up(battle, number)


@inline_kernel
def _face_down(battle: Battle, number: int) -> bool:
    return 0 <= number < battle.marker_count and battle.markers[number].there


@kernel
def may_play_decoy(battle: Battle, number: int) -> bool:
    place = battle.place
    if place.ask != Ask.UNIT or place.chosen == NOBODY or not _face_down(battle, number):
        return False
    return battle.markers[number].side == place.side and battle.markers[number].unit == NOBODY


@kernel
def play_decoy(battle: Battle, number: int) -> bool:
    """Turn it up in place of activating a unit."""
    if not may_play_decoy(battle, number):
        return False
    battle.place.chosen = NOBODY
    note(battle.scenery, PASSES, battle.place.side, number + 1)
    _turn_up(battle, number)
    return True


@kernel
def may_spot(battle: Battle, figure: Figure, number: int) -> bool:
    if not (actions.may_act(battle, figure) and _face_down(battle, number)):
        return False
    field, marker = battle.field, battle.markers[number]
    lit = sight.lit(field, marker.x, marker.y)
    return (
        marker.side != figure.side
        and attacks.sees(field, figure, marker.x - figure.x, marker.y - figure.y, lit)
        and sight.clear_line(field, figure.x, figure.y, marker.x, marker.y)
    )


@kernel
def spot(battle: Battle, figure: Figure, number: int) -> bool:
    """An AUT test, which is harder at each try."""
    if not may_spot(battle, figure, number):
        return False
    if actions.spend(battle, figure):
        note(battle.field.dice, SPOTS, figure.number, number + 1)
        if leadership(battle.field, figure, battle.field.laws.base.retry * battle.go.tries):
            _turn_up(battle, number)
        battle.go.tries += 1
    return True
