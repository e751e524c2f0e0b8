"""What each 40K player gains over the one below it, over the missions, sides and real armies.

`python -m benchmarks magamance_players` gives the averages, and
`python -m benchmarks.magamance_players` each mission and army too.
"""

import argparse
from collections import defaultdict
from functools import partial

import sim
from benchmarks import players
from benchmarks.harness import run, timed
from benchmarks.players import SIDES
from sim.games.magamance.keys.armies import REAL_ARMIES

GAMES, EXPERT_GAMES, SEED = 100, 4, 1000


def cases(turn=0):
    """Each mission, side and army. Its enemy changes with the mission, and with `turn`."""
    for number, mission in enumerate(sim.Mission().rules.missions):
        for place, side in enumerate(SIDES):
            for rank, army in enumerate(REAL_ARMIES):
                enemy = REAL_ARMIES[(rank + number + 3 * place + turn) % len(REAL_ARMIES)]
                keys = {"mission": mission, f"{side}.army": army, f"{SIDES[1 - place]}.army": enemy}
                yield keys, side


def measure(games=GAMES, expert_games=EXPERT_GAMES, seed=SEED, threads=None):
    for number, (keys, side) in enumerate(cases()):
        battle = partial(sim.Mission, **keys)
        yield keys, side, players.gains(battle, side, games, expert_games, seed + number, threads)


def rows():
    armies = {"attacker.army": "marines", "defender.army": "orks"}
    expert = run(sim.Mission(**armies, **{"attacker.doctrine": "expert"}))
    measured = [gains for *_, gains in measure()]
    time = 50 * timed(expert, 8) / timed(run(sim.Mission(**armies)), 400)
    notes = f"240 cases of {GAMES} games, or {EXPERT_GAMES} for `expert`; seeds from {SEED}"
    yield from players.targets("`mission`", measured, notes, time)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=GAMES)
    parser.add_argument("--expert-games", type=int, default=EXPERT_GAMES, help="0 leaves it out")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--threads", type=int)
    groups = defaultdict(list)
    for keys, side, gains in measure(**vars(parser.parse_args())):
        for group in ((0, keys["mission"]), (1, keys[f"{side}.army"]), (2, "Average")):
            groups[group].append(gains)
    for (_, name), measured in sorted(groups.items()):
        means = map(players.average, zip(*measured, strict=True))
        print(f"| {name} | {' | '.join(map(str, means))} |")
