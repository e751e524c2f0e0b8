"""One and the same `objective` solves every puzzle, however it is turned, stretched or opposed."""

import pytest

from tests.games.warzone.battle import puzzles
from tests.games.warzone.battle.puzzles import wins

EACH = pytest.mark.parametrize("make", puzzles.PUZZLES, ids=lambda make: make.__name__)


@EACH
@pytest.mark.parametrize("stretch", [0, 2])
def test_objective_solves_it_from_every_side(make, stretch):
    puzzle = make(stretch)
    rates = {turn: wins(puzzle, turn) for turn in puzzles.TURNS}
    if puzzles.is_symmetric(puzzle):
        rates["swapped"] = wins(puzzles.swapped(puzzle))
    rival = f"{puzzles.rival(puzzle)}.doctrine"
    if rival not in puzzle.keys:
        rates |= {name: wins(puzzle, **{rival: name}) for name in ("basic", "aggressive")}
    assert min(rates.values()) >= 0.95, rates


def test_most_are_beyond_basic():
    """Or they would show nothing about planning."""
    failed = [
        wins(puzzle, games=50, **{f"{puzzle.solver}.doctrine": "basic"}) < 0.9
        for puzzle in (make(0) for make in puzzles.PUZZLES)
    ]
    assert sum(failed) > 2 * len(failed) / 3


@EACH
def test_expert_solves_it_too(make):
    puzzle = make(0)
    assert wins(puzzle, games=20, **{f"{puzzle.solver}.doctrine": "expert"}) >= 0.9
