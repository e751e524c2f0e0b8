"""The sliders and menus that a game offers, each with its value and those that it can take."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from sim.analysis.measures import WIN, wins
from sim.core.experiments import catalogue, keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.offers import Menu, Panel, Slider
from sim.core.experiments.values import choices
from sim.core.language import capital, name, translated
from sim.reporting.text import terms

UNSET = ""  # in place of None, which to a menu is no choice at all


class Control(NamedTuple):
    key: str
    label: str
    group: str  # the side that it belongs to, if any
    value: Any
    values: Sequence[Any]
    offered: Slider | Menu

    @property
    def slides(self) -> bool:
        return isinstance(self.offered, Slider)

    def shown(self, value: Any) -> str:
        if value == UNSET and isinstance(self.offered, Menu):
            return translated(self.offered.unset)
        if isinstance(value, str) and "." not in value:
            return capital(name(value, self.key.rpartition(".")[2]))
        return terms.value(value, self.key)


@cache
def panels() -> dict[str, Panel]:
    """By experiment."""
    return {name: offer.load() for name, offer in catalogue.offers("controls").items()}


def controls(experiment: Experiment) -> list[Control]:
    panel = panels()[experiment.name]
    sides = [metric[len(WIN) :] for metric in wins(experiment)]
    return [
        *(_control(experiment, offered, "") for offered in panel.controls),
        *(_control(experiment, offered, side) for side in sides for offered in panel.of_each_side),
    ]


def resets_sides(experiment: str, key: str) -> bool:
    menus = (own for own in panels()[experiment].controls if isinstance(own, Menu))
    return any(menu.key == key and menu.resets_sides for menu in menus)


def _control(experiment: Experiment, offered: Slider | Menu, side: str) -> Control:
    key = f"{side}.{offered.key}" if side else offered.key
    value = keys.value_of(experiment, key)
    if isinstance(offered, Slider):
        if value is None and offered.usual:
            value = offered.usual(experiment, side)
        values: list[Any] = sorted({*offered.values, value})
    else:
        value = UNSET if value is None else value
        listed = offered.values(experiment) if offered.values else None
        values = [UNSET] * bool(offered.unset)
        values += choices(keys.find_key(experiment, key)) if listed is None else listed
        values = values if value in values else [value, *values]
    group = capital(name(side)) if side else ""
    return Control(key, translated(offered.label), group, value, values, offered)
