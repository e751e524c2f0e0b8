"""Setting up the table and the armies for one trial."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event, tenths
from sim.core.kernels.intrinsics import clear, copy
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules import activation, footing
from sim.games.warzone.rules.battle.state import DEFENDER, FAR, Ask, Battle, Setup
from sim.games.warzone.rules.battle.support import take_out_mine
from sim.games.warzone.rules.battle.victory import barricades
from sim.games.warzone.rules.field import Figure, State
from sim.games.warzone.rules.figures import members, present
from sim.tabletop import crowd
from sim.tabletop.events import TABLE, ZONE, drawn
from sim.tabletop.geometry import length
from sim.tabletop.rects import distance_to, in_zone, nearest_part, parts
from sim.tabletop.scatter import lay_out
from sim.tabletop.spots import OUT_OF_CONTACT, on_rows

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

_AT_HAND = 2.0  # pas, within which there is usually a free place


@part_kernel
def set_up(setup: Setup, battle: Battle) -> None:
    """The terrain, and the armies in their boxes."""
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
    battle.marker_count = battle.hiding = 0
    lay_out(field.table, battle.scenery, setup.layout, field.scratch)
    barricades.find(battle)
    crowd.empty(field.crowd, max(setup.layout.width, setup.layout.depth), setup.figure_count)
    for number in range(setup.figure_count):
        figure = field.figures[number]
        copy(figure, setup.figures[number])
        copy(battle.kits[number], setup.kits[number])
        battle.kits[number].due, figure.state = present(figure), State.RESERVE
        figure.altitude, battle.watch[number] = field.laws.base.altitude * figure.flyer, 0.0
    battle.work_count, battle.carried_count = setup.work_count, setup.carried_count
    for number in range(setup.work_count):
        copy(battle.works[number], setup.works[number])
    for number in range(setup.carried_count):
        copy(battle.carried[number], setup.carried[number])
    for number in range(setup.carried_count):
        take_out_mine(battle, battle.carried[number].carrier)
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
    unit, squad = battle.field.units[number], battle.squads[number]
    clear(unit)
    clear(squad)
    unit.first = setup.unit_ends[number - 1] if number else 0
    unit.end, unit.side = setup.unit_ends[number], side
    activation.muster(battle.field, unit)
    unit.steadfast = battle.terms.steadfast and side == DEFENDER
    squad.rank = number - battle.sides[side].first_unit


@inline_kernel
def _called_for(battle: Battle, figure: Figure) -> bool:
    place = battle.place
    own_unit = place.ask == Ask.DEPLOYMENT and place.unit == figure.unit
    arriving = place.ask == Ask.REINFORCEMENT and place.figure == figure.number
    return battle.kits[figure.number].due and (own_unit or arriving)


@kernel
def may_deploy(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    return (
        _called_for(battle, figure)
        and footing.can_stand(battle.field, figure, x, y, OUT_OF_CONTACT)
        and in_zone(battle.sides[figure.side].zone, x, y)
    )


@kernel
def deploy(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    if not may_deploy(battle, figure, x, y):
        return False
    figure.state, battle.kits[figure.number].due = State.PRESENT, False
    footing.stand_at(battle.field, figure, x, y)
    battle.score.reinforcements += battle.place.ask == Ask.REINFORCEMENT
    note(battle.scenery, DEPLOYS, figure.number, x, y, figure.side, figure.number, figure.unit)
    return True


@kernel
def free_place(battle: Battle, figure: Figure, x: float, y: float) -> tuple[float, float, bool]:
    """The one in its zone's rows that is nearest to (x, y), and whether there is one."""
    near = distance_to(nearest_part(battle.sides[figure.side].zone, x, y), x, y) + _AT_HAND
    found = _free_within(battle, figure, x, y, near)
    return found if found[2] else _free_within(battle, figure, x, y, FAR)


@kernel
def _free_within(
    battle: Battle, figure: Figure, x: float, y: float, reach: float
) -> tuple[float, float, bool]:
    best_x, best_y, least = x, y, reach
    for rect in parts(battle.sides[figure.side].zone):
        west, south = on_rows(rect, -1e9, -1e9)
        for column in range(int(2 * rect.half_width + 1e-6)):
            if abs(west + column - x) > least:
                continue
            for row in range(int(2 * rect.half_depth + 1e-6)):
                distance = length(west + column - x, south + row - y)
                if distance < least and footing.can_stand(
                    battle.field, figure, west + column, south + row, OUT_OF_CONTACT
                ):
                    best_x, best_y, least = west + column, south + row, distance
    return best_x, best_y, least < reach


@kernel
def deploy_near(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """False if the zone is full."""
    x, y, found = free_place(battle, figure, x, y)
    return found and deploy(battle, figure, x, y)


@kernel
def deploy_the_rest(battle: Battle) -> None:
    """Those who were called for, and whom their player has not placed."""
    field, place = battle.field, battle.place
    middle = battle.sides[place.side].zone.rects[0]
    for figure in members(field, field.units[place.unit]):
        if battle.kits[figure.number].due:
            deploy_near(battle, figure, middle.x, middle.y)
            battle.kits[figure.number].due = False  # only reinforcements can find their zone full
