"""Every kind of event reads well in French, whichever games the process has loaded."""

import ast
import importlib
import inspect
import json
import pickle
import re

import pytest

import sim
from sim.core import language
from sim.core.kernels import events
from sim.core.language import names
from sim.games.magamance.ids import unit_label
from sim.reporting.text import narration
from tests.french import sources

LABELS = {
    "fighter": ["leader A1.1", "sentinel D2.1", "Élu {x} A3.1"],
    "unit": ["unit A1", unit_label("terminators", " A4"), "the squad"],
    "side": ["attacker", "player3"],
    "measure": ["points", "points"],
    "player": ["player1", "player2"],
    "material": ["dragon_teeth", "stone"],
    "generals": sim.Ombre().labels()["generals"],
    **{kind: sim.Hazard().labels()[kind] for kind in ("hazard", "hold", "cloud")},
    "outcome": sim.Mission().labels()["outcome"],
    **dict.fromkeys(("profile", "weapon", "mine", "army", "mission", "territory"), ["rifle"] * 2),
}


def in_french(english, *values):
    sources.event_kinds()
    code = next(code for code, kind in events._KINDS.items() if kind.text == english)
    with language.speaking("fr"):
        (event,) = narration.told([events.decode(code, [*values, 1, 1, 1], LABELS)])
    return re.sub("[\u00a0\u202f]", "~", event["text"])


@pytest.mark.parametrize(
    ("english", "values", "french"),
    [
        ("{who} is killed", [0], "Le chef d’escouade A1.1 est éliminé"),
        ("{who} is killed", [1], "La sentinelle D2.1 est éliminée"),
        ("{who} is killed", [2], "Élu {x} A3.1 est éliminé"),
        (
            "{who} helps {victim}",
            [1, 0],
            "La sentinelle D2.1 vient en aide au chef d’escouade A1.1",
        ),
        ("{unit} regroups", [1], "L’unité A4 «~terminators~» se regroupe"),
        ("{unit} activates", [2], "L’escouade s’active"),
        ("the {material} is destroyed", [0], "Les dents de dragons sont détruites"),
        ("result: {outcome}", [0], "Résultat~: victoire de l’attaquant"),
        ("{side} scores {points}", [1, 1.5], "Le joueur 3 marque 1,5 point"),
        ("{side} scores {points}", [0, 12], "L’attaquant marque 12 points"),
        ("{who} moves to ({x}, {y})", [2, -0.5, 3], "Élu {x} A3.1 se déplace en (-0,5~; 3)"),
    ],
)
def test_an_event_agrees_with_its_values(english, values, french):
    assert in_french(english, *values) == french


def test_an_event_is_plain_data_that_keeps_its_french_through_a_pickle():
    sources.event_kinds()
    code = next(code for code, kind in events._KINDS.items() if kind.text == "{unit} regroups")
    event = events.decode(code, [1], LABELS)
    assert json.loads(json.dumps(event)) == event
    assert (event["text"], event["unit"]) == ("Terminators A4 regroups", "terminators A4")
    assert (type(event), type(event["unit"])) == (dict, str)
    with language.speaking("fr"):
        (told,) = narration.told([pickle.loads(pickle.dumps(event))])
        assert told["text"].endswith("se regroupe")
        assert narration.told([told]) == [told]


def test_a_general_is_named_with_his_coalition():
    with language.speaking("fr"):
        first = narration.label(LABELS["generals"][0], "generals")
        assert language.fill("{who:du}", {"who": first}) == "du général 1 de Jaune"


def test_each_kind_is_told_from_the_others_of_its_name():
    for kind in sources.event_kinds():
        values = [max(r) if isinstance(r, names.ChoiceType) else 1 for r in kind.readers.values()]
        longest = max(re.split(r"\{[^}]*\}", language.catalogue()[kind.text]), key=len)
        told = in_french(kind.text, *values)
        assert names.fold(longest) in names.fold(told), kind.text
        assert not re.search("[{|}]", told), told


def test_two_games_that_word_an_event_alike_read_its_values_alike():
    """An event's code comes from its name and text, so the game loaded last speaks for both."""
    declared = {}
    for module in map(importlib.import_module, sources.modules_with_events()):
        for call in ast.walk(ast.parse(inspect.getsource(module))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", None) in ("event", "drawn"):
                readers = [
                    (own.arg, vars(module).get(text := ast.unparse(own.value), text))
                    for own in call.keywords
                ]
                words = tuple(map(ast.unparse, call.args[:2]))
                assert declared.setdefault(words, readers) == readers, f"reword one {words}"
