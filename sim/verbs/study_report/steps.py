"""A study's steps: all checked first, then played in order.

A step is its verb run on the study, as the command line would run it.
"""

import inspect
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.core.errors import InputError, shown
from sim.core.experiments import keys, outline
from sim.core.experiments.options import Options
from sim.core.experiments.study import Study
from sim.core.language import later, names, placed
from sim.reporting.answering import checked
from sim.reporting.text import terminal
from sim.verbs.study_report.findings import subject
from sim.verbs.table import VERBS

Values = Mapping[str, Any]

# The study and the command line choose these for every step.
_OF_THE_STUDY = ("seed", "threads", "scheduler", "out")
# These play every metric, and their step's `metric` says which one its finding is about.
_ANY_METRIC = ("run", "compare")
_OPTIONS = {
    name: ["metric"] * (name in _ANY_METRIC)
    + [option.name for option in verb.options if option.name not in _OF_THE_STUDY]
    for name, verb in VERBS.items()
    if verb.step
}
_REPEATED = {option.name for verb in VERBS.values() for option in verb.options if option.repeated}


@dataclass(frozen=True)
class Step:
    verb: str
    study: Study
    options: Values
    title: str = ""
    notes: str = ""
    metric: str | None = None
    own: frozenset[str] = frozenset()  # the keys that it sets or sweeps itself
    tuned: bool = False

    def from_(self, best: Values) -> "Step":
        """This step from the values that were tuned, if it asks for them."""
        taken = {key: value for key, value in best.items() if self.tuned and key not in self.own}
        return replace(self, study=self.study.override(taken, None))

    def play(self) -> Any:
        return VERBS[self.verb].load()(self.study, **self.options)

    def command(self) -> str:
        """The command line that gives the same figures, from the study's folder."""
        study = self.study
        path = study.file.path if study.file else Path(study.base.name)
        words, departures = ["sim", self.verb, path.name], study.base.departures()
        for key, value in {**departures, **study.values, **study.sweep}.items():
            several = value if key in study.sweep and isinstance(value, list) else [value]
            typed = ",".join(map(terminal.spelled, several)).removeprefix(f"{path.parent}{os.sep}")
            words += [f"{key}={typed}"] * (key in study.overridden or key in departures)
        for name, value in self.options.items():
            listed = [*map(terminal.spelled, value if isinstance(value, list) else [value])]
            for own in listed if name in _REPEATED else [",".join(listed)]:
                switch = isinstance(value, bool)
                words += (
                    [f"--{name}"] * value if switch else [f"--{name}", own] * (name != "threads")
                )
        return " ".join(map(terminal.typed, words))


def read_steps(study: Study, asked: Options) -> list[Step]:
    """Every step, checked. `asked` has the seed, and overrides each step's own options."""
    if not study.outline.steps:
        study.cells()
        return [_with_options(Step("run", study, {}), asked)]
    steps: list[Step] = []
    best: Values | None = None
    for number, table in enumerate(study.outline.steps):
        with _blamed(study, number):
            step = _with_options(_read(study, dict(table)), asked)
            if step.tuned and best is None:
                raise InputError(later("tuned = true needs a tune step above it."))
            best = _after(step, best, _check(step.from_(best or {})))
        steps.append(step)
    return steps


def played(steps: Sequence[Step]) -> Iterator[tuple[Step, Any]]:
    """Each step as it was played, and its result."""
    best: Values | None = None
    for number, planned in enumerate(steps):
        with _blamed(planned.study, number):
            step = planned.from_(best or {})
            result = step.play()
        best = _after(step, best, getattr(result, "best", {}))
        yield step, result


def _after(step: Step, best: Values | None, found: Values) -> Values | None:
    """What a later step goes on from: a tuning's values, and those that it had to start with."""
    if step.verb != "tune":
        return best
    fixed = {key: value for key, value in step.study.values.items() if key in step.own}
    return {**(best if best and step.tuned else {}), **fixed, **found}


@contextmanager
def _blamed(study: Study, number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if study.file is None or not study.outline.steps:
            raise
        lines = outline.step_lines(study.file.text)
        line = lines[number] if len(lines) == len(study.outline.steps) else None
        cause = later("step {number}: {cause}", number=number + 1, cause=error)
        raise InputError(placed(study.file.path, cause, line)) from None


def _read(study: Study, table: dict[str, Any]) -> Step:
    assert study.file is not None
    typed = outline.take(table, "verb")
    if typed is None:
        raise InputError(
            later(
                'give it a verb, as in verb = "run". Choose from {choices}.',
                choices=", ".join(_OPTIONS),
            )
        )
    try:
        verb = names.resolve(typed, _OPTIONS)
    except ValueError as error:
        raise InputError(later("verb {cause}", cause=error)) from None
    title, notes = (outline.take_text(table, name) for name in ("title", "notes"))
    tuned, sweep = outline.take(table, "tuned"), outline.take(table, "sweep")
    if not isinstance(tuned, bool | None):
        raise InputError(later("tuned must be true or false, not {tuned}.", tuned=shown(tuned)))
    if not isinstance(sweep, dict | None):
        raise InputError(later('write each swept key as in sweep.level = "11..19".'))
    options = {name: own for name in _OPTIONS[verb] if (own := _option(table, name)) is not None}
    for name, value in table.items():
        if names.fold(name) in ("seed", "threads", "lang"):
            raise InputError(
                later("{name} holds for the whole study; move it under [options].", name=name)
            )
        if any(names.fold(name) in own for own in _OPTIONS.values()):
            raise InputError(
                later(
                    "a {verb} step takes no {name}; its options are {choices}.",
                    verb=verb,
                    name=name,
                    choices=", ".join(_OPTIONS[verb]),
                )
            )
        if isinstance(value, list) and all(isinstance(own, bool) for own in value):
            raise InputError(
                later("{name} has several values; write sweep.{name} = [...].", name=name)
            )
    values, swept = study.file.set_and_swept(study.base, table, sweep or {}, "steps.sweep")
    metric = options.pop("metric", None) if verb in _ANY_METRIC else options.get("metric")
    if verb == "tune" and swept:
        raise InputError(later("a tune step takes no sweep; write a step for each value."))
    if study.sweep and (
        verb == "tune" or not _takes(verb, "sweep")
    ):  # it plays one cell, which the page names
        study = study.override(study.cells(repeats=True)[0].swept, None)
    own = frozenset([*values, *swept])
    return Step(
        verb, study.override(values, swept), options, title, notes, metric, own, bool(tuned)
    )


def _option(table: dict[str, Any], name: str) -> Any:
    value = outline.take(table, name)
    texts = isinstance(value, list) and all(isinstance(own, str) for own in value)
    if not texts and not isinstance(value, str | int | float | None):
        raise InputError(
            later('write {name} as on the command line, in quotes: {name} = "...".', name=name)
        )
    return value


def _takes(verb: str, argument: str) -> bool:
    return argument in inspect.signature(VERBS[verb].load()).parameters


def _with_options(step: Step, asked: Options) -> Step:
    given = {
        name: own
        for name in ("seed", "threads", "trials", "precision")
        if (own := getattr(asked, name)) is not None and _takes(step.verb, name)
    }
    return replace(step, options={**step.options, **given})


def _check(step: Step) -> Values:
    """Refuses whatever the verb would. For `tune`, gives values such as it may find."""
    _, cells, arguments = checked(VERBS[step.verb].load(), step.study, step.options)
    if step.metric is not None:
        subject(step.metric, *(cell.experiment for cell in cells))
    return {name: keys.value_of(cells[0].experiment, name) for name in arguments.get("vary", ())}
