"""Any result as HTML: what it prints, with real tables, and its plot."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import dropwhile
from typing import TYPE_CHECKING, Any

from markupsafe import Markup
from matplotlib.figure import Figure

from sim.core.language import say
from sim.reporting.charts import style
from sim.reporting.html import markup, replay_page
from sim.reporting.text import terminal
from sim.reporting.text.layout import Code, Table
from sim.reporting.text.narration import told
from sim.tabletop.armies.listing import Columns

if TYPE_CHECKING:
    from sim.reporting.results.army import Army
    from sim.reporting.results.base import Measured
    from sim.reporting.results.replay import Replay

_SHORT_LOG = 60  # events; a longer log starts folded


def in_a_notebook(*blocks: Markup) -> str:
    return markup.document("in_notebook", blocks=blocks)


def result(shown: Measured) -> str:
    plot = picture(shown.plot())
    title, *parts, foot = _parts(shown)
    heading = Markup("<p><strong>{}</strong></p>").format(title)
    return in_a_notebook(heading, *map(block, parts), plot, block(foot, "note"))


def page(shown: Measured) -> str:
    """A file of its own, under the heading of its plot."""
    figure = shown.plot()
    settings, lead, *parts, foot = _parts(shown)
    blocks = [block(settings, "note"), block(lead, "finding"), picture(figure)]
    blocks += [*map(block, parts), block(foot, "note")]
    return markup.document("result", title=str(figure.get_label()), signature="", blocks=blocks)


def body(shown: Measured) -> Markup:
    """For a report, which has a title and a foot of its own. All but the first table is folded."""
    first, rest, foot = details(shown)
    folded = _folded(say("More detail"), *map(block, rest), block(foot, "note"))
    return Markup("").join([*map(block, first), folded])


def details(shown: Measured) -> tuple[list[str], list[str], str]:
    """What a result prints besides its title and its finding: down to its first table, the rest,
    and what it rests on."""
    _, *parts, foot = _parts(shown)
    finding = " ".join(getattr(shown, "sentences", ())).split()
    parts = [part for part in parts if part.split() != finding]
    first = next((n + 1 for n, part in enumerate(parts) if isinstance(part, Table)), len(parts))
    return parts[:first], parts[first:], foot


def player(replay: Replay) -> Markup:
    """Its own page, in a frame that takes that page's height and keeps its script apart."""
    frame = '<iframe title="{}" srcdoc="{}" style="border: 0; height: 900px; width: 100%"></iframe>'
    return Markup(frame).format(say("The game, to watch"), replay._page())


def game(replay: Replay, command: str = "", short: int = _SHORT_LOG) -> Markup:
    """Its player if it has one, or else its log. With a `command`, it is part of a report."""
    events, viewer = told(replay.events), replay_page.viewer(replay._experiment)
    watch = Markup('<p class="note">{} <code>{} --out game.html</code></p>').format(
        say("To see it on a page of its own:"), command
    )
    chosen = block(replay._chosen(), "note") if replay._chosen() else Markup()
    if viewer.pictures is None:
        # With no drawing, where the table and its figures lie tells nothing.
        log = replay_page.log([*dropwhile(lambda own: "x" in own or "along_x" in own, events)])
        if len(events) > short:
            log = _folded(say("The whole game: {n:,} events", n=len(events)), log)
        basis = block(" ".join(replay._basis()), "note")
        ending = Markup("<p><strong>{}</strong></p>").format(replay._outcome())
        return ending + chosen + log + basis + watch * bool(command)
    if not command:
        return chosen + player(replay)
    on_paper = block(replay_page.ending(events)) + Markup(viewer.pictures(replay))
    return (
        chosen + player(replay) + Markup('<div class="on-paper">{}</div>').format(on_paper) + watch
    )


def army(shown: Army) -> Markup:
    """Its units, with its profiles and weapons folded."""
    details = [_listed(columns) for columns in shown._listing.tables()]
    return _listed(shown._units(), shown._heading()) + _folded(say("More detail"), *details)


def notes(said: Iterable[str]) -> Markup:
    return Markup("").join(block(own, "note") for own in said)


def _listed(columns: Columns, caption: str = "") -> Markup:
    rows = zip(*columns.values(), strict=True)
    return markup.part(
        "table",
        caption=terminal.spelled(caption),
        titles=list(columns),
        numeric=[0 < place < len(columns) - 1 for place in range(len(columns))],
        # A figure is indented under its unit, and HTML would drop plain spaces.
        rows=[[re.sub("^  ", "\u2003", terminal.spelled(cell)) for cell in row] for row in rows],
        note="",
    )


def picture(figure: Figure, dpi: int = style.RC["savefig.dpi"]) -> Markup:
    image = markup.encoded(style.png(figure, dpi))
    return markup.part("plot", image=image, title=str(figure.get_label()), caption="")


def _parts(shown: Measured) -> list[str]:
    printed: Any = shown.__repr__()
    return list(printed.parts)


def _folded(summary: str, *blocks: Markup) -> Markup:
    return Markup("<details><summary>{}</summary>{}</details>").format(
        summary, Markup("").join(blocks)
    )


def block(part: str, kind: str = "") -> Markup:
    if isinstance(part, Table):
        return markup.part(
            "table",
            caption="",
            titles=[title.partition("\n")[0] for title in part.columns],
            numeric=[place >= part.left for place in range(len(part.columns))],
            rows=[row for row in zip(*part.columns.values(), strict=True) if any(row)],
            note="",
        )
    if isinstance(part, Code):
        said, _, code = part.partition("\n")
        return block(said) + Markup('<pre class="scroll">{}</pre>').format(code)
    lines = re.split(r"\n(?=- )", part)  # the others were only wrapped
    return Markup('<p class="{}">{}</p>').format(
        kind, Markup("<br>").join(map(markup.coded, lines))
    )
