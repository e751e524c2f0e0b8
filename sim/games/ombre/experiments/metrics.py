"""What is measured of a campaign, and in which column of its row."""

from functools import lru_cache
from itertools import accumulate

from sim.core.experiments.experiment import Metric
from sim.games.ombre.keys.rules import Building, Colour


@lru_cache(maxsize=64)
def families(
    coalitions: int, hexes: int, first_turn: int, last_turn: int
) -> dict[str, list[Metric]]:
    """In the order of a row, under the names of `state.Columns`."""
    colours = Colour.ids()[:coalitions]

    def each(name: str) -> list[str]:
        return [f"{name}.{colour}" for colour in colours]

    def rates(*names: str, detail: bool = False) -> list[Metric]:
        return [Metric(name, rate=True, detail=detail) for name in names]

    def counts(*names: str, detail: bool = False) -> list[Metric]:
        return [Metric(name, detail=detail) for name in names]

    builds = [f"{own}.{building}" for own in each("builds") for building in Building if building]
    fates = [own for n in range(hexes) for own in (*each(f"hex{n}"), f"hex{n}.taken")]
    course = [own for n in range(first_turn, last_turn + 1) for own in each(f"turn{n}.power")]
    return {
        "win": rates(*each("win")),
        "tie": rates("tie"),
        "power": counts(*each("power")),
        "hexes": counts(*each("hexes")),
        "conquests": counts(*each("conquests")),
        "lead_changes": counts("lead_changes"),
        "comeback": rates("comeback"),
        "wipe_out": rates("wipe_out"),
        "early_leader": rates("early_leader", "early_leader.wins", detail=True),
        "early_trailer": rates("early_trailer", "early_trailer.wins", detail=True),
        "best_generals": rates("best_generals.wins", detail=True),
        "acts": rates(*(f"acts{place + 1}.wins" for place in range(coalitions)), detail=True),
        "attempts": counts(*each("attempts"), detail=True),
        "duels": counts(*each("duels"), detail=True),
        "builds": counts(*builds, detail=True),
        "fates": rates(*fates, detail=True),
        "course": counts(*course, detail=True),
        "kingmaker": rates("kingmaker"),
    }


def columns(by_family: dict[str, list[Metric]]) -> dict[str, int]:
    starts = accumulate(map(len, by_family.values()), initial=0)
    return dict(zip(by_family, starts, strict=False))
