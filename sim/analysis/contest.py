"""What an experiment tells `rank` and `advise`, through its methods `contest` and `decision`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.language import later
from sim.core.running.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.advice import Adviser

CONTENDERS = 12  # the options of a decision that are measured closely, and shown

Weights = Mapping[str, Any]  # numbers, then any keys that say how it thinks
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

    @abstractmethod
    def joined(self, name: str, weights: Entrant) -> "Contest":
        """The same game, with one more strategy."""

    @abstractmethod
    def conduct(self, games: Sequence[tuple[Sequence[Entrant], int]], key: int) -> list[str]:
        """What the entrant at the given seat does in these games, in a few `later` phrases."""

    def hasty(self) -> "Contest":
        """The same game, in which no strategy takes long to think."""
        return self

    def manner(self, strategy: str | None) -> Weights:
        """The keys that say how this strategy thinks."""
        return {}

    def search_step(self, strategy: str | None) -> float:
        """How far from this strategy's weights a search first looks."""
        return (self.search_range[1] - self.search_range[0]) / 10


class Step(NamedTuple):
    """One action of a plan."""

    action: str
    odds: float | None = None  # if it takes a roll
    needs: int | None = None
    retry: bool = False
    if_failed: "Sequence[Step] | None" = None  # the rest of the turn, if that was worked out


class Course(NamedTuple):
    """A whole turn, as it goes while every roll succeeds."""

    player: str
    steps: Sequence[Step]
    chance: Estimate  # of winning with it
    trials: int
    how: str  # to follow it
    written: str  # as a line of a study file, if it is a plain list
    warnings: Sequence[str]


class Decision(ABC):
    """A choice that one player has to make now, and those that follow it in the same turn."""

    metric: str  # the rate that the player wants to raise
    runner_up: str  # a count that parts options which win as often
    default_trials: int
    thorough: bool  # the user chose the trials, so no corner is cut to answer in seconds

    @abstractmethod
    def options(self) -> Mapping[str, Experiment]:
        """The game after each legal choice."""

    @abstractmethod
    def course(self, first: str, adviser: "Adviser") -> Course:
        """The turn that starts with this option."""

    @abstractmethod
    def draw(self, course: Course, title: str, note: str) -> "Figure": ...

    def proven(self) -> str | None:
        """The best option, if it is known without sampling."""
        return None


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
