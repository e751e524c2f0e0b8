"""One unit against another, in any game: the keys and the metrics that such experiments share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sim.core.errors import shown
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.settings import stand_in
from sim.core.language import later, names
from sim.core.language.names import Choice

SIDES = ("attacker", "defender")
MAX_ROUNDS = 30

_ENDINGS = ("win.attacker", "win.defender", "draw")


class Engagement(Choice):
    SHOOT = 0
    CHARGE = 1


class Shelter(Choice):
    NONE = 0
    SOFT = 1
    HARD = 2


class Duel(Experiment):
    action: Engagement = stand_in("What the attacker does", Engagement.SHOOT)
    range: float = stand_in("The distance at which every figure fires", 12, ge=2, le=120)
    cover: Shelter = stand_in("The defender's cover", Shelter.NONE)
    rounds: int = stand_in("With more than one, both sides act in turn", 1, ge=1, le=MAX_ROUNDS)

    def duel_metrics(
        self,
        stages: Sequence[str],
        points: Sequence[float],
        targets: int,
        contest: bool,
        risky: bool,
    ) -> list[Metric]:
        """In the order of `duel_rows.Column`, then the `stages`, the chances of N dead, and wins.

        Only in a `contest` does the defender fight back, and someone win. Otherwise tables leave
        out what it does, and what the attacker suffers, unless its own fire is `risky`.
        """

        def of_both(name: str, suffered: bool, rate: bool = False) -> list[Metric]:
            hidden = (suffered and not (contest or risky), not suffered and not contest)
            pairs = zip(SIDES, hidden, strict=True)
            return [Metric(f"{name}.{side}", rate, detail=detail) for side, detail in pairs]

        payoffs = zip(of_both("payoff", False), points, strict=True)
        return [
            *(replace(own, scale=cost) for own, cost in payoffs),
            *(own for name in ("losses", "wounds", "points_lost") for own in of_both(name, True)),
            *(own for name in ("wiped", "broken") for own in of_both(name, True, rate=True)),
            *(own for name in stages for own in of_both(name, name == "saves")),
            *(Metric(f"at_least.{n}", rate=True, detail=True) for n in range(1, targets + 1)),
            *(Metric(name, rate=True) for name in _ENDINGS * contest),
        ]


def figures(
    text: str,
    parts: Sequence[tuple[int, str]],
    profiles: Mapping[str, str],
    units: Sequence[str],
    most: int,
) -> list[str]:
    """A profile's id for each figure, from the counts and names that `text` gave.

    `profiles` has the id of each name, and `units` are the other names that were possible.
    """
    if not 0 < sum(count for count, _ in parts) <= most:
        raise ValueError(
            later("{unit} must have 1 to {most} figures.", unit=shown(text), most=most)
        )
    listed = []
    for count, name in parts:
        found = names.find(name, profiles) or names.find(name.removesuffix("s"), profiles)
        if not found:
            raise names.unknown(name, [*units, *profiles])
        listed += [profiles[found]] * count
    return listed
