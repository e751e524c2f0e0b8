"""`steps`: the printed hazards in the words of a hazard of one's own, to read and to copy."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.core import language
from sim.core.errors import InputError
from sim.core.files.seals import write_new
from sim.core.files.sheets import ENDINGS, book_bytes
from sim.core.language import later, names, say
from sim.core.version import __version__
from sim.games.warzone.experiments.hazard import Hazard
from sim.games.warzone.files import hazard_sheets
from sim.games.warzone.ids import Peril
from sim.games.warzone.keys.hazard_steps import FIELDS, Step, written_out
from sim.games.warzone.keys.hazards import STEPPED
from sim.games.warzone.keys.known_hazards import KnownHazards
from sim.reporting.results import saving
from sim.reporting.results.base import Answer
from sim.reporting.text import terminal

_CODED = [id_ for id_ in Peril.ids() if id_ not in STEPPED]


class Steps(Answer):
    """Printed hazards as steps. Each prints as a copy under a new name, to paste into a study."""

    def __init__(self, hazards: Mapping[str, Sequence[Step]]) -> None:
        self._hazards = hazards

    def to_dict(self) -> dict[str, Any]:
        hazards = {id_: [*map(written_out, own)] for id_, own in self._hazards.items()}
        return {"version": __version__, "hazards": hazards, "played_by_code": _CODED}

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the copies as a study (.toml) or on a sheet. It never replaces a file."""
        file = saving.destination(path, (saving.STUDY, *ENDINGS))
        if saving.ending(file) == saving.STUDY:
            first = f"my_{next(iter(self._hazards))}"
            content = f'experiment = "hazard"\nhazard = "{first}"\n\n{self._copies()}\n'.encode()
        else:
            copies = {_copy_name(id_): own for id_, own in self._hazards.items()}
            rows = hazard_sheets.sheet(copies, every_column=True)
            content = book_bytes(file, {say("sheet::Hazards"): rows}, language.french())
        write_new(file, content)
        return file

    def _copies(self) -> str:
        blocks = []
        for id_, steps in self._hazards.items():
            lines = [f"[rules.hazards.my_{id_}]", f'name = "{_copy_name(id_)}"', "steps = ["]
            blocks.append("\n".join([*lines, *(f"    {_inline(step)}," for step in steps), "]"]))
        return "\n\n".join(blocks)

    def __repr__(self) -> str:
        if len(self._hazards) < len(STEPPED):
            return self._copies()
        coded = [language.name(id_) for id_ in _CODED]
        note = say("The others have no steps, and only their numbers change: {coded}.", coded=coded)
        return f"{self._copies()}\n\n{terminal.wrap(note)}"


def _copy_name(id_: str) -> str:
    return f"{language.capital(language.name(id_))} bis"


def _inline(step: Step) -> str:
    pairs = (
        f"{names.fold(FIELDS[field]) if language.french() else field} = "
        f"{json.dumps(said, ensure_ascii=False)}"
        for field, said in written_out(step).items()
    )
    return f"{{ {', '.join(pairs)} }}"


def steps(
    *hazards: str, out: str | os.PathLike[str] | None = None, lang: str | None = None
) -> Steps:
    """The steps of these printed hazards, or of all. `out` writes a copy of them to edit."""
    with language.speaking(lang):
        known = KnownHazards(Hazard())
        found = Steps({id_: known.steps(id_) for id_ in [*map(_stepped, hazards)] or STEPPED})
        if out is not None:
            found.save(out)
        return found


def _stepped(typed: str) -> str:
    try:
        id_ = names.resolve(typed, Peril.ids())
    except ValueError as error:
        raise InputError(error) from None
    if id_ in _CODED:
        raise InputError(
            later(
                "{hazard} has no steps; change its numbers, which are the keys under "
                "rules.hazards.{hazard}.",
                hazard=id_,
            )
        )
    return id_


def command(request: Any) -> str:
    named = [own.strip() for word in request.words for own in word.split(",") if own.strip()]
    found = steps(*named, **request.options)
    if request.json:
        return json.dumps(found.to_dict())
    out = request.options.get("out")
    return say("Saved as {file}.", file=terminal.spelled(out)) if out else str(found)
