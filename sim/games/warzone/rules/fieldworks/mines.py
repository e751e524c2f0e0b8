"""Mines: laid, set off and exploding."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event, tenths
from sim.core.kernels.intrinsics import copy
from sim.games.warzone.keys.fieldworks import FlameAnchor, MineKind, Template, Trigger, Victims
from sim.games.warzone.rules.checks import count_losses, endures, leadership, wound
from sim.games.warzone.rules.field import NOBODY, Field, Figure, Mine
from sim.games.warzone.rules.fieldworks import hits
from sim.games.warzone.rules.figures import present
from sim.tabletop.events import BLAST, drawn
from sim.tabletop.geometry import crosses_circle, heading, random_heading
from sim.tabletop.ground import SHUNNED, Ground
from sim.tabletop.rects import set_rect
from sim.tabletop.table import add_piece, set_traits

LAID = drawn(
    "mine", "a mine lies at ({x}, {y}): {mine}", mine="mine", x=tenths, y=tenths, piece=int
)
TRIPS = drawn(
    "mine_triggered", "{who} sets off the mine: {mine}", who="fighter", mine="mine", piece=int
)
DAZZLED = event("dazzled", "{who} sees only {pas} pas", who="fighter", pas=int)

_ALTITUDES_PER_ACTION = 2


@inline_kernel
def actions_to_lay(field: Field, kind: MineKind) -> int:
    """An aerial mine is set for the altitude at which flyers fly."""
    aerial = kind.victims == Victims.FLYERS
    return kind.actions + aerial * ((field.laws.base.altitude - 1) // _ALTITUDES_PER_ACTION)


@kernel
def lay(field: Field, kind: int, layer: int, x: float, y: float) -> None:
    mine, radius = field.mines[field.mine_count], field.laws.fieldworks.mine_radius
    field.mine_count += 1
    mine.x, mine.y, mine.kind, mine.layer, mine.tested_by = x, y, kind, layer, -1
    mine.altitude = field.laws.base.altitude + field.laws.base.altitude % _ALTITUDES_PER_ACTION
    set_rect(field.scratch, x, y, radius - 0.4, radius - 0.4)  # paths add a base's radius
    harmless = field.laws.mines[kind].victims == Victims.FLYERS
    piece = add_piece(
        field.table, field.dice, Ground.MINEFIELD, SHUNNED * (not harmless), field.scratch
    )
    mine.piece = piece.number
    note(field.dice, LAID, kind, x, y, piece.number)


@kernel
def _can_set_off(field: Field, mine: Mine, figure: Figure) -> bool:
    victims = field.laws.mines[mine.kind].victims
    if figure.number == mine.layer:
        return False
    if victims == Victims.FLYERS:
        return mine.altitude - _ALTITUDES_PER_ACTION < figure.altitude <= mine.altitude
    heavy = figure.vehicle or figure.size >= field.laws.fieldworks.heavy_size
    return not figure.altitude and (heavy or victims != Victims.HEAVY)


@kernel
def tread(field: Field, figure: Figure, from_x: float, from_y: float) -> None:
    """After a move action: an AUT test for each mine that it came near."""
    dx, dy, radius = figure.x - from_x, figure.y - from_y, field.laws.fieldworks.mine_radius
    once = field.laws.rulings.mine_trigger == Trigger.ONCE_PER_UNIT
    for index in range(field.mine_count - 1, -1, -1):
        mine = field.mines[index]
        close = crosses_circle(dx, dy, mine.x - from_x, mine.y - from_y, radius)
        if not (close and present(figure) and _can_set_off(field, mine, figure)):
            continue
        if once and mine.tested_by == field.activations:
            continue
        mine.tested_by = field.activations
        careful = figure.sapper and figure.down
        if not leadership(field, figure, field.laws.fieldworks.sapper_bonus * careful):
            _go_off(field, mine, figure)
            field.mine_count -= 1
            copy(mine, field.mines[field.mine_count])


@kernel
def _go_off(field: Field, mine: Mine, figure: Figure) -> None:
    kind, base = field.laws.mines[mine.kind], field.laws.base
    note(field.dice, TRIPS, figure.number, mine.kind, mine.piece)
    set_traits(field.table, field.table.pieces[mine.piece], 0)
    x, y = figure.x, figure.y
    if kind.deviation:
        dx, dy = random_heading(field.dice)
        x, y = mine.x + dx * kind.deviation, mine.y + dy * kind.deviation
    diameter = base.large_template if kind.template == Template.LARGE else base.small_template
    aerial, most = kind.victims == Victims.FLYERS, field.laws.fieldworks.flame_targets
    charge = hits.load(
        field.charge, diameter, kind.damage, kind.anti_tank, kind.incendiary, aerial, most
    )

    striking = field.striking
    field.striking = 0 if mine.layer == NOBODY else field.figures[mine.layer].side + 1
    if kind.gas or kind.sight:
        note(field.dice, BLAST, x, y, diameter)
        for index in range(hits.blast_victims(field, x, y, diameter, aerial)):
            _choke_or_dazzle(field, kind, field.figures[field.victims[index]])
    if kind.damage and kind.template == Template.FLAME:
        dx, dy = heading(figure.x - x, figure.y - y)
        back = base.flame_length / 2 * (field.laws.rulings.mine_flame == FlameAnchor.CENTRE)
        hits.flame(field, field.dice, x - dx * back, y - dy * back, figure, NOBODY, charge)
    elif kind.damage:
        hits.explode(field, field.dice, x, y, charge)
    field.striking = striking


@kernel
def _choke_or_dazzle(field: Field, kind: MineKind, figure: Figure) -> None:
    if kind.victims == Victims.HUMANS and (figure.vehicle or figure.undead):
        return
    if kind.sight:
        figure.glare = min(figure.glare or kind.sight, kind.sight)
        note(field.dice, DAZZLED, figure.number, figure.glare)
    if kind.gas and not endures(field, figure, kind.gas):
        wound(field, figure, count=figure.wounds)
        count_losses(field, field.units[figure.unit])
