"""Counting runs of equal lines gives what counting each line gives."""

import numpy as np
import pytest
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


@pytest.mark.parametrize("block", [1, 2, 7, 20, 216, 400, 13_333, 21_846, 32_769, 40_000])
def test_every_line_finds_its_place_in_its_block(block):
    lines = np.arange(outcomes.MAX_LINES)
    drawn, beyond = lines.astype(np.uint16), np.zeros(1, np.int64)
    outcomes._sift(drawn, 14, block, np.zeros(1, np.uint16), beyond)
    assert drawn.tolist() == ((lines % block + 1) * (lines >= 14)).tolist()
    assert beyond.tolist() == [len(lines) - 14]
