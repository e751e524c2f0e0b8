"""From a hazard's id to its rule."""

from sim.core.kernels.decorator import part_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.ids import Peril
from sim.games.warzone.rules.checks import holds_morale
from sim.games.warzone.rules.field import Field, Hold, Unit
from sim.games.warzone.rules.hazards import (
    arctic,
    desert,
    jungle,
    plant,
    predators,
    underground,
    vipers,
)

STRIKES = event("hazard", "{unit} meets a hazard: {hazard}", hazard=Peril, unit="unit")


@part_kernel
def strike(field: Field, unit: Unit, hazard: int) -> None:
    """The unit must have a figure on the table."""
    numbers = field.laws.hazards
    unit.hazards_met += 1
    note(field.dice, STRIKES, hazard, field.figures[unit.first].unit)
    if hazard == Peril.INSECT_SWARM:
        jungle.insect_swarm(field, unit)
    elif hazard == Peril.STRANGLING_VINE:
        jungle.strangling_vine(field, unit)
    elif hazard == Peril.QUICKSAND:
        jungle.quicksand(field, unit)
    elif hazard == Peril.CARNIVOROUS_PLANT:
        plant.carnivorous_plant(field, unit)
    elif hazard == Peril.VENUSIAN_DEVIL:
        jungle.venusian_devil(field, unit)
    elif hazard == Peril.PYTHON:
        predators.hunt(field, unit, numbers.python, floors=False)
    elif hazard == Peril.DUST_DEVIL:
        desert.dust_devil(field, unit)
    elif hazard == Peril.SAND_PIT:
        desert.open_pit(field, unit, numbers.sand_pit.radius, Hold.SAND_PIT)
    elif hazard == Peril.MUD_TORRENT:
        desert.mud_torrent(field, unit)
    elif hazard == Peril.BARBED_VINES:
        desert.barbed_vines(field, unit)
    elif hazard == Peril.SAND_VIPERS:
        vipers.sand_vipers(field, unit)
    elif hazard == Peril.SANDSTORM:
        desert.sandstorm(field)
    elif hazard == Peril.GLARE:
        arctic.glare(field, unit)
    elif hazard == Peril.CREVASSE:
        desert.open_pit(field, unit, numbers.crevasse.radius, Hold.CREVASSE)
    elif hazard == Peril.BLIZZARD:
        arctic.blizzard(field, unit)
    elif hazard == Peril.POLAR_MIRAGE:
        arctic.polar_mirage(field, unit)
    elif hazard == Peril.AVALANCHE:
        arctic.avalanche(field, unit)
    elif hazard == Peril.POLAR_WORM:
        arctic.polar_worm(field, unit)
    elif hazard == Peril.ROCKFALL:
        holds_morale(field, unit)
    elif hazard == Peril.TREMOR:
        underground.tremor(field, unit)
    elif hazard == Peril.POISON_FUMES:
        underground.poison_fumes(field, unit)
    elif hazard == Peril.ERUPTION:
        underground.eruption(field, unit)
    elif hazard == Peril.ROCK_LEECHES:
        underground.rock_leeches(field, unit)
    elif hazard == Peril.KOMODO_DRAGON:
        predators.hunt(field, unit, numbers.komodo_dragon, floors=True)
