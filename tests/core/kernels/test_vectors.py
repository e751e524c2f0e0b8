"""Lanes and singles give what NumPy gives, to the last bit."""

from typing import Annotated

import numpy as np

from sim.core.kernels import lanes, singles
from sim.core.kernels.decorator import kernel
from sim.core.kernels.records import Record, Slots, pack
from sim.core.kernels.singles import Single


class Sample(Record):
    doubles: Annotated[list[float], Slots(9)]
    singles: Annotated[list[Single], Slots(17)]


@kernel
def _with_lanes(sample: Sample) -> tuple[int, float, float, float]:
    values = lanes.load(sample.doubles, 1)
    lanes.store(sample.doubles, 0, lanes.where(values > 0.0, 0.1, lanes.sqrt(abs(values)) / 3))
    return values < 0.3, lanes.least(values), lanes.greatest(values), lanes.lane(values, 7)


@kernel
def _with_singles(sample: Sample) -> tuple[int, float, float, float]:
    values = singles.load(sample.singles, 1)
    roots = singles.sqrt(abs(values))
    singles.store(sample.singles, 0, singles.where(values > 0.0, 0.1, roots / 3))
    return values < 0.3, singles.least(values), singles.greatest(values), singles.lane(values, 15)


@kernel
def _total(sample: Sample) -> float:
    return singles.total(singles.load(sample.singles, 1))


def test_both_widths_agree_with_numpy():
    draw = np.random.default_rng(1)
    sample = pack(Sample, doubles=draw.normal(size=9), singles=draw.normal(size=17))
    for work, slots in ((_with_lanes, sample.doubles), (_with_singles, sample.singles)):
        values = slots[1:].copy()
        mask = sum(1 << lane for lane, value in enumerate(values) if value < 0.3)
        assert work(sample) == (mask, values.min(), values.max(), values[-1])
        assert (slots[:-1] == np.where(values > 0, 0.1, np.sqrt(abs(values)) / 3)).all()


def test_a_total_counts_every_lane_once():
    assert _total(pack(Sample, singles=2.0 ** np.arange(17))) == 2**17 - 2
