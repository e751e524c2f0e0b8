"""The column of sliders and menus. Beside one that takes a file are its template and its upload."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import ipywidgets as ui

from sim.core import language
from sim.core.experiments.experiment import Experiment
from sim.core.language import say
from sim.verbs.lab import controls, user_files, widgets
from sim.verbs.lab.controls import Control
from sim.verbs.lab.transfers import Downloads, Upload
from sim.verbs.starters import templates

Chosen = Callable[[Control, Any], None]


class Form:
    def __init__(self, chosen: Chosen, downloads: Downloads) -> None:
        self._chosen, self._downloads = chosen, downloads
        self._shape: object = None
        self._moving = False  # a control is being moved by the code, not by the designer
        self.inputs: dict[str, Any] = {}
        self.uploads: dict[str, Callable[[str, int, bytes], None]] = {}
        self.notices: dict[str, widgets.Notice] = {}
        self.widget = widgets.box("sim-form")

    def show(self, experiment: Experiment, offered: Sequence[Control]) -> None:
        """Controls are made anew only if they must be, since one of them is being held."""
        ticks = [own.entries for own in offered if isinstance(own.value, tuple)]
        shape = language.current(), experiment.name, [own.key for own in offered], ticks
        if shape != self._shape:
            self._shape, self.inputs = shape, {}
            self.widget.children = [
                widgets.box(
                    "sim-group",
                    *[widgets.text("sim-side", group, "h3")] * bool(group),
                    *(self._field(experiment, control) for control in own),
                )
                for group, own in groupby(offered, lambda control: control.group)
            ]
        self._moving = True
        try:
            for control in offered:
                _move(self.inputs[control.key], control)
        finally:
            self._moving = False

    def _field(self, experiment: Experiment, control: Control) -> Any:
        self.inputs[control.key] = made = _input(control)
        made.observe(widgets.in_this_language(partial(self._changed, control)), "value")
        hint = [widgets.text("sim-hint", control.hint)] if control.hint else []
        if control.file is None:
            return widgets.box("sim-field", made, *hint) if hint else made
        self.notices[control.key] = notice = widgets.Notice()
        endings, template = controls.endings(control.file), control.file.template

        def received(name: str, size: int, content: bytes) -> None:
            with notice.of_errors():
                check = controls.reader(experiment, control.key)
                kept = user_files.receive(name, size, content, endings, check)
                self._chosen(control, kept)
                notice.tell(say("Read, and kept in the folder as {file}.", file=kept))

        def give_template() -> None:
            file = Path(templates.usual_name(template))
            self._downloads.give(file.name, templates.content(template, file))

        self.uploads[control.key] = received
        links = widgets.box(
            "sim-links",
            Upload(say("Send my file"), endings, self.uploads[control.key]),
            widgets.button(say("Get a template"), give_template, "sim-link"),
        )
        return widgets.box("sim-file", made, *hint, links, notice.widget)

    def _changed(self, control: Control, change: Any) -> None:
        if not self._moving:
            if control.file:
                self.notices[control.key].tell("")
            self._chosen(control, change["new"])


def _input(control: Control) -> Any:
    held = {"description": control.label, "value": control.value}
    if isinstance(control.value, bool):
        return ui.Checkbox(indent=False, **held)
    if isinstance(control.value, tuple):
        return widgets.Ticks(control.label, control.entries, control.glosses)
    if control.counted:
        return widgets.Counted(control.label)
    if control.slides:
        return ui.SelectionSlider(options=control.entries, continuous_update=False, **held)
    return ui.Dropdown(options=control.entries, **held)


def _move(widget: Any, control: Control) -> None:
    if hasattr(widget, "options") and [*widget.options] != [*control.entries]:
        widget.options = control.entries
    if control.counted:
        widget.counted = control.counted
    widget.value = control.value
