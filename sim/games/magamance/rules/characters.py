"""Independent characters, who join units and leave them. A unit takes one at a time."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.magamance.ids import NOBODY, Kind
from sim.games.magamance.rules import losses, placing
from sim.games.magamance.rules.muster import among
from sim.games.magamance.rules.state import Ask, Battle, Place, Unit
from sim.games.magamance.rules.units import armoured, asked, gap, ready, roll_call

JOINS = event("joins", "{unit} joins {host}", unit="unit", host="unit")


@kernel
def suits(battle: Battle, character: Unit, host: Unit) -> bool:
    """It moves as the unit does, or goes on foot with it. Both may deploy, or neither."""
    deploys = battle.terms.orders[host.side].deploys
    together = battle.turn > 0 or among(battle, character, deploys) == among(battle, host, deploys)
    on_foot = host.kind == Kind.INFANTRY or host.kind == Kind.MONSTER
    return (character.kind == host.kind or on_foot) and together


@kernel
def attach(battle: Battle, character: Unit, host: Unit) -> None:
    note(battle.fate, JOINS, character.label, host.label)
    character.place, character.host, host.escort = Place.JOINED, host.number, character.number
    host.has_moved |= character.has_moved
    host.may_assault &= character.may_assault
    host.mounted |= character.mounted
    host.mustered += character.mustered
    host.moved = max(host.moved, character.moved)
    roll_call(battle, host)


@kernel
def _undecided(battle: Battle, unit: Unit) -> bool:
    return (
        asked(battle, unit, Ask.DEPLOYMENT) and unit.place == Place.RESERVE and not unit.has_moved
    )


@kernel
def _moving(battle: Battle, unit: Unit) -> bool:
    return asked(battle, unit, Ask.MOVEMENT) and ready(unit) and not unit.fleeing


@kernel
def may_join(battle: Battle, character: Unit, host: Unit) -> bool:
    """Before either is deployed, or within 2 inches in the Movement phase."""
    free = character.independent and character.escort == NOBODY and host.escort == NOBODY
    other = host.number != character.number and host.player == character.player
    if not (free and other and suits(battle, character, host)) or armoured(host):
        return False
    if _moving(battle, character) and _moving(battle, host):
        near = gap(battle, character, host) < placing.coherency(host) - 0.02
        return near and character.boosted == host.boosted
    return _undecided(battle, character) and _undecided(battle, host)


@kernel
def join(battle: Battle, character: Unit, host: Unit) -> bool:
    """If either has moved, neither moves again in this phase."""
    if not may_join(battle, character, host):
        return False
    attach(battle, character, host)
    return True


@kernel
def may_leave(battle: Battle, character: Unit) -> bool:
    """Before its unit is deployed, or moves."""
    if character.place != Place.JOINED or not character.independent:
        return False
    host = battle.units[character.host]
    return _undecided(battle, host) or (_moving(battle, host) and not host.has_moved)


@kernel
def leave(battle: Battle, character: Unit) -> bool:
    if not may_leave(battle, character):
        return False
    host = battle.units[character.host]
    losses.part(battle, host)
    roll_call(battle, host)
    host.mustered, character.mustered = host.mustered - character.alive, character.alive
    return True
