"""`--lang fr`, as a designer meets it."""

import json
import re
import shlex
import subprocess
import sys

import pytest
from matplotlib.text import Text

import sim
from sim.cli.main import answer
from sim.core import language
from tests.support import command

FEW = " --seed 7 --threads 1 --trials "
ENGLISH = r"\b(the|and|of|to|with|is|trials?|seed|rests|mean|games?|higher|lower)\b"


def typed(line):
    return re.sub("[\u202f\u00a0]", " ", answer(shlex.split(line)))


def words_of(figure):
    figure.draw_without_rendering()
    return {re.sub(r"\s", " ", own.get_text()) for own in figure.findobj(Text)}


@pytest.mark.parametrize(
    "line",
    [
        "list",
        "rules conquest",
        "exact survival",
        "run march environment=desert,arctic --precision 0.0001" + FEW + "1000",
        "replay march level=11 --seed 7",
        "compare march night=false,true" + FEW + "200",
        "tune march --vary level=14..16 --target firepower=0.3 --tolerance 0.001" + FEW + "100",
        "curve march --metric firepower --tolerance 0.2" + FEW + "10",
        "sensitivity conquest attempt=3 building=bunker,city" + FEW + "1000",
        "check march club.csv" + FEW + "200",
    ],
)
def test_the_text_is_french_and_the_json_is_unchanged(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "club.csv").write_text("level,wounds,routed\n15,0,no\n12,2,yes\n")
    assert typed(f"{line} --json --lang fr") == typed(f"{line} --json")
    assert re.search(ENGLISH, typed(line), re.IGNORECASE)
    assert re.findall(ENGLISH, typed(f"{line} --lang fr"), re.IGNORECASE) == []


def test_a_table_gives_the_rulebooks_terms_and_the_ids():
    # Level 15 fails on 16 to 20. The vine then takes a 20, and 1 to 5.
    rows = [re.split(r"  +", row) for row in typed("exact survival --lang fr").split("\n")]
    assert ["mesure", "id", "moyenne", "exactement"] in rows
    assert ["test de survie raté", "failed", "25 %", "1/4"] in rows
    assert ["vigne étrangleuse", "hazard.strangling_vine", "0,3125 %", "1/320"] in rows


def test_a_sweep_has_each_id_under_its_french():
    # 2d6 - 1 reaches 3 on 33 rolls of 36.
    assert typed("exact conquest building=none,city --lang fr").split("\n")[-8:-3] == [
        "édifice   réussite",
        "building   success",
        "────────  ────────",
        "aucun      97,22 %",
        "cité       91,67 %",
    ]


def test_a_warning_is_french_only_where_it_is_shown():
    result = sim.run("survival", precision=0.0001, trials=1000, seed=7, lang="fr")
    assert "précision de ±0,0001 n’est pas atteinte" in str(result)
    assert json.loads(json.dumps(result.to_dict()))["warnings"][0].startswith("Precision ±0.0001")


def test_a_result_remembers_its_language_and_leaves_none_behind():
    french, english = sim.exact("conquest", lang="fr"), sim.exact("conquest")
    assert "réussite" in str(french)
    assert "réussite" in french._repr_html_()
    with language.speaking("fr"):
        assert "réussite" not in str(english)


def test_a_plot_is_french_down_to_its_ticks():
    sweep = {"environment": ["desert", "underground"], "level": [11, 15, 19]}
    words = words_of(sim.run("march", sweep=sweep, trials=50, seed=7, lang="fr").plot())
    assert {
        "Marche d’une escouade",
        "monde souterrain",
        "puissance de feu",
        "niveau",
    } < words
    assert [word for word in words if re.search(rf"\d\.\d|{ENGLISH}", word)] == []


def test_a_metric_can_be_typed_as_it_is_shown():
    line = "sensitivity conquest --json" + FEW + "100 --metric "
    assert typed(line + "Reussite") == typed(line + "success")
    assert sim.exact("survival").distribution("vigne étrangleuse")["share"][1] == 1 / 320


def test_a_study_names_its_language_and_the_command_line_overrides_it(tmp_path):
    study = tmp_path / "étude.toml"
    study.write_text('experiment = "conquest"\n[options]\nlang = "fr"\n')
    assert "réussite" in answer(["exact", str(study)])
    assert "[livret]" in answer(["rules", str(study)])
    assert "réussite" in str(sim.exact(study))
    assert "réussite" not in answer(["exact", str(study), "--lang", "en"])
    assert "réussite" not in str(sim.exact(study, lang="en"))


def test_an_unknown_language_is_refused():
    with pytest.raises(sim.InputError, match="lang must be en or fr, not 'de'"):
        answer(["run", "conquest", "--lang", "de"])


def test_a_terminal_without_narrow_spaces_still_gets_its_figures():
    done = command("exact", "conquest", SIM_LANG="fr", PYTHONIOENCODING="ascii")
    assert "97,22 %" in done.stdout


def test_english_reads_no_french_catalogue():
    code = "import sim; from sim.core import language as l; str(sim.exact('conquest')); "
    code += "print(l.catalogues._read.cache_info().misses)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0\n"


@pytest.mark.parametrize(
    ("line", "french"),
    [
        ("run march levl=3", "la clé « levl » n’existe pas ; vouliez-vous dire level ?"),
        ("run march level=30", "level accepte un entier de 11 à 19, et non « 30 »."),
        ("run march level=19..11", "level=19..11 : la plage est à l’envers ; écrivez 11..19."),
        (
            "run bad.toml",
            "bad.toml, ligne 2 : night accepte oui ou non (true ou false), et non « a",
        ),
        ("run 'row 1.toml'", "row 1.toml : lecture impossible (fichier ou dossier introuvable) ;"),
        (
            "check march club.csv",
            "club.csv, ligne 2, colonne « wounds » : la mesure wounds ne peut",
        ),
        ("rnu", "le verbe « rnu » n’existe pas ; vouliez-vous dire run ?"),
    ],
)
def test_an_error_is_french_and_keeps_the_users_own_words(line, french, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.toml").write_text('experiment = "march"\nnight = "a number"\n')
    (tmp_path / "club.csv").write_text("level,wounds\n15,-1\n")
    with pytest.raises(sim.InputError) as raised:
        typed(f"{line} --lang fr")
    assert re.sub(r"\s", " ", raised.value.said).startswith(french)


def test_the_help_is_french():
    assert "verbes :" in typed("--help --lang fr")
    assert "--lang fr" in typed("--help")
    assert typed("--lang=fr exact conquest") == typed("exact conquest --lang fr")
