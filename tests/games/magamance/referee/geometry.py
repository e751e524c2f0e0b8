"""Lines and shortest paths, among rectangles and discs."""

import heapq
import math

_CORNERS = 12  # of the polygon that stands for a disc. It lies inside, so paths are never too long.
_INSIDE = math.cos(math.pi / _CORNERS) - 1e-6


def crosses(piece, a, b, margin=0.0):
    """Whether a segment enters a rectangle, by clipping it to each pair of sides."""
    first, last = 0.0, 1.0
    halves = (piece.half_width + margin, piece.half_depth + margin)
    for start, end, middle, half in zip(a, b, (piece.x, piece.y), halves, strict=True):
        if half <= 0 or (start == end and abs(start - middle) >= half):
            return False
        if start != end:
            low, high = sorted((middle + sign * half - start) / (end - start) for sign in (-1, 1))
            first, last = max(first, low), min(last, high)
    return first < last


def distance_to_segment(point, a, b):
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy or 1)
    share = min(max(along, 0), 1)
    return math.dist(point, (a[0] + share * dx, a[1] + share * dy))


def is_clear(a, b, walls, discs, margin):
    return not any(crosses(wall, a, b, margin) for wall in walls) and all(
        distance_to_segment(centre, a, b) >= radius * _INSIDE for centre, radius in discs
    )


def has_path(start, end, inches, walls, discs, margin):
    """Whether so many inches lead round the `walls`, grown by `margin`, and the `discs`."""

    def on_the_way(point, spare=0.0):
        return math.dist(start, point) + math.dist(point, end) <= inches + spare

    if not on_the_way(start):
        return False
    discs = [(centre, radius) for centre, radius in discs if on_the_way(centre, 2 * radius)]
    if is_clear(start, end, walls, discs, margin):
        return True
    out = margin + 1e-6
    corners = [
        (wall.x + i * (wall.half_width + out), wall.y + j * (wall.half_depth + out))
        for wall in walls
        for i in (-1, 1)
        for j in (-1, 1)
    ]
    angles = [2 * math.pi * corner / _CORNERS for corner in range(_CORNERS)]
    corners += [(x + r * math.cos(t), y + r * math.sin(t)) for (x, y), r in discs for t in angles]
    left, queue = {end, *filter(on_the_way, corners)}, [(0.0, 0.0, start)]
    while queue:
        _, cost, here = heapq.heappop(queue)
        if here == end:
            return True
        if here in left or here == start:
            left.discard(here)
            for there in left:
                further = cost + math.dist(here, there)
                whole = further + math.dist(there, end)
                if whole <= inches and is_clear(here, there, walls, discs, margin):
                    heapq.heappush(queue, (whole, further, there))
    return False
