"""Every way in which a model comes to stand somewhere."""

import math
from itertools import islice

from tests.games.magamance.referee.course import disengage
from tests.games.magamance.referee.geometry import crosses, has_path, is_clear
from tests.games.magamance.referee.table import (
    ARMOURED,
    DIFFICULT,
    SLACK,
    coherent,
    gap,
    require,
)

FLANKERS = ("scouts", "infiltrate", "outflank")
ASSAULTS = ("charge", "pile_in")
_WITHIN_A_MOVE = ("move", "roll", "wound", "killed", "damage", "unshaken", "teleporter")


def _near(models, others, inches):
    """Those of the others that may be within so many inches, centre to centre. It saves time."""
    if not models:
        return []
    xs, ys = zip(*(model.at for model in models), strict=True)
    west, east, south, north = (
        min(xs) - inches,
        max(xs) + inches,
        min(ys) - inches,
        max(ys) + inches,
    )
    return [other for other in others if west < other.at[0] < east and south < other.at[1] < north]


def _require_room(table, unit, models, away):
    """For these models of the unit, where they now stand."""
    others = _near(models, [m for other in table.units.values() for m in other.placed], away + 4)
    for model in models:
        x, y = model.at
        require(max(abs(x) - 36, abs(y) - 24) + model.radius <= SLACK, "it is off the table")
        inside = any(piece.gap(model) < -2 * SLACK for piece in table.terrain("building"))
        require(not inside, "it stands in a building")
        for other in others:
            if other is not model and abs(other.at[0] - x) < away + 4:
                require(gap(model, other) >= -SLACK, "two bases overlap")
                clear = other.own.side == unit.side or gap(model, other) >= away - SLACK
                require(clear, f"it must keep {away:g} from the enemy")


def _allowance(table, unit, gait):
    """The most that this kind of move can give it."""
    if gait == "fall_back":
        rolled = next(e for e in table.events[table.index :: -1] if e["event"] == "falls_back")
        return rolled["inches"] + 8 * bool(unit.fighting)  # as far as it takes to get clear
    return {
        "advance": unit.top_speed(), "scout_move": unit.pace(), "boost": 24 * (unit.kind == "bike"),
        "run": 6 * (unit.kind not in ("bike", "vehicle")), "consolidation": 6, "pile_in": 6,
        "break_off": 18 * unit.all_have("hit_and_run"), "charge": 12 if unit.kind == "beast" else 6,
    }[gait]  # fmt: skip


def _require_the_right_to_move(table, unit, gait):
    deeds = unit.deeds
    halted = any(model.immobilised or model.stunned >= table.player_turn for model in unit.models)
    require(not halted, "a stunned or immobilised vehicle does not move")
    require(unit.fleeing == (gait == "fall_back"), "a unit that falls back makes no other move")
    if gait in ("advance", "boost"):
        table.require_own_phase(unit, "movement")
        moved = deeds.gaits["advance"] or deeds.gaits["boost"] or deeds.arrived or deeds.no_move
        require(not moved, "it has already moved")
    elif gait == "run":
        table.require_own_phase(unit, "shooting")
        require(not (deeds.fired or deeds.gaits["run"] or deeds.surprised), "it may not run")
    elif gait == "scout_move":
        require(
            not table.turn and table.has_or_carries(unit, "scouts"),
            "only scouts move before the game",
        )
    elif gait != "fall_back":
        require(table.phase == "assault", "only in an assault phase")
    if gait in ("advance", "boost", "run"):
        table.require_free(unit)


def _in_the_way(table, unit, gait):
    """The enemy models that it must go round."""
    models, tank = [], unit.is_tank()
    for enemy in table.enemies(unit):
        shocked = tank and enemy.kind not in ARMOURED
        leaving = gait in ("fall_back", "break_off") and unit.fighting and enemy in table.embroiled
        models += enemy.placed * (not (shocked or leaving))
    return models


def _disc(model, other, gait):
    """That the model's centre must keep out of."""
    away = gait not in ASSAULTS and gap(model, other) > 1 + SLACK
    return other.at, model.radius + other.radius + away - SLACK


def _require_paths(table, unit, gait, inches, ends):
    flying = unit.flies() and gait not in ASSAULTS
    walls = table.terrain("building", *DIFFICULT * (gait == "boost")) * (not flying)
    enemies = [] if flying else _near(ends, _in_the_way(table, unit, gait), inches + 5)
    for model, end in ends.items():
        require(math.dist(model.at, end) <= inches + SLACK, "a model goes too far")
        discs = [_disc(model, other, gait) for other in enemies]
        # A large base needs its width. The rest allows for corners, which a margin squares.
        margin = (model.radius - 0.5) * (gait != "boost") - SLACK
        way = has_path(model.at, end, inches + SLACK, walls, discs, margin)
        require(way, "a model has no way there, round walls and enemies")
        if gait == "boost":
            require(math.dist(model.at, end) >= 18 - SLACK, "a boost ends 18 inches away")


def _require_terrain_rolls(table, unit, gait, inches, ends, tested):
    rough, last = table.terrain(*DIFFICULT), table.index - 1
    while table.events[last]["event"] == "charge":
        last -= 1
    rolled = table.events[last]["event"] == "difficult_terrain"
    rolled = rolled and table.unit(table.events[last]["unit"]) is unit
    on_foot = unit.kind not in ("bike", "vehicle") and not (unit.flies() and gait != "charge")
    if rolled:
        most = table.events[last]["inches"] * (2 if (gait, unit.kind) == ("charge", "beast") else 1)
        require(inches <= most, "it goes farther than it rolled")
    for model, end in ends.items():
        if on_foot and gait in ("advance", "scout_move", "charge") and not rolled:
            wades = any(crosses(p, model.at, end, -SLACK) for p in rough if not p.dangerous)
            require(not wades, "difficult terrain needs a roll")
        perils = [p for p in table.pieces if p.dangerous or (not on_foot and p in rough)]
        if gait != "pile_in" and any(piece.holds(end, -SLACK) for piece in perils):
            require(model in tested or unit.fleeing, "dangerous terrain needs a test")


def _spread(models):
    x, y = (sum(model.at[axis] for model in models) / len(models) for axis in (0, 1))
    return sum(math.dist(model.at, (x, y)) for model in models) / len(models)


def _read_move(table, unit):
    ends, tested = {}, set()
    for number, event in table.ahead():
        if event["event"] not in _WITHIN_A_MOVE:
            break
        if event["event"] == "move":
            model = table.model(event["who"])
            require(model in unit.placed and model not in ends, "that model cannot move now")
            ends[model] = event["x"], event["y"]
            table.seen.add(number)
        elif event.get("check") == "for_dangerous_terrain":
            tested.add(table.model(event["who"]))
    return ends, tested


def on_manoeuvre(table, event):
    unit, gait, inches = table.unit(event["unit"]), event["gait"], event["inches"]
    _require_the_right_to_move(table, unit, gait)
    require(inches <= _allowance(table, unit, gait), "that is more than its move")
    ends, tested = _read_move(table, unit)
    _require_paths(table, unit, gait, inches + 0.05, ends)  # the inches are rounded too
    _require_terrain_rolls(table, unit, gait, inches, ends, tested)
    was_coherent, spread = coherent(unit.placed, -SLACK), _spread(unit.placed)
    farthest = max((math.dist(model.at, end) for model, end in ends.items()), default=0)
    for model, end in ends.items():
        model.at = end
    _require_room(table, unit, ends, 0 if gait in ASSAULTS else 12 if gait == "scout_move" else 1)
    if not coherent(unit.placed, SLACK):
        closes = gait in ("fall_back", *ASSAULTS) or _spread(unit.placed) < spread + SLACK
        require(not was_coherent and closes, "a unit ends its move in coherency")
    table.attack = None
    unit.deeds.gaits[gait] += 1
    if gait in ("advance", "boost") and table.turn:
        unit.deeds.moved, unit.deeds.has_moved = farthest - SLACK, True
    waaagh = table.waaagh.get(unit.side) == table.turn and unit.all_have("waaagh")
    fleet = waaagh or unit.all_have("fleet") or unit.kind == "beast"
    if gait == "boost" or (gait == "run" and not fleet):
        unit.deeds.no_charge = f"after a {gait}"
    if gait in ("fall_back", "break_off", "consolidation"):
        disengage(unit)


def on_move(table, event):
    require(table.index in table.seen, "a model moves only with its unit")


def on_trapped(table, event):
    """It is not, if all of it could go the whole way in some direction."""
    unit, inches = table.unit(event["unit"]), table.before()["inches"]
    others = [m for other in table.units.values() if other is not unit for m in other.placed]
    for degrees in range(0, 360, 30):
        dx, dy = (inches * turn(math.radians(degrees)) for turn in (math.cos, math.sin))
        free = True
        for model in unit.placed:
            end = model.at[0] + dx, model.at[1] + dy
            discs = [(o.at, o.radius + model.radius + 2) for o in others]
            free = free and abs(end[0]) < 35 and abs(end[1]) < 23
            free = free and is_clear(model.at, end, table.terrain("building"), discs, 1)
        require(not free, "it had a way out")


def on_arrives(table, event):
    unit = table.unit(event["unit"])
    table.require_own_phase(unit, "movement")
    require(not unit.placed, "it is already on the table")
    rolled = table.before()
    due = rolled.get("check") == "for_reserves" and table.model(rolled["who"]).unit is unit
    due = due and rolled["roll"] >= rolled["needed"]
    require(due or table.turn >= 5 or event["by"] == "walk_on", "it arrives without its roll")
    unit.deeds.arrived, unit.deeds.has_moved = event["by"], True
    if event["by"] == "deep_strike":
        drops = unit.kind == "jump_infantry" or unit.all_have("deep_strike")
        require(drops or str(getattr(table.mission, unit.side).start) == "deep_strike", "no drop")
        unit.deeds.no_charge = "after a deep strike"
    if event["by"] == "outflank":
        skilled = any(table.has_or_carries(unit, rule) for rule in FLANKERS)
        require(skilled, "only scouts and infiltrators outflank")
        require("no_outflank" not in table.mission.special, "the mission forbids outflanking")


def _require_deployment(table, unit, after):
    orders = getattr(table.mission, unit.side)
    if after == "infiltrates":
        require(unit.all_have("infiltrate"), "only infiltrators infiltrate")
        walls = (
            table.pieces if "scorched_earth" in table.mission.special else table.terrain("building")
        )
        for model, enemy in (
            (m, e) for m in unit.placed for u in table.enemies(unit) for e in u.placed
        ):
            hidden = any(crosses(wall, model.at, enemy.at, SLACK) for wall in walls)
            require(gap(model, enemy) >= (12 if hidden else 18) - SLACK, "it infiltrates too near")
    elif str(orders.start) != "deep_strike":
        for model in unit.placed:
            inside = any(zone.holds(model.at, SLACK) for zone in table.zones[unit.side])
            clear = math.hypot(*model.at) >= orders.clearance - SLACK
            require(inside and clear, "it deploys outside its zone")


def _require_entry(table, unit):
    require(unit.deeds.arrived, "it has not arrived")
    for model in unit.placed * (unit.deeds.arrived != "deep_strike"):
        x, y = model.at
        inches = min(36 - abs(x), 24 - abs(y))
        if "teleporter" in table.mission.special and unit.side == "attacker":
            inches = min(inches, math.hypot(x, y))
        require(inches + model.radius <= unit.pace() + SLACK, "it enters too far")


def _require_disembarking(table, unit):
    vehicle = unit.ride
    hull = vehicle.own_models[0]
    for model in unit.placed:
        inches = math.dist(model.at, hull.at or hull.fell_at) - hull.radius - model.radius
        require(inches <= 2 + SLACK, "passengers get out within 2 inches")
        way = is_clear(hull.at or hull.fell_at, model.at, table.terrain("building"), [], -SLACK)
        require(way, "passengers do not get out through a wall")
    unit.deeds.has_moved = True
    if hull.wounds > 0:
        table.require_own_phase(unit, "movement")
        require(not unit.deeds.mounted, "a unit does not get in and out in one turn")
        require(vehicle.deeds.moved <= 12, "nobody gets out of a vehicle that went flat out")
        unit.deeds.mounted, unit.deeds.no_move = True, vehicle.deeds.has_moved
        if vehicle.deeds.has_moved and not vehicle.all_have("open_topped"):
            unit.deeds.no_charge = "from a transport that has moved"


def on_deploys(table, event):
    if table.index in table.seen:
        return
    model = table.model(event["who"])
    unit, models, after = model.unit, [], None
    if table.before().get("check") == "to_reanimate":
        rolled = table.before()
        require(
            "reanimation" in model.rules and rolled["roll"] >= rolled["needed"], "it stays down"
        )
        require(unit.placed and not unit.fleeing, "its unit is gone, or falling back")
        mates, model.wounds, model.at = unit.placed, 1, (event["x"], event["y"])
        require(min(gap(model, mate) for mate in mates) <= 2 + SLACK, "it gets up in coherency")
        table.strength_at_start.pop(unit, None)
        _require_room(table, unit, [model], 0)
        return
    require(not unit.placed, "it is already on the table")
    for number, then in ((table.index, event), *islice(table.ahead(), len(unit.models))):
        after = then["event"]
        if after != "deploys" or table.model(then["who"]).unit is not unit:
            break
        models.append(table.model(then["who"]))
        require(models[-1].wounds > 0, "the dead do not deploy")
        models[-1].at = then["x"], then["y"]
        table.seen.add(number)
    require(models == unit.models, "a unit is put down whole")
    require(coherent(models, SLACK), "a unit is put down in coherency")
    _require_room(table, unit, models, 1)
    if unit.ride:
        _require_disembarking(table, unit)
    elif table.turn:
        _require_entry(table, unit)
    else:
        _require_deployment(table, unit, after)


def on_disembarks(table, event):
    unit = table.unit(event["unit"])
    unit.last_ride, unit.ride = unit.ride, None


on_stays_out = on_disembarks


def on_embarks(table, event):
    unit, vehicle = table.unit(event["unit"]), table.unit(event["vehicle"])
    require(len(unit.models) <= vehicle.models[0].profile.capacity, "they do not fit")
    require(all(other.ride is not vehicle for other in table.units.values()), "it is taken")
    if table.turn:
        table.require_own_phase(unit, "movement")
        table.require_free(unit)
        require(not unit.deeds.mounted, "a unit does not get out and in in one turn")
        reach = 2 + unit.pace() * (not unit.deeds.gaits)
        near = all(gap(model, vehicle.models[0]) <= reach + SLACK for model in unit.placed)
        require(near, "every model must get within 2 inches of the transport")
    unit.ride, unit.deeds.mounted, unit.deeds.has_moved = vehicle, True, True


def on_leaves(table, event):
    model = table.model(event["who"])
    if event["state"] == "withdrawn":
        unit, orders = model.unit, getattr(table.mission, model.own.side)
        require(orders.exit != "none" and table.turn >= orders.exit_turn, "it may not leave yet")
        speed = 24 if unit.kind == "bike" else unit.top_speed()
        inches = min(36 - abs(model.at[0]), 24 - abs(model.at[1])) - 1
        require(inches <= speed + SLACK, "it cannot reach the edge")
    model.at = None
    if event["state"] in ("destroyed", "fled"):
        model.wounds = 0
