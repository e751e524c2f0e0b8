"""The report card of a 40K list."""

import json
import random
from pathlib import Path

import pytest

import sim
from sim.cli.main import answer
from sim.core.experiments.study import open_study
from sim.core.running.tally import Tally
from sim.games.magamance.tools import cards
from sim.games.magamance.tools.entrant import Entrant
from tests.games.magamance.test_file_edits import army_file

TIERS = ("tertiary", "secondary", "hq", "resistance")
TWO_MISSIONS = {f"rules.tiers.{t}.missions": "1-4 pitched_battle; 5-6 bridgehead" for t in TIERS}
SMALL = TWO_MISSIONS | {"drawn_armies": "orks; guard"}


@pytest.fixture(scope="module")
def army(tmp_path_factory):
    return army_file(tmp_path_factory.mktemp("card"))


@pytest.fixture(scope="module")
def card(army):
    return sim.card(army, sim.Magamance(**SMALL), trials=900, seed=1, threads=1)


def figure(card, metric, **where):
    where = dict.fromkeys(("opponent", "mission", "side", "unit")) | where | {"metric": metric}
    (found,) = (row for row in card.to_dict()["rows"] if where.items() <= row.items())
    return found


def by_hand(army):
    """The score and the points destroyed, from plain runs against 186 points."""
    score = destroyed = 0
    for seed, (side, enemy) in enumerate([("attacker", "defender"), ("defender", "attacker")]):
        battle = sim.Mission(**{f"{side}.army": army, f"{enemy}.points": 186})
        sweep = {"mission": "pitched_battle,bridgehead", f"{enemy}.army": "orks,guard"}
        for row in sim.run(battle, sweep=sweep, trials=80, seed=seed, threads=1).to_dict()["rows"]:
            part = row["mean"] * (2 / 3 if row["mission"] == "pitched_battle" else 1 / 3) / 4
            score += part * {f"win.{side}": 1, "draw": 0.5}.get(row["metric"], 0)
            destroyed += part * (row["metric"] == f"points_lost.{enemy}")
    return score, destroyed


def test_the_score_and_a_units_earnings_agree_with_plain_runs(card, army, tmp_path):
    whole = Path(army).read_text().splitlines(keepends=True)
    (cut := tmp_path / "cut.csv").write_text("".join(r for r in whole if "First" not in r))
    (score, destroyed), without = by_hand(army), by_hand(str(cut))
    assert card.score.mean == pytest.approx(score, abs=0.07)
    earned = figure(card, "score_earned", unit="First")
    assert earned["mean"] == pytest.approx(score - without[0], abs=0.09)
    assert earned["low"] > 0
    killed = figure(card, "points_destroyed", unit="First")
    assert killed["mean"] == pytest.approx(destroyed - without[1], abs=12)
    assert (earned["cost"], figure(card, "wiped_out", unit="Second")["cost"]) == (116, 70)


def test_missions_count_as_the_seasons_tables_give_them(card):
    often, seldom = (figure(card, "score", mission=m) for m in ("pitched_battle", "bridgehead"))
    assert (often["share"], seldom["share"]) == pytest.approx((2 / 3, 1 / 3))
    assert card.score.mean == pytest.approx((2 * often["mean"] + seldom["mean"]) / 3)
    won, drawn, lost = (figure(card, own)["mean"] for own in ("won", "drawn", "lost"))
    assert (won + drawn / 2, won + drawn + lost) == pytest.approx((card.score.mean, 1))
    assert any("No season met night_fight" in said for said in card.warnings)


def test_a_tier_shares_its_games_by_the_faces_of_its_die():
    met = sim.Magamance().missions_met({"tertiary": 12, "hq": 4})
    assert (met["night_fight"], met["crusade"], met["ambush"]) == pytest.approx((2, 2, 0))


def test_the_best_match_up_has_the_highest_score(card):
    document = card.to_dict()
    best, worst = (
        figure(card, "score", opponent=document[e]["opponent"]) for e in ("best", "worst")
    )
    assert best["mean"] > card.score.mean > worst["mean"]
    assert f"Best match-up: {best['opponent'].title()}" in str(card)


def test_by_default_it_meets_the_six_real_armies_at_its_own_points(army):
    entrant = Entrant(army, open_study("magamance"))
    assert entrant.rivals == ["marines", "orks", "guard", "eldar", "necrons", "tyranids"]
    battle = entrant.battle("ambush", "eldar", "defender")
    assert (battle.attacker.army, battle.attacker.points) == ("eldar", 186)
    assert battle.bought("defender")[:3] == [10, 5, 0]
    dearer = Entrant(army, open_study("magamance").override({"profiles.hussar.points": 20}, None))
    assert dearer.battle("ambush", "eldar", "defender").attacker.points == 316
    assert Entrant("Orks", open_study("magamance")).points == 1500
    assert Entrant("orks", open_study(sim.Magamance(points=1000))).points == 1000


def test_a_weighted_interval_holds_the_truth_95_times_in_100():
    lots, cases = random.Random(1), {"a": (0.7, 0.4, 10), "b": (0.2, 0.5, 40), "c": (0.1, 0.6, 40)}
    weights, held = {case: own[0] for case, own in cases.items()}, 0
    for _ in range(1000):
        tallies = {
            case: Tally(n, (sum(lots.random() < chance for _ in range(n)),), (), {})
            for case, (_, chance, n) in cases.items()
        }
        _, low, high = cards.weighted(weights, tallies, lambda own: own.sums[0]).estimate
        held += low <= 0.7 * 0.4 + 0.2 * 0.5 + 0.1 * 0.6 <= high
    assert 930 <= held <= 985


def test_the_command_gives_the_same_on_any_threads_and_speaks_french(army, tmp_path):
    words = ["card", army, *(f"{k}={v}" for k, v in SMALL.items()), "--trials", "40", "--seed", "2"]
    one, two = (json.loads(answer([*words, "--json", "--threads", n])) for n in "12")
    assert one == two
    said = answer([*words, "--lang", "fr", "--out", str(tmp_path / "card.png")])
    assert "Meilleure mission" in said
    assert (tmp_path / "card.png").stat().st_size


def test_a_lists_only_unit_is_never_left_out():
    alone = SMALL | {"armies.mine.units.all.models": "10 marine"}
    card = sim.card("mine", sim.Magamance(**alone), trials=16, seed=1)
    assert [row["metric"] for row in card.to_dict()["rows"] if row["unit"]] == ["wiped_out"]
    assert "earned" not in str(card)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "card takes one list"),
        (["my", "army.ros"], "card takes one list"),
        (["missing.ros"], "missing.ros"),
        (["orcs"], "did you mean orks"),
        (["orks", "mission=ambush"], "unknown key"),
        (["orks", "--trials", "0"], "trials must be"),
    ],
)
def test_bad_input_is_refused_before_any_battle(words, said):
    with pytest.raises(sim.InputError, match=said):
        answer(["card", *words])


def test_a_list_too_small_for_an_opponent_is_told_to_give_points():
    with pytest.raises(sim.InputError, match=r"mine costs 16 points.*add points=1500"):
        sim.card("mine", sim.Magamance(**{"armies.mine.units.all.models": "1 marine"}))
