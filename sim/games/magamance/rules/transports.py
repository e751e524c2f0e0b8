"""Getting in and out of transports. A unit does only one of the two in a turn."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.magamance.ids import NOBODY, Kind, Skill
from sim.games.magamance.rules import aftermath, placing, terrain
from sim.games.magamance.rules.aftermath import HATCH
from sim.games.magamance.rules.losses import take_off
from sim.games.magamance.rules.moves import may_move
from sim.games.magamance.rules.paces import pace
from sim.games.magamance.rules.state import Ask, Battle, Model, Place, Unit
from sim.games.magamance.rules.units import asked, between, carry, has, nth, on_table, ready
from sim.tabletop.geometry import heading
from sim.tabletop.ground import ROUGH

EMBARKS = event("embarks", "{unit} is aboard {vehicle}", unit="unit", vehicle="unit")
STAYS_OUT = event("stays_out", "{unit} starts outside its transport", unit="unit")


@kernel
def _walks_to(battle: Battle, unit: Unit, model: Model, hull: Model) -> bool:
    """To within reach of the hatches, straight over open ground, with a move that it still has."""
    needed = between(model, hull) - HATCH
    if needed <= 0:
        return True
    if needed > pace(unit) or not may_move(battle, unit):
        return False
    dx, dy = heading(hull.x - model.x, hull.y - model.y)
    x, y = model.x + dx * needed, model.y + dy * needed
    rough = terrain.meets(battle.table, ROUGH | terrain.DANGEROUS, model.x, model.y, x, y, 0.0)
    return not rough and placing.clear_way(battle, model.kit.radius, model.x, model.y, x, y)


@kernel
def may_embark(battle: Battle, unit: Unit, vehicle: Unit) -> bool:
    """In its own transport, or in any other of its army that has the room."""
    hull = battle.models[vehicle.first]
    free = ready(unit) and not (unit.fleeing or unit.mounted)
    open_ = on_table(vehicle) and vehicle.cargo == NOBODY and not vehicle.boosted
    suits = unit.transport == vehicle.number or (
        unit.kind == Kind.INFANTRY and unit.player == vehicle.player and vehicle.alive == 1
    )
    roomy = vehicle.kind == Kind.VEHICLE and unit.alive <= hull.kit.capacity
    if not (asked(battle, unit, Ask.MOVEMENT) and free and open_ and suits and roomy):
        return False
    placing.survey(battle, unit, unit.x, unit.y, unit.spread + pace(unit), placing.KEEP_AWAY, 0)
    walks = True
    for rank in range(unit.alive):
        walks = walks and _walks_to(battle, unit, nth(battle, unit, rank), hull)
    return walks


@kernel
def embark(battle: Battle, unit: Unit, vehicle: Unit) -> bool:
    if not may_embark(battle, unit, vehicle):
        return False
    note(battle.fate, EMBARKS, unit.label, vehicle.label)
    take_off(battle, unit, Place.EMBARKED)
    unit.ride, vehicle.cargo = vehicle.number, unit.number
    unit.moved, unit.has_moved, unit.mounted = max(unit.moved, 1.0), True, True
    carry(battle, vehicle)
    return True


@kernel
def may_disembark(battle: Battle, unit: Unit) -> bool:
    if unit.place != Place.EMBARKED or unit.mounted or not asked(battle, unit, Ask.MOVEMENT):
        return False
    return on_table(battle.units[unit.ride]) and not battle.units[unit.ride].boosted


@kernel
def disembark(battle: Battle, unit: Unit, x: float, y: float) -> bool:
    """On the side of (x, y), if there is room for all.

    Once the vehicle has moved, the unit cannot; nor can it charge, but from an open-topped one.
    """
    if not may_disembark(battle, unit):
        return False
    vehicle = battle.units[unit.ride]
    if not aftermath.get_out(battle, vehicle, x, y, False):
        return False
    vehicle.mounted, unit.has_moved = True, vehicle.moved > 0
    open_topped = has(vehicle.all_rules, Skill.OPEN_TOPPED)
    unit.may_assault &= vehicle.may_assault and (open_topped or not vehicle.moved)
    return True


@kernel
def may_stay_out(battle: Battle, unit: Unit) -> bool:
    """A unit need not start in its transport."""
    if unit.place != Place.EMBARKED or not asked(battle, unit, Ask.DEPLOYMENT):
        return False
    vehicle = battle.units[unit.ride]
    return vehicle.place == Place.RESERVE and not vehicle.has_moved


@kernel
def stay_out(battle: Battle, unit: Unit) -> bool:
    """A dedicated transport still deploys, or not, as its unit does."""
    if not may_stay_out(battle, unit):
        return False
    note(battle.fate, STAYS_OUT, unit.label)
    battle.units[unit.ride].cargo, unit.ride, unit.place = NOBODY, NOBODY, Place.RESERVE
    return True
