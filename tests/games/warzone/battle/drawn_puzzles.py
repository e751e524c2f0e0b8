"""Puzzles whose distances, numbers, units and bearings are drawn at random.

They are in `drawn/`, by skill. Each docstring says why good play wins.
For more draws than the tests play, from any number on:

    python -m tests.games.warzone.battle.drawn_puzzles 20 [FIRST [NAME...]]
"""

import importlib
import random
import sys

from tests.games.warzone.battle import puzzles
from tests.games.warzone.battle.drawn.parts import DRAWN

SKILLS = ("attacking", "blocking", "carrying", "deploying", "hiding", "keeping_away", "marching")
for skill in SKILLS:
    importlib.import_module(f"tests.games.warzone.battle.drawn.{skill}")


def draw(make, number):
    """The puzzle, and which way round it lies."""
    chance = random.Random(f"{make.__name__} {number}")
    puzzle = make(chance)
    if puzzles.is_symmetric(puzzle) and chance.random() < 0.5:
        puzzle = puzzles.swapped(puzzle)
    return puzzle, chance.choice(list(puzzles.TURNS))


def rates(make, numbers, games):
    """The solver's wins in each draw, against `objective` and `basic` by turns."""
    found = {}
    for number in numbers:
        puzzle, turn = draw(make, number)
        rival = f"{puzzles.rival(puzzle)}.doctrine"
        changes = {rival: "basic"} if number % 2 and rival not in puzzle.keys else {}
        found[number] = puzzles.wins(puzzle, turn, games, **changes)
    return found


if __name__ == "__main__":
    count, first = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
    for make in DRAWN:
        if make.__name__ in sys.argv[3:] or not sys.argv[3:]:
            found = rates(make, range(first, first + count), 100)
            short = {number: round(rate, 2) for number, rate in found.items() if rate < 0.95}
            print(
                f"{make.__name__:26} {sum(found.values()) / count:6.1%} {short or ''}", flush=True
            )
