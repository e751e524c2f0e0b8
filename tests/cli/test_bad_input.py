import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import sim
from sim.cli.main import answer
from tests.support import command

TABLE = "rules.environments.jungle.14-15.penalties"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rnu survival", "did you mean run?"),
        ("survival", "put a verb before"),
        ("run", "name an experiment"),
        ("run survivl", "did you mean survival?"),
        ("run missing.toml", "missing.toml: cannot be read"),
        ("run survival levl=12", "did you mean level?"),
        ("run hazard fighters=3", "did you mean squad.fighters?"),
        ("run hazard squad=3", "a group of keys"),
        ("run hazard hazard=pyton", "did you mean python?"),
        ("run march environment=dessert", "did you mean desert?"),
        ("run hazard squad.weapon=riffle", "did you mean rifle?"),
        ("run hazard weapons.riffle.damage=3", "did you mean weapons.rifle?"),
        ("run survival level=20", "level must be a whole number from 11 to 19"),
        ("run survival level=15.5", "level must be a whole number from 11 to 19"),
        ("run survival level=9..12", "level must be a whole number from 11 to 19"),
        ("run hazard squad.fighters=101", "from 1 to 100"),
        ("run hazard range=30", "a rifle fires from 1 to 24 pas"),
        ("run march night=maybe", "true or false"),
        ("run hazard squad.spacing=nan", "from 0 to 48"),
        ("run hazard squad.spacing=inf", "from 0 to 48"),
        ("run survival level=19..11", "reversed; write 11..19"),
        ("run survival level=11..19:0", "step must be above 0"),
        ("run survival level=11...19", "LOW..HIGH"),
        ("run survival environment=jungle..arctic", "only numbers take a range"),
        ("run survival level=12 level=13", "level is given twice"),
        ("run survival level=12,12", "level=12 twice"),
        ("run survival level = 12", "key=value with no spaces"),
        (f"run survival '{TABLE}=1-6 fatigue; 8-20 hazard'", "row '8-20 hazard' leaves face 7"),
        (f"run survival '{TABLE}=1-6 fatigue; 6-20 hazard'", "overlaps row '1-6 fatigue'"),
        (f"run survival '{TABLE}=1-6 fatigue, 7-20 hazard'", "put ; between rows"),
        ("run survival --threads 0", "threads must be a whole number from 1"),
        ("run survival --trials 0", "trials must be a whole number from 1"),
        ("run survival --trials 1000000000001", "to 1,000,000,000,000"),
        ("run survival --trials 1,000", "no commas"),
        ("run survival --trials", "expected one argument"),
        ("run survival --precision nan", "above 0"),
        ("run survival --seed -1", "seed must be"),
        ("run survival --seed 1 --seed 2", "--seed is given twice"),
        ("run survival trials=5", "write --trials N"),
        ("run survival --level 12", "write key=value"),
        ("run march level=11..19 squad.fighters=1..100 turns=1..1000", "limit of 100,000 cells"),
        ("exact hazard", "sample it with run"),
        ("replay survival level=11,12", "takes no sweep"),
        ("replay survival --trial -1", "trial must be"),
    ],
)
def test_a_refusal_names_the_cause(line, words):
    with pytest.raises(sim.InputError) as refusal:
        answer(shlex.split(line))
    assert words in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_refusal_is_one_line_on_stderr_and_exit_code_2():
    done = command("run", "survival", "level=25", "--json")
    message = "sim: level must be a whole number from 11 to 19, not '25'.\n"
    assert (done.returncode, done.stdout, done.stderr) == (2, "", message)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_no_traceback():
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(
            [sys.executable, "-m", "sim", "list"], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert ended.returncode == 2
    assert ended.stderr.startswith(b"sim: the output cannot be written")
