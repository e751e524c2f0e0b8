"""However ranges are cut, lost or reordered, a cell ends with each of its trials exactly once."""

from hypothesis import given
from hypothesis import strategies as st

from sim.core.experiments.options import Plan
from sim.core.running.ledger import Ledger
from sim.core.running.tally import Tally


def numbered(first, count):
    """The tally of trials whose one metric is their own number."""
    trials = range(first, first + count)
    return Tally(count, (sum(trials),), (sum(n * n for n in trials),), {})


def is_a_beginning(tally):
    n = tally.trials
    return (tally.sums, tally.squares) == ((n * (n - 1) // 2,), ((n - 1) * n * (2 * n - 1) // 6,))


def finish(ledger, lots):
    out = []
    while not ledger.finished:
        ledger.open_next()
        for cell in ledger.open_cells():
            spans = [ledger.take(cell, lots.randint(1, 900)) for _ in range(lots.randint(1, 3))]
            out += filter(None, spans)
        span = out.pop(lots.randrange(len(out)))
        played = lots.choice([0, lots.randint(0, span.trials), span.trials, span.trials])
        ledger.hand_in(span, numbered(span.first, played) if played else None)
        assert all(is_a_beginning(tally) for tally in ledger.tallies if tally)
    assert not out
    assert ledger.done == ledger.total
    return [tally.trials for tally in ledger.tallies]


@given(st.randoms(use_true_random=True), st.lists(st.integers(0, 3000), min_size=1, max_size=4))
def test_every_trial_is_counted_once(lots, kept):
    ledger = Ledger([numbered(0, n) if n else None for n in kept], Plan(3000, None, 0, 1), None)
    assert finish(ledger, lots) == [3000] * len(kept)


@given(st.randoms(use_true_random=True), st.sampled_from([0, 1, 999, 1000, 1500, 2000, 3999, 4000]))
def test_a_precision_stops_at_the_same_stage_wherever_the_run_resumes(lots, kept):
    # The cells' margins reach the precision at 2,500, 5,000 and 50,000 trials.
    def margin(cell, tally):
        return ((2500, 5000, 50_000)[cell] / tally.trials) ** 0.5

    ledger = Ledger([numbered(0, kept) if kept else None] * 3, Plan(9000, 1.0, 0, 1), margin)
    assert finish(ledger, lots) == [4000, 8000, 9000]
