"""A replay as one HTML page."""

import os
from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup

from sim.core.errors import InputError
from sim.core.experiments import catalogue
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.offers import Events, Viewer
from sim.core.language import later
from sim.reporting.html import markup
from sim.reporting.text import phrases, terminal


def log(events: Events) -> Markup:
    top = min((event["depth"] for event in events), default=0)
    lines = [(event["depth"] - top, terminal.spelled(event["text"])) for event in events]
    return Markup(markup.document("log", log=lines))


def viewer(experiment: Experiment) -> Viewer:
    """The one that its game offers, or else its plain log."""
    offered = catalogue.offers("viewers").get(experiment.name)
    return offered.load() if offered else Viewer(lambda _, events: log(events))


def checked(out: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            later("{path}: a replay is a web page; give a name that ends in .html.", path=path),
            "out",
        )
    return path


def said_by(events: Events, kind: str) -> str:
    """The events of one kind, as a paragraph."""
    return " ".join(f"{terminal.spelled(own['text'])}." for own in events if own["event"] == kind)


def ending(events: Events) -> str:
    return said_by(events, "reason") or said_by(events, "result")


def page(
    experiment: Experiment, events: Events, outcome: str, chosen: str, notes: Sequence[str]
) -> str:
    return markup.document(
        "replay",
        title=phrases.title(experiment),
        signature="{}",
        name=experiment.name,
        ending=outcome,
        body=Markup(viewer(experiment).page(experiment, events)),
        chosen=chosen,
        notes=notes,
    )
