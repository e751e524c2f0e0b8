"""What `rank` gives back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from sim.core.experiments.options import Plan
from sim.core.experiments.provenance import provenance
from sim.core.language import later, name, say
from sim.reporting.results.base import Measured
from sim.reporting.text import phrases, terms

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from sim.analysis.rank import Standing

Row = dict[str, Any]

_FEW_TO_JUDGE_ON = 200


class Ranking(Measured):
    """Strategies set against each other, in every cell of a sweep.

    Printing it gives the command line's tables. Each table starts with the swept keys and ends
    with `mean`, `low`, `high` (95%) and `trials`.
    """

    def __init__(self, standings: Sequence[Standing], plan: Plan) -> None:
        self._standings = standings
        self._plan = plan

    def summary(self) -> pd.DataFrame:
        """Each `strategy`, best first: its `rank`, and its `win` over all seats and opponents."""
        return self._frame("rows")

    def payoffs(self) -> pd.DataFrame:
        """The chance that a `strategy` wins against each mix of `opponents`."""
        return self._frame("payoffs")

    def equilibrium(self) -> pd.DataFrame:
        """Each `strategy`'s share in a mix that no player gains more than `regret` by leaving."""
        return self._frame("equilibrium")

    def best_reply(self) -> pd.DataFrame:
        """The searched weights against a `field`, on fresh dice.

        The metrics are their `win`, the `usual` win of the field's own strategy in their seat, the
        `gain` between the two, and what they do in a game.
        """
        return self._frame("best_reply")

    def growth(self) -> pd.DataFrame:
        """Each `round`'s replies: what the `strategy` `does`, and its gain `against` that mix.

        Those that were `added` may be in the equilibrium. A searched one has its `weights`.
        """
        return self._frame("growth")

    def weights(self) -> pd.DataFrame:
        """The weights that the search found: a row for each cell, a column for each weight."""
        return self._frame("weights")

    def plot(self) -> Figure:
        """A matplotlib figure of each strategy's share of wins."""
        from sim.reporting import charts
        from sim.reporting.text.lookup import Lookup

        found, title = Lookup(self), say("Share of wins, over all seats and opponents")
        swept = list(found.head["sweep"])
        cells = [
            phrases.label({key: row[key] for key in swept}) for row in found.rows.to_dict("records")
        ]
        by = "cell" if len(self._standings) > 1 else None
        rows = found.rows.assign(cell=cells, strategy=found.rows["strategy"].map(terms.value))
        return charts.bars(rows, "strategy", by=by, title=title)

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        cells = [standing.entry.cell for standing in self._standings]
        rolled = sum(standing.rolled for standing in self._standings)
        head = provenance(cells, self._plan.seed, self._warnings()) | {"rolled": rolled}
        return head | {table: self._rows(table) for table in _TABLES}

    def _rows(self, table: str) -> list[Row]:
        return [
            standing.entry.cell.swept | row
            for standing in self._standings
            for row in _TABLES[table](standing)
        ]

    def _frame(self, table: str) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self._rows(table))

    def _warnings(self) -> list[str]:
        from sim.analysis.rank import margin

        widest = max(margin(standing.tournament) for standing in self._standings)
        fewest = min(own.candidate_trials or _FEW_TO_JUDGE_ON for own in self._standings)
        warnings = []
        if self._plan.precision and widest > self._plan.precision:
            warnings.append(
                later(
                    "Precision ±{precision:g} was not reached: at the cap of {cap:,} trials the "
                    "margin is up to ±{margin:.2g}. Allow more trials.",
                    precision=self._plan.precision,
                    cap=self._plan.trials,
                    margin=widest,
                )
            )
        if left_out := self._standings[-1].entry.left_out:
            warnings.append(
                later(
                    "So many seats leave no room for {strategies}; choose with --strategies.",
                    strategies=[name(own) for own in left_out],
                )
            )
        if fewest < _FEW_TO_JUDGE_ON:
            warnings.append(
                later(
                    "The search judged each set of weights on only {n} games, so it may have missed"
                    " a much better reply. Allow more trials.",
                    n=fewest,
                )
            )
        return warnings

    def __repr__(self) -> str:
        from sim.reporting.results import ranking_text

        return ranking_text.ranking(self._standings, self.to_dict())


def _shares(standing: Standing) -> Iterator[Row]:
    played = standing.tournament
    ranks = played.ranks()
    for number in standing.order:
        yield {
            "strategy": str(played.strategies[number]),
            "rank": ranks[number],
            "metric": "win",
            **played.share(number)._asdict(),
            "trials": played.trials(number),
        }


def _payoffs(standing: Standing) -> Iterator[Row]:
    played = standing.tournament
    for number in standing.order:
        for mix in played.mixes():
            chance, trials = played.payoff(number, mix)
            yield {
                "strategy": str(played.strategies[number]),
                "opponents": ",".join(played.strategies[opponent] for opponent in mix),
                "metric": "win",
                **chance._asdict(),
                "trials": trials,
            }


def _equilibrium(standing: Standing) -> Iterator[Row]:
    for strategy, share in standing.shares().items():
        yield {
            "strategy": str(strategy),
            "regret": standing.solved.equilibrium.regret,
            "metric": "share",
            **share._asdict(),
            "trials": standing.solved.games,
        }


def _best_reply(standing: Standing) -> Iterator[Row]:
    if reply := standing.reply:
        for metric, figure in reply.figures.items():
            field = ",".join(reply.field)
            yield {"field": field, "metric": metric, **figure._asdict(), "trials": reply.trials}


def _weights(standing: Standing) -> Iterator[Row]:
    if standing.reply:
        yield dict(cast(Mapping[str, Any], standing.reply.entrant))


def _growth(standing: Standing) -> Iterator[Row]:
    for number, round_ in enumerate(standing.rounds, start=1):
        for challenge in round_.challenges:
            name, does, reply = challenge.reply
            yield {
                "round": number,
                "against": {str(own): share for own, share in round_.mix.mix().items()},
                "strategy": str(name),
                "does": ", ".join(does),
                "weights": None if isinstance(reply.entrant, str) else dict(reply.entrant),
                "added": challenge.succeeds and number < len(standing.rounds),
                "metric": "gain",
                **challenge.gain._asdict(),
                "trials": challenge.trials,
            }


_TABLES = {
    "rows": _shares,
    "payoffs": _payoffs,
    "equilibrium": _equilibrium,
    "best_reply": _best_reply,
    "weights": _weights,
    "growth": _growth,
}
