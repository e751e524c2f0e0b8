"""What a run promises, whatever the experiment."""

import operator
from collections import Counter
from functools import reduce

import numpy as np
import pytest

import sim
from sim.core.experiments.options import Plan
from sim.core.kernels.batch import seed_key
from sim.core.running import runner
from sim.core.running.trials import TrialRunner

EXPERIMENTS = [
    pytest.param(sim.Survival(level=11), 5_000_000, id="survival"),
    pytest.param(sim.Conquest(), 5_000_000, id="conquest"),
    pytest.param(sim.Hazard(hazard="avalanche"), 30_000, id="hazard"),
    pytest.param(sim.March(environment="desert", level=11), 10_000, id="march"),
]


def rows(experiment, **options):
    return sim.run(experiment, **options).to_dict()["rows"]


@pytest.mark.parametrize(("experiment", "trials"), EXPERIMENTS)
def test_one_seed_gives_the_same_rows_on_any_threads(experiment, trials):
    one, two, eight = (rows(experiment, trials=trials, seed=7, threads=n) for n in (1, 2, 8))
    assert one == two == eight
    assert one != rows(experiment, trials=trials, seed=8)


@pytest.mark.parametrize(("experiment", "trials"), EXPERIMENTS)
def test_chunks_change_nothing(experiment, trials):
    player = TrialRunner(experiment, seed_key(7))
    whole = player.tally(0, 1500)
    for size in (7, 512, 513, 1499):
        parts = [player.tally(first, min(size, 1500 - first)) for first in range(0, 1500, size)]
        merged = reduce(operator.add, reversed(parts))
        assert (merged.sums, merged.squares) == (whole.sums, whole.squares)


@pytest.mark.parametrize(("experiment", "trials"), EXPERIMENTS)
def test_replayed_trials_add_up_to_the_run(experiment, trials):
    totals = Counter()
    for trial in range(60):
        totals.update(sim.replay(experiment, seed=7, trial=trial).metrics)
    assert any(totals.values())
    for found in rows(experiment, trials=60, seed=7):
        assert found["mean"] == pytest.approx(totals[found["metric"]] / 60)


def test_the_last_trial_can_be_replayed():
    assert sim.replay("hazard", seed=2**64 - 1, trial=10**12 - 1).events


def test_a_cell_is_the_same_alone_or_in_a_sweep():
    swept = rows("hazard", sweep={"squad.fighters": [9, 3]}, trials=2000, seed=7)
    alone = rows(sim.Hazard(squad={"fighters": 3}), trials=2000, seed=7)
    assert swept[len(alone) :] == [{"squad.fighters": 3} | found for found in alone]


def test_a_drawn_seed_gives_the_run_again():
    first = sim.run("survival", trials=1000)
    assert rows("survival", trials=1000, seed=first.seed) == first.to_dict()["rows"]


def test_intervals_cover_the_truth_95_times_in_100():
    # A python panics 3/4 of squads, routs 9/16, and kills once more than it fails their morale.
    truths = {"panicked": 3 / 4, "routed": 9 / 16, "killed": 1 + 3 / 4 + 9 / 16}
    covered, python = Counter(), sim.Hazard(hazard="python")
    for seed in range(1000):
        for found in sim.run(python, trials=500, seed=seed, threads=1)._measurement.rows():
            if found["metric"] in truths:
                covered[found["metric"]] += found["low"] <= truths[found["metric"]] <= found["high"]
    assert all(925 <= covered[metric] <= 975 for metric in truths), covered


@pytest.mark.parametrize("threads", [1, 8])
def test_each_cell_stops_at_the_first_stage_that_is_precise_enough(threads):
    # 1.96 sqrt(p (1 - p) / n) reaches 0.012 at n = 6,603 for p = 0.45, and at 1,267 for p = 0.05.
    found = rows("survival", sweep={"level": [11, 19]}, precision=0.012, seed=7, threads=threads)
    assert {(each["level"], each["trials"]) for each in found} == {(11, 8000), (19, 2000)}
    assert all(max(r["high"] - r["mean"], r["mean"] - r["low"]) <= 0.012 for r in found)
    assert found[0] == {"level": 11} | rows(sim.Survival(level=11), trials=8000, seed=7)[0]


def test_with_a_precision_trials_is_a_cap_and_a_miss_is_said():
    result = sim.run("survival", precision=0.0001, trials=3000, seed=7)
    assert set(result.summary().trials) == {3000}
    assert "not reached" in result.warnings[0]
    assert "not reached" in str(result)
    assert not sim.run("survival", precision=0.1, trials=3000, seed=7).warnings


def test_a_failure_in_one_thread_ends_the_run():
    def broken():
        raise ZeroDivisionError

    endless = Plan(trials=10**12, precision=None, seed=1, threads=4)
    with pytest.raises(ZeroDivisionError):
        runner.run([broken, lambda: TrialRunner(sim.Hazard(), 1)], endless)


def test_results_as_data_frames():
    result = sim.run(
        sim.Hazard(hazard="python"), sweep={"squad.wounds": [1]}, trials=50_000, seed=7
    )
    assert list(result.summary()) == ["squad.wounds", "metric", "mean", "low", "high", "trials"]
    killed = result.distribution("killed")
    assert list(killed) == ["squad.wounds", "value", "count", "share"]
    assert (list(killed.value), killed["count"].sum()) == ([1, 2, 3], 50_000)
    assert list(killed.share) == pytest.approx([1 / 4, 3 / 16, 9 / 16], abs=0.01)
    with pytest.raises(sim.InputError, match="did you mean killed"):
        result.distribution("kiled")


def test_numpy_values_are_read_as_plain_ones():
    found = rows(sim.Survival(bonus=np.int64(3)), sweep={"level": np.arange(11, 13)}, trials=10)
    assert {type(each["level"]) for each in found} == {int}


def test_a_result_records_what_it_rests_on():
    head = sim.run(sim.Hazard(squad={"armour": 9}), trials=10, seed=7).to_dict()
    assert (head["experiment"], head["seed"], head["version"]) == ("hazard", 7, sim.__version__)
    assert "squad.armour" in head["stand_ins"]
    assert "rulings.predator_fear" in head["rulings"]
    assert sim.Hazard(**head["settings"]) == sim.Hazard(squad={"armour": 9})
