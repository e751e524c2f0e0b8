"""What makes a kernel stale, tried on a small package whose files are edited between imports."""

import importlib
import itertools
import sys

import pytest

FILES = {
    "__init__": "from .numbers import BONUS as BONUS",
    "numbers": """
import numpy as np
from sim.core.kernels.records import Record
from sim.core.language.names import Choice

BONUS = 3
TABLE = np.arange(5)

class Colour(Choice):
    RED = 0
    BLUE = 1

class Armour(Record):
    front: int
    rear: int

class Tank(Record):
    armour: Armour
""",
    "helpers": '''
from sim.core.kernels.decorator import kernel
from . import BONUS, numbers

@kernel
def bonus(times: int = 1) -> int:
    """The bonus."""
    return BONUS * times + numbers.TABLE[2] + numbers.Colour.BLUE

@kernel
def rear(tank: numbers.Tank) -> int:
    return tank.armour.rear

@kernel
def unused() -> int:
    return 7
''',
    "engine": """
from sim.core.kernels.decorator import kernel
from . import helpers as rules
from .numbers import Tank

@kernel
def play(tank: Tank) -> int:
    return rules.bonus() + rules.rear(tank)
""",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    copies = itertools.count()

    def loaded(old="", new=""):
        assert not old or sum(text.count(old) for text in FILES.values()) == 1
        package = tmp_path / str(next(copies)) / "tanks"
        package.mkdir(parents=True)
        for name, text in FILES.items():
            (package / f"{name}.py").write_text(text.replace(old, new))
        sys.path.insert(0, str(package.parent))
        try:
            return importlib.import_module("tanks.engine").play
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == "tanks"]:
                del sys.modules[name]

    return loaded


def fingerprints(play):
    return {kernel.__name__: kernel.fingerprint for kernel in (play, *play.helpers)}


@pytest.mark.parametrize(
    ("old", "new", "stale"),
    [
        ("BONUS = 3", "BONUS = 4", {"bonus"}),  # through a re-export and a relative import
        ("BONUS = 3", "BONUS = 3.0", {"bonus"}),
        ("np.arange(5)", "np.arange(5) * 2", {"bonus"}),
        ("BLUE = 1", "BLUE = 2", {"bonus"}),
        ("BONUS * times", "BONUS - times", {"bonus"}),
        ("TABLE[2]", "TABLE[3]", {"bonus"}),
        ("armour.rear", "armour.front", {"rear"}),
        ("times: int = 1", "times: int = 2", {"bonus", "play"}),
        ("times: int = 1", "times: float = 1", {"bonus", "play"}),
        ("front: int", "front: float", {"rear", "play"}),
        ("The bonus.", "What is added.", set()),
        ("return 7", "return 8", set()),
        ("@kernel\ndef bonus", "# Moved down.\n\n@kernel\ndef bonus", set()),
    ],
)
def test_an_edit_makes_stale_just_the_kernels_that_read_it(load, old, new, stale):
    before, after = load(), load(old, new)
    kept = fingerprints(before)
    assert {name for name, own in fingerprints(after).items() if own != kept[name]} == stale
    assert (before.program_fingerprint != after.program_fingerprint) == bool(stale)


def test_a_kernel_that_calls_itself_is_refused(load):
    play = load("return tank.armour.rear", "return rear(tank)")
    with pytest.raises(TypeError, match="rear calls itself"):
        play.dispatcher()
