"""Each mission against its page of the rulebook, read from the events of played games."""

import math
from collections import Counter
from functools import cache
from itertools import pairwise

import pytest

from tests.games.magamance.games import (
    MARINE,
    ORK,
    duel,
    games,
    plain_battle,
    seen,
    side_of,
    timeline,
)
from tests.support import assert_means, means

# Objective, markers, and the chance that the initiative is seized.
D3 = {3, 4, 5}
PRINTED = {
    "night_fight": ("kills", {0}, 1 / 6), "recovery": ("capture", D3, 1 / 6),
    "search_and_destroy": ("survivors", {0}, 1 / 6), "pitched_battle": ("capture", D3, 1 / 6),
    "take_and_hold": ("control", {1}, 1 / 6), "domination": ("domination", D3, 1 / 6),
    "dawn_assault": ("capture", {4}, 1 / 6), "bridgehead": ("control", {1}, 0),
    "recon_in_force": ("capture", D3, 0), "relentless_advance": ("secure", {3}, 1 / 6),
    "blitzkrieg": ("capture", {3}, 1 / 6), "breakthrough": ("capture", {3}, 0),
    "war_of_attrition": ("destruction", {0}, 1 / 6), "crusade": ("kills", {0}, 1 / 6),
    "scorched_earth": ("capture", D3, 1 / 6), "invasion": ("capture", {4}, 0),
    "ambush": ("survivors", {0}, 1 / 2), "rearguard": ("weighted", {0}, 1 / 2),
    "counter_attack": ("survivors", {0}, 1 / 6), "infestation": ("survivors", {0}, 1 / 6),
}  # fmt: skip
SIDES = ("attacker", "defender")

# An army that never falls back and has no passengers, so that its score can be read off the log.
UNITS = {
    "chief": ("hq", 1, "captain", 100), "troops": ("troops", 8, "marine", 128),
    "others": ("troops", 8, "marine", 128), "guns": ("heavy_support", 3, "lascannon_marine", 78),
    "bikes": ("fast_attack", 3, "biker", 75),
}  # fmt: skip
PLAIN = {
    f"armies.plain.units.{name}": {"role": role, "models": [f"{n} {model}"], "rules": ["fearless"]}
    for name, (role, n, model, _) in UNITS.items()
}


def _expected_scores(kind, events):
    markers = [
        (e["x"], e["y"]) for e in events if e["event"] == "token" and e["thing"] == "objective"
    ]
    places, scores, owners = {}, Counter(), {}
    for event in events:
        if event["event"] in ("deploys", "move"):
            places[event["who"]] = event["x"], event["y"]
        elif event["event"] in ("killed", "leaves"):
            places.pop(event["who"], None)
        elif event["event"] == "secured":
            owners[markers[event["token"] - 1]] = event["side"]
        elif event["event"] == "dominates":
            assert event["active"] != side_of(event)
            scores[side_of(event)] += 1
        elif event["event"] == "unit_lost":
            role, _, _, points = UNITS[event["unit"].split()[0]]
            worth = {
                "destruction": points,
                "weighted": {"hq": 3, "troops": 1}.get(role, 2),
                "kills": 1,
                "survivors": 1,
            }
            scores[SIDES[side_of(event) == "attacker"]] += worth.get(kind, 0)
            scores[side_of(event)] -= kind == "survivors"

    def nearest(side, marker, profile=""):
        own = (
            at
            for who, at in places.items()
            if side_of({"who": who}) == side and who.startswith(profile)
        )
        return min((math.dist(at, marker) - 0.5 for at in own), default=math.inf)

    for side, enemy in (SIDES, SIDES[::-1]):
        scores[side] += len(UNITS) * (kind == "survivors")
        for marker in markers:
            own, rival, foe = (
                nearest(side, marker, "marine"),
                nearest(enemy, marker, "marine"),
                nearest(enemy, marker),
            )
            if any(abs(a - b) < 0.1 for a, b in ((own, 3), (foe, 3), (own, rival))):
                return None  # the log rounds positions to a tenth
            held = {
                "capture": own <= 3 < foe,
                "control": own < rival,
                "secure": owners.get(marker) == side and foe > 3,
            }
            scores[side] += held.get(kind, 0)
    return [scores[side] for side in SIDES]


@pytest.mark.parametrize("mission", PRINTED)
def test_objective_and_initiative(mission):
    kind, counts, seize = PRINTED[mission]
    plain, scored = plain_battle(mission, "plain", "plain", None, **PLAIN), 0
    for game in games(plain, 6):
        events = list(timeline(game))
        assert sum(e["event"] == "token" and e["thing"] == "objective" for e in events) in counts
        if expected := _expected_scores(kind, events):
            assert [game.metrics[f"score.{side}"] for side in SIDES] == expected
            scored += sum(expected)
            if not game.metrics["annihilation"]:
                assert game.metrics["win.attacker"] == (expected[0] > expected[1])
    assert scored
    assert_means(plain, trials=300, seized=seize)


def as_printed(mission, army="elite", points=1000):
    """With the attacker in the south-west, whoever would pick."""
    return plain_battle(
        mission, army, army, points, **{f"rules.missions.{mission}.picks_zones": False}
    )


@cache
def log(mission, army="elite", points=1000):
    return [list(timeline(game)) for game in games(as_printed(mission, army, points), 6)]


def some(mission, name, where=lambda e: True, **army):
    return any(e["event"] == name and where(e) for game in log(mission, **army) for e in game)


def deployed(mission, side, **army):
    return [
        e
        for game in log(mission, **army)
        for e in game
        if e["event"] == "deploys" and not e["on_turn"] and e["side"] == side
    ]


@pytest.mark.parametrize(
    ("mission", "side", "legal"),
    [
        ("recovery", "attacker", lambda x, y: x < 0 > y and math.hypot(x, y) > 12),
        ("pitched_battle", "defender", lambda x, y: y > 12),
        ("recon_in_force", "defender", lambda x, y: abs(x) < 24 and abs(y) < 12),
        ("relentless_advance", "attacker", lambda x, y: x < -12),
        ("breakthrough", "defender", lambda x, y: x / 36 + y / 24 > 0),
        ("crusade", "attacker", lambda x, y: y < -9),
        ("invasion", "defender", lambda x, y: math.hypot(x, y) > 12),
        ("ambush", "defender", lambda x, y: abs(y) < 6 and abs(x) < 24),
        ("rearguard", "attacker", lambda x, y: -12 < y < 0),
        ("infestation", "attacker", lambda x, y: math.hypot(min(x, 0), min(y, 0)) > 12),
    ],
)
def test_zones(mission, side, legal):
    assert {legal(e["x"], e["y"]) for e in deployed(mission, side)} == {True}


def test_who_deploys():
    def profiles(mission, side):
        return {e["profile"] for e in deployed(mission, side)}

    assert profiles("blitzkrieg", "defender") == {"jump_sergeant", "jump_marine"}
    assert profiles("dawn_assault", "attacker") == {"jump_sergeant", "jump_marine"}
    assert not profiles("dawn_assault", "defender") & {"captain", "jump_marine"}
    assert not profiles("counter_attack", "attacker") & {"captain", "jump_marine"}
    assert "terminator" in profiles("counter_attack", "defender") - profiles("recovery", "defender")
    assert "rhino" in {
        e["profile"] for e in deployed("dawn_assault", "attacker", army="mechanised")
    }
    assert not profiles("bridgehead", "defender") | profiles("breakthrough", "attacker")
    assert not profiles("recon_in_force", "attacker") | profiles("invasion", "attacker")


def _lost_combat_unmodified(mission, side):
    """Boys have Leadership 7, and 9 with a nob."""
    orks = ("warboss", "nob", "boy", "shoota_boy", "rokkit_boy", "loota", "stormboy")
    rules = {f"profiles.{name}.rules": [] for name in orks}
    tests = [
        after["needed"]
        for game in games(plain_battle(mission, "horde", "horde", **rules), 8)
        for event, after in zip(game.events, game.events[1:], strict=False)
        if event["event"] == "combat_lost"
        and after["event"] == "leadership"
        and side_of(after) == side
    ]
    assert tests
    return set(tests) <= {7, 9}


def test_stubborn():
    assert not _lost_combat_unmodified("take_and_hold", "defender")
    for mission in ("relentless_advance", "crusade", "rearguard"):
        assert _lost_combat_unmodified(mission, "defender")


def _of(side):
    return lambda e: side_of(e) == side


def _rolls(check):
    return lambda e: e["check"] == check


@pytest.mark.parametrize(
    ("mission", "name", "where"),
    [
        ("night_fight", "night_sight", lambda e: e["on_turn"] == 3),
        ("dawn_assault", "night_sight", lambda e: e["on_turn"] == 2),
        ("bridgehead", "mishap", lambda e: not e["on_turn"]),
        ("bridgehead", "roll", lambda e: e["check"] == "for_reserves" and e["on_turn"] == 1),
        ("recon_in_force", "leadership", lambda e: e["test"] == "surprise"),
        ("breakthrough", "hit_and_run", _of("defender")),
        ("rearguard", "hit_and_run", _of("attacker")),
        ("rearguard", "leaves", lambda e: e["state"] == "withdrawn"),
        ("ambush", "leaves", lambda e: e["state"] == "withdrawn"),
        ("war_of_attrition", "recycled", lambda e: e["unit"].startswith("tactical")),
        ("crusade", "recycled", lambda e: not e["unit"].startswith("tactical")),
        ("crusade", "roll", _rolls("to_strike_again")),
        ("infestation", "roll", _rolls("to_strike_again")),
        (
            "infestation",
            "roll",
            lambda e: "dangerous" in e["check"] and e["who"].startswith("marine"),
        ),
        (
            "scorched_earth",
            "roll",
            lambda e: "dangerous" in e["check"] and e["who"].startswith("marine"),
        ),
        ("invasion", "deploys", lambda e: e["on_turn"] == 1 and math.hypot(e["x"], e["y"]) < 6),
    ],
)
def test_a_special_rule_shows_only_in_its_mission(mission, name, where):
    assert seen(plain_battle(mission), name, where, 40)
    assert not some("domination", name, where)


@pytest.mark.parametrize("mission", ["counter_attack", "infestation", "scorched_earth"])
def test_stealth_and_smoke_give_a_cover_save_of_3(mission):
    def saves(e):
        return e["check"] == "to_save" and e["needed"] == 3 and e["who"].startswith("boy A")

    assert seen(plain_battle(mission, "horde"), "roll", saves, 20)
    assert not seen(plain_battle("search_and_destroy", "horde"), "roll", saves, 4)


@pytest.mark.parametrize(
    "mission", ["recovery", "search_and_destroy", "pitched_battle", "take_and_hold", "bridgehead"]
)
def test_dusk_and_dawn(mission):
    nights = [
        {e["on_turn"] for e in timeline(game) if e["event"] == "activation" and e["dark"]}
        for game in games(plain_battle(mission, points=150), 30)
    ]
    assert {min(night, default=None) for night in nights} == {None, 1, 5}


def test_the_sun_rises_for_good():
    skies = [
        [e["dark"] for e in game if e["event"] == "activation"] for game in log("dawn_assault")
    ]
    assert all(sky[0] and sky == sorted(sky, reverse=True) for sky in skies)
    assert not all(sky[-1] for sky in skies)


def test_outflanking():
    def flanks(mission):
        return some(mission, "arrives", lambda e: e["by"] == "outflank", army="gunline")

    assert flanks("domination")
    assert not flanks("relentless_advance")
    assert not flanks("breakthrough")
    assert some("blitzkrieg", "arrives", lambda e: e["on_turn"] == 1, army="gunline")


def test_only_troops_recycle_in_a_war_of_attrition():
    assert not some("war_of_attrition", "recycled", lambda e: not e["unit"].startswith("tactical"))


def test_the_first_wave_of_an_invasion_all_finds_room():
    for game in games(plain_battle("invasion", "orks", "guard", 2000), 4):
        events = list(timeline(game))
        for event, after in pairwise(events):
            if event["event"] == "arrives" and event["by"] == "walk_on":
                assert (event["on_turn"], after["event"]) == (1, "deploys")
            if event["event"] == "terrain" and event["kind"] == "building":
                across, along = (abs(event[axis]) - event[f"along_{axis}"] / 2 for axis in "xy")
                assert max(across, along) > 5.8


def test_defenders_keep_clear_of_the_teleporter():
    assert not some(
        "invasion",
        "move",
        lambda e: (
            side_of(e) == "defender"
            and math.hypot(e["x"], e["y"]) < 6
            and e["who"].startswith("terminator")
        ),
    )
    lured = plain_battle(
        "invasion", "horde", "gunline", **{"rules.missions.invasion.defender.home": "centre 1"}
    )
    assert seen(lured, "teleporter", count=40)


@pytest.mark.parametrize(("ruling", "chance"), [("six_everywhere", 1 / 6), ("literal", 5 / 6)])
def test_readings_of_the_initiative(ruling, chance):
    mission = "ambush" if ruling == "six_everywhere" else "crusade"
    assert_means(
        plain_battle(mission, points=150, **{"rulings.seize_initiative": ruling}),
        trials=500,
        seized=chance,
    )


@pytest.mark.parametrize(
    ("ruling", "result"), [("literal", "win.attacker"), ("kills_only", "draw")]
)
def test_the_army_with_more_units_starts_ahead(ruling, result):
    keys = {f"{side}.doctrine": "idle" for side in SIDES} | {"rulings.survivor_points": ruling}
    assert (
        means(plain_battle("search_and_destroy", "gunline", "elite", **keys), trials=20)[result]
        == 1
    )


FOOT = {
    "armies.plain.units": {
        "troops": {"models": ["3 marine"]},
        "others": {"models": ["3 marine"]},
        "flankers": {"models": ["3 marine"], "rules": ["outflank"]},
    }
}


def _entries(events, side):
    """For each unit that walks on: how it arrives, and where its models are put."""
    found, placing = [], False
    for event in events:
        if event["event"] == "deploys" and placing:
            found[-1][1].append((event["x"], event["y"], event["profile"]))
        else:
            placing = event["event"] == "arrives" and side_of(event) == side
            found += [(event["by"], [])] if placing else []
    return [(by, models) for by, models in found if models and by != "deep_strike"]


def _edges(models):
    """Those from which a move of 6 brings the whole of each base to where it stands."""
    depths = {
        "south": lambda x, y: 24 + y, "north": lambda x, y: 24 - y,
        "west": lambda x, y: 36 + x, "east": lambda x, y: 36 - x,
    }  # fmt: skip
    return {edge for edge, deep in depths.items() if all(deep(x, y) < 5.6 for x, y, _ in models)}


def test_a_bridgehead_is_attacked_from_one_random_edge():
    counts, flanks = Counter(), []
    brief = {"rules.turns": 1, "base.sixth_turn": 7, "rules.early_reserves": 1}
    for game in games(plain_battle("bridgehead", "plain", "plain", None, **FOOT | brief), 240):
        entries = _entries(game.events, "defender")
        [edge] = _edges([model for by, models in entries if by == "edge" for model in models])
        counts[edge] += 1
        for models in (models for by, models in entries if by == "outflank"):
            across = {"west", "east"} if edge in ("south", "north") else {"south", "north"}
            flanks.append(_edges(models) & across)
    assert counts == pytest.approx({"south": 80, "north": 80, "west": 40, "east": 40}, abs=20)
    assert len(flanks) > 200
    assert all(flanks)


def test_the_secret_edge_is_the_one_nearest_to_the_markers():
    used, usual = set(), plain_battle("recon_in_force", "plain", "plain", None, **FOOT)
    eastern = usual.changed({"rules.missions.recon_in_force.markers": ["24 0"]})
    for game in [*games(usual, 10), *games(eastern, 1)]:
        markers = [e for e in game.events if e["event"] == "token"]
        x, y = (sum(marker[axis] for marker in markers) / len(markers) for axis in "xy")
        ways = {"south": 24 + y, "north": 24 - y, "west": 36 + x, "east": 36 - x}
        entries = _entries(game.events, "attacker")
        [edge] = _edges([model for by, models in entries if by == "walk_on" for model in models])
        assert ways[edge] < min(ways.values()) + 0.1
        used.add(edge)
    assert used == {"south", "north", "east"}


def test_a_counter_attack_comes_from_the_edges_of_the_empty_quarters():
    entries = [e for game in log("counter_attack", "horde") for e in _entries(game, "attacker")]
    assert entries
    for x, y, _ in (model for _, models in entries for model in models):
        south_east = math.hypot(min(x, 0), 24 + y) < 6 or math.hypot(36 - x, max(y, 0)) < 6
        north_west = math.hypot(max(x, 0), 24 - y) < 6 or math.hypot(36 + x, min(y, 0)) < 6
        assert south_east or north_west


def test_camouflage_covers_the_passengers_of_a_transport():
    mounted = plain_battle("counter_attack", "mechanised", **{"profiles.marine.save": 7})

    def saves(e):
        return e["check"] == "to_save" and e["needed"] == 3 and e["who"].startswith("marine A")

    assert seen(mounted, "roll", saves, 20)


def test_scorched_terrain_hides_what_is_behind_it_but_not_what_is_in_it():
    def fires(y, special):
        shot = duel(MARINE, ORK, gun={"strength": 4}, terrain=f"wood at 0 {y} 70 x 2")
        return seen(shot.changed({"rules.missions.duel.special": special}), "fires")

    assert fires(3, [])
    assert not fires(3, ["scorched_earth"])
    assert fires(9, ["scorched_earth"])


def test_the_winner_of_the_roll_off_picks_the_zone_nearer_to_the_markers():
    halves = set()
    for game in games(plain_battle(points=200, **{"terrain.pieces": "none"}), 12):
        picked = next(e for e in game.events if e["event"] == "zone")
        assert picked["y"] * sum(e["y"] for e in game.events if e["event"] == "token") > 0
        halves.add((picked["side"], picked["y"]))
    assert len(halves) == 4


def test_a_deep_strike_on_the_teleporter_is_destroyed():
    """Any other mishap delays as often as it destroys."""
    keys = {
        "rules.missions.duel.special": ["teleporter"], "rules.teleporter": 11, "rules.turns": 2,
        "rules.missions.duel.attacker.zone": "centre 1", "base.reserves": 1,
        "attacker.doctrine": "idle", "defender.doctrine": "basic",
    }  # fmt: skip
    drop = duel(ORK, MARINE | {"rules": ["deep_strike"]}).changed(keys)
    mishaps = Counter(e.get("result") for game in games(drop, 400) for e in game.events)
    assert mishaps["destroyed"] > 3 * mishaps["delayed"] + 5
