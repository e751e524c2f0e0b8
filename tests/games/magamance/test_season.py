"""A season's log, audited against the rulebook."""

import math
import pickle
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.games.magamance.season.fit import _fit_mission
from sim.games.magamance.season.samples import Sampler
from tests.games.magamance.games import games
from tests.support import assert_means, means

POINTS = {"tertiary": (3, 2, 1), "secondary": (4, 3, 2), "hq": (5, 4, 3), "resistance": (4, 3, 2)}
NOMINATIONS = {
    "tertiary": (2, 1, 1),
    "secondary": (3, 2, 2),
    "hq": (4, 3, 3),
    "resistance": (3, 2, 2),
}
OUTCOMES = ("win", "draw", "loss")
TABLES = [
    ["infiltrate", "move_through_cover", "stealth", "scouts", "fleet", "fearless"],
    [
        "feel_no_pain",
        "furious_charge",
        "counter_attack",
        "hit_and_run",
        "preferred_enemy",
        "fearless",
    ],
    ["night_vision", "relentless", "relentless", "tank_hunters", "tank_hunters", "fearless"],
    ["crew_gunnery", "crew_driving", "crew_driving", "crew_nerve", "crew_nerve", "crew_armour"],
]


def _touching(territory):
    if territory == "HQ":
        return ["S0", "S1", "S2", "S3"]
    n = int(territory[1])
    return ["HQ", f"S{(n + 1) % 4}", f"S{(n - 1) % 4}", f"T{2 * n}", f"T{2 * n + 1}"]


def _audit(season):
    """Follows the map, points and skills from the events, and gives the tiers played."""
    owners, points, skills, tiers = {}, defaultdict(int), defaultdict(list), set()

    def owner(sector, territory):
        return owners.get((sector, territory), sector)

    for event in season.events:
        who, kind = event.get("who"), event["event"]
        if kind == "game":
            claims = []
        elif kind == "target":
            sector, territory = event["sector"], event["territory"]
            assert owner(sector, territory) == event["holder"] != who
            assert (sector, territory) not in [claim[1:3] for claim in claims]
            if event["tier"] == "resistance":
                assert (sector, territory) == (who, "HQ")
            elif territory[0] != "T":
                assert who in [owner(sector, other) for other in _touching(territory)]
            claims.append((who, sector, territory, event["tier"]))
        elif kind == "mission":
            tier = event["tier"]
            assert tier == max((c[3] for c in claims), key=list(POINTS).index, default="tertiary")
            tiers.add(tier)
        elif kind == "outcome":
            outcome = OUTCOMES.index(event["outcome"])
            points[who] += POINTS[tier][outcome]
            nominations, losses = NOMINATIONS[tier][outcome], {}
        elif kind == "conquest":
            assert outcome == 0
            assert (who, event["sector"], event["territory"]) in [claim[:3] for claim in claims]
            owners[event["sector"], event["territory"]] = who
        elif kind == "forgets":
            assert skills[who, event["unit"]].pop() == event["skill"]
            losses.setdefault(event["unit"], []).append(event["fate"])
            assert losses[event["unit"]] in (["mauled"], ["wiped_out"], ["wiped_out"] * 2)
        elif kind == "learns":
            held, nominations = skills[who, event["unit"]], nominations - 1
            assert nominations >= 0
            assert event["skill"] not in held
            assert "wiped_out" not in losses.get(event["unit"], ())
            held.append(event["skill"])
            assert any(set(held) <= set(table) for table in TABLES)
    players = [name[4:] for name in season.metrics if name.startswith("win.")]
    for player in players:
        gained = sum(holder == player for holder in owners.values())
        lost = sum(sector == player for sector, _ in owners)
        assert season.metrics[f"territories.{player}"] == 13 + gained - lost
        assert season.metrics[f"points.{player}"] == points[player]
    assert sum(season.metrics[f"territories.{player}"] for player in players) == 13 * len(players)
    assert any(skills.values())
    return tiers


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"rulings": {"pairing": "rivalry", "target_scope": "home", "veteran_choices": "random"}},
        {"players": 9, "rulings": {"team_games": 0.5, "target_policy": "random"}},
        {"players": 64, "evenings": 5},
        {"players": 5, "evenings": 6, "battles": "played", "rulings": {"team_games": 0.5}},
    ],
)
def test_seasons_are_legal(keys):
    for season in games(sim.Magamance(**keys), 5):
        _audit(season)


def test_a_long_feud_reaches_every_tier():
    feud = sim.Magamance(players=2, evenings=80, attendance=1)
    assert set().union(*map(_audit, games(feud, 5))) == set(POINTS)


def test_nobody_meets_the_same_opponent_twice_running():
    for season in games(sim.Magamance(players=6, attendance=1), 5):
        seats = [event["who"] for event in season.events if event["event"] == "outcome"]
        pairs = [frozenset(seats[n : n + 2]) for n in range(0, len(seats), 2)]
        assert all(not set(pairs[n : n + 3]) & set(pairs[n + 3 : n + 6]) for n in range(0, 60, 3))


def test_attendance_and_the_odd_player():
    three = sim.Magamance(players=3, evenings=10, attendance=0.5)
    assert_means(three, trials=4000, **{"games.player1": 10 * 0.5 * 0.75})
    bye = three.changed({"rulings.odd_player": "bye"})
    assert_means(bye, trials=4000, **{"games.player1": 10 * 0.5 * (0.5 + 0.25 * 2 / 3)})


def test_draws_move_no_land():
    found = means(sim.Magamance(attendance=1, draws=1), trials=50)
    assert (found["points.player1"], found["territories.player1"], found["tie"]) == (40, 13, 1)


def test_equal_players_win_equally_often():
    found = means(sim.Magamance(), trials=4000)
    wins = [found[f"win.player{n}"] for n in range(1, 9)]
    assert sum(wins) + found["tie"] == pytest.approx(1)
    assert max(wins) - min(wins) < 0.03


def test_skill_is_in_log_odds(tmp_path):
    even = tmp_path / "even.toml"
    even.write_text(
        "missions.any = { draw = 0, slope = 0, edges = {} }\n"
        "losses.any.unit = { wiped_out = [0, 0, 0], hurt = [0, 0, 0] }"
    )
    game = sim.Magamance(players=2, evenings=1, attendance=1, odds=str(even), player1={"skill": 1})
    assert_means(game, trials=20_000, **{"win.player1": 1 / (1 + math.exp(-1))})


def test_skill_counts_in_played_battles():
    game = sim.Magamance(
        players=2, evenings=1, attendance=1, battles="played", player1={"skill": 2}
    )
    found = means(game, trials=200)
    assert found["win.player1"] > 2 * found["win.player2"]


def test_odds_say_when_they_are_stale():
    said = sim.run(sim.Magamance(base={"cover": 5}), trials=1, seed=1).to_dict()["warnings"]
    assert "not fitted with base.cover" in said[0]


@pytest.mark.parametrize("keys", [{"players": 1}, {"players": 65}, {"odds": "missing.toml"}])
def test_bad_input(keys):
    with pytest.raises(sim.InputError, match=next(iter(keys))):
        sim.Magamance(**keys)


def test_land_can_score():
    """One tertiary game: 3 points and 1, then one more and one less for the territory."""
    game = sim.Magamance(players=2, evenings=1, attendance=1, draws=0, player1={"skill": 40})
    found = means(game.changed({"rulings.territory_points": "net"}), trials=20)
    assert (found["points.player1"], found["points.player2"]) == (4, 0)


def test_targets_are_drawn_evenly():
    first = sim.Magamance(players=2, evenings=1, attendance=1)
    targets = Counter(
        e["territory"]
        for season in games(first, 200)
        for e in season.events
        if e["event"] == "target"
    )
    assert sorted(targets) == [f"T{n}" for n in range(8)]
    assert max(targets.values()) < 2 * min(targets.values())


@pytest.mark.parametrize("ruling", ["hq_advantage", "veteran_effect"])
def test_large_advantages_snowball(ruling):
    armies = {f"player{n}.army": "elite" for n in (1, 2)}
    none = sim.Magamance(
        players=2,
        evenings=40,
        attendance=1,
        rulings={"hq_advantage": 0, "veteran_effect": 0},
        **armies,
    )
    large = none.changed({f"rulings.{ruling}": 0.5})
    assert means(large, 4000)["leader_holds"] > means(none, 4000)["leader_holds"] + 0.03


def test_the_fit_finds_known_odds():
    edges, slope, draw, leads = np.array([-1.0, 0.5, 2.0, 0.0]), 4, 0.6, np.array([0.15, -0.15])
    half = np.exp((edges[:, None] + slope * leads) / 2)
    weights = np.stack([half, 1 / half, np.full_like(half, draw)], -1)
    found = _fit_mission(5000 * weights / weights.sum(-1, keepdims=True), leads)
    assert found == pytest.approx([*edges, slope, math.log(draw)], abs=0.02)


def test_a_match_up_with_no_battles_in_a_mission_keeps_its_usual_edge():
    usual, leads = np.array([0.0, 1.0, -1.0, 0.0]), np.array([0.15, -0.15])
    half = np.exp((usual[:, None] + 0.5 + 4 * leads) / 2)  # this mission favours the attacker
    weights = np.stack([half, 1 / half, np.ones_like(half)], -1)
    counts = 5000 * weights / weights.sum(-1, keepdims=True)
    counts[1] = 0
    assert _fit_mission(counts, leads, usual)[1] == pytest.approx(1.5, abs=0.02)


def _odds(folder, wiped_out, hurt):
    path = folder / "odds.toml"
    path.write_text(
        "missions.any = { draw = 0, slope = 0, edges = {} }\n"
        f"losses.any.unit = {{ wiped_out = {[wiped_out] * 3}, hurt = {[hurt] * 3} }}"
    )
    return str(path)


def test_fates_are_drawn_as_the_odds_say(tmp_path):
    """Every unit is named after each of two games, unless it is wiped out."""
    named = {f"rules.tiers.{t}.veterans.{o}": 99 for t in POINTS for o in OUTCOMES}
    alike = {f"player{n}.army": "elite" for n in (1, 2)} | {"rulings.hq_advantage": 0}
    odds = _odds(tmp_path, 0.25, 0.6)
    two = sim.Magamance(players=2, evenings=2, attendance=1, odds=odds, **named | alike)
    units = 9  # in 1,500 points
    assert_means(two, trials=4000, skills=units * (0.75 * 0.4 + 0.75))


def test_the_odds_stay_in_the_experiment(tmp_path):
    path = shutil.copy(Path(__file__).with_name("odds.toml"), tmp_path)
    season = sim.Magamance(odds=path)
    before, sent = means(season, 50), pickle.dumps(season)
    Path(path).unlink()
    assert means(pickle.loads(sent), 50) == before != means(sim.Magamance(), 50)


def test_a_fit_never_writes_over_another_file(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text('experiment = "magamance"')
    with pytest.raises(sim.InputError, match="your own file"):
        sim.fit(sim.Magamance(), trials=1, out=study)
    assert study.read_text() == 'experiment = "magamance"'


def test_an_army_that_cannot_deploy_or_score_is_said():
    tanks = {"armies.tanks.units.one": {"role": "heavy_support", "models": ["1 predator"]}}
    said = " ".join(sim.Magamance(battles="played", **tanks).warnings())
    assert "tanks may have no unit to deploy in dawn_assault, blitzkrieg." in said
    assert "tanks has no unit that can score in recovery, pitched_battle" in said
    assert not sim.Magamance().warnings()


def test_the_battles_of_a_fit_field_allies_and_count_fates():
    sampler, army = Sampler(sim.Magamance(drawn_armies="elite"), 1), ("elite", 500)
    wins, losses, _ = sampler.teams("night_fight", [[army], [army, army]], 100)
    assert losses > 3 * wins
    sample = sampler.duel("night_fight", [army, army], 50, 0)
    wins, losses, draws = sample.results
    assert sample.fates[1]["tactical_1"].sum(1).tolist() == [losses, draws, wins]
