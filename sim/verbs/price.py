"""`price`: what it takes, checked before anything is played."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.core.errors import InputError
from sim.core.experiments import catalogue
from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.experiments.sweep import Cell
from sim.core.language import either, later, say
from sim.reporting.answering import (
    Count,
    File,
    Question,
    only_cell,
    rolled,
    takes_lang,
)
from sim.reporting.results.prices import Prices

if TYPE_CHECKING:
    from sim.analysis.markets import Market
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
    battle, markets = only_cell(study.cells(), "price").experiment, catalogue.offers("markets")
    if battle.name not in markets:
        raise InputError(
            later(
                "price needs a battle with army points, not {battle}; try {battles}.",
                battle=battle.name,
                battles=either(list(markets)),
            )
        )
    market: Market = markets[battle.name].load()(battle, side)
    gifts, refusals = market.gifts(items)
    plan = options.plan(study.base.default_trials, replace(study.options, precision=None))

    def roll(roller: Roller) -> Prices:
        from sim.analysis import prices

        return Prices(prices.price(market, gifts, refusals, roller), roller.plan.seed)

    asked = {"side": market.side, "items": items}
    question = Question("price", [Cell({}, market.battle)], asked)
    return rolled(question, plan, roll, say("Pricing"), out, scheduler)
