"""The kernels that one unit against another needs in any game: its row, and counting its rolls."""

from typing import Annotated

from sim.core.kernels.batch import MAX_EVENTS, Batch
from sim.core.kernels.decorator import Row, inline_kernel, kernel
from sim.core.kernels.records import Record, Slots
from sim.core.language.names import Choice


class Column(Choice):
    """The attacker's. The defender's is the next."""

    PAYOFF = 0
    LOSSES = 2
    WOUNDS = 4
    POINTS_LOST = 6
    WIPED = 8
    BROKEN = 10
    STAGES = 12


class Stakes(Record):
    figures: Annotated[list[int], Slots(2)]
    points: Annotated[list[float], Slots(2)]
    stages: int


@kernel
def conclude(stakes: Stakes, row: Row, beaten: int) -> None:
    """Fill in what follows from each side's losses.

    The smaller share of points lost wins, unless a side has run and is `beaten` (or else -1).
    """
    for side in range(2):
        row[Column.WIPED + side] = row[Column.LOSSES + side] == stakes.figures[side]
        row[Column.BROKEN + side] *= not row[Column.WIPED + side]
        row[Column.PAYOFF + side] = row[Column.POINTS_LOST + 1 - side]
    lead = (
        row[Column.POINTS_LOST + 1] * stakes.points[0] - row[Column.POINTS_LOST] * stakes.points[1]
    )
    if beaten >= 0:
        lead = 2 * beaten - 1
    at_least = Column.STAGES + 2 * stakes.stages
    for dead in range(row[Column.LOSSES + 1]):
        row[at_least + dead] = 1
    wins = at_least + stakes.figures[1]
    if wins < len(row):
        row[wins + (2 if lead == 0 else int(lead < 0))] = 1


@inline_kernel
def noted_since(batch: Batch, mark: int) -> tuple[int, int]:
    """The events to count, which a run that is no replay then forgets.

    The rules keep no count of their rolls. So a duel has its dice note them, as in a replay.
    """
    end = min(batch.noted, MAX_EVENTS)
    if not batch.tracing:
        batch.noted = 0
    return min(mark, end), end
