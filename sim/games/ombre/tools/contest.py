"""The campaign as `rank` sees it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis.contest import Contest, Entrant
from sim.core.language import names
from sim.games.ombre.keys import strategies
from sim.games.ombre.keys.rules import Building
from sim.games.ombre.keys.strategies import RANDOM, THINKING, Coded, Weights

if TYPE_CHECKING:
    from sim.games.ombre.experiments.campaign import Ombre


class OmbreContest(Contest):
    search_range = (-3.0, 3.0)
    weights_key = "strategies"

    def __init__(self, ombre: "Ombre") -> None:
        self._ombre = ombre
        self.seats = ombre._colours()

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
        return self._ombre._cost(self._weights(strategy))

    def weights(self, strategy: str | None) -> Mapping[str, float]:
        return self._weights(strategy).model_dump(exclude=THINKING)

    def manner(self, strategy: str | None) -> Mapping[str, Any]:
        return self._weights(strategy).model_dump(include=THINKING, exclude_defaults=True)

    def search_step(self, strategy: str | None) -> float:
        # An expert's weights only nudge an instinct that is already fitted.
        return super().search_step(strategy) / (3 if self._weights(strategy).expert else 1)

    def hasty(self) -> "OmbreContest":
        thinkers = [name for name, own in self._ombre.strategies.items() if own.budget]
        return OmbreContest(self._ombre.changed({f"strategies.{n}.budget": 0 for n in thinkers}))

    def joined(self, name: str, weights: Entrant) -> "OmbreContest":
        return OmbreContest(self._ombre.changed({f"strategies.{name}": weights}))

    def conduct(self, games: Sequence[tuple[Sequence[Entrant], int]], key: int) -> list[str]:
        from sim.games.ombre.tools.conduct import described

        return described([(self.seated(entrants), self.seats[n]) for entrants, n in games], key)

    def habits(self, seat: str) -> Mapping[str, str]:
        builds = {f"builds.{kind}": f"builds.{seat}.{kind}" for kind in Building if kind}
        return {"attempts": f"attempts.{seat}", **builds}
