"""The engine's version changes with whatever decides a trial, and with nothing else."""

import shutil
from pathlib import Path

import pytest

import sim
from sim.core.experiments import catalogue
from sim.core.version import engine_version

GAMES = [f"games/{name}" for name in catalogue.games()]
DECIDES = [
    *(f"{game}/{part}/**/*.py" for game in GAMES for part in ("rules", "bots", "keys")),
    *(f"{game}/data/*.toml" for game in GAMES),
    "games/ombre/data/*.txt",
    "games/magamance/season/*.py",
    "games/warzone/tools/curve.py",
    "core/kernels/dice.py",
    "tabletop/*.py",
    "analysis/*.py",
]
ONLY_SHOWS = [
    *(f"{game}/{part}" for game in GAMES for part in ("__init__.py", "french/*.toml")),
    *(f"{game}/{part}" for game in GAMES for part in ("starters/fr/*.toml", "controls.py")),
    "games/ombre/viewer/*.py",
    "games/ombre/kit.py",
    "games/warzone/findings.py",
    "games/warzone/tools/*_result.py",
    "games/warzone/tools/verbs.py",
    "french/*.toml",
    "reporting/battle/*.py",
    "verbs/lab/*.py",
    "cli/*.py",
]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    copy = tmp_path_factory.mktemp("copy") / "sim"
    shutil.copytree(Path(sim.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    return copy


@pytest.mark.parametrize("pattern", DECIDES + ONLY_SHOWS)
def test_an_edit(package, pattern):
    file = max(package.glob(pattern))
    text = file.read_bytes()
    file.write_bytes(text + b"\n# edited\n")
    edited = engine_version.__wrapped__(package)
    file.write_bytes(text)
    assert (edited != engine_version()) == (pattern in DECIDES)
