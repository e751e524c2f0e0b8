"""Nothing that release 0.1 offered is lost. Additions are free."""

import json
import os
from unittest import mock

import pytest

import sim
from tests.released import survey

RELEASED = json.loads((survey.KEPT / "0.1.json").read_text(encoding="utf-8"))


def lost(name):
    return survey.lost(RELEASED[name], getattr(survey, name)())


def accepts(experiment, key, value):
    try:
        getattr(sim, experiment.title())(**{key: value})
    except sim.InputError:
        return False
    return True


def lost_values(released):
    """A value that `sim rules` no longer lists, as when a range has grown, must be accepted."""
    names = {subject.split()[0] for subject in released}
    legal = {name: dict(sim.rules(name)[["key", "legal"]].to_numpy()) for name in names}
    return [
        f"{name} {key}={value}"
        for subject, values in released.items()
        for name, key in [subject.split()]
        for value in values
        if value not in survey.listed_values(legal[name].get(key, ""))
        and not accepts(name, key, value)
    ]


def lost_events(released, today):
    """Two games may declare one event, each with fields of its own."""
    return [
        f"{name}({fields})"
        for name, declarations in released.items()
        for fields in declarations
        if not any({*fields.split()} <= {*own.split()} for own in today.get(name, ()))
    ]


@pytest.mark.parametrize("name", ["names", "keys", "metrics", "flags"])
def test_nothing_is_lost(name):
    assert lost(name) == []


def test_every_id_and_range_is_still_legal():
    assert lost_values(RELEASED["values"]) == []


def test_every_event_keeps_its_fields():
    assert lost_events(RELEASED["events"], survey.events()) == []


@pytest.mark.parametrize("command", RELEASED["documents"])
def test_a_verb_keeps_its_json_fields(command):
    assert set(RELEASED["documents"][command]) - set(survey.document(command)) == set()


def test_the_lab_keeps_its_json_fields(tmp_path):
    with mock.patch("jupyterlab.labapp.LabApp.launch_instance"), mock.patch.dict(os.environ):
        printed = json.loads(survey.typed("lab", str(tmp_path), "--json"))
    assert {"version", "folder", "copied"} <= printed.keys()


@pytest.mark.parametrize("verb", RELEASED["results"])
def test_a_result_keeps_its_attributes(verb):
    assert set(RELEASED["results"][verb]) - set(survey.result(verb)) == set()


@pytest.mark.parametrize(
    ("replacement", "losses"),
    [
        (lambda folder, *, lang=None, more=1: None, []),
        (lambda folder: None, ["lang by name", "lang=None"]),
        (lambda folder, *, lang="fr": None, ["lang=None"]),
        (lambda folder, more, *, lang=None: None, ["needs (folder)"]),
        (lambda *, folder, lang=None: None, ["folder at place 0"]),
    ],
)
def test_a_changed_signature_is_noticed(monkeypatch, replacement, losses):
    monkeypatch.setitem(vars(sim), "load", replacement)
    assert lost("names") == [f"load: {loss}" for loss in losses]


def test_a_lost_member_is_noticed(monkeypatch):
    monkeypatch.delattr(sim.Result, "distribution")
    assert lost("names") == ["Result.distribution", "Result members: distribution"]


def test_a_lost_metric_is_noticed(monkeypatch):
    kept = sim.Mine().metrics()
    monkeypatch.setattr(sim.Mine, "metrics", lambda self: kept[1:])
    assert lost("metrics") == ["mine: triggered"]


def test_a_lost_id_or_a_narrower_range_is_noticed():
    released = {"conquest building": ["city", "castle"], "survival level": ["12", "25"]}
    assert lost_values(released) == ["conquest building=castle", "survival level=25"]


def test_a_lost_event_or_field_is_noticed():
    released = {"hit": ["roll target", "weapon"], "miss": [""]}
    today = {"hit": ["roll", "target weapon"]}
    assert lost_events(released, today) == ["hit(roll target)", "miss()"]
