"""The `@sim.procedure` decorator: from one Python function to an experiment's class."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from pydantic import create_model

from sim.core.errors import InputError, shown
from sim.core.experiments import catalogue
from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.experiments.settings import printed
from sim.core.language import later, names
from sim.procedures.limits import MAX_KEYS

MAX_METRICS = 64
_WIDEST = 1_000_000  # of a key that is given no limits
# Columns that stand beside the keys in a result's rows.
_TAKEN = ("metric", "mean", "low", "high", "trials", "value", "count", "share", "key", "verdict")


class Procedure(Experiment):
    function: ClassVar[Callable[..., Any]]
    metric_names: ClassVar[Sequence[str]]
    key_limits: ClassVar[Mapping[str, Any]]

    def __reduce__(self) -> tuple[Any, ...]:
        """For a cluster's worker, which has never seen this class."""
        kind = type(self)
        return _rebuilt, (kind.function, kind.metric_names, kind.key_limits, vars(self))

    def metrics(self) -> Sequence[Metric]:
        from sim.procedures import compiled

        return compiled.program(type(self)).metrics

    def engine(self) -> Engine:
        from sim.procedures import compiled

        return compiled.engine(self)


def procedure(
    *metrics: str, **limits: tuple[float, float]
) -> Callable[[Callable[..., Any]], type[Experiment]]:
    """Make an experiment of a function that plays one trial and returns these `metrics`, in order.

        @sim.procedure("hit", target=(1, 6))
        def Shot(dice, target=4):
            return dice.roll(6) >= target

        sim.run(Shot(target=3))

    The function gets the dice, then its keys, whose defaults are numbers or booleans. `limits` give
    a key its lowest and highest values. A metric that is a boolean is a rate. Those named
    `win.SIDE` are what `target="even"` makes equal.
    """
    if not 0 < len(metrics) <= MAX_METRICS or not all(isinstance(m, str) and m for m in metrics):
        raise InputError(
            later(
                'name from 1 to {most} metrics, as in @sim.procedure("won", "losses").',
                most=MAX_METRICS,
            )
        )
    if len(set(map(names.fold, metrics))) < len(metrics):
        raise InputError(
            later("a metric is named twice in @sim.procedure; give each its own name.")
        )

    def declare(given: Callable[..., Any]) -> type[Experiment]:
        function = getattr(given, "py_func", given)  # numba.njit is not needed, and does no harm
        if not inspect.isfunction(function):
            raise InputError(
                later("@sim.procedure goes above a function, not {given}.", given=shown(given))
            )
        name = function.__name__
        if names.fold(name) in catalogue.entries():
            raise InputError(
                later("{name} is one of sim's experiments; give yours another name.", name=name)
            )
        parameters = list(inspect.signature(function).parameters.values())
        plain = all(p.kind == p.POSITIONAL_OR_KEYWORD for p in parameters)
        if not (plain and 0 < len(parameters) <= 1 + MAX_KEYS):
            raise InputError(
                later(
                    "{name} must take the dice, then up to {most} keys with their defaults, as in "
                    "def {name}(dice, target=4).",
                    name=name,
                    most=MAX_KEYS,
                )
            )
        catalogue.procedures[name] = _made(function, metrics, limits)
        return catalogue.procedures[name]

    return declare


def _made(function: Any, metrics: Sequence[str], limits: Mapping[str, Any]) -> type[Procedure]:
    name, parameters = function.__name__, list(inspect.signature(function).parameters.values())
    fields: dict[str, Any] = {p.name: _key(name, p, limits) for p in parameters[1:]}
    for key in limits.keys() - fields.keys():
        raise InputError(
            later("{name} has limits for {key}, which is not one of its keys.", name=name, key=key),
            key,
        )
    kind = create_model(name, __base__=Procedure, __doc__=function.__doc__, **fields)
    kind.name, kind.function = name, function
    kind.metric_names, kind.key_limits = metrics, limits
    return kind


_received: dict[tuple[Any, str], type[Procedure]] = {}


def _rebuilt(
    function: Any, metrics: Sequence[str], limits: Mapping[str, Any], values: dict[str, Any]
) -> Procedure:
    known = function, repr((metrics, limits))
    if known not in _received:
        _received[known] = _made(function, metrics, limits)
    return _received[known](**values)


def _key(owner: str, parameter: inspect.Parameter, limits: Mapping[str, Any]) -> tuple[type, Any]:
    name, default = parameter.name, parameter.default
    reserved = hasattr(Procedure, name) or name in ("name", *Procedure.__annotations__, *_TAKEN)
    if reserved or name.startswith(("_", "model_")):
        raise InputError(
            later(
                "{owner} cannot have a key named {name}; choose another name.",
                owner=owner,
                name=name,
            ),
            name,
        )
    if type(default) not in (bool, int, float):
        raise InputError(
            later(
                "{owner}: give {name} a default that is a number, True or False.",
                owner=owner,
                name=name,
            ),
            name,
        )
    meaning = later("A key of {owner}", owner=owner)
    if isinstance(default, bool):
        return bool, printed(meaning, default)
    ends = limits.get(name, (-_WIDEST, _WIDEST))
    pair = isinstance(ends, tuple | list) and [isinstance(e, int | float) for e in ends] == [1, 1]
    if not (pair and -1e15 < ends[0] <= default <= ends[1] < 1e15):
        raise InputError(
            later(
                "{owner}: the limits of {name} must be a pair (lowest, highest) around its "
                "default, not {ends}.",
                owner=owner,
                name=name,
                ends=shown(ends),
            ),
            name,
        )
    whole = all(isinstance(number, int) for number in (default, *ends))
    return int if whole else float, printed(meaning, default, ge=ends[0], le=ends[1])
