"""`tune`: searching some keys for the values that meet a target."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.analysis.axes import each_cell, first_allowed, read_axes
from sim.analysis.goals import read_goals, read_tolerance
from sim.analysis.worlds.doubts import as_typed, read_doubts
from sim.core.errors import InputError, shown
from sim.core.experiments import keys
from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.experiments.sweep import Cell
from sim.core.language import later, say
from sim.reporting.answering import (
    Count,
    File,
    Question,
    rolled,
    takes_lang,
)
from sim.reporting.results import saving
from sim.reporting.results.tuning import Tuning
from sim.reporting.results.tunings import Tunings

if TYPE_CHECKING:
    from sim.analysis.samples import Roller

_TUNING_TRIALS = 8000  # at least: the lead of one side is then known to about 2 points


@takes_lang
def tune(
    experiment: Subject,
    *,
    vary: Mapping[str, Any] | str | Sequence[str] = (),
    target: Mapping[str, Any] | str | Sequence[str] = (),
    tolerance: float | str | None = None,
    sweep: Mapping[str, Any] | None = None,
    robust: bool = False,
    doubt: Mapping[str, Any] | str | Sequence[str] | None = None,
    trials: Count | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Tuning | Tunings:
    """Which values of the keys in `vary` bring the metrics closest to their `target`?

    `vary` gives each key a range, as `(750, 3000)` or `"750..3000:50"`, or a list of choices.
    `target` gives each metric a value, or is `"even"`. By default the `tolerance` is a twentieth of
    the target. The best is measured again on `trials` fresh trials, and `out` saves it as a study.

    With a `sweep`, each cell is tuned in turn. If `robust`, the target is for the mean over all
    plausible worlds, or over those of a `doubt`, as for `verdict`.
    """
    options, within = Options.read(trials, precision, seed, threads), read_tolerance(tolerance)
    study = open_study(experiment).override({}, sweep)
    axes = read_axes(study, vary)
    if not isinstance(robust, bool):
        raise InputError(later("robust must be true or false, not {given}.", given=shown(robust)))
    robust, varied = robust or doubt is not None, [axis.name for axis in axes]
    if robust and precision is not None:
        raise InputError(
            later("a search over worlds takes --trials, not --precision."), "precision"
        )
    cells, searches = [], []
    for swept, own in each_cell(study, axes):
        first = first_allowed(own, axes)
        doubts = read_doubts(own, first, doubt, varied) if robust else []
        cells.append(Cell({name: keys.value_of(first, name) for name in swept}, first))
        searches.append((own, read_goals(first, target, within), doubts))
    given = replace(study.options, precision=None) if robust else study.options
    plan = options.plan(max(study.base.default_trials, _TUNING_TRIALS), given)

    def roll(roller: Roller) -> Tuning | Tunings:
        from sim.analysis import tune as tuning

        found = [
            Tuning(tuning.tune(own, axes, goals, roller, within is not None, doubts), own)
            for own, goals, doubts in searches
        ]
        return Tunings([cell.swept for cell in cells], found) if cells[0].swept else found[0]

    _, goals, doubts = searches[0]
    asked = {
        "vary": {axis.name: axis.listed for axis in axes},
        "target": {goal.name: [goal.target, goal.tolerance] for goal in goals},
    } | ({"doubt": as_typed(doubts)} if robust else {})
    endings = saving.EXPORTS if cells[0].swept else saving.WITH_STUDY
    return rolled(
        Question("tune", cells, asked), plan, roll, say("Tuning"), out, scheduler, endings
    )
