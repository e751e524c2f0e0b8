"""Taking models and units off the table, and what the enemy scores for it."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.core.kernels.spans import span
from sim.games.magamance.ids import NOBODY, Fate, Objective, Role, Special
from sim.games.magamance.rules.state import Arrival, Battle, Model, Place, Unit
from sim.games.magamance.rules.units import armoured, nth, on_table, roll_call, special
from sim.tabletop.events import drawn

LEAVES = drawn("leaves", "{who} leaves the table: {state}", who="fighter", state=Place)
LOST = event("unit_lost", "{unit} is lost: {state}", unit="unit", state=Place)
RECYCLED = event("recycled", "{unit} goes back into reserve, at full strength", unit="unit")
PARTS = event("parts", "{unit} is on its own again", unit="unit")


@kernel
def standing(battle: Battle, unit: Unit) -> int:
    """Its own models, without a character who has joined them."""
    count = 0
    for model in span(battle.models, unit.first, unit.end):
        count += model.wounds > 0
    return count


@kernel
def kill_points(battle: Battle, unit: Unit) -> float:
    """What the enemy scores for destroying it."""
    objective, weights = battle.terms.objective, battle.laws.rules.kill_points
    if objective == Objective.DESTRUCTION:
        return unit.points
    if objective == Objective.WEIGHTED_KILLS:
        light = unit.role == Role.TROOPS or unit.role == Role.TRANSPORT
        return weights.hq if unit.role == Role.HQ else weights.troops if light else weights.other
    return 1.0 if objective < Objective.CAPTURE else 0.0


@kernel
def _recycle(battle: Battle, unit: Unit) -> None:
    for model in span(battle.models, unit.first, unit.end):
        model.wounds, model.lost_guns, model.immobilised = model.kit.w, 0, False
        model.shaken = model.stunned = model.spent_guns = 0
        model.fallen = False
    unit.place, unit.arrival, unit.due = Place.RESERVE, Arrival.EDGE, battle.turn + 1
    unit.transport = unit.cargo = NOBODY
    roll_call(battle, unit)
    note(battle.fate, RECYCLED, unit.label)


@kernel
def _lose(battle: Battle, unit: Unit, place: int) -> None:
    note(battle.fate, LOST, unit.label, place)
    if unit.ride != NOBODY:
        battle.units[unit.ride].cargo, unit.ride = NOBODY, NOBODY
    unit.place, unit.alive, unit.combat, unit.pinned, unit.fleeing = place, 0, 0, 0, False
    unit.fate = max(unit.fate, Fate.MAULED if place == Place.FLED else Fate.WIPED_OUT)
    battle.sides[1 - unit.side].score += kill_points(battle, unit)
    if (special(battle, Special.ENDLESS_TROOPS) and unit.role == Role.TROOPS) or (
        special(battle, Special.ENDLESS_WAR) and not armoured(unit)
    ):
        _recycle(battle, unit)


@kernel
def part(battle: Battle, unit: Unit) -> Unit:
    """Make the unit's character a unit of its own again, in the same plight."""
    escort = battle.units[unit.escort]
    note(battle.fate, PARTS, escort.label)
    unit.escort = escort.host = NOBODY
    escort.place, escort.ride, escort.combat = unit.place, unit.ride, unit.combat
    escort.fleeing, escort.pinned, escort.mustered = unit.fleeing, unit.pinned, unit.mustered
    escort.fought, escort.fired_at, escort.shelter = unit.fought, unit.fired_at, unit.shelter
    escort.moved, escort.charged, escort.may_assault = unit.moved, unit.charged, unit.may_assault
    escort.has_moved, escort.has_shot = unit.has_moved, unit.has_shot
    escort.has_charged, escort.mounted = unit.has_charged, unit.mounted
    escort.boosted, escort.surprised = unit.boosted, unit.surprised
    escort.slowed, escort.blunted, escort.countering = unit.slowed, unit.blunted, unit.countering
    roll_call(battle, escort)
    return escort


@kernel
def recount(battle: Battle, unit: Unit, lost_as: int) -> None:
    """Take the fallen away. A character and the unit that it leads are each lost by themselves."""
    if unit.escort != NOBODY and not (
        standing(battle, unit) and standing(battle, battle.units[unit.escort])
    ):
        escort = part(battle, unit)
        if not escort.alive:
            escort.ride = NOBODY
            _lose(battle, escort, lost_as)
        elif unit.place == Place.EMBARKED:
            battle.units[unit.ride].cargo, unit.ride = escort.number, NOBODY
    roll_call(battle, unit)
    if not unit.alive:
        _lose(battle, unit, lost_as)


@kernel
def count_loss(battle: Battle, model: Model) -> None:
    side = battle.sides[battle.units[model.unit].side]
    model.wounds = 0
    side.losses += 1
    side.points_lost += model.kit.points


@kernel
def take_off(battle: Battle, unit: Unit, place: int) -> None:
    """Lift a unit from the table, unharmed."""
    for rank in range(unit.alive * on_table(unit)):
        note(battle.fate, LEAVES, nth(battle, unit, rank).label, place)
    unit.place = place


@kernel
def remove(battle: Battle, unit: Unit, place: int) -> None:
    """The whole unit is lost at once."""
    take_off(battle, unit, place)
    for rank in range(unit.alive):
        count_loss(battle, nth(battle, unit, rank))
    recount(battle, unit, place)
