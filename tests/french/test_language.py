"""Messages, numbers and names in either language."""

import pickle
import sys

import pytest

from sim import InputError, run
from sim.core import language
from sim.core.language import fill, grammar, later, listed, name, say, speaking, translated


def french(text, **values):
    with speaking("fr"):
        return fill(grammar.typeset(text), values).replace("\u202f", "^").replace("\u00a0", "~")


def test_french_numbers_and_punctuation():
    said = french("{a:,} ; {b:.1%} : « {c:+.2f} » !", a=1234567, b=0.25, c=1.5)
    assert said == "1^234^567^; 25,0^%~: «~+1,50~»^!"
    assert french("l'option `a : 'b'`") == "l’option `a : 'b'`"


@pytest.mark.parametrize(
    ("count", "in_english", "in_french"), [(0, "s", ""), (1, "", ""), (1.5, "s", ""), (2, "s", "s")]
)
def test_the_plural_starts_at_two_in_french(count, in_english, in_french):
    assert (fill("{n:|s}", {"n": count}), french("{n:|s}", n=count)) == (in_english, in_french)


@pytest.mark.parametrize(
    ("id_", "forms"),
    [
        ("python", "Le python/un python/du python/au python/de python/né"),
        ("jungle", "La jungle/une jungle/de la jungle/à la jungle/de jungle/née"),
        ("factory", "L’usine/une usine/de l’usine/à l’usine/d’usine/née"),
        ("barbed_wire", "Les barbelés/des barbelés/des barbelés/aux barbelés/de barbelés/nés"),
        ("yellow", "Jaune/Jaune/de Jaune/à Jaune/de Jaune/né"),
        ("player2", "Le joueur 2/un joueur 2/du joueur 2/au joueur 2/de joueur 2/né"),
        ("orks_à_moi", "Orks à moi/orks à moi/d’orks à moi/à orks à moi/d’orks à moi/né"),
    ],
)
def test_articles_and_agreement(id_, forms):
    assert french("{x:Le}/{x:un}/{x:du}/{x:au}/{x:de}/{x:né|née|nés|nées}", x=name(id_)) == forms


def test_lists():
    ids = [name(id_) for id_ in ("desert", "arctic", "polar_worm")]
    assert listed(ids) == "desert, arctic and polar worm"
    assert french("{ids:au}", ids=ids) == "au désert, à l’arctique et au ver polaire"
    assert (listed([]), listed("a"), listed("ab", either=True)) == ("", "a", "a or b")


def test_a_phrase_is_english_until_it_is_translated():
    with speaking("fr"):
        phrase = later("favours {side}", side=name("defender"))
        assert phrase == "favours defender"
        assert translated(pickle.loads(pickle.dumps(phrase))) == "favorise le défenseur"


def test_a_users_text_is_never_a_template():
    with speaking("fr"):
        assert say("Open {address}", address="{x} l'a : 1.5") == "Ouvrez {x} l'a : 1.5"


def test_the_environment_chooses_unless_a_caller_does(monkeypatch):
    monkeypatch.setenv("SIM_LANG", "fr_BE.UTF-8")
    assert language.environment() == {"SIM_LANG": "fr"}
    with speaking("English"):
        assert language.current() == "en"
    monkeypatch.setenv("SIM_LANG", "de")
    with pytest.raises(InputError, match="SIM_LANG must be en or fr, not 'de'"):
        language.current()


def test_a_missing_dask_extra_is_explained_in_french(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError) as refused:
        run("conquest", trials=10, lang="fr", scheduler="tcp://127.0.0.1:1")
    assert "dans un clone de sim" in refused.value.said
