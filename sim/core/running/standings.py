"""The events with which any game tells a replay how it is won, how it stands and why it ended.

A kernel notes how things stand whenever they may have changed, and a replay keeps what is news. The
experiment's `labels` must list `side`.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from sim.core.kernels.events import Reader, event, tenths

# The events that tell a state, each with the values that say whose state it is.
_SUBJECTS = {"standing": ("side", "measure"), "ahead": (), "holds": ("token",)}

# A side's score. The experiment's `labels` list each `measure`.
STANDS = event(
    "standing", "{side}, {measure}: {points}", side="side", measure="measure", points=tenths
)
AHEAD = event("ahead", "if the game ended now, {side} would win", side="side")
LEVEL = event("ahead", "if the game ended now, nobody would win")


def goal(text: str, /, **readers: Reader) -> int:
    """A sentence of the victory condition, to note before the first turn."""
    return event("goal", text, 1, **readers)


def reason(text: str, /, **readers: Reader) -> int:
    """The closing sentence. Its `side`, if it has one, is the winner."""
    return event("reason", text, 1, **readers)


def news(events: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Without the events that tell a state as it was last told."""
    told: dict[tuple[Any, ...], dict[str, Any]] = {}
    for own in events:
        if own["event"] in _SUBJECTS:
            subject = (own["event"], *map(own.get, _SUBJECTS[own["event"]]))
            if told.get(subject) == own:
                continue
            told[subject] = own
        yield own
