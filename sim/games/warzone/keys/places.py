"""The key `environment`: the id of some tables, or a spreadsheet that holds a designer's own."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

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
from sim.games.warzone.keys.hazards import OwnHazard
from sim.games.warzone.keys.known_hazards import KnownHazards


@dataclass(frozen=True)
class Tables:
    bands: dict[str, Band]  # they need not cover every level
    hazards: dict[str, OwnHazard]  # the file's own, and the printed ones that it rewrites
    warnings: list[str]
    # Where it names each hazard that is not printed, since a study may be the one to define it.
    mentions: dict[str, str] = field(default_factory=dict, repr=False)


def _read_tables(path: Path) -> Tables:
    from sim.games.warzone.files import environments, saved_environments

    ending = path.suffix.lower()
    if ending == ".toml":
        return saved_environments.read_study(path)
    if ending in (".html", ".htm"):
        return saved_environments.read_page(path)
    return environments.read_tables(path)


_read_place = id_or_file(_read_tables)
Place = Annotated[str, PlainValidator(_read_place), FileName]
OptionalPlace = Annotated[
    str | None, PlainValidator(lambda own: None if own is None else _read_place(own)), FileName
]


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


def climate_in(experiment: Any) -> dict[str, Any]:
    """The values of a `Climate`."""
    rules, place, level = experiment.rules, experiment.environment, experiment.level
    if values := climate(_holding(rules, place), place, level):
        values["hazards"] = KnownHazards(experiment).by_face(band_in(rules, place, level))
    return values


def environment_laws(experiment: Any) -> dict[str, Any]:
    """The `Laws` of its environment: the tables, and the hazards that they name."""
    values = climate_in(experiment)
    scripts = KnownHazards(experiment).scripts(values.get("hazards", ()))
    return {"climate": values, "hazards": experiment.rules.hazards, "scripts": scripts}


def check_hazards(experiment: Any) -> None:
    """Refuse an unknown hazard, and a table whose hazards are too long to be played together."""
    known = KnownHazards(experiment)
    known.check()
    if known.rewritten:
        environment_laws(experiment)


def place_id(rules: EnvironmentRules, place: str, level: int, *others: str) -> str:
    """The proper id, or the file once it is known to have this level."""
    if not isinstance(place, Loaded):
        return environment_id(place, rules.environments, *others)
    band_in(rules, place, level)
    return place


def place_warnings(place: str | None) -> list[str]:
    warnings = place.content.warnings if isinstance(place, Loaded) else []
    return [later("{file}: {warning}", file=str(place), warning=said) for said in warnings]


def as_keys(file: Loaded[Tables], rules: EnvironmentRules) -> dict[str, Any]:
    """The keys that give the same tables without the file, so that they can be edited."""
    for level in range(LOWEST_LEVEL, HIGHEST_LEVEL + 1):
        band_in(rules, file, level)
    id_ = names.fold(Path(file).stem) or "own"
    while names.find(id_, [*rules.environments, "none"]):
        id_ = f"own_{id_}"
    studied = rules.hazards.model_extra  # type: ignore[attr-defined]
    hazards = {
        f"rules.hazards.{hazard}.{key}": value
        for hazard, own in file.content.hazards.items()
        if not names.find(hazard, studied)
        for key, value in own.model_dump(exclude_defaults=True).items()
    }
    return (
        {"environment": id_}
        | hazards
        | {
            f"rules.environments.{id_}.{levels}.{part}": rows
            for levels, band in file.content.bands.items()
            for part, rows in vars(band).items()
        }
    )
