"""A player's moves: advancing, boosting, running, scouting, turning, and leaving the table."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.magamance.ids import NOBODY, Kind, Skill
from sim.games.magamance.rules import aftermath, coherency, morale, placing, routes, steps, terrain
from sim.games.magamance.rules.losses import take_off
from sim.games.magamance.rules.paces import (
    WALK,
    fleet,
    flies,
    is_tank,
    mobile,
    pace,
    scouts,
    top_speed,
    wheeled,
)
from sim.games.magamance.rules.placing import KEEP_AWAY
from sim.games.magamance.rules.state import Ask, Battle, Place, Unit
from sim.games.magamance.rules.steps import Gait
from sim.games.magamance.rules.units import (
    armoured,
    army,
    asked,
    dice_of,
    has,
    nth,
    on_table,
    ready,
)
from sim.tabletop.geometry import heading, length, within
from sim.tabletop.ground import ROUGH
from sim.tabletop.rects import nearest_part, nearest_point

SCOUTS = event("scouts", "{unit} scouts ahead", unit="unit")
WAAAGH = event("waaagh", "{side} calls the Waaagh!", side="side")

SHORTEST_BOOST = 3 * WALK

_LEAST_MOVE = 0.2
_JAMMED = 0.7  # a formation that makes less of its way breaks into a file
_WIDEST_SPACING = 1.9  # a little under coherency


@kernel
def set_spacing(unit: Unit, inches: float) -> None:
    """Between its bases, when it is put down. As it moves, it closes up to that."""
    unit.spacing = min(max(inches, 0.1), _WIDEST_SPACING)


@kernel
def _is_there(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    return within(x - unit.x, y - unit.y, _LEAST_MOVE) and coherency.coherent(battle, unit)


@kernel
def _plan_stretch(
    battle: Battle,
    unit: Unit,
    goal: tuple[float, float],
    stretch: tuple[float, float, int],
    inches: float,
    manner: int,
    away: float,
) -> bool:
    """The `stretch` is this move's part of the route to the goal. Walls may call for a file."""
    x, y, shunned = stretch
    planned = steps.plan(battle, unit, x, y, inches, away, shunned)
    if unit.alive == 1 or not battle.near.walls:
        return planned
    gain = steps.planned_gain(battle, unit)[0]
    if gain >= _JAMMED * length(x - unit.x, y - unit.y):
        return planned
    steps.abandon(battle, unit)
    far_x, far_y, _ = routes.route(battle, unit, goal[0], goal[1], inches + unit.spread, manner)
    filed = steps.plan_in_file(battle, unit, far_x, far_y, inches, away, shunned)
    if filed and steps.planned_gain(battle, unit)[0] > gain:
        return True
    steps.abandon(battle, unit)
    return planned and steps.plan(battle, unit, x, y, inches, away, shunned)


@kernel
def _plan(
    battle: Battle, unit: Unit, x: float, y: float, inches: float, manner: int, away: float
) -> bool:
    stretch = routes.route(battle, unit, x, y, inches, manner)
    if _is_there(battle, unit, stretch[0], stretch[1]):
        return False
    return _plan_stretch(battle, unit, (x, y), stretch, inches, manner, away)


@kernel
def travel(
    battle: Battle, unit: Unit, x: float, y: float, inches: float, gait: int, manner: int
) -> bool:
    """Toward (x, y). Difficult terrain slows a normal move on foot, and no other kind."""
    away = battle.laws.base.scouting if gait == Gait.SCOUT_MOVE else KEEP_AWAY
    on_foot = gait <= Gait.SCOUT_MOVE and not (wheeled(unit) or flies(unit))
    to_x, to_y, shunned = stretch = routes.route(battle, unit, x, y, inches, manner)
    if _is_there(battle, unit, to_x, to_y):
        return False
    # A unit that sets off through difficult terrain rolls first, which saves planning it twice.
    wades = on_foot and not shunned and terrain.wades(battle, unit, to_x - unit.x, to_y - unit.y)
    if not (wades or _plan_stretch(battle, unit, (x, y), stretch, inches, manner, away)):
        return False
    if wades or (on_foot and steps.plan_meets(battle, unit, ROUGH)):
        inches = min(inches, terrain.difficult_roll(battle, unit))
        if wades or inches < battle.plan.farthest:
            steps.abandon(battle, unit)
            if not _plan(battle, unit, x, y, inches, manner, away):
                unit.moved += 0.1  # having rolled, it counts as moving
                return True
    steps.commit(battle, unit, gait, inches)
    return True


@kernel
def may_move(battle: Battle, unit: Unit) -> bool:
    free = ready(unit) and not (unit.has_moved or unit.fleeing)
    return asked(battle, unit, Ask.MOVEMENT) and free and mobile(battle, unit)


@kernel
def move(battle: Battle, unit: Unit, x: float, y: float, inches: float, manner: int) -> bool:
    """Toward (x, y), by `inches` at most. A fast vehicle that goes over 12 is flat out."""
    if not may_move(battle, unit):
        return False
    laden = unit.cargo != NOBODY and battle.units[unit.cargo].mounted
    flat_out = unit.kind == Kind.VEHICLE and not (laden or unit.mounted)
    inches = min(inches, top_speed(unit) if flat_out else pace(unit))
    if unit.kind == Kind.VEHICLE and has(unit.all_rules, Skill.LUMBERING) and inches > WALK:
        inches, unit.has_moved = min(inches, WALK + roll(dice_of(battle, unit), 6)), True
    from_x, from_y = unit.x, unit.y
    if not travel(battle, unit, x, y, inches, Gait.ADVANCE, manner):
        return False
    unit.has_moved, unit.boosted = True, unit.kind == Kind.VEHICLE and unit.moved > pace(unit)
    if is_tank(unit) and on_table(unit):
        morale.tank_shock(battle, unit, from_x, from_y)
    return True


@kernel
def may_boost(battle: Battle, unit: Unit) -> bool:
    return unit.kind == Kind.BIKE and may_move(battle, unit) and not unit.mounted


@kernel
def boost(battle: Battle, unit: Unit, x: float, y: float, manner: int) -> bool:
    """It is refused unless every bike ends 18 inches from its start, clear of difficult terrain."""
    inches = top_speed(unit)
    if not (may_boost(battle, unit) and _plan(battle, unit, x, y, inches, manner, KEEP_AWAY)):
        return False
    _, least = steps.planned_gain(battle, unit)
    if least < SHORTEST_BOOST or steps.plan_meets(battle, unit, ROUGH):
        steps.abandon(battle, unit)
        return False
    unit.has_moved = unit.has_shot = unit.boosted = True
    unit.may_assault = False
    steps.commit(battle, unit, Gait.BOOST, inches)
    return True


@kernel
def may_run(battle: Battle, unit: Unit) -> bool:
    free = ready(unit) and not (unit.has_shot or unit.fleeing or wheeled(unit))
    return asked(battle, unit, Ask.SHOOTING) and free and mobile(battle, unit)


@kernel
def run(battle: Battle, unit: Unit, x: float, y: float, manner: int) -> bool:
    """D6 inches instead of shooting, if it can move at all. Only the fleet may then charge."""
    if not may_run(battle, unit):
        return False
    could_charge = unit.may_assault
    unit.has_shot, unit.may_assault = True, could_charge and fleet(battle, unit)
    if travel(battle, unit, x, y, roll(dice_of(battle, unit), 6), Gait.RUN, manner):
        return True
    unit.has_shot, unit.may_assault = False, could_charge
    return False


@kernel
def may_call_waaagh(battle: Battle, unit: Unit) -> bool:
    """Once a game, after the first turn. It counts for every run that follows in this phase."""
    unspent = battle.turn > 1 and not battle.sides[unit.side].waaagh
    orks = on_table(unit) and has(unit.any_rules, Skill.WAAAGH)
    return asked(battle, unit, Ask.SHOOTING) and unspent and orks


@kernel
def call_waaagh(battle: Battle, unit: Unit) -> bool:
    if not may_call_waaagh(battle, unit):
        return False
    battle.sides[unit.side].waaagh = battle.turn
    note(battle.fate, WAAAGH, unit.side)
    return True


@kernel
def may_scout(battle: Battle, unit: Unit) -> bool:
    free = on_table(unit) and not unit.has_moved and mobile(battle, unit)
    return asked(battle, unit, Ask.SCOUTING) and scouts(battle, unit) and free


@kernel
def scout(battle: Battle, unit: Unit, x: float, y: float, inches: float, manner: int) -> bool:
    """A normal move before the game, which ends over 12 inches from any enemy."""
    if not may_scout(battle, unit):
        return False
    unit.has_moved = True
    note(battle.fate, SCOUTS, unit.label)
    travel(battle, unit, x, y, min(inches, pace(unit)), Gait.SCOUT_MOVE, manner)
    return True


@kernel
def may_face(battle: Battle, unit: Unit) -> bool:
    """A vehicle turns on the spot for nothing, in its Movement phase or as it is set up."""
    now = battle.moment
    timely = now.ask in (Ask.DEPLOYMENT, Ask.INFILTRATION, Ask.SCOUTING, Ask.ARRIVAL, Ask.MOVEMENT)
    free = armoured(unit) and ready(unit) and mobile(battle, unit)
    return timely and now.side == unit.side and free


@kernel
def face(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    if not may_face(battle, unit):
        return False
    unit.facing_x, unit.facing_y = heading(x - unit.x, y - unit.y)
    return True


@kernel
def _way_out(battle: Battle, unit: Unit) -> tuple[float, bool]:
    """The inches that its farthest model needs, and whether the way is difficult."""
    exit_, inches, rough = battle.terms.orders[unit.side].exit, 0.0, False
    placing.survey(battle, unit, unit.x, unit.y, unit.spread + top_speed(unit), KEEP_AWAY, 0)
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        x, y = nearest_point(nearest_part(exit_, model.x, model.y), model.x, model.y)
        clear = placing.clear_way(battle, model.kit.radius, model.x, model.y, x, y)
        inches = max(inches, length(x - model.x, y - model.y) if clear else 5 * WALK)
        rough |= terrain.meets(battle.table, ROUGH, model.x, model.y, x, y, 0.0)
    return inches, rough and not flies(unit)


@kernel
def may_withdraw(battle: Battle, unit: Unit) -> bool:
    """Where the mission allows it, if every model has a straight way to the edge in this move."""
    orders = battle.terms.orders[unit.side]
    if not (orders.exit.count and battle.turn >= orders.exit_turn and may_move(battle, unit)):
        return False
    inches, rough = _way_out(battle, unit)
    return inches <= (pace(unit) if rough else top_speed(unit))


@kernel
def withdraw(battle: Battle, unit: Unit) -> bool:
    """Difficult terrain may still keep it on the table, and it then gets as near as it can."""
    if not may_withdraw(battle, unit):
        return False
    inches, rough = _way_out(battle, unit)
    unit.has_moved = True
    if rough and not wheeled(unit):
        allowed = terrain.difficult_roll(battle, unit)
        if allowed < inches:
            edge = nearest_part(battle.terms.orders[unit.side].exit, unit.x, unit.y)
            x, y = nearest_point(edge, unit.x, unit.y)
            unit.moved += 0.1
            if _plan(battle, unit, x, y, allowed, routes.INTO_DANGER, KEEP_AWAY):
                steps.commit(battle, unit, Gait.ADVANCE, allowed)
            return True
    for rank in range(unit.alive * (rough and wheeled(unit))):
        terrain.brave(battle, unit, nth(battle, unit, rank))
    aftermath.settle(battle)
    if on_table(unit) and mobile(battle, unit):
        for number in (unit.cargo, unit.number):
            if number != NOBODY:
                take_off(battle, battle.units[number], Place.WITHDRAWN)
    return True


@kernel
def close_ranks(battle: Battle) -> None:
    """A unit that losses have left out of coherency must use its move to mend that."""
    for unit in army(battle, battle.active):
        if unit.alive > 1 and may_move(battle, unit) and not coherency.coherent(battle, unit):
            move(battle, unit, unit.x, unit.y, WALK, routes.DIRECT)
