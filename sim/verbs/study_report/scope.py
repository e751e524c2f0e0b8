"""What a step's finding is about: its scenario, its settings, and what the book prints instead."""

from collections.abc import Collection
from typing import Any

from sim.core.errors import InputError
from sim.core.experiments import catalogue, keys
from sim.core.experiments.experiment import Experiment, defaults
from sim.core.language import say
from sim.reporting.text import phrases
from sim.reporting.text.wording import sentences
from sim.verbs.study_report.steps import Step

_MOST_NAMED = 4


def scope(step: Step, varied: Collection[str]) -> str:
    """`varied` are the keys that the step itself tuned."""
    game, swept = step.study.cells(repeats=True)[0].experiment, {*step.study.sweep, *varied}
    printed = {} if swept & _naming(game) else _printed(game, [*swept, *game.departures()])
    tuning = step.study.outline.tuning
    tuned = step.tuned or (
        tuning and any(step.study.values.get(key) == own for key, own in tuning.best.items())
    )
    return sentences(
        f"{phrases.title(game, swept)}.",
        tuned and say("This starts from tuned values, not from the printed ones."),
        printed
        and say(
            "As printed, it is played {setting}.", setting=phrases.settings(printed, _MOST_NAMED)
        ),
    )


def _naming(game: Experiment) -> set[str]:
    return set(catalogue.focus(game.name).title_keys)


def _printed(game: Experiment, changed: Collection[str]) -> dict[str, Any]:
    """The book's numbers for these keys. Night or a building is a choice, and has none."""
    subject = {key: own for key, own in game.departures().items() if key in _naming(game)}
    try:
        book = defaults(type(game)).changed(subject)
    except InputError:  # a designer's own scenario
        return {}
    numbers = {
        key.name: value
        for key, value in keys.walk(book)
        if key.name.startswith("rules.") and key.origin == "rulebook"
    }
    found = {key: numbers.get(book.printed_in(key)) for key in sorted(changed)}
    return {key: value for key, value in found.items() if isinstance(value, int | float)}
