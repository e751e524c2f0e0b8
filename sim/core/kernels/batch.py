"""The range of trials that a kernel is asked to play, and the record of what it did."""

import hashlib
from typing import Annotated

from sim.core.kernels.records import Long, Record, Short, Slots, Word

MAX_EVENTS = 200_000
MAX_SCRIPT = 512
EVENT_VALUES = 6


class Event(Record):
    code: Long
    values: Annotated[list[float], Slots(EVENT_VALUES)]


class Batch(Record):
    key: Word  # from the seed
    first: Long  # number of the first trial
    # A script replaces the dice's first rolls, whichever stream asks for them.
    script_length: int
    script_used: int
    script: Annotated[list[Short], Slots(MAX_SCRIPT)]
    # If given, each trial writes its own script: the digits of its number, in these bases.
    counted: int
    sides: Annotated[list[Short], Slots(8)]
    tracing: bool
    noted: int  # goes on counting past MAX_EVENTS
    events: Annotated[list[Event], Slots(MAX_EVENTS)]  # pages never written cost no memory


def seed_key(seed: int, purpose: str = "") -> int:
    """A key unrelated to any other seed's. A `purpose` gives fresh dice from the same seed."""
    return int.from_bytes(hashlib.sha256(f"{seed} {purpose}".encode()).digest()[:8], "little")
