"""Settings in words."""

import re

import pytest

import sim
from sim.core import language
from sim.core.experiments import keys
from sim.core.experiments.study import open_study
from sim.core.language import catalogues, speaking
from sim.reporting.text import phrases
from tests.french import sources


@pytest.mark.parametrize(
    ("values", "english", "french"),
    [
        ({"night": True}, "at night", "de nuit"),
        (
            {"environment": "jungle", "level": 12, "night": False},
            "in the jungle, at level 12, by day",
            "dans la jungle, au niveau 12, de jour",
        ),
        (
            {"attacker.points": 1250, "squad.medic": True},
            "with 1,250 points for the attacker and a medic",
            "avec 1 250 points pour l’attaquant et un toubib",
        ),
        ({"squad.armour": 9}, "with squad armour at 9", "avec Armure à 9"),
        (
            {"rulings.penalty_lasts": "game"},
            "if penalties last all game",
            "si les pénalités durent toute la partie",
        ),
        (
            {"defender.army": "club/my_list.xlsx"},
            "with the army “my_list.xlsx” for the defender",
            "avec l’armée « my_list.xlsx » pour le défenseur",
        ),
        (
            {"rules.hazards.quicksand.rescue_actions": 2},
            "with quicksand rescue actions at 2",
            "avec « .*allié.* » .sables mouvants. à 2",
        ),
        ({"draws": "often"}, "with draws set to “often”", "avec égalités sur « often »"),
    ],
)
def test_settings_read_as_a_designer_would_say_them(values, english, french):
    assert phrases.settings(values) == english
    with speaking("fr"):
        assert re.fullmatch(french, " ".join(phrases.settings(values).split()))


def test_a_label_says_whose_setting_it_is():
    said = phrases.label({"scenario": "ambush", "attacker.army": "elite", "defender.army": "line"})
    assert said == "ambush, attacker's army: elite, defender's army: line"


def test_a_title_counts_the_keys_of_a_scenario_of_ones_own(tmp_path):
    study = sim.new("scenario", tmp_path / "bridge.toml")
    title = phrases.title(open_study(study).cells()[0].experiment)
    assert re.fullmatch(r"Warzone battle: Bridge, with the army .* and \d+ other settings", title)
    assert "=" not in title
    assert len(title) < 300


def test_every_phrase_is_in_both_languages_and_can_be_said_of_a_key():
    english = catalogues.english("settings")
    assert english.keys() == language.catalogue("settings").keys()
    found = {key.name: (key, own) for e in sources.experiments() for key, own in keys.walk(e)}
    for entry in english:
        pattern, _, given = entry.partition("=")
        named = [name for name in found if catalogues.matching({pattern: "any"}, name)[0]]
        assert named, f"english.toml: no key is called {pattern}"
        key, usual = found[named[0]]
        if key.kind is bool:
            usual = {"true": True, "false": False}[given]
        elif given and re.fullmatch(r"\w+(, \w+)+", key.legal):
            assert given in key.legal.split(", "), entry
        usual = given if given and key.kind is not bool else usual
        for lang in ("en", "fr"):
            with speaking(lang):
                assert phrases._phrase(key.name, 1 if usual is None else usual), entry


def test_a_plot_names_the_sides_and_has_no_empty_panel():
    sweep = {"yellow.strategy": ["greedy", "random"], "blue.strategy": ["greedy", "random"]}
    figure = sim.run("ombre", sweep=sweep, trials=20, seed=1).plot("win.yellow")
    assert "Blue's strategy: random" in [text.get_text() for text in figure.legends[0].texts]
    assert figure.axes[0].get_yticklabels()[0].get_text() == "Yellow's strategy: greedy"

    result = sim.run(sim.March(environment="none"), sweep={"turns": [1, 2, 3]}, trials=20, seed=1)
    assert "killed" in set(result.summary()["metric"])
    titles = {axes.get_title("left") for axes in result.plot().axes}
    assert "firepower" in titles
    assert "killed" not in titles


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_ruling_has_a_name_in_words(lang):
    every = {key for name in sim.list()["experiment"] for key in sim.rules(name)["key"]}
    with speaking(lang):
        named = {key: phrases.key_name(key) for key in every if key.startswith("rulings.")}
    assert len(named) > 50
    assert [key for key, name in named.items() if "rulings" in name or "«" in name] == []
