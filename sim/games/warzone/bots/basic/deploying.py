"""Where a unit deploys: near the objective, in cover, and not crowded."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import uniform
from sim.games.warzone.bots.basic.memory import Memory
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle import markers, works
from sim.games.warzone.rules.battle.deployment import deploy, deploy_near, may_deploy
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle
from sim.games.warzone.rules.battle.troops import command_distance
from sim.games.warzone.rules.field import Figure
from sim.games.warzone.rules.figures import members
from sim.tabletop import crowd, ground
from sim.tabletop.crowd import around
from sim.tabletop.geometry import length, within
from sim.tabletop.rects import Rect, Zone, contains, distance_to, nearest_part, random_part
from sim.tabletop.sight import TOUCHING, Cover, cover
from sim.tabletop.spots import on_rows, random_place
from sim.tabletop.table import any_at, gather

_SPREAD = 2.5  # pas around the first figure of a unit
_TRIES = 10
_BUNCHING = 1.5  # pas that it is worth going to share a template with one figure fewer


@kernel
def fortify(battle: Battle) -> None:
    """As `fieldworks` has planned it or, if the enemy has taken that place, a little farther."""
    work = battle.works[battle.place.subject]
    for step in range(_TRIES):
        shift = work.width * ((step + 1) // 2) * (1 if step & 1 else -1)
        along_x = works.lies_along_x(work)
        x, y = work.planned.x + shift * (not along_x), work.planned.y + shift * along_x
        if works.fortify(battle, x, y, along_x):
            return


@kernel
def place_decoy(battle: Battle, memory: Memory) -> None:
    """Where it might have put a unit."""
    x, y = rallying_point(battle, memory, battle.sides[battle.place.side].zone)
    markers.place_decoy(battle, x, y)


@kernel
def deploy_unit(battle: Battle, memory: Memory, number: int) -> None:
    field, unit = battle.field, battle.field.units[number]
    side = battle.sides[unit.side]
    if side.packed or battle.gate_count * unit.side:
        x, y = _post(battle, unit.side, battle.squads[number].rank)
    else:
        x, y = rallying_point(battle, memory, side.zone)
    escort = battle.terms.victory == Victory.ESCORT and number == battle.sides[ATTACKER].first_unit
    chief = field.figures[unit.first]
    for figure in members(field, unit):
        if not battle.kits[figure.number].due:
            continue
        if figure.undead and figure.number > unit.first:  # with no leader, they come from all sides
            x, y = rallying_point(battle, memory, side.zone)
        if escort and figure.number == unit.first + 1:  # the personality needs a guard in contact
            deploy_near(battle, figure, chief.x, chief.y)
        else:
            _place(battle, memory, figure, x, y)
        if figure.number == unit.first and not side.packed:
            x, y = figure.x, figure.y


@kernel
def reinforce(battle: Battle, memory: Memory, figure: Figure) -> None:
    x, y = rallying_point(battle, memory, battle.sides[figure.side].zone)
    _place(battle, memory, figure, x, y)


@kernel
def _place(battle: Battle, memory: Memory, figure: Figure, near_x: float, near_y: float) -> bool:
    """Near a point, in cover if there is any."""
    side = battle.sides[figure.side]
    rect = nearest_part(side.zone, near_x, near_y)
    if not (side.packed or figure.undead or battle.gate_count):
        x, y, found = _in_cover(battle, figure, rect, near_x, near_y)
        if found and deploy(battle, figure, x, y):
            return True
    for _ in range(_TRIES * (not side.packed)):
        x = near_x + _SPREAD * (2 * uniform(memory.dice) - 1)
        x, y = on_rows(rect, x, near_y + _SPREAD * (2 * uniform(memory.dice) - 1))
        if deploy(battle, figure, x, y):
            return True
    return deploy_near(battle, figure, near_x, near_y)


@kernel
def _post(battle: Battle, side: int, rank: int) -> tuple[float, float]:
    """Each unit behind a barricade of its own or, in a full zone, nearest the objective."""
    if battle.gate_count and side == DEFENDER:
        gate = battle.gates[rank % battle.gate_count]
        rect = battle.field.table.pieces[gate.piece].rect
        return rect.x + 2 * gate.in_x, rect.y + 2 * gate.in_y
    return battle.terms.objective.rects[0].x, battle.terms.objective.rects[0].y


@kernel
def rallying_point(battle: Battle, memory: Memory, zone: Zone) -> tuple[float, float]:
    """The better of a few places: near the objective, in cover, and not crowded."""
    best_x, best_y, least = 0.0, 0.0, 1e9
    for _ in range(3):
        x, y = random_place(memory.dice, random_part(memory.dice, zone))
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
                free = distance < least and may_deploy(battle, figure, x, y)
                if free and cover(table, x, y, outward * x, outward * y, 0.0) >= Cover.SOFT:
                    best_x, best_y, least = x, y, distance
    return best_x, best_y, least < 1e9
