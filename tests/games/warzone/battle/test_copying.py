"""A battle copied at any question plays on as it would have, or with other dice and secrets."""

import copy
import random
from collections import Counter

import numpy as np
import pytest

import sim
from sim.games.warzone.rules.battle.state import Ask
from tests.games.warzone.battle.by_hand import ByHand
from tests.games.warzone.battle.chancer import Chancer
from tests.games.warzone.battle.games import PLAYERS, battle, own, side, small
from tests.games.warzone.battle.long_run import equip, stormy
from tests.support import played
from tests.tabletop.plain import inside


def told(table):
    return [event["text"] for event in played(table.trace().events)]


@pytest.mark.parametrize("scenario", PLAYERS)
def test_a_copy_plays_on_roll_for_roll(scenario):
    chance = random.Random(scenario)
    keys = equip(chance, scenario, small(scenario, None, 200)) | stormy(chance)
    game = sim.Warzone(**keys, night=True, deadline=4)
    other_game = ByHand(sim.Warzone(scenario="plunder"))
    other_game.finish()
    for questions in (2, chance.randint(10, 100), chance.randint(100, 300)):
        table, player = ByHand(game, questions), Chancer(questions)
        for _ in range(questions):
            table.advance()
            player(table)
        table.advance()
        twin, twins_player, start = table.copy(other_game), copy.deepcopy(player), len(told(table))
        player(table)
        row = table.finish(player)
        rest = told(table)[start:]
        twins_player(twin)
        assert twin.finish(twins_player) == row
        assert told(twin)[start + len(rest) :] == rest  # they write to the same replay


def test_other_dice_give_other_games_in_silence_and_leave_the_battle_alone():
    table = ByHand(sim.Warzone(**small("annihilation", None, 100), deadline=3)).until(Ask.ACTION)
    before, events, twin, initiatives = np.array(table.battle).tobytes(), told(table), None, []
    for number in (1, 2, 3, 4, 5, 1):
        twin = table.copy(twin)
        twin.do("reroll", 0, number=number)
        twin.finish()
        initiatives.append(tuple(twin.battle.sides["initiative"][:2]))
    assert (np.array(table.battle).tobytes(), told(table)) == (before, events)
    assert len(set(initiatives)) > 3
    assert initiatives[0] == initiatives[-1]


def test_what_lies_under_the_enemys_markers_is_drawn_afresh_and_ones_own_is_kept():
    armies = side("attacker", "statue", 2), side("defender", "statue", 2)
    table = ByHand(battle(own("annihilation", markers="everyone"), *armies))
    places = iter(range(-15, 16, 6))
    while table.advance() != Ask.TURN:
        spot = next(places) + 0.5, 22.5 if table.place.side else -22.5
        table.do("place_decoy", at=spot) or table.do("deploy", table.place.unit, at=spot)
    theirs = [(m.x, m.y) for m in table.battle.markers[:6] if m.side == 1]
    seen, twin = Counter(), None
    for number in range(600):
        twin = table.copy(twin)
        twin.do("reroll", 0, number=number)
        assert (twin.spot(0), twin.spot(1)) == (table.spot(0), table.spot(1))
        for marker in twin.battle.markers[:6]:
            assert marker.unit < 0 or inside(
                twin.spot(marker.unit), (marker.x, marker.y, 0, 0), 1e-9
            )
        seen[theirs.index(twin.spot(2)), theirs.index(twin.spot(3))] += 1
    assert len(seen) == 3 * 2
    assert all(abs(count - 100) < 4 * (600 / 6 * 5 / 6) ** 0.5 for count in seen.values())
