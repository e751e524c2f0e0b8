"""The one idea: frozen settings that can name their metrics and play any range of trials."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import ValidationError

from sim.core.experiments import keys
from sim.core.experiments.offers import Review
from sim.core.experiments.settings import Settings


@dataclass(frozen=True)
class Metric:
    """One column of the integer row that a kernel writes for each trial."""

    name: str
    rate: bool = False  # the column holds 0 or 1
    scale: float = 1  # the column holds the metric times this
    signed: bool = False  # it can be negative
    detail: bool = False  # one of a long family, which terminal tables and plots leave out


@dataclass(frozen=True)
class Engine:
    """An experiment packed for its kernel.

    `play(setup, state, batch, rows, *hooks)` fills one zeroed row per trial. `state` is a record of
    scratch space that outlives the trial, so the kernel resets whatever it reads.

    `sides` promises that a trial rolls these dice in this order, and no others. The core then plays
    every combination once, which gives exact odds and a table that makes sampling a look-up.

    `blame(error, state)` words what the kernel or a hook raised, if it is the user's doing.
    """

    play: Callable[..., None]
    setup: Any
    sides: tuple[int, ...] = ()
    hooks: tuple[Any, ...] = ()
    blame: Callable[[Exception, Any], Exception | None] = lambda error, state: None


class Experiment(Settings):
    """Base of every experiment. Nested keys take dictionaries, or dotted names."""

    __slots__ = ("_given",)

    name: ClassVar[str]
    default_trials: ClassVar[int] = 1_000_000

    def __init__(self, **values: Any) -> None:
        usual = defaults(type(self))
        flat = keys.flatten(usual, values)
        self._validate(usual, flat)
        object.__setattr__(self, "_given", frozenset(flat))

    def _validate(self, base: "Experiment", changes: Mapping[str, Any]) -> None:
        try:
            super().__init__(**keys.overlay(base, changes))
        except ValidationError as error:
            raise keys.explain(base, error) from None

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with other values for some keys, given by their proper dotted names."""
        copy = type(self).__new__(type(self))
        copy._validate(self, changes)
        return copy

    def departures(self) -> dict[str, Any]:
        """The keys that are not at their default."""
        return dict(keys.differences(self, defaults(type(self))))

    def given(self) -> set[str]:
        """The keys that it was made with, even at their default, and any other that is changed."""
        return {*getattr(self, "_given", ()), *self.departures()}

    def __repr_args__(self) -> list[tuple[str, Any]]:
        return list(self.departures().items())

    def metrics(self) -> Sequence[Metric]:
        raise NotImplementedError

    def engine(self) -> Engine:
        """Kernel modules are imported here, so that only playing loads numba."""
        raise NotImplementedError

    def labels(self) -> Mapping[str, Sequence[str]]:
        """Lists of names that this experiment's events refer to by position.

        A name is an id, or a phrase that `later` made.
        """
        return {}

    def names(self) -> Mapping[str, str]:
        """What a user's file calls some of the ids in its metrics. Every table shows these."""
        return {}

    def review(self) -> Review | None:
        return None

    def warnings(self) -> Sequence[str]:
        """What every result must say of these settings, such as a rule that is not played."""
        return ()

    def unread(self) -> Sequence[str]:
        """Keys, or groups of keys, that cannot matter with these settings, even if they are packed.

        `sensitivity` does not play them.
        """
        return ()

    def settled(self) -> Sequence[str]:
        """Keys with a plausible range that these settings decide, so that no world draws them."""
        return ()

    def worked_out(self) -> Mapping[str, Any]:
        """For `rules` to show: the values of keys that, left unset, follow from other keys."""
        return {}

    def printed_in(self, key: str) -> str:
        """The key that holds the book's value for this one, which may only override it."""
        return key

    def _absent(self) -> Sequence[str]:
        """The groups of keys of players who are not at this table. No result rests on them."""
        return ()

    def styles(self) -> Mapping[str, Mapping[str, Any]]:
        """The ways in which the bots can play, by name, each as changes to some keys.

        A verdict on balance is checked again under each.
        """
        return {}


@cache
def defaults(kind: type[Experiment]) -> Experiment:
    usual = kind.__new__(kind)
    Settings.__init__(usual)
    return usual
