"""How good `expert` is, and how fair the maps: `python -m benchmarks.ombre_players [PART ...]`.

The parts are `strength`, `replies` and `maps`. Together they take five minutes of one core.
"""

import sys

import sim
from benchmarks.ombre import everyone
from sim.analysis import reply
from sim.analysis.sources import Referee
from sim.analysis.tournament import afforded
from sim.core.experiments.options import Options
from sim.games.ombre.keys.rules import Colour

SEED = 1
EXPERT = {"expert": True, "expects": "expert", "budget": sim.Ombre().strategies["expert"].budget}


def _referee():
    return Referee(Options(seed=SEED, threads=1).plan(1), None, 1)


def _gain(label, field, entrant, games, planning="live"):
    """In every seat in turn, beside the field's own strategy on the same dice."""
    contest = sim.Ombre(rulings={"planning": planning}).contest()
    cost = 3 * contest.cost(field) + (contest.cost(entrant) if isinstance(entrant, str) else 0)
    trials = round(3 * games / afforded(1, cost))
    found = reply.measure(contest, [field] * 3, entrant, trials, _referee())
    win, gain = (found.figures[name] for name in ("win", "gain"))
    print(
        f"{label} against three {field}, {planning}: wins {win.mean:.1%}, a gain of "
        f"{100 * gain.mean:+.1f} ±{100 * gain.margin:.1f} ({found.trials:,} campaigns)",
        flush=True,
    )


def strength():
    for planning in ("live", "binding"):
        _gain("expert", "lookahead", "expert", 4000, planning)


def replies():
    contest = sim.Ombre().contest()
    searched = reply.search(contest, ["expert"] * 3, "expert", 200_000, _referee())
    _gain("searched weights", "expert", searched, 2000)
    _gain("five times the budget", "expert", EXPERT | {"budget": 5 * EXPERT["budget"]}, 2000)


def maps():
    tables = [(4, "blocks"), (4, "pinwheel"), *((count, "ring") for count in range(2, 9))]
    for count, drawn in tables:
        for strategy, trials in (("greedy", 50_000), ("turtle", 50_000), ("expert", 20_000)):
            keys = everyone(strategy, count) | {"strategies.expert.budget": 0}
            found = sim.run(
                sim.Ombre(coalitions=count, map=drawn, **keys), trials=trials, seed=SEED
            )
            rows = found.summary().set_index("metric")["mean"]
            wins = [100 * rows[f"win.{colour}"] for colour in Colour.ids()[:count]]
            print(f"{drawn} {count}, {strategy}: seats win {min(wins):.1f}% to {max(wins):.1f}%")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("strength", "replies", "maps"):
        {"strength": strength, "replies": replies, "maps": maps}[part]()
