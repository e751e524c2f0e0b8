"""Moving each model of a unit its own distance, by its own way, to end in coherency.

A move is first planned: the bases go to its end, and the models stay. It is then committed, or
abandoned.
"""

import math

from sim.core.kernels import bits
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event, tenths
from sim.core.language.names import Choice
from sim.games.magamance.ids import Kind
from sim.games.magamance.rules import aftermath, bases, coherency, harm, placing, sight, terrain
from sim.games.magamance.rules.paces import flies
from sim.games.magamance.rules.placing import SPIRAL_X, SPIRAL_Y
from sim.games.magamance.rules.routes import LEGS, next_bend
from sim.games.magamance.rules.state import Battle, Model, Unit
from sim.games.magamance.rules.units import carry, locate, nth
from sim.tabletop.events import MOVES
from sim.tabletop.geometry import crosses_circle, heading, length, within
from sim.tabletop.ground import SOLID
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import contains, crosses, nearest_point
from sim.tabletop.sight import BASE_RADIUS
from sim.tabletop.table import found, gather


class Gait(Choice):
    """The kinds of move."""

    ADVANCE = 0
    SCOUT_MOVE = 1
    BOOST = 2
    RUN = 3
    FALL_BACK = 4
    CONSOLIDATION = 5
    BREAK_OFF = 6
    CHARGE = 7
    PILE_IN = 8


MANOEUVRES = event(
    "manoeuvre", "{unit} moves up to {inches} inches: {gait}", unit="unit", gait=Gait, inches=tenths
)
WARPED = event("teleporter", "{who} is caught by the teleporter", who="fighter")

_SHARES = (1.0, 0.7, 0.35, 0.0)  # of the way, tried in turn until the unit holds together
_SHY = 0.05  # inches short of what stops a model


@kernel
def walk(
    battle: Battle, model: Model, to_x: float, to_y: float, inches: float
) -> tuple[float, float]:
    """Where it gets to, round walls and short of enemies. `battle.plan` keeps its last corner."""
    near, plan, x, y = battle.near, battle.plan, model.x, model.y
    girth = model.kit.radius - BASE_RADIUS
    for _ in range(LEGS):
        plan.x, plan.y, plan.left, next_x, next_y = x, y, inches, to_x, to_y
        if near.walls:
            next_x, next_y, _ = next_bend(battle, near.walls, x, y, to_x, to_y, girth)
            bends = next_x != to_x or next_y != to_y
            # The search overlooks a piece that the model starts beside.
            if (
                bends
                and near.shunned
                and not placing.unwalled(battle, model.kit.radius, x, y, next_x, next_y)
            ):
                break
        leg = length(next_x - x, next_y - y)
        dx, dy = heading(next_x - x, next_y - y)
        run = min(leg, inches)
        free = placing.free_run(battle, model.kit.radius, x, y, dx, dy) if near.barred else run
        if free < run:
            run, plan.held = max(free - _SHY, 0.0), True
        x, y, inches = x + dx * run, y + dy * run, inches - run
        if run < leg or (next_x == to_x and next_y == to_y):
            break
    return x, y


@inline_kernel
def settles(battle: Battle, model: Model, x: float, y: float, inches: float) -> bool:
    """Plan to end at (x, y), if the model fits there and can get there from its last corner."""
    near, plan, radius = battle.near, battle.plan, model.kit.radius
    if not (within(x - plan.x, y - plan.y, plan.left) and placing.fits(battle, radius, x, y)):
        return False
    open_ground = not (near.piece_count or near.barred)
    if not (open_ground or placing.clear_way(battle, radius, plan.x, plan.y, x, y)):
        return False
    bases.put(battle.bases, model.slot, x, y, radius)
    plan.farthest = max(plan.farthest, inches - plan.left + length(x - plan.x, y - plan.y))
    return True


@kernel
def approach(battle: Battle, unit: Unit, model: Model, x: float, y: float, inches: float) -> bool:
    """Plan to bring a lifted model as near to (x, y) as it can get. It may have to stay."""
    radius = model.kit.radius
    x, y = nearest_point(battle.table.bounds, x, y, -radius)
    x, y = walk(battle, model, x, y, inches)
    if settles(battle, model, x, y, inches):
        return True
    plan, nudge = battle.plan, 1.8 * radius * (1 - 2 * unit.side)
    for _ in range(3):  # then again, nearer to where it comes from
        likely = placing.likely_nudges(battle, radius, x, y, nudge)
        while likely:
            point, likely = bits.lowest(likely), likely & likely - 1
            px, py = x + SPIRAL_X[point] * nudge, y + SPIRAL_Y[point] * nudge
            if settles(battle, model, px, py, inches):
                return True
        x, y = (x + 2 * plan.x) / 3, (y + 2 * plan.y) / 3
    taken = placing.beside_a_mate(battle, unit, unit.alive, radius, model.x, model.y)
    bases.put(battle.bases, model.slot, model.x, model.y, radius)
    return not taken


@kernel
def rejoin(battle: Battle, unit: Unit, model: Model, mate: int, inches: float) -> bool:
    """Plan again, to end in coherency with the base in the slot `mate`."""
    stood = battle.bases
    x, y, touching = stood.x[mate], stood.y[mate], stood.radius[mate] + model.kit.radius
    reach = touching + placing.coherency(unit) - 2 * bases.GRAZE
    dx, dy = heading(stood.x[model.slot] - x, stood.y[model.slot] - y)
    for apart in (reach - 0.3, touching + 0.2):
        bases.lift(stood, model.slot)
        placed = approach(battle, unit, model, x + dx * apart, y + dy * apart, inches)
        if placed and within(stood.x[model.slot] - x, stood.y[model.slot] - y, reach):
            return True
        dx, dy = heading(model.x - x, model.y - y)
    return False


@kernel
def keep_up_with(battle: Battle, unit: Unit, first: int, inches: float) -> bool:
    """Mend a plan's chain, from the model of rank `first`, which keeps its place."""
    coherency.unlink(battle, unit)
    coherency.link(battle, unit, first)
    while battle.plan.linked < unit.alive:
        rank, mate = coherency.narrowest_break(battle, unit)
        if not rejoin(battle, unit, nth(battle, unit, rank), unit.lead + mate, inches):
            return False
        coherency.link(battle, unit, rank)
    return True


@kernel
def _hold_together(battle: Battle, unit: Unit, x: float, y: float, inches: float) -> bool:
    """Mend a plan whose chain is broken: the others wait for the model farthest from (x, y)."""
    if coherency.coherent(battle, unit):
        return True
    last, most = 0, 0.0
    for rank in range(unit.alive):
        away = length(battle.bases.x[unit.lead + rank] - x, battle.bases.y[unit.lead + rank] - y)
        if away > most:
            last, most = rank, away
    return keep_up_with(battle, unit, last, inches)


@kernel
def abandon(battle: Battle, unit: Unit) -> None:
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        bases.put(battle.bases, model.slot, model.x, model.y, model.kit.radius)


@inline_kernel
def formation_radius(battle: Battle, unit: Unit, spacing: float) -> float:
    """That its models close up to, as it moves."""
    return 0.55 * (spacing + 2 * battle.models[unit.typical].kit.radius) * math.sqrt(unit.alive)


@kernel
def _in_formation(
    battle: Battle, unit: Unit, x: float, y: float, inches: float, spacing: float
) -> bool:
    """Around (x, y). Models keep their order, and stragglers close up."""
    radius = formation_radius(battle, unit, spacing)
    placing.lift(battle, unit)
    battle.plan.farthest = 0.0
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        dx, dy = model.x - unit.x, model.y - unit.y
        closer = 1.0 if within(dx, dy, radius) else radius / length(dx, dy)
        to_x, to_y = x + dx * closer, y + dy * closer
        if battle.near.walls and terrain.meets(battle.table, SOLID, x, y, to_x, to_y, 0.0):
            to_x, to_y = x, y  # it keeps to its unit's side of a wall
        if not approach(battle, unit, model, to_x, to_y, inches):
            return False
    return True


@inline_kernel
def _walled(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """Whether any of its models might have to go round something, on the way to (x, y)."""
    near, walled = battle.near, False
    for index in range(near.piece_count):
        rect = battle.table.pieces[near.pieces[index]].rect
        walled |= crosses(rect, unit.x, unit.y, x, y, unit.spread + CLEARANCE)
    return walled


@kernel
def _clear_of_enemies(battle: Battle, unit: Unit) -> bool:
    """No model had to stay where it is too near."""
    stood, clear = battle.bases, True
    for slot in range(unit.lead, unit.lead + unit.alive):
        x, y = stood.x[slot], stood.y[slot]
        bases.lift(stood, slot)
        clear &= placing.fits(battle, stood.radius[slot], x, y)
        stood.x[slot] = x
    return clear


@kernel
def _draws_together(battle: Battle, unit: Unit) -> bool:
    """Whether the plan brings its models nearer to their centre, on the whole."""
    gain = 0.0
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        gain += length(model.x - unit.x, model.y - unit.y)
        gain -= length(battle.bases.x[model.slot] - unit.x, battle.bases.y[model.slot] - unit.y)
    return gain > 0


@part_kernel
def plan(
    battle: Battle, unit: Unit, x: float, y: float, inches: float, away: float, shunned: int
) -> bool:
    """To bring the unit's centre to (x, y), or as far that way as it can go in coherency.

    A unit that losses have scattered, and that cannot close its gaps in one move, closes what it
    can, even through dangerous terrain, unless it is running away.
    """
    whole = coherency.coherent(battle, unit)
    room = inches / 2 + unit.spread + unit.spacing + 2 * unit.radius
    placing.survey(battle, unit, (x + unit.x) / 2, (y + unit.y) / 2, room, away, shunned * whole)
    battle.near.walls *= _walled(battle, unit, x, y)
    battle.plan.held = False
    for share in _SHARES:
        to_x, to_y = unit.x + (x - unit.x) * share, unit.y + (y - unit.y) * share
        spacing = unit.spacing * share
        placed = _in_formation(battle, unit, to_x, to_y, inches, spacing)
        if placed and not _hold_together(battle, unit, x, y, inches):
            excused = (unit.fleeing or not share) and not whole
            placed = excused and _in_formation(battle, unit, to_x, to_y, inches, spacing)
            placed = placed and (unit.fleeing or _draws_together(battle, unit))
        if placed and (not unit.combat or _clear_of_enemies(battle, unit)):
            return True
    abandon(battle, unit)
    return False


@inline_kernel
def line_up(battle: Battle, rank: int, key: float) -> None:
    """Sort one more rank into `battle.plan.order`, which holds those before it, least first."""
    order, keys, index = battle.plan.order, battle.plan.keys, rank
    while index and keys[index - 1] > key:
        order[index], keys[index] = order[index - 1], keys[index - 1]
        index -= 1
    order[index], keys[index] = rank, key


@part_kernel
def plan_in_file(
    battle: Battle, unit: Unit, x: float, y: float, inches: float, away: float, shunned: int
) -> bool:
    """Out of formation, for a narrow way: each model, the foremost first, makes for (x, y)."""
    placing.survey(battle, unit, unit.x, unit.y, inches + unit.spread, away, shunned)
    placing.lift(battle, unit)
    battle.plan.farthest, placed = 0.0, True
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        line_up(battle, rank, length(model.x - x, model.y - y))
    for index in range(unit.alive):
        model = nth(battle, unit, battle.plan.order[index])
        placed = placed and approach(battle, unit, model, x, y, inches)
    if placed and _hold_together(battle, unit, x, y, inches):
        return True
    abandon(battle, unit)
    return False


@kernel
def planned_gain(battle: Battle, unit: Unit) -> tuple[float, float]:
    """How far the unit's centre would move, and the least that any model would."""
    x, y, least = 0.0, 0.0, bases.FAR
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        dx, dy = battle.bases.x[model.slot] - model.x, battle.bases.y[model.slot] - model.y
        x, y, least = x + dx, y + dy, min(least, length(dx, dy))
    return length(x, y) / unit.alive, least


@kernel
def _exposed(battle: Battle, model: Model, traits: int, passing: bool) -> bool:
    """If it is `passing` over such pieces, or round them, only the two ends of its move count."""
    table, x, y = battle.table, battle.bases.x[model.slot], battle.bases.y[model.slot]
    if x == model.x and y == model.y:
        return False
    for index in range(gather(table, traits, model.x, model.y, x, y)):
        rect = found(table, index).rect
        ends = contains(rect, model.x, model.y) or contains(rect, x, y)
        if ends or (not passing and crosses(rect, model.x, model.y, x, y, 0.0)):
            return True
    return False


@kernel
def plan_meets(battle: Battle, unit: Unit, traits: int) -> bool:
    """Whether any model would move in terrain with these traits."""
    passing = not battle.near.on_the_ground or traits & ~battle.near.shunned == 0
    for rank in range(unit.alive):
        if _exposed(battle, nth(battle, unit, rank), traits, passing):
            return True
    return False


@kernel
def _step(battle: Battle, unit: Unit, model: Model, perils: int) -> None:
    x, y = battle.bases.x[model.slot], battle.bases.y[model.slot]
    passing = not battle.near.on_the_ground or battle.near.shunned != 0
    exposed = perils != 0 and _exposed(battle, model, perils, passing)
    note(battle.fate, MOVES, model.label, x, y)
    if unit.fleeing and placing.warded(battle, unit):
        reach = battle.laws.rules.teleporter + model.kit.radius
        if crosses_circle(x - model.x, y - model.y, -model.x, -model.y, reach):
            note(battle.fate, WARPED, model.label)
            harm.kill(battle, unit, model)
    model.x, model.y = x, y
    if exposed and model.wounds > 0:
        terrain.brave(battle, unit, model)


@part_kernel
def commit(battle: Battle, unit: Unit, gait: int, inches: float) -> None:
    """Carry out the plan, with its tests for dangerous terrain. Piling in takes none."""
    note(battle.fate, MANOEUVRES, unit.label, gait, inches)
    on_foot = gait == Gait.CHARGE and flies(unit) and unit.kind != Kind.VEHICLE
    perils = terrain.DANGEROUS * battle.perilous if on_foot else terrain.perils(battle, unit)
    perils *= gait != Gait.PILE_IN
    if gait < Gait.CONSOLIDATION:
        unit.moved += max(battle.plan.farthest - 1e-4, 0.1)
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        if battle.bases.x[model.slot] != model.x or battle.bases.y[model.slot] != model.y:
            _step(battle, unit, model, perils)
    locate(battle, unit)
    carry(battle, unit)
    unit.shelter = sight.cover_at(battle.table, unit.x, unit.y)
    if unit.struck:
        aftermath.settle(battle)
