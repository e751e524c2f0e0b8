"""A player never withholds a shot that could hurt. This is no rule, so the referee only watches."""

import math

import pytest

from tests.games.magamance.referee import judge
from tests.games.magamance.referee.fixtures import replay
from tests.games.magamance.referee.geometry import crosses
from tests.games.magamance.referee.table import ARMOURED, SLACK


def _hurts(weapon, victim, toughness):
    if victim.kind in ARMOURED:
        return weapon.strength + 5 >= max(victim.profile.front, victim.profile.side)
    return weapon.strength + 3 >= toughness or "rending" in weapon.rules


def _has_a_shot(model, moved, victim, at, walls):
    inches = math.dist(model.at, at) - model.radius - victim.radius + SLACK
    for _, weapon in model.weapons * (model.profile.bs > 0):
        if {"blast", "large_blast"} & {*weapon.rules}:  # friends may be too near
            continue
        reach = {"melee": 0, "heavy": 0, "ordnance": 0, "rapid_fire": 12}.get(str(weapon.type))
        steady = model.relentless() or not moved
        if reach is None or (steady and str(weapon.type) != "melee"):
            reach = weapon.range
        if inches < reach and _hurts(weapon, victim, victim.unit.majority("t")):
            return not any(crosses(wall, model.at, at, SLACK) for wall in walls)
    return False


def _could_fire(table, unit, excused, gone):
    """`gone`: where enemies stood that it may have meant to charge, before they died or fled."""
    deeds = unit.deeds
    busy = deeds.fired or deeds.smoke or deeds.surprised or deeds.gaits.keys() - {"advance"}
    hampered = bool(unit.fighting) or table.is_pinned(unit) or unit.fleeing
    if unit.kind in ARMOURED:
        hampered |= unit in excused or bool(deeds.arrived)
    hampered |= any(math.dist(model.at, at) <= 8.5 for model in unit.placed for at in gone)
    return unit.side == table.side and not (busy or hampered)


def withheld(experiment, events):
    """The units that did nothing in a Shooting phase by day, and did not charge after it."""
    found, targets, gone, idle, excused = [], {}, [], set(), set()
    regrouped = set()

    def watch(table, event):
        name = event["event"]
        if name == "damage":
            excused.add(table.model(event["who"]).unit)
        elif name == "manoeuvre" and event["inches"] > 6:
            excused.add(table.unit(event["unit"]))
        elif name in ("killed", "move", "leaves") and table.model(event["who"]) in targets:
            gone.append(targets.pop(table.model(event["who"])))
        elif name == "regroups":  # which takes its move
            regrouped.add((table.unit(event["unit"]), table.turn))
        elif name in ("charge", "charge_fails"):
            idle.discard(table.unit(event["unit"]))
        elif name == "activation" and event["phase"] == "shooting":
            targets.clear()
            gone.clear()
            for unit in table.units.values():
                if unit.side != event["side"] and not unit.fighting:
                    targets.update({model: model.at for model in unit.placed})
        elif name == "activation" and event["phase"] == "assault" and not table.night:
            scorched = "scorched_earth" in table.mission.special
            walls = table.pieces if scorched else table.terrain("building")
            idle.update(
                unit
                for unit in table.units.values()
                if _could_fire(table, unit, excused, gone)
                for moved in [unit.deeds.has_moved or (unit, table.turn) in regrouped]
                for model in unit.placed
                for victim, at in targets.items()
                if victim.at and _has_a_shot(model, moved, victim, at, walls)
            )
        elif name == "activation":
            found.extend(f"{unit.tag} on turn {table.turn}" for unit in idle)
            idle.clear()

    judge(experiment, events, watch)
    return found


@pytest.mark.parametrize("doctrine", ["basic", "objective"])
def test_no_shot_is_withheld(doctrine):
    found = {number: withheld(*replay(number, doctrine)) for number in range(8)}
    assert not any(found.values())


def test_an_idle_player_withholds_many():
    assert len(withheld(*replay(3, "idle"))) > 5
