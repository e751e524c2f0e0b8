"""What `price` gives back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis.measures import sign
from sim.core import language
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import later, say, translated
from sim.core.running.intervals import Estimate
from sim.reporting.results.base import Measured
from sim.reporting.text import number_formats, terminal, terms
from sim.reporting.text.estimates import laid_out, paragraph, row, written

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.markets import Gift
    from sim.analysis.prices import Priced


class Prices(Measured):
    """What one of each `item` is worth to one side of one battle, in army points.

    A row also has the item's `kind`, its listed `cost`, the `copies` that were given to measure
    it, and a `verdict`. A characteristic is priced for one figure.
    """

    def __init__(self, priced: Priced, seed: int) -> None:
        self._priced = priced
        self._seed = seed

    def plot(self) -> Figure:
        """A matplotlib figure of each item's worth, beside its listed cost."""
        from sim.reporting import charts
        from sim.reporting.text.lookup import Lookup

        rows = Lookup(self).rows
        gifts, market = [gift for gift, _ in self._priced.prices], self._priced.market
        rows["name"] = [
            terms.entry(gift.item)
            if gift.cost is None
            else say("{item} (costs {cost})", item=terms.entry(gift.item), cost=gift.cost)
            for gift in gifts
        ]
        rows["kind"] = [language.name(gift.kind, "kind") for gift in gifts]
        title = say(
            "Army points that each is worth to the {side} in {scenario}",
            side=language.name(market.side),
            scenario=terms.value(market.scenario),
        )
        return charts.bars(rows, "name", panels="kind", title=title, same_scale=False)

    def to_dict(self) -> dict[str, Any]:
        priced = self._priced
        rows = [
            {"item": gift.item, "kind": gift.kind}
            | row("points", worth, priced.trials)
            | {"cost": gift.cost, "copies": gift.copies, "verdict": _verdict(gift, worth)}
            for gift, worth in priced.prices
        ]
        scale = [
            {"points": points} | row(f"win.{priced.market.side}", wins, priced.trials)
            for points, wins in zip(priced.budgets, priced.wins, strict=True)
        ]
        return provenance([Cell({}, priced.market.battle)], self._seed, priced.warnings) | {
            "side": priced.market.side,
            "scale": scale,
            "rolled": priced.rolled,
            "rows": rows,
        }

    def __repr__(self) -> str:
        priced, prices = self._priced, self._priced.prices
        scale = say(
            "The {side} wins {usual} with {points:,} points, and {better} with {more:,}.",
            side=language.name(priced.market.side),
            usual=written(priced.wins[0], True),
            points=priced.budgets[0],
            better=written(priced.wins[1], True),
            more=priced.budgets[1],
        )
        columns: dict[str, Sequence[str]] = {
            say("item"): [terms.entry(gift.item) for gift, _ in prices],
            say("kind"): [language.name(gift.kind, "kind") for gift, _ in prices],
            say("given"): [str(gift.copies) for gift, _ in prices],
            say("cost"): [
                "" if gift.cost is None else language.digits(str(gift.cost)) for gift, _ in prices
            ],
            say("worth"): [number_formats.value(*worth) for _, worth in prices],
            say("price::95% interval"): [number_formats.interval(*worth) for _, worth in prices],
            say("verdict"): [translated(_verdict(*pair)) for pair in prices],
        }
        parts = [
            terminal.title(priced.market.battle),
            paragraph(scale),
            terminal.table(columns, left=2),
        ]
        basis = say(
            "{n:,} trials an item, on the same dice, seed {seed}. Worth is in points of the "
            "side's own list, for one copy, or one figure's characteristic. It holds for this"
            " battle, as these bots play it.",
            n=priced.trials,
            seed=self._seed,
        )
        return laid_out(parts, basis, self.to_dict())


def _verdict(gift: Gift, worth: Estimate) -> str:
    if gift.cost is None or worth.high < 0:
        effects = later("no detectable effect"), later("helps"), later("hinders")
        return effects[sign(worth.low, worth.high)]
    deals = later("verdict::no detectable difference"), later("a bargain"), later("overpriced")
    return deals[sign(worth.low - gift.cost, worth.high - gift.cost)]
