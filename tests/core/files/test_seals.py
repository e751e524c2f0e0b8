"""A file is replaced only while it is as sim wrote it. The samples were written by release 0.1."""

import json
import shutil
from pathlib import Path

import pytest

import sim
from sim.core.files import seals

KEPT = Path(__file__).with_name("sealed_by_0_1")
ODDS_OF_0_1 = Path(__file__).parents[2] / "games" / "magamance" / "odds.toml"
NOTEBOOK = {"cells": [{"cell_type": "code", "source": ["n = 1"], "outputs": []}], "metadata": {}}
WRITTEN = [
    ("page.html", None, '<meta name="sim-summary" content="{}"><p>n = 1</p>\n'),
    ("study.toml", None, "n = 1\n"),
    ("odds.txt", seals.ODDS, "n = 1\n"),
    ("rows.csv", None, "n = 1,\r\n"),
    ("book.ipynb", None, json.dumps(NOTEBOOK)),
]


def refused(path, kind=None):
    before = path.read_bytes()
    with pytest.raises(sim.InputError, match="your own file"):
        seals.write(path, "{}", kind)
    return path.read_bytes() == before


@pytest.mark.parametrize("sample", sorted(KEPT.iterdir()), ids=lambda path: path.name)
def test_what_release_0_1_wrote_is_recognised(sample):
    assert seals.is_unedited(sample)


@pytest.mark.parametrize("name", ["export.csv", "export.svg", "study.toml", "explore.ipynb"])
def test_an_edited_file_of_release_0_1_is_kept(tmp_path, name):
    edited = (KEPT / name).read_bytes().replace(b"conquest", b"ombre").replace(b"import", b"#")
    (tmp_path / name).write_bytes(edited)
    assert refused(tmp_path / name)


def test_odds_and_studies_never_replace_each_other(tmp_path):
    odds, study = (Path(shutil.copy(own, tmp_path)) for own in (ODDS_OF_0_1, KEPT / "study.toml"))
    assert refused(odds)
    assert refused(study, seals.ODDS)
    seals.write(odds, "n = 1\n", seals.ODDS)
    assert odds.read_text().endswith("n = 1\n")
    assert refused(odds)


@pytest.mark.parametrize(("name", "kind", "content"), WRITTEN)
def test_a_file_is_replaced_until_it_is_edited(tmp_path, name, kind, content):
    path = tmp_path / name
    seals.write(path, content, kind)
    seals.write(path, content.replace("n = 1", "n = 2"), kind)
    written = path.read_bytes()
    assert b"n = 2" in written
    for own in (written.replace(b"n = 2", b"n = 3"), content.encode(), b"[]", b""):
        path.write_bytes(own)
        assert refused(path, kind)


def test_running_a_notebook_or_changing_line_ends_is_no_edit(tmp_path):
    notebook, study = tmp_path / "book.ipynb", tmp_path / "study.toml"
    seals.write(notebook, json.dumps(NOTEBOOK))
    run = json.loads(notebook.read_text())
    run["cells"][0]["outputs"] = [{"output_type": "stream", "text": "1"}]
    notebook.write_text(json.dumps(run))
    study.write_bytes(b"\xef\xbb\xbf" + (KEPT / "study.toml").read_bytes().replace(b"\n", b"\r\n"))
    assert seals.is_unedited(notebook)
    assert seals.is_unedited(study)


def test_a_link_that_leads_nowhere_is_kept(tmp_path):
    (link := tmp_path / "page.html").symlink_to(tmp_path / "absent.html")
    with pytest.raises(sim.InputError, match="your own file"):
        seals.write(link, "<p>")
