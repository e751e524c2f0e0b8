"""What `price` asks of a game: battles in which one side gets something for free."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.language import later, names

STAKE = 0.15  # of a side's points: about what each gift is worth


class Gift(NamedTuple):
    item: str
    kind: str
    cost: float | None  # of one, in the lists
    copies: int
    battle: Experiment


class Market(ABC):
    """One side of one battle. A game's own is made from the battle and the side as typed."""

    battle: Experiment
    side: str
    scenario: str
    points: int  # that the side spends

    @staticmethod
    def side_among(sides: Sequence[str], typed: Any) -> str:
        try:
            return names.resolve(sides[0] if typed is None else typed, sides)
        except ValueError as error:
            raise InputError(later("side {cause}", cause=error), "side") from None

    @abstractmethod
    def spent(self, battle: Any) -> int:
        """The points that the side really spends, which its list may keep under its budget."""

    @abstractmethod
    def yardstick(self) -> Experiment:
        """The battle with a gift of points, spent on the side's own list."""

    @abstractmethod
    def kinds(self) -> dict[str, list[str]]:
        """The items that are priced by default, by kind."""

    @abstractmethod
    def _written_unit(self, word: str) -> str:
        """The item that a unit such as "leader + 4 trooper" is, once checked."""

    @abstractmethod
    def _gift(self, kind: str, item: str) -> Gift:
        """Raises InputError if it cannot be given here."""

    def at_cost(self, gift: Gift, cost: float) -> Gift | None:
        """The gift with another price tag, if the players read tags and it can be given so."""
        return None

    def gifts(self, items: Any) -> tuple[list[Gift], list[str]]:
        """The gifts, and why some cannot be given here. `items` are ids, kinds, or whole units."""
        gifts, refusals = [], []
        for kind, item in dict.fromkeys(self._named(items)):
            try:
                gifts.append(self._gift(kind, item))
            except InputError as error:
                refusals.append(
                    later("{item} has no price here: {reason}", item=item, reason=error)
                )
        if not gifts:
            raise InputError(
                refusals[0] if refusals else later("give --items at least one."), "items"
            )
        return gifts, refusals

    def _named(self, items: Any) -> Iterator[tuple[str, str]]:
        kinds = self.kinds()
        known = {item: kind for kind, listed in reversed(kinds.items()) for item in listed}
        words = items if isinstance(items, list | tuple) else str(items).split(",")
        for word in kinds if items is None else (str(word).strip() for word in words):
            if kind := names.find(word, kinds):
                yield from ((kind, item) for item in kinds[kind])
            elif word not in known and ("+" in word or word[:1].isdigit()):
                yield "units", self._written_unit(word)
            else:
                try:
                    item = names.resolve(word, [*kinds, *known])
                except ValueError as error:
                    raise InputError(later("item {cause}", cause=error), "items") from None
                yield known[item], item
