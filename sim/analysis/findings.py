"""The three kinds of finding: it holds, it depends on something named, or the evidence is thin."""

from collections.abc import Mapping
from typing import NamedTuple

from sim.core.language import later
from sim.core.running.intervals import Estimate

HOLDS, DEPENDS, TOO_LITTLE = later("holds"), later("depends"), later("too little evidence")
MOST = 0.9  # of the worlds, for a finding to hold
_SURELY = 0.75  # the least that the share's interval must reach, too


class Standing(NamedTuple):
    kind: str
    share: Estimate  # of the worlds in which the finding is true
    on: tuple[str, ...] = ()  # what it depends on, the largest first


def classify(share: Estimate, causes: Mapping[str, Estimate] = {}) -> Standing:
    """From the share of worlds in which a claim is true, and each cause's share of the spread.

    A claim that is surely false in nearly every world has no kind: classify its opposite.
    """
    if share.mean >= MOST and share.low >= _SURELY:
        return Standing(HOLDS, share)
    ranked = sorted(causes, key=lambda name: -causes[name].mean)
    on = tuple(name for name in ranked if causes[name].low > 0)
    return Standing(DEPENDS, share, on) if on and share.mean < MOST else Standing(TOO_LITTLE, share)
