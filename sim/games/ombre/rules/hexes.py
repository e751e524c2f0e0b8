"""Sets of hexes, as the bits of one word."""

from sim.core.kernels import bits
from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.dice import below
from sim.core.kernels.records import Long, Word

Hexes = Long

count = bits.count
first = bits.lowest
rest = bits.rest


@inline_kernel
def has(hexes: Hexes, hex_: int) -> bool:
    return (hexes >> hex_) & 1 != 0


@inline_kernel
def prefer(hexes: Hexes, wanted: Hexes) -> Hexes:
    """Those that are `wanted`, or all of them if none is."""
    return hexes & wanted if hexes & wanted else hexes


@inline_kernel
def pick(lot: Word, hexes: Hexes) -> int:
    """One of a set, by lot. Taking the lowest would favour one end of the map."""
    return bits.member(hexes, below(lot, count(hexes)))
