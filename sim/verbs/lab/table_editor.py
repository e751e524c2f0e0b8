"""Tables that are edited on the page. The edits go into a spreadsheet of the folder, which is then
read like any file of the designer's."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as ui

from sim.core import language
from sim.core.experiments.offers import Sheets
from sim.core.files.sheets import book_bytes
from sim.core.language import say
from sim.verbs.lab import user_files, widgets


class TableEditor:
    def __init__(self) -> None:
        self.cells: dict[str, list[list[Any]]] = {}
        self.notice = widgets.Notice()
        self.widget = widgets.box("sim-editor")
        self._shown: object = None
        self._draft: tuple[Path, bytes] | None = None  # the last file that it wrote, as written

    def show(
        self, name: str, sheets: Sheets, check: user_files.Check, use: Callable[[str], None]
    ) -> None:
        """`use` is given the name of each file that is written."""
        if self._shown == (name, language.current()):
            return  # what is being typed stays, even if it cannot be read yet
        self._shown, self._draft = (name, language.current()), None
        self.notice.tell("")

        def edited(_: object) -> None:
            with self.notice.of_errors():
                kept = self._write(name, check)
                use(kept)
                self.notice.tell(say("Your tables are kept in the folder as {file}.", file=kept))

        handler = widgets.in_this_language(edited)
        self.cells = {title: _cells(rows, handler) for title, rows in sheets.items()}
        grids = [
            ui.GridBox(
                [cell for row in rows for cell in row],
                layout={
                    "grid_template_columns": f"6em repeat({len(rows[0]) - 1}, minmax(10em, 1fr))"
                },
            ).add_class("sim-grid")
            for rows in self.cells.values()
        ]
        self.widget.children = [self.notice.widget, *grids]

    def hide(self) -> None:
        self._shown, self._draft, self.widget.children = None, None, []

    def freeze(self) -> None:
        """A pin or a saved study now names the last file, so the next edit must leave it be."""
        self._draft = self._draft and (self._draft[0], b"")

    def _write(self, name: str, check: user_files.Check) -> str:
        stem = Path(name).stem.partition(f" ({say('file name::edited')})")[0]
        wanted = user_files.plain_name(f"{stem} ({say('file name::edited')})", ".xlsx")
        sheets = {
            title: [[getattr(cell, "title", cell.value) for cell in row] for row in rows]
            for title, rows in self.cells.items()
        }
        content = book_bytes(wanted, sheets, language.french())
        kept = Path(user_files.keep(wanted, content, check))
        if self._draft and self._draft[0] != kept and _holds(*self._draft):
            kept = kept.replace(self._draft[0])
        self._draft, self._shown = (kept, content), (kept.name, language.current())
        return kept.name


def _holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


def _cells(rows: Any, edited: Callable[..., None]) -> list[list[Any]]:
    """The titles, the rows, and an empty row to add to."""
    titles, *body = (row for row in rows if row and not str(row[0]).startswith("#"))
    heads = [widgets.text("sim-title", title, "b") for title in titles]
    for head, title in zip(heads, titles, strict=True):
        head.title = title
    cells = [heads]
    for row in [*body, [""]]:
        texts = [str(own or "") for own in [*row, *[""] * len(titles)][: len(titles)]]
        look = {"rows": max(text.count("\n") + 1 for text in texts), "continuous_update": False}
        # On a phone the cells are stacked, each under the title of its column.
        titled = zip(texts, titles, strict=True)
        cells.append([ui.Textarea(text, description=title, **look) for text, title in titled])
        cells[-1][0].add_class("sim-first")
        for cell in cells[-1]:
            cell.observe(edited, "value")
    return cells
