"""`assassination`: each side's costliest fighter is its priority target."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.games.warzone.rules.battle.state import DRAW, Battle, Ending
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.battle.victory.common import decide
from sim.games.warzone.rules.field import State
from sim.tabletop.events import drawn

MARKED = drawn("marked", "{who} is a priority target", who="fighter")


@kernel
def mark(battle: Battle) -> None:
    for number in range(battle.side_count):
        side = battle.sides[number]
        side.mark = side.first
        for figure in troops(battle, side):
            if battle.kits[figure.number].cost > battle.kits[side.mark].cost:
                side.mark = figure.number


@kernel
def announce(battle: Battle) -> None:
    for side in range(battle.side_count):
        note(battle.scenery, MARKED, battle.sides[side].mark)


@kernel
def review(battle: Battle) -> None:
    """The last side whose target lives has won."""
    living, survivor = 0, DRAW
    for side in range(battle.side_count):
        if battle.field.figures[battle.sides[side].mark].state <= State.BURIED:
            living, survivor = living + 1, side
    if living <= 1:
        decide(battle, survivor, Ending.OBJECTIVE)
