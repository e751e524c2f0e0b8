"""`fit`: what it takes, checked before anything is played."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.core.errors import InputError
from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.files import seals
from sim.core.language import later
from sim.reporting.answering import (
    Count,
    File,
    placed,
    takes_lang,
)
from sim.reporting.text.progress import progress

if TYPE_CHECKING:
    from sim.games.magamance.season.fit import Fit

USUAL_TRIALS = 80


@takes_lang
def fit(
    experiment: Subject,
    *,
    trials: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Fit:
    """Fit the odds of `battles=odds` to `trials` battles of each match-up, and give their error.

    The file `out` can then be given as the key `odds`.
    """
    study = open_study(experiment)
    season, *others = (cell.experiment for cell in study.cells())
    if others or not hasattr(season, "fit"):
        raise InputError(later("fit takes magamance, with no sweep."))
    plan = Options.read(trials, None, seed, threads).plan(USUAL_TRIALS, Options())
    if out is not None:
        seals.check(Path(out), seals.ODDS)
    with placed(plan, scheduler) as plan, progress() as watch:
        fitted: Fit = season.fit(plan, watch)
    if out is not None:
        seals.write(Path(out), fitted.text, seals.ODDS)
    return fitted
