"""How a battle is drawn, on the replay page and in a still. Nothing rests on colour alone."""

from typing import NamedTuple


class Ground(NamedTuple):
    fill: str
    ink: str
    hatch: str  # one of matplotlib's, which the page imitates


class Side(NamedTuple):
    fill: str
    letter: str
    ink: str
    outline: list[tuple[float, float]]  # of a base 1 across; none for a round one


TABLE = "#f7f4ea"
TERRAIN = {
    "building": Ground("#7d838a", "#4a5057", ""),
    "house": Ground("#f0dcc8", "#d9b99b", "+"),
    "house_wall": Ground("#6b3524", "#6b3524", ""),
    "window": Ground("#8fd3f4", "#1f6f96", ""),
    "door": Ground("#e0a030", "#7a4a00", "/"),
    "ruin": Ground("#dcd7d0", "#a39a8e", "x"),
    "wall": Ground("#55504a", "#55504a", ""),
    "wood": Ground("#cfe4c0", "#82ad6c", "o"),
    "hedge": Ground("#8fbc78", "#3f7030", "."),
    "rough": Ground("#eadfc3", "#b39f6d", "."),
    "road": Ground("#e4dccb", "#c9bea6", ""),
    "platform": Ground("#dfe6ec", "#a9b7c4", "+"),
    "sandbags": Ground("#e2c986", "#8c7430", "o"),
    "barbed_wire": Ground("#ffffff", "#3b3b3b", "x"),
    "dragon_teeth": Ground("#c6cbd1", "#3b3b3b", "+"),
    "trench": Ground("#c3a583", "#6e5030", "/"),
    "barricade": Ground("#d9a05b", "#5a3410", "/"),
    "barrel": Ground("#c0392b", "#4d120b", ""),
}
OTHER_TERRAIN = Ground("#e6dff0", "#9c8cb8", "/")
SIDES = (
    Side("#00629b", "#ffffff", "#00629b", []),
    Side(
        "#ffb866",
        "#1c2630",
        "#b84a00",
        [(-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45)],
    ),
    Side("#006b4e", "#ffffff", "#006b4e", [(0, -0.64), (0.64, 0), (0, 0.64), (-0.64, 0)]),
    Side("#f3c4e0", "#1c2630", "#a03c78", [(-0.66, -0.45), (0.66, -0.45), (0, 0.72)]),
)


def ground(kind: str) -> Ground:
    return TERRAIN.get(kind, OTHER_TERRAIN)


def side(number: int) -> Side:
    return SIDES[number % len(SIDES)]
