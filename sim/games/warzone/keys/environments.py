"""The environments' tables: reading them, checking them, and packing one level for the kernels."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import dice_tables
from sim.core.experiments.settings import Legal, Settings, printed, read_data
from sim.core.kernels.records import Byte, Record, Short, Slots
from sim.core.language import later, names, say
from sim.games.warzone.ids import HAZARD, NO_EFFECT, PENALTIES, Penalty, Peril

LOWEST_LEVEL, HIGHEST_LEVEL = 11, 19

_OUTCOMES = [*Penalty.ids(), "hazard", "none"]
assert (_OUTCOMES.index("hazard"), _OUTCOMES.index("none")) == (HAZARD, NO_EFFECT)
_MODIFIERS = (Penalty.LOW_MORALE, Penalty.SLOWED, Penalty.HARD_FIGHTING)
_ENTRY = re.compile(r"([^\d(+−–]*?)[\s(:]*(?:([-+−–]?)\s*(\d{1,3})\s*(?:pas|ps)?\s*\)?)?", re.I)


class Entry(NamedTuple):
    """A row's result. `amount` is the size of a modifier, a sight in pas, or else 1."""

    outcome: int
    amount: int

    def __str__(self) -> str:
        name = _OUTCOMES[self.outcome]
        if self.outcome == Penalty.LOW_VISIBILITY:
            return f"{name} {self.amount}"
        return f"{name} -{self.amount}" if self.outcome in _MODIFIERS else name


@lru_cache(maxsize=1024)
def read_entry(text: str) -> Entry:
    """Read "hard_fighting -2", or as printed, "Combat difficile (-2)"."""
    match = _ENTRY.fullmatch(text.strip()) if len(text) < 100 else None
    name = names.resolve(match[1] if match else text, _OUTCOMES)
    outcome, sign, amount = _OUTCOMES.index(name), match and match[2], match and match[3]
    if outcome == Penalty.LOW_VISIBILITY:
        if not amount or not int(amount) or sign:
            raise ValueError(
                later('{name} needs a distance from 1 to 999, as in "{name} 12".', name=name)
            )
    elif outcome in _MODIFIERS:
        if not amount or int(amount) > 20 or sign == "+":
            raise ValueError(
                later('{name} needs a modifier from 0 to -20, as in "{name} -2".', name=name)
            )
    elif amount:
        raise ValueError(later("{name} takes no number; remove it.", name=name))
    return Entry(outcome, int(amount or 1))


def _read_automatic(value: Any) -> tuple[str, ...]:
    entries = [
        entry for entry in map(read_entry, dice_tables.lines(value)) if entry.outcome != NO_EFFECT
    ]
    for entry in entries:
        if entry.outcome in (HAZARD, Penalty.FAINTING):
            raise ValueError(
                later("{entry} cannot be automatic; put it in the table of penalties.", entry=entry)
            )
        if sum(other.outcome == entry.outcome for other in entries) > 1:
            raise ValueError(
                later("{penalty} is listed twice; keep one.", penalty=_OUTCOMES[entry.outcome])
            )
    return tuple(map(str, entries))


def in_print(entry: Entry) -> str:
    """As the book prints it, in the current language: "Combat difficile (-2)"."""
    if entry.outcome == NO_EFFECT:
        return say("No effect")
    if entry.outcome == HAZARD:
        return say("table::Hazard")
    name = language.capital(language.name(_OUTCOMES[entry.outcome]))
    if entry.outcome == Penalty.LOW_VISIBILITY:
        return f"{name} ({entry.amount} pas)"
    return f"{name} (-{entry.amount})" if entry.outcome in _MODIFIERS else name


@lru_cache(maxsize=1024)
def read_hazard(text: str) -> str:
    """A printed hazard's id. Other text may be a designer's own, which `KnownHazards` checks."""
    return names.find(text, Peril.ids()) or text


@lru_cache(maxsize=1024)
def unprinted(hazards: tuple[str, ...]) -> list[tuple[str, str]]:
    """The rows of a table that name no printed hazard, each with what it names."""
    rows = [(row, row.partition(" ")[2]) for row in hazards]
    return [(row, typed) for row, typed in rows if typed not in Peril.ids()]


class Band(Settings):
    """One row of an environment's printed table."""

    automatic: Annotated[
        tuple[str, ...], BeforeValidator(_read_automatic), Legal("a list of penalties")
    ] = printed("Limits on every unit, for the whole game")
    penalties: Annotated[
        tuple[str, ...],
        BeforeValidator(lambda table: dice_tables.read_table(table, read_entry)),
        Legal("rows of d20 faces, each with a penalty, hazard or none"),
    ] = printed("What a failed survival test leads to")
    hazards: Annotated[
        tuple[str, ...],
        BeforeValidator(lambda table: dice_tables.read_table(table, read_hazard)),
        Legal("rows of d20 faces, each with a hazard"),
    ] = printed("Which hazard strikes")


def _levels(band: str) -> range:
    match = re.fullmatch(r"(\d\d)(?:-(\d\d))?", band)
    low, high = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not LOWEST_LEVEL <= low <= high <= HIGHEST_LEVEL:
        raise InputError(
            later("{band} must be levels from 11 to 19, such as 15 or 14-15.", band=shown(band)),
            band,
        )
    return range(low, high + 1)


@lru_cache(maxsize=1024)
def _band_of(level: int, bands: tuple[str, ...]) -> str:
    """The narrowest band wins, so a study can give one level a table of its own."""
    holding = sorted((len(_levels(band)), band) for band in bands if level in _levels(band))
    if not holding:
        raise ValueError(
            later("no band holds level {level}; cover every level from 11 to 19.", level=level)
        )
    if len(holding) > 1 and holding[0][0] == holding[1][0]:
        raise ValueError(
            later(
                "{band} and {other} both hold level {level}; keep one.",
                band=holding[0][1],
                other=holding[1][1],
                level=level,
            )
        )
    return holding[0][1]


def _covers_every_level(bands: dict[str, Band]) -> dict[str, Band]:
    for level in range(LOWEST_LEVEL, HIGHEST_LEVEL + 1):
        _band_of(level, tuple(bands))
    return bands


Environments = dict[str, Annotated[dict[str, Band], AfterValidator(_covers_every_level)]]

_PRINTED = TypeAdapter(Environments).validate_python(read_data(__file__, "environments.toml"))


class EnvironmentRules(Settings):
    environments: Environments = Field(default_factory=lambda: _PRINTED)


def environment_id(typed: str, environments: Mapping[str, Any], *others: str) -> str:
    try:
        return names.resolve(typed, [*environments, *others])
    except ValueError as error:
        raise InputError(error, "environment") from None


class Climate(Record):
    """One level of one environment. Tables are indexed by face - 1."""

    level: int  # 0 for no environment
    automatic: Annotated[list[Short], Slots(PENALTIES)]
    outcomes: Annotated[list[Byte], Slots(20)]
    amounts: Annotated[list[Short], Slots(20)]
    hazards: Annotated[list[Byte], Slots(20)]


def band_at(rules: EnvironmentRules, environment: str, level: int) -> Band:
    bands = rules.environments[environment]
    return bands[_band_of(level, tuple(bands))]


def band_holding(bands: Mapping[str, Band], level: int) -> Band | None:
    """For a file, whose bands need not cover every level."""
    held = any(level in _levels(band) for band in bands)
    return bands[_band_of(level, tuple(bands))] if held else None


def climate(rules: EnvironmentRules, environment: str, level: int) -> dict[str, Any]:
    """The values of a `Climate`, but for its hazards."""
    if environment not in rules.environments:
        return {}
    return {"level": level} | _tables(band_at(rules, environment, level))


@lru_cache(maxsize=256)
def _tables(band: Band) -> dict[str, Any]:
    automatic = dict(map(read_entry, band.automatic))
    outcomes, amounts = zip(*dice_tables.by_face(band.penalties, read_entry), strict=True)
    return {
        "automatic": [automatic.get(penalty, 0) for penalty in Penalty],
        "outcomes": outcomes,
        "amounts": amounts,
    }
