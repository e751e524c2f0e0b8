"""Parts of a table, as a designer writes them. The origin is the table's centre.

    table            all of it
    centre 12        a square in the middle; `centre 6 x 48` is 6 wide and 48 deep
    edges 3          within 3 of any edge
    south 6          along that edge, 6 deep; `south 6 x 24` is also only 24 long
    at -9 0 3 x 24   a rectangle around (-9, 0)

Several are joined with `+`. Whatever lies off the table is cut away.
"""

import itertools
import re
from functools import lru_cache
from typing import NamedTuple

from sim.core.errors import shown
from sim.core.language import later

MAX_RECTS = 8
MAX_TABLE = 250

Size = tuple[float, float]  # west to east, then south to north

_NUMBER = r"\s*(-?\d{1,3}(?:\.\d{1,3})?)"
_SIZE = r"\s*(\d{1,3}(?:\.\d{1,3})?)"
_AREA = re.compile(
    rf"table|(centre|edges|south|north|west|east){_SIZE}(?:\s*x{_SIZE})?"
    rf"|at{_NUMBER}\s{_NUMBER}\s{_SIZE}\s*x{_SIZE}"
)
_QUARTER_TURNS = {"south": 0, "east": 1, "north": 2, "west": 3}


class Box(NamedTuple):
    """The values of a `Rect`."""

    x: float
    y: float
    half_width: float
    half_depth: float

    def turned(self, quarters: int) -> "Box":
        """Turned anticlockwise around the table's centre."""
        turned = Box(-self.y, self.x, self.half_depth, self.half_width)
        return turned.turned(quarters - 1) if quarters else self

    def cut(self, half_width: float, half_depth: float) -> "Box":
        """What lies within these distances of the table's centre."""
        left = max(self.x - self.half_width, -half_width)
        right = min(self.x + self.half_width, half_width)
        low = max(self.y - self.half_depth, -half_depth)
        high = min(self.y + self.half_depth, half_depth)
        return Box((left + right) / 2, (low + high) / 2, (right - left) / 2, (high - low) / 2)

    def overlaps(self, other: "Box", gap: float = 0) -> bool:
        return (
            abs(self.x - other.x) < self.half_width + other.half_width + gap
            and abs(self.y - other.y) < self.half_depth + other.half_depth + gap
        )

    def encloses(self, other: "Box") -> bool:
        return (
            abs(other.x - self.x) + other.half_width <= self.half_width + 1e-6
            and abs(other.y - self.y) + other.half_depth <= self.half_depth + 1e-6
        )

    def border(self, thickness: float) -> list["Box"]:
        """The four strips along the inside of its edges."""
        x, y, width, depth = self
        half = thickness / 2
        return [Box(x, y + sign * (depth - half), width, half) for sign in (-1, 1)] + [
            Box(x + sign * (width - half), y, half, depth) for sign in (-1, 1)
        ]

    @property
    def area(self) -> float:
        return 4 * self.half_width * self.half_depth


def _boxes(text: str, table: Size, growth: float) -> list[Box]:
    match = _AREA.fullmatch(text.strip())
    if not match:
        raise ValueError(
            later(
                "{text} is no area; write one as table, centre 12, edges 3, south 6, south 6 x 24 "
                "or at X Y 3 x 24.",
                text=shown(text.strip()),
            )
        )
    kind = match[1]
    if match[0] == "table":
        return [Box(0, 0, table[0] / 2, table[1] / 2)]
    if kind is None:
        x, y, width, depth = map(float, match.groups()[3:])
        return [Box(x, y, width / 2, depth / 2)]
    size = float(match[2])
    if kind == "centre":
        return [Box(0, 0, (size + growth) / 2, (float(match[3] or size) + growth) / 2)]
    strips = []
    for quarters in range(4) if kind == "edges" else [_QUARTER_TURNS[kind]]:
        along, across = table[quarters % 2], table[1 - quarters % 2]
        strip = Box(0, (size - across) / 2, float(match[3] or along) / 2, size / 2)
        if kind == "edges":  # a pinwheel, so that no corner counts twice
            strip = strip._replace(x=-size / 2, half_width=(along - size) / 2)
        strips.append(strip.turned(quarters))
    return strips


def boxes(area: str, table: Size = (MAX_TABLE, MAX_TABLE), growth: float = 0) -> list[Box]:
    """The rectangles of an area on a table this size. `growth` is added to a centre's sides."""
    return list(_on_the_table(area, table, growth))


@lru_cache(maxsize=256)  # every cell and world asks
def _on_the_table(area: str, table: Size, growth: float) -> list[Box]:
    parts = [box for part in area.split("+") for box in _boxes(part, table, growth)]
    cut = [box.cut(table[0] / 2, table[1] / 2) for box in parts]
    return [box for box in cut if box.half_width > 0 and box.half_depth > 0]


def read_area(text: str) -> str:
    """Check an area, and write it in its proper form."""
    area = " ".join(text.lower().replace("center", "centre").replace("×", "x").split())
    if not 0 < len(boxes(area)) <= MAX_RECTS:
        raise ValueError(
            later(
                "{text} must make 1 to {most} rectangles, none of them empty.",
                text=shown(text),
                most=MAX_RECTS,
            )
        )
    return area


def room(parts: list[Box], solid: list[Box]) -> int:
    """How many bases, 1 across, stand in rows in an area, clear of solid pieces and each other."""
    return _room(tuple(parts), tuple(solid))


@lru_cache(maxsize=64)  # every cell of a sweep asks
def _room(parts: tuple[Box, ...], solid: tuple[Box, ...]) -> int:
    count = 0
    for number, part in enumerate(parts):
        columns, rows = int(2 * part.half_width + 1e-6), int(2 * part.half_depth + 1e-6)
        others = [box for box in solid + parts[:number] if box.overlaps(part)]
        count += columns * rows
        for column, row in itertools.product(range(columns * bool(others)), range(rows)):
            base = Box(part.x + column + (1 - columns) / 2, part.y + row + (1 - rows) / 2, 0.5, 0.5)
            count -= any(base.overlaps(box, -1e-6) for box in others)
    return count


def zone(parts: list[Box]) -> dict[str, object]:
    """The values of a `Zone`."""
    return {"count": len(parts), "rects": [part._asdict() for part in parts]}
