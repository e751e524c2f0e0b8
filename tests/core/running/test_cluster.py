"""A real scheduler and two real worker processes, on this machine's loopback."""

import importlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import dask
import pytest
from distributed import Client, LocalCluster, Security

import sim
from sim.cli.main import answer
from sim.core.running import cluster
from sim.core.running.ledger import Ledger
from sim.reporting.answering import scheduled
from tests.core.store import rolling
from tests.core.store.test_resuming import command

LOCAL = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "silence_logs": 100,
    "scheduler_kwargs": {"dashboard": False},
}
OWN_CODE = """
import numba
import sim

TARGET = 4


@numba.njit
def passes(face):
    return face >= TARGET


@sim.procedure("hits", shots=(1, 9))
def Volley(dice, shots=3):
    hits = 0
    for _ in range(shots):
        hits += passes(dice.roll(6))
    return hits


def timid(view):
    return sim.OmbreMove.PASS, 0
"""


@pytest.fixture(scope="module")
def client():
    for name in ("survival", "conquest", "hazard", "ombre"):
        sim.run(name, trials=1)  # compiled once, and not once by each worker
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as workers,
        Client(workers) as own,
    ):
        yield own


@pytest.fixture
def only_remotely(monkeypatch):
    """Call it once the local answer is known: from then on, this process can play nothing."""
    return lambda: monkeypatch.setattr("sim.core.running.work.Paced.tally", None)


LEVELS = {"level": "11..14"}
VERBS = {
    "run": lambda **o: sim.run("hazard", sweep={"squad.armour": "5..9"}, trials=9000, seed=1, **o),
    "precision": lambda **o: sim.run("survival", sweep=LEVELS, precision=0.004, seed=1, **o),
    "exact": lambda **o: sim.exact("survival", sweep=LEVELS, **o),
    "replay": lambda **o: sim.replay("hazard", seed=1, trial=5, **o),
    "compare": lambda **o: sim.compare("survival", sweep=LEVELS, trials=9000, seed=1, **o),
    "tune": lambda **o: sim.tune("survival", vary="level=11..19", target="failed=0.3", seed=1, **o),
    "sensitivity": lambda **o: sim.sensitivity("conquest", trials=3000, seed=1, **o),
    "rank": lambda **o: sim.rank(
        "ombre", strategies="greedy,raider", rounds=2, trials=200, seed=1, **o
    ),
}


@pytest.mark.parametrize("verb", VERBS)
def test_a_cluster_gives_the_local_answer(client, only_remotely, verb):
    local = VERBS[verb]().to_dict()
    only_remotely()
    assert VERBS[verb](scheduler=client).to_dict() == local
    assert client.status == "running"


@pytest.mark.parametrize(
    "case", ["verdict", "tune over worlds", "curve", "errata", "rank a battle", "card", "advise"]
)
def test_a_search_gives_on_a_cluster_what_it_gives_on_threads(client, case):
    words = [*command(case), "--json"]
    local = answer([*words, "--threads", "3"])
    with rolling.counted() as rolled_here:
        assert answer([*words, "--scheduler", client.scheduler.address]) == local
    assert not rolled_here


def test_the_command_line_takes_an_address_and_stores(client, only_remotely, tmp_path):
    words = ["run", "survival", "level=11,12", "--trials", "1M", "--seed", "1", "--json"]
    local = answer(words)
    only_remotely()
    assert (
        answer([*words, "--scheduler", client.scheduler.address, "--out", str(tmp_path)]) == local
    )
    assert sim.load(tmp_path).to_dict() == json.loads(local)


def test_a_replay_is_told_in_french_by_a_process_that_played_nothing(client):
    words = ["replay", "hazard", "--seed", "1", "--trial", "5", "--lang", "fr"]
    told = subprocess.check_output(
        [sys.executable, "-m", "sim", *words, "--scheduler", client.scheduler.address],
        env=os.environ | {"PYTHONUTF8": "1"},
        encoding="utf-8",
    )
    assert told.split() == answer(words).split()


def test_the_designers_own_code_and_files_reach_the_workers(client, only_remotely, tmp_path):
    (tmp_path / "house_rules.py").write_text(OWN_CODE)
    sys.path.insert(0, str(tmp_path))
    own = importlib.import_module("house_rules")
    sys.path.remove(str(tmp_path))
    file = tmp_path / "map.txt"
    file.write_text(
        Path(sim.__file__).with_name("games").joinpath("ombre/data/pinwheel.txt").read_text()
    )
    experiments = [own.Volley(shots=5), sim.Ombre(map=file, red={"strategy": own.timid})]
    local = [sim.run(experiment, trials=3000, seed=1).to_dict() for experiment in experiments]
    file.unlink()
    only_remotely()
    for experiment, expected in zip(experiments, local, strict=True):
        assert sim.run(experiment, trials=3000, seed=1, scheduler=client).to_dict() == expected


def test_a_workers_refusal_is_the_local_one(client):
    with pytest.raises(sim.InputError, match="too many outcomes for exact odds"):
        sim.exact("hazard", scheduler=client)


def test_few_tasks_are_in_flight_however_many_cells_there_are(client, monkeypatch):
    flying, counts = set(), []
    submit, collect = cluster.Cluster._submit, cluster.Cluster._collect

    def submitted(self, parcel):
        flying.add(future := submit(self, parcel))
        counts.append(len(flying))
        return future

    monkeypatch.setattr(cluster.Cluster, "_submit", submitted)
    monkeypatch.setattr(cluster.Cluster, "_collect", lambda s, f: flying.remove(f) or collect(s, f))
    sweep = {"rules.conquest.target": "2..12", "attempt": "1..6", "rules.conquest.bunker": "0..5"}
    options = {
        "sweep": sweep | {"ruins": "true,false", "beaten": "true,false"},
        "trials": 100,
        "seed": 1,
    }
    found = sim.run("conquest", **options, scheduler=client)
    assert max(counts) <= 2 * cluster.TASKS_PER_THREAD
    assert len(counts) < 1584 / 10  # small cells share a task
    assert found.to_dict() == sim.run("conquest", **options).to_dict()


def test_a_worker_of_another_version_is_named(client, monkeypatch):
    monkeypatch.setattr(cluster, "engine_version", lambda: "9.0+new")
    with pytest.raises(sim.InputError, match=r"worker at tcp://127.* has sim 0.*has sim 9.0\+new"):
        sim.run("survival", scheduler=client)
    monkeypatch.setattr(cluster.Cluster, "inspect", lambda self: None)
    with pytest.raises(sim.InputError, match="a worker that has just joined has sim 0"):
        sim.run("survival", scheduler=client)


def test_a_killed_worker_costs_only_time(client, monkeypatch):
    options = {"sweep": {"hazard": "python,tremor,avalanche"}, "trials": "2M", "seed": 1}
    local, victims = sim.run("hazard", **options).to_dict(), dict(client.run(os.getpid))
    hand_in, killed = Ledger.hand_in, []

    def killing(self, span, tally):
        busy = [worker for worker, tasks in client.processing().items() if tasks]
        if busy and not killed:
            os.kill(victims[busy[0]], signal.SIGKILL)
            killed.append(self.done / self.total)
        return hand_in(self, span, tally)

    monkeypatch.setattr(Ledger, "hand_in", killing)
    assert sim.run("hazard", **options, scheduler=client).to_dict() == local
    assert killed[0] < 0.5


def test_a_lost_scheduler_is_said():
    worker = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "protocol": "tcp"}
    brief = {"distributed.comm.timeouts.connect": 2}  # the cluster calls its scheduler as it closes
    with dask.config.set(brief), LocalCluster(**worker, **LOCAL) as own:

        def close_once_busy():
            while not own.scheduler.tasks:
                time.sleep(0.01)
            own.sync(own.scheduler.close)

        threading.Thread(target=close_once_busy, daemon=True).start()
        with pytest.raises(sim.InputError, match="was lost"):
            sim.run("survival", trials=1e12, scheduler=own.scheduler_address)


def test_a_scheduler_with_no_worker_is_said(monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.2)
    with (
        LocalCluster(n_workers=0, **LOCAL) as own,
        pytest.raises(sim.InputError, match="no worker"),
    ):
        sim.run("survival", scheduler=own.scheduler_address)


def test_an_unreachable_scheduler_is_said_and_leaves_no_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # bound, so that nobody else has the port, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(sim.InputError, match=f"no Dask scheduler answers at {address}"):
            sim.run("survival", scheduler=address, out=tmp_path / "run")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("scheduler", ["", "no port", "tcp://127.0.0.1:99999", 8786])
def test_what_is_no_address_is_refused(scheduler):
    with pytest.raises(sim.InputError, match="scheduler must be an address"):
        sim.run("survival", scheduler=scheduler)


def test_a_missing_extra_is_said(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(sim.InputError, match=r'pip install "\.\[dask\]"'):
        sim.run("survival", scheduler="tcp://127.0.0.1:1")


@pytest.mark.skipif(not shutil.which("openssl"), reason="it makes the certificate")
def test_a_report_and_its_notebooks_keep_a_tls_client(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=sim -keyout key.pem -out cert.pem"
    subprocess.run(["openssl", *request.split()], check=True, capture_output=True)
    files = {
        f"tls_{role}_{part}": f"{part}.pem"
        for role in ("client", "scheduler", "worker")
        for part in ("cert", "key")
    }
    security = Security(require_encryption=True, tls_ca_file="cert.pem", **files)
    secure = {"protocol": "tls://", "security": security, "processes": False, "n_workers": 1}
    Path("study.toml").write_text('experiment = "survival"')
    before = dict(os.environ)
    with LocalCluster(**secure, **LOCAL) as workers, Client(workers, security=security) as own:
        assert sim.report("study.toml", trials=100, scheduler=own).is_file()
        played = workers.scheduler.n_tasks
        with scheduled(own):  # a notebook's kernel has only the environment, in another folder
            words = [sys.executable, "-m", "sim", "run", "survival", "--trials", "100"]
            subprocess.run(words, check=True, capture_output=True, cwd=Path(sim.__path__[0]).parent)
        assert 0 < played < workers.scheduler.n_tasks
    assert not [name for name in os.environ.keys() - before if "TLS" in name or "SIM" in name]
