"""`price`: what it takes, checked before anything is played."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.experiments.sweep import Cell
from sim.core.language import say
from sim.games.warzone.tools.prices_result import Prices
from sim.games.warzone.tools.purchases import Market
from sim.reporting.answering import (
    Count,
    File,
    Question,
    only_cell,
    rolled,
    takes_lang,
)

if TYPE_CHECKING:
    from sim.analysis.samples import Roller


@takes_lang
def price(
    experiment: Subject,
    *,
    side: str | None = None,
    items: str | Sequence[str] | None = None,
    trials: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Prices:
    """What is each of the `items` worth to one `side` (by default the first), in army points?

    An item is a profile, a fortification, a mine, a characteristic, a unit such as
    `"leader + 4 trooper"`, or a whole kind such as `"mines"`. By default, every kind is priced.
    """
    options = Options.read(trials, None, seed, threads)
    study = open_study(experiment)
    market = Market(only_cell(study.cells(), "price").experiment, side)
    gifts, refusals = market.gifts(items)
    plan = options.plan(study.base.default_trials, replace(study.options, precision=None))

    def roll(roller: Roller) -> Prices:
        from sim.games.warzone.tools import prices

        return Prices(prices.price(market, gifts, refusals, roller), roller.plan.seed)

    asked = {"side": market.side, "items": items}
    question = Question("price", [Cell({}, market.battle)], asked)
    return rolled(question, plan, roll, say("Pricing"), out, scheduler)
