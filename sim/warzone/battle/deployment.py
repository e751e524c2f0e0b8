"""Setting up the table and the armies for one trial."""

from sim.core.dice import note, uniform
from sim.core.events import event, tenths
from sim.core.intrinsics import clear, copy
from sim.core.kernel import kernel
from sim.tabletop import crowd, ground
from sim.tabletop.rects import Zone, distance_to, nearest_part, parts, random_part
from sim.tabletop.scatter import lay_out
from sim.tabletop.spots import is_free, nearest_place, on_rows, random_place
from sim.tabletop.table import gather, traits_at
from sim.warzone import activation, footing
from sim.warzone.battle.state import DEFENDER, Battle, Setup
from sim.warzone.battle.victory import barricades
from sim.warzone.field import Figure, State
from sim.warzone.figures import members, present
from sim.warzone.keys.scenarios import Victory

TABLE = event("table", "the table is {along_x} by {along_y}", along_x=tenths, along_y=tenths)
ZONE = event(
    "zone",
    "{side} deploys around ({x}, {y}), in {along_x} by {along_y}",
    side="side",
    x=tenths,
    y=tenths,
    along_x=tenths,
    along_y=tenths,
)
OBJECTIVE = event(
    "objective",
    "the objective lies around ({x}, {y}), {along_x} by {along_y}",
    x=tenths,
    y=tenths,
    along_x=tenths,
    along_y=tenths,
)
DEPLOYS = event(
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
    """The better of a few places: near the objective, and in cover."""
    best_x, best_y, least = 0.0, 0.0, 1e9
    for _ in range(3):
        x, y = random_place(battle.scenery, random_part(battle.scenery, zone))
        cost = distance_to(battle.terms.objective.rects[0], x, y)
        cost -= 6 * (traits_at(battle.field.table, x, y, 0.0) & ground.COVER > 0)
        if cost < least:
            best_x, best_y, least = x, y, cost
    return best_x, best_y


@kernel
def deploy(battle: Battle, figure: Figure, near_x: float, near_y: float) -> bool:
    """On a free place of its side's zone near a point, in cover if a few tries find some."""
    field, zone = battle.field, battle.sides[figure.side].zone
    rect = nearest_part(zone, near_x, near_y)
    best_x, best_y, found = near_x, near_y, False
    west, east, south, north = (
        near_x - _SPREAD,
        near_x + _SPREAD,
        near_y - _SPREAD,
        near_y + _SPREAD,
    )
    picky = not figure.undead and gather(field.table, ground.COVER, west, south, east, north) > 0
    for _ in range(_TRIES * (not battle.sides[figure.side].packed)):
        x = near_x + _SPREAD * (2 * uniform(battle.scenery) - 1)
        x, y = on_rows(rect, x, near_y + _SPREAD * (2 * uniform(battle.scenery) - 1))
        if is_free(field.table, field.crowd, figure.number, figure.side, x, y):
            best_x, best_y, found = x, y, True
            if not picky or traits_at(field.table, x, y, 0.0) & ground.COVER:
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
