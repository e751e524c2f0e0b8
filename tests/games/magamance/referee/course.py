"""The course of a game: turns and phases, who is with whom, and morale."""

from collections import Counter
from dataclasses import replace

from tests.games.magamance.referee.table import (
    ARMOURED,
    SLACK,
    Deeds,
    Piece,
    coherent,
    require,
    unit_gap,
)

PHASES = ("movement", "shooting", "assault")


def on_terrain(table, event):
    sizes = event["along_x"] / 2, event["along_y"] / 2
    dangerous = table.before().get("burning", "landslide" in table.mission.special)  # of a wreck
    table.pieces.append(Piece(event["kind"], event["x"], event["y"], *sizes, dangerous))


def on_zone(table, event):
    sizes = event["along_x"] / 2, event["along_y"] / 2
    table.zones[event["side"]].append(Piece("zone", event["x"], event["y"], *sizes, False))


def on_turn(table, event):
    require(event["turn"] == table.turn + 1 <= table.keys.rules.turns + 2, "too many turns")
    require(table.player_turn == 2 * table.turn, "each player has one turn in each")
    table.turn += 1


def on_result(table, event):
    wiped = any(
        not any(unit.models for unit in table.units.values() if unit.side == side)
        for side in ("attacker", "defender")
    )
    whole = table.turn >= table.keys.rules.turns and table.player_turn == 2 * table.turn
    require(wiped or whole, "the game ends too soon")


def _require_tests(table):
    """Of those who lost a quarter of their models in the phase that is over, out of any combat."""
    for unit, before in table.strength_at_start.items():
        halted = unit.placed and 4 * len(unit.models) <= 3 * before and unit not in table.embroiled
        if halted and unit not in table.tested and table.phase != "assault":
            require(table.fearless(unit, SLACK), f"{unit.tag} lost a quarter, and must test")


def on_activation(table, event):
    _require_tests(table)
    expected = PHASES[(PHASES.index(table.phase) + 1) % 3] if table.phase else "movement"
    require(event["phase"] == expected, "move, shoot, then assault")
    require((event["side"] != table.side) == (expected == "movement"), "players take turns")
    table.side, table.phase, table.night = event["side"], event["phase"], event["night"]
    table.attack, table.tested = None, set()
    table.strength_at_start = {u: len(u.placed) for u in table.units.values() if u.placed}
    if expected == "movement":
        table.player_turn += 1
        for unit in table.units.values():
            if unit.side == table.side:
                unit.deeds = Deeds()


def on_joins(table, event):
    character, host = table.unit(event["unit"]), table.unit(event["host"])
    require(host.kind not in ARMOURED and not host.character, "it cannot join that unit")
    if table.turn:
        table.require_own_phase(character, "movement")
        require(unit_gap(character, host) <= 2 + SLACK, "a character joins from within 2 inches")
        host.deeds.no_move |= bool(character.deeds.gaits)
        table.strength_at_start.pop(host, None)
    character.host, host.character = host, character


def on_parts(table, event):
    character = table.unit(event["unit"])
    host = character.host
    if table.turn and character.models and len(host.models) > len(character.models):
        table.require_own_phase(host, "movement")
        table.require_free(host)
        require(not host.deeds.gaits, "a character leaves its unit before that moves")
    character.host = host.character = None
    character.deeds, character.ride = replace(host.deeds), host.ride
    character.deeds.gaits, character.deeds.fired = host.deeds.gaits.copy(), host.deeds.fired.copy()
    character.pinned, character.fleeing = host.pinned, host.fleeing
    character.fighting, character.last_ride = set(host.fighting), host.last_ride
    for enemy in host.fighting:
        enemy.fighting.add(character)
    for other in table.units.values():
        if other.deeds.target is host and not host.models:
            other.deeds.target = character
    for units in (table.charged, table.embroiled):
        if host in units:
            units.add(character)
    table.strength_at_start.pop(host, None)


def disengage(unit):
    for enemy in unit.fighting:
        enemy.fighting.discard(unit)
    unit.fighting = set()


def on_unit_lost(table, event):
    unit = table.unit(event["unit"])
    require(not unit.placed, "a lost unit leaves nothing on the table")
    for model in unit.own_models:
        model.wounds = 0
    disengage(unit)
    unit.ride, unit.fleeing, unit.pinned = None, False, -1


def on_recycled(table, event):
    unit, special = table.unit(event["unit"]), table.mission.special
    troops = "endless_troops" in special and unit.role == "troops"
    require(troops or ("endless_war" in special and unit.kind not in ARMOURED), "it cannot return")
    for model in unit.own_models:
        model.wounds, model.spent = model.profile.w, Counter()
    table.strength_at_start.pop(unit, None)


def on_leadership(table, event):
    unit = table.unit(event["unit"])
    require(2 <= event["roll"] <= 12, "a test is on 2D6")
    require(event["passed"] == (event["roll"] <= event["needed"]), "the test is misread")
    best = max(model.profile.ld for model in unit.models)
    if "mob_rule" in unit.models[-1].rules:
        best = max(best, min(len(unit.models), 10))
    beaten = table.before()["event"] == "combat_lost"
    stubborn = "to_the_death" in table.mission.special
    stubborn |= any("stubborn" in model.rules for model in unit.models)
    less = table.before()["margin"] if beaten and not stubborn else 0
    require(event["needed"] == max(best - less, 2), f"its Leadership is {best}, less {less}")
    if event["test"] in ("morale", "pinning"):
        require(not table.fearless(unit, -SLACK), "the fearless take no such test")
    if event["test"] == "morale":
        table.tested.add(unit)
    if event["test"] == "surprise":
        unit.deeds.surprised = not event["passed"]


def on_falls_back(table, event):
    unit = table.unit(event["unit"])
    dice = 3 if unit.kind in ("jump_infantry", "bike", "beast") else 2
    require(dice <= event["inches"] <= 6 * dice, f"it falls back {dice}D6")
    require(unit.fleeing or unit in table.tested or table.phase == "assault", "it failed no test")
    unit.fleeing, unit.pinned = True, -1
    table.tested.add(unit)


def on_regroups(table, event):
    unit = table.unit(event["unit"])
    if table.phase == "movement" and not table.led(unit, SLACK):
        near = min((unit_gap(unit, enemy) for enemy in table.enemies(unit)), default=99)
        require(near > 6 - SLACK, "no unit regroups within 6 inches of an enemy")
        require(coherent(unit.placed, SLACK), "no unit regroups out of coherency")
        if "know_no_fear" not in unit.models[-1].rules:
            standing = sum(model.wounds > 0 for model in unit.own_models)
            require(2 * standing >= len(unit.own_models), "no unit regroups under half strength")
    unit.fleeing = False


def on_gone_to_ground(table, event):
    unit = table.unit(event["unit"])
    require(unit.kind not in ("monster", *ARMOURED), "it cannot go to ground")
    unit.pinned = table.end_of_next_turn(unit)


def on_waaagh(table, event):
    require(table.turn > 1 and event["side"] not in table.waaagh, "one Waaagh!, after turn 1")
    table.waaagh[event["side"]] = table.turn
