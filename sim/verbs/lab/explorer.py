"""Sliders and menus over a plot that follows them.

The dice are rolled on a thread of their own, so that the controls never freeze, and a run that a
later change has made pointless is dropped.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape
from itertools import groupby
from typing import Any

import ipywidgets as ui

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments.options import Options
from sim.core.experiments.study import Study, open_study
from sim.core.language import later, say, translated
from sim.core.running.work import Status
from sim.reporting.text.amount import Amount
from sim.reporting.text.progress import compiling_line
from sim.verbs.lab import preview
from sim.verbs.lab.controls import UNSET, Control, controls, panels, resets_sides

# Seconds of rolling before each drawing: a first look comes at once, and a sharper one follows.
_USUAL, _THOROUGH = (0.35, 3), (20,)
_ROW = {"flex_flow": "row wrap", "align_items": "center"}


class _OvertakenError(Exception):
    """The settings changed again."""


class Explorer:
    def __init__(self, own: Study | None, seed: int) -> None:
        if own and own.base.name not in panels():
            raise InputError(
                later(
                    "explore has sliders for {choices}, not {base}.",
                    choices=", ".join(panels()),
                    base=own.base.name,
                )
            )
        self._own = own and own.override(own.cells(repeats=True)[0].swept, None)
        self._plan = replace(
            Options(seed=seed).plan(1, own.options if own else None), precision=None
        )
        self._lang = language.current()
        self._game = own.base.name if own else next(iter(panels()))
        self._changes: dict[str, Any] = {}
        self._drawn: tuple[Study, Mapping[str, Amount]] | None = None
        self._before: Mapping[str, Amount] = {}
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="sim-lab")
        self._asked = 0
        self._shape: object = None
        self._setting = False  # a control is being moved by the code, not by the designer
        self.inputs: dict[str, Any] = {}
        self.status, self.page = ui.HTML(), ui.HTML()
        self._form = ui.VBox()
        self.widget = ui.VBox([self._form, self.status, self.page])
        self.drawing: Future[None] = self._refresh()

    def _study(self) -> Study:
        return (self._own or open_study(self._game)).override(self._changes, None)

    def _choose(self, key: str, change: Mapping[str, Any]) -> None:
        if self._setting:
            return
        if key == "lang":
            self._lang = change["new"]
        elif key == "game":
            self._game, self._changes = change["new"], {}
        else:
            if resets_sides(self._game, key):
                self._changes = {k: own for k, own in self._changes.items() if "." not in k}
            self._changes[key] = None if change["new"] == UNSET else change["new"]
            if self._changes[key] is None and not (self._own and key in self._own.values):
                del self._changes[key]
        self.drawing = self._refresh()

    def _roll_more(self, _: object) -> None:
        self.drawing = self._refresh(_THOROUGH)

    def _refresh(self, spells: Sequence[float] = _USUAL) -> "Future[None]":
        self._asked += 1
        study = self._study()
        # If it cannot be played, drawing says why, and the controls stay, to be moved back.
        with language.speaking(self._lang), suppress(InputError):
            self._lay_out(controls(study.cells()[0].experiment))
        return self._worker.submit(self._draw, study, spells, self._asked)

    def _lay_out(self, offered: list[Control]) -> None:
        """Controls are made anew only if they must be, since one of them is being held."""
        shape = self._lang, self._game, [control.key for control in offered]
        if shape != self._shape:
            self._shape, self.inputs = shape, {}
            rows = [self._top()]
            for group, own in groupby(offered, lambda control: control.group):
                heading = [ui.HTML(f"<b>{escape(group)}</b>", layout={"width": "6em"})] * bool(
                    group
                )
                rows.append(ui.Box([*heading, *map(self._input, own)], layout=_ROW))
            self._form.children = rows
        self._setting = True
        try:
            for control in offered:
                widget = self.inputs[control.key]
                if (
                    not isinstance(control.value, bool)
                    and control.value not in dict(widget.options).values()
                ):
                    widget.options = _options(control)
                widget.value = control.value
        finally:
            self._setting = False

    def _top(self) -> Any:
        games = [(translated(panel.title), game) for game, panel in panels().items()]
        languages = [("English", "en"), ("Français", "fr")]
        more = ui.Button(description=say("Roll more dice"), layout={"width": "auto"})
        more.on_click(self._roll_more)
        self.inputs["more"] = more
        game = ui.Dropdown(options=games, value=self._game, disabled=self._own is not None)
        lang = ui.Dropdown(options=languages, value=self._lang, layout={"width": "8em"})
        return ui.Box([self._watched("game", game), self._watched("lang", lang), more], layout=_ROW)

    def _input(self, control: Control) -> Any:
        look = {"description": control.label, "style": {"description_width": "initial"}}
        look |= {"value": control.value, "layout": {"width": "auto", "margin": "2px 18px 2px 2px"}}
        if isinstance(control.value, bool):
            return self._watched(control.key, ui.Checkbox(indent=False, **look))
        make: Callable[..., Any] = ui.Dropdown
        if control.slides:
            make = partial(ui.SelectionSlider, continuous_update=False)
            look["layout"] = {"width": "26em"}
        return self._watched(control.key, make(options=_options(control), **look))

    def _watched(self, key: str, widget: Any) -> Any:
        widget.observe(partial(self._choose, key), "value")
        self.inputs[key] = widget
        return widget

    def _draw(self, study: Study, spells: Sequence[float], number: int) -> None:
        def watch(status: Status) -> None:
            if number != self._asked:
                raise _OvertakenError
            if status.compiling:
                self._tell(compiling_line(status.compiling))
            else:
                self._tell(say("Rolling the dice…"))

        with language.speaking(self._lang):
            try:
                for seconds in spells:
                    watch(Status(0, 0))
                    self._show(study, preview.roll(study, self._plan, seconds, watch))
                self._tell("")
            except _OvertakenError:
                pass
            except InputError as error:
                self.page.value = ""
                self._tell(say("These settings cannot be played: {why}", why=error))
            except Exception as error:  # a thread's error would otherwise go unseen
                self.page.value = ""
                self._tell(repr(error))
                raise

    def _show(self, study: Study, result: Any) -> None:
        if self._drawn and self._drawn[0].values != study.values:
            self._before = self._drawn[1]
        if self._drawn and self._drawn[0].base.name != study.base.name:
            self._before = {}
        drawn = preview.preview(study, result, self._before)
        self._drawn, self.page.value = (study, drawn.figures), drawn.html

    def _tell(self, said: str) -> None:
        self.status.value = f"<i>{escape(said)}</i>&nbsp;"


def _options(control: Control) -> list[tuple[str, Any]]:
    return [(control.shown(value), value) for value in control.values]
