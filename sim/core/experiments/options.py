"""How much to play, and with what: the options that every verb shares, and their limits."""

import math
import os
import re
import secrets
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Self

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.language import later

if TYPE_CHECKING:
    from sim.core.running.cluster import Cluster
    from sim.core.store.journal import Journal

MAX_TRIALS = 10**12
MAX_SEED = 2**64 - 1
MAX_THREADS = 1024

_COUNT = re.compile(r"([-+]?\d{1,30}(?:\.\d{1,30})?(?:e[-+]?\d{1,2})?)([kmgbt]?)")
_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9, "t": 10**12}


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Read 1000000, 1_000_000, 1e6 or 1M."""
    huge = isinstance(value, int) and abs(value) > 10**30
    match = None if huge else _COUNT.fullmatch(re.sub(r"[\s_]", "", str(value).lower()))
    number = Decimal(match[1]) * _SUFFIXES[match[2]] if match else None
    if number is None or not low <= number <= high or number != int(number):
        commas = isinstance(value, str) and "," in value
        fix = later("; write one number, with no commas") if commas else ""
        raise InputError(
            later(
                "{name} must be a whole number from {low} to {high:,}, not {value}{fix}.",
                name=name,
                low=low,
                high=high,
                value=shown(value),
                fix=fix,
            ),
            name,
        )
    return int(number)


def _precision(value: Any) -> float:
    try:
        precision = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        precision = math.nan
    if not 0 < precision < math.inf:
        raise InputError(
            later(
                "precision must be a number above 0, such as 0.001, not {value}.",
                value=shown(value),
            ),
            "precision",
        )
    return precision


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Options:
    """What a user asked for. None leaves the choice to a study file, then to the defaults."""

    trials: int | None = None
    precision: float | None = None
    seed: int | None = None
    threads: int | None = None
    lang: str | None = None

    @classmethod
    def read(
        cls,
        trials: Any = None,
        precision: Any = None,
        seed: Any = None,
        threads: Any = None,
        lang: Any = None,
    ) -> Self:
        return cls(
            None if trials is None else whole_number("trials", trials, 1, MAX_TRIALS),
            None if precision is None else _precision(precision),
            None if seed is None else whole_number("seed", seed, 0, MAX_SEED),
            None if threads is None else whole_number("threads", threads, 1, MAX_THREADS),
            None if lang is None else language.read(lang),
        )

    def plan(self, default_trials: int, study: "Options | None" = None) -> "Plan":
        given = {
            field.name: value
            for options in (study or self, self)
            for field in fields(self)
            if (value := getattr(options, field.name)) is not None
        }
        return Plan(
            trials=given.get("trials", MAX_TRIALS if "precision" in given else default_trials),
            precision=given.get("precision"),
            seed=given.get("seed", secrets.randbelow(10**9)),
            threads=given.get("threads", cores()),
            given=frozenset(given),
        )


@dataclass(frozen=True)
class Plan:
    """Options with every choice made. With a `precision`, `trials` is a cap."""

    trials: int
    precision: float | None
    seed: int
    threads: int
    given: frozenset[str] = frozenset()  # by the user; a stored result supplies the others
    cluster: "Cluster | None" = None
    journal: "Journal | None" = None

    def bare(self) -> "Plan":
        """What a result keeps of its plan."""
        return Plan(self.trials, self.precision, self.seed, self.threads)
