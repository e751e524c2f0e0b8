"""A designer's own armies, for the report of a study: its readers do not have the files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from markupsafe import Markup

from sim.core.experiments import catalogue, keys
from sim.core.experiments.file_keys import Loaded
from sim.core.experiments.study import Study
from sim.core.language import say
from sim.reporting.html import display
from sim.reporting.results.army import Army


def sections(studies: Iterable[Study]) -> list[dict[str, Any]]:
    """One section with every army file of these studies, or none."""
    readers: dict[str, Any] = {}
    for study in studies:
        game = catalogue.game_of(study.base.name)
        named = [key for key in (*study.values, *study.sweep) if key.endswith(".army")]
        if not (named and game and game.army_reader):
            continue
        for cell in study.cells(repeats=True):
            values = (keys.value_of(cell.experiment, key) for key in named)
            files = [str(own) for own in values if isinstance(own, Loaded)]
            readers |= dict.fromkeys(files, game.load(game.army_reader))
    armies = (Army(file, read(Path(file).expanduser())) for file, read in readers.items())
    blocks = [*map(display.army, armies)]
    notes = Markup('<p class="note">{}</p>').format(
        say(
            "As written in their files. A side that is given points buys more of its list, or less."
        )
    )
    section = {"title": say("The armies"), "notes": notes, "setting": "", "blocks": blocks}
    return [section] if blocks else []
