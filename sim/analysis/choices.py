"""What a battle tells `rank`: all that a side may choose before the game."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

Picks = tuple[int, ...]  # a place among each slot's options


class Slot(NamedTuple):
    key: str
    options: Sequence[str]  # the usual one first
    # For a purchase: what each option costs. They rise from "none", and those of one key add up.
    costs: Sequence[int] = ()


class Menu(NamedTuple):
    side: str
    slots: Sequence[Slot]
    when_buying: Mapping[str, Any] = {}  # keys that make it pay for its purchases

    def settings(self, picks: Picks) -> dict[str, Any]:
        chosen: dict[str, list[str]] = {}
        for slot, pick in zip(self.slots, picks, strict=True):
            chosen.setdefault(slot.key, []).extend(
                [slot.options[pick]] * bool(pick or not slot.costs)
            )
        found = {key: " + ".join(parts) or "none" for key, parts in chosen.items()}
        return found | (dict(self.when_buying) if self.cost(picks) else {})

    def cost(self, picks: Picks) -> int:
        return sum(
            own.costs[pick] for own, pick in zip(self.slots, picks, strict=True) if own.costs
        )

    def less(self, is_set: Callable[[str], bool]) -> "Menu":
        """Without what the designer has chosen for it."""
        return self._replace(slots=[slot for slot in self.slots if not is_set(slot.key)])


def usual_first(usual: str, options: Sequence[str]) -> list[str]:
    return sorted(options, key=lambda option: option != usual)
