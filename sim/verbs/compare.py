"""`compare`: variants on the same dice, or results that were stored."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis.variants import variants
from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments import catalogue
from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.language import later, names, say
from sim.core.running.work import Stopped
from sim.core.store.layout import is_stored
from sim.reporting.answering import (
    Count,
    File,
    Question,
    rolled,
)
from sim.reporting.results import saving
from sim.reporting.results.base import Measured
from sim.reporting.results.comparison import Comparison
from sim.reporting.results.result import Result
from sim.verbs.lookups import load

if TYPE_CHECKING:
    from sim.analysis.samples import Roller


def compare(
    experiment: Subject | Result,
    *others: Subject | Result,
    sweep: Mapping[str, Any] | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Comparison:
    """What does this change do? Each later variant less the first, on the same dice.

    The variants are the cells of the `sweep`, or `experiment` and the `others`. These may instead
    all be results of `run`, or their folders: nothing is then played, and the intervals are wider.
    """
    options, subjects = Options.read(trials, precision, seed, threads), (experiment, *others)
    unplayed = [s for s in subjects if not isinstance(s, Measured) and not is_stored(s)]
    with language.speaking(lang):
        if len(unplayed) < len(subjects):
            for other in unplayed:
                if isinstance(other, str) and not re.search(r"=|\.toml$", other):
                    _refuse_if_mistyped(other)
            if unplayed or sweep or options != Options() or scheduler:
                raise InputError(
                    later(
                        "stored results are compared as they are; give only results, with no keys "
                        "and no options for playing."
                    )
                )
            return _compare_results(subjects, out)
        studies = [open_study(subject).override({}, sweep) for subject in unplayed]
        language.prefer(studies[0].options.lang)
        cells = variants(studies)
        plan = options.plan(studies[0].base.default_trials, studies[0].options)

        def roll(roller: Roller) -> Comparison:
            from sim.analysis import compare as comparing

            with Stopped.shown_as(lambda so_far: Comparison(so_far, roller.plan.seed)):
                return Comparison(comparing.compare(cells, roller), roller.plan.seed)

        return rolled(Question("compare", cells), plan, roll, say("Comparing"), out, scheduler)


def _refuse_if_mistyped(word: str) -> None:
    """Beside a stored result, a word that names no experiment was meant for another's folder."""
    if not names.find(word, catalogue.entries()):
        load(word)


def _compare_results(subjects: Sequence[Any], out: File | None) -> Comparison:
    from sim.analysis import unpaired

    file, named = None if out is None else saving.destination(out), []
    for number, subject in enumerate(subjects, start=1):
        result = subject if isinstance(subject, Measured) else load(subject)
        name = later("result {number}", number=number) if result is subject else os.fspath(subject)
        if not isinstance(result, Result):
            raise InputError(
                later(
                    "{name} comes from another verb; compare takes the results of run.", name=name
                )
            )
        named.append((name, result._measurement))
    compared = unpaired.compare(named)
    found = Comparison(compared, compared.unpaired_seeds[0])
    if file:
        found.save(file)
    return found
