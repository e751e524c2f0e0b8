import numpy as np
import pytest
from scipy import stats

from sim.core.kernels import records
from sim.core.kernels.batch import Batch, seed_key
from sim.core.kernels.decorator import Rows, kernel
from sim.core.kernels.dice import Dice, below, deal, roll, trial_word, word
from sim.core.running.outcomes import roll_outcomes

UNLIKELY = 1e-5


@kernel
def _roll_rows(dice: Dice, batch: Batch, rows: Rows, stream: int, sides: int) -> None:
    for trial in range(len(rows)):
        deal(dice, batch, trial, stream)
        for rank in range(rows.shape[1]):
            rows[trial, rank] = roll(dice, sides)


def rolls(seed=1, stream=0, first=0, sides=20, shape=(100_000, 4)):
    rows = np.zeros(shape, np.int32)
    batch = records.pack(Batch, key=seed_key(seed), first=first)
    _roll_rows(records.new(Dice), batch, rows, stream, sides)
    return rows


def unrelated(one, other):
    """Whether all 400 pairs of faces come as often as each other."""
    pairs = np.bincount(((one - 1) * 20 + other - 1).ravel(), minlength=400)
    return stats.chisquare(pairs).pvalue > UNLIKELY


def test_words_are_splitmix64():
    # The first outputs of the reference generator, from a state of 0.
    words = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [trial_word(word(0), trial) for trial in (1, 2, 3)] == words


@pytest.mark.parametrize("sides", [2, 6, 20, 360])
def test_faces_are_fair(sides):
    counts = np.bincount(rolls(sides=sides).ravel())
    assert (len(counts), counts[0]) == (sides + 1, 0)
    assert stats.chisquare(counts[1:]).pvalue > UNLIKELY


@pytest.mark.parametrize("sides", [20, 8000, 40_000])
def test_faces_share_the_words_to_one_part_in_100_000(sides):
    for face in (1, 7, sides // 2, sides - 1):
        edge, margin = face * 2**64 // sides, 2**64 // sides // 100_000
        assert [below(word(edge + side * margin), sides) for side in (-1, 1)] == [face - 1, face]


def test_whole_outcomes_are_fair():
    assert stats.chisquare(roll_outcomes(seed_key(1), 0, 10**7, 8000)).pvalue > UNLIKELY


def test_rolls_trials_and_streams_are_unrelated():
    faces = rolls()
    assert unrelated(faces[:, 0], faces[:, 1])
    assert unrelated(faces[:-1], faces[1:])
    assert unrelated(faces[:-1, 1], faces[1:, 0])
    assert unrelated(faces, rolls(stream=1))


@pytest.mark.parametrize("seed", [0, 1, 2**32 - 1, 2**64 - 2])
def test_neighbouring_seeds_are_unrelated(seed):
    faces, others = rolls(seed), rolls(seed + 1)
    assert unrelated(faces, others)
    assert unrelated(faces[1:], others[:-1])
    assert unrelated(faces[:-1], others[1:])


def test_a_trial_rolls_the_same_wherever_its_range_starts():
    last = 10**12 - 1
    assert (rolls(first=last - 9, shape=(10, 4))[-1] == rolls(first=last, shape=(1, 4))).all()
    assert unrelated(rolls(), rolls(first=2**32))
