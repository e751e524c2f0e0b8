import csv
import json
import xml.etree.ElementTree as ET

import openpyxl
import pandas as pd
import pytest
from PIL import Image
from python_calamine import CalamineWorkbook

import sim
from sim.cli.main import answer
from sim.core.running import measurement

ENDINGS = [".csv", ".xlsx", ".ods", ".png", ".svg"]


def rolls(**options):
    options = {"trials": 1000, "seed": 7} | options
    return sim.run(sim.Conquest(building="bunker"), sweep={"attempt": [1, 2]}, **options)


def lines(path, **dialect):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines(), **dialect))


def test_a_csv_file_is_one_table_with_what_it_rests_on(tmp_path):
    result = rolls()
    table = pd.read_csv(result.save(tmp_path / "odds.csv"))
    pd.testing.assert_frame_equal(table[result.summary().columns], result.summary())
    assert table["seed"].tolist() == [7, 7]
    assert table["version"].tolist() == [sim.__version__] * 2
    assert table["settings"][0] == "building=bunker"


def test_a_french_csv_file_is_as_a_french_excel_expects(tmp_path):
    path = tmp_path / "chances.csv"
    answer(["exact", "conquest", "--lang", "fr", "--out", str(path)])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    (row,) = lines(path, delimiter=";")
    assert row["moyenne"] == str(35 / 36).replace(".", ",")  # 3 or more on 2d6


@pytest.mark.parametrize("ending", [".xlsx", ".ods"])
def test_a_workbook_holds_the_rows_the_seed_and_every_setting(tmp_path, ending):
    seed = 2**64 - 1  # more digits than a spreadsheet's numbers have
    result = rolls(seed=seed)
    book = CalamineWorkbook.from_path(result.save(tmp_path / f"odds{ending}"))
    rows, about, settings = (book.get_sheet_by_index(n).to_python() for n in range(3))
    assert [row[2] for row in rows] == ["mean", *result.summary()["mean"]]
    assert {row[rows[0].index("seed")] for row in rows[1:]} == {str(seed)}
    assert ["seed", str(seed)] in about
    assert ["building", "bunker", "rulebook"] in settings
    assert {row[0] for row in settings[1:]} == set(sim.rules("conquest")["key"])


def test_pictures_are_sound_and_name_their_settings(tmp_path):
    with Image.open(rolls().save(tmp_path / "odds.png")) as image:
        image.verify()
        assert "conquest building=bunker" in image.info["Description"]
    assert ET.parse(rolls().save(tmp_path / "odds.svg")).getroot().tag.endswith("svg")


def test_a_name_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, attempt in (("first.toml", 1), ("=1+1.toml", 2), ("@<b>x.toml", 3)):
        (tmp_path / name).write_text(f'experiment = "conquest"\nattempt = {attempt}')
    found = sim.compare("first.toml", "=1+1.toml", "@<b>x.toml", trials=100, seed=1)
    assert [row["study"] for row in lines(found.save("a.csv"))] == ["'=1+1.toml", "'@<b>x.toml"]
    cell = openpyxl.load_workbook(found.save("a.xlsx")).worksheets[0]["A2"]
    assert (cell.value, cell.data_type) == ("=1+1.toml", "s")
    assert not list(ET.parse(found.save("a.svg")).iter("{http://www.w3.org/2000/svg}b"))


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_export_is_replaced_only_while_it_is_unedited(tmp_path, ending):
    path = rolls(seed=1).save(tmp_path / f"odds{ending}")
    first = path.read_bytes()
    second = rolls(seed=2).save(path).read_bytes()
    assert first != second
    for own in (second.replace(second[20:30], b"my own work"), b"mine", b""):
        path.write_bytes(own)
        with pytest.raises(sim.InputError, match="your own file"):
            rolls().save(path)
        assert path.read_bytes() == own
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("verb", "out", "cause"),
    [
        ("run", "no/such/odds.csv", "no such folder"),
        ("run", "own.csv", "your own file"),
        ("run", "folder.png", "your own file"),
        ("run", "x" * 300 + ".csv", "cannot be written"),
        ("exact", "odds.txt", "end the name in .csv"),
        ("exact", "odds.toml", "end the name in .csv"),
    ],
)
def test_a_bad_destination_is_refused_before_any_roll(tmp_path, monkeypatch, verb, out, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.csv").write_text("a,b")
    (tmp_path / "folder.png").mkdir()
    monkeypatch.delattr(measurement, "sample")
    monkeypatch.delattr(measurement, "enumerate_exactly")
    with pytest.raises(sim.InputError, match=cause):
        answer([verb, "conquest", "--out", out])


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("run conquest attempt=1,2", "attempt"),
        ("compare conquest attempt=1,2", "attempt"),
        ("tune conquest --vary attempt=1..4 --target success=0.7", "attempt"),
        ("sensitivity conquest", "key"),
        ("check conquest games.csv", "metric"),
    ],
)
def test_each_verb_exports_the_rows_that_it_prints(tmp_path, monkeypatch, words, first):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games.csv").write_text("success\n1\n1\n0\n")
    printed = answer([*words.split(), "--trials", "200", "--json", "--out", "rows.csv"])
    exported = lines(tmp_path / "rows.csv")
    assert next(iter(exported[0])) == first
    assert [float(row["mean"]) for row in exported] == [
        row["mean"] for row in json.loads(printed)["rows"]
    ]
