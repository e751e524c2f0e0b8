"""One and the same `objective` solves every puzzle, however it is turned, stretched or opposed."""

import pytest

from tests.games.warzone.battle import drawn_puzzles, puzzles
from tests.games.warzone.battle.puzzles import wins

EACH = pytest.mark.parametrize("make", puzzles.PUZZLES, ids=lambda make: make.__name__)


@EACH
@pytest.mark.parametrize(("stretch", "turn"), [(0, "mirrored"), (2, "on_its_side")])
def test_objective_solves_it_from_every_side(make, stretch, turn):
    puzzle = make(stretch)
    rates = {turn: wins(puzzle, turn)}
    if puzzles.is_symmetric(puzzle):
        rates["swapped"] = wins(puzzles.swapped(puzzle))
    rival = f"{puzzles.rival(puzzle)}.doctrine"
    if rival not in puzzle.keys:
        rates["basic"] = wins(puzzle, **{rival: "basic"})
    assert min(rates.values()) >= 0.95, rates


@pytest.mark.parametrize("make", drawn_puzzles.DRAWN, ids=lambda make: make.__name__)
def test_objective_solves_draws_that_its_weights_were_not_fitted_on(make):
    rates = drawn_puzzles.rates(make, (100, 101), 100)
    assert sum(rates.values()) / 2 >= 0.95, rates


@pytest.mark.parametrize(("stretch", "turn"), [(0, "mirrored"), (2, "on_its_side")])
def test_a_defender_gets_past_the_sapper_to_its_charge(stretch, turn):
    """The try itself fails on a 20, so perfect play wins 95%."""
    assert wins(puzzles.defuse(stretch), turn) >= 0.9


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
    assert wins(puzzle, games=10, **{f"{puzzle.solver}.doctrine": "expert"}) >= 0.9
