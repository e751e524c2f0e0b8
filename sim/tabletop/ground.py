"""Kinds of terrain, and a table's set-up as a designer writes it, one line after another:

clear centre 12            nothing that later lines scatter may touch this area
15% wood table             scatter woods over that share of an area, anew for each trial
building at 0 9 6 x 4      fixed pieces, one for each rectangle of the area
building of brick south 1  the same, of a material that the game knows how to destroy
house at 0 9 6 x 4         a building that figures enter, with a door and three windows
"""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sim.core.errors import shown
from sim.core.experiments import dice_tables
from sim.core.language import later, names
from sim.core.language.names import Choice
from sim.tabletop import areas

MAX_PIECES = 512
HOUSE_PARTS = 12  # an opening between two stretches of wall, on each side
HOUSE_WALLS = 0.3  # thick enough that two bases on either side are not in contact
LEAST_HOUSE = 4  # pas a side, which leaves room to walk through any breach
MAX_LINES = 128  # of one area each, once a set-up is unfolded


class Ground(Choice):
    CLEAR = 0
    BUILDING = 1
    RUIN = 2
    WALL = 3
    WOOD = 4
    HEDGE = 5
    ROUGH = 6
    ROAD = 7
    PLATFORM = 8
    SANDBAGS = 9
    BARBED_WIRE = 10
    DRAGON_TEETH = 11
    TRENCH = 12
    BARRICADE = 13
    BARREL = 14
    MINEFIELD = 15
    HOUSE = 16  # its floor. The next three are laid around that.
    HOUSE_WALL = 17
    WINDOW = 18
    DOOR = 19


class Trait(Choice):
    """What a piece does. Each is the number of a bit."""

    OPAQUE = 0
    SOLID = 1  # nothing on the ground goes through
    STOPS_VEHICLES = 2
    SOFT_COVER = 3
    HARD_COVER = 4
    ROUGH = 5
    HURDLE = 6  # crossing it takes an action
    ROAD = 7
    RAISED = 8  # whoever stands on it sees, and is seen, over everything
    GATE = 9  # stops a move, but is not worth going round
    SHUNNED = 10  # worth going round, but stops nobody
    BREAKABLE = 11
    ANY = 12
    VEIL = 13  # one sees only so far through it
    ROOFED = 14  # a house's floor, which reaches under its walls
    SUNKEN = 15  # it covers only those who stand in it
    WALLED = 16  # a part of a house that stops a move. Paths go by the house's floor and openings.


def bits(*traits: Trait) -> int:
    return sum(1 << trait for trait in traits)


OPAQUE, SOLID, HURDLE = bits(Trait.OPAQUE), bits(Trait.SOLID), bits(Trait.HURDLE)
STOPS_VEHICLES, GATE = bits(Trait.STOPS_VEHICLES), bits(Trait.GATE)
SOFT_COVER, HARD_COVER = bits(Trait.SOFT_COVER), bits(Trait.HARD_COVER)
ROUGH, ROAD, RAISED = bits(Trait.ROUGH), bits(Trait.ROAD), bits(Trait.RAISED)
SHUNNED, BREAKABLE, ANY = bits(Trait.SHUNNED), bits(Trait.BREAKABLE), bits(Trait.ANY)
VEIL, ROOFED = bits(Trait.VEIL), bits(Trait.ROOFED)
SUNKEN, WALLED = bits(Trait.SUNKEN), bits(Trait.WALLED)
COVER = SOFT_COVER | HARD_COVER

TRAITS = {
    Ground.CLEAR: 0,
    Ground.BUILDING: OPAQUE | SOLID | HARD_COVER,
    Ground.RUIN: HARD_COVER | ROUGH | VEIL,
    Ground.WALL: HARD_COVER | HURDLE,
    Ground.WOOD: SOFT_COVER | ROUGH | VEIL,
    Ground.HEDGE: SOFT_COVER,
    Ground.ROUGH: ROUGH,
    Ground.ROAD: ROAD,
    Ground.PLATFORM: RAISED,
    Ground.SANDBAGS: HARD_COVER | HURDLE,
    Ground.BARBED_WIRE: HURDLE,
    Ground.DRAGON_TEETH: HARD_COVER | STOPS_VEHICLES,
    Ground.TRENCH: HARD_COVER | HURDLE | SUNKEN,
    Ground.BARRICADE: GATE,
    Ground.BARREL: 0,
    Ground.MINEFIELD: SHUNNED,
    Ground.HOUSE: ROOFED | HARD_COVER | SUNKEN,
    Ground.HOUSE_WALL: WALLED | OPAQUE | HARD_COVER | BREAKABLE,
    Ground.WINDOW: WALLED | HARD_COVER | BREAKABLE,
    Ground.DOOR: BREAKABLE,  # while it is open
}
SHUT_DOOR = BREAKABLE | OPAQUE | GATE

# Stand-ins: the least and greatest length, then width, of a scattered piece.
_SIZES = {
    Ground.BUILDING: (3, 6, 3, 5),
    Ground.HOUSE: (LEAST_HOUSE, 6, LEAST_HOUSE, 5),
    Ground.RUIN: (2, 4, 2, 3),
    Ground.WALL: (3, 6, 0.5, 0.5),
    Ground.WOOD: (4, 7, 3, 5),
    Ground.HEDGE: (3, 6, 0.5, 0.5),
    Ground.ROUGH: (4, 8, 3, 5),
}
_WRITTEN = [str(kind) for kind in Ground if kind < Ground.MINEFIELD or kind == Ground.HOUSE]
_LINE = re.compile(r"(?:(\d{1,2}(?:\.\d{1,3})?) ?% ?)?(\S+)(?: of (\S+))? (.+)")


class Line(NamedTuple):
    share: float  # of the area, in percent; 0 for fixed pieces
    kind: Ground
    material: str
    area: str

    def __str__(self) -> str:
        share, material = f"{self.share:g}% ", f" of {self.material}"
        return f"{share * bool(self.share)}{self.kind}{material * bool(self.material)} {self.area}"


@lru_cache(maxsize=256)  # every cell and world asks
def read_line(text: str) -> Line:
    match = _LINE.fullmatch(" ".join(text.lower().split()))
    if not match:
        raise ValueError(
            later(
                '{text} must read like "15% wood table" or "wall at 0 6 8 x 0.5".', text=shown(text)
            )
        )
    try:
        kind = Ground.parse(names.resolve(match[2], _WRITTEN))
        if match[1] and (kind not in _SIZES or not float(match[1])):
            raise ValueError(
                later(
                    "only {choices} can be scattered, above 0%.",
                    choices=", ".join(map(str, _SIZES)),
                )
            )
        return Line(float(match[1] or 0), kind, match[3] or "", areas.read_area(match[4]))
    except ValueError as error:
        raise ValueError(later("line {text}: {cause}", text=shown(text), cause=error)) from None


def read_terrain(value: Any) -> tuple[str, ...]:
    """Check a set-up, and write its lines in their proper form."""
    lines = [line for line in dice_tables.lines(value) if names.fold(line) != "none"]
    return tuple(str(read_line(line)) for line in lines)


def unfold(
    terrain: Sequence[str],
    table: areas.Size,
    growth: float,
    materials: Collection[str] = (),
    density: float = 1,
) -> list[dict[str, Any]]:
    """One mapping for each rectangle: the values of a `scatter.Step`, and its `material`.

    `density` multiplies every share.
    """
    steps = []
    for number, line in enumerate(map(read_line, terrain)):
        if line.kind == Ground.HOUSE and not materials:
            raise ValueError(
                later("line {line}: this game has no houses; use building.", line=shown(str(line)))
            )
        if line.material and not materials:
            raise ValueError(
                later("line {line}: this game has no materials; remove it.", line=shown(str(line)))
            )
        material = line.material and names.resolve(line.material, materials)
        for box in areas.boxes(line.area, table, growth):
            step = {"kind": line.kind, "traits": TRAITS[line.kind], "material": material}
            small = 2 * min(box.half_width, box.half_depth) < LEAST_HOUSE
            if line.kind == Ground.HOUSE and small and not line.share:
                raise ValueError(
                    later(
                        "line {line}: make a house at least {least} x {least} on the table.",
                        line=shown(str(line)),
                        least=LEAST_HOUSE,
                    )
                )
            if line.share:
                sizes = _SIZES[line.kind]
                mean_area = (sizes[0] + sizes[1]) * (sizes[2] + sizes[3]) / 4
                count = max(1, round(density * line.share / 100 * box.area / mean_area))
                step |= {"count": count, "sizes": sizes}
            steps.append(step | {"rect": box._asdict(), "line": number})
    return steps


def check_size(steps: Sequence[dict[str, Any]], spare: int = 0) -> None:
    """`spare`: pieces that the game may add as it is played."""
    pieces = spare + sum(
        step.get("count", 1) * (1 + HOUSE_PARTS * (step["kind"] == Ground.HOUSE)) for step in steps
    )
    if len(steps) > MAX_LINES or pieces > MAX_PIECES:
        raise ValueError(
            later(
                "the table would hold {pieces} pieces in {count} areas; the limits are "
                "{most_pieces} and {most_areas}. Use less terrain or a smaller table.",
                pieces=pieces,
                count=len(steps),
                most_pieces=MAX_PIECES,
                most_areas=MAX_LINES,
            )
        )
