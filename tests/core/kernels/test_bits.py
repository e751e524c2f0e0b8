from hypothesis import given
from hypothesis import strategies as st

from sim.core.kernels import bits
from sim.core.kernels.decorator import kernel


@kernel
def facts(members: int, rank: int) -> tuple[int, int, int, int, int, int]:
    ways = bits.member(members, rank), bits._member_by_halves(members, rank)
    ends = bits.lowest(members), bits.highest(members)
    return ways[0], ways[1], ends[0], ends[1], bits.count(members), bits.rest(members)


def as_word(members):
    return int.from_bytes(sum(1 << member for member in members).to_bytes(8), signed=True)


@given(st.sets(st.integers(0, 63), min_size=1), st.data())
def test_a_word_gives_what_a_sorted_list_does(members, data):
    rank, order = data.draw(st.integers(0, len(members) - 1)), sorted(members)
    expected = order[rank], order[rank], order[0], order[-1], len(order), as_word(order[1:])
    assert facts(as_word(members), rank) == expected
