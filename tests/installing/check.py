"""A short use of every dependency, in an empty folder. It prints the named experiments' rows."""

import importlib
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import nbformat
from distributed import Client, LocalCluster

import sim
from sim.reporting.notebooks import execution

SAMPLES = Path(__file__).parents[1] / "core/files"
QUICK = {"trials": 200, "seed": 1, "threads": 1}
LOCAL = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


def files():
    from sim.core.files.sheets import read_book, titles

    armies = [sim.new("warzone_army", f"a{end}", lang="fr") for end in (".csv", ".xlsx", ".ods")]
    (mac := Path("mac.csv")).write_text(armies[0].read_text("utf-8-sig"), "mac-roman")
    assert len({repr(sim.army(file).units) for file in [*armies, mac]}) == 1
    assert read_book(SAMPLES / "saved_as_xls.xls", titles({"cost": ""}), "").tables[0].rows


def results():
    found = sim.run("survival", sweep={"level": [11, 15]}, out="stored", **QUICK)
    assert sim.load("stored").summary().equals(found.summary())
    for end in (".xlsx", ".ods", ".png"):
        found.save(f"rows{end}")
    sim.tune("survival", vary={"level": "11..19"}, target="failed=0.25", out="even.toml", **QUICK)
    assert sim.report("even.toml", **QUICK).is_file()
    with LocalCluster(n_workers=1, processes=False, **LOCAL) as workers, Client(workers) as client:
        remote = sim.run("survival", sweep={"level": [11, 15]}, scheduler=client, **QUICK)
    assert remote.to_dict()["rows"] == found.to_dict()["rows"]


def notebooks():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("6 * 7")])
    nbformat.write(notebook, "one.ipynb")
    ran = {}
    execution.execute({"one": Path("one.ipynb")}, ran.__setitem__)
    assert ran["one"].cells[0].outputs[0].data["text/plain"] == "42"
    for module in ("jupyterlab.labapp", "ipywidgets", "cmaes", "scipy.stats.qmc"):
        importlib.import_module(module)


def app():
    command = [sys.executable, "-m", "sim", "app", "club", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(filter(None, (re.search(r"http://\S+", own) for own in server.stderr)))
            page = build_opener(ProxyHandler({})).open(address[0], timeout=120).read()
        finally:
            server.terminate()
            try:
                server.wait(timeout=30)
            finally:
                server.kill()
    assert b"application/vnd.jupyter.widget-view+json" in page


if __name__ == "__main__":
    used = ("numba", "numpy", "pandas", "scipy", "pyarrow", "pydantic", "distributed")
    print(*(f"{name} {version(name)}" for name in used), sep=", ", file=sys.stderr)
    files()
    results()
    notebooks()
    app()
    for name in sys.argv[1:]:
        print([row["mean"] for row in sim.run(name, **QUICK).to_dict()["rows"]])
