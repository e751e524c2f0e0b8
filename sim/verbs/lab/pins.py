"""The answers that are pinned, side by side."""

from collections.abc import Callable
from functools import partial

from sim.core import language
from sim.core.language import say
from sim.verbs.lab import widgets
from sim.verbs.lab.memory import Memory, Pin


class Pins:
    def __init__(self, memory: Memory, restore: Callable[[Pin], None]) -> None:
        self._memory, self._restore = memory, restore
        self.widget = widgets.box("sim-pins")

    def show(self) -> None:
        cards = [
            widgets.box(
                "sim-pin",
                widgets.html("sim-card", pin.cards[language.current()]),
                widgets.box(
                    "sim-links",
                    widgets.button(
                        say("Use these settings"), partial(self._restore, pin), "sim-link"
                    ),
                    widgets.button(say("Remove"), partial(self._remove, name), "sim-link"),
                ),
            )
            for name, pin in self._memory.pins.items()
        ]
        heading = widgets.text("sim-heading", say("Pinned answers"), "h2")
        self.widget.children = [heading, widgets.box("sim-cards", *cards)] if cards else []

    def _remove(self, name: str) -> None:
        self._memory.unpin(name)
        self.show()
