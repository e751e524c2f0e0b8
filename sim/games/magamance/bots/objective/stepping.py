"""One unit's move: to its best spot, and then to face the danger."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import aims, gunnery
from sim.games.magamance.bots.objective.arms import size_up
from sim.games.magamance.bots.objective.mind import (
    FRONT,
    REAR,
    STILL,
    Duty,
    Mind,
)
from sim.games.magamance.bots.objective.spots import MANNER
from sim.games.magamance.bots.objective.weighing import best_spot, caution
from sim.games.magamance.ids import NO_SAVE, NOBODY, Kind
from sim.games.magamance.rules import moves
from sim.games.magamance.rules.paces import charge_range, mobile, pace, top_speed
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import army, gap, on_table
from sim.tabletop.geometry import heading, length


@kernel
def face_danger(battle: Battle, mind: Mind, unit: Unit) -> None:
    """Its front goes to the guns that would gain most by its flanks."""
    stance = mind.stances[unit.side]
    x, y = heading(stance.threat_x - unit.x, stance.threat_y - unit.y)
    x, y = 1e-3 * x, 1e-3 * y
    for enemy in army(battle, 1 - unit.side):
        other = mind.arms[enemy.number]
        if other.presence:
            away, harm = length(other.x - unit.x, other.y - unit.y), 0.0
            for tier in span(other.tiers, 0, other.tier_count):
                gain = gunnery.hit(mind, tier, REAR, unit.number)
                gain -= 0.8 * gunnery.hit(mind, tier, FRONT, unit.number)
                harm += (away < tier.range + other.pace + 3) * gain * tier.hits[STILL]
            harm *= other.presence / max(away, 1.0)
            x, y = x + (other.x - unit.x) * harm, y + (other.y - unit.y) * harm
    dx, dy = heading(x, y)
    moves.face(battle, unit, unit.x + dx, unit.y + dy)


@kernel
def choose(battle: Battle, mind: Mind, unit: Unit) -> tuple[float, float, float]:
    """Where to aim its move, and how far it may go."""
    free, listed = mobile(battle, unit), mind.spots
    aims.list_moves(battle, mind, unit, pace(unit) * free, top_speed(unit) * free)
    best = best_spot(battle, mind, unit, 1.0)
    listed.chosen, order = best, mind.orders[unit.number]
    order.wary = False
    for number in range(listed.count):
        nearer = listed.errand[number] > listed.errand[best]
        order.wary |= nearer & (listed.danger[number] > 1.5 * listed.danger[best])
    mind.orders[unit.number].danger = listed.danger[best] * caution(battle, mind, unit)
    return listed.aim_x[best], listed.aim_y[best], listed.inches[best]


@kernel
def go(battle: Battle, mind: Mind, unit: Unit, x: float, y: float, inches: float) -> None:
    boosted = inches > pace(unit) and moves.boost(battle, unit, x, y, MANNER)
    if inches and not boosted:
        moves.move(battle, unit, x, y, inches, MANNER)
    size_up(battle, mind, unit)


@kernel
def move(battle: Battle, mind: Mind, unit: Unit) -> None:
    """Those who move after it need not fear an enemy that it is sure to charge."""
    if not moves.may_move(battle, unit):
        return
    x, y, inches = choose(battle, mind, unit)
    go(battle, mind, unit, x, y, inches)
    order = mind.orders[unit.number]
    if order.duty == Duty.ASSAULT and on_table(unit) and unit.may_assault:
        prey, other = battle.units[order.prey], mind.arms[order.prey]
        free = on_table(prey) and prey.kind != Kind.VEHICLE and other.charger == NOBODY
        if free and gap(battle, unit, prey) < charge_range(unit) - 0.5 - 2 * (
            prey.shelter < NO_SAVE
        ):
            other.charger, other.presence = unit.number, min(other.presence, 0.2)


@kernel
def short_move(battle: Battle, mind: Mind, unit: Unit, inches: float) -> int:
    """The best spot of a move after which it does not fight. 0 is to stay."""
    aims.list_short_moves(battle, mind, unit, inches)
    mind.spots.may_charge = 0
    for speed in range(3):
        mind.spots.speeds[speed] = 0
    return best_spot(battle, mind, unit, 0.0)
