"""Bytes to text, and writing where Windows would refuse."""

import errno
from pathlib import Path

import pytest

import sim
from sim.core.files import seals
from sim.core.files.text import decode, read_text, write_text

FRENCH = [
    "Unité;Figurine;Nombre;Coût\nÉclaireurs;Vétéran;4;18\n",
    "Scénario;Points de l’attaquant;Vainqueur\nLe dernier carré;1000;Défenseur\n",
    "Niveau;Pénalités\n17 à 19;1-6 Visibilité réduite\n",
    "A+cité;Ar;A\nD+cité;Dr;Dw\n",
]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "mac-roman"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_from_windows_and_from_a_mac(encoding, end):
    for text in FRENCH:
        assert decode(Path("a"), text.replace("\n", end).encode(encoding)) == text


def test_an_accent_far_down_a_file_counts():
    text = "level;failed\n" + "11;1\n" * 60_000 + "Égalité;défaite à la dernière\n"
    assert decode(Path("a"), text.encode("cp1252")) == text


def deny(monkeypatch, method, when):
    """As Windows does, which tells an open file from a protected one by no error number."""
    real = getattr(Path, method)

    def denied(path, *given, **options):
        if when(path, *given):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *given, **options)

    monkeypatch.setattr(Path, method, denied)


def test_a_folder_that_denies_writing_is_refused_at_the_first_try(tmp_path, monkeypatch):
    tries = []
    deny(monkeypatch, "open", lambda path, *_: path.parent == tmp_path and not tries.append(path))
    with pytest.raises(sim.InputError, match="read-only one"):
        seals.check(tmp_path / "a.csv")
    with pytest.raises(sim.InputError, match="cannot be written"):
        write_text(tmp_path / "a.csv", "a")
    with pytest.raises(sim.InputError, match="cannot be written"):
        sim.run("survival", trials=10, out=tmp_path)
    assert len(tries) == 3


def test_a_file_that_excel_holds_is_named_as_such(tmp_path, monkeypatch):
    seals.write(path := tmp_path / "a.csv", "a,\r\n")
    deny(monkeypatch, "open", lambda own, mode="r", *_: own == path and "+" in mode)
    with pytest.raises(sim.InputError, match=r"a\.csv is open in Excel"):
        seals.check(path)
    deny(monkeypatch, "open", lambda own, *_: own == path)
    with pytest.raises(sim.InputError, match="If it is open in Excel, close it"):
        read_text(path)


def test_a_result_is_kept_if_its_file_is_opened_during_the_run(tmp_path, monkeypatch):
    sim.run("survival", trials=10, out=(path := tmp_path / "a.csv"))
    before = path.read_bytes()
    deny(monkeypatch, "replace", lambda _, target: target == path)
    with pytest.raises(sim.InputError, match=r"open in Excel.* kept in .*a-2\.csv"):
        sim.run("survival", trials=777, out=path)
    assert sorted(own.name for own in tmp_path.iterdir()) == ["a-2.csv", "a.csv"]
    assert path.read_bytes() == before
    assert ",777," in (tmp_path / "a-2.csv").read_text("utf-8")
