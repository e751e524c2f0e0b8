"""Are the forecasts of a season under way calibrated?

    python -m tests.games.magamance.forecasts [SEASONS]

Seasons are drawn from the model, written as the least that a club would write, and cut in half.
"""

import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

import sim
from sim.core.running.trials import trace

RANKINGS = ("win", "top_attendance", "top_player", "top_progress")
BANDS = (0, 0.02, 0.1, 0.25, 0.5, 0.75, 1.01)


def sheet(events, evenings):
    """The rows of a replayed season's first evenings."""
    games = []
    for event in events:
        if event["event"] == "evening":
            evening = event["evening"]
        elif event["event"] == "game":
            games.append({"evening": evening, "sides": defaultdict(list)})
        elif event["event"] == "mission":
            games[-1]["tier"] = event["tier"]
        elif event["event"] == "outcome":
            games[-1]["sides"][event["side"]].append(event)
    rows = ["Evening,Player,Opponent,Tier,Result"]
    for game in (own for own in games if own["evening"] <= evenings):
        sides = list(game["sides"].values())
        named = [" + ".join(seat["who"].upper() for seat in side) for side in sides]
        rows.append(",".join([str(game["evening"]), *named, game["tier"], sides[0][0]["outcome"]]))
    return "\n".join(rows)


def forecasts(model, seasons, folder, trials=300):
    """For each ranking and player: the chance that was given at halfway, and what happened."""
    found = defaultdict(list)
    for number in range(seasons):
        season = trace(model, 1, number)
        everyone = "\n".join(f"PLAYER{n + 1},-" for n in range(model.players))
        text = f"{sheet(season.events, model.evenings // 2)}\n\nPlayer,Army\n{everyone}"
        (path := folder / f"{number}.csv").write_text(text)
        ran = sim.run(sim.Magamance(history=path), trials=trials, seed=number, threads=1).to_dict()
        chances = {row["metric"]: row["mean"] for row in ran["rows"]}
        for id_, name in ran["names"].items():
            for ranking in RANKINGS:
                happened = season.metrics[f"{ranking}.{name.lower()}"]
                found[ranking].append((chances[f"{ranking}.{id_}"], happened))
    return {ranking: np.array(pairs) for ranking, pairs in found.items()}


def bands(pairs):
    """By band of chance: how many, their mean chance, what happened, and its standard error."""
    which = np.digitize(pairs[:, 0], BANDS)
    for band in np.unique(which):
        chances, happened = pairs[which == band].T
        error = np.sqrt((chances * (1 - chances)).sum()) / len(chances)
        yield len(chances), chances.mean(), happened.mean(), error


if __name__ == "__main__":
    for spread in (0, 0.7):
        with tempfile.TemporaryDirectory() as scratch:
            count = int(sys.argv[1]) if sys.argv[1:] else 500
            found = forecasts(sim.Magamance(skill_spread=spread), count, Path(scratch))
        for ranking, pairs in found.items():
            print(f"skill_spread={spread}, {ranking}:")
            for n, chance, happened, error in bands(pairs):
                print(f"  {n:5} forecasts of {chance:6.1%}: {happened:6.1%} ±{1.96 * error:.1%}")
