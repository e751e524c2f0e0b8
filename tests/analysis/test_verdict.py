"""`verdict`, on procedures whose answers are known in closed form."""

import json
import math
import re

import numpy as np
import pytest
from scipy import stats

import sim
from sim.analysis.findings import classify
from sim.analysis.worlds.doubts import read_doubts
from sim.analysis.worlds.drawing import design
from sim.analysis.worlds.spread import Spread
from sim.cli.main import answer
from sim.core.experiments.study import open_study
from sim.core.running.intervals import Estimate
from sim.verbs.study_report import study_page
from sim.verbs.study_report.steps import Step

PI = (-math.pi, math.pi)
ISHIGAMI = {"x": PI, "y": PI, "z": PI, "idle": (0, 1)}
# Ishigami and Homma (1990), with a = 7 and b = 0.1.
_X, _Y, _XZ = (1 + math.pi**4 / 50) ** 2 / 2, 49 / 8, 8 * math.pi**8 / 22500
TOTAL_EFFECTS = {
    key: part / (_X + _Y + _XZ) for key, part in {"x": _X + _XZ, "y": _Y, "z": _XZ}.items()
}


@sim.procedure("height", "win.red", "win.blue", noise=(0, 100), most=(0.0, 1.0))
def Known(dice, x=0.0, y=0.0, z=0.0, idle=0.0, noise=0, odds=0.5, edge=0.0, drawn=0.0, most=1.0):
    """One function for every test, so that it is compiled once."""
    height = math.sin(x) + 7 * math.sin(y) ** 2 + 0.1 * z**4 * math.sin(x)
    for _ in range(int(abs(height) * 10) % 3):  # so that worlds do not meet the same die
        dice.roll(6)
    height += noise * (dice.roll(6) - 3.5)
    decided, won = dice.roll(1000) > 1000 * drawn, dice.roll(1000) <= 1000 * min(odds + edge, most)
    return height, decided and won, decided and not won


def verdict(experiment=None, seed=1, trials=50_000, **options):
    return sim.verdict(experiment or Known(), seed=seed, trials=trials, threads=1, **options)


def shares(found):
    return {cause["cause"]: cause for cause in found.causes}


@pytest.mark.parametrize("noise", [0, 6])
def test_causes_are_the_total_effects_with_or_without_dice(noise):
    found = verdict(
        Known(noise=noise), metric="height", doubt=ISHIGAMI, worlds=1024, trials=100_000
    )
    assert [cause["cause"] for cause in found.causes] == ["x", "y", "z", "idle"]
    for key, share in TOTAL_EFFECTS.items():
        assert shares(found)[key]["share"] == pytest.approx(share, abs=0.07)
    assert shares(found)["idle"] == {"cause": "idle", "share": 0, "low": 0, "high": 0}


def test_intervals_cover_even_where_the_dice_are_loud():
    # Red's odds are the sum of two even draws, of widths 0.4 and 0.2.
    doubt, held = {"odds": (0.3, 0.7), "edge": (0.0, 0.2)}, []
    for seed in range(20):
        found = verdict(Known(drawn=0.3), seed, doubt=doubt, worlds=64, trials=3000).to_dict()
        figures = {own["figure"]: own for own in found["intervals"]}
        figures |= {own["cause"]: own for own in found["causes"]} | {"mean": found["rows"][0]}
        truths = {"mean": 0.6, "odds": 0.8, "edge": 0.2, "favoured.red": 0.625}
        truths |= {"range.low": 0.3 + math.sqrt(0.008), "favoured.even": 0.234375}
        held.append([figures[k]["low"] <= own <= figures[k]["high"] for k, own in truths.items()])
    assert np.mean(held, axis=0).min() >= 0.85


def test_the_range_is_that_of_the_worlds_and_not_of_their_dice():
    # 48 games a world would blur 40% to 60% into about 35% to 65%.
    found = verdict(doubt={"odds": (0.4, 0.6)})
    assert found.range == pytest.approx((0.41, 0.59), abs=0.02)
    assert not found.holds


def test_favoured_is_the_share_of_worlds_beyond_45_and_55():
    found = verdict(doubt={"odds": (0.35, 0.75)}, worlds=256)
    assert found.favoured == pytest.approx({"red": 0.5, "blue": 0.25, "even": 0.25}, abs=0.05)


def test_two_kinds_of_world_are_not_blurred_into_one():
    found = verdict(doubt="odds=0.5,0.5,0.5,0.9", trials=12_288)
    assert found.favoured["even"] == pytest.approx(0.75, abs=0.12)


def test_a_mirror_match_is_even_and_holds():
    found = verdict(Known(drawn=0.2), doubt=["idle=0..1", "x=0..1"], trials=None, worlds=64)
    assert found.favoured["even"] > 0.95
    assert found.holds
    assert found.standing().kind == "holds"


def test_few_trials_are_too_little_evidence():
    assert verdict(doubt="idle=0..1", trials=64).standing().kind == "too little evidence"


@pytest.mark.parametrize("doubt", [None, {}, "none", "odds=0.7"])
def test_with_nothing_in_doubt_it_is_run(doubt):
    found = verdict(Known(odds=0.7), metric="win.red", doubt=doubt)
    ran = sim.run(Known(odds=0.7), trials=50_000, seed=1).to_dict()["rows"][1]
    assert found.to_dict()["rows"] == [pytest.approx({k: ran[k] for k in found.summary()})]
    assert found.favoured == {"red": 1, "blue": 0, "even": 0}


def test_it_says_where_the_verdict_turns_and_what_to_look_up():
    found = verdict(doubt=["odds=0.3,0.5,0.7,0.8,0.9", "edge=-0.02..0.02"])
    said = " ".join(str(found).split())
    assert "On average red is favoured" in said
    told = study_page._stated(Step("verdict", None, {}), found)
    assert re.fullmatch(
        r"Red is favoured in (5[5-9]|6[0-5])% of the plausible worlds\.", told.headline
    )
    assert "blue is favoured if odds is 0.3" in said
    assert "the game is even if odds is 0.5" in said
    assert "Look up first: odds" in said
    assert found.standing()[::2] == ("depends", ("odds", "edge"))
    assert found.standing(above=0.2).kind == "holds"


def test_the_three_kinds_of_finding():
    sure, unsure = Estimate(0.4, 0.2, 0.6), Estimate(0.5, 0, 1)
    assert classify(Estimate(0.95, 0.9, 0.98)).kind == "holds"
    assert classify(Estimate(1, 0.5, 1), {"a": sure}).kind == "too little evidence"
    assert classify(Estimate(0.6, 0.5, 0.7), {"a": unsure}).kind == "too little evidence"
    assert classify(Estimate(0.6, 0.5, 0.7), {"a": unsure, "b": sure})[::2] == ("depends", ("b",))


def test_threads_change_nothing():
    one, three = (
        sim.verdict(Known(), doubt=ISHIGAMI, trials=2000, seed=3, threads=threads).to_dict()
        for threads in (1, 3)
    )
    assert one == three


@pytest.mark.parametrize("worlds", [32, 256, 1024])
def test_no_two_doubts_rise_and_fall_together(worlds):
    halves = np.hstack(design(worlds, 60, key=1)) > 0.5
    assert (halves.mean(axis=0) == 0.5).all()
    assert np.abs(np.corrcoef(halves.T) - np.eye(120)).max() < 5 / math.sqrt(worlds)


def games(tmp_path, red, blue, edge=0):
    path = tmp_path / "club.csv"
    path.write_text("edge,winner\n" + f"{edge},red\n" * red + f"{edge},blue\n" * blue)
    return path


def test_games_pull_the_worlds_towards_the_one_that_they_came_from(tmp_path):
    # With an edge of 0.1, 80 wins in 100 point to odds of 0.7, within about 0.065.
    found = verdict(doubt={"odds": (0.1, 0.9)}, games=games(tmp_path, 80, 20, 0.1), worlds=256)
    assert found.summary()["mean"][0] == pytest.approx(0.695, abs=0.02)
    assert found.range == pytest.approx((0.625, 0.755), abs=0.03)
    weighed = found.to_dict()["games"]
    assert weighed["before"]["range"] == pytest.approx([0.14, 0.86], abs=0.03)
    assert weighed["narrowed"] == pytest.approx(1 - 0.13 / 0.72, abs=0.06)
    assert "narrowed that range by" in " ".join(str(found).split())


def test_games_that_no_world_explains_are_refused(tmp_path):
    with pytest.raises(sim.InputError, match="no plausible world explains"):
        verdict(doubt={"odds": (0.1, 0.4)}, games=games(tmp_path, 45, 5), worlds=64)


def test_refused_worlds_are_counted():
    found = sim.verdict("hazard", doubt="range=18,21,30,40", worlds=16, trials=64, seed=1)
    assert found.to_dict()["refused"] == 8  # a rifle reaches 24 pas
    assert "The rules refuse 8 of the 16 worlds" in found.warnings[0]
    with pytest.raises(sim.InputError, match=r"refuse every world: .*fires from 1 to 24"):
        sim.verdict("hazard", doubt="range=30..40", worlds=4, trials=16)


def doubted(subject, **values):
    study = open_study(subject).override(values, None)
    found = read_doubts(study, study.cells()[0].experiment, None)
    return {key: list(own.listed) for doubt in found for key, own in doubt.members.items()}


def test_what_is_set_is_not_in_doubt_even_at_its_default():
    assert "combat.hard_cover" in doubted("warzone")
    assert "combat.hard_cover" not in doubted("warzone", combat={"hard_cover": -3})
    own = doubted(sim.Warzone(attacker={"doctrine": "objective"}))
    assert "attacker.doctrine" not in own
    assert "defender.doctrine" in own


def test_worlds_keep_to_what_the_scenario_allows_and_reads():
    assert "attacker.army" not in doubted("warzone", scenario="living_dead")
    escort = doubted("warzone", scenario="exfiltration")
    assert escort["attacker.army"] == ["line", "assault", "elite"]  # it allows no vehicle
    assert "profiles.flyer.move" in escort  # which only another list fields
    assert not {"profiles.walker.cost", "rulings.sabotage_fuse", "player1.army"} & escort.keys()


@pytest.mark.parametrize("name", ["warzone", "mission"])
def test_every_player_that_is_drawn_tries_to_win(name):
    assert not {"idle", "expert"} & set(doubted(name)["attacker.doctrine"])


def test_a_study_s_range_puts_its_own_figure_in_doubt(tmp_path):
    path = tmp_path / "study.toml"
    path.write_text('experiment = "march"\nlevel = 13\n[ranges]\nlevel = "12..14"\n')
    assert doubted(path)["level"] == [12, 13, 14]
    assert "level" not in doubted(path, level=13)


def test_by_default_causes_are_groups_with_their_main_keys(tmp_path):
    line = "verdict breach obstacle=sandbags --worlds 64 --trials 20000 --seed 1"
    words = line.split()
    found = json.loads(answer([*words, "--json"]))
    assert found["causes"][0]["cause"] in ("armies", "rulings")
    keys = {key["cause"]: cause["cause"] for cause in found["causes"] for key in cause["keys"]}
    assert (keys["damage"], keys["base.save"]) == ("armies", "base rules")
    assert "favoured" not in found
    page = tmp_path / "verdict.html"
    assert "En moyenne" in answer([*words, "--lang", "fr", "--out", str(page)])
    assert "le DOM d’une touche" in page.read_text("utf-8")


def test_a_study_takes_it_as_a_step_and_a_folder_keeps_it(tmp_path):
    (tmp_path / "club.csv").write_text("hits\n5\n9\n7\n")
    path = tmp_path / "own.toml"
    path.write_text(
        'experiment = "breach"\n[[steps]]\nverb = "verdict"\ndoubt = ["damage=8..13"]\n'
        'worlds = 32\ntrials = 3200\ngames = "club.csv"\n'
    )
    page = sim.report(path, out=tmp_path, seed=1).read_text("utf-8")
    assert "in nine plausible worlds out of ten" in page
    assert "3 recorded games" in " ".join(page.split())
    found = sim.verdict(path, worlds=8, trials=800, seed=1, out=tmp_path / "kept")
    assert sim.load(tmp_path / "kept").to_dict() == json.loads(json.dumps(found.to_dict()))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("march --doubt squad.armour=9..7", "reversed; write 7..9"),
        ("march --doubt squad.armor", "did you mean squad.armour"),
        ("march --doubt rulings", "a group of keys"),
        ("march --doubt squad.weapon", "no plausible range"),
        ("march --doubt rulings.penalty_lasts=turn,evre", "is unknown"),
        ("march --doubt level --doubt level", "doubted twice"),
        ("march --worlds 1M", "worlds must be a whole number from 2"),
        ("march level=11,12", "takes no sweep"),
        ("march --games nowhere.csv", "nowhere.csv"),
    ],
)
def test_bad_input_is_refused_before_any_play(words, said):
    with pytest.raises(sim.InputError, match=said):
        answer(["verdict", *words.split()])


def test_worlds_that_look_alike_by_luck_still_leave_room_for_a_spread():
    seen = 0.25 / 48 / 2  # half of what the dice should give, in 128 worlds of 48 games
    means = stats.norm.ppf((np.arange(128) + 0.5) / 128, 0.5, seen**0.5)
    spread = Spread(means, np.full(128, 0.25 / 48), np.full(128, 48.0), np.ones(128), True, 1)
    top = spread.quantile(0.95)
    assert top.mean == pytest.approx(means.mean())
    unseen = 1.96 * seen * (2 / 128) ** 0.5  # the margin of a variance
    assert top.high == pytest.approx(0.5 + 1.645 * unseen**0.5, abs=0.01)


def test_a_verdict_says_what_range_the_dice_could_hide():
    found = verdict(trials=4096, worlds=128, doubt={"idle": (0, 1)})
    low, high = map(int, re.findall(r"(\d+)%", found.sentences[-1]))
    assert "could hide" in found.sentences[-1]
    assert low < 47 < 53 < high
