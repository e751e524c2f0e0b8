"""Real processes are stopped midway. The same command then gives the rows of an unbroken run."""

import errno
import json
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

import sim
from sim.core.running.work import Stopped
from sim.core.store import journal
from tests.support import command

WORDS = ["hazard", "hazard=python,tremor", "--seed", "7", "--json"]
ENDLESS = ["--trials", "1e11", "--threads", "1"]


def unbroken(trials):
    sweep = {"hazard": ["python", "tremor"]}
    return sim.run("hazard", sweep=sweep, trials=trials, seed=7).to_dict()


@pytest.fixture(scope="module", autouse=True)
def compiled():
    unbroken(1)


@contextmanager
def running(out, verb="run"):
    """An endless run, from the moment when it has stored something."""
    words = [sys.executable, "-m", "sim", verb, *WORDS, *ENDLESS, "--out", str(out)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell's background job ignores Ctrl-C, and so would its children.
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(words, **pipes, preexec_fn=heed) as process:
        try:
            while not list(out.glob("*.parquet")):
                assert process.poll() is None, process.communicate()
                time.sleep(0.02)
            yield process
        finally:
            process.kill()


def assert_resumes(out):
    kept = sim.load(out)
    assert kept.to_dict()["partial"]
    assert "Partial result" in repr(kept)
    trials = int(kept.summary()["trials"].max()) + 1000
    done = command("run", "hazard", WORDS[1], "--json", "--trials", trials, "--out", out)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == unbroken(trials) == sim.load(out).to_dict()


def test_kill_9_loses_only_the_last_second_and_a_second_writer_is_refused(tmp_path):
    with running(tmp_path) as process:
        with pytest.raises(sim.InputError, match="another sim is writing"):
            sim.run("hazard", out=tmp_path)
        assert sim.load(tmp_path).seed == 7  # a reader is welcome
        process.kill()
        process.wait()
    (tmp_path / ".sim-draft").write_bytes(b"PAR1 as if it died in the middle of a write")
    assert_resumes(tmp_path)


def test_ctrl_c_prints_and_stores_what_is_known(tmp_path):
    with running(tmp_path) as process:
        process.send_signal(signal.SIGINT)
        printed, said = process.communicate()
    assert (process.returncode, said) == (130, "sim: interrupted.\n")
    shown = json.loads(printed)
    assert shown["partial"]
    assert shown == sim.load(tmp_path).to_dict()
    first = [row for row in shown["rows"] if row["hazard"] == shown["rows"][0]["hazard"]]
    alone = sim.run(
        "hazard", sweep={"hazard": [first[0]["hazard"]]}, trials=first[0]["trials"], seed=7
    )
    assert first == alone.to_dict()["rows"]


def test_ctrl_c_prints_a_partial_comparison(tmp_path):
    with running(tmp_path, "compare") as process:
        process.send_signal(signal.SIGINT)
        shown = json.loads(process.communicate()[0])
    assert (process.returncode, shown["partial"]) == (130, True)
    assert 0 < shown["rows"][0]["trials"] < 1e11
    with pytest.raises(sim.InputError, match="has not finished"):
        sim.load(tmp_path)


def test_in_python_ctrl_c_stays_an_interrupt_and_shows_the_table(tmp_path, monkeypatch):
    def interrupt(self):
        if self.most_trials():
            raise KeyboardInterrupt

    monkeypatch.setattr(journal.Journal, "write_if_due", interrupt)
    with pytest.raises(Stopped, match="Partial result") as stop:
        sim.run("hazard", trials=1e11, out=tmp_path)
    assert isinstance(stop.value, KeyboardInterrupt)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux limits a running process")
def test_a_full_disk_stops_the_run_and_spoils_nothing(tmp_path):
    with running(tmp_path) as process:
        # From now on the system cuts each write short, as a full disk does.
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (500, 500))
        printed, said = process.communicate()
    assert (process.returncode, printed) == (2, "")
    assert "the disk is full" in said
    assert "Traceback" not in said
    assert_resumes(tmp_path)


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_disk_that_fills_at_any_write_loses_nothing(tmp_path, monkeypatch, writes):
    sweep = {"hazard": ["python", "tremor"]}
    sim.run("hazard", sweep=sweep, trials=100, seed=7, out=tmp_path)
    room = iter(range(writes))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:  # the manifest, the new tallies, then their merger
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(sim.InputError, match="the disk is full"):
            sim.run("hazard", sweep=sweep, trials=300, out=tmp_path)
    assert sim.load(tmp_path).summary()["trials"].min() >= 100
    assert sim.run("hazard", sweep=sweep, trials=300, out=tmp_path).to_dict() == unbroken(300)
