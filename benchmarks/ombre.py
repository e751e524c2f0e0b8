"""Whole Ombre campaigns, the default ranking, and advice."""

import sim
from benchmarks.harness import Row, Yardstick, met, run, speed, timed
from sim.games.ombre.keys.rules import Colour

RANK_SECONDS, ADVICE_SECONDS = 30, 10
ACTING = {"start.opponent": "blue", "start.order": "yellow red blue green", "yellow.duels_won": 5}


def everyone(strategy, coalitions=4):
    return {f"{colour}.strategy": strategy for colour in Colour.ids()[:coalitions]}


def _within(figure, work, most):
    seconds = timed(lambda: str(work()))
    target = f"under {most} s: {met(seconds < most)}"
    return Row(figure, f"{seconds:.1f} s", "", "one round", target, "all cores")


def rows():
    thinker = sim.Ombre(yellow={"strategy": "lookahead"})
    yield speed(run(thinker)).row("`ombre`, one `lookahead` and three `greedy`")
    greedy = Yardstick("four `greedy`", run(sim.Ombre()))
    experts = speed(run(sim.Ombre(**everyone("expert"))), greedy, seconds=2)
    yield experts.row("`ombre`, four `expert`", at_least=50 / 200_000)
    yield _within("`sim rank ombre`", lambda: sim.rank("ombre", seed=1), RANK_SECONDS)
    for figure, keys in {
        "five duels won in turn 1": ACTING,
        "the same among experts": ACTING | everyone("expert"),
        "a binding plan for turn 1": {"rulings.planning": "binding"},
    }.items():
        position = sim.Ombre(**keys)
        sim.advise(position, trials=1)  # compiles
        work = lambda position=position: sim.advise(position, seed=1)  # noqa: E731
        yield _within(f"`sim advise`, {figure}", work, ADVICE_SECONDS)
