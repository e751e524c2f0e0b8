"""Setting up the table and the armies for one trial."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, uniform
from sim.core.kernels.events import event, tenths
from sim.core.kernels.intrinsics import clear, copy
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules import activation, footing
from sim.games.warzone.rules.battle.moves import command_distance
from sim.games.warzone.rules.battle.state import DEFENDER, Battle, Setup
from sim.games.warzone.rules.battle.victory import barricades
from sim.games.warzone.rules.field import Figure, State
from sim.games.warzone.rules.figures import members, present
from sim.tabletop import crowd, ground
from sim.tabletop.crowd import around
from sim.tabletop.events import TABLE, ZONE, drawn
from sim.tabletop.geometry import length, within
from sim.tabletop.rects import Rect, Zone, contains, distance_to, nearest_part, parts, random_part
from sim.tabletop.scatter import lay_out
from sim.tabletop.sight import TOUCHING, Cover, cover
from sim.tabletop.spots import is_free, nearest_place, on_rows, random_place
from sim.tabletop.table import any_at, gather

OBJECTIVE = drawn(
    "objective",
    "the objective lies around ({x}, {y}), {along_x} by {along_y}",
    x=tenths,
    y=tenths,
    along_x=tenths,
    along_y=tenths,
)
DEPLOYS = drawn(
    "deploys",
    "{who} deploys at ({x}, {y})",
    who="fighter",
    x=tenths,
    y=tenths,
    side="side",
    profile="profile",
    unit="unit",
)
SET_UP = event("set_up", "set-up", depth=0)

_SPREAD = 2.5  # pas around the first figure of a unit
_TRIES = 10
_BUNCHING = 1.5  # pas that it is worth going to share a template with one figure fewer


@kernel
def set_up(setup: Setup, battle: Battle) -> None:
    field = battle.field
    note(battle.scenery, SET_UP)
    note(battle.scenery, TABLE, setup.layout.width, setup.layout.depth)
    if battle.terms.victory == Victory.HOLD or battle.terms.victory >= Victory.ESCORT:
        for rect in parts(battle.terms.objective):
            note(
                battle.scenery, OBJECTIVE, rect.x, rect.y, 2 * rect.half_width, 2 * rect.half_depth
            )
    field.figure_count, field.unit_count = setup.figure_count, setup.unit_count
    field.mine_count = field.ward = field.striking = field.activations = 0
    lay_out(field.table, battle.scenery, setup.layout, field.scratch)
    barricades.find(battle)
    crowd.empty(field.crowd, setup.layout.width, setup.figure_count)
    for number in range(setup.figure_count):
        copy(field.figures[number], setup.figures[number])
        copy(battle.kits[number], setup.kits[number])
        battle.wanted[number] = battle.watch[number] = 0.0
    for side in range(battle.side_count):
        copy(battle.sides[side], setup.sides[side])
        for rect in parts(battle.sides[side].zone):
            note(
                battle.scenery, ZONE, side, rect.x, rect.y, 2 * rect.half_width, 2 * rect.half_depth
            )
        for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
            _muster(setup, battle, side, number)


@kernel
def _muster(setup: Setup, battle: Battle, side: int, number: int) -> None:
    field, unit, squad = battle.field, battle.field.units[number], battle.squads[number]
    clear(unit)
    clear(squad)
    unit.first, unit.end, unit.side = (
        setup.unit_ends[number - 1] if number else 0,
        setup.unit_ends[number],
        side,
    )
    activation.muster(field, unit)
    unit.steadfast = battle.terms.steadfast and side == DEFENDER
    squad.rank = number - battle.sides[side].first_unit
    zone = battle.sides[side].zone
    packed = battle.sides[side].packed
    x, y = (
        _post(battle, side, squad.rank)
        if packed or battle.gate_count * side
        else _rallying_point(battle, zone)
    )
    for figure in members(field, unit):
        figure.altitude = field.laws.base.altitude * figure.flyer
        if present(figure):
            if (
                figure.undead and figure.number > unit.first
            ):  # they need no leader, and come from all sides
                x, y = _rallying_point(battle, zone)
            deploy(battle, figure, x, y)
            if figure.number == unit.first and not packed:
                x, y = figure.x, figure.y


@kernel
def _post(battle: Battle, side: int, rank: int) -> tuple[float, float]:
    """Each unit behind a barricade of its own or, in a full zone, nearest the objective."""
    if battle.gate_count and side == DEFENDER:
        gate = battle.gates[rank % battle.gate_count]
        rect = battle.field.table.pieces[gate.piece].rect
        return rect.x + 2 * gate.in_x, rect.y + 2 * gate.in_y
    return battle.terms.objective.rects[0].x, battle.terms.objective.rects[0].y


@kernel
def _rallying_point(battle: Battle, zone: Zone) -> tuple[float, float]:
    """The better of a few places: near the objective, in cover, and not crowded."""
    best_x, best_y, least = 0.0, 0.0, 1e9
    for _ in range(3):
        x, y = random_place(battle.scenery, random_part(battle.scenery, zone))
        cost = distance_to(battle.terms.objective.rects[0], x, y)
        cost -= 6 * any_at(battle.field.table, ground.COVER, x, y, 0.0)
        if cost < least:
            cost += around(battle.field.crowd, x, y, _SPREAD)  # cover that is taken is no use
        if cost < least:
            best_x, best_y, least = x, y, cost
    return best_x, best_y


@kernel
def _in_cover(
    battle: Battle, figure: Figure, rect: Rect, near_x: float, near_y: float
) -> tuple[float, float, bool]:
    """The free place in cover that is nearest to a point, and whether there is one."""
    field, table = battle.field, battle.field.table
    reach = command_distance(battle, field.laws.combat.command) - 1
    count = gather(
        table, ground.COVER, near_x - reach, near_y - reach, near_x + reach, near_y + reach
    )
    for index in range(count):  # the searches below would overwrite `table.found`
        field.victims[index] = table.found[index]
    # Fire comes from all round on a central zone, and otherwise from the table's centre.
    outward = 10.0 if contains(rect, 0.0, 0.0) else 0.0
    best_x, best_y, least = near_x, near_y, 1e9
    for index in range(count):
        piece = table.pieces[field.victims[index]].rect
        beside = TOUCHING * (min(piece.half_width, piece.half_depth) < TOUCHING)
        if not contains(piece, near_x, near_y, min(least, reach)):
            continue
        width, depth = piece.half_width + beside, piece.half_depth + beside
        west, south = on_rows(rect, piece.x - width, piece.y - depth)
        east, north = on_rows(rect, piece.x + width, piece.y + depth)
        for column in range(int(east - west + 1.5)):
            for row in range(int(north - south + 1.5)):
                x, y = west + column, south + row
                limit = min(least, reach) - 2 * beside  # a wall covers one side only
                if not (within(x - near_x, y - near_y, limit) & contains(piece, x, y, beside)):
                    continue
                distance = length(x - near_x, y - near_y) + 2 * beside
                if distance >= min(least, reach):
                    continue
                distance += _BUNCHING * crowd.neighbours(field.crowd, x, y, 1.5)
                free = distance < least and is_free(
                    table, field.crowd, figure.number, figure.side, x, y
                )
                if free and cover(table, x, y, outward * x, outward * y, 0.0) >= Cover.SOFT:
                    best_x, best_y, least = x, y, distance
    return best_x, best_y, least < 1e9


@kernel
def deploy(battle: Battle, figure: Figure, near_x: float, near_y: float) -> bool:
    """On a free place of its side's zone near a point, in cover if there is any."""
    field, zone = battle.field, battle.sides[figure.side].zone
    rect, packed = nearest_part(zone, near_x, near_y), battle.sides[figure.side].packed
    best_x, best_y, found = near_x, near_y, False
    if not (packed or figure.undead or battle.gate_count):
        best_x, best_y, found = _in_cover(battle, figure, rect, near_x, near_y)
    for _ in range(_TRIES * (not (found or packed))):
        x = near_x + _SPREAD * (2 * uniform(battle.scenery) - 1)
        best_x, best_y = on_rows(rect, x, near_y + _SPREAD * (2 * uniform(battle.scenery) - 1))
        found = is_free(field.table, field.crowd, figure.number, figure.side, best_x, best_y)
        if found:
            break
    if not found:
        best_x, best_y, found = nearest_place(
            field.table, field.crowd, zone, figure.number, figure.side, near_x, near_y
        )
    if not found:  # only reinforcements can find their zone full
        figure.state = State.RESERVE
        return False
    figure.state = State.PRESENT
    footing.stand_at(field, figure, best_x, best_y)
    number = figure.number
    note(battle.scenery, DEPLOYS, number, best_x, best_y, figure.side, number, figure.unit)
    return True


@kernel
def reinforce(battle: Battle, figure: Figure) -> bool:
    x, y = _rallying_point(battle, battle.sides[figure.side].zone)
    return deploy(battle, figure, x, y)
