"""Where a side puts the fortifications and barrels that it has. The choice is a stand-in."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from sim.core.errors import InputError
from sim.core.language import later
from sim.games.warzone.keys.fieldworks import Bought, Fortification, ObstacleRules
from sim.tabletop.areas import Box, Size

_OUTWORKS = {"barbed_wire": 3.0, "dragon_teeth": 1.5}  # pas in front of the line that is manned


def _line(zone: Box, legal: Box, work: Fortification, ahead: float, flank: float) -> Iterator[Box]:
    """Places along a zone's front, from the middle out. A central zone has four fronts."""
    central = abs(zone.x) < zone.half_width and abs(zone.y) < zone.half_depth
    towards = (0 if zone.y < 0 else 2) if abs(zone.y) >= abs(zone.x) else (1 if zone.x > 0 else 3)
    places = int(2 * max(legal[2:]) / work.length) + 1
    for row, place in itertools.product(range(8), range(places)):
        for quarters in range(4) if central else [towards]:
            south, rear = zone.turned(-quarters % 4), legal.turned(quarters).half_depth
            front = max(south.y + south.half_depth - work.width / 2, work.width / 2 - rear)
            along = south.x + work.length * ((place + 1) // 2) * (1 if place % 2 else -1)
            if abs(along - south.x) + work.length / 2 <= south.half_width + ahead + flank:
                depth = front + ahead + row * 2.5 * (-1 if central else 1)
                yield Box(along, depth, work.length / 2, work.width / 2).turned(quarters)


def _places(zone: Sequence[Box], legal: Box, work: Fortification, ahead: float) -> Iterator[Box]:
    """In front of each part of the zone in turn. Once that is full, or a road, on its flanks."""
    for flank in (0.0, 2 * max(legal[2:])):
        lines = [_line(part, legal, work, ahead, flank) for part in zone]
        yield from filter(None, itertools.chain(*itertools.zip_longest(*lines)))


def fortify(
    bought: Sequence[Bought],
    zone: Sequence[Box],
    table: Size,
    taken: list[Box],
    rules: ObstacleRules,
    key: str,
) -> Iterator[tuple[Bought, Box]]:
    """On the front of the zone, or as near it as the distance from the edges allows.

    One that is bought with a place has only that.
    """
    distance = rules.fieldworks.edge_distance
    legal = Box(0, 0, table[0] / 2 - distance, table[1] / 2 - distance)
    for one in sorted(bought, key=lambda one: (one.place is None, one.name != "trench")):
        name, work = one.name, getattr(rules.fortifications, one.name)
        places: Iterable[Box] = _places(zone, legal, work, _OUTWORKS.get(name, 0))
        if one.place is not None:
            halves = work.length / 2, work.width / 2
            places = [Box(*one.place, *(halves[::-1] if one.turned else halves))]
        for box in places:
            own = name != "trench" or any(part.encloses(box) for part in zone)
            if own and legal.encloses(box) and not any(box.overlaps(other) for other in taken):
                taken.append(box)
                yield one, box
                break
        else:
            where = later(" and in its owner's zone") if name == "trench" else ""
            if one.place is not None:
                raise InputError(
                    later(
                        "{name} cannot go at {place}: it must be {distance:g} pas from every "
                        "edge{where}, and on no building, road or other fortification.",
                        name=name,
                        place="{:g} {:g}".format(*one.place),
                        distance=distance,
                        where=where,
                    ),
                    key,
                )
            raise InputError(
                later(
                    "there is no room left for {name}, which must be {distance:g} pas from every "
                    "edge{where}; buy fewer or none.",
                    name=name,
                    distance=distance,
                    where=where,
                ),
                key,
            )


def barrels(count: int, zone: Box) -> Iterator[Box]:
    """Just inside the middle of each side of the zone, where a horde comes in."""
    for number in range(count):
        quarters, place = number % 4, number // 4
        south = zone.turned(-quarters % 4)
        along = south.x + 1.2 * ((place + 1) // 2) * (1 if place % 2 else -1)
        yield Box(along, south.y + south.half_depth - 1, 0.4, 0.4).turned(quarters)
