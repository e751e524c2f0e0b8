"""What each action allows and does, played by hand. Unless changed, every figure is a trooper:
TIR 8, COM 7, AUT 10, FOR 4, ARM 8, DEP 3 and three actions, with a rifle of +1/0/-2 and DOM 10.
"""

import math

import pytest

from sim.games.warzone.rules.battle.state import Ask
from sim.games.warzone.rules.field import Gun, Hold, Morale
from tests.games.warzone.battle.by_hand import TOUGH, position
from tests.games.warzone.battle.games import climate


def test_only_the_figure_that_is_asked_may_act_and_only_once():
    table = position([(0, -5), (3, -5)], [(0, 5, TOUGH)]).go(0)
    assert not table.do("shoot", 1, whom=2)
    assert not table.do("shoot", 2, whom=0)
    assert not table.do("shoot", whom=1)
    assert table.do("shoot", whom=2)
    assert not any(table.do(action, whom=2) for action in ("shoot", "move", "wait", "go_prone"))


def test_a_player_chooses_the_unit_and_then_the_figure():
    table = position([(0, -5), [(3, -5), (5, -5)]], [(0, 5)]).until(Ask.UNIT, side=0)
    assert not table.do("activate", number=2)
    assert table.do("activate", number=1)
    assert not table.until(Ask.FIGURE).do("call_up", 0)
    assert table.do("call_up", 2)
    assert [table.until(Ask.ACTION, side=0).place.figure for _ in range(3)] == [2, 1, 0]


def test_aiming_counts_for_the_very_next_action_and_that_target_alone():
    table = position([(0, -5, {"actions": 8})], [(0, 5, TOUGH), (3, 5, TOUGH)])
    for action, whom in (("aim", 1), ("shoot", 1), ("shoot", 1), ("aim", 1), ("shoot", 2)):
        assert table.go(0).rolling(15).do(action, whom=whom)
    for action in ("aim", "go_prone", "shoot"):
        assert table.go(0).rolling(15).do(action, whom=1)
    assert table.targets("shot") == [8 + 3, 8, 8, 8]


def test_a_prone_figure_crawls_shoots_and_is_harder_to_hit_but_cannot_charge():
    table = position([(0, -2, TOUGH)], [(0, 2, TOUGH)])
    assert table.go(0).do("go_prone")
    assert not table.go(0).do("go_prone")
    assert table.do("move", at=(0, 9))
    assert table.spot(0) == (0, -0.5)
    assert not table.go(0).do("charge", whom=1)
    assert table.rolling(15).do("shoot", whom=1)
    assert table.go(1).rolling(15).do("shoot", whom=0)
    assert table.go(1).rolling(15).do("charge", whom=0)
    assert (table.targets("shot"), table.targets("blow")) == ([8 + 1, 8 + 1 - 2], [7 + 1 + 2])
    assert table.go(0).figures[0].down  # in the next turn: nobody has stood it up
    assert table.do("stand")


@pytest.mark.parametrize("kind", ["vehicle", "flyer"])
def test_vehicles_and_flyers_do_not_lie_down(kind):
    assert not position([(0, -5, {kind: True})], [(0, 5)]).go(0).do("go_prone")


def test_out_of_command_a_figure_may_only_go_back():
    table = position([[(0, -5), (10, -5)]], [(10, 5)]).go(1)
    assert not any(table.do(action, whom=2) for action in ("shoot", "aim", "wait", "go_prone"))
    assert not table.do("move", at=(20, -5))
    assert table.do("move", at=(0, -5))
    assert not table.go(1).do("shoot", whom=2)  # 7 pas away
    assert table.do("move", at=(0, -5))
    assert table.go(1).do("shoot", whom=2)


def test_the_panicked_neither_advance_nor_charge():
    table = position([[(0, -2, {"leadership": 0}), (2, -2)]], [(2, 1.5)])
    table.field.units[0].morale = Morale.PANICKED
    table.until(Ask.FIGURE, unit=0).rolling(20, 20).go(1)
    assert not table.do("charge", whom=2)
    assert not table.do("move", at=(2, 0))
    assert table.do("move", at=(2, -9))


@pytest.mark.parametrize(("face", "morale"), [(10, "panicked"), (11, "routed")])
def test_the_routed_have_one_try_to_rally_and_otherwise_flee_unasked(face, morale):
    table = position([[(0, -5), (2, -5)]], [(0, 20)])
    table.field.units[0].morale = Morale.ROUTED
    assert not table.until(Ask.FIGURE, unit=0).do("rest")
    table.rolling(face, 20, 20)
    asked = [table.advance() for _ in range(2)]
    assert Morale(table.field.units[0].morale) == Morale.parse(morale)
    if morale == "routed":
        assert asked == [Ask.FIGURE] * 2
        assert (table.spot(0), table.spot(1)) == ((0, -5 - 6), (2, -5 - 9))
    assert table.targets("leadership") == ([10, 8, 6] if morale == "panicked" else [10])


def in_melee(runner=(), *foes):
    """Each foe charges the runner, and misses."""
    spots = [(0, 2), (2, 1), (-2, 1)]
    table = position(
        [(0, -0.5, dict(runner))], [[(*s, foe) for s, foe in zip(spots, foes, strict=False)]]
    )
    for who in range(1, 1 + len(foes)):
        assert table.go(who).rolling(19).do("charge", whom=0)
    return table.go(0)


@pytest.mark.parametrize(
    ("runner", "foes", "own", "best"),
    [
        ({}, [{}], 7 + 4, 7 + 4),
        ({"combat": 9, "strength": 6}, [{"size": 3}], 9 + 6 - 2, 7 + 4),
        ({"size": 3}, [{}, {"combat": 12}, {}], 7 + 4 - 2 * 2, 12 + 4),
    ],
)
@pytest.mark.parametrize("lead", [0, 1])
def test_leaving_a_melee_is_an_opposed_roll_of_com_and_for(runner, foes, own, best, lead):
    table = in_melee(runner, *foes)
    assert not table.do("move", at=(0, -9))
    assert not table.do("shoot", whom=1)
    assert table.rolling(10 + best - own + lead, 10).do("break_off", at=(0, -9))
    (roll,) = table.events("opposed_roll")
    assert (roll["total"], roll["against"]) == (10 + best + lead, 10 + best)
    assert table.spot(0) == (0, -3.5 if lead else -0.5)


def test_a_flyer_leaves_a_melee_freely():
    table = in_melee({"flyer": True}, {"flyer": True})
    assert table.do("break_off", at=(0, -9))
    assert (table.spot(0), table.events("opposed_roll")) == ((0, -3.5), [])


@pytest.mark.parametrize(
    ("leader", "legal"),
    [((8, -5, {"leadership": 13}), True), ((8.1, -5), False), ((2, -5, {"leadership": 14}), False)],
)
def test_an_order_goes_8_pas_and_only_to_a_lower_aut(leader, legal):
    officer = (0, -5, {"officer": True, "leadership": 14})
    table = position([officer, (-2, -5), leader], [(0, 20)]).go(0)
    assert table.do("order", number=2) == legal
    if legal:
        assert not table.go(0).do("order", number=1)  # once a turn
        assert table.until(Ask.ACTION).place.figure == 2  # before the enemy, and unit 1


@pytest.mark.parametrize(("pas", "legal"), [(2, True), (2.2, False)])
def test_a_casualty_gets_one_try_from_a_medic_within_2(pas, legal):
    medic = {"medic": True}
    table = position([(0, -5, {"leadership": 30})], [(0, 5), (pas, 5, medic), (-1, 5, medic)])
    table.go(0).rolling(2, 20).do("shoot", whom=1)
    assert table.go(2).rolling(7).do("aid", whom=1) == legal
    assert table.go(3).rolling(6).do("aid", whom=1) != legal
    assert table.targets("medic") == [6]
    assert bool(table.events("revived")) != legal


@pytest.mark.parametrize(("ruling", "legal"), [("free", [2, 3, 4]), ("nearest", [2, 3])])
def test_target_priority_keeps_fire_on_the_nearest_unit_that_can_be_shot(ruling, legal):
    """The nearest of all is behind a building."""
    enemies = [(-4, 1), [(0, 5), (0, 11)], (5, 6)]
    table = position(
        [(0, -3)], enemies, {"rulings.target_priority": ruling}, terrain="building at -3 0 2 x 0.4"
    ).go(0)
    assert [whom for whom in range(1, 5) if table.copy().do("shoot", whom=whom)] == legal


@pytest.mark.parametrize(("pas", "shots", "score"), [(6, 3, 11), (12, 2, 9), (24, 1, 6)])
def test_shots_vary_with_range_and_dom_x2_takes_two_saves(pas, shots, score):
    gunner = (0, -1, {"weapon": "heavy_machine_gun"})
    table = position([gunner], [(0, pas - 1, TOUGH)]).go(0).rolling(*[2] * 9)
    assert table.do("shoot", whom=1)
    assert (table.targets("shot"), table.targets("armour")) == (
        [score] * shots,
        [8 + 10 - 11] * 2 * shots,
    )


def test_a_jam_stops_one_weapon_and_not_the_other():
    both = (0, 3, {"second_weapon": "pistol", "actions": 5})
    no_waves = {"rules.horde.nightmare.reinforcement_share": 0}
    table = position([(0, -3, TOUGH)], [both], no_waves, special="horde")
    assert table.go(1).rolling(19).do("shoot", whom=0)
    assert list(table.figures[1].guns) == [Gun.JAMMED, Gun.READY]
    assert not table.go(1).do("shoot", whom=0)
    assert table.rolling(15).do("shoot", whom=0, hand=1)
    assert table.go(1).rolling(10).do("unjam")
    assert table.go(1).rolling(15).do("shoot", whom=0)


def test_firing_one_weapon_does_not_spend_anothers_one_shot_of_the_turn():
    table = position([(0, -5, {"second_weapon": "rocket"})], [(0, 5, TOUGH)])
    assert [table.go(0).rolling(2).do("shoot", whom=1, hand=n) for n in (0, 1, 1)] == [1, 1, 0]


def test_a_reaction_is_one_shot_or_charge_at_the_mover():
    table = position([(0, -5, TOUGH), (3, -5)], [(0, 5, {"leadership": 30})])
    assert table.go(2).do("wait")
    table.go(0).do("move", at=(0, 0))
    assert (table.advance(), table.place.figure, table.place.mover) == (Ask.REACTION, 2, 0)
    assert not any(table.do(action, whom=0) for action in ("aim", "move", "wait", "go_prone"))
    assert not table.do("shoot", whom=1)
    assert table.rolling(1, 15).do("shoot", whom=0)
    table.go(0).do("move", at=(0, 0))
    assert table.advance() == Ask.ACTION


def test_among_barbed_vines_a_charge_takes_the_save_too():
    vines = climate("1-20 hazard", "barbed_vines")
    table = position([(0, -1)], [(0, 2, {"survival": 20})], vines)
    table.until(Ask.UNIT, side=0).rolling(20, 1, 1).go(0)
    assert table.rolling(11).do("charge", whom=1)
    assert (table.figures[0].hold, table.figures[0].y) == (Hold.BARBED_VINES, -1)


@pytest.mark.parametrize(
    ("action", "how"),
    [
        *((name, {}) for name in ("go_prone", "wait")),
        *((name, {"whom": 2}) for name in ("aim", "shoot")),
        ("order", {"number": 1}),
        ("fire_flare", {"at": (0, 5)}),
        ("lay_mine", {"at": (0, -4)}),
        ("take", {}),
        ("attack_piece", {"hand": 0}),
    ],
)
def test_among_barbed_vines_any_action_but_a_move_takes_a_save(action, how):
    hero = (0, -5, {"officer": True, "leadership": 14, "flares": 1, "charges": True})
    table = position(
        [hero, (4, -5, {"survival": 20})],
        [(0, 5, {"survival": 20})],
        climate("1-20 hazard", "barbed_vines"),
        {"night": True, "attacker.mines": "conventional", "attacker.points": 25},
        terrain="sandbags at -5 -1 3 x 0.5",
        victory="prize",
        objective="at 0 -4.5 1 x 1",
    )
    table.until(Ask.UNIT, side=0).rolling(20, 1, 1).go(0)
    assert table.rolling(11).do(action, **how)
    assert (table.targets("armour"), table.figures[0].hold) == ([8 + 10 - 8], Hold.BARBED_VINES)


@pytest.mark.parametrize(("pas", "legal"), [(12, True), (13, False)])
def test_sight_into_a_swarm_is_12_pas(pas, legal):
    table = position(
        [(0, -1, {"survival": 20})],
        [(0, pas - 1, {"survival": -10})],
        climate("1-20 hazard", "insect_swarm"),
    )
    table.until(Ask.FIGURE, unit=1).do("rest")
    assert table.go(0).do("shoot", whom=1) == legal


def test_a_fighter_of_any_unit_frees_the_stuck():
    table = position(
        [(0, -9, {"survival": 20})],
        [(0, 5, {"survival": -10}), (3.5, 5, {"survival": 20})],
        climate("1-20 hazard", "sand_pit"),
    )
    assert not table.go(2).do("aid", whom=1)
    assert table.do("move", at=(3, 5))
    assert table.go(2).do("aid", whom=1)
    assert table.figures[1].hold == Hold.STUCK  # "dépense 2 actions"
    assert table.go(2).do("aid", whom=1)
    assert table.figures[1].hold == Hold.FREE


def test_an_object_is_relayed_any_number_of_times_in_a_turn():
    runners = [(0, -0.5), (0, -4.5), (0, -11.5)]
    table = position(
        runners, [(20, 20)], victory="prize", attacker_zone="at 0 -12 1 x 23.5 + south 1"
    )
    table.battle.sides[0].zone.rects[0] = table.battle.sides[0].zone.rects[1]
    assert table.go(0).do("take")
    assert not table.go(0).do("pass_on", whom=1)
    table.do("move", at=(0, -3.5))
    assert table.go(0).do("pass_on", whom=1)
    table.walk(1, (0, -10.5), 2)
    assert table.go(1).do("pass_on", whom=2)
    table.walk(2, (0, -24), 3)
    table.advance()
    assert table.field.turn == 1
    assert math.isclose(table.battle.tokens[0].y, -20.5)
