"""A referee, written from the rules of the 5th edition. It shares no code with the engine.

It knows the armies from their keys, and a game from its replay alone. To judge many games:

    python -m tests.games.magamance.referee 2000
"""

from tests.games.magamance.referee import assault, course, movement, shooting, wounds
from tests.games.magamance.referee.table import FoulError, Table

__all__ = ["FoulError", "judge"]

# For each event, those who look at it, in this order, before the table is changed.
_CHECKS = {}
for _part in (course, movement, shooting, assault, wounds):
    for _name, _check in vars(_part).items():
        if _name.startswith("on_"):
            _CHECKS.setdefault(_name.removeprefix("on_"), []).append(_check)


def judge(experiment, events, watch=lambda table, event: None):
    """Raise `FoulError` at the first event that the rules forbid. `watch` sees each one first."""
    table = Table(experiment, events)
    for table.index, event in enumerate(events):
        watch(table, event)
        try:
            for check in _CHECKS.get(event["event"], ()):
                check(table, event)
        except FoulError as foul:
            where = f"turn {table.turn}, event {table.index}: {event['text']}"
            raise FoulError(f"{foul} ({where})") from None
    return table
