"""What each Warzone player gains over the one below it, on the 18 sides of the nine scenarios.

`python -m benchmarks warzone_players` gives the averages. `python -m benchmarks.warzone_players`
gives each side, for docs/battles.md.
"""

import argparse
import itertools
from functools import partial

import sim
from benchmarks import players
from benchmarks.harness import Row, met, run, timed
from benchmarks.players import SIDES

GAMES, EXPERT_GAMES, SEED = 1000, 20, 11


def measure(games=GAMES, expert_games=EXPERT_GAMES, seed=SEED, threads=None):
    sides = itertools.product(sim.Warzone().rules.scenarios, SIDES)
    for number, (scenario, side) in enumerate(sides):
        battle = partial(sim.Warzone, scenario=scenario)
        yield (
            scenario,
            side,
            players.gains(battle, side, games, expert_games, seed + number, threads),
        )


def _expert_time():
    """The greatest ratio to `objective`'s, over the scenarios, with an expert on one side."""
    ratios = []
    for scenario in sim.Warzone().rules.scenarios:
        expert = run(sim.Warzone(scenario=scenario, attacker={"doctrine": "expert"}))
        objective = run(sim.Warzone(scenario=scenario))
        ratios.append(50 * timed(expert, 8) / timed(objective, 400))
    return max(ratios)


def rows():
    measured = [gains for *_, gains in measure()]
    notes = f"18 sides of {GAMES:,} games, or {EXPERT_GAMES} for `expert`; seeds from {SEED}"
    yield from players.targets("`warzone`", measured, notes, _expert_time())
    worst = min((gains[0] for gains in measured), key=lambda own: own.points + own.margin)
    figure, target = "`warzone`, `objective`'s worst side", met(worst.points + worst.margin >= 0)
    yield Row(figure, f"{worst} points", "", "", f"no loss: {target}", notes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=GAMES, help="0 leaves `basic` out")
    parser.add_argument("--expert-games", type=int, default=EXPERT_GAMES, help="0 leaves it out")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--threads", type=int)
    measured = []
    for scenario, side, gains in measure(**vars(parser.parse_args())):
        print(f"| `{scenario}` | {side} | {' | '.join(map(str, gains))} |", flush=True)
        measured.append(gains)
    means = map(players.average, zip(*measured, strict=True))
    print(f"| Average | | {' | '.join(map(str, means))} |")
