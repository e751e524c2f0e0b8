"""Whole Ombre campaigns, and the default ranking."""

import sim
from benchmarks.harness import Row, met, run, speed, timed

RANK_SECONDS = 30


def rows():
    yield speed(run(sim.Ombre())).row("`ombre`, four `greedy`", at_least=1 / 500)
    thinker = sim.Ombre(yellow={"strategy": "lookahead"})
    yield speed(run(thinker)).row("`ombre`, one `lookahead` and three `greedy`")
    seconds = timed(lambda: str(sim.rank("ombre", seed=1)))
    target = f"under {RANK_SECONDS} s: {met(seconds < RANK_SECONDS)}"
    yield Row("`sim rank ombre`", f"{seconds:.1f} s", "", "one round", target, "all cores")
