"""Whatever is typed gives a result or an InputError. The examples are the same on every run."""

import json
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.cli.main import answer
from sim.core.experiments import dice_tables
from sim.core.experiments.options import Options
from sim.core.experiments.study import open_study


def soup(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=7).map("".join)


NUMBERS = soup("1", "12", "0", "-", "..", ":", ",", ".", "e", "9" * 25, "nan", "inf", "M", " ", "٣")
ROWS = soup("1-20 ", "1-6 ", "20 ", "7", ";", "-", "(", ")", "slowed", "hazard", "python", " ", "²")
BAND = "rules.environments.jungle.14-15"
KEYS = st.sampled_from(
    [
        *("level", "environment", "night", "range", "squad", "squad.spacing", "squad.weapon"),
        *("weapons.rifle.ranges", "weapons.new.damage", "rules.environments.x.y.hazards"),
        *(f"{BAND}.{table}" for table in ("automatic", "penalties", "hazards")),
        *("rules.hazards.rock_leeches.leeches", "rulings.penalty_lasts"),
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | NUMBERS | ROWS | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NUMBERS, inner, max_size=2),
    max_leaves=4,
)
SAMPLES = [p.read_text("utf-8") for p in sorted(Path(__file__).with_name("studies").iterdir())]


@settings(max_examples=200)
@given(KEYS, VALUES, st.booleans())
def test_any_value_of_a_key(key, value, swept):
    with suppress(sim.InputError):
        study = open_study("march").override(*(({}, {key: value}) if swept else ({key: value}, {})))
        study.cells()[0].experiment.engine()  # what is accepted can be packed


@settings(max_examples=150)
@given(
    st.lists(
        st.builds("{}={}".format, KEYS, NUMBERS | ROWS)
        | st.sampled_from(["--json", "--", "-", "--seed", "-x", "=", "march"])
        | st.text(max_size=4).filter(lambda word: not word.startswith("-h")),
        max_size=3,
    ),
    st.sampled_from(["march", "march", "survival", "", ".", "\0", "a" * 5000]),
)
def test_any_command_line(words, experiment):
    with suppress(sim.InputError):
        assert answer(["rules", experiment, *words])


@given(st.sampled_from(["trials", "precision", "seed", "threads"]), VALUES)
def test_any_option(name, value):
    with suppress(sim.InputError):
        json.dumps(vars(Options.read(**{name: value})), allow_nan=False)


@settings(max_examples=200)
@given(
    sample=st.sampled_from(SAMPLES),
    place=st.floats(0, 1),
    cut=st.integers(0, 12),
    patch=soup("\n", "[", "]", "=", '"', ".", "{", "}", "sweep", "options", "1", "true", "\\u0000"),
)
def test_any_slip_in_a_study(tmp_path_factory, sample, place, cut, patch):
    study, at = tmp_path_factory.getbasetemp() / "slip.toml", int(place * len(sample))
    study.write_text(sample[:at] + patch + sample[at + cut :], encoding="utf-8")
    refusal = str(study)
    try:
        open_study(study).cells()
    except sim.InputError as error:
        refusal = str(error)
    assert refusal.startswith(str(study))


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=3))
@settings(max_examples=300)
def test_a_table_is_accepted_only_if_each_face_has_one_row(spans):
    covered = sorted(face for low, high in spans for face in range(low, high + 1))
    sound = covered == [1, 2, 3, 4, 5, 6] and all(low <= high for low, high in spans)
    accepted = False
    with suppress(ValueError):
        accepted = bool(dice_tables.read_table([f"{low}-{high} x" for low, high in spans], str, 6))
    assert accepted == sound


@given(st.sets(st.integers(1, 19)), st.randoms(use_true_random=False))
def test_rows_may_come_in_any_order(ends, chance):
    ends = sorted({*ends, 20})
    rows = [f"{low + 1}-{high} {high}" for low, high in zip([0, *ends], ends, strict=False)]
    chance.shuffle(rows)
    found = dice_tables.by_face(dice_tables.read_table(rows, int), int)
    assert found == [min(end for end in ends if end >= face) for face in range(1, 21)]
