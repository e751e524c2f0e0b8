"""Packing work for a cluster's workers, which have `sim` but none of the designer's own code."""

import io
import pickle
import sys
import sysconfig
import threading
import time
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from sim.core.running.ledger import Span
from sim.core.running.tally import Tally
from sim.core.running.work import Paced, Recipe

_registry = threading.RLock()  # cloudpickle has one for the whole process


class Played(NamedTuple):
    tally: Tally
    trial_seconds: float


@cache
def _designers(module: str) -> bool:
    """Whether a module is neither ours, nor Python's, nor an installed package's."""
    if module.partition(".")[0] in ("sim", *sys.stdlib_module_names):
        return False
    file = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    installed = {"site-packages", "dist-packages"} & set(file.parts)
    return not (installed or file.is_relative_to(sysconfig.get_path("purelib")))


class _ByValue(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends the designer's functions, classes and modules whole, where pickle sends their names."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType | type | ModuleType):
            name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
            known = cloudpickle.list_registry_pickle_by_value()
            if name in sys.modules and name not in known and _designers(name):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                self.registered.append(sys.modules[name])
        return super().reducer_override(thing)

    @classmethod
    def dumps(cls, thing: Any) -> bytes:
        file = io.BytesIO()
        pickler = cls(file)
        with _registry:
            try:
                pickler.dump(thing)
            finally:
                for module in pickler.registered:
                    cloudpickle.unregister_pickle_by_value(module)
        return file.getvalue()


class _Packer(_ByValue):
    def reducer_override(self, thing: Any) -> Any:
        # A worker that makes the same function of the same bytes compiles it only once.
        if isinstance(thing, FunctionType) and _designers(thing.__module__ or "__main__"):
            return _function, (_ByValue.dumps(thing),)
        return super().reducer_override(thing)


@lru_cache(maxsize=256)
def _function(packed: bytes) -> Any:
    return pickle.loads(packed)


def pack(recipes: Sequence[Recipe], spans: Sequence[Span], seconds: float) -> bytes:
    return _Packer.dumps(([(recipes[span.cell], span) for span in spans], seconds))


def play(parcel: bytes) -> bytes:
    """On a worker: play the spans in order, and stop wherever the parcel's time runs out."""
    jobs, seconds = pickle.loads(parcel)
    deadline, source, played = time.perf_counter() + seconds, None, []
    for recipe, (_, first, trials) in jobs:
        began = time.perf_counter()
        source = Paced(recipe(), source)
        tally = source.tally(first, min(source.size, trials))
        while tally.trials < trials and time.perf_counter() < deadline:
            tally += source.tally(first + tally.trials, min(source.size, trials - tally.trials))
        played.append(Played(tally, max(time.perf_counter() - began, 1e-6) / tally.trials))
        if time.perf_counter() > deadline:
            break
    return pickle.dumps(played)


def unpack(answer: bytes) -> list[Played]:
    played: list[Played] = pickle.loads(answer)
    return played
