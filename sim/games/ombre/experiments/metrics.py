"""What is measured of a campaign, and in which column of its row."""

from functools import lru_cache

from sim.core.experiments.experiment import Metric
from sim.games.ombre.keys.rules import BUILDINGS, COALITIONS, Building, Colour

WIN = 0
TIE = WIN + COALITIONS
POWER = TIE + 1
HEXES = POWER + COALITIONS
CONQUESTS = HEXES + COALITIONS
LEAD_CHANGES = CONQUESTS + COALITIONS
COMEBACK = LEAD_CHANGES + 1
WIPE_OUT = COMEBACK + 1
EARLY_LEADER = WIPE_OUT + 1  # then whether it wins
EARLY_TRAILER = EARLY_LEADER + 2  # then whether it wins
BEST_GENERALS = EARLY_TRAILER + 2
ACTS = BEST_GENERALS + 1
ATTEMPTS = ACTS + COALITIONS
DUELS = ATTEMPTS + COALITIONS
BUILDS = DUELS + COALITIONS
FATES = BUILDS + COALITIONS * (BUILDINGS - 1)
FATE = COALITIONS + 1  # columns for each hex; power by turn comes after the last


def _each(name: str, rate: bool = False, detail: bool = False) -> list[Metric]:
    return [Metric(f"{name}.{colour}", rate=rate, detail=detail) for colour in Colour]


@lru_cache(maxsize=64)
def campaign(hexes: int, first_turn: int, last_turn: int) -> tuple[Metric, ...]:
    metrics = [*_each("win", rate=True), Metric("tie", rate=True)]
    metrics += [*_each("power"), *_each("hexes"), *_each("conquests"), Metric("lead_changes")]
    metrics += [Metric(name, rate=True) for name in ("comeback", "wipe_out")]
    rates = [f"early_{who}{what}" for who in ("leader", "trailer") for what in ("", ".wins")]
    rates += ["best_generals.wins", *(f"acts{place + 1}.wins" for place in range(COALITIONS))]
    metrics += [Metric(name, rate=True, detail=True) for name in rates]
    metrics += [*_each("attempts", detail=True), *_each("duels", detail=True)]
    metrics += [
        Metric(f"builds.{colour}.{building}", detail=True)
        for colour in Colour
        for building in Building
        if building
    ]
    assert len(metrics) == FATES
    for number in range(hexes):
        metrics += _each(f"hex{number}", rate=True, detail=True)
        metrics.append(Metric(f"hex{number}.taken", rate=True, detail=True))
    for turn in range(first_turn, last_turn + 1):
        metrics += _each(f"turn{turn}.power", detail=True)
    return tuple(metrics)
