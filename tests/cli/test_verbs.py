import json
import re
import shlex
import subprocess
import sys

import pytest

import sim
from sim.cli.main import answer
from sim.core.errors import InputError
from tests.support import command


def printed(line):
    return answer(shlex.split(line))


def document(line):
    return json.loads(printed(line + " --json"))


def test_run_gives_the_rows_of_the_python_call():
    found = document("run survival environment=desert level=11..12 --trials 1e4 --seed 7")
    called = sim.run(
        sim.Survival(environment="desert"), sweep={"level": [11, 12]}, trials=10_000, seed=7
    )
    assert found == called.to_dict()
    assert {"experiment", "settings", "seed", "version", "rows"} <= found.keys()
    assert list(found["rows"][0]) == ["level", "metric", "mean", "low", "high", "trials"]
    never = next(row for row in found["rows"] if row["metric"] == "hazard.python")
    assert never["mean"] == never["low"] == 0 < never["high"]


@pytest.mark.parametrize("trials", ["1000000", "1e6", "1M", "1_000_000", "1000k", "0.001G"])
def test_ways_to_write_a_million(trials):
    assert document(f"run survival --trials {trials}")["rows"][0]["trials"] == 10**6


def test_the_most_trials_are_allowed():
    assert document("run survival --trials 1e12 --precision 0.1")["rows"][0]["trials"] == 1000


def test_options_and_keys_come_in_any_order():
    usual = document("run survival level=12 bonus=1 --trials 100 --seed 1")
    assert document("RUN --seed=1 Survival bonus=1 --trials 100 Level=12") == usual


def test_exact():
    quarter = dict.fromkeys(("mean", "low", "high"), 0.25)
    row = {"metric": "failed", **quarter, "trials": None, "fraction": "1/4"}
    assert document("exact survival")["rows"][0] == row
    assert "1/80" in printed("exact survival")


def test_replay():
    line = "replay hazard hazard=tremor squad.fighters=2 --seed 7 --trial 41"
    found = document(line)
    assert (found["seed"], found["trial"], found["metrics"]["actions_lost"]) == (7, 41, 2)
    assert [event["event"] for event in found["events"]].count("stands") == 2
    assert "Fighter 2 stands up" in printed(line)


def test_a_table_gives_its_seed_and_no_more_digits_than_it_knows():
    text = printed("run survival --trials 10k --seed 7")
    assert "10,000 trials, seed 7" in text
    mean = next(line for line in text.splitlines() if line.startswith("failed")).split()[1]
    assert len(mean) == len("25.0%")  # the margin is 0.85


def test_a_wide_sweep_fits_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = printed("run survival environment=desert,arctic level=11..19 --trials 10k --seed 1")
    assert max(map(len, text.splitlines())) <= 80


def test_list():
    names = [row["experiment"] for row in document("list")["experiments"]]
    assert {"survival", "hazard", "march", "conquest"} <= set(names)
    assert list(sim.list().experiment) == names


@pytest.mark.parametrize("experiment", ["survival", "hazard", "march"])
def test_rules_gives_every_key_in_a_form_that_can_be_typed_back(experiment):
    keys = document(f"rules {experiment}")["keys"]
    assert all(k["meaning"] and k["origin"] in ("rulebook", "ruling", "stand-in") for k in keys)
    lines = [line for line in printed(f"rules {experiment}").splitlines() if line[0] != " "]
    words = [line.rpartition("  [")[0].replace(" = ", "=", 1) for line in lines]
    assert json.loads(answer(["rules", experiment, *words, "--json"]))["keys"] == keys


def test_the_command_line_overrides_a_study(tmp_path):
    study = tmp_path / "a=b, c.toml"
    study.write_text('experiment = "survival"\nbonus = 1\n[sweep]\nlevel = [11, 12]\n')
    found = json.loads(answer(["exact", str(study), "level=19", "bonus=0,1", "--json"]))
    assert [row["mean"] for row in found["rows"] if row["metric"] == "failed"] == [0.05, 0]


def imported_by(*words):
    script = (
        "import sys; from sim.cli.main import main\n"
        "try: main()\n"
        "finally: print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    return done.returncode, set(done.stderr.split())


def test_a_run_with_its_kernels_cached_imports_neither_pandas_nor_scipy():
    printed("run survival --trials 1k")
    code, modules = imported_by("run", "survival", "--trials", "1k")
    assert (code, modules & {"numba", "pandas", "matplotlib"}) == (0, {"numba"})
    # `import numba` reads SciPy's version, which loads none of its public packages.
    public = {name for name in modules if re.match(r"scipy\.[a-z]", name)}
    assert public <= {"scipy.version"}


def test_help_and_bad_input_do_not_wait_for_numba():
    code, modules = imported_by("--help")
    assert (code, modules & {"argparse", "numba", "numpy", "pydantic"}) == (0, {"argparse"})
    code, modules = imported_by("run", "march", "level=3")
    assert (code, "numba" in modules) == (2, False)


def test_json_is_alone_on_stdout_and_no_progress_goes_to_a_pipe():
    done = command("run", "survival", "--trials", "500M", "--threads", "1", "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["rows"]


def test_rules_finds_keys_by_a_word_of_either_language():
    found = document("rules warzone --about 'FUSE sabotage'")["keys"]
    assert [row["key"] for row in found] == ["rulings.sabotage_fuse"]
    assert "level" in list(sim.rules("survival", about="difficulte", lang="fr")["key"])
    with pytest.raises(InputError, match="no key is about"):
        printed("rules conquest --about dragon")
