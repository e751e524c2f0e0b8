"""What was read from the designer's files, and the tables that can be edited."""

import os
from collections.abc import Sequence
from functools import partial
from html import escape

from sim.core.experiments.experiment import Experiment
from sim.core.language import say
from sim.verbs.lab import controls, widgets
from sim.verbs.lab.controls import Control
from sim.verbs.lab.form import Chosen
from sim.verbs.lab.table_editor import TableEditor


class FilesPane:
    def __init__(self, chosen: Chosen) -> None:
        self._chosen = chosen
        self.editor = TableEditor()
        self.read = widgets.html("sim-read")
        self._heading = widgets.html("sim-heading")
        self.widget = widgets.box("sim-files", self.read, self._heading, self.editor.widget)

    def show(self, experiment: Experiment, offered: Sequence[Control]) -> None:
        parts, heading = [], ""
        for control in offered:
            if control.file is None:
                continue
            held = control.value
            label = next(said for said, own in control.entries if own == control.value)
            if control.file.shown and os.path.isfile(str(held)):  # noqa: PTH113 (never raises)
                title = escape(say("What was read from {file}", file=str(held)))
                parts.append(f"<h2>{title}</h2>{control.file.shown(experiment, str(held))}")
            if control.file.sheets and (sheets := control.file.sheets(experiment)):
                hint = say(
                    "Change a cell, then click outside it. The answer plays its level's row."
                )
                title = say("The tables: {name}", name=label)
                heading = f'<h2>{escape(title)}</h2><p class="note">{escape(hint)}</p>'
                check = controls.reader(experiment, control.key)
                self.editor.show(label, sheets, check, partial(self._chosen, control))
        if not heading:
            self.editor.hide()
        self.read.value, self._heading.value = "".join(parts), heading
