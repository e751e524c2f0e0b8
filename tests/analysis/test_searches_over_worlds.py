"""Robust tuning, errata and a battle's ranking, on small games whose answers are known."""

import numpy as np
import pytest

import sim
from sim.analysis import levers
from sim.analysis.best_replies import maximin
from sim.analysis.choices import Menu, Slot
from sim.cli.main import answer
from sim.core.experiments.study import Study, open_study
from sim.core.experiments.values import Values


@sim.procedure("win.red", "win.blue", scenario=(0, 2), points=(1, 5000), turns=(1, 20))
def Toy(dice, scenario=0, points=1000, turns=6, luck=0.0, red=0, blue=0):
    """Red's odds. Its choice against blue's is rock, paper, scissors, but 3 always loses."""
    odds = (0.5, 0.8, 2.0)[scenario] + (points - 1000) / 1000 + (turns - 6) / 20 + luck
    odds += (0.0, 0.3, -0.3)[(red - blue) % 3] - (red == 3) + (blue == 3)
    won = dice.roll(1000) <= 1000 * odds
    return won, not won


class Book(Toy):
    def subjects(self):
        return levers.Subjects("scenario", "scenario", [0, 1, 2])

    def levers(self):
        turns = levers.along("turns", "the turns", 6, range(1, 12))
        return [turns, levers.points("points", "the *points*", 1000)]

    def menus(self):
        return [Menu(side, [Slot(side, list("0123"))]) for side in ("red", "blue")]


def test_a_robust_search_aims_the_mean_over_the_worlds():
    # Luck averages 0.2, so 800 points are even; with no luck, 1,000 would be.
    asked = {"vary": "points=500..1500:50", "target": "even", "trials": 2048, "seed": 1}
    found = sim.tune(Toy(), doubt="luck=0.1..0.3", **asked)
    assert (found.best, found.reached) == ({"points": 800}, True)
    document = found.to_dict()
    assert document["range"] == pytest.approx([0.41, 0.59], abs=0.06)
    assert document["rows"][0]["low"] < 0.5 < document["rows"][0]["high"]
    assert document["rows"][0]["trials"] == 2048
    assert "means over plausible worlds" in " ".join(str(found).split())


def test_each_cell_of_a_sweep_is_tuned(tmp_path):
    asked = {"vary": "points=500..1500:100", "target": "even", "trials": 4000, "seed": 1}
    found = sim.tune(Toy(), sweep={"scenario": [0, 1]}, out=tmp_path / "cells.png", **asked)
    assert found.best == [{"scenario": 0, "points": 1000}, {"scenario": 1, "points": 700}]
    assert found.reached
    assert found.summary()["points"].tolist() == [1000, 1000, 700, 700]
    assert "reached in 2 of 2 cells" in str(found)


def test_a_tuned_study_keeps_its_ranges(tmp_path):
    path, out = tmp_path / "own.toml", tmp_path / "tuned.toml"
    path.write_text('experiment = "survival"\n[ranges]\nbonus = "0..2"\nlevel = "none"\n')
    line = f"--vary level=11..19 --target failed=0.25 --robust --trials 800 --seed 1 --out {out}"
    assert "(level=14)" in answer(["tune", str(path), *line.split()])
    assert open_study(out).ranges == open_study(path).ranges


@pytest.fixture(scope="module")
def errata():
    study = Study(Book(), ranges={"luck": Values(ordered=True, between=(-0.1, 0.1))})
    return sim.errata(study, seed=1, worlds=64, trials=8192, threads=1)


def test_errata_proposes_the_smallest_change_or_nothing(errata):
    even, uneven, hopeless = errata.proposals
    assert (even["key"], even["proposed"], even["outcome"]) == (None, None, "even as printed")
    assert (uneven["key"], uneven["printed"], uneven["proposed"]) == ("points", 1000, 700)
    assert (uneven["before"], uneven["after"]) == pytest.approx((0.8, 0.5), abs=0.02)
    assert not uneven["holds"]  # luck still takes half of the worlds past 45 or 55
    assert [(own["key"], own["proposed"]) for own in uneven["alternatives"]] == [("turns", 1)]
    assert (hopeless["key"], hopeless["after"]) == (None, 1)
    assert hopeless["outcome"] == "no single change helps"


def test_the_table_is_written_for_a_book(errata, tmp_path):
    markdown = errata.save(tmp_path / "errata.md").read_text("utf-8")
    assert "| 1 | The \\*points\\* | 1,000 | 700 | " in markdown
    assert ">700<" in errata.save(tmp_path / "errata.html").read_text("utf-8")
    assert "The *points*" in errata.save(tmp_path / "errata.csv").read_text("utf-8-sig")
    errata.save(tmp_path / "errata.md")  # what it wrote, it may write again
    errata.save(tmp_path / "errata.xlsx")


def test_the_mix_of_a_table_is_its_textbook_solution():
    assert maximin(np.array([[3.0, -1.0], [-2.0, 1.0]])) == pytest.approx([3 / 7, 4 / 7])


def test_best_replies_find_the_equilibrium_of_rock_paper_scissors():
    found = sim.rank(Book(), trials=20_000, seed=1)
    for side in ("red", "blue"):
        mix = {own["settings"][side]: own["share"] for own in found.choices if own["side"] == side}
        assert mix == pytest.approx(dict.fromkeys("012", 1 / 3), abs=0.05)
    assert found.summary()["mean"][0] == pytest.approx(0.5, abs=0.02)


def test_a_key_that_is_set_is_not_chosen():
    found = sim.rank(Book(blue=0), trials=2000, seed=1)
    assert [own["settings"] for own in found.choices] == [{"red": "1"}, {}]
    assert found.to_dict()["settled"]
    assert len(found.plot().axes) == 3


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("errata march", "needs a battle"),
        ("errata warzone night=true,false", "sweeps only scenario"),
        ("errata warzone scenario=rescue players=4", "needs two sides"),
        ("errata warzone --out errata.pdf", "end the name in"),
        ("rank warzone --strategies a,b", "no --strategies"),
        ("rank warzone scenario=rescue players=4", "two sides"),
    ],
)
def test_bad_input_is_refused_before_any_play(line, said):
    with pytest.raises(sim.InputError, match=said):
        answer(line.split())


@pytest.mark.parametrize("game", [sim.Warzone(), sim.Mission()], ids=["warzone", "mission"])
def test_every_lever_starts_from_the_printed_value_and_can_be_pulled(game):
    subjects = game.subjects()
    for id_ in subjects.ids:
        played = game.changed({subjects.key: id_})
        for lever in played.levers():
            if not lever.key.endswith((".points", "table_size")):  # which may stand for the usual
                assert played.changed({lever.key: lever.printed.value}) == played, lever.key
            assert all(step.size > 0 for way in lever.ways for step in way)
        for lever in played.levers()[:1]:
            assert played.changed({lever.key: lever.ways[0][0].value}) != played
