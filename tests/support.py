"""What many tests need."""

import math
import os
import subprocess
import sys

import sim
from sim.core.running.trials import TrialRunner


def means(experiment, trials=100_000, seed=1):
    """Each metric's sampled mean."""
    rows = sim.run(experiment, trials=trials, seed=seed).to_dict()["rows"]
    return {row["metric"]: row["mean"] for row in rows}


def agrees(row, truth, sigmas=4.5):
    """Whether a sampled row is within a few standard errors of the truth."""
    error = max(row["high"] - row["mean"], row["mean"] - row["low"]) / 1.96
    return math.isclose(row["mean"], truth, abs_tol=sigmas * error)


def assert_means(experiment, trials=200_000, seed=1, **truths):
    rows = {r["metric"]: r for r in sim.run(experiment, trials=trials, seed=seed).to_dict()["rows"]}
    for metric, truth in truths.items():
        assert agrees(rows[metric], truth), f"expected {float(truth):.5f}, got {rows[metric]}"


def scripted(experiment, *faces, then_random=False):
    """Play one trial on these dice. Unless `then_random`, it must roll exactly that many."""
    trace = TrialRunner(experiment, key=0).trace(0, faces)
    log = "\n".join(event["text"] for event in trace.events)
    assert trace.scripted_rolls >= len(faces), f"only {trace.scripted_rolls} rolls:\n{log}"
    assert then_random or trace.scripted_rolls == len(faces), (
        f"{trace.scripted_rolls} rolls:\n{log}"
    )
    return trace


def command(*words, cwd=None, **environment):
    """Run `sim` as a user would."""
    return subprocess.run(
        [sys.executable, "-m", "sim", *map(str, words)],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
        check=False,
    )


def played(events):
    """Without those that only tell the score, which have tests of their own."""
    telling = ("goal", "standing", "ahead", "holds", "reason")
    return [event for event in events if event["event"] not in telling]
