"""`errata`: for each scenario of a book, the smallest change that makes it even."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.analysis.levers import Subjects
from sim.analysis.worlds.doubts import as_typed, read_doubts, read_worlds
from sim.analysis.worlds.quantities import shares
from sim.core.errors import InputError
from sim.core.experiments import keys
from sim.core.experiments.options import Options
from sim.core.experiments.study import Study, Subject, open_study
from sim.core.experiments.sweep import Cell
from sim.core.language import later, say
from sim.reporting.answering import Count, File, Question, rolled, takes_lang
from sim.reporting.results.errata import ENDINGS, Errata

if TYPE_CHECKING:
    from sim.analysis.samples import Roller

_TRIALS, _TRIALS_A_WORLD = 3072, 12
_FEWEST_WORLDS, _MOST_WORLDS = 4, 1024
_EXPECTED = 7  # times the trials, for a subject


@takes_lang
def errata(
    experiment: Subject,
    *,
    sweep: Mapping[str, Any] | None = None,
    worlds: Count | None = None,
    trials: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Errata:
    """Which single change makes each scenario or mission even, over the plausible worlds?

    It takes them all, unless one is set or some are in the `sweep`. `trials` are behind each figure
    before and after, shared among the `worlds`. `out` may also be a page, or Markdown.
    """
    options, count = Options.read(trials, None, seed, threads), read_worlds(worlds)
    study = open_study(experiment).override({}, sweep)
    subjects, cells = _subjects(study)
    doubts = [read_doubts(study, cell.experiment, None) for cell in cells]
    plan = options.plan(_TRIALS, replace(study.options, precision=None))

    def roll(roller: Roller) -> Errata:
        from sim.analysis.worlds.errata import Case, Erratum, erratum

        total = roller.plan.trials
        drawn = count or min(max(total // _TRIALS_A_WORLD, _FEWEST_WORLDS), _MOST_WORLDS)
        each, found = max(total // drawn, 2), list[Erratum]()
        for cell, own in zip(cells, doubts, strict=True):
            roller.expected = roller.rolled + _EXPECTED * drawn * each * (len(cells) - len(found))
            case = Case(cell, own, cell.experiment.levers())  # type: ignore[attr-defined]
            found.append(erratum(case, drawn, each, roller))
        return Errata(found, subjects, drawn, roller.plan.seed, roller.rolled)

    question = Question("errata", cells, {"worlds": count, "doubt": [*map(as_typed, doubts)]})
    return rolled(question, plan, roll, say("Trying changes"), out, scheduler, ENDINGS)


def _subjects(study: Study) -> tuple[Subjects, list[Cell]]:
    if not hasattr(study.base, "subjects"):
        raise InputError(
            later(
                "errata needs a battle with scenarios or missions, and {experiment} is none; use "
                "tune --robust.",
                experiment=study.base.name,
            )
        )
    subjects: Subjects = study.cells()[0].experiment.subjects()  # type: ignore[attr-defined]
    key = subjects.key
    for other in study.sweep.keys() - {key}:
        raise InputError(
            later("errata sweeps only {key}; give one value for {other}.", key=key, other=other)
        )
    if key not in {*study.sweep, *study.values, *study.base.given()}:
        study = study.override({}, {key: list(subjects.ids)})
    cells = [Cell({key: keys.value_of(game, key)}, game) for _, game in study.cells()]
    for cell in cells:
        if len(shares(cell.experiment)) != 2:
            raise InputError(
                later(
                    "errata needs two sides, and {subject} has more; give fewer players.",
                    subject=cell.swept[key],
                )
            )
    return subjects, cells
