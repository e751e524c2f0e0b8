"""Playing a template. Each is tested beside its game, whose engine is then compiled once."""

import json
import shlex

from sim.cli.main import answer

FEW = ["--trials", "4", "--seed", "1", "--threads", "1", "--json"]


def next_words(*words):
    """The command that `sim new` says to type next."""
    return shlex.split(answer(["new", *words]).splitlines()[-1])[1:]


def assert_plays(kind, folder):
    files = [
        (lang, folder / f"my {lang}{end}")
        for lang in ("en", "fr")
        for end in (".csv", ".xlsx", ".ods")
    ]
    played = [
        json.loads(answer([*next_words(kind, str(file), "--lang", lang), *FEW]))
        for lang, file in files
    ]
    assert played[0]["rows"]
    assert [own["rows"] for own in played] == [played[0]["rows"]] * 6
    # An army's one warning is that the other side has another size.
    assert not [said for own in played for said in own["warnings"] if "attacker.points" not in said]
