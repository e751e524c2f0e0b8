"""An environment that a study holds, or a page that `curve` wrote, for use by any experiment."""

import json
import re
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments.file_keys import Loaded
from sim.core.experiments.study import open_study
from sim.core.files.text import read_text
from sim.core.language import later, placed
from sim.games.warzone.keys.environments import Band, unprinted
from sim.games.warzone.keys.hazard_steps import written_out
from sim.games.warzone.keys.hazards import STEPPED, OwnHazard
from sim.games.warzone.keys.known_hazards import KnownHazards
from sim.games.warzone.keys.places import Tables

_IN_A_PAGE = re.compile(r'<script type="application/json" id="environment">([^<]*)</script>')
_opening: ContextVar[tuple[Path, ...]] = ContextVar("opening", default=())


def tables_of(experiment: Any) -> Tables:
    """Its environment, with the hazards that a designer wrote or whose numbers were changed."""
    place, known = experiment.environment, KnownHazards(experiment)
    environments = getattr(experiment.rules, "environments", {})
    bands = place.content.bands if isinstance(place, Loaded) else environments.get(place, {})
    changed = [key for key in experiment.departures() if key.startswith("rules.")]
    rewritten = {key.split(".")[2] for key in changed if key.startswith("rules.hazards.")}
    hazards = dict(place.content.hazards if isinstance(place, Loaded) else {}) | known.own
    with language.speaking("en"):
        for id_ in (own for own in STEPPED if own in rewritten):
            hazards[id_] = OwnHazard(steps=tuple(map(written_out, known.steps(id_))))
    carried = ("rules.environments.", *(f"rules.hazards.{id_}." for id_ in hazards))
    warnings = [
        later("{key} is no part of an environment; set it again where you use this file.", key=key)
        for key in changed
        if key.startswith(("rules.hazards.", "rules.penalties.")) and not key.startswith(carried)
    ]
    return Tables(dict(bands), hazards, warnings)


def read_study(path: Path) -> Tables:
    if path.resolve() in _opening.get():
        raise InputError(placed(path, later("a study cannot be its own environment.")))
    token = _opening.set((*_opening.get(), path.resolve()))
    try:
        study = open_study(path)
        if "environment" in study.sweep:
            raise InputError(placed(path, later("it sweeps several environments; keep one.")))
        experiment = study.cells()[0].experiment
    finally:
        _opening.reset(token)
    if not hasattr(getattr(experiment, "rules", None), "hazards"):
        cause = later(
            "{experiment} has no environment; name another file.", experiment=experiment.name
        )
        raise InputError(placed(path, cause))
    return tables_of(experiment)


def for_a_page(tables: Tables) -> dict[str, Any]:
    """What a page must hold, as JSON, to be read back."""
    return {
        "bands": {levels: band.model_dump() for levels, band in tables.bands.items()},
        "hazards": {id_: own.model_dump(exclude_none=True) for id_, own in tables.hazards.items()},
    }


def read_page(path: Path) -> Tables:
    found = _IN_A_PAGE.search(read_text(path))
    try:
        held = json.loads(found[1] if found else "")
        bands = TypeAdapter(dict[str, Band]).validate_python(held["bands"])
        hazards = TypeAdapter(dict[str, OwnHazard]).validate_python(held["hazards"])
    except (ValueError, LookupError, TypeError, RecursionError):
        cause = later("this page holds no environment; name one that `sim curve` wrote.")
        raise InputError(placed(path, cause)) from None
    mentions = {own: str(path) for band in bands.values() for _, own in unprinted(band.hazards)}
    return Tables(bands, hazards, [], mentions)
