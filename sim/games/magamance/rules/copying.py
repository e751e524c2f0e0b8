"""Copying a battle, so that a player can try things out on the copy."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import fork, roll
from sim.core.kernels.intrinsics import address, copy, record_at
from sim.games.magamance.ids import Party
from sim.games.magamance.rules import bases, turns, zones
from sim.games.magamance.rules.bases import Bases
from sim.games.magamance.rules.state import Ask, Battle, BattleHead
from sim.tabletop.table import copy_table

_head = record_at(BattleHead)


@inline_kernel
def _copy_bases(target: Bases, source: Bases, count: int) -> None:
    for slot in range(count):
        bases.put(target, slot, source.x[slot], source.y[slot], source.radius[slot])


@kernel
def copy_battle(target: Battle, source: Battle) -> None:
    """The slots in use, and the dice: until `reroll`, the copy plays just as the battle would."""
    copy(_head(address(target)), _head(address(source)))
    copy(target.laws.rules, source.laws.rules)
    copy(target.laws.base, source.laws.base)
    target.laws.gun_count = source.laws.gun_count
    for number in range(source.laws.gun_count):
        copy(target.laws.guns[number], source.laws.guns[number])
    for number in range(source.unit_count):
        copy(target.units[number], source.units[number])
    for number in range(source.model_count):
        copy(target.models[number], source.models[number])
    for slot in range(source.slot_count):
        target.living[slot] = source.living[slot]
    _copy_bases(target.bases, source.bases, source.slot_count)
    _copy_bases(target.spreads, source.spreads, source.unit_count)
    copy_table(target.table, source.table)
    target.bends.count = 0


@kernel
def reroll(battle: Battle, side: int, number: int) -> None:
    """Give a copy other dice, which write no replay, and roll afresh what `side` cannot know.

    Each `number` gives different ones. A secret that has been revealed is never read again.
    """
    fork(battle.fate, battle.fate, number)
    fork(battle.scenery, battle.scenery, number)
    for other in range(2):
        fork(battle.sides[other].dice, battle.sides[other].dice, number)
    turns.roll_last_turn(battle)
    battle.seizing = roll(battle.fate, 6)
    if battle.moment.ask == Ask.MARKER:
        battle.lucky = roll(battle.fate, 2) - 1
    if side != Party.ATTACKER:
        battle.secret_edge = roll(battle.fate, zones.IMAGES) - 1
