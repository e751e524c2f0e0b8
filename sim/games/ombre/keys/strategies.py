"""Strategies as a designer gives them: a name, a table of weights, or a Python function."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Self

from sim.core.errors import shown
from sim.core.experiments.settings import Legal, Settings, read_data, stand_in
from sim.core.language import later

RANDOM = "random"
STOCK_RIVAL = "greedy"  # as shipped, even if a study changes its weights
THINKING = {"budget", "expert", "expects"}  # the keys of a strategy that are not weights


def _weight(meaning: str, default: float = 0.0) -> Any:
    return stand_in(meaning, default, ge=-100, le=100)


class Weights(Settings):
    """What each action is worth, in points of power. The defaults are `greedy`'s.

    A conquest scores its chance times the hex's worth, which starts as its power.
    """

    attack: float = _weight("Added to the score of every conquest, whatever its chance")
    leader: float = _weight("Added to a hex's worth if its owner is the strongest rival")
    loot: float = _weight("Added to a hex's worth if it holds a building")
    shelter: float = _weight("Added to a hex's worth for each point of its defence")
    bunker: float = _weight("Score of building a bunker", 0.5)
    city: float = _weight("Score of building a city, for each point of power that it adds", 1.0)
    patience: float = _weight("Taken off the score of a city before the last turn")
    factory: float = _weight("Score of building a factory, before the last turn", 0.1)
    mine: float = _weight("Score of building a mine, before the last turn", 0.2)
    generator: float = _weight("Score of building a generator", 0.25)
    budget: int = stand_in(
        "Turns that it plays out in its head before each action; 0 trusts the weights",
        0,
        ge=0,
        le=100_000,
    )
    expert: bool = stand_in(
        "It plays for its chance of winning, weighs every useful action and solves the last phase",
        False,
    )
    expects: Annotated[str, Legal("a name under strategies")] = stand_in(
        "The strategy whose weights it expects its rivals to play", STOCK_RIVAL
    )


@cache
def shipped() -> dict[str, Weights]:
    return {
        name: Weights(**given) for name, given in read_data(__file__, "strategies.toml").items()
    }


class Coded(str):
    """A designer's function. Wherever settings are shown or stored, it is the function's name."""

    function: Callable[..., Any]

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Self:
        coded = cls(function.__name__)
        coded.function = function
        return coded


def setting(value: Any) -> str:
    """The value that a key `COLOUR.strategy` keeps."""
    if isinstance(value, str):
        return value
    function = getattr(value, "py_func", value)  # numba.njit is not needed, and does no harm
    if not inspect.isfunction(function):
        raise ValueError(
            later(
                "expected a strategy's name or a Python function, not {value}.", value=shown(value)
            )
        )
    if len(inspect.signature(function).parameters) != 1:
        raise ValueError(
            later(
                "{function} must take one argument, the view of the campaign.",
                function=function.__name__,
            )
        )
    if "random" in function.__code__.co_names:
        raise ValueError(
            later(
                "{function} rolls dice of its own, so no seed could repeat it; use view.luck.",
                function=function.__name__,
            )
        )
    return Coded.of(function)
