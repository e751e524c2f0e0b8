"""Those whom a hazard has buried: the search for them, and their suffocation."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import tenths
from sim.games.warzone.rules.attacks import avoids_vines
from sim.games.warzone.rules.checks import Check, chance, wound
from sim.games.warzone.rules.field import CONTACT, Field, Figure, Hold, State
from sim.games.warzone.rules.figures import everyone, members, place
from sim.tabletop.events import drawn

FOUND = drawn("found", "{who} is found", who="fighter", x=tenths, y=tenths, hold=Hold)


@kernel
def search(field: Field, figure: Figure) -> bool:
    """Spend an action looking for the unit's buried, if it has any."""
    unit = field.units[figure.unit]
    for lost in members(field, unit):
        if lost.state == State.BURIED:
            odds = field.laws.scripts.snares[lost.snare].search
            if avoids_vines(field, figure) and chance(field.dice, figure, Check.SEARCH, odds):
                lost.state = State.PRESENT
                lost.hold = Hold.FAINT if lost.hold == Hold.FAINT else Hold.FREE
                field.buried -= 1
                unit.next = unit.first  # it still has its actions
                place(field, lost, figure.x, figure.y + CONTACT)
                note(field.dice, FOUND, lost.number, lost.x, lost.y, lost.hold)
            return True
    return False


@kernel
def suffocate(field: Field, figure: Figure) -> None:
    """A wound at the end of the first turn under the snow."""
    if not figure.smothering:
        figure.smothering = True
        wound(field, figure)


@kernel
def suffocate_further(field: Field, side: int) -> None:
    """After that, one at the end of every allied activation."""
    for figure in everyone(field):
        if figure.state == State.BURIED and figure.smothering and figure.side == side:
            wound(field, figure)
