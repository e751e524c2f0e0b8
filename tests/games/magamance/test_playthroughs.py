"""A stored game of each mission, and a few seasons, show a change of rules, bots or dice as a diff.

Only the other tests say which side of a diff is right. To store them again:

    python -m tests.games.magamance.test_playthroughs
"""

import zlib
from collections import Counter
from pathlib import Path

import pytest

import sim
from sim.core.running.trials import TrialRunner
from tests.games.magamance.games import battle
from tests.support import played

FOLDER = Path(__file__).with_name("playthroughs")
ARMIES, MISSIONS = list(sim.Mission().armies), list(sim.Mission().rules.missions)
SEASONS = {
    "season": {},
    "season_by_lot": {
        "players": 9,
        "rulings": {"team_games": 0.5, "target_policy": "random", "veteran_choices": "random"},
    },
    "season_played": {"players": 3, "evenings": 4, "attendance": 1, "battles": "played"},
}
COUNTED = ("move", "fires", "attacks", "killed", "learns", "forgets")
TOLD = ("unit_lost", "score", "conquest")


def _experiment(name):
    if name in SEASONS:
        return sim.Magamance(odds=str(FOLDER.with_name("odds.toml")), **SEASONS[name])
    number = MISSIONS.index(name)
    pair = (ARMIES[n % len(ARMIES)] for n in (number, number + number // len(ARMIES) + 1))
    return battle(name, *pair, 1500)


def playthrough(name):
    """Each turn's main events, counts and checksum; then the checksum of ten more trials."""
    player, lines, turn = TrialRunner(_experiment(name), key=7), [], []
    for event in [*played(player.trace(0).events), {"depth": 0, "text": "The end"}]:
        if event["depth"] == 0 and turn:
            counts = Counter(told["event"] for told in turn)
            checksum = zlib.crc32("\n".join(told["text"] for told in turn).encode())
            counted = [f"{kind} {counts[kind]}" for kind in COUNTED if counts[kind]]
            lines.append(f"  ({', '.join([*counted, f'{checksum:08x}'])})")
            turn = []
        turn.append(event)
        if event["depth"] == 0 or event["event"] in TOLD:
            lines.append("  " * bool(event["depth"]) + event["text"])
    lines.append(f"Ten more: {zlib.crc32(str(player.rows(1, 10).tolist()).encode()):08x}")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("name", [*MISSIONS, *SEASONS])
def test_the_stored_playthrough(name):
    assert playthrough(name) == (FOLDER / f"{name}.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    for stored in (*MISSIONS, *SEASONS):
        (FOLDER / f"{stored}.txt").write_text(playthrough(stored), encoding="utf-8", newline="\n")
