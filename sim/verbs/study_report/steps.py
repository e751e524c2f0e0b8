"""A study's steps: all checked first, then played in order.

A step is its verb run on the study, as the command line would run it.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import sim
from sim.analysis import nudges
from sim.analysis.axes import first_allowed, read_axes
from sim.analysis.entries import enter
from sim.analysis.goals import read_goals, read_tolerance
from sim.analysis.variants import variants
from sim.core.errors import InputError, shown
from sim.core.experiments import keys, outline
from sim.core.experiments.options import MAX_TRIALS, Options, whole_number
from sim.core.experiments.study import Study
from sim.core.language import names
from sim.reporting.text import terminal
from sim.verbs.playing import only_cell
from sim.verbs.study_report.findings import subject

Values = Mapping[str, Any]

_SAMPLING = ("trials", "precision")
# Each verb's options. `metric` also tells `run` and `compare` what their finding is about.
_OPTIONS = {
    "run": ("metric", *_SAMPLING),
    "compare": ("metric", *_SAMPLING),
    "tune": ("vary", "target", "tolerance", *_SAMPLING),
    "sensitivity": ("metric", "keys", *_SAMPLING),
    "rank": ("strategies", "field", *_SAMPLING),
    "replay": ("trial",),
}
_REPEATED = ("vary", "target")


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
        return getattr(sim, self.verb)(self.study, **self.options)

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
                words += [f"--{name}", own] * (name != "threads")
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
                raise InputError("tuned = true needs a tune step above it.")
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
        line = f", line {lines[number]}" if len(lines) == len(study.outline.steps) else ""
        raise InputError(f"{study.file.path}{line}: step {number + 1}: {error}") from None


def _read(study: Study, table: dict[str, Any]) -> Step:
    assert study.file is not None
    typed = outline.take(table, "verb")
    if typed is None:
        raise InputError(f'give it a verb, as in verb = "run". Choose from {", ".join(_OPTIONS)}.')
    try:
        verb = names.resolve(typed, _OPTIONS)
    except ValueError as error:
        raise InputError(f"verb {error}") from None
    title, notes = (outline.take_text(table, name) for name in ("title", "notes"))
    tuned, sweep = outline.take(table, "tuned"), outline.take(table, "sweep")
    if not isinstance(tuned, bool | None):
        raise InputError(f"tuned must be true or false, not {shown(tuned)}.")
    if not isinstance(sweep, dict | None):
        raise InputError('write each swept key as in sweep.level = "11..19".')
    options = {name: own for name in _OPTIONS[verb] if (own := _option(table, name)) is not None}
    for name, value in table.items():
        if names.fold(name) in asdict(study.options) and names.fold(name) not in _SAMPLING:
            raise InputError(f"{name} holds for the whole study; move it under [options].")
        if any(names.fold(name) in own for own in _OPTIONS.values()):
            raise InputError(
                f"a {verb} step takes no {name}; its options are {', '.join(_OPTIONS[verb])}."
            )
        if isinstance(value, list) and all(isinstance(own, bool) for own in value):
            raise InputError(f"{name} has several values; write sweep.{name} = [...].")
    values, swept = study.file.set_and_swept(study.base, table, sweep or {}, "steps.sweep")
    metric = options.get("metric") if verb == "sensitivity" else options.pop("metric", None)
    if verb in ("tune", "replay") and study.sweep:  # they play one cell, which the page names
        study = study.override(study.cells(repeats=True)[0].swept, None)
    own = frozenset([*values, *swept])
    return Step(
        verb, study.override(values, swept), options, title, notes, metric, own, bool(tuned)
    )


def _option(table: dict[str, Any], name: str) -> Any:
    value = outline.take(table, name)
    texts = isinstance(value, list) and all(isinstance(own, str) for own in value)
    if not texts and not isinstance(value, str | int | float | None):
        raise InputError(f'write {name} as on the command line, in quotes: {name} = "...".')
    return value


def _with_options(step: Step, asked: Options) -> Step:
    allowed = ("seed",) if step.verb == "replay" else ("seed", "threads", *_SAMPLING)
    given = {name: own for name in allowed if (own := getattr(asked, name)) is not None}
    return replace(step, options={**step.options, **given})


def _check(step: Step) -> Values:
    """Refuses whatever the verb would. For `tune`, gives values such as it may find."""
    study, option = step.study, step.options.get
    Options.read(option("trials"), option("precision"))
    if step.verb == "tune":
        axes = read_axes(study.base, option("vary", ()))
        trial = first_allowed(study, axes)
        read_goals(trial, option("target", ()), read_tolerance(option("tolerance")))
        return {axis.name: keys.value_of(trial, axis.name) for axis in axes}
    cells = variants([study]) if step.verb == "compare" else study.cells()
    if step.metric is not None:
        subject(step.metric, *(cell.experiment for cell in cells))
    checks: dict[str, Callable[[], object]] = {
        "sensitivity": lambda: nudges.chosen(cells[0].experiment, option("keys")),
        "rank": lambda: [enter(cell, option("strategies"), option("field")) for cell in cells],
        "replay": lambda: (
            only_cell(cells, "replay"),
            whole_number("trial", option("trial", 0), 0, MAX_TRIALS - 1),
        ),
    }
    checks.get(step.verb, lambda: None)()
    return {}
