"""The places of a zone, where bases stand in rows."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import Dice
from sim.tabletop.rects import Rect, random_point

OUT_OF_CONTACT = 1.2  # between the centres of enemies who are not in melee


@kernel
def on_rows(rect: Rect, x: float, y: float) -> tuple[float, float]:
    """The nearest place when bases stand in rows, which is how a zone holds the most."""
    columns, rows = int(2 * rect.half_width + 1e-6), int(2 * rect.half_depth + 1e-6)
    west, south = rect.x - columns / 2, rect.y - rows / 2
    column, row = (
        int(min(max(x - west, 0.0), columns - 0.5)),
        int(min(max(y - south, 0.0), rows - 0.5)),
    )
    return west + column + 0.5, south + row + 0.5


@kernel
def random_place(dice: Dice, rect: Rect) -> tuple[float, float]:
    x, y = random_point(dice, rect, 0.0, 0.0)
    return on_rows(rect, x, y)
