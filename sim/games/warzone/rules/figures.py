"""Finding figures, and moving them."""

from collections.abc import Iterable

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event, tenths
from sim.core.kernels.spans import span
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.field import NOBODY, Field, Figure, Hold, State, Unit
from sim.tabletop.events import MOVES, drawn
from sim.tabletop.geometry import HAIR, heading, length, random_heading, within

THROWN = drawn("thrown", "{who} is carried to ({x}, {y})", who="fighter", x=tenths, y=tenths)
FLOORED = drawn("knocked_down", "{who} is knocked down", who="fighter")
HELD = drawn("held", "{who} is helpless: {hold}", who="fighter", hold="hold")
FREED = drawn("freed", "{who} is free", who="fighter", down=bool)
DEVIATES = event(
    "deviation", "deviation of {pas} pas, to ({x}, {y})", pas=tenths, x=tenths, y=tenths
)
_HOLDS = len(Hold)  # in the labels of `hold`, each hazard's follows these


@inline_kernel
def members(field: Field, unit: Unit) -> Iterable[Figure]:
    return span(field.figures, unit.first, unit.end)


@inline_kernel
def everyone(field: Field) -> Iterable[Figure]:
    return span(field.figures, 0, field.figure_count)


@inline_kernel
def present(figure: Figure) -> bool:
    return figure.state == State.PRESENT


@inline_kernel
def able(figure: Figure) -> bool:
    """On the table, and neither stuck nor unconscious."""
    return (figure.state == State.PRESENT) & (figure.hold == Hold.FREE)


@inline_kernel
def conscious(figure: Figure) -> bool:
    return (figure.state == State.PRESENT) & (figure.hold < Hold.FUMES)


@inline_kernel
def apart(one: Figure, other: Figure) -> float:
    return length(one.x - other.x, one.y - other.y)


@inline_kernel
def near(figure: Figure, x: float, y: float, radius: float) -> bool:
    return present(figure) and within(figure.x - x, figure.y - y, radius)


@inline_kernel
def leader(field: Field, unit: Unit) -> Figure:
    """When a leader is lost, the next figure takes over."""
    for figure in members(field, unit):
        if present(figure):
            return figure
    return field.figures[unit.first]


@kernel
def unmark(field: Field, unit: Unit) -> None:
    for figure in members(field, unit):
        figure.marked = 0


@inline_kernel
def farthest(
    field: Field, unit: Unit, x: float, y: float, wounded_first: bool = False, spared: int = NOBODY
) -> int:
    """The unmarked figure farthest from (x, y). Ties go to the last, so the leader comes last.

    Those whose `preyed_in` is `spared` are left out.
    """
    found, bar = NOBODY, -1.0
    for figure in members(field, unit):
        if present(figure) and not figure.marked and (spared < 0 or figure.preyed_in != spared):
            rank = (figure.x - x) * (figure.x - x) + (figure.y - y) * (figure.y - y)
            if wounded_first and figure.wounds < figure.full_wounds:
                rank += 1e8
            if rank >= bar:
                found, bar = figure.number, rank - HAIR
    return found


@kernel
def straggler_spot(field: Field, unit: Unit) -> tuple[float, float]:
    """Where the figure farthest from the leader stands."""
    chief = leader(field, unit)
    straggler = field.figures[farthest(field, unit, chief.x, chief.y)]
    return straggler.x, straggler.y


@kernel
def nearest_friend(field: Field, figure: Figure) -> int:
    found, best = NOBODY, 1e9
    for other in everyone(field):
        friend = other.side == figure.side and other.number != figure.number
        if friend and present(other) and apart(figure, other) < best:
            found, best = other.number, apart(figure, other)
    return found


@kernel
def deviate(field: Field, x: float, y: float, extra: float = 0.0) -> tuple[float, float]:
    dx, dy = random_heading(field.dice)
    pas = roll(field.dice, field.laws.base.deviation_die) + extra
    note(field.dice, DEVIATES, pas, x + dx * pas, y + dy * pas)
    return x + dx * pas, y + dy * pas


@inline_kernel
def place(field: Field, figure: Figure, x: float, y: float) -> None:
    """Put a figure down. On a table it takes the nearest free spot, and stops at the edge."""
    if field.table.half:
        footing.put_down(field, figure, x, y)
    else:
        figure.x, figure.y, figure.in_cover = x, y, False


@kernel
def throw(field: Field, figure: Figure, dx: float, dy: float) -> None:
    place(field, figure, figure.x + dx, figure.y + dy)
    note(field.dice, THROWN, figure.number, figure.x, figure.y)


@kernel
def pace(field: Field, figure: Figure) -> int:
    """DEP after penalties. Only exhaustion and a sandstorm bring it to 0."""
    limits = field.units[figure.unit].limits
    if limits.immobile or field.turn <= field.storm_until:
        return 0
    return max(figure.move + footing.move_modifier(field, figure, limits.move), 1)


@kernel
def approach(
    field: Field, figure: Figure, x: float, y: float, stop: float, share: float = 1.0
) -> bool:
    """One move action toward (x, y), ending no closer than `stop`. False if it gets nowhere."""
    dx, dy, pas = x - figure.x, y - figure.y, pace(field, figure) * share
    if field.table.half and pas > 0:
        x, y, moved = footing.route(field, figure, x, y, stop, pas)
        if moved:
            footing.stand_at(field, figure, x, y)
    else:
        pas = min(pas, length(dx, dy) - stop)
        dx, dy = heading(dx, dy)
        moved = pas > HAIR
        if moved:
            place(field, figure, figure.x + dx * pas, figure.y + dy * pas)
    if moved:
        note(field.dice, MOVES, figure.number, figure.x, figure.y)
    return moved


@kernel
def walk(field: Field, figure: Figure, dx: float, dy: float, share: float = 1.0) -> bool:
    """One move action along (dx, dy)."""
    dx, dy = heading(dx, dy)
    far = figure.move + 1.0
    return approach(field, figure, figure.x + dx * far, figure.y + dy * far, 0.0, share)


@inline_kernel
def knock_down(field: Field, figure: Figure) -> None:
    if present(figure) and (figure.lying or not figure.down):
        figure.down, figure.lying = True, False
        note(field.dice, FLOORED, figure.number)


@inline_kernel
def call_for_help(unit: Unit) -> None:
    unit.troubled = unit.needy = True


@kernel
def seize(field: Field, figure: Figure, hold: Hold, hazard: int = NOBODY) -> None:
    """A figure has one hold at a time. Being stuck does not wake the unconscious."""
    if present(figure) and figure.hold != Hold.FAINT:
        figure.hold, figure.lying = hold, False
        call_for_help(field.units[figure.unit])
        note(field.dice, HELD, figure.number, hold if hazard == NOBODY else _HOLDS + hazard)


@inline_kernel
def ensnare(field: Field, figure: Figure, hold: Hold, snare: int) -> None:
    if present(figure):
        figure.snare = snare
        seize(field, figure, hold, field.laws.scripts.snares[snare].hazard)


@kernel
def release(field: Field, figure: Figure) -> None:
    figure.hold = Hold.FREE
    note(field.dice, FREED, figure.number, figure.down)


@inline_kernel
def work(figure: Figure, on: Figure, actions: int) -> bool:
    """Spend one action on a task that takes several, and say whether it is done."""
    if actions == 1:
        return True
    if figure.task != on.number + 1:
        figure.task, figure.effort = on.number + 1, 0
    figure.effort += 1
    if figure.effort < actions:
        return False
    figure.task = 0
    return True
