"""Which keys the lab offers as sliders and menus, and the values that each can take."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sim.analysis.axes import choices
from sim.analysis.measures import WIN, wins
from sim.core.experiments import keys
from sim.core.experiments.experiment import Experiment
from sim.core.language import capital, later, name, say, translated
from sim.games.ombre.keys.strategies import RANDOM
from sim.reporting.text import terms

UNSET = ""  # in place of None, which to a menu is no choice at all
GAMES = {
    "march": later("A squad in an environment"),
    "hazard": later("One hazard"),
    "warzone": later("A Warzone battle"),
    "mission": later("A Magamance mission"),
    "ombre": later("An Ombre campaign"),
}
_LABELS = {
    "scenario": later("control::Scenario"),
    "mission": later("control::Mission"),
    "hazard": later("control::Hazard"),
    "environment": later("control::Environment"),
    "level": later("control::Level"),
    "night": later("control::Night"),
    "fighters": later("control::Fighters"),
    "survival": later("control::Survival bonus"),
    "spacing": later("control::Spacing"),
    "turns": later("control::Turns"),
    "army": later("control::Army"),
    "points": later("control::Points"),
    "doctrine": later("control::Doctrine"),
    "strategy": later("control::Strategy"),
}
# For each game: its own keys, then those of each side.
_KEYS = {
    "march": ("environment level night squad.fighters squad.survival", ""),
    "hazard": ("hazard squad.fighters squad.spacing", ""),
    "warzone": ("scenario environment level night", "army points doctrine"),
    "mission": ("mission", "army points doctrine"),
    "ombre": ("turns", "strategy"),
}
_SLIDERS: dict[str, Sequence[float]] = {
    "level": range(11, 20),
    "fighters": range(1, 21),
    "survival": range(-3, 9),
    "spacing": [halves / 2 for halves in range(17)],
    "turns": range(1, 13),
    "points": range(100, 4001, 50),
}


class Control(NamedTuple):
    key: str
    label: str
    group: str  # the side that it belongs to, if any
    value: Any
    values: Sequence[Any]
    slides: bool


def controls(experiment: Experiment) -> list[Control]:
    own, of_a_side = (listed.split() for listed in _KEYS[experiment.name])
    sides = [metric[len(WIN) :] for metric in wins(experiment)]
    return [
        *(_control(experiment, key, "") for key in own),
        *(_control(experiment, f"{side}.{key}", side) for side in sides for key in of_a_side),
    ]


def _control(experiment: Any, key: str, side: str) -> Control:
    kind, value = key.rpartition(".")[2], keys.value_of(experiment, key)
    if kind == "points" and value is None:
        value = _usual_points(experiment, side)
    value = UNSET if value is None else value
    if kind in _SLIDERS:
        values = sorted({*_SLIDERS[kind], value})
    else:
        values = [*_menu(experiment, key, kind)]
        values = values if value in values else [value, *values]
    group = capital(name(side)) if side else ""
    return Control(key, translated(_LABELS[kind]), group, value, values, kind in _SLIDERS)


def _usual_points(experiment: Any, side: str) -> int:
    if experiment.name == "mission":
        return int(experiment._points(side))
    order = experiment.order()
    if side in order.barracks.lists:
        return int(order.barracks.points(side))
    return int(order.forces[order.sides.index(side)].allowance)


def label(value: Any, key: str) -> str:
    """A value as its menu or slider shows it."""
    if value == UNSET:
        return say("The scenario's own")
    if isinstance(value, str) and "." not in value:
        return capital(name(value, key.rpartition(".")[2]))
    return terms.value(value, key)


def _menu(experiment: Any, key: str, kind: str) -> Iterable[Any]:
    key_ = keys.find_key(experiment, key)
    match kind:
        case "environment":
            return [*experiment.rules.environments, "none"]
        case "scenario" | "mission":
            return [*getattr(experiment.rules, f"{kind}s")]
        case "army":
            return [UNSET] * (key_.field.default is None) + [*experiment.armies]
        case "doctrine":
            return [*experiment.doctrines]
        case "strategy":
            return [RANDOM, *experiment.strategies]
    return choices(key_)
