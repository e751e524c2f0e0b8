"""Each scenario's set-up and special rules, and the switches that no victory shows."""

import itertools
import math
from collections import Counter, defaultdict

import pytest

import sim
from sim.core.running.trials import TrialRunner
from tests.games.warzone.battle.games import at, bare, battle, events, own, side, squad, traces
from tests.games.warzone.battle.onlooker import Onlooker
from tests.support import assert_means
from tests.tabletop.plain import gap, inside


def set_ups(count=1, **keys):
    game = sim.Warzone(**keys, deadline=1)
    return [Onlooker(game, trace) for trace in traces(game, count)]


def points(seen, name):
    return sum(fighter.profile.cost for fighter in seen.of(name))


def sizes(zone):
    return [(2 * width, 2 * depth) for *_, width, depth in zone]


def following(trace, kind):
    """Each event of a kind, with the next one."""
    return [pair for pair in itertools.pairwise(trace.events) if pair[0]["event"] == kind]


@pytest.mark.parametrize(
    ("scenario", "players", "budgets"),
    [
        ("last_stand", 2, (1400, 750)),
        ("last_stand", 6, (4200, 2250)),
        ("plunder", 2, (1200, 1200)),
        ("plunder", 4, (1200,) * 4),
        ("annihilation", 4, (2000, 2000)),
        ("exfiltration", 2, (401, 400)),  # the personality's profile costs 1, but is not bought
        ("ambush", 2, (1000, 1500)),
    ],
)
def test_armies_are_filled_to_within_one_trooper(scenario, players, budgets):
    (seen,) = set_ups(scenario=scenario, players=players)
    for name, budget in zip(seen.zones, budgets, strict=True):
        assert budget - 18 < points(seen, name) <= budget


@pytest.mark.parametrize(("players", "square"), [(2, 12), (4, 18), (6, 24)])
def test_last_stand_has_18_bare_pas_around_its_square(players, square):
    (seen,) = set_ups(scenario="last_stand", players=players)
    assert sizes(seen.zones["defender"]) == [(square, square)]
    assert sizes([seen.table]) == [(square + 36, square + 36)]
    assert all(inside(box, seen.zones["defender"][0]) for _, box in seen.pieces.values())
    assert all(min(size) == 3 for size in sizes(seen.zones["attacker"]))


@pytest.mark.parametrize(
    ("scenario", "attacker", "defender"),
    [
        ("priority_target", (24, 6), (24, 6)),
        ("annihilation", (48, 6), (48, 14)),
        ("exfiltration", (10, 3), (48, 3)),
        ("rescue", (48, 3), (48, 3)),
        ("sabotage", (48, 3), (48, 3)),
    ],
)
def test_zones_on_opposite_edges(scenario, attacker, defender):
    (seen,) = set_ups(scenario=scenario)
    assert seen.zones == {
        "attacker": [(0, attacker[1] / 2 - 24, attacker[0] / 2, attacker[1] / 2)],
        "defender": [(0, 24 - defender[1] / 2, defender[0] / 2, defender[1] / 2)],
    }


def test_the_switch_for_the_tables_size():
    (seen,) = set_ups(scenario="rescue", rulings={"table_size": 72})
    assert seen.zones["defender"] == [(0, 34.5, 36, 1.5)]


def test_a_table_longer_than_it_is_wide():
    (seen,) = set_ups(scenario="rescue", rulings={"table_size": 36, "table_length": 72})
    assert seen.zones["defender"] == [(0, 34.5, 18, 1.5)]


def test_four_players_on_their_own_need_a_square_table():
    with pytest.raises(sim.InputError, match="square table"):
        sim.Warzone(scenario="rescue", players=4, rulings={"table_length": 60})


def test_a_budget_that_the_book_does_not_print_is_a_stand_in():
    origins = sim.rules("warzone").set_index("key")["origin"]
    assert origins["rules.scenarios.last_stand.attacker_points"] == "rulebook"  # "1.400"
    assert origins["rules.scenarios.sabotage.attacker_points"] == "stand-in"  # "le même nombre"


@pytest.mark.parametrize(("scenario", "clear"), [("rescue", 6), ("sabotage", 1.5 + 10)])
def test_the_band_around_the_objective_is_bare(scenario, clear):
    for seen in set_ups(5, scenario=scenario):
        near = [box for _, box in seen.pieces.values() if gap((0, 0), box) < clear]
        assert near == [(0, 0, 1.5, 1.5)] * (scenario == "sabotage")


def test_the_ambush_lies_on_both_sides_of_a_clear_road():
    (seen,) = set_ups(scenario="ambush")
    assert seen.zones["attacker"] == [(-10.5, 0, 1.5, 12), (10.5, 0, 1.5, 12)]
    assert [kind for kind, box in seen.pieces.values() if abs(box[0]) - box[2] < 3] == ["road"]
    ((x, y, width, depth),) = seen.zones["defender"]
    assert (x, width, y - depth, 2 * depth) == (0, 3, -24, math.ceil(len(seen.of("defender")) / 6))


@pytest.mark.parametrize(("players", "half"), [(2, 30), (4, 39)])
def test_plunder_has_ten_objects_each_15_from_the_edges_and_6_apart(players, half):
    for trace in traces(sim.Warzone(scenario="plunder", players=players, deadline=1), 30):
        spots = [(event["x"], event["y"]) for event in events(trace, "token")]
        assert len(spots) == 10 * players
        assert all(max(map(abs, spot)) <= half - 15 for spot in spots)
        assert all(math.dist(*pair) >= 6 for pair in itertools.combinations(spots, 2))


@pytest.mark.parametrize(("worth", "other", "times"), [("home", "held", 3), ("held", "home", 1.5)])
def test_an_object_is_worth_a_d20_times_3_at_home_and_half_that_in_hand(worth, other, times):
    game = battle(
        bare("plunder"),
        squad("attacker", {"weapon": "none", "move": 12 if worth == "home" else 1}),
        side("defender", "statue", idle=True),
        {f"rules.objects.{other}_points": 0, "rules.objects.per_player": 5},
    )
    faces = objects = 0
    for trace in traces(game, 150):
        home, taken = len(events(trace, "token_gone")), len(events(trace, "token_taken"))
        rolled = events(trace, "score")[0]["points"] / times
        assert rolled == int(rolled)
        faces, objects = faces + rolled, objects + (home if worth == "home" else taken - home)
    assert objects > 50
    assert faces / objects == pytest.approx(10.5, abs=4 * 5.77 / math.sqrt(objects))


@pytest.mark.parametrize(("scenario", "tested"), [("plunder", True), ("rescue", False)])
def test_only_plunder_takes_an_aut_test_to_pick_an_object_up(scenario, tested):
    game = battle(bare(scenario), side("attacker", "runner"), side("defender", "statue", idle=True))
    (trace,) = traces(game, 1)
    before = [a for a, b in itertools.pairwise(trace.events) if b["event"] == "token_taken"]
    assert {event.get("test") == "leadership" for event in before} == {tested}


def most_carriers_in_a_turn(trace):
    holder, movers = None, defaultdict(set)
    told = events(trace, "token_taken", "token_dropped", "move")
    for event, after in itertools.pairwise([*told, {"event": None}]):
        if event["event"] != "move":
            holder = event.get("who")
        elif event["who"] == holder and after["event"] != "token_dropped":
            movers[event["turn"]].add(holder)
    return max(map(len, movers.values()), default=0)


@pytest.mark.parametrize("relay", ["one_carrier", "unlimited"])
def test_an_object_moves_with_one_carrier_a_turn_only_if_switched(relay):
    game = battle(
        own("prize", at(0, -9, 4, 3)),
        squad("attacker", *[{"weapon": "none"}] * 12),
        side("defender", "statue", idle=True),
        {"rulings.object_relay": relay},
    )
    most = max(map(most_carriers_in_a_turn, traces(game, 10)))
    assert most == 1 if relay == "one_carrier" else most > 1


def test_a_killed_carrier_leaves_the_object_where_it_fell():
    drops = 0
    for trace in traces(sim.Warzone(scenario="rescue"), 20):
        spots, holder = {}, None
        for event in events(trace, "move", "token_taken", "token_dropped", "killed"):
            if event["event"] == "move":
                spots[event["who"]] = event["x"], event["y"]
            elif event["event"] == "token_taken":
                holder, dead = event["who"], False
            elif event["event"] == "killed" and event["who"] == holder:
                dead = True
            elif event["event"] == "token_dropped" and dead:
                assert (event["x"], event["y"]) == spots[holder]
                drops += 1
    assert drops


@pytest.mark.parametrize("ruling", ["unlimited", "once_a_turn"])
def test_a_guard_takes_the_personalitys_hits_on_an_aut_test(ruling):
    game = battle(
        bare("exfiltration"),
        squad("attacker", {"armour": 40, "leadership": 13}, idle=True),
        side("defender", "killer"),
        {"rulings.vip_intercept": ruling, "profiles.personality.wounds": 100, "deadline": 6},
    )
    (trace,) = traces(game, 1)
    tests = [e for e in events(trace, "test") if e["test"] == "leadership"]
    hits = [e for e in events(trace, "shot") if e["hit"]]
    assert {test["target"] for test in tests} == {13}
    assert len(tests) == (len(hits) if ruling == "unlimited" else len({e["turn"] for e in hits}))
    assert len(hits) > 6
    saves = Counter(e["who"].split()[0] for e in events(trace, "test") if e["test"] == "armour")
    passed = sum(test["passed"] for test in tests)
    assert saves == {"attacker_a": passed, "personality": len(hits) - passed}


def test_the_last_guard_takes_a_hit_only_when_the_personality_has_one_wound_left():
    """Its own death would lose the game at once, and the book says that it may intercept."""
    game = battle(
        bare("exfiltration"),
        squad("attacker", {"leadership": 30, "wounds": 1, "cost": 1}, idle=True),
        side("defender", "killer"),
        {"attacker.points": 1},
    )
    wounds_taken = set()
    for trace in traces(game, 20):
        lost = 0
        for event in events(trace, "test", "intercepts"):
            if event["event"] == "intercepts":
                wounds_taken.add(lost)
            elif event["test"] == "armour" and event["who"].startswith("personality"):
                lost += not event["passed"]
    assert wounds_taken == {2}


def test_the_personality_does_not_move_with_nobody_in_contact():
    game = battle(
        bare("exfiltration"),
        {"rules.scenarios.exfiltration.attacker_zone": f"{at(-5, -23)} + {at(5, -23)}"},
        side("attacker", "snail"),
        side("defender", "statue", idle=True),
        deadline=2,
    )
    (trace,) = traces(game, 1)
    assert len(events(trace, "unescorted")) == 2
    assert not [event for event in events(trace, "move") if "personality" in event["who"]]


@pytest.mark.parametrize(
    ("ruling", "zombies", "budget"), [("per_side", 100, 500), ("per_player", 400, 1000)]
)
def test_the_living_deads_numbers(ruling, zombies, budget):
    (seen,) = set_ups(scenario="living_dead", rulings={"living_dead_points": ruling})
    assert len(seen.of("attacker")) - seen.metrics["reinforcements"] == zombies
    assert len({fighter.unit for fighter in seen.of("attacker")}) == 4
    assert budget - 18 < points(seen, "defender") <= budget
    assert min(gap((0, 0), box) for box in seen.zones["attacker"]) == 6 + 9
    assert sorted(max(size) for size in sizes(seen.boxes("barricade"))) == [3] * 4


@pytest.mark.parametrize(("difficulty", "small", "large"), [("nightmare", 5, 10), ("hell", 10, 20)])
def test_reinforcements_come_each_turn_by_the_table(difficulty, small, large):
    game = battle(
        {"scenario": "living_dead", "difficulty": difficulty},
        side("attacker", "horde", 4, idle=True),
        side("defender", "statue", idle=True),
    )
    assert_means(game, 2000, reinforcements=8 * (6 * small + 6 * large) / 20)
    waves = {(e["roll"], e["count"]) for t in traces(game, 20) for e in events(t, "reinforcements")}
    assert waves == set(enumerate([0] * 8 + [small] * 6 + [large] * 6, 1))


@pytest.fixture(scope="module", params=["nightmare", "hell"])
def sieges(request):
    game = sim.Warzone(scenario="living_dead", difficulty=request.param)
    return request.param, traces(game, 20)


def test_weapons_jam_run_dry_and_break_on_natural_rolls(sieges):
    difficulty, found = sieges
    table = {19: "jammed", 20: "empty"}
    if difficulty == "hell":
        table = {16: "jammed", 17: "jammed", 18: "empty", 19: "empty", 20: "broken"}
    rolls = {(e["roll"], e.get("gun")) for trace in found for e in events(trace, "shot", "misfire")}
    assert rolls == {(face, table.get(face)) for face in range(1, 21)}


def test_a_failed_weapon_is_silent_until_it_is_cleared_or_reloaded(sieges):
    difficulty, found = sieges
    mended = set()
    for trace in found:
        defenders = sum(event["side"] == "defender" for event in events(trace, "deploys"))
        assert len(events(trace, "token")) == defenders // (1 + (difficulty == "hell"))
        used = [event["token"] for event in events(trace, "token_gone")]
        assert len(used) == len(set(used))
        guns = {}
        for event, after in itertools.pairwise(trace.events):
            if event["event"] == "misfire":
                guns[event["who"]] = event["gun"]
            elif event["event"] == "token_gone":
                mended.add(("ammunition", guns.pop(event["who"])))
            elif event["event"] == "unjams" and after["passed"]:
                mended.add((after["test"], guns.pop(event["who"])))
            elif event["event"] == "shot":
                assert event["who"] not in guns
    assert mended == {("ammunition", "empty"), ("leadership", "jammed")}


def test_barricades_fall_on_aut_halved_by_a_guard_and_take_two_to_close(sieges):
    """Few sieges see one closed, so it looks on for one that does."""
    targets, closed = set(), 0
    runner = TrialRunner(sim.Warzone(scenario="living_dead", difficulty=sieges[0]), 1)
    more = itertools.takewhile(lambda _: not closed, range(len(sieges[1]), 200))
    for trace in itertools.chain(sieges[1], map(runner.trace, more)):
        for _, test in following(trace, "pulls"):
            targets.add(test["target"])
        told = events(trace, "pulls", "pushes", "barricade")
        for turn in range(1, 9):
            assert (
                len({e["who"] for e in told if e["event"] == "pulls" and e["turn"] == turn})
                <= 4 * 3
            )
        for number, event in enumerate(told):
            if event.get("shut"):
                closed += 1
                pushes = [e for e in told[:number] if e["event"] == "pushes"]
                assert len({e["who"] for e in pushes if e["turn"] == event["turn"]}) >= 2
    assert 3 in targets
    assert targets <= {3, 7}
    assert closed


def test_an_unguarded_barricade_falls_on_aut_7():
    game = battle(
        {"scenario": "living_dead", "rules.scenarios.living_dead.defender_zone": "centre 1"},
        side("defender", "statue", idle=True),
        deadline=3,
    )
    (trace,) = traces(game, 1)
    assert {test["target"] for _, test in following(trace, "pulls")} == {7}


def test_barrels_set_each_other_off():
    """A rocket lands on the first of a row. Each small explosion reaches only the next barrel."""
    row = " + ".join(at(f"{1.2 * number:.1f}", 20, 0.8, 0.8) for number in range(5))
    game = battle(
        own("hold", at(-1, 20), at(0, 0), deadline=1, terrain=f"barrel {row}"),
        squad("defender", {"weapon": "rocket", "shooting": 30, "actions": 1}),
        squad("attacker", {"wounds": 50}, idle=True),
    )
    saves, sizes_seen, longest = set(), Counter(), 0
    for trace in traces(game, 300):
        blasts = events(trace, "blast")[1:]
        assert len(blasts) == len(events(trace, "terrain_gone"))
        saves |= {event["target"] for event in events(trace, "structure_save")}
        sizes_seen.update(blast["size"] for blast in blasts)
        longest = max(longest, len(blasts))
    assert longest == 5
    assert saves == {1, 8 + 10 - 16, 8 + 10 - 11, 8 + 10 - 10}  # the rocket's DOM is 13 + 3
    assert set(sizes_seen) == {2, 5}
    assert sizes_seen[5] / sizes_seen.total() == pytest.approx(5 / 20, abs=0.07)


def test_barrels_are_off_unless_asked_for():
    for keys, count in (({}, 0), ({"rules.barrels.count": 4}, 4)):
        (seen,) = set_ups(scenario="living_dead", **keys)
        barrels = [box for kind, box in seen.pieces.values() if kind == "barrel"]
        assert [inside(box, seen.zones["defender"][0]) for box in barrels] == [True] * count


def test_a_hordes_ammunition_is_neither_loot_nor_a_charge():
    for victory in ("prize", "demolition"):
        game = battle(
            own(victory, special="horde", deadline=4),
            side("attacker", "horde", idle=True),
            side("defender", "snail", 5),
        )
        (trace,) = traces(game, 1)
        assert (trace.metrics["draw"], events(trace, "token_taken")) == (1, [])


def test_fieldworks_are_paid_for_and_kept_12_from_the_edges():
    works = "2 sandbags + 3 barbed_wire + dragon_teeth + 2 trench"
    (seen,) = set_ups(defender={"fortifications": works, "mines": "2 nerve_gas"})
    left = 750 - (2 * 5 + 3 * 3 + 8 + 2 * 8) - 2 * 11
    assert left - 18 < points(seen, "defender") <= left
    bought = [(kind, box) for kind, box in seen.pieces.values() if kind in works]
    assert Counter((kind, *sorted(sizes([box])[0])) for kind, box in bought) == {
        ("sandbags", 0.5, 3): 2,
        ("barbed_wire", 0.5, 3): 3,
        ("dragon_teeth", 1, 3): 1,
        ("trench", 2, 3): 2,
    }
    for kind, (x, y, width, depth) in bought:
        assert max(abs(x) + width, abs(y) + depth) <= (6 if kind == "trench" else 24 - 12)


def test_a_convoys_fortifications_leave_the_road_open():
    (seen,) = set_ups(scenario="ambush", defender={"fortifications": "4 sandbags"})
    assert [abs(x) - width >= 3 for x, _, width, _ in seen.boxes("sandbags")] == [True] * 4


def test_a_mine_is_laid_in_battle_and_goes_off_once_under_anyone_but_its_layer():
    game = battle(
        own("convoy", at(0, 10), at(0, -23, 4, 1), objective="north 1 x 4", deadline=8),
        squad("attacker", {"weapon": "none", "armour": 40, "move": 1}),
        squad("defender", *[{"weapon": "none", "undead": True}] * 4),
        {"attacker.mines": "bounding", "attacker.points": 18},
    )
    found = traces(game, 10)
    assert [[event["turn"] for event in events(trace, "mine")] for trace in found] == [[1]] * 10
    trips = [[event["who"] for event in events(trace, "mine_triggered")] for trace in found]
    assert max(map(len, trips)) == 1
    assert all(who.startswith("defender") for who in itertools.chain(*trips))


def test_a_wall_with_no_way_round_is_broken_down_by_blows_that_need_no_roll():
    game = battle(
        own(
            "convoy",
            at(20, 20),
            at(0, -20),
            objective="north 1 x 4",
            deadline=20,
            terrain="building of wood centre 48 x 1",
        ),
        side("attacker", "statue", idle=True),
        squad("defender", {"weapon": "none"}),
    )
    (trace,) = traces(game, 1)
    assert {save["target"] for _, save in following(trace, "attacks_piece")} == {6 - 2 + 10 - 7}
    assert trace.metrics["win.defender"] == 1
