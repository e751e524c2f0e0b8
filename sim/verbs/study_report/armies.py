"""A designer's own armies, for the report of a study: its readers do not have the files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from markupsafe import Markup

from sim.core.experiments import keys
from sim.core.experiments.file_keys import Loaded
from sim.core.experiments.study import Study
from sim.core.language import say
from sim.games.magamance.files import assembly
from sim.games.magamance.lists import ArmyFile
from sim.games.warzone.files.listing import listing
from sim.reporting.html import display
from sim.reporting.results.army import Army
from sim.tabletop.armies.listing import Listing


def sections(studies: Iterable[Study]) -> list[dict[str, Any]]:
    """One section with every army file of these studies, or none."""
    files: dict[str, Loaded[Any]] = {}
    for study in studies:
        named = [key for key in (*study.values, *study.sweep) if key.endswith(".army")]
        for cell in study.cells(repeats=True) if named else ():
            values = (keys.value_of(cell.experiment, key) for key in named)
            files |= {str(own): own for own in values if isinstance(own, Loaded)}
    blocks = [display.army(Army(name, _listing(file))) for name, file in files.items()]
    notes = Markup('<p class="note">{}</p>').format(
        say(
            "As written in their files. A side that is given points buys more of its list, or less."
        )
    )
    section = {"title": say("The armies"), "notes": notes, "setting": "", "blocks": blocks}
    return [section] if blocks else []


def _listing(file: Loaded[Any]) -> Listing:
    path = Path(file).expanduser()
    return assembly.read(path).listing if isinstance(file, ArmyFile) else listing(path)
