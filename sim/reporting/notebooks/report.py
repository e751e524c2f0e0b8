"""Writing the notebooks as self-contained HTML pages, with an index."""

import html
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from nbformat import NotebookNode

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments import catalogue
from sim.core.files import seals
from sim.core.files.text import try_writing_in, unwritable
from sim.core.language import later, say
from sim.core.language import names as ids
from sim.reporting.html import markup
from sim.reporting.notebooks import execution

_INDEX = "index.html"
# Every page starts with what the index says of it, in a tag that was "sim-report" in release 0.1.
_SIGNATURE = re.compile(r'<meta name="sim-(?:summary|report)" content="([^"]*)">')
_PICTURE = re.compile(r'<img src="data:image/png;base64,([A-Za-z0-9+/=]+)" alt="([^"]*)"')
_HEAD_BYTES = 100_000
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def write_reports(names: Sequence[str], out: Path) -> Path:
    """Run these notebooks (all, if none is named) into `out`, and give the index's path."""
    known = execution.discover()
    try:
        chosen = {name: known[name] for name in [ids.resolve(n, known) for n in names] or known}
    except ValueError as error:
        raise InputError(later("report {cause}", cause=error)) from None
    out = Path(os.path.expanduser(out))  # noqa: PTH111 (takes any text without raising)
    prepare(out, [_INDEX, *(f"{name}.html" for name in chosen)])

    def write(name: str, notebook: NotebookNode) -> None:
        seals.write(out / f"{name}.html", _page(notebook))
        seals.write(out / _INDEX, _index(out))

    execution.execute({name: chosen[name] for name in sorted(chosen, key=_is_slow)}, write)
    return out / _INDEX


def _is_slow(name: str) -> bool:
    return any(game.reports.get(name) == "slow" for game in catalogue.games().values())


def prepare(out: Path, files: Sequence[str]) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        try_writing_in(out)
    except FileExistsError:
        raise InputError(later("{out} is a file; give --out a folder.", out=out), "out") from None
    except (OSError, ValueError) as error:
        raise unwritable(out, error) from None
    for name in files:
        seals.check(out / name)


def _signature(path: Path) -> dict[str, Any] | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            match = _SIGNATURE.search(file.read(_HEAD_BYTES).decode(errors="replace"))
        found = json.loads(html.unescape(match[1])) if match else None
    except (OSError, ValueError):
        return None
    return found if isinstance(found, dict) else None


def summary(notebook: NotebookNode) -> dict[str, Any]:
    """What the index and results/ say of an executed notebook."""
    title, lead = execution.title(notebook)
    found = {"title": title, "lead": lead, "findings": [], "basis": "", "assumptions": []}
    found["lang"] = language.current()
    for entry in execution.data(notebook):
        if "file" not in entry:
            found |= entry
    return found


def refresh_index(out: Path) -> None:
    """List a page that was written by itself, if its folder has an index."""
    if _signature(out / _INDEX) == {} and seals.is_unedited(out / _INDEX):
        seals.write(out / _INDEX, _index(out))


def _index(out: Path) -> str:
    signed = {path.name: _signature(path) for path in sorted(out.glob("*.html"))}
    reports: dict[str, dict[str, Any]] = {
        name: found | {"picture": _first_picture(out / name)}
        for name, found in signed.items()
        if found and "findings" in found
    }
    findings = [own for found in reports.values() for own in found["findings"]]
    by_game = {
        game.title: {
            file: reports.pop(file) for name in game.reports if (file := f"{name}.html") in reports
        }
        for game in catalogue.games().values()
    }
    sections = {say("Your own questions"): reports} | by_game
    return markup.document(
        "index",
        title=say("Reports"),
        signature="{}",
        sections=sections,
        findings=findings,
        prose=_prose,
    )


def _first_picture(page: Path) -> dict[str, str] | None:
    match = _PICTURE.search(page.read_text("utf-8", errors="replace"))
    return {"image": match[1], "title": html.unescape(match[2])} if match else None


def _prose(markdown: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(markdown))


def _page(notebook: NotebookNode) -> str:
    found = summary(notebook)
    blocks = _led_by_a_picture(list(_blocks(notebook)))
    return markup.document("page", title=found["title"], signature=json.dumps(found), blocks=blocks)


def _led_by_a_picture(blocks: list[Markup]) -> list[Markup]:
    """The first plot moves up, to just under the findings."""
    opening = next((n for n, own in enumerate(blocks) if 'class="findings"' in own), len(blocks))
    plots = (n for n in range(opening, len(blocks)) if blocks[n].startswith("<figure>"))
    if plot := next(plots, None):
        blocks.insert(opening + 1, blocks.pop(plot))
    return blocks


def _blocks(notebook: NotebookNode) -> Iterator[Markup]:
    """The prose and what the code showed. Only a notebook that teaches shows the code itself."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            yield Markup(_MARKDOWN.render(cell.source))
        elif notebook.metadata.get("sim", {}).get("shows_code"):
            yield Markup('<pre class="code">{}</pre>').format(cell.source)
        for output in cell.get("outputs", ()):
            shown = output.get("data", {})
            if "text/html" in shown:
                yield Markup(shown["text/html"])
            elif "image/png" in shown:
                yield markup.part("plot", image=shown["image/png"], title=say("Plot"), caption="")
            elif "text/markdown" in shown:
                yield Markup(_MARKDOWN.render(shown["text/markdown"]))
            elif "text/plain" in shown:
                yield Markup("<pre>{}</pre>").format(shown["text/plain"])
