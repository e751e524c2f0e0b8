"""`assassination`: each side's costliest fighter is its priority target."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.games.warzone.rules.battle.moves import troops
from sim.games.warzone.rules.battle.state import DRAW, Battle, Ending, Task
from sim.games.warzone.rules.battle.victory.common import decide, send, spot
from sim.games.warzone.rules.field import Figure, State
from sim.games.warzone.rules.figures import able
from sim.tabletop.events import drawn
from sim.tabletop.rects import nearest_point

MARKED = drawn("marked", "{who} is a priority target", who="fighter")

_WANTED = 8


@kernel
def mark(battle: Battle) -> None:
    for number in range(battle.side_count):
        side = battle.sides[number]
        side.mark = side.first
        for figure in troops(battle, side):
            if battle.kits[figure.number].cost > battle.kits[side.mark].cost:
                side.mark = figure.number
        battle.wanted[side.mark] = _WANTED
        note(battle.scenery, MARKED, side.mark)


@kernel
def review(battle: Battle) -> None:
    """The last side whose target lives has won."""
    living, survivor = 0, DRAW
    for side in range(battle.side_count):
        if battle.field.figures[battle.sides[side].mark].state <= State.BURIED:
            living, survivor = living + 1, side
    if living <= 1:
        decide(battle, survivor, Ending.OBJECTIVE)


@kernel
def errand(battle: Battle, chief: Figure) -> None:
    """The target's unit keeps to the back of its zone while others can fight for it."""
    side, field = battle.sides[chief.side], battle.field
    unit = field.units[chief.unit]
    if (
        unit.first <= side.mark < unit.end
        and able(field.figures[side.mark])
        and side.active > unit.alive
    ):
        zone = side.zone.rects[0]
        x, y = nearest_point(zone, 100 * zone.x, 100 * zone.y)
        send(battle, Task.HOLD, spot(battle, x, y, 3.0), 0, True)
