"""A map as a plot, and a turn's plan drawn on it."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import RegularPolygon

from sim.analysis.contest import Course
from sim.core.language import name, say
from sim.games.ombre.files import maps
from sim.games.ombre.keys.rules import Colour, OmbreMove
from sim.games.ombre.keys.steps import Action
from sim.games.ombre.viewer.hexmap import FILLS, centre, initials
from sim.reporting.charts import style
from sim.reporting.text import plans

_LINE = 0.19  # inches


def _place(board: maps.Map, number: int) -> tuple[float, float]:
    x, y = centre(board, board.hexes[number])
    return x, -y


def _extent(board: maps.Map) -> tuple[float, float, float]:
    """Its width and height for hexes of radius 1, and that radius in inches."""
    width, height = math.sqrt(3) * (board.width + 0.5), 2 + 1.5 * board.hexes[-1].row
    return width, height, min(0.62, (style.WIDTH - 0.3) / width, 7 / height)


def _write(axes: Axes, x: float, y: float, said: str, size: float, **look: Any) -> None:
    axes.text(x, y, said, ha="center", va="center", size=size, **look)


def _draw_board(axes: Axes, board: maps.Map, coalitions: int, size: float) -> None:
    letters, (width, height, _) = initials(coalitions), _extent(board)
    for number, hex_ in enumerate(board.hexes):
        x, y = _place(board, number)
        axes.add_patch(RegularPolygon((x, y), 6, radius=0.97, color=FILLS[hex_.owner], lw=0))
        _write(axes, x, y + 0.58, f"{letters[hex_.owner]} {number}", size)
        if hex_.building:
            _write(axes, x, y + 0.28, name(hex_.building).partition(" ")[0], size, weight="bold")
        terrain = [name(maps.TERRAIN[letter]) for letter in hex_.terrain]
        said = " ".join(own[:3] if terrain[1:] else own for own in terrain)
        _write(axes, x, y - 0.52, said, size * 0.85, style="italic")
    axes.set(xlim=(0, width), ylim=(-height, 0), aspect="equal")
    axes.axis("off")


def _outline(axes: Axes, board: maps.Map, number: int, dashes: str) -> None:
    look: dict[str, Any] = {
        "fill": False,
        "edgecolor": style.INK,
        "linewidth": 1.8,
        "linestyle": dashes,
    }
    axes.add_patch(RegularPolygon(_place(board, number), 6, radius=0.92, **look))


def _draw_plan(axes: Axes, board: maps.Map, me: Colour, course: Course, size: float) -> None:
    labels: dict[int, list[str]] = {}
    actions = [Action.parse(step.action) for step in course.steps]
    targets = {action.hex for action in actions if action.move == OmbreMove.CONQUER}
    for place, (move, number) in enumerate(actions, start=1):
        if move:
            what = (
                say("plan::attack") if move == OmbreMove.CONQUER else name(move).partition(" ")[0]
            )
            labels.setdefault(number, []).append(f"{place}. {what}")
    for number, lines in labels.items():
        x, y = _place(board, number)
        box = {"boxstyle": "round,pad=0.22", "facecolor": style.INK, "linewidth": 0}
        small = size * (0.9 if len(lines) == 1 else 0.75 if len(lines) == 2 else 0.62)
        _write(axes, x, y - 0.12, "\n".join(lines), small, color=FILLS[me], bbox=box, zorder=5)
    fallbacks = (Action.parse(own.action) for step in course.steps for own in step.if_failed or ())
    for number in targets:
        _outline(axes, board, number, "-")
    for number in {own.hex for own in fallbacks if own.move == OmbreMove.CONQUER} - targets:
        _outline(axes, board, number, ":")


def _legend(course: Course) -> Sequence[str]:
    lines = []
    for place, step in enumerate(course.steps, start=1):
        said = " ".join(filter(None, (f"{place}.", plans.action(step), plans.roll(step))))
        if fallback := plans.fallback(step, bool(course.written)):
            said = say("{step}. If it fails: {fallback}", step=said, fallback=fallback)
        lines += textwrap.wrap(said, 92, subsequent_indent="    ")
    return lines


@style.applied()
def bare(board: maps.Map, coalitions: int) -> style.Canvas:
    _, height, radius = _extent(board)
    figure = style.canvas(height * radius, say("The map at the start"), "")
    _draw_board(figure.subplots(), board, coalitions, 15 * radius)
    return figure


@style.applied()
def drawn(
    board: maps.Map, coalitions: int, me: Colour, course: Course, title: str, note: str
) -> style.Canvas:
    (_, height, radius), lines = _extent(board), _legend(course)
    heights = [height * radius, _LINE * len(lines) + 0.1]
    key = say("A full outline marks a target, and a dotted one a target after a failure.")
    figure = style.canvas(sum(heights), title, f"{key} {note}")
    above, below = figure.subplots(2, height_ratios=heights)
    _draw_board(above, board, coalitions, 15 * radius)
    _draw_plan(above, board, me, course, 15 * radius)
    below.axis("off")
    below.text(0, 1, "\n".join(lines), va="top", size=9, linespacing=1.45)
    return figure
