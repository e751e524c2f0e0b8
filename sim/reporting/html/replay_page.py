"""A replay as one HTML page."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.files import seals
from sim.reporting.html import markup
from sim.reporting.text import terminal

Events = Sequence[Mapping[str, Any]]
Viewer = Callable[[Any, Events], Markup]


def log(events: Events) -> Markup:
    top = min((event["depth"] for event in events), default=0)
    lines = [(event["depth"] - top, terminal.spelled(event["text"])) for event in events]
    return Markup(markup.document("log", log=lines))


def _viewer(name: str) -> Viewer:
    """What draws an experiment's events. One that has no viewer gets its plain log."""
    from sim.games.ombre import hexmap
    from sim.reporting.battle import battle_page

    viewers: dict[str, Viewer] = {
        "ombre": hexmap.campaign,
        "warzone": battle_page.battle,
        "mission": battle_page.battle,
    }
    return viewers.get(name, lambda experiment, events: log(events))


def checked(out: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a replay is a web page; give a name that ends in .html.", "out")
    return path


def save(
    path: Path, experiment: Experiment, events: Events, title: str, notes: Sequence[str]
) -> None:
    page = markup.document(
        "replay",
        title=title,
        signature="{}",
        settings=terminal.title(experiment),
        body=_viewer(experiment.name)(experiment, events),
        notes=notes,
    )
    seals.write(path, page)
