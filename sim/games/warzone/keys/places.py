"""The key `environment`: the id of some tables, or a spreadsheet that holds a designer's own."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import PlainValidator

from sim.core.errors import InputError
from sim.core.experiments.file_keys import Loaded, id_or_file
from sim.core.experiments.settings import FileName
from sim.core.language import later, names
from sim.games.warzone.keys.environments import (
    HIGHEST_LEVEL,
    LOWEST_LEVEL,
    Band,
    EnvironmentRules,
    band_at,
    climate,
    environment_id,
)


class Tables(NamedTuple):
    bands: dict[str, Band]  # they need not cover every level
    warnings: list[str]


def _read_tables(path: Path) -> Tables:
    from sim.games.warzone.files.environments import read_tables

    return read_tables(path)


Place = Annotated[str, PlainValidator(id_or_file(_read_tables)), FileName]


def _holding(rules: EnvironmentRules, place: str) -> EnvironmentRules:
    if isinstance(place, Loaded):
        return EnvironmentRules.model_construct(environments={place: place.content.bands})
    return rules


def band_in(rules: EnvironmentRules, place: str, level: int) -> Band:
    try:
        return band_at(_holding(rules, place), place, level)
    except ValueError:
        raise InputError(
            later("{place} has no row for level {level}; add one.", place=place, level=level),
            "environment",
        ) from None


def climate_in(rules: EnvironmentRules, place: str, level: int) -> dict[str, Any]:
    return climate(_holding(rules, place), place, level)


def place_id(rules: EnvironmentRules, place: str, level: int, *others: str) -> str:
    """The proper id, or the file once it is known to have this level."""
    if not isinstance(place, Loaded):
        return environment_id(place, rules.environments, *others)
    band_in(rules, place, level)
    return place


def place_warnings(place: str) -> list[str]:
    warnings = place.content.warnings if isinstance(place, Loaded) else []
    return [later("{file}: {warning}", file=str(place), warning=said) for said in warnings]


def as_keys(file: Loaded[Tables], rules: EnvironmentRules) -> dict[str, Any]:
    """The keys that give the same tables without the file, so that they can be edited."""
    for level in range(LOWEST_LEVEL, HIGHEST_LEVEL + 1):
        band_in(rules, file, level)
    id_ = names.fold(Path(file).stem) or "own"
    while names.find(id_, [*rules.environments, "none"]):
        id_ = f"own_{id_}"
    return {"environment": id_} | {
        f"rules.environments.{id_}.{levels}.{part}": rows
        for levels, band in file.content.bands.items()
        for part, rows in vars(band).items()
    }
