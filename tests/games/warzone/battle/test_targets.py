"""The shortlist of enemies, against a plain sort."""

import random

import pytest

from sim.core.kernels.records import new
from sim.games.warzone.bots.basic import targets
from sim.games.warzone.bots.basic.memory import Memory
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import Hold, State
from sim.tabletop import crowd


def field_of(chance, ends, helpless):
    """On whole pas of a wide table, so that there are ties, and wanted enemies far away."""
    battle, memory = new(Battle), new(Memory)
    field, battle.side_count = battle.field, len(ends)
    field.laws.climate.level = 15 * bool(helpless)
    crowd.empty(field.crowd, 150, ends[-1])
    for side, (first, end) in enumerate(zip([0, *ends], ends, strict=False)):
        battle.sides[side].first, battle.sides[side].end = first, end
        for number in range(first, end):
            figure, spread = field.figures[number], chance.choice([8, 70])
            figure.number, figure.side = number, side
            figure.x, figure.y = chance.randint(-spread, spread), chance.randint(-spread, spread)
            figure.hold = Hold.FAINT if chance.random() < helpless else Hold.FREE
            memory.wanted[number] = 50 * (chance.random() < 0.05)
            if chance.random() < 0.8:
                crowd.put(field.crowd, number, side, figure.x, figure.y)
            else:
                figure.state = State.DEAD
    return battle, memory


def gap(one, other):
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2


@pytest.mark.parametrize("helpless", [0, 0.6])
@pytest.mark.parametrize("ends", [[3, 12], [21, 122], [9, 40, 41, 90]])
def test_the_shortlist_is_the_sixteen_best_ranked_and_gives_the_nearest(ends, helpless):
    chance = random.Random(ends[-1])
    battle, memory = field_of(chance, ends, helpless)
    figures = list(battle.field.figures[: ends[-1]])
    for looker in chance.choices(figures, k=12):
        enemies = [
            enemy
            for enemy in figures
            if enemy.side != looker.side
            and enemy.state == State.PRESENT
            and (enemy.hold == Hold.FREE or memory.wanted[enemy.number])
        ]
        enemies.sort(key=lambda enemy: gap(enemy, looker) / (1 + memory.wanted[enemy.number]))
        targets.list_enemies(battle, memory, looker)
        looker.x, memory.doing.nearest = looker.x + chance.choice([0, 30]), 0
        nearest = min(enemies[:16], key=lambda enemy: gap(enemy, looker), default=None)
        assert targets.nearest_enemy(battle, memory, looker) == (
            -1 if nearest is None else nearest.number
        )
        assert list(memory.shortlist[: targets.listed(battle, memory)]) == [
            e.number for e in enemies[:16]
        ]
        looker.x = battle.field.crowd.xs[looker.number]
