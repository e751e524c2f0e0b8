"""Picking from `mind.ranks`, where the least comes first."""

import numpy as np

from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.singles import WIDTH, before, each, least, lesser, load, where
from sim.games.warzone.bots.objective.mind import NEVER, Mind
from sim.games.warzone.rules.field import NOBODY

_LANES = np.arange(WIDTH, dtype=np.float32)


@inline_kernel
def take_first(mind: Mind, first: int, end: int, bar: float) -> int:
    """The first of the least in these slots, now struck off. NOBODY if none is under `bar`."""
    best, blocks = each(NEVER), each(0.0)
    for block in range(first, end, WIDTH):
        ranks = where(before(end - block), load(mind.ranks, block), NEVER)
        blocks, best = where(ranks < best, block, blocks), lesser(ranks, best)
    if least(best) >= bar:
        return NOBODY
    slot = int(least(where(best <= least(best), blocks + load(_LANES, 0), end)))
    mind.ranks[slot] = NEVER
    return slot
