"""The table before the armies come to it: terrain and markers."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event, tenths
from sim.core.kernels.spans import span
from sim.core.language.names import Choice
from sim.games.magamance.ids import NOBODY, Special
from sim.games.magamance.rules import placing, terrain
from sim.games.magamance.rules.state import Ask, Battle
from sim.games.magamance.rules.units import special
from sim.tabletop.events import TABLE, drawn
from sim.tabletop.geometry import within
from sim.tabletop.ground import GATE, OPAQUE, SOFT_COVER, SOLID, Ground
from sim.tabletop.rects import contains, random_point, set_rect
from sim.tabletop.scatter import lay_out
from sim.tabletop.table import add_piece, set_traits


class Thing(Choice):
    OBJECTIVE = 0
    TELEPORTER = 1


TOKEN = drawn(
    "token", "{thing} {token} is at ({x}, {y})", thing=Thing, token=int, x=tenths, y=tenths
)
SCORCHED = event(
    "scorched", "piece {piece} is {burning:on fire|a smoking ruin}", piece=int, burning=bool
)

_TRIES = 2000


@kernel
def _cover_save(battle: Battle, kind: int) -> int:
    base = battle.laws.base
    if kind == Ground.BARBED_WIRE:
        return base.wire_cover
    if Ground.SANDBAGS <= kind <= Ground.TRENCH:
        return base.fortified_cover
    return base.light_cover if kind == Ground.HEDGE else base.cover


@kernel
def lay_terrain(battle: Battle) -> None:
    table, laws = battle.table, battle.laws
    note(battle.fate, TABLE, laws.layout.width, laws.layout.depth)
    laws.layout.open_count = 4 * battle.terms.marker_count  # wherever the choice of zones puts them
    for number in range(laws.layout.open_count):
        marker = battle.terms.markers[number >> 2]
        x, y = marker.x * (1 - 2 * (number & 1)), marker.y * (1 - (number & 2))
        set_rect(laws.layout.open[number], x, y, 3.0, 3.0)
    if special(battle, Special.TELEPORTER):
        reach = laws.rules.teleporter
        set_rect(laws.layout.open[laws.layout.open_count], 0.0, 0.0, reach, reach)
        laws.layout.open_count += 1
    battle.bends.count = 0
    lay_out(table, battle.scenery, laws.layout, battle.rect)
    battle.perilous = special(battle, Special.LANDSLIDE) or special(battle, Special.SCORCHED_EARTH)
    for piece in span(table.pieces, 0, table.count):
        piece.flag = _cover_save(battle, piece.kind)
        traits = piece.traits | SOFT_COVER * (piece.kind == Ground.BARBED_WIRE)
        perils = terrain.DANGEROUS * (not traits & SOLID)  # nobody enters a solid piece
        traits |= perils * special(battle, Special.LANDSLIDE)
        if special(battle, Special.SCORCHED_EARTH):
            burning = roll(battle.scenery, 6) <= laws.rules.burning
            note(battle.fate, SCORCHED, piece.number, burning)
            traits |= OPAQUE | perils * burning
            piece.material = not burning
        if piece.kind != Ground.CLEAR:
            set_traits(table, piece, traits)
    if special(battle, Special.TELEPORTER):
        set_rect(battle.rect, 0.0, 0.0, laws.rules.teleporter, laws.rules.teleporter)
        add_piece(table, battle.scenery, Ground.CLEAR, GATE, battle.rect)
        note(battle.fate, TOKEN, Thing.TELEPORTER, 0, 0.0, 0.0)


@kernel
def may_place_marker(battle: Battle, x: float, y: float) -> bool:
    spacing, now = battle.laws.rules.markers.spacing, battle.moment
    legal = (
        now.ask == Ask.MARKER and not now.answered and contains(battle.table.bounds, x, y, -spacing)
    )
    for marker in span(battle.terms.markers, 0, battle.terms.marker_count):
        legal &= not within(marker.x - x, marker.y - y, spacing)
    return legal and placing.is_open(battle, SOLID, x, y)


@kernel
def place_marker(battle: Battle, x: float, y: float) -> bool:
    if not may_place_marker(battle, x, y):
        return False
    terms, battle.moment.answered = battle.terms, True
    terms.markers[terms.marker_count].x, terms.markers[terms.marker_count].y = x, y
    terms.marker_count += 1
    return True


@kernel
def place_at_random(battle: Battle) -> None:
    """If the earlier ones have left no room, it is left out."""
    spacing = battle.laws.rules.markers.spacing
    for _ in range(_TRIES):
        x, y = random_point(battle.scenery, battle.table.bounds, spacing, spacing)
        if place_marker(battle, x, y):
            return


@kernel
def show_markers(battle: Battle) -> None:
    for number in range(battle.terms.marker_count):
        marker = battle.terms.markers[number]
        marker.owner = NOBODY
        note(battle.fate, TOKEN, Thing.OBJECTIVE, number + 1, marker.x, marker.y)
