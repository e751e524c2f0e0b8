"""From a hazard's id to its steps, or to its code."""

from sim.core.kernels.decorator import part_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.ids import Peril
from sim.games.warzone.rules.field import Field, Unit
from sim.games.warzone.rules.hazards import barbed_vines, mirage, plant, sandstorm, steps, vipers

STRIKES = event("hazard", "{unit} meets a hazard: {hazard}", hazard="hazard", unit="unit")


@part_kernel
def strike(field: Field, unit: Unit, hazard: int) -> None:
    """The unit must have a figure on the table."""
    unit.hazards_met += 1
    note(field.dice, STRIKES, hazard, field.figures[unit.first].unit)
    if field.laws.scripts.end[hazard]:
        steps.play_steps(field, unit, hazard)
    elif hazard == Peril.CARNIVOROUS_PLANT:
        plant.carnivorous_plant(field, unit)
    elif hazard == Peril.BARBED_VINES:
        barbed_vines.barbed_vines(field, unit)
    elif hazard == Peril.SAND_VIPERS:
        vipers.sand_vipers(field, unit)
    elif hazard == Peril.SANDSTORM:
        sandstorm.sandstorm(field)
    elif hazard == Peril.POLAR_MIRAGE:
        mirage.polar_mirage(field, unit)
