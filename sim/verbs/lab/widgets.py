"""The plain widgets that the page is made of. `page.css` lays them out, by their classes."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from html import escape
from typing import Any

import ipywidgets as ui
import traitlets
from markupsafe import Markup

from sim.core import language
from sim.core.errors import InputError
from sim.core.language import capital, say, translated
from sim.reporting.html import display, markup
from sim.reporting.text import phrases


def box(kind: str, *children: Any) -> Any:
    return ui.Box(children).add_class(kind)


class Page(ui.Box):  # type: ignore[misc]
    def __repr__(self) -> str:
        """What a notebook that is saved or exported holds in its place."""
        return say("Run this cell to get the page. Its “Save as” buttons keep an answer.")


def html(kind: str, content: str = "") -> Any:
    return ui.HTML(content).add_class("sim").add_class(kind)


def styled(css: str) -> str:
    """With the look that results have in a notebook."""
    return display.in_a_notebook(Markup(f"<style>{css}</style>"))


def text(kind: str, words: str, tag: str = "p") -> Any:
    return html(kind, f"<{tag}>{escape(words)}</{tag}>")


def button(label: str, pressed: Callable[[], None], kind: str = "sim-button") -> Any:
    made = ui.Button(description=label).add_class(kind)
    made.on_click(in_this_language(lambda _: pressed()))
    return made


def in_this_language(handler: Callable[..., None]) -> Callable[..., None]:
    """A widget's handler speaks the language in which the widget was made."""
    context = copy_context()
    return lambda *given: context.copy().run(handler, *given)


def in_words(error: InputError, named: bool) -> str:
    """The page shows no key, so its errors do not. Beside its control, one need not be `named`."""
    key, cause = re.escape(error.key or ""), error.said
    if not key or not (opening := re.match(rf"{key}\s?: ", cause)):
        return cause
    words, cause = phrases.key_name(error.key or ""), cause[opening.end() :]
    if language.french() and words != error.key:
        cause = re.sub(rf"(?<= ){key}(?= )", lambda _: say("“{words}”", words=words), cause)
    return say("{label}: {said}", label=capital(words), said=cause) if named else cause


class Notice:
    """A line beside a control, for what went wrong there or what was done."""

    def __init__(self) -> None:
        self.widget = html("sim-notice")

    def tell(self, said: str, role: str = "status") -> None:
        self.widget.value = said and f'<p role="{role}">{markup.coded(said)}</p>'

    @contextmanager
    def of_errors(self) -> Iterator[None]:
        self.tell("")
        try:
            yield
        except InputError as error:
            self.tell(in_words(error, named=False), "alert")


class Ticks(ui.Box):  # type: ignore[misc]
    """A box to tick for each entry. Its `value` holds those that are ticked."""

    value = traitlets.Tuple()

    def __init__(
        self, label: str, entries: Sequence[tuple[str, Any]], glosses: Mapping[str, str]
    ) -> None:
        self._boxes = {own: ui.Checkbox(description=said, indent=False) for said, own in entries}
        rows = [text("sim-side", label, "h3")]
        for entry, own in self._boxes.items():
            rows += [own, text("sim-hint", translated(glosses.get(entry, "")))]
        super().__init__(rows)
        self.add_class("sim-ticks")
        for entry, own in self._boxes.items():
            own.observe(partial(self._ticked, entry), "value")

    def _ticked(self, entry: Any, change: Any) -> None:
        self.value = tuple(
            own for own in self._boxes if (change["new"] if own == entry else own in self.value)
        )

    @traitlets.observe("value")
    def _tick(self, _: object) -> None:
        for entry, own in self._boxes.items():
            own.value = entry in self.value


class Counted(ui.Box):  # type: ignore[misc]
    """A menu, with a number before those of its entries that are `counted`: "5 trooper"."""

    value = traitlets.Unicode()
    options = traitlets.List[tuple[str, str]]()

    def __init__(self, label: str) -> None:
        self.counted: Sequence[str] = ()
        self._count, self._menu = ui.BoundedIntText(5, min=1, max=100), ui.Dropdown()
        self._showing = False
        super().__init__([text("sim-label", label, "b"), self._count, self._menu])
        self.add_class("sim-counted")
        for own in (self._count, self._menu):
            own.observe(self._picked, "value")

    def _picked(self, _: object) -> None:
        if not self._showing:
            entry = self._menu.value
            self.value = f"{self._count.value} {entry}" if entry in self.counted else entry

    @traitlets.observe("value", "options")
    def _show(self, _: object) -> None:
        parts = re.fullmatch(r"(\d+) (.+)", self.value)
        count, entry = parts.groups() if parts and parts[2] in self.counted else (None, self.value)
        known = any(own == entry for _, own in self.options)
        self._showing = True
        self._menu.options = self.options if known else [(entry, entry), *self.options]
        self._menu.value, self._count.disabled = entry, count is None
        self._count.value = int(count or self._count.value)
        self._showing = False
