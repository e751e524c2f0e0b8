"""What `price` gives back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sim.analysis.figures import sign
from sim.core.intervals import Estimate
from sim.core.provenance import provenance
from sim.core.sweep import Cell
from sim.reporting import figures, text
from sim.reporting.answer import Answer, laid_out, paragraph, row, written

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.warzone.prices import Priced
    from sim.warzone.wares import Gift


class Prices(Answer):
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
        from sim.reporting.found import Found

        rows = Found(self).rows
        rows["name"] = [
            gift.item + f" (costs {gift.cost})" * (gift.cost is not None)
            for gift, _ in self._priced.prices
        ]
        market = self._priced.market
        title = f"Army points that each is worth to the {market.side} in {market.battle.scenario}"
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
        usual, more = (
            f"{written(wins, True)} with {points:,}"
            for points, wins in zip(priced.budgets, priced.wins, strict=True)
        )
        columns = {
            "item": [text.spelled(gift.item) for gift, _ in prices],
            "kind": [gift.kind for gift, _ in prices],
            "given": [str(gift.copies) for gift, _ in prices],
            "cost": ["" if gift.cost is None else str(gift.cost) for gift, _ in prices],
            "worth": [figures.value(*worth) for _, worth in prices],
            "95% interval": [figures.interval(*worth) for _, worth in prices],
            "verdict": [_verdict(*pair) for pair in prices],
        }
        parts = [
            text.title(priced.market.battle),
            paragraph(f"The {priced.market.side} wins {usual} points, and {more}."),
            text.table(columns, left=2),
        ]
        basis = (
            f"{priced.trials:,} trials an item, on the same dice, seed {self._seed}. Worth is in "
            "points of the side's own list, for one copy, or one figure's characteristic. It holds "
            "for this battle, as these bots play it."
        )
        return laid_out(parts, basis, self.to_dict())


def _verdict(gift: Gift, worth: Estimate) -> str:
    if gift.cost is None or worth.high < 0:
        return ("no detectable effect", "helps", "hinders")[sign(worth.low, worth.high)]
    way = sign(worth.low - gift.cost, worth.high - gift.cost)
    return ("no detectable difference", "a bargain", "overpriced")[way]
