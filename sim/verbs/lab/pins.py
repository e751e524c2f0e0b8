"""The answers that are pinned, side by side."""

from collections.abc import Callable, Collection
from functools import partial

from sim.core import language
from sim.core.language import say
from sim.verbs.lab import widgets
from sim.verbs.lab.memory import Memory, Pin


class Pins:
    def __init__(self, memory: Memory, restore: Callable[[Pin], None]) -> None:
        self._memory, self._restore = memory, restore
        self.widget = widgets.box("sim-pins")

    def show(self, experiments: Collection[str]) -> None:
        """Those of these experiments. The others wait behind a link."""
        self._experiments = experiments
        pins = self._memory.pins
        shown = {name: pin for name, pin in pins.items() if pin.experiment in experiments}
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
            for name, pin in shown.items()
        ]
        heading = widgets.text("sim-heading", say("Pinned answers"), "h2")
        children = [heading, widgets.box("sim-cards", *cards)] if cards else []
        if others := len(pins) - len(shown):
            said = say("Show {n} {n:answer|answers} pinned under other questions", n=others)
            every = partial(self.show, {*experiments, *(pin.experiment for pin in pins.values())})
            children.append(widgets.button(said, every, "sim-link"))
        self.widget.children = children

    def _remove(self, name: str) -> None:
        self._memory.unpin(name)
        self.show(self._experiments)
