"""The verbs that make pages: reports, the app, and its controls in a notebook."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments.options import Options, whole_number
from sim.core.experiments.study import Study, Subject, open_study
from sim.core.language import later, names
from sim.reporting.answering import Count, scheduled
from sim.reporting.results import saving
from sim.verbs.lab import FOLDER_VARIABLE, LIVE

if TYPE_CHECKING:
    from ipywidgets import Widget

_PAGES = (".html", ".htm")


def is_a_study(subject: object) -> bool:
    """Whether `report` is given a study file, and not the name of a notebook."""
    if isinstance(subject, str):
        return subject.lower().endswith(".toml") or ("." in subject and os.path.isfile(subject))  # noqa: PTH113
    return isinstance(subject, os.PathLike | Study)


def report(
    *subjects: str | os.PathLike[str] | Study,
    out: str | os.PathLike[str] = "reports",
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Path:
    """Write HTML into the folder `out`, and give the page to open.

    With a study file, that is the report of its steps, for which `out` may also name the page.
    Otherwise it is the index of the notebooks that are named (all by default).
    """
    asked = Options.read(trials, precision, seed, threads)
    folder = Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)
    with language.speaking(lang), scheduled(scheduler):
        of_a_study = any(map(is_a_study, subjects))
        if saving.names_a_file(out) and not (of_a_study and saving.ending(out) in _PAGES):
            raise InputError(
                later(
                    "cannot write a report as {named}: name a folder, or for a study, a page that "
                    "ends in .html.",
                    named=shown(os.fspath(out)),
                ),
                "out",
            )
        if not of_a_study:
            return _notebooks([*map(str, subjects)], asked, folder)
        study = open_study(subjects[0]) if len(subjects) == 1 else None
        if study is None or study.file is None:
            raise InputError(later("report takes one study file, or the names of some reports."))
        language.prefer(study.options.lang)
        from sim.verbs.study_report import study_page

        return study_page.write(study, asked, folder)


def _notebooks(chosen: list[str], asked: Options, out: Path) -> Path:
    from sim.reporting.notebooks.report import write_reports

    for option, value in vars(asked).items():
        if value is not None:
            raise InputError(
                later(
                    "--{option} is for the report of a study: sim report study.toml.", option=option
                )
            )
    if any(names.fold(name) == LIVE for name in chosen):
        raise InputError(
            later("{live} has sliders, so it makes no page; run `sim lab`.", live=LIVE)
        )
    return write_reports(chosen, out)


def explore(
    experiment: Subject | None = None, *, seed: int | None = None, lang: str | None = None
) -> Widget:
    """Sliders and menus for a notebook, over a plot that is drawn again at each change.

    They start from an `experiment` or a study file. Without one, a menu offers each game.
    """
    with language.speaking(lang):
        study = None if experiment is None else open_study(experiment)
        language.prefer(study.options.lang if study else None)
        plan = Options.read(seed=seed).plan(1, study.options if study else None)
        from sim.verbs.lab.explorer import Explorer
        from sim.verbs.lab.memory import Memory

        remembers = study is None and FOLDER_VARIABLE in os.environ  # as it does in the lab
        memory = Memory(Path.cwd() if remembers else None)
        if lang is not None:
            memory.settings.lang = language.current()
        if seed is not None or not remembers:
            memory.settings.seed = plan.seed
        return Explorer(memory, study).widget


def app(
    folder: str | os.PathLike[str] = "lab",
    *,
    port: Count | None = None,
    no_browser: bool = False,
    lang: str | None = None,
) -> Path:
    """Serve the app to this machine's browser until Ctrl-C, and give its folder.

    The `folder` holds the designer's files, settings and saved answers.
    """
    with language.speaking(lang):
        number = None if port is None else whole_number("port", port, 1, 65_535)
        path = Path(os.path.expanduser(folder)).absolute()  # noqa: PTH111 (never raises)
        from sim.verbs.lab.app import serve

        serve(path, number, browser=not no_browser)
    return path
