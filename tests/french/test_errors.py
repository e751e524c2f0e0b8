"""An error is English for programs, and in the user's language wherever a person reads it."""

import pickle
import re
import shlex
import traceback

import nbformat
import pytest

import sim
from sim.cli.main import answer
from sim.core.language import speaking
from sim.reporting.notebooks import execution

ENGLISH = "level must be a whole number from 11 to 19, not 3."
FRENCH = "level accepte un entier de 11 à 19, et non 3."


def refusal(call, *given, **options):
    with pytest.raises(sim.InputError) as raised:
        call(*given, **options)
    return raised.value


def plain(text):
    return re.sub(r"\s", " ", text).replace("’", "'")


def test_a_french_call_fails_in_english_for_programs_and_in_french_for_people():
    error = refusal(sim.run, "survival", sweep={"level": [3]}, lang="fr")
    assert (str(error), error.key, error.said) == (ENGLISH, "level", FRENCH)
    assert error._render_traceback_() == [f"InputError: {FRENCH}"]
    assert "".join(traceback.format_exception_only(error)).endswith(f"{ENGLISH}\n{FRENCH}\n")


def test_an_english_call_stays_english_in_a_french_environment(monkeypatch):
    monkeypatch.setenv("SIM_LANG", "fr")
    error = refusal(sim.run, "survival", sweep={"level": [3]}, lang="en")
    assert "".join(traceback.format_exception_only(error)).endswith(f": {ENGLISH}\n")
    assert error.said == ENGLISH
    assert refusal(sim.Survival, level=3).said == FRENCH


def test_an_error_keeps_its_key_and_its_french_through_a_pickle():
    error = pickle.loads(pickle.dumps(refusal(sim.Survival, environment="désertt")))
    assert error.key == "environment"
    with speaking("fr"):
        assert plain(error.said).startswith("environment : « désertt » n'existe pas ;")


def test_a_programs_own_error_is_left_as_it_is():
    with speaking("fr"):
        error = sim.InputError("no {such} thing", "key")
        assert (str(error), error.said, error.key) == ("no {such} thing",) * 2 + ("key",)


def test_a_wrong_language_in_the_environment_is_reported(monkeypatch):
    monkeypatch.setenv("SIM_LANG", "de")
    assert refusal(sim.exact, "conquest").said == "SIM_LANG must be en or fr, not 'de'."


def test_an_error_in_a_notebooks_kernel_comes_back_in_both_languages(tmp_path):
    cell = nbformat.v4.new_code_cell("import sim; sim.Survival(level=3)")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "mine.ipynb")
    with pytest.raises(sim.InputError) as raised, speaking("fr"):
        execution.execute({"mine": tmp_path / "mine.ipynb"}, print)
    assert str(raised.value) == f"report mine: {ENGLISH}"
    assert plain(raised.value.said) == f"rapport mine : {FRENCH}"


@pytest.mark.parametrize(
    ("line", "french"),
    [
        ("run march --trials", "il manque la valeur de --trials ; voir `sim run --help`."),
        ("run march --json=1", "--json ne prend pas de valeur ;"),
        ("run march -x", "arguments inconnus : -x ;"),
        ("run march niveau=15", "la clé « niveau » n'existe pas ; vouliez-vous dire level ?"),
        ("run march squad.weapon=fuzil", "rifle (fusil) ? Choisissez parmi pistol (pistolet),"),
        ("run march squad.spacing=0.5..1", "comme dans 0.5..1:0.125."),
        ("run survival 'rules.environments.jungle.11.hazards=1-6 python'", "pour les faces 7-20,"),
        ("sensitivity march --metric puissance", "dire firepower (puissance de feu) ?"),
        ("run comma.toml", "comma.toml, ligne 2 : erreur de syntaxe dans « level = 15,5 »."),
        ("run french.toml --lang en", "french.toml, line 2: " + ENGLISH),
        ("run french.toml", "french.toml, ligne 2 : " + FRENCH),
        ("run typo-french.toml", "ligne 2 : la clé « levl » n'existe pas"),
        ("army cut.json", "JSON abîmé (erreur de syntaxe à la ligne 2) ;"),
        ("army cut.ros", "XML abîmé (erreur de syntaxe à la ligne 2) ;"),
        ("lab comma.toml", "(un fichier porte déjà ce nom) ;"),
        ("run warzone scenario=ambush players=3", "se joue à 2 ou 4 joueurs, et non à 3."),
        (
            "run ombre start.opponent=red red.duels_won=4 blue.duels_won=4 green.duels_won=4",
            "Bleu et Vert",
        ),
    ],
)
def test_the_command_line_says_it_in_french(line, french, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "comma.toml").write_text('experiment = "march"\nlevel = 15,5\n')
    (tmp_path / "cut.json").write_text('{"roster":\n')
    (tmp_path / "cut.ros").write_text("<roster>\n<forces")
    study = 'experiment = "march"\n{} = 3\n[options]\nlang = "fr"'
    (tmp_path / "french.toml").write_text(study.format("level"))
    (tmp_path / "typo-french.toml").write_text(study.format("levl"))
    words = shlex.split(line) + ["--lang", "fr"] * ("french.toml" not in line)
    assert french in plain(refusal(answer, words).said)


def test_a_switch_is_typed_as_french_shows_it():
    assert [sim.March(night=word).night for word in ("Oui", "non", "VRAI")] == [True, False, True]


def test_a_procedure_may_bear_the_french_name_of_an_experiment(monkeypatch):
    monkeypatch.setattr("sim.core.experiments.catalogue.procedures", {})

    @sim.procedure("won")
    def survie(dice):
        return dice.roll(6) > 3

    assert survie.name == "survie"
