"""Counting runs of equal lines gives what counting each line gives."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.core.running import outcomes
from sim.core.running.outcomes import Outcomes, roll_outcomes


@settings(max_examples=60)
@given(
    st.integers(1, 20), st.integers(1, 40), st.integers(0, 20), st.booleans(), st.integers(0, 99)
)
def test_any_table_gives_the_sums_of_its_lines(faces, others, passing, alike, seed):
    dice = np.random.default_rng(seed)
    blocks = np.sort(dice.integers(0, 6, (1 if alike else faces, others, 2)), axis=1)
    blocks = np.broadcast_to(blocks, (faces, others, 2)).astype(np.int32)
    blocks[:passing] = 9
    table = blocks.reshape(-1, 2)
    lines, counts = Outcomes(table, faces).roll(seed, 17, 5003)
    assert counts.sum() == 5003
    assert (counts @ lines).tolist() == (roll_outcomes(seed, 17, 5003, len(table)) @ table).tolist()


def test_the_draws_on_either_side_of_each_line_fall_in_their_own_run():
    table = np.array([0] * 14 + [1, 1, 2, 3, 3, 3, 4] * 3, np.int32)[:, None]
    own = Outcomes(table, 5)
    for line in range(1, 36):
        for draw in {min(line * 2**32 // 35 + step, 2**32 - 1) for step in (-1, 0, 1)}:
            beyond, draws = np.zeros(4, np.int64), np.array([draw], np.uint32).view(np.int32)
            outcomes._sift(draws, own._least, 5, own._bounds, beyond)
            assert beyond.sum() == table[draw * 35 >> 32, 0]
