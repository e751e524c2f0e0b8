import errno
import json

import pytest

import sim
from sim.cli.main import answer
from sim.core import language
from sim.core.experiments.options import Options
from sim.core.experiments.study import open_study
from sim.verbs.study_report.steps import read_steps
from tests.verbs.starters.playing import FEW, assert_plays, next_words


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("kind", ["warzone_army", "games"])
def test_a_table_plays_alike_in_every_format_and_language(tmp_path, kind):
    assert_plays(kind, tmp_path)


@pytest.mark.parametrize("kind", ["study", "scenario"])
def test_a_study_plays_alike_in_both_languages(kind):

    files = [sim.new(kind, f"{lang}.toml", lang=lang) for lang in ("en", "fr")]
    english, french = (json.loads(answer(["run", str(file), *FEW]))["rows"] for file in files)
    assert english == french
    for file in files:
        assert "tune" in [step.verb for step in read_steps(open_study(file), Options())]


def test_french_templates_have_french_names_and_titles():
    assert next_words("armée warzone", "--lang", "fr")[2] == "attacker.army=armee_warzone.xlsx"
    text = sim.new("warzone_army", "a.csv", lang="fr").read_text("utf-8")
    assert "Unité;Figurine;Nombre;Coût;COM;TIR" in text


def test_with_no_word_it_lists_the_templates(tmp_path):
    listed = [line.split()[0] for line in answer(["new"]).splitlines()[2:-2]]
    assert listed == [
        "warzone_army",
        "environment",
        "hazard",
        "games",
        "study",
        "scenario",
        "map",
        "40k_army",
        "season",
    ]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["map", "mine.xlsx"], "mine.xlsx already exists"),
        (["map", "--out", "link.csv"], "link.csv already exists"),
        (["map", "map.toml"], "end the name in .xlsx, .ods, .csv"),
        (["study", "study.csv"], "end the name in .toml"),
        (["map", "nowhere/map.csv"], "cannot be written"),
        (["army"], "'army' is no template; choose from warzone_army, .*40k_army"),
        (["map", "a.csv", "b.csv"], "a template and one file"),
    ],
)
def test_a_refusal_touches_no_file(tmp_path, words, said):
    (tmp_path / "mine.xlsx").write_text("mine")
    (tmp_path / "link.csv").symlink_to("elsewhere.csv")
    with pytest.raises(sim.InputError, match=said):
        answer(["new", *words])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.csv", "mine.xlsx"]
    assert (tmp_path / "mine.xlsx").read_text() == "mine"


@pytest.mark.parametrize("words", [["new", "map", "map.csv"], ["lab", "."]])
def test_a_full_disk_is_named_with_what_to_do(tmp_path, monkeypatch, words):
    def full(draft, path):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("pathlib.Path.replace", full)
    with pytest.raises(sim.InputError, match="the disk is full; make room") as refused:
        answer(words)
    with language.speaking("fr"):
        assert "le disque est plein" in language.translated(refused.value.args[0])
    assert not list(tmp_path.iterdir())
