"""A battle's table as matplotlib figures, for notebooks."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Ellipse, Patch, Polygon, Rectangle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.textpath import TextPath

from sim.core.experiments.offers import Events
from sim.core.language import say
from sim.reporting.battle import looks, scenery
from sim.reporting.battle.board import Board, Thing
from sim.reporting.battle.words import named, state
from sim.reporting.charts import style
from sim.reporting.text import terminal
from sim.reporting.text.wording import label

if TYPE_CHECKING:
    from sim.reporting.results.replay import Replay

_GOLD, _RED = "#ffd60a", "#c1121f"
_FLAT = (1.1, 0.5)  # how a base is stretched when its figure is down


def _sign(text: str) -> Path:
    """A character as a marker. The charts' style would show "$?$" as it is typed."""
    glyph = TextPath((0, 0), text)
    return Path(np.subtract(glyph.vertices, glyph.get_extents().get_points().mean(0)), glyph.codes)


_MARKERS: dict[str, tuple[str, str, int]] = {
    "token": ("H", _GOLD, 4),
    "carrying": ("H", _GOLD, 4),
    "wounded": ("o", _RED, 2),
    "held": ("#", style.INK, 4),
}
_OBJECTIVE: dict[str, Any] = {
    "fill": False,
    "edgecolor": _GOLD,
    "linewidth": 1.5,
    "path_effects": [withStroke(linewidth=2.5, foreground=style.INK)],  # gold vanishes in grey
}
_SQUARE = 3  # the side of one cell of a map of deaths

Legend = dict[str, Artist]


def until(events: Events, turn: int) -> Events:
    """The events up to the end of a turn. Turn 0 is the set-up."""
    starts = [number for number, event in enumerate(events) if event["event"] == "turn"]
    return events[: starts[turn]] if turn < len(starts) else events


@style.applied()
def stills(replay: Replay, turns: Sequence[int], title: str) -> style.Canvas:
    """The table at the end of each of these turns, with that turn's moves."""
    across = min(len(turns), 2)
    down = -(-len(turns) // across)
    note = say(
        "One game: trial {trial} of seed {seed}. Lines are that turn's moves.",
        trial=replay.trial,
        seed=replay.seed,
    )
    if replay.to_dict()["stand_ins"]:
        note += " " + say("Rests on stand-ins.")
    boards = [Board(until(replay.events, turn)) for turn in turns]
    legend = {name: key for board in boards for name, key in _legend(board).items()}
    width, depth = boards[0].size
    figure = style.canvas(down * (6.5 / across * depth / width + 0.3), title, note, legend)
    for place, (turn, board) in enumerate(zip(turns, boards, strict=True), 1):
        axes = figure.add_subplot(down, across, place)
        draw(axes, board, since=len(until(replay.events, turn - 1)) if turn else len(board.changes))
        axes.set_title(say("End of turn {turn}", turn=turn) if turn else say("Set-up"))
    return figure


def draw(axes: Axes, board: Board, since: int) -> None:
    """Everything on the table, and the moves made from event `since` on."""
    for piece in board.having(what="terrain"):
        axes.add_patch(_box(piece, **_ground(piece["name"]), fill=not piece.get("open")))
    _outline(axes, board)
    for mark in (mark for number, mark in board.marks.items() if number >= since):
        if mark["what"] == "move":
            line = [mark["x"], mark["to_x"]], [mark["y"], mark["to_y"]]
            axes.plot(*line, color=looks.side(mark["side"]).ink, linewidth=0.4, alpha=0.6)
    for figure in fallen(board):
        ink = looks.side(figure["side"]).ink
        axes.plot(figure["x"], figure["y"], "x", color=ink, markersize=3, markeredgewidth=0.6)
    for figure in board.having(what="figure"):
        axes.add_patch(_base(figure))
    for name, thing in _markers(board):
        shift = 0.4 * (name in ("carrying", "wounded"))
        axes.plot(thing["x"] + shift, thing["y"] - shift, **_marker(name), zorder=4, clip_on=False)
    for haze in _hazes(board, since):
        axes.add_patch(Circle((haze["x"], haze["y"]), haze["w"] / 2, **_haze(haze)))


def _hazes(board: Board, since: int) -> list[Thing]:
    """Those that are there, and those that came and went from that event on."""
    touched = {number for changes in board.changes[since:] for number in changes}
    hazy = {what for what, prop in scenery.props().items() if prop.haze}
    seen = (own for own in board.things if not own["gone"] or own["number"] in touched)
    return [own for own in seen if own["what"] in hazy]


def _haze(thing: Thing) -> dict[str, Any]:
    fill, ink = scenery.props()[thing["what"]].haze or ("none", "none")
    return {"facecolor": (fill, 0.35), "edgecolor": ink, "linestyle": ":"}


def fallen(board: Board) -> list[Thing]:
    return [thing for thing in board.things if thing["gone"] == "killed"]


def distance(thing: Thing, areas: Sequence[Thing]) -> float:
    """To the nearest of these areas, or 0 inside one."""
    gaps = (
        (abs(thing["x"] - area["x"]) - area["w"] / 2, abs(thing["y"] - area["y"]) - area["h"] / 2)
        for area in areas
    )
    return min(math.hypot(max(dx, 0), max(dy, 0)) for dx, dy in gaps)


@style.applied()
def deaths(games: Mapping[str, Sequence[Board]], title: str, note: str) -> style.Canvas:
    """A panel for each set of games on like tables, shaded by how many figures fell there."""
    across = min(len(games), 3)
    down = -(-len(games) // across)
    figure = style.canvas(down * (6.5 / across + 0.3), title, note)
    for place, (name, boards) in enumerate(games.items(), 1):
        axes, (width, depth) = figure.add_subplot(down, across, place), boards[0].size
        dead = [thing for board in boards for thing in fallen(board)]
        edges = [np.linspace(-s / 2, s / 2, math.ceil(s / _SQUARE) + 1) for s in (width, depth)]
        counts = np.histogram2d([t["x"] for t in dead], [t["y"] for t in dead], edges)[0]
        axes.pcolormesh(*edges, counts.T, cmap=style.SHADES, vmin=0, vmax=counts.max() or 1)
        _outline(axes, boards[0])
        axes.set_title(terminal.spelled(name))
    return figure


def _outline(axes: Axes, board: Board) -> None:
    """The table's edge, its zones and its objective."""
    for zone in board.having(what="zone"):
        ink = looks.side(zone["side"]).ink
        axes.add_patch(_box(zone, fill=False, edgecolor=ink, linestyle="--", linewidth=0.8))
    for area in board.having(what="objective"):
        axes.add_patch(_box(area, **_OBJECTIVE))
    width, depth = board.size
    axes.set(xlim=(-width / 2, width / 2), ylim=(-depth / 2, depth / 2), xticks=[], yticks=[])
    axes.set(aspect="equal", facecolor=looks.TABLE)
    axes.spines[:].set_visible(True)


def _box(area: Thing, **look: Any) -> Rectangle:
    corner = area["x"] - area["w"] / 2, area["y"] - area["h"] / 2
    return Rectangle(corner, area["w"], area["h"], **look)


def _ground(kind: str) -> dict[str, Any]:
    fill, ink, hatch = looks.ground(kind)
    return {"facecolor": fill, "edgecolor": ink, "hatch": 3 * hatch, "linewidth": 0.4}


def _base(figure: Thing) -> Patch:
    side, centre = looks.side(figure["side"]), (figure["x"], figure["y"])
    size = np.multiply(_FLAT if figure.get("down") else (1, 1), figure.get("size", 1))
    corners = np.multiply(side.outline or [(0, 0)], size) + centre
    base = Polygon(corners) if side.outline else Ellipse(centre, *size)
    base.set(facecolor=side.fill, edgecolor=style.INK, linewidth=0.4, zorder=3)
    base.set_alpha(0.5 if figure.get("hidden") else 1)
    return base


def _marker_looks() -> dict[str, tuple[str, str, int]]:
    return {what: own.marker for what, own in scenery.props().items() if own.marker} | _MARKERS


def _markers(board: Board) -> list[tuple[str, Thing]]:
    there = [t for t in board.having() if not t.get("open")]
    return [
        (name, t) for name in _marker_looks() for t in there if t["what"] == name or t.get(name)
    ]


def _marker(name: str) -> dict[str, Any]:
    shape, colour, size = _marker_looks()[name]
    marker = shape if shape in Line2D.markers else _sign(shape)
    return {"marker": marker, "mfc": colour, "mec": style.INK, "mew": 0.4, "ms": size, "ls": "none"}


def _legend(board: Board) -> Legend:
    legend: Legend = {}
    for number, name in enumerate(board.sides):
        side = looks.side(number)
        look: dict[str, Any] = {"marker": side.outline or "o", "mfc": side.fill, "mec": style.INK}
        legend[terminal.spelled(label(name))] = Line2D([], [], ls="none", ms=7, mew=0.4, **look)
    legend[state("killed")] = Line2D([], [], ls="none", marker="x", color=style.MUTED)
    for name, thing in _markers(board):
        legend[state(thing["name"] if name == "token" else name)] = Line2D([], [], **_marker(name))
    legend[say("deployment::zone")] = Patch(fill=False, edgecolor=style.MUTED, linestyle="--")
    if board.having(what="objective"):
        legend[label("objective")] = Patch(**_OBJECTIVE)
    if board.having(down=True):
        flat = Path(np.multiply(Path.unit_circle().vertices, _FLAT), Path.unit_circle().codes)
        legend[state("down")] = Line2D([], [], ls="none", marker=flat, ms=8, color=style.MUTED)
    for haze in _hazes(board, 0):
        legend[named(board, haze)] = Patch(**_haze(haze))
    for piece in board.having(what="terrain"):
        legend[named(board, piece)] = Patch(**_ground(piece["name"]))
    return legend
