"""Small positions that good play wins nearly always, each on one skill.

Each draws its distances and its models, within bounds that leave its answer the same.
"""

from tests.games.magamance.puzzles import assault, fighting, opening, scoring, veterans, walls

PUZZLES = [
    puzzle
    for module in (opening, fighting, assault, scoring, walls, veterans)
    for name, puzzle in vars(module).items()
    if getattr(puzzle, "__module__", "") == module.__name__ and not name.startswith("_")
]
