"""Whatever a file holds, it gives an army that can be fielded, or an InputError."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from tests.games.magamance.files import rosters
from tests.games.magamance.files.reading import SAMPLES

ODD = ["", "-", "0", "-1", "1e9", "nan", "²", "9" * 400, "3+/4++/5+", "x2", "D6", "4(5)", "1/2/3"]
ODD += ["QG", "Total", "Escouade", "Char", "Fusil", "99 Fusils", "Template", "Heavy 0", "Walker"]
ODD += ["unit", "model", "Melee", "0,4", "12/11/10", "Nombre", "Transporte", "Blindage", "Rejoint"]
TEXTS = st.sampled_from(ODD) | st.text(max_size=6)
VALUES = TEXTS | st.sampled_from([None, True, 2, 0, -5, 1.5, math.inf, [], {}, [1], [{}]])
PLACES = st.integers(0, 10_000)
TRIES = settings(max_examples=40)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("any") / "army.dat"


def check(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode(errors="replace"))
    try:
        army = sim.army(path)
    except sim.InputError as error:
        message = str(error)
    else:
        assert army.models > 0
        assert str(army).replace("\n", "").isprintable()
        json.dumps(army.to_dict(), allow_nan=False)
        if army.to_dict()["experiment"] == "mission":
            mission = sim.Mission(attacker={"army": path})
            on_the_table = [unit for unit in army.units if unit["profiles"]]
            assert sum(mission.bought("attacker")) == sum(unit["models"] for unit in on_the_table)
        return
    assert path.name in message
    assert message.isprintable()


def slots(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from slots(value)


def edited(schema, edits, keep=lambda value: True):
    root = rosters.document(*rosters.patrol(), schema=schema)
    every = [(node, key) for node, key in slots(root) if keep(node[key])]
    for place, value in edits:
        node, key = every[place % len(every)]
        node[key] = value
    return root


@TRIES
@given(st.lists(st.tuples(PLACES, VALUES), max_size=5))
def test_json_with_any_values(path, edits):
    check(path, json.dumps({"roster": edited("json", edits)}))


@TRIES
@given(st.sampled_from(rosters.SCHEMAS[:3]), st.lists(st.tuples(PLACES, TEXTS), max_size=8))
def test_xml_with_any_values(path, schema, edits):
    root = edited(schema, edits, lambda value: not isinstance(value, dict | list))
    check(path, rosters.as_xml(root))


@TRIES
@given(st.lists(st.tuples(PLACES, PLACES, TEXTS), max_size=4))
def test_a_sheet_with_any_cells(path, edits):
    rows = [line.split(";") for line in (SAMPLES / "compagnie.csv").read_text("utf-8").splitlines()]
    for row, column, text in edits:
        rows[row % len(rows)][column % len(rows[0])] = text
    check(path, "\n".join(map(";".join, rows)))


@TRIES
@given(
    st.sampled_from(sorted(SAMPLES.iterdir())), PLACES, st.integers(0, 40), st.binary(max_size=4)
)
def test_any_damage_to_any_format(path, sample, place, cut, put):
    raw = sample.read_bytes()
    place %= len(raw)
    check(path, raw[:place] + put + raw[place + cut :])
