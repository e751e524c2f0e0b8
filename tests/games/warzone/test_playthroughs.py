"""Stored replays of the small experiments. A change of rules or dice shows as a diff.

Only the other tests say which side of it is right. This stores them again:

    python -m tests.games.warzone.test_playthroughs
"""

from pathlib import Path

import pytest

import sim
from tests.games.warzone.printed import HAZARDS

FOLDER = Path(__file__).with_name("playthroughs")
SQUAD = {"fighters": 4, "wounds": 2, "medic": True}
MINES = ("conventional", "anti_personnel", "incendiary", "nerve_gas", "flare")
GAMES = {
    "hazard": {name: sim.Hazard(hazard=name, squad=SQUAD) for name in HAZARDS.values()},
    "mine": {name: sim.Mine(mine=name, squad=SQUAD) for name in MINES},
    "breach": {"default": sim.Breach()},
    "survival": {
        name: sim.Survival(environment=name, level=11)
        for name in ("jungle", "desert", "arctic", "underground")
    },
}


def playthroughs(experiment):
    lines = []
    for trial, (title, game) in enumerate(GAMES[experiment].items()):
        lines.append(f"# {title}")
        lines += [event["text"] for event in sim.replay(game, seed=7, trial=trial).events]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("experiment", GAMES)
def test_the_stored_playthroughs(experiment):
    assert playthroughs(experiment) == (FOLDER / f"{experiment}.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    for name in GAMES:
        (FOLDER / f"{name}.txt").write_text(playthroughs(name), encoding="utf-8", newline="\n")
