"""The order in which the sides take turns."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.figures import able

INITIATIVE = event(
    "initiative",
    "{side} rolls {roll} for initiative, {total} in all",
    side="side",
    roll=int,
    total=int,
)

_MOST_REROLLS = 100


@kernel
def roll_for_order(battle: Battle) -> None:
    """A d20 plus the side's best AUT. On a tie, all roll again."""
    for _ in range(_MOST_REROLLS):
        tied = False
        for number in range(battle.side_count):
            side, best = battle.sides[number], 0
            for figure in troops(battle, side):
                if able(figure):
                    best = max(
                        best, figure.leadership + battle.field.units[figure.unit].limits.leadership
                    )
            face = roll(battle.fate, 20)
            side.initiative = face + best
            note(battle.fate, INITIATIVE, number, face, side.initiative)
            for other in range(number):
                tied |= battle.sides[other].initiative == side.initiative
        if not tied:
            break
    for number in range(battle.side_count):
        ahead = 0
        for other in range(battle.side_count):
            lead = battle.sides[other].initiative - battle.sides[number].initiative
            ahead += lead > 0 or (lead == 0 and other < number)
        battle.order[ahead] = number
