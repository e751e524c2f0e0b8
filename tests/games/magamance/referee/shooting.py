"""Who may fire what, and at whom."""

import math
from collections import Counter

from tests.games.magamance.referee.geometry import crosses
from tests.games.magamance.referee.table import ARMOURED, SLACK, Attack, require


def _require_the_right_to_fire(table, unit, target):
    table.require_own_phase(unit, "shooting")
    table.require_free(unit)
    deeds = unit.deeds
    require(not (deeds.gaits["run"] or deeds.gaits["boost"]), "no fire after a run or a boost")
    require(not (deeds.smoke or deeds.surprised), "it may not fire this turn")
    require(target.side != unit.side and not target.locked(), "that unit cannot be shot at")
    require(not table.night or deeds.spotted, "it does not see so far at night")
    if not deeds.fired:  # casualties are removed after the whole volley
        places = {model: model.at for model in target.placed}
        able = {model: model.silenced < table.player_turn for model in unit.models}
        table.volley = unit, places, target.majority("t"), able
        deeds.target = target
    require(deeds.target is target and table.volley[0] is unit, "a unit fires once, at one target")


def _require_a_fire_point(table, unit, model):
    vehicle = unit.ride
    hull, moved = vehicle.models[0], vehicle.deeds.moved
    points = hull.profile.capacity if "open_topped" in hull.rules else hull.profile.fire_points
    require(len({model, *unit.deeds.fired}) <= points, "too few fire points")
    require(moved <= 6 and not vehicle.deeds.smoke, "its passengers may not fire")
    require(hull.silenced < table.player_turn, "nobody fires from a shaken vehicle")


def _require_a_free_gun(table, unit, model, fired):
    """`fired`: its weapons so far this turn, this one included."""
    carried = Counter(name for name, _ in model.weapons)
    require(not Counter(name for name, _ in fired) - carried, "it has no such weapon left")
    guns, moved = [weapon for _, weapon in fired], unit.deeds.moved
    if "lumbering" in model.rules and moved <= 6 and fired[0] == model.weapons[0]:
        guns = guns[1:]
    alone = len(guns) == 1 or all(str(gun.type) != "ordnance" for gun in guns)
    require(alone, "ordnance is fired alone")
    if model.kind == "vehicle":
        speed = unit.deeds.has_moved + (moved > 6) + (moved > 12) - ("fast" in model.rules)
        require(speed < 2, "it went too fast to fire")
        require(speed < 1 or sum(gun.strength > 4 for gun in guns) <= 1, "one main gun on the move")
    elif model.kind != "walker":
        require(len(guns) <= 1 + (model.kind == "monster"), "it fires too many weapons")


def _shots(weapon, inches, steady):
    kind = str(weapon.type)
    require(inches <= (8 if "template" in weapon.rules else weapon.range), "it is out of range")
    if kind == "rapid_fire":
        require(inches <= 12 or steady, "rapid fire reaches 12 inches on the move")
        return 2 if inches <= 12 else 1
    require(steady or kind not in ("heavy", "ordnance"), "a heavy weapon does not move and fire")
    return 3 if "d3_shots" in weapon.rules else weapon.shots


def on_fires(table, event):
    model = table.model(event.get("passenger", event["who"]))
    origin, victim = table.model(event["who"]), table.model(event["victim"])
    unit, target = model.unit, victim.unit
    _require_the_right_to_fire(table, unit, target)
    _, places, toughness, firers = table.volley
    require(model in firers and victim in places, "the dead neither fire nor are fired at")
    require(firers[model], "a shaken vehicle does not fire")
    require((origin is not model) == bool(unit.ride), "only passengers fire from a vehicle")
    weapon = dict(model.weapons).get(event["weapon"])
    require(weapon, "it has no such weapon")
    if unit.ride:
        _require_a_fire_point(table, unit, model)
    unit.deeds.fired.setdefault(model, []).append((event["weapon"], weapon))
    _require_a_free_gun(table, unit, model, unit.deeds.fired[model])
    if "one_shot" in weapon.rules:
        model.spent[event["weapon"]] += 1
        require(
            model.spent[event["weapon"]] <= model.weapons.count((event["weapon"], weapon)),
            "it fires once a game",
        )
    start, end = origin.at or origin.fell_at, places[victim]
    if not {"barrage", "needs_no_sight"} & {*weapon.rules}:
        margin = -SLACK - origin.radius * bool(unit.ride)
        hidden = any(crosses(wall, start, end, margin) for wall in table.terrain("building"))
        require(not hidden, "a building is in the way")
    if {"blast", "large_blast"} & {*weapon.rules}:
        radius = 2.5 if "large_blast" in weapon.rules else 1.5
        friends = [friend for own in table.enemies(target) for friend in own.placed]
        clear = all(math.dist(f.at, end) >= radius + f.radius - SLACK for f in friends)
        require(clear, "a marker is never put down over a friend")
    moved = unit.deeds.has_moved or (unit.ride and unit.ride.deeds.has_moved)
    inches = math.dist(start, end) - origin.radius - victim.radius - SLACK
    shots = _shots(weapon, inches, model.relentless() or not moved)
    if str(weapon.type) not in ("assault", "pistol") and not model.relentless():
        unit.deeds.no_charge = f"after firing a {weapon.type} weapon"
    needed = max(7 - model.profile.bs - ("crew_gunnery" in model.rules), 2)
    rules = {*weapon.rules, *("rending",) * ("sniper" in weapon.rules)}
    table.attack = Attack(
        model, target, weapon.strength, weapon.ap, rules, needed, shots, toughness
    )


def on_night_sight(table, event):
    table.unit(event["unit"]).deeds.spotted = event["inches"] >= event["needed"] - SLACK


def on_smoke(table, event):
    unit = table.unit(event["unit"])
    table.require_own_phase(unit, "shooting")
    require(unit.kind in ARMOURED and unit.all_have("smoke_launchers"), "it has no smoke")
    require(not (unit.smoked or unit.deeds.fired), "smoke is used once, instead of firing")
    unit.smoked = unit.deeds.smoke = True
