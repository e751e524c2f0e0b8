"""Finding a base somewhere to stand."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import Dice
from sim.tabletop.crowd import Crowd, has_room
from sim.tabletop.geometry import length
from sim.tabletop.ground import GATE, SOLID
from sim.tabletop.paths import CLEARANCE
from sim.tabletop.rects import Rect, Zone, contains, parts, random_point
from sim.tabletop.table import Table, any_at

OUT_OF_CONTACT = 1.2  # between the centres of enemies who are not in melee


@kernel
def is_free(table: Table, crowd: Crowd, number: int, group: int, x: float, y: float) -> bool:
    """On the table, on no base or solid piece, and in contact with no enemy."""
    return (
        contains(table.bounds, x, y)
        and has_room(crowd, number, group, x, y, OUT_OF_CONTACT)
        and not any_at(table, SOLID | GATE, x, y, CLEARANCE)
    )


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


@kernel
def nearest_place(
    table: Table, crowd: Crowd, zone: Zone, number: int, group: int, x: float, y: float
) -> tuple[float, float, bool]:
    """The free place in a zone's rows nearest to (x, y), and whether there is one."""
    best_x, best_y, least = x, y, 1e9
    for rect in parts(zone):
        west, south = on_rows(rect, -1e9, -1e9)
        for column in range(int(2 * rect.half_width + 1e-6)):
            if abs(west + column - x) > least:
                continue
            for row in range(int(2 * rect.half_depth + 1e-6)):
                distance = length(west + column - x, south + row - y)
                if distance < least and is_free(
                    table, crowd, number, group, west + column, south + row
                ):
                    best_x, best_y, least = west + column, south + row, distance
    return best_x, best_y, least < 1e9
