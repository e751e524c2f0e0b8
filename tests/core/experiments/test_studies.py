"""Study files. Those in `studies/` are samples of the format, which must go on being read."""

from pathlib import Path

import pytest

import sim
from sim.core.experiments.study import open_study

SAMPLES = Path(__file__).with_name("studies")


def fractions(study, metric):
    return [r["fraction"] for r in sim.exact(study).to_dict()["rows"] if r["metric"] == metric]


def test_a_study_holds_the_same_keys_as_a_call():
    squad = {"fighters": 6, "medic": True, "weapon": "machine_gun"}
    game = sim.March(
        environment="arctic", night=True, range=10.5, squad=squad, rulings={"penalty_lasts": "game"}
    )
    sweep = {"level": [11, 15, 19], "squad.survival": [0, 3]}
    called = sim.run(game, sweep=sweep, trials=2000, seed=7)
    assert sim.run(SAMPLES / "march.toml").to_dict() == called.to_dict()


def test_a_caller_overrides_a_study():
    found = sim.run(SAMPLES / "march.toml", sweep={"level": [12]}, trials=10).to_dict()
    assert (found["sweep"]["level"], found["seed"], found["rows"][0]["trials"]) == ([12], 7, 10)


def test_a_study_can_replace_a_table():
    assert fractions(SAMPLES / "replaced_table.toml", "hazard") == ["1/40"]
    assert fractions("survival", "hazard") == ["1/80"]


def test_a_study_can_add_an_environment():
    study = SAMPLES / "new_environment.toml"
    assert fractions(study, "hazard.quicksand") == ["1/20", "1/200"]
    assert fractions(study, "failed") == ["2/5", "1/5"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_windows_saves_them(tmp_path, encoding, newline):
    sample, saved = SAMPLES / "replaced_table.toml", tmp_path / "étude.toml"
    saved.write_text(sample.read_text(encoding="utf-8"), encoding=encoding, newline=newline)
    assert open_study(saved).cells() == open_study(sample).cells()


TABLE = "[rules.environments.jungle.14-15]\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("level = 25", 2, "from 11 to 19"),
        ("\n# level = 3\nlevl = 12", 4, "did you mean level"),
        ("environment = jungle", 2, "straight quotes"),
        ("environment = “jungle”", 2, "straight quotes"),
        ('environment = "jungel"', 2, "did you mean jungle"),
        ("level = 12\nlevel = 13", 3, "twice"),
        ("level = 12\nLevel = 13", 2, "twice"),
        ("squad.spacing = 1,5", 2, "a point for decimals"),
        ("squad.spacing = nan", 2, "from 0 to 48"),
        ("[squad]\nmove = 4\nfighters = 101", 4, "from 1 to 100"),
        ("[squad]\nsurvival = true", 3, "whole number"),
        ("[sqad]\nfighters = 3", 2, "did you mean squad"),
        ("level = [11, 12]", 2, "under [sweep]"),
        ("trials = 100", 2, "under [options]"),
        ("level = 12\n[sweep]\nlevel = [11, 12]", 2, "both set and swept"),
        ('[sweep]\nturns = [1]\nlevel = "19..11"', 4, "reversed"),
        ("[sweep]\nlevel = [11, 25]", 3, "from 11 to 19"),
        ("[sweep]\nlevel = []", 3, "no values"),
        ("[options]\nthreads = 0", 3, "from 1 to"),
        ("[options]\ntrails = 5", 3, "did you mean trials"),
        ("[options]\nlevel = 12", 3, "above the first [section]"),
        ("[sweep]\ntrials = [10, 20]", 3, "under [options]"),
        ("[squad]\nfighters = 3\nnight = true", 4, "above the first [section]"),
        ("[squad]\nfighters = 3\nseed = 1", 4, "under [options]"),
        (TABLE + 'penalties = ["1-6 fatigue", "8-20 hazard"]', 3, "'8-20 hazard' leaves face 7"),
        (TABLE + 'hazards = ["1-10 python", "10-20 glare"]', 3, "'10-20 glare' overlaps"),
        (TABLE + 'hazards = ["1-19 python"]', 3, "after row '1-19 python' leaves face 20"),
        (TABLE + 'hazards = ["1-21 python"]', 3, "from 1 to 20"),
        (TABLE + 'hazards = ["1-20 pyton"]', 3, "did you mean python"),
        (TABLE + 'penalties = ["1-20 slowed"]', 3, "needs a modifier"),
        (TABLE + 'automatic = ["fainting"]', 3, "cannot be automatic"),
        ('[rules.environments.jungle.15]\nhazards = "1-20 python"', 2, "jungle.14-15?"),
        ('[rules.environments.moon.15]\nautomatic = []\npenalties = "1-20 none"\n'
         'hazards = "1-20 glare"', 2, "no band holds level 11"),
    ],
)  # fmt: skip
def test_a_broken_study_names_the_file_and_line(tmp_path, text, line, words):
    study = tmp_path / "study.toml"
    study.write_text(f'experiment = "march"\n{text}\n', encoding="utf-8")
    with pytest.raises(sim.InputError) as refusal:
        sim.run(study)
    assert str(refusal.value).startswith(f"{study}, line {line}: ")
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "name the experiment"),
        (b"PK\x03\x04\x00\x00\x08\x00", "not a text file"),
        (b"#" * 1_000_001, "limit of 1 MB"),
        (b"a = " + b"[" * 5000, "too long or too deep"),
    ],
    ids=["empty", "binary", "large", "deep"],
)
def test_files_that_are_no_study(tmp_path, content, words):
    (tmp_path / "study.toml").write_bytes(content)
    with pytest.raises(sim.InputError, match=f"study.toml.*{words}"):
        sim.run(tmp_path / "study.toml")


@pytest.mark.parametrize("path", [r"C:\Users\Zoé\a.xlsx", r"lists\mine.csv", r"lists\new.xlsx"])
def test_a_windows_path_is_told_about_its_backslashes(tmp_path, path):
    (study := tmp_path / "a.toml").write_text(
        f'experiment = "march"\nenvironment = "{path}"\n', encoding="utf-8"
    )
    with pytest.raises(sim.InputError, match=r"line 2: a backslash .* with / instead"):
        sim.run(study)
