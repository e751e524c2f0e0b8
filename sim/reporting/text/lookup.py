"""Looking figures up in a result, each as an `Amount`."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Protocol, cast

import pandas as pd

from sim.core.experiments import catalogue
from sim.core.running import intervals
from sim.reporting.text.amount import Amount


class Answer(Protocol):
    """What any verb gives back."""

    def to_dict(self) -> dict[str, Any]: ...


_FIGURES = ("mean", "low", "high", "trials", "fraction")


def _rates(answer: Any, experiment: str) -> Iterable[str]:
    if hasattr(answer, "_rates"):  # it may be stored, and its experiment since changed or gone
        return cast(Iterable[str], answer._rates())
    return (metric.name for metric in catalogue.load(experiment)().metrics() if metric.rate)


class Lookup:
    """A verb's rows as a DataFrame: the swept keys, `metric` and `amount`.

    Keywords choose rows. A dotted key goes by its last part (`spacing=2` for `squad.spacing`), and
    a list keeps any of its values.
    """

    def __init__(self, answer: Answer) -> None:
        self.answer: Any = answer
        self.head = answer.to_dict()
        self._rows = self.head.pop("rows")
        # By family: other settings may add members to one, such as more players to `win`.
        self._rates = set(map(_family, _rates(answer, self.head["experiment"])))

    @cached_property
    def rows(self) -> pd.DataFrame:
        return pd.DataFrame(
            {key: value for key, value in row.items() if key not in _FIGURES}
            | {"amount": self._amount(row, _family(row["metric"]) in self._rates)}
            for row in self._rows
        )

    def summary(self) -> pd.DataFrame:
        """The result's own `summary()`, with each row's figure as an `amount`."""
        return pd.DataFrame(self._rows).assign(amount=self.rows["amount"])

    def distribution(self, metric: str) -> pd.DataFrame:
        """The result's own `distribution(metric)`, with each row's share as an `amount`."""
        rows: pd.DataFrame = self.answer.distribution(metric)
        cell = [column for column in rows if column not in ("value", "count", "share")]
        totals = (
            rows.groupby(cell, dropna=False)["count"].transform("sum").tolist()
            if cell
            else [int(rows["count"].sum())] * len(rows)
        )
        return rows.assign(amount=pd.Series(map(self._share, rows["count"].tolist(), totals)))

    @property
    def trials(self) -> int:
        """How many trials were rolled, over all cells."""
        if "rolled" in self.head:  # its rows share their trials
            return int(self.head["rolled"])
        return sum(row["trials"] or 0 for row in self._rows if row["metric"] == self._first_metric)

    @property
    def _first_metric(self) -> str:
        return str(self._rows[0]["metric"])

    def of(self, metric: str | list[str], **where: Any) -> pd.DataFrame:
        """The rows of a metric, for a chart or a table."""
        return _choose(self.rows, {"metric": metric, **where})

    def one(self, metric: str, **where: Any) -> Amount:
        """The figure of one cell."""
        amounts: list[Amount] = self.of(metric, **where)["amount"].tolist()
        if len(amounts) != 1:
            raise LookupError(f"{len(amounts)} rows of {metric} match {where}, not one")
        return amounts[0]

    def by(self, key: str, metric: str, **where: Any) -> dict[Any, Amount]:
        """The figure at each value of one swept key."""
        rows = self.of(metric, **where)
        values = rows[_column(rows, key)]
        if rows.empty or not values.is_unique:
            raise LookupError(f"{where} does not leave one row of {metric} for each {key}")
        return dict(zip(values.tolist(), rows["amount"], strict=True))

    def shares(self, metric: str, **where: Any) -> dict[float, Amount]:
        """How often the metric took each value, in one cell."""
        counts = self._counts(metric, where)
        total = sum(counts.values())
        return {value: self._share(count, total) for value, count in counts.items()}

    def at_least(self, metric: str, value: float, **where: Any) -> Amount:
        """How often the metric reached a value, in one cell."""
        counts = self._counts(metric, where)
        reached = sum(count for seen, count in counts.items() if seen >= value)
        return self._share(reached, sum(counts.values()))

    def worst(self, metric: str, share: float, **where: Any) -> Amount:
        """The value that the highest `share` of one cell's trials reach or pass.

        Its interval holds every value that the counts cannot rule out. It is most often one value.
        """
        counts = self._counts(metric, where)
        total, reached, tails = sum(counts.values()), 0, {}
        for value in sorted(counts, reverse=True):
            reached += counts[value]
            tails[value] = self._share(reached, total)
        ends = {
            end: next(value for value, tail in tails.items() if getattr(tail, end) >= share)
            for end in ("mean", "low", "high")
        }
        return self._amount(ends | {"trials": total}, percent=False)

    def _counts(self, metric: str, where: Mapping[str, Any]) -> dict[float, int]:
        self.one(metric, **where)  # refuses keywords that leave several cells
        rows = _choose(self.answer.distribution(metric), where)
        return dict(zip(rows["value"].tolist(), rows["count"].tolist(), strict=True))

    def _share(self, count: int, total: int) -> Amount:
        if self.head["seed"] is None:
            return self._amount(dict.fromkeys(("mean", "low", "high"), count / total), percent=True)
        estimate = intervals.wilson(count, total)
        return self._amount(estimate._asdict() | {"trials": total}, percent=True)

    def _amount(self, row: Mapping[str, Any], percent: bool) -> Amount:
        seed, stand_in = self.head["seed"], bool(self.head["stand_ins"])
        trials = None if seed is None else row["trials"]
        return Amount(row["mean"], row["low"], row["high"], percent, trials, seed, stand_in)


def rows_of(amounts: Mapping[Any, Amount], *keys: str) -> pd.DataFrame:
    """Rows for a chart, from figures by key (or by a tuple of keys) and the names of those keys."""
    listed = [(*(key if len(keys) > 1 else [key]), amount) for key, amount in amounts.items()]
    return pd.DataFrame(listed, columns=[*keys, "amount"])


def _family(metric: str) -> str:
    return metric.partition(".")[0]


def _column(rows: pd.DataFrame, key: str) -> str:
    matches = [key] if key in rows else [name for name in rows if str(name).endswith(f".{key}")]
    if len(matches) != 1:
        raise LookupError(f"{key} does not name one of {', '.join(rows.columns)}")
    return str(matches[0])


def _choose(rows: pd.DataFrame, where: Mapping[str, Any]) -> pd.DataFrame:
    for key, wanted in where.items():
        rows = rows[rows[_column(rows, key)].isin(wanted if isinstance(wanted, list) else [wanted])]
    return rows
