import operator
import random
from collections import Counter
from functools import reduce
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from sim.core.experiments.experiment import Metric
from sim.core.running import intervals
from sim.core.running.fold import MAX_WEIGHT, fold

METRICS = [Metric("rate", rate=True), Metric("small"), Metric("wide", signed=True)]


def tally(rows, weight=1):
    rows = np.array(rows, np.int32)
    return fold(rows, np.full(len(rows), weight), len(rows) * weight, METRICS)


def contents(found):
    bins = {c: (h.shift, h.first, h.counts.tolist()) for c, h in found.histograms.items()}
    return found.trials, found.sums, found.squares, bins


@pytest.mark.parametrize("spread", [5, 1023, 1024, 10**5, 2**31 - 1])
def test_tallies_are_exact_and_merge_in_any_order(spread):
    chance = random.Random(spread)
    wide = [chance.randint(-spread // 2, spread) >> chance.randrange(8) for _ in range(500)]
    rows = [[chance.randrange(2), chance.randrange(30), value] for value in wide]
    whole = tally(rows)
    assert whole.sums == tuple(sum(column) for column in zip(*rows, strict=True))
    assert whole.squares == tuple(sum(v * v for v in column) for column in zip(*rows, strict=True))
    histogram = whole.histograms[2]
    assert len(histogram.counts) <= 1024
    binned = Counter({histogram.first + n: count for n, count in enumerate(histogram.counts)})
    assert binned == Counter(value >> histogram.shift for value in wide)
    for _ in range(10):
        cuts = [0, *sorted(chance.sample(range(1, 500), 20)), 500]
        parts = [tally(rows[a:b]) for a, b in pairwise(cuts)]
        chance.shuffle(parts)
        assert contents(reduce(operator.add, parts)) == contents(whole)


def test_the_heaviest_fold_does_not_overflow():
    largest = 2**31 - 1
    found = tally([[1, 0, largest], [1, 0, -largest]], MAX_WEIGHT // 2)
    assert found.sums == (MAX_WEIGHT, 0, 0)
    assert found.squares[2] == MAX_WEIGHT * largest**2


@pytest.mark.parametrize(("successes", "trials"), [(0, 10), (1, 1), (3, 7), (250, 10**6)])
def test_rates_get_wilsons_interval(successes, trials):
    truth = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert intervals.wilson(successes, trials)[1:] == pytest.approx(tuple(truth), abs=1e-12)


def test_means_get_a_normal_interval():
    values = np.arange(1000) % 17
    found = intervals.normal(int(values.sum()), int((values**2).sum()), len(values), scale=4)
    truth = stats.norm.interval(0.95, values.mean() / 4, stats.sem(values / 4))
    assert found[1:] == pytest.approx(truth)


def test_a_mean_of_few_trials_gets_students_interval():
    # 10, 20, 30, 40, 50: a standard error of √50, and 2.776 in the table for 4 degrees of freedom.
    assert intervals.normal(150, 5500, 5).margin == pytest.approx(2.776 * 50**0.5, rel=1e-3)
    assert intervals.student(5, z=2.5758) == pytest.approx(4.604, rel=1e-3)  # at 99%


def test_what_was_never_seen_is_not_called_impossible():
    never = tally([[0, 0, 0]] * 1000)
    rate, mean, signed = (intervals.estimate(never, n, m) for n, m in enumerate(METRICS))
    assert rate.low == 0 < rate.high
    assert (mean, signed) == ((0, 0, 0.003), (0, -0.003, 0.003))


@pytest.mark.parametrize("low", [0, -1, 7, 2**31 - 2, 1 - 2**31])
@pytest.mark.parametrize("weights", [(1,), (0, 1), (0, 2), (1, 2, 3)])
def test_columns_of_one_or_two_values(low, weights):
    chance = random.Random(low)
    rows = [[chance.randrange(2), abs(low), low + chance.randrange(2)] for _ in range(1000)]
    times = [weights[number % len(weights)] for number in range(len(rows))]
    found = fold(np.array(rows, np.int32), np.array(times), sum(times), METRICS)
    each = [row for row, count in zip(rows, times, strict=True) for _ in range(count)]
    columns = list(zip(*each, strict=True))
    assert found.sums == tuple(map(sum, columns))
    assert found.squares == tuple(sum(v * v for v in column) for column in columns)
    assert contents(found)[3] == {
        1: (0, abs(low), [len(each)]),
        2: (0, low, [columns[2].count(low), columns[2].count(low + 1)]),
    }
