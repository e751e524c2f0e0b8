"""Finding the lines of a set-up that put nothing on the table, by laying it out."""

import numpy as np

from sim.core.kernels.decorator import Longs, kernel
from sim.core.kernels.dice import Dice
from sim.core.kernels.records import Record, new
from sim.core.kernels.spans import span
from sim.tabletop.rects import Rect
from sim.tabletop.scatter import Layout, take_step
from sim.tabletop.table import Table, bare

TABLES = 20


class _Trial(Record):
    dice: Dice
    scratch: Rect
    table: Table


@kernel
def _count_pieces(layout: Layout, trial: _Trial, by_line: Longs) -> None:
    table = trial.table
    bare(table, layout.width, layout.depth)
    for step in span(layout.steps, 0, layout.count):
        before = table.count
        take_step(table, trial.dice, layout, step, trial.scratch)
        if step.line >= 0:
            by_line[step.line] += table.count - before


def barren_lines(layout: Layout, lines: int) -> list[int]:
    """The numbers of those that lay no piece on any of `TABLES` tables."""
    trial, by_line = new(_Trial), np.zeros(lines, np.int64)
    for _ in range(TABLES):
        if not by_line.all():
            _count_pieces(layout, trial, by_line)
    return [number for number in range(lines) if not by_line[number]]
