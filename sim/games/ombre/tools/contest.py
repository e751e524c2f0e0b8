"""The campaign as `rank` and `advise` see it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis.contest import Contest, Decision, Entrant
from sim.core.errors import InputError
from sim.core.language import later, names
from sim.games.ombre.keys import strategies
from sim.games.ombre.keys.rules import Building, Colour
from sim.games.ombre.keys.strategies import RANDOM, Coded, Weights

if TYPE_CHECKING:
    from sim.games.ombre.experiments.campaign import Ombre

_COST_OF_BUDGET = 3  # a coalition makes some twelve choices, and four turns are one campaign


class OmbreContest(Contest):
    seats = tuple(Colour.ids())
    search_range = (-3.0, 3.0)
    weights_key = "strategies"

    def __init__(self, ombre: "Ombre") -> None:
        self._ombre = ombre

    def stored_as(self) -> "Ombre":
        return self._ombre

    def strategies(self) -> list[str]:
        seated = [coalition.strategy for coalition in self._ombre._coalitions()]
        coded = {name.function: name for name in seated if isinstance(name, Coded)}
        return [RANDOM, *self._ombre.strategies, *coded.values()]

    def named(self, given: Any) -> str:
        name = strategies.setting(given)
        if isinstance(name, Coded):
            return name
        known = self.strategies()
        return known[known.index(names.resolve(name, known))]

    def seated(self, entrants: Sequence[Entrant]) -> "Ombre":
        changes: dict[str, Any] = {}
        for seat, entrant in zip(self.seats, entrants, strict=True):
            if isinstance(entrant, str):
                changes[f"{seat}.strategy"] = entrant
            else:
                name = max(self._ombre.strategies, key=len) + seat  # longer than any in use
                changes |= {f"strategies.{name}": entrant, f"{seat}.strategy": name}
        return self._ombre.changed(changes)

    def _weights(self, strategy: str | None) -> Weights:
        if strategy is None or isinstance(strategy, Coded) or strategy == RANDOM:
            return Weights()
        return self._ombre.strategies[strategy]

    def cost(self, strategy: str) -> float:
        return _COST_OF_BUDGET * self._weights(strategy).budget

    def weights(self, strategy: str | None) -> Mapping[str, float]:
        return self._weights(strategy).model_dump(exclude={"budget"})

    def habits(self, seat: str) -> Mapping[str, str]:
        builds = {f"builds.{kind}": f"builds.{seat}.{kind}" for kind in Building if kind}
        return {"attempts": f"attempts.{seat}", **builds}


def decision(ombre: "Ombre") -> Decision:
    if not ombre.start.order:
        raise InputError(
            later(
                "advise needs to know who is acting: give start.order (who has yet to act), "
                "start.opponent (yellow's) and the first one's duels_won, as in "
                '`start.order="red blue" start.opponent=red red.duels_won=3`.'
            ),
            "start.order",
        )
    from sim.games.ombre.experiments import packing

    contest = OmbreContest(ombre)
    slow = any(contest.cost(coalition.strategy) for coalition in ombre._coalitions())
    options = [str(action) for action in packing.legal_actions(ombre)]
    return Decision("start.action", options, f"win.{ombre.start.order[0]}", 300 if slow else 20_000)
