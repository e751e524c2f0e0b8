"""`skirmish` against odds worked out here from the base rules, roll by roll."""

import json
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

import sim
from sim.cli.main import answer
from sim.core.running.trials import TrialRunner
from tests.support import agrees, assert_means, scripted

D20 = Fraction(1, 20)


def wounds_of_a_hit(armour, damage, saves=1):
    """Each save passes on ARM + 10 - DOM, and always on a 1."""
    fails = 1 - min(max(armour + 10 - damage, 1), 20) * D20
    odds = {0: Fraction(1)}
    for _ in range(saves):
        odds = {
            n: odds.get(n, 0) * (1 - fails) + odds.get(n - 1, 0) * fails
            for n in range(len(odds) + 1)
        }
    return odds


def volley(firers, score, damage, armour, targets, wounds=1, shots=1, saves=1, actions=3):
    """The odds of each total of wounds. A 1 adds 4 DOM, and a 20 puts -4 on the firer's next shot.

    An action's shots stop when their target falls, and no hit spills on to the next.
    """

    @cache
    def action(taken, fumbled, left):
        after = Counter()
        for face in range(1, 21):
            hit = face <= min(max(score - 4 * fumbled, 1), 19)
            harm = wounds_of_a_hit(armour, damage + 4 * (face == 1), saves) if hit else {0: 1}
            for count, chance in harm.items():
                total = min(taken + count, (taken // wounds + 1) * wounds)
                over = left == 1 or total // wounds > taken // wounds
                ends = {(total, face == 20): 1} if over else action(total, face == 20, left - 1)
                for state, share in ends.items():
                    after[state] += D20 * chance * share
        return after

    odds = {(0, False): 1.0}
    for _ in range(firers):
        fresh = Counter()
        for (taken, _), chance in odds.items():
            fresh[taken, False] += chance
        odds = fresh
        for _ in range(actions):
            later = Counter()
            for (taken, fumbled), chance in odds.items():
                done = taken == targets * wounds
                for state, share in (
                    {(taken, False): 1} if done else action(taken, fumbled, shots)
                ).items():
                    later[state] += chance * float(share)
            odds = later
    totals = Counter()
    for (taken, _), chance in odds.items():
        totals[taken] += chance
    return totals


def skirmish(attacker, defender, **keys):
    return sim.Skirmish(**{"attacker.unit": attacker, "defender.unit": defender} | keys)


def check(game, odds, wounds=1):
    truths = {"wounds.defender": sum(taken * chance for taken, chance in odds.items())}
    for dead in range(1, max(odds) // wounds + 1):
        truths[f"at_least.{dead}"] = sum(p for taken, p in odds.items() if taken >= dead * wounds)
    assert_means(game, 30_000, **truths)


def armed(weapon):
    return {"profiles.trooper.weapon": weapon}


@pytest.mark.parametrize(
    ("attacker", "defender", "keys", "worked"),
    [
        ("10 trooper", "5 elite", {"range": 14, "cover": "hard"}, (10, 8 - 2 - 3, 10, 10, 5)),
        ("4 trooper", "5 elite", {"range": 6, "cover": "soft"}, (4, 8 + 1 - 2, 10, 10, 5)),
        ("3 trooper", "4 flyer", {"range": 12, "cover": "hard"}, (3, 8, 10, 8, 4)),
        ("3 medic", "6 trooper", {"range": 7}, (3, 7 - 2, 8, 8, 6)),
        ("2 gunner", "3 officer", {"range": 30}, (2, 8 - 4, 12, 10, 3, 2, 2)),
        (
            "trooper",
            "6 trooper",
            {"range": 6} | armed("heavy_machine_gun"),
            (1, 8 + 3, 11, 8, 6, 1, 3, 2),
        ),
        (
            "trooper",
            "2 walker",
            {"range": 9} | armed("heavy_machine_gun"),
            (1, 8 + 1, 11 + 4, 13, 2, 4, 2, 2),
        ),
    ],
    ids=["hard cover", "soft cover", "flyers", "pistols", "bursts", "double saves", "anti-tank"],
)
def test_shots_match_their_exact_odds(attacker, defender, keys, worked):
    check(skirmish(attacker, defender, **keys), volley(*worked), (*worked, 1)[5])


def test_out_of_reach_nothing_happens():
    for game in (
        skirmish("5 trooper", "trooper", range=25),
        skirmish("rocketeer", "trooper", range=6),
    ):
        assert {name for name, own in scripted(game).metrics.items() if own} == set()


def test_a_rocket_fires_once_ignores_cover_and_may_scatter_on_to_its_target():
    game = skirmish("rocketeer", "walker", range=20, cover="hard")
    fails, critical = 1 - (13 + 10 - 16) / 20, 1 - (13 + 10 - 20) / 20
    # It hits on 7. A miss goes d10 pas, and only 1 pas leaves the target under a blast 2 across.
    wounds = critical / 20 + 6 / 20 * fails + 13 / 20 / 10 * fails
    assert_means(
        game, 60_000, **{"wounds.defender": wounds, "attacks.attacker": 1, "hits.attacker": 7 / 20}
    )


def test_a_blast_takes_neighbours_who_stand_close():
    for spacing, saves in ((2, 1), (1.5, 2)):
        trace = scripted(
            skirmish("rocketeer", "3 trooper", range=20, spacing=spacing), 2, then_random=True
        )
        assert trace.metrics["saves.defender"] == saves


def test_a_flame_hits_with_no_roll_and_burns_until_a_save():
    keys = armed("flamer") | {"profiles.trooper.actions": 1, "range": 4, "cover": "hard"}
    fails = 1 - (10 + 10 - 11) / 20
    truths = {
        "wounds.defender": fails + fails**2,
        "losses.defender": fails**2,
        "losses.attacker": 0,
    }
    assert_means(skirmish("trooper", "officer", **keys), 30_000, **truths)
    # Friends on either side of the firer are spared.
    assert_means(skirmish("5 trooper", "5 walker", **keys), 2000, **{"saves.attacker": 0})


@pytest.mark.parametrize(("pas", "weapon"), [(5, "flamer"), (9, "machine_gun")])
def test_a_figure_fires_the_better_of_its_weapons(pas, weapon):
    events = sim.replay(skirmish("walker", "5 elite", range=pas), seed=1).events
    assert {event["weapon"] for event in events if event["event"] == "fires"} == {weapon}


def test_a_charge_then_blows():
    # COM 10 and FOR 5, with a blade of 3: DOM 11 against ARM 13. The charge adds 1 to both.
    def hits(score, after_an_attack=True):
        return (score - 4 / 20 * after_an_attack) / 20

    wounds = hits(11, False) * (20 - 11) / 20 + 2 * hits(10) * (20 - 12) / 20
    truths = {"wounds.defender": wounds, "attacks.attacker": 3, "attacks.defender": 0}
    assert_means(skirmish("officer", "walker", action="charge"), 40_000, **truths)


def test_six_at_most_reach_one_base_and_nobody_reaches_a_flyer():
    keys = {"action": "charge", "profiles.walker.wounds": 100}
    assert (
        scripted(skirmish("9 trooper", "walker", **keys), then_random=True).metrics[
            "attacks.attacker"
        ]
        == 6 * 3
    )
    assert scripted(skirmish("trooper", "flyer", **keys)).metrics["attacks.attacker"] == 0


def test_points_and_morale():
    odds = volley(3, 8, 10, 8, 4)
    dead = sum(count * chance for count, chance in odds.items())
    truths = {
        "points_lost.defender": 18 * dead,
        "payoff.attacker": dead / 3,
        "wiped.defender": odds[4],
        "broken.defender": (odds[2] + odds[3]) * (20 - (10 - 3)) / 20,  # one test, at half strength
    }
    assert_means(skirmish("3 trooper", "4 trooper"), 40_000, **truths)
    assert_means(skirmish("3 trooper", "4 zombie"), 2000, **{"broken.defender": 0})


def test_with_more_rounds_both_sides_act_in_turn():
    keys = {"rounds": 30, "base.fumble": 0}
    survives = volley(1, 8, 10, 8, 1, actions=1)[0] ** 3
    first_wins = (1 - survives) / (1 - survives**2)
    truths = {"win.attacker": first_wins, "wiped.attacker": 1 - first_wins}
    assert_means(skirmish("trooper", "trooper", **keys), 40_000, **truths)


def test_a_medic_works_in_its_own_activation():
    game = skirmish("2 trooper", "trooper + medic + 2 trooper", rounds=3, base={"medic": 20})
    kinds = {
        event["event"]
        for trial in range(20)
        for event in sim.replay(game, seed=1, trial=trial).events
    }
    assert "revived" in kinds


@pytest.mark.parametrize("action", ["shoot", "charge"])
def test_a_replay_is_the_trial_and_no_trial_sees_another(action):
    game = skirmish(
        "leader + 4 elite + rocketeer + medic",
        "walker + 9 trooper",
        action=action,
        rounds=4,
        range=7,
    )
    runner = TrialRunner(game, key=2)
    rows = runner.rows(0, 30).tolist()
    assert [runner.rows(trial, 1)[0].tolist() for trial in range(29, -1, -1)][::-1] == rows
    scales = [metric.scale for metric in game.metrics()]
    assert [
        round(v * s) for v, s in zip(runner.trace(3).metrics.values(), scales, strict=True)
    ] == rows[3]


def test_the_largest_units():
    for action in ("shoot", "charge"):
        game = skirmish("100 zombie", "100 elite", action=action, rounds=30, range=6)
        assert (
            sim.run(game, trials=2, seed=1).summary().set_index("metric")["mean"]["wiped.attacker"]
            >= 0.5
        )


def test_units_from_a_list(tmp_path):
    file = sim.new("warzone_army", tmp_path / "army.csv")
    first, second, *_ = sim.army(file).to_dict()["units"]

    def points(**party):
        return {m.name: m.scale for m in sim.Skirmish(attacker=party).metrics()}["payoff.attacker"]

    assert points(army=file) == first["points"]
    assert points(army=file, unit=second["name"].upper()) == second["points"]
    assert points(army="line", unit="2") == 23 + 4 * 18 + 22
    assert points(unit="2 soldats + 3 Elites") == 2 * 18 + 3 * 30


def test_swept_units_make_a_table_of_who_beats_whom():
    words = ["run", "skirmish", "attacker.unit=2 trooper,9 trooper", "defender.unit=3 elite,walker"]
    words += ["rounds=4", "--trials", "2000", "--seed", "1"]
    rows = [
        row
        for row in json.loads(answer([*words, "--json"]))["rows"]
        if row["metric"] == "win.attacker"
    ]
    _, _, titles, _, weak, strong = answer(words).partition("Who beats whom")[2].splitlines()[:6]
    assert titles.split()[-3:] == ["3", "elite", "walker"]
    shown = [
        float(word[:-1]) / 100
        for line in (weak, strong)
        for word in line.split()
        if word[-1] == "%"
    ]
    assert len(shown) == 4
    assert all(map(agrees, rows, shown))


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"attacker.unit": "5 troper"}, "attacker.unit: .* did you mean trooper"),
        ({"defender.unit": "101 trooper"}, "1 to 100 figures"),
        ({"defender.unit": "0 trooper"}, "1 to 100 figures"),
        ({"defender.unit": "100 trooper", "spacing": 3}, "230 pas long"),
        ({"attacker.army": "lign"}, "did you mean line"),
        ({"profiles.trooper.weapon": "bow"}, "profiles.trooper.weapon: 'bow' is unknown"),
    ],
)
def test_refusals(keys, said):
    with pytest.raises(sim.InputError, match=said):
        sim.Skirmish(**keys)
