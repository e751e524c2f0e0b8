"""Copying a battle, so that a player can try things out on the copy."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import fork, roll
from sim.core.kernels.intrinsics import address, copy, record_at
from sim.games.warzone.ids import MAX_SIDES
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.battle.deployment import free_place
from sim.games.warzone.rules.battle.state import Battle, BattleHead, Marker
from sim.games.warzone.rules.battle.troops import hidden, troops
from sim.games.warzone.rules.field import NOBODY, Field, FieldHead
from sim.games.warzone.rules.figures import members, present
from sim.tabletop import crowd
from sim.tabletop.crowd import copy_crowd
from sim.tabletop.table import copy_table

_battle_head, _field_head = record_at(BattleHead), record_at(FieldHead)


@kernel
def _copy_field(target: Field, source: Field) -> None:
    copy(_field_head(address(target)), _field_head(address(source)))
    copy(target.laws, source.laws)
    for number in range(source.cloud_count):
        copy(target.clouds[number], source.clouds[number])
    for number in range(source.plant_count):
        copy(target.plants[number], source.plants[number])
    for number in range(source.flare_count):
        copy(target.flares[number], source.flares[number])
    for number in range(source.mine_count):
        copy(target.mines[number], source.mines[number])
    for number in range(source.unit_count):
        copy(target.units[number], source.units[number])
    for number in range(source.figure_count):
        copy(target.figures[number], source.figures[number])
    copy_crowd(target.crowd, source.crowd, source.figure_count)
    copy_table(target.table, source.table)


@kernel
def copy_battle(target: Battle, source: Battle) -> None:
    """The slots in use, and the dice: until `reroll`, the copy plays just as the battle would."""
    copy(_battle_head(address(target)), _battle_head(address(source)))
    for number in range(source.token_count):
        copy(target.tokens[number], source.tokens[number])
    for number in range(source.work_count):
        copy(target.works[number], source.works[number])
    for number in range(source.carried_count):
        copy(target.carried[number], source.carried[number])
    for number in range(source.marker_count):
        copy(target.markers[number], source.markers[number])
    for number in range(source.field.unit_count):
        copy(target.squads[number], source.squads[number])
    for number in range(source.field.figure_count):
        copy(target.kits[number], source.kits[number])
        target.watch[number] = source.watch[number]
    _copy_field(target.field, source.field)


@kernel
def reroll(battle: Battle, side: int, number: int) -> None:
    """Give a copy other dice, which write no replay. Each `number` gives different ones.

    Then draw afresh what `side` cannot know: what lies under its enemies' markers, and which of
    their mines is which.
    """
    field = battle.field
    fork(field.weather, field.weather, number)
    fork(field.dice, field.dice, number)
    fork(battle.fate, battle.fate, number)
    fork(battle.scenery, battle.scenery, number)
    for other in range(MAX_SIDES):
        fork(field.fighting[other], field.fighting[other], number)
    for other in range(battle.side_count):
        if other != side and battle.hiding:
            _shuffle_markers(battle, other)
        if other != side and field.mine_count:
            _shuffle_mines(battle, other)


@kernel
def _shift(battle: Battle, one: Marker, other: Marker) -> None:
    """Carry what lies under one marker to the other, keeping its formation."""
    if one.unit != NOBODY:
        for figure in members(battle.field, battle.field.units[one.unit]):
            figure.x, figure.y = figure.x + other.x - one.x, figure.y + other.y - one.y


@kernel
def _shuffle_markers(battle: Battle, side: int) -> None:
    field, count = battle.field, 0
    for number in range(battle.marker_count):
        marker = battle.markers[number]
        if marker.there and marker.side == side:
            battle.nearby[count], count = number, count + 1
            other = battle.markers[battle.nearby[roll(battle.scenery, count) - 1]]
            _shift(battle, marker, other)
            _shift(battle, other, marker)
            marker.unit, other.unit = other.unit, marker.unit
    for figure in troops(battle, battle.sides[side]):
        if hidden(battle, figure):
            crowd.lift(field.crowd, figure.number)
    for figure in troops(battle, battle.sides[side]):
        if present(figure) and hidden(battle, figure):
            x, y, found = free_place(battle, figure, figure.x, figure.y)
            if found:
                footing.stand_at(field, figure, x, y)
            else:
                footing.put_down(field, figure, figure.x, figure.y)


@kernel
def _shuffle_mines(battle: Battle, side: int) -> None:
    field, count = battle.field, 0
    for number in range(field.mine_count):
        mine = field.mines[number]
        if field.figures[mine.layer].side == side:
            battle.nearby[count], count = number, count + 1
            other = field.mines[battle.nearby[roll(battle.scenery, count) - 1]]
            mine.kind, other.kind = other.kind, mine.kind
