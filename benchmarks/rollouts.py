"""OpenSpiel's random rollouts of its nearest dice game, beside random campaigns of Ombre."""

import random
from statistics import mean

import sim
from benchmarks.harness import Row, run, speed

GAME = "pig(players=4)"  # four players who choose, roll a die, and race for points


def _steps(game, lots):
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(lots.choice(state.legal_actions()))
    return len(state.history())


def rows():
    campaign = sim.Ombre(
        **{side: {"strategy": "random"} for side in ("yellow", "blue", "red", "green")}
    )
    events = mean(len(sim.replay(campaign, seed=1, trial=n).events) for n in range(50))
    notes = f"About {events:.0f} events a campaign: duels, choices on a map, and rolls."
    yield speed(run(campaign)).row("`ombre`, four `random`", notes=notes)
    try:
        import pyspiel
    except ImportError:
        yield Row("OpenSpiel", "not measured", "", "", "", "`pip install open_spiel` adds it.")
        return
    game, lots = pyspiel.load_game(GAME), random.Random(1)

    def rollouts(trials):
        # Python reaches the evaluator only through a search. One simulation evaluates the root.
        evaluator = pyspiel.RandomRolloutEvaluator(trials, 1)
        search = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 100, False, 1, False)
        return search.mcts_search(game.new_initial_state())

    steps = mean(_steps(game, lots) for _ in range(200))
    yield speed(rollouts).row(
        f"OpenSpiel, `{GAME}`",
        notes=f"Random rollouts, wholly in C++. Not the same work: about {steps:.0f} steps a game, "
        "each a choice of two or one die, with no map.",
    )
