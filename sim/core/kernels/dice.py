"""Counter-based dice: every roll is a function of the seed, the trial, the stream and its rank.

So results never depend on threads or chunks, any trial replays alone, and two variants of an
experiment meet the same dice. Words come from SplitMix64 (Steele, Lea and Flood, 2014).
"""

from typing import Any

import numpy as np

from sim.core.kernels.batch import MAX_EVENTS, Batch
from sim.core.kernels.decorator import inline_kernel, rare_kernel
from sim.core.kernels.intrinsics import address, record_at
from sim.core.kernels.records import Record, Word

word: Any = np.uint64  # numba turns any mix of signed and unsigned 64-bit integers into a float

STEP = word(0x9E3779B97F4A7C15)
_STREAM_STEP = word(0xD1B54A32D192ED03)
_MIX_A = word(0xBF58476D1CE4E5B9)
_MIX_B = word(0x94D049BB133111EB)

_batch_at = record_at(Batch)


class Dice(Record):
    """One stream of rolls. It also knows where events go, so a rule needs nothing else."""

    counter: Word
    batch: Word  # an address
    scripted: bool
    tracing: bool


@inline_kernel
def _mix(z: Word) -> Word:
    z = (z ^ (z >> word(30))) * _MIX_A
    z = (z ^ (z >> word(27))) * _MIX_B
    mixed: Word = z ^ (z >> word(31))
    return mixed


@inline_kernel
def trial_word(key: Word, trial: int) -> Word:
    """64 random bits that belong to one trial."""
    return _mix(key + word(trial) * STEP)


@inline_kernel
def below(bits: Word, count: int) -> int:
    """A number from 0 to `count` - 1. Each is as likely, to `count` parts in 2**32."""
    return int(np.int64(((bits >> word(32)) * word(count)) >> word(32)))


@rare_kernel
def _count_script(batch: Batch, number: int) -> None:
    for die in range(batch.counted - 1, -1, -1):
        batch.script[die] = number % batch.sides[die] + 1
        number //= batch.sides[die]
    batch.script_length = batch.counted
    batch.script_used = 0


@inline_kernel
def deal(dice: Dice, batch: Batch, index: int, stream: int = 0) -> None:
    """Give `dice` one stream of the batch's trial `index`. Deal all streams before any roll."""
    if batch.counted:
        _count_script(batch, batch.first + index)
    dice.counter = trial_word(batch.key + word(stream) * _STREAM_STEP, batch.first + index)
    dice.batch = address(batch)
    dice.scripted = batch.script_length > 0
    dice.tracing = batch.tracing


@inline_kernel
def fork(dice: Dice, source: Dice, number: int) -> None:
    """Give `dice` a silent stream that depends on `source` and `number`, and rolls none of it."""
    dice.counter = trial_word(_mix(source.counter ^ _STREAM_STEP), number)
    dice.scripted = False
    dice.tracing = False


@inline_kernel
def draw(dice: Dice) -> Word:
    """64 random bits. Scripts do not reach these."""
    dice.counter += STEP
    return _mix(dice.counter)


@rare_kernel
def _scripted_roll(dice: Dice, sides: int) -> int:
    batch = _batch_at(dice.batch)
    batch.script_used += 1
    if batch.script_used > batch.script_length:
        return below(draw(dice), sides) + 1
    return min(batch.script[batch.script_used - 1], sides)


@inline_kernel
def roll(dice: Dice, sides: int) -> int:
    """One die, from 1 to `sides`."""
    if dice.scripted:
        return _scripted_roll(dice, sides)
    return below(draw(dice), sides) + 1


@inline_kernel
def uniform(dice: Dice) -> float:
    """A number from 0 up to 1, excluded."""
    return float(np.int64(draw(dice) >> word(11))) * 2.0**-53


@rare_kernel
def _write(
    dice: Dice, code: int, a: float, b: float, c: float, d: float, e: float, f: float
) -> None:
    batch = _batch_at(dice.batch)
    if batch.noted < MAX_EVENTS:
        batch.events[batch.noted].code = code
        values = batch.events[batch.noted].values
        values[0], values[1], values[2], values[3], values[4], values[5] = a, b, c, d, e, f
    batch.noted += 1


@inline_kernel
def note(
    dice: Dice,
    event: int,
    a: float = 0.0,
    b: float = 0.0,
    c: float = 0.0,
    d: float = 0.0,
    e: float = 0.0,
    f: float = 0.0,
) -> None:
    """In a replay, record an event declared with `events.event`. Otherwise, nothing."""
    if dice.tracing:
        _write(dice, event, a, b, c, d, e, f)
