"""Whether a unit's bases make one chain. They may stand where a move is only planned to end."""

from sim.core.kernels import bits
from sim.core.kernels.decorator import kernel
from sim.core.kernels.lanes import WIDTH, before
from sim.games.magamance.rules import bases
from sim.games.magamance.rules.placing import coherency
from sim.games.magamance.rules.state import Battle, Unit


@kernel
def unlink(battle: Battle, unit: Unit) -> None:
    battle.plan.linked = 0
    for rank in range(0, unit.alive, WIDTH):
        battle.plan.loose[rank // WIDTH] = before(unit.alive - rank)


@kernel
def link(battle: Battle, unit: Unit, rank: int) -> None:
    """Add a loose model to the chain, with all that it joins to it."""
    plan, stood = battle.plan, battle.bases
    plan.loose[rank // WIDTH] &= ~(1 << rank % WIDTH)
    plan.chain[plan.linked], index, count = rank, plan.linked, plan.linked + 1
    while index < count < unit.alive:
        slot = unit.lead + plan.chain[index]
        x, y, reach = stood.x[slot], stood.y[slot], stood.radius[slot] + coherency(unit)
        for first in range(0, unit.alive, WIDTH):
            near = plan.loose[first // WIDTH]
            if near:
                near &= bases.overlapped(stood, unit.lead + first, reach, x, y)
                plan.loose[first // WIDTH] &= ~near
            while near:
                plan.chain[count], count = first + bits.lowest(near), count + 1
                near &= near - 1
        index += 1
    plan.linked = count


@kernel
def coherent(battle: Battle, unit: Unit) -> bool:
    unlink(battle, unit)
    link(battle, unit, 0)
    return battle.plan.linked == unit.alive


@kernel
def narrowest_break(battle: Battle, unit: Unit) -> tuple[int, int]:
    """The ranks of the loose model and of the linked one that are nearest to each other."""
    plan, stood, best, least = battle.plan, battle.bases, (0, 0), bases.FAR
    for rank in range(unit.alive):
        if plan.loose[rank // WIDTH] >> rank % WIDTH & 1:
            x, y = stood.x[unit.lead + rank], stood.y[unit.lead + rank]
            for index in range(plan.linked):
                slot = unit.lead + plan.chain[index]
                squared = (stood.x[slot] - x) ** 2 + (stood.y[slot] - y) ** 2
                if squared < least:
                    best, least = (rank, int(plan.chain[index])), squared
    return best
