"""Before the first turn: terrain, markers, deployment, infiltrators and scouts."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event, tenths
from sim.core.kernels.spans import span
from sim.core.language.names import Choice
from sim.games.magamance.bots import goals
from sim.games.magamance.ids import NOBODY, Kind, Objective, Skill, Special, Start
from sim.games.magamance.rules import moves, placing, reserves, sight, zones
from sim.games.magamance.rules.muster import among, form_up
from sim.games.magamance.rules.state import Arrival, Battle, Place, Unit
from sim.games.magamance.rules.units import (
    FAR,
    armoured,
    army,
    everyone,
    has,
    nearest_enemy,
    on_table,
    roll_call,
    special,
)
from sim.tabletop.events import TABLE, ZONE, drawn
from sim.tabletop.geometry import length, within
from sim.tabletop.ground import COVER, GATE, OPAQUE, ROUGH, SOFT_COVER, SOLID, Ground
from sim.tabletop.rects import random_part, random_point, set_rect
from sim.tabletop.scatter import lay_out
from sim.tabletop.table import add_piece, set_traits


class Thing(Choice):
    OBJECTIVE = 0
    TELEPORTER = 1


TOKEN = drawn(
    "token", "{thing} {token} is at ({x}, {y})", thing=Thing, token=int, x=tenths, y=tenths
)
SCORCHED = event(
    "scorched", "piece {piece} is {burning:on fire|a smoking ruin}", piece=int, burning=bool
)
INFILTRATES = event("infiltrates", "{unit} infiltrates", unit="unit")
SCOUTS = event("scouts", "{unit} scouts ahead", unit="unit")

_SPOTS = 8


@kernel
def _cover_save(battle: Battle, kind: int) -> int:
    base = battle.laws.base
    if kind == Ground.BARBED_WIRE:
        return base.wire_cover
    if Ground.SANDBAGS <= kind <= Ground.TRENCH:
        return base.fortified_cover
    return base.light_cover if kind == Ground.HEDGE else base.cover


@kernel
def _lay_terrain(battle: Battle) -> None:
    table, laws = battle.table, battle.laws
    note(battle.fate, TABLE, laws.layout.width, laws.layout.depth)
    laws.layout.open_count = 4 * battle.terms.marker_count  # wherever the choice of zones puts them
    for number in range(laws.layout.open_count):
        marker = battle.terms.markers[number >> 2]
        x, y = marker.x * (1 - 2 * (number & 1)), marker.y * (1 - (number & 2))
        set_rect(laws.layout.open[number], x, y, 3.0, 3.0)
    lay_out(table, battle.scenery, laws.layout, battle.rect)
    battle.perilous = special(battle, Special.LANDSLIDE) or special(battle, Special.SCORCHED_EARTH)
    for piece in span(table.pieces, 0, table.count):
        piece.flag = _cover_save(battle, piece.kind)
        traits = piece.traits | SOFT_COVER * (piece.kind == Ground.BARBED_WIRE)
        perils = moves.DANGEROUS * (not traits & SOLID)  # nobody enters a solid piece
        traits |= perils * special(battle, Special.LANDSLIDE)
        if special(battle, Special.SCORCHED_EARTH):
            burning = roll(battle.scenery, 6) <= laws.rules.burning
            note(battle.fate, SCORCHED, piece.number, burning)
            traits |= OPAQUE | perils * burning
            piece.material = not burning
        if piece.kind != Ground.CLEAR:
            set_traits(table, piece, traits)
    if special(battle, Special.TELEPORTER):
        set_rect(battle.rect, 0.0, 0.0, laws.rules.teleporter, laws.rules.teleporter)
        add_piece(table, battle.scenery, Ground.CLEAR, GATE, battle.rect)
        note(battle.fate, TOKEN, Thing.TELEPORTER, 0, 0.0, 0.0)


@kernel
def _place_markers(battle: Battle) -> None:
    """Where the mission leaves it to the players, they are placed at random."""
    terms, rules = battle.terms, battle.laws.rules.markers
    if terms.objective >= Objective.CAPTURE and not terms.marker_count:
        wanted = roll(battle.scenery, rules.die) + rules.extra
        for attempt in range(2000):
            x, y = random_point(battle.scenery, battle.table.bounds, rules.spacing, rules.spacing)
            legal = True
            for marker in span(terms.markers, 0, terms.marker_count):
                legal &= not within(marker.x - x, marker.y - y, rules.spacing)
            if legal and placing.is_open(battle, SOLID, x, y):
                terms.markers[terms.marker_count].x, terms.markers[terms.marker_count].y = x, y
                terms.marker_count += 1
            if terms.marker_count == wanted:
                break
            if attempt % 50 == 49 and attempt < 1800:  # the first ones left no room
                terms.marker_count = 0


@kernel
def _merit(battle: Battle, unit: Unit, x: float, y: float, goal: tuple[float, float]) -> float:
    """Near its goal, in cover, clear of its friends, and with a view if it has long guns."""
    goal_x, goal_y = goal
    stands_off = unit.marker == NOBODY and not unit.brawler and unit.cargo == NOBODY
    away = length(goal_x - x, goal_y - y)
    merit = -max(away - 0.8 * unit.reach * stands_off, 0.0)
    merit += 8 * (stands_off and sight.sees(battle.table, x, y, goal_x, goal_y))
    merit -= 8 * moves.meets(
        battle.table, moves.DANGEROUS | ROUGH * moves.wheeled(unit), x, y, x, y, 1.0
    )
    merit += 4 * (not armoured(unit) and moves.meets(battle.table, COVER, x, y, x, y, 0.0))
    for friend in army(battle, unit.side):
        merit -= 10 * (on_table(friend) & within(friend.x - x, friend.y - y, friend.spread + 3))
    return merit


@kernel
def _deploy_unit(battle: Battle, unit: Unit) -> None:
    """With no room in its zone, it stays in reserve."""
    orders, goal = battle.terms.orders[unit.side], goals.goal(battle, unit)
    placing.berth_in(battle, unit, orders.zone, 0.0, orders.clearance)
    for _ in range(3):
        best_x, best_y, best = 0.0, 0.0, -FAR
        for _ in range(_SPOTS):
            x, y = random_point(battle.scenery, random_part(battle.scenery, orders.zone), 2.0, 2.0)
            merit = _merit(battle, unit, x, y, goal) - 100 * within(x, y, orders.clearance)
            if merit > best:
                best_x, best_y, best = x, y, merit
        if placing.put_down(battle, unit, best_x, best_y):
            return


@kernel
def _unnoticed(battle: Battle, unit: Unit, x: float, y: float, radius: float) -> bool:
    for enemy in army(battle, 1 - unit.side):
        away = length(enemy.x - x, enemy.y - y) - enemy.spread - radius
        near = on_table(enemy) and away <= battle.laws.base.infiltration
        if near and (
            away <= battle.laws.base.scouting or sight.sees(battle.table, x, y, enemy.x, enemy.y)
        ):
            return False
    return True


@kernel
def _infiltrate(battle: Battle, unit: Unit) -> None:
    best_x, best_y, best, radius = 0.0, 0.0, -FAR, 2 + 0.15 * unit.alive
    goal = goals.goal(battle, unit)
    for _ in range(4 * _SPOTS):
        x, y = random_point(battle.scenery, battle.table.bounds, radius, radius)
        if _unnoticed(battle, unit, x, y, radius + 0.5) and _merit(battle, unit, x, y, goal) > best:
            best_x, best_y, best = x, y, _merit(battle, unit, x, y, goal)
    placing.berth_around(battle, best_x, best_y, radius, 0.4)
    if best > -FAR and placing.put_down(battle, unit, best_x, best_y):
        note(battle.fate, INFILTRATES, unit.label)
    else:
        _deploy_unit(battle, unit)


@kernel
def _choose_arrival(battle: Battle, unit: Unit) -> bool:
    """And say whether it starts on the table."""
    orders, rules = battle.terms.orders[unit.side], unit.all_rules
    flanks = has(rules, Skill.OUTFLANK) or has(rules, Skill.INFILTRATE) or has(rules, Skill.SCOUTS)
    jumps = unit.kind == Kind.JUMP_INFANTRY
    if jumps or has(rules, Skill.DEEP_STRIKE) or orders.start == Start.DEEP_STRIKE:
        unit.arrival = Arrival.DEEP_STRIKE
    elif flanks and not special(battle, Special.NO_OUTFLANK):
        unit.arrival = Arrival.OUTFLANK
    waits = unit.arrival == Arrival.DEEP_STRIKE and not jumps
    waits |= unit.arrival == Arrival.OUTFLANK and has(rules, Skill.OUTFLANK)
    waits &= not (among(battle, unit, orders.must_deploy) or battle.sides[unit.side].doctrine.idle)
    return among(battle, unit, orders.deploys) and (not waits or orders.start == Start.DEEP_STRIKE)


@kernel
def _grant(battle: Battle, unit: Unit, skills: int) -> None:
    for model in span(battle.models, unit.lead, unit.end):
        model.kit.rules |= skills
    roll_call(battle, unit)


@kernel
def _deploy(battle: Battle, side: int, infiltrators: bool) -> None:
    orders = battle.terms.orders[side]
    for rect in span(orders.zone.rects, 0, orders.zone.count * (orders.start == Start.DEPLOY)):
        if orders.deploys and not infiltrators:
            note(battle.fate, ZONE, side, rect.x, rect.y, 2 * rect.half_width, 2 * rect.half_depth)
    halves = orders.start == Start.HALF_WALK_ON and not infiltrators
    wave = roll(battle.fate, 2) if halves else 0
    for unit in army(battle, side):
        sneaks = (
            has(unit.all_rules, Skill.INFILTRATE)
            and orders.infiltrates
            and orders.start == Start.DEPLOY
        )
        if unit.place != Place.RESERVE or sneaks != infiltrators:
            continue
        starts, wave = _choose_arrival(battle, unit), wave + halves
        if halves or orders.start == Start.WALK_ON:
            if wave % 2 == 0 and (starts or halves):
                unit.arrival = Arrival.WALK_ON
        elif starts:
            if orders.start == Start.DEEP_STRIKE:
                reserves.deep_strike(battle, unit)
            elif sneaks:
                _infiltrate(battle, unit)
            else:
                _deploy_unit(battle, unit)
            if orders.deployed_skills and on_table(unit):
                _grant(battle, unit, orders.deployed_skills)
                if unit.cargo != NOBODY:
                    _grant(battle, battle.units[unit.cargo], orders.deployed_skills)


@kernel
def _scout(battle: Battle, unit: Unit) -> None:
    _, away = nearest_enemy(battle, unit.side, unit.x, unit.y)
    inches = min(moves.pace(unit), away - unit.spread - battle.laws.base.scouting)
    if inches > 1 and not (unit.planted and unit.marker == NOBODY):
        note(battle.fate, SCOUTS, unit.label)
        x, y = goals.goal(battle, unit)
        moves.advance(battle, unit, x, y, inches, True)


@kernel
def set_up(battle: Battle, first: int, lucky: int) -> None:
    """`first`: the side that deploys first. `lucky`: the one that won the roll-off."""
    terms, printed_markers = battle.terms, battle.terms.marker_count > 0
    _lay_terrain(battle)
    _place_markers(battle)
    if terms.picks_zones:
        zones.pick(battle, lucky, printed_markers)
    zones.draw_edges(battle)
    for number in range(terms.marker_count):
        marker = terms.markers[number]
        marker.owner = NOBODY
        note(battle.fate, TOKEN, Thing.OBJECTIVE, number + 1, marker.x, marker.y)
    for side in range(2):
        form_up(battle, side)
        for unit in army(battle, side):
            if unit.place != Place.JOINED:
                roll_call(battle, unit)
        goals.share_markers(battle, side)
    for wave in range(4):
        _deploy(battle, first ^ (wave & 1), wave >= 2)
    for unit in everyone(battle):
        roams = (
            battle.terms.orders[unit.side].infiltrates and not battle.sides[unit.side].doctrine.idle
        )
        if on_table(unit) and has(unit.all_rules, Skill.SCOUTS) and roams:
            _scout(battle, unit)
