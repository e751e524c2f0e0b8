"""What an experiment tells `rank` and `advise`, through its methods `contest` and `decision`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.language import later

Weights = Mapping[str, float]
Entrant = str | Weights  # a strategy, by its name or by its weights


class Contest(ABC):
    """A game in which any strategy can take any seat. Its metrics include `win.SEAT`."""

    seats: Sequence[str]
    search_range: tuple[float, float]  # of every weight
    weights_key: str  # the group of keys under which a study adds a strategy

    @abstractmethod
    def stored_as(self) -> Experiment:
        """Its settings, which name its trials in a stored result."""

    @abstractmethod
    def strategies(self) -> list[str]:
        """Those that are ranked by default."""

    @abstractmethod
    def named(self, given: Any) -> str:
        """A strategy as a user gave it, under its proper name. It may raise ValueError."""

    @abstractmethod
    def seated(self, entrants: Sequence[Entrant]) -> Experiment:
        """The experiment with one entrant in each seat."""

    @abstractmethod
    def cost(self, strategy: str) -> float:
        """About how many plain trials' time this strategy adds to a trial."""

    @abstractmethod
    def weights(self, strategy: str | None) -> Weights:
        """Where a search starts from: this strategy's weights, or if it has none, the defaults."""

    @abstractmethod
    def habits(self, seat: str) -> Mapping[str, str]:
        """The metrics that show how a seat played, each under a name that leaves the seat out."""


class Decision(NamedTuple):
    """A choice that one player has to make now."""

    key: str  # setting it to one of the options makes the choice
    options: Sequence[str]
    metric: str  # the rate that the player wants to raise
    default_trials: int


def offering(experiment: Experiment, method: str, verb: str) -> Any:
    """One of those two methods, if the experiment has it."""
    if not hasattr(experiment, method):
        raise InputError(
            later(
                "{verb} needs a game with strategies, and {experiment} has none.",
                verb=verb,
                experiment=experiment.name,
            )
        )
    return getattr(experiment, method)
