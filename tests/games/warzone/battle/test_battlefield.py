"""Terrain, bases, houses, markers, flares, fortifications and mines, mostly played by hand."""

import itertools

import pytest

import sim
from sim.core.errors import InputError
from sim.games.warzone.rules.battle.state import Ask
from tests.games.warzone.battle.by_hand import TOUGH, ByHand, position
from tests.games.warzone.battle.games import PLAYERS, at, battle, events, own, side, traces
from tests.games.warzone.battle.onlooker import Onlooker
from tests.tabletop.plain import inside


def score(shooter, target, terrain, *parts):
    """That of one rifle shot, or None if there can be none."""
    table = position([shooter], [target], *parts, terrain=terrain).go(0).rolling(19)
    return table.targets("shot")[0] if table.do("shoot", whom=1) else None


@pytest.mark.parametrize(
    ("terrain", "expected"),
    [
        ("wood at 0 -2 9 x 3", 8),
        ("wood at 0 -1 9 x 3.1", None),
        ("ruin at 0 -1 9 x 3.1", None),
        (["wood at 0 -3 9 x 2", "ruin at 0 -1 9 x 1.5"], None),
        ("wood at 0 7 9 x 10", 8 - 2),  # the target stands 3 pas deep in it
        ("wood at 0 7 9 x 10.2", None),
        ("rough at 0 0 9 x 9", 8),
    ],
)
def test_one_sees_through_3_pas_of_woods_and_ruins_in_all(terrain, expected):
    assert score((0, -5), (0, 5), terrain) == expected


def test_the_depth_is_a_key_and_flyers_see_over_it():
    wood = "wood at 0 -2.5 9 x 5"
    assert score((0, -5), (0, 5), wood, {"combat.sight_depth": 5}) == 8
    assert score((0, -5, {"flyer": True}), (0, 5), wood) == 8


@pytest.mark.parametrize(
    ("shooter", "y", "expected"), [((0, -5), 5, 5), ((9, -1), 5, 5), ((0, -4), 6.6, 8)]
)
def test_a_trench_covers_those_in_it_from_every_side_and_nobody_behind_it(shooter, y, expected):
    assert score(shooter, (0, y), "trench at 0 5 3 x 2") == expected


@pytest.mark.parametrize(("profile", "pas"), [({}, 2), ({"vehicle": True}, 1)])
def test_off_the_road_terrain_is_charged_once(profile, pas):
    table = position([(0, -20, profile)], [(0, 0.7)], terrain="wood table", special="road",
                     defender_zone="at 0 0.7 1 x 1")  # fmt: skip
    assert table.walk(0, (0, -9), 1) == [(0, -20 + pas)]


GAP = "building at -12.5 0.7 23 x 1 + at 12.5 0.7 23 x 1"  # 2 wide


def test_an_enemy_in_a_gap_blocks_it_and_a_friend_does_not():
    blocked = position([(0, -1)], [(0, 0.7)], terrain=GAP)
    assert max(y for _, y in blocked.walk(0, (0, 9), 3)) < 0
    friend = position([(0, -1.5), (0, -0.3)], [(9, 9)], terrain=GAP)
    assert friend.walk(0, (0, 9), 1) == [(0, 1.5)]
    flyer = position([(0, -1, {"flyer": True})], [(0, 0.7)], terrain=GAP)
    assert flyer.walk(0, (0, 9), 1) == [(0, 2)]


def test_in_the_open_one_walks_round_an_enemy_but_charges_through_none():
    table = position([(0, -1)], [(0, 0.6), (0, 2)]).go(0)
    assert not table.do("charge", whom=2)
    table = position([(0, -1)], [(0, 0.6)])
    assert table.walk(0, (0, 9), 3)[-1][1] > 6


# Its door faces the table's centre, at (0, 4). The windows are at (-3, 7), (3, 7) and (0, 10).
HOUSE = "house at 0 7 6 x 6"
DOOR, CORNER_WALL = 2, 1


@pytest.mark.parametrize(
    ("shooter", "target", "expected"),
    [
        ((0, -1), (0, 7), 8 - 3),  # through the doorway
        ((0, -1), (2, 6), None),
        ((0, -1, {"flyer": True}), (2, 6), None),  # it has a roof
        ((0, -1), (0, 13), 8 - 2 - 1),  # through the doorway and a window
    ],
)
def test_sight_into_a_house_is_by_its_openings(shooter, target, expected):
    assert score(shooter, target, HOUSE) == expected


@pytest.mark.parametrize("start", [(0, -1), (-9, -1), (9, -9)])
@pytest.mark.parametrize("goal", [(2, 9), (-2, 5)])
def test_a_figure_finds_the_door_in_and_out(start, goal):
    table = position([start], [(20, 20)], terrain=HOUSE)
    assert table.walk(0, goal, 9)[-1] == goal
    assert table.walk(0, (0, 14), 9)[-1] == (0, 14)
    table.finish()
    Onlooker(table.game, table.trace())


@pytest.mark.parametrize("kind", ["vehicle", "flyer"])
def test_vehicles_and_flyers_stay_outside(kind):
    table = position([(0, -1, {kind: True})], [(20, 20)], terrain=HOUSE)
    assert not any(inside(spot, (0, 7, 3, 3)) for spot in table.walk(0, (0, 7), 6))


def behind_a_shut_door(*parts, attacker=()):
    table = position([(0, -0.5, dict(attacker))], [(0, 5, TOUGH)], *parts, terrain=HOUSE)
    assert table.go(1).do("shut_door", number=DOOR)
    return table


def test_a_shut_door_stops_sight_and_moves_and_opens_only_from_inside():
    table = behind_a_shut_door()
    assert not table.go(0).do("shoot", whom=1)
    table.do("move", at=(0, 8))
    assert table.walk(0, (0, 8), 1) == [(0, 3.5)]
    assert not table.go(0).do("open_door", number=DOOR)
    assert table.go(1).do("open_door", number=DOOR)
    assert table.go(1).do("shoot", whom=0)


def test_a_door_is_wood_and_falls_to_three_blows_that_need_no_roll():
    table = behind_a_shut_door()
    table.walk(0, (0, 8), 2)
    for _ in range(3):
        assert table.go(0).rolling(20).do("attack_piece", number=DOOR, hand=-1)
    assert table.targets("structure_save") == [6 - 2 + 10 - (4 + 3)] * 3
    assert not table.go(1).do("shut_door", number=DOOR)
    assert table.go(0).do("shoot", whom=1)


@pytest.mark.parametrize(
    ("line", "armour", "wounds"), [("house", 10, 4), ("house of stone", 12, 5)]
)
def test_a_breach_in_a_wall_is_a_way_in(line, armour, wounds):
    table = position([(-2, -0.5, {"actions": 9})], [(20, 20)], terrain=f"{line} at 0 7 6 x 6")
    for _ in range(wounds):
        assert table.go(0).rolling(2, 20).do("attack_piece", number=CORNER_WALL, hand=0)
    assert table.targets("structure_save") == [armour + 10 - 10] * wounds
    assert not table.go(0).do("attack_piece", number=CORNER_WALL, hand=0)
    table.do("move", at=(-2, 8))
    assert all(x < -1.5 for x, _ in table.walk(0, (-2, 8), 3))
    assert table.spot(0) == pytest.approx((-2, 8))


def test_a_wall_stops_an_explosion():
    rocket = (-2, -5, {"weapon": "rocket"})
    table = position(
        [rocket], [(-2, 3.5, TOUGH), (-2, 4.8, TOUGH), (-3.2, 3.2, TOUGH)], terrain=HOUSE
    )
    table.go(0).rolling(2).do("shoot", whom=1)
    assert {e["who"][-4:] for e in table.events("test")} == {"D1.1", "D3.1"}


@pytest.mark.parametrize(
    ("kind", "weapon", "legal"),
    [
        ("sandbags", "rifle", True),
        ("barbed_wire", "rifle", False),
        ("barbed_wire", "rocket", True),
        ("dragon_teeth", "rocket", True),
        ("wall", "rocket", False),  # it has no material
    ],
)
def test_a_fortification_is_a_target_for_what_can_harm_it(kind, weapon, legal):
    table = position([(0, -9, {"weapon": weapon})], [(9, 9)], terrain=f"{kind} at 0 0 3 x 0.5").go(
        0
    )
    assert table.rolling(2).do("attack_piece", hand=0) == legal
    assert len(table.events("structure_save")) == legal


def test_a_flare_lifts_the_night_from_a_large_template_for_the_turn():
    leader = (0, -9, {"flares": 1, "actions": 5})
    table = position([leader], [(0, 9, TOUGH), (3.2, 9)], {"night": True})
    assert not table.go(0).do("shoot", whom=1)
    assert not table.do("fire_flare", at=(0, 15.5))
    assert table.do("fire_flare", at=(0, 9))
    assert not table.go(0).do("fire_flare", at=(3, 9))  # it had only one
    assert not table.do("shoot", whom=2)
    assert table.rolling(19).do("shoot", whom=1)
    assert table.targets("shot") == [8 - 2]
    assert not table.until(Ask.TURN).go(0).do("shoot", whom=1)
    assert not position([leader], [(0, 9)]).go(0).do("fire_flare", at=(0, 9))


def under_markers(**scenario):
    scout = (0, -5, {"leadership": 30, "actions": 9})
    return position([scout], [(0, 9), (9, 9)], markers="defender", decoys=False, **scenario)


def test_a_unit_under_its_marker_cannot_be_shot_until_it_activates():
    table = under_markers().go(0)
    assert not table.do("shoot", whom=1)
    table.go(1)
    assert [event["marker"] for event in table.events("marker_turned")] == [1]


def test_a_marker_is_spotted_on_aut_less_2_a_retry_or_turned_up_from_6_pas():
    table = under_markers()
    for face in (20, 20, 19):
        assert table.go(0).rolling(face).do("spot", number=1)
    assert table.targets("leadership") == [30, 28, 26]
    assert table.go(0).rolling(19).do("shoot", whom=2)
    table.walk(0, (0, 2.9), 3)
    assert not table.go(0).do("shoot", whom=1)
    table.do("move", at=(0, 3))
    assert table.go(0).do("shoot", whom=1)


def test_a_decoy_is_played_in_place_of_a_unit():
    game = battle(
        own("annihilation", markers="everyone"),
        *(side(s, "statue", 2) for s in ("attacker", "defender")),
    )
    table = ByHand(game)
    while table.advance() != Ask.UNIT:
        table.do("place_decoy", at=(0, 23 if table.place.side else -23))
    first = table.place.side
    assert sum(table.do("play_decoy", number=number) for number in range(6)) == 1
    assert (table.advance(), table.place.side) == (Ask.UNIT, 1 - first)


@pytest.mark.parametrize(
    ("scenario", "first", "hidden", "decoys"),
    [
        ("last_stand", {"defender"}, {"defender"}, True),
        ("living_dead", {"defender"}, {"defender"}, True),
        ("annihilation", {"defender"}, {"defender"}, False),
        ("ambush", {"defender"}, {"attacker"}, True),
        ("plunder", {"attacker", "defender"}, {"attacker", "defender"}, True),
    ],
)
def test_the_order_of_deployment_and_who_has_markers(scenario, first, hidden, decoys):
    basic = {"doctrine": "basic"}
    found = traces(sim.Warzone(scenario=scenario, deadline=1, attacker=basic, defender=basic), 8)
    markers = [event for trace in found for event in events(trace, "marker")]
    assert {events(trace, "deploys", "marker")[0]["side"] for trace in found} == first
    assert {marker["side"] for marker in markers} == hidden
    assert any("unit" not in marker for marker in markers) == decoys


@pytest.mark.parametrize(
    ("kind", "spot", "legal"),
    [
        ("sandbags", (10.5, 11.75), True),
        ("sandbags", (10.6, 0), False),
        ("sandbags", (0, -11), True),  # even before the enemy's zone
        ("sandbags", (-5, 0), False),  # on the building
        ("trench", (0, 11), True),
        ("trench", (0, 10.9), False),
    ],
)
def test_a_player_places_a_fortification_12_from_the_edges(kind, spot, legal):
    scenario = own("annihilation", defender_zone="north 14", terrain="building at -6 0 2 x 2")
    table = ByHand(battle(scenario, {"defender.fortifications": kind})).until(Ask.FORTIFICATION)
    assert table.do("fortify", at=spot) == legal
    assert not legal or not table.do("fortify", at=(5, 11))  # it has only one


def test_a_designer_may_give_a_fortification_its_place():
    works = "2 barbed_wire + Sandbags at -9 2.5 + trench at 0 0 turned"
    game = sim.Warzone(defender={"fortifications": works}, deadline=1)
    seen = Onlooker(game, traces(game, 1)[0])
    assert seen.boxes("sandbags", "trench") == [(0, 0, 1, 1.5), (-9, 2.5, 1.5, 0.25)]
    with pytest.raises(InputError, match="sandbags cannot go at 20 0: it must be 12 pas"):
        game.changed({"defender.fortifications": "sandbags at 20 0"})


def with_mines(*figures, mines="conventional + bounding"):
    keys = {"attacker.mines": mines, "attacker.points": 10 * len(figures) + 13}
    return position([list(figures)], [(20, 20)], keys)


def test_only_those_with_charges_lay_mines_beside_them_for_the_printed_actions():
    table = with_mines((0, -9), (2, -9), (4, -9, {"charges": True, "actions": 5}))
    assert not table.go(1).do("lay_mine", at=(2, -8))
    assert not table.go(2).do("lay_mine", at=(4, -7))
    laid = []
    for _ in range(4):
        assert table.do("lay_mine", at=(4, -8))
        laid.append(len(table.go(2).events("mine")))
    assert laid == [1, 1, 1, 2]
    assert not table.do("lay_mine", at=(4, -8))


@pytest.mark.parametrize(("charges", "prone", "bonus"), [(1, 1, 2), (1, 0, 0), (0, 1, 0)])
def test_a_prone_fighter_with_charges_has_2_more_against_a_mine(charges, prone, bonus):
    table = with_mines((0, -9, {"charges": True}), (4, -9, {"charges": bool(charges)}))
    table.go(0).do("lay_mine", at=(0, -9))
    if prone:
        table.go(1).do("go_prone")
    table.go(1).do("move", at=(2.8, -9))
    table.rolling(1).advance()
    assert table.targets("leadership") == [10 + bonus]


@pytest.mark.parametrize("scenario", PLAYERS)
def test_each_style_lays_more_than_the_last(scenario):
    def pieces(style):
        idle = {"doctrine": "idle"}
        game = sim.Warzone(
            scenario=scenario, terrain=style, deadline=1, attacker=idle, defender=idle
        )
        assert not game.warnings()
        return sum(len(events(trace, "terrain")) for trace in traces(game, 10))

    counts = [pieces(style) for style in ("sparse", "usual", "dense")]
    assert all(fewer < more for fewer, more in itertools.pairwise(counts))


def test_the_last_stand_has_houses_and_a_scattered_one_can_be_walked_round():
    game = sim.Warzone(deadline=1)
    assert len(Onlooker(game, traces(game, 1)[0]).boxes("house")) == 2
    game = battle(own("annihilation", deadline=1, terrain="30% house table"))
    for trace in traces(game, 3):
        houses = Onlooker(game, trace).boxes("house")
        assert len(houses) > 10
        for a, b in itertools.combinations(houses, 2):
            assert max(abs(a[n] - b[n]) - a[n + 2] - b[n + 2] for n in (0, 1)) >= 1.5 - 1e-9
        assert all(abs(y) + depth <= 21 + 1e-9 for _, y, _, depth in houses)


@pytest.mark.parametrize(
    ("lines", "barren"),
    [
        (["wall at 100 0 3 x 1"], "wall at 100 0 3 x 1"),
        (["clear table", "10% wood table"], "10% wood table"),
        (["10% building south 3", "10% wood south 3"], "10% building south 3"),
        (["rough table", "5% ruin table"], "5% ruin table"),
        (["10% wood table", "40% house north 12"], None),
    ],
)
def test_a_line_that_lays_nothing_warns(lines, barren):
    warnings = battle(own("annihilation", terrain=lines)).warnings()
    assert [barren in warning for warning in warnings] == [True] * bool(barren)


def test_a_house_is_at_least_4_a_side():
    with pytest.raises(InputError, match="at least 4 x 4"):
        battle(own("annihilation", terrain=f"house {at(0, 0, 3, 6)}"))
