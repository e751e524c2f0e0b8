"""Slow, obvious geometry that shares no code with `sim.tabletop`.

A box is (x, y, half its width, half its depth), and a point is (x, y).
"""

import heapq
import math


def inside(point, box, margin=0.0):
    return all(abs(point[axis] - box[axis]) <= box[axis + 2] + margin for axis in (0, 1))


def gap(point, box):
    return math.hypot(*(max(abs(point[axis] - box[axis]) - box[axis + 2], 0) for axis in (0, 1)))


def _clipped(start, end, box, margin):
    """The share of a segment that is left once it is clipped to the box, axis after axis."""
    low, high = 0.0, 1.0
    for axis in (0, 1):
        offset, step, half = (
            start[axis] - box[axis],
            end[axis] - start[axis],
            box[axis + 2] + margin,
        )
        if half <= 0 or (not step and abs(offset) >= half):
            return 0.0
        if step:
            first, last = sorted(((-half - offset) / step, (half - offset) / step))
            low, high = max(low, first), min(high, last)
    return max(high - low, 0.0)


def meets(start, end, box, margin=0.0):
    return _clipped(start, end, box, margin) > 0


def run_inside(start, end, box):
    return _clipped(start, end, box, 0.0) * math.dist(start, end)


def shortest_way(start, end, boxes, margin=0.0):
    """Dijkstra over every corner of every grown box. Infinite if there is no way."""
    corners = [
        (x + sx * (width + margin), y + sy * (depth + margin))
        for x, y, width, depth in boxes
        for sx in (-1, 1)
        for sy in (-1, 1)
    ]
    queue, left = [(0.0, start)], {start, end, *corners}
    while queue:
        cost, here = heapq.heappop(queue)
        if here == end:
            return cost
        if here in left:
            left.remove(here)
            for there in left:
                if not any(meets(here, there, box, margin - 1e-6) for box in boxes):
                    heapq.heappush(queue, (cost + math.dist(here, there), there))
    return math.inf
