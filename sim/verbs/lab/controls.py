"""The sliders and menus that a game offers, each with its value and those that it can take."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from sim.analysis.measures import WIN, wins
from sim.core.errors import InputError
from sim.core.experiments import catalogue, keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.offers import TABLE_ENDINGS, Figures, Menu, OwnFile, Panel, Slider
from sim.core.experiments.values import choices
from sim.core.language import capital, name, translated
from sim.reporting.text import terms
from sim.reporting.text.number_formats import spelled
from sim.verbs.lab import user_files

UNSET = ""  # in place of None, which to a menu is no choice at all


class Control(NamedTuple):
    key: str
    label: str
    value: Any  # a tuple, if several entries may be ticked
    entries: Sequence[tuple[str, Any]]  # each value that it can take, after its label
    group: str = ""  # the side that it belongs to, if any
    slides: bool = False
    counted: Sequence[str] = ()  # entries that take a number of figures, as in "5 trooper"
    file: OwnFile | None = None
    of_the_verb: bool = False  # it is an option, not a key
    hint: str = ""
    glosses: Mapping[str, str] = {}  # a line under each entry that can be ticked


@cache
def panels() -> dict[str, Panel]:
    """By experiment."""
    return {name: offer.load() for name, offer in catalogue.offers("controls").items()}


def controls(experiment: Experiment, refused: Mapping[str, Any] = {}) -> list[Control]:
    """`refused` holds values that cannot be played. They are shown, so they can be changed back."""
    panel = panels()[experiment.name]
    return [
        *(
            _control(experiment, offered, "", refused)
            for offered in panel.controls
            if not (isinstance(offered, Slider) and offered.when) or offered.when(experiment)
        ),
        *(
            _control(experiment, offered, side, refused)
            for side in sides(experiment)
            for offered in panel.of_each_side
        ),
    ]


def sides(experiment: Experiment) -> list[str]:
    offered = panels()[experiment.name].sides
    return [*offered] or [metric[len(WIN) :] for metric in wins(experiment)]


def with_its_units(experiment: Experiment) -> Experiment:
    """The same, with the units that it plays by default spelled out, for a title to name them."""
    usual = {
        key: offered.offered(experiment, side)[2]
        for offered in panels()[experiment.name].of_each_side
        if isinstance(offered, Figures)
        for side in sides(experiment)
        if not keys.value_of(experiment, key := f"{side}.{offered.key}")
    }
    return experiment.changed(usual) if usual else experiment


def outdated(experiment: str, changed: str, values: Mapping[str, Any]) -> list[str]:
    """The keys that no longer make sense once that one is changed."""
    panel, (side, _, key) = panels()[experiment], changed.rpartition(".")
    if any(
        isinstance(own, Menu) and own.key == changed and own.resets_sides for own in panel.controls
    ):
        # An army that was picked stays; the points belonged to the last scenario.
        return [key for key, own in values.items() if "." in key and not isinstance(own, str)]
    if any(isinstance(own, Menu) and own.key == key and own.file for own in panel.of_each_side):
        return [f"{side}.{own.key}" for own in panel.of_each_side if isinstance(own, Figures)]
    return []


def endings(file: OwnFile) -> tuple[str, ...]:
    return (*TABLE_ENDINGS, ".xls", *file.endings)


def reader(experiment: Experiment, key: str) -> user_files.Check:
    """A sound file is taken even if today's settings refuse it, as a scenario may an army."""

    def check(file: str) -> None:
        try:
            experiment.changed({key: file})
        except InputError:
            type(experiment)().changed({key: file})

    return check


def _control(
    experiment: Experiment, offered: Slider | Menu | Figures, side: str, refused: Mapping[str, Any]
) -> Control:
    key = f"{side}.{offered.key}" if side else offered.key
    value = refused.get(key, keys.value_of(experiment, key))
    label, group = translated(offered.label), capital(name(side)) if side else ""
    if isinstance(offered, Figures):
        profiles, units, usual = offered.offered(experiment, side)
        named = sorted((capital(name(own, "profile")), own) for own in profiles)
        listed = [*((own, own) for own in units), *named]
        return Control(key, label, value or usual, listed, group, counted=profiles)
    hint = translated(offered.hint)
    if isinstance(offered, Slider):
        if value is None and offered.usual:
            value = offered.usual(experiment, side)
        steps = [(terms.value(own, key), own) for own in sorted({*offered.values, value})]
        return Control(key, label, value, steps, group, slides=True, hint=hint)
    value = UNSET if value is None else str(value) if isinstance(value, str) else value
    if offered.file and "\n" in str(value):  # the experiment keeps the file's text, under its name
        value = spelled(value)
    values = [UNSET] * bool(offered.unset)
    values += (
        offered.values(experiment) if offered.values else choices(keys.find_key(experiment, key))
    )
    if offered.file:
        values += user_files.readable(endings(offered.file), reader(experiment, key))
    listed = entries(values, value, partial(_shown, offered, key))
    return Control(key, label, value, listed, group, file=offered.file, hint=hint)


def entries(values: Sequence[Any], held: Any, shown: Callable[[Any], str]) -> list[tuple[str, Any]]:
    return [(shown(own), own) for own in (values if held in values else [held, *values])]


def _shown(menu: Menu, key: str, value: Any) -> str:
    if value == UNSET:
        return translated(menu.unset)
    if isinstance(value, str):
        return value if "." in value else capital(name(value, key.rpartition(".")[2]))
    return terms.value(value, key)
