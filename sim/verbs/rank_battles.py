"""`rank`, for a battle: what each side should choose."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.analysis.choices import Menu
from sim.core.errors import InputError
from sim.core.experiments.options import Options, whole_number
from sim.core.experiments.study import Study
from sim.core.language import later, say
from sim.reporting.answering import File, Question, only_cell, rolled
from sim.reporting.results.choices import Choices

if TYPE_CHECKING:
    from sim.analysis.samples import Roller

_TRIALS = 1500
_USUAL_ROUNDS, _MOST_ROUNDS = 3, 50


def rank_battles(
    study: Study,
    options: Options,
    rounds: Any,
    refused: Mapping[str, Any],
    out: File | None,
    scheduler: Any,
) -> Choices:
    """`refused` are the options of `rank` that are for other games."""
    for option, given in refused.items():
        if given is not None:
            raise InputError(
                later(
                    "rank takes no --{option} for a battle; set a side's key to keep that choice.",
                    option=option,
                ),
                option,
            )
    most = _USUAL_ROUNDS if rounds is None else whole_number("rounds", rounds, 0, _MOST_ROUNDS)
    cell = only_cell(study.cells(), "rank")
    offered: list[Menu] = cell.experiment.menus()  # type: ignore[attr-defined]
    if len(offered) != 2:
        raise InputError(later("rank needs a battle of two sides; give fewer players."))
    given = {*study.values, *study.sweep, *study.base.given()}
    menus = [menu.less(given.__contains__) for menu in offered]
    plan = options.plan(_TRIALS, replace(study.options, precision=None))

    def roll(roller: Roller) -> Choices:
        from sim.analysis import best_replies

        return Choices(best_replies.solve(cell.experiment, menus, most, roller))

    question = Question("rank", [cell], {"rounds": most, "menus": menus})
    return rolled(question, plan, roll, say("Ranking"), out, scheduler)
