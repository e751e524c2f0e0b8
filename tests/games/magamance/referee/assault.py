"""Charges and blows."""

from itertools import takewhile

from tests.games.magamance.referee.course import disengage
from tests.games.magamance.referee.table import ARMOURED, SLACK, Attack, gap, require, unit_gap

TOUCHING = 0.1 + SLACK


def on_activation(table, event):
    """A unit that touches no enemy after piling in is out of its combat."""
    table.charged, table.struck, table.engaged, table.steps = set(), {}, {}, {}
    for unit in table.units.values() if event["phase"] == "movement" else ():
        unit.fighting = {
            enemy
            for enemy in unit.fighting
            if "vehicle" not in (unit.kind, enemy.kind) and unit_gap(unit, enemy) <= TOUCHING
        }
    table.embroiled = {unit for unit in table.units.values() if unit.fighting}


def on_charge(table, event):
    unit, target = table.unit(event["unit"]), table.unit(event["target"])
    table.require_own_phase(unit, "assault")
    deeds = unit.deeds
    require(unit.kind != "vehicle" and not (unit.fleeing or deeds.surprised), "it may not charge")
    require(not deeds.no_charge, f"no charge {deeds.no_charge}")
    require(not table.struck, "all charges come before any blow")
    if table.before()["event"] != "charge":  # else it is a second target
        table.require_free(unit)
        require(unit not in table.charged, "a unit charges once")
        spilled = deeds.target is target.last_ride and not (deeds.target and deeds.target.models)
        require(deeds.target in (None, target) or spilled, "it charges the unit that it shot")
    table.charged.add(unit)
    table.embroiled |= {unit, target}
    unit.fighting.add(target)
    target.fighting.add(unit)
    target.pinned = -1


def on_manoeuvre(table, event):
    """After the models have moved."""
    unit = table.unit(event["unit"])
    if event["gait"] == "charge":
        require(unit in table.charged, "it declared no charge")
        declared = takewhile(lambda e: e["event"] == "charge", table.events[table.index - 1 :: -1])
        for target in (table.unit(charge["target"]) for charge in declared):
            require(unit_gap(unit, target) <= TOUCHING, "a charge must reach base contact")
    if event["gait"] == "pile_in":
        require(unit in table.embroiled, "only a unit in combat piles in")
        table.engaged = {}
        for enemy in table.enemies(unit):
            if enemy in table.embroiled and unit_gap(unit, enemy) <= TOUCHING:
                unit.fighting.add(enemy)
                enemy.fighting.add(unit)


def on_sweeping_advance(table, event):
    unit = table.unit(event["unit"])
    require("know_no_fear" not in unit.models[-1].rules, "marines are never swept away")
    disengage(unit)


def _note_who_is_engaged(table):
    """As the first blow of a combat falls, before anyone is removed."""
    for unit in table.units.values():
        if not unit.fighting:
            continue
        foes = [model for enemy in table.enemies(unit) if enemy.fighting for model in enemy.placed]
        front = [m for m in unit.placed if any(gap(m, foe) <= TOUCHING for foe in foes)]
        for model in unit.placed:
            if any(gap(model, mate) <= 2 + SLACK for mate in front):
                table.engaged[model] = unit


def _to_hit(skill, target):
    if target.kind == "vehicle":
        moved = target.deeds.moved
        return None if moved <= 6 or target.models[0].immobilised else 6
    against = target.majority("ws")
    return 3 if skill > against else 5 if against > 2 * skill else 4


def _most_blows(model):
    in_hand = [w for _, w in model.weapons if str(w.type) in ("melee", "pistol")]
    fists = sum("power_fist" in weapon.rules for weapon in in_hand)
    two_weapons = fists > 1 or (len(in_hand) > 1 and not fists)
    eager = "counter_attack" in model.rules
    return model.profile.a + two_weapons + eager


def on_attacks(table, event):
    model, victim = table.model(event["who"]), table.model(event["victim"])
    unit, target, step = model.unit, victim.unit, event["initiative"]
    require(table.phase == "assault" and target.side != unit.side, "it cannot strike now")
    if not table.engaged:
        _note_who_is_engaged(table)
    require(model in table.engaged, "it is not engaged")
    require(model not in table.struck, "a model strikes once")
    require(model.wounds > 0 or model.fell_at_step == step, "the dead strike no blow")
    earlier = [s for other, s in table.struck.items() if other.unit in (unit, target)]
    require(step <= min(earlier, default=10), "blows fall in order of Initiative")
    table.struck[model] = step
    charging = unit in table.charged
    require(event["charge"] == charging, "it did not charge")
    furious = charging and "furious_charge" in model.rules
    blades = [w for _, w in model.weapons if str(w.type) == "melee" and (w.rules or w.strength)]
    rules = {*blades[0].rules} if blades else set()
    quickest = 1 if "power_fist" in rules else min(model.profile.i + furious, 10)
    require(step == quickest or (step == 1 and charging), "that is not its Initiative")
    require(event["blows"] <= _most_blows(model) + charging, "too many blows")
    strength = model.profile.s * (1 + ("power_fist" in rules)) + (
        blades[0].strength if blades else 0
    )
    strengths = {min(strength + furious, 10)}
    if target.kind in ARMOURED and event["blows"] == 1:
        grenades = {
            "assault_grenades": 4,
            "defensive_grenades": 4,
            "krak_grenades": 6,
            "melta_bombs": 8,
        }
        strengths |= {grenades[rule] for rule in model.rules & grenades.keys()}
    require(event["strength"] in strengths, "that is not its Strength")
    cleaves = model.kind == "monster" or rules & {"power_weapon", "power_fist"}
    if (step, target) not in table.steps:  # casualties are removed after each step
        alive = target.models and target
        to_hit = {skill: alive and _to_hit(skill, target) for skill in range(11)}
        table.steps[step, target] = alive and target.majority("t"), to_hit
    toughness, to_hit = table.steps[step, target]
    needed = None if len(strengths) > 1 and target.kind == "walker" else to_hit[model.profile.ws]
    ap = 0 if cleaves else blades[0].ap if blades else 7
    table.attack = Attack(
        model, target, event["strength"], ap, rules, needed, event["blows"], toughness, melee=True
    )
