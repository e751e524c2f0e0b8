"""The largest sweep: on threads, into a stored result, and on a cluster of this machine."""

import json
import tempfile

from benchmarks.harness import python, row, timed

_SWEEP = """
import json, pathlib, re, resource, sys, time
import sim


def megabytes():
    status = pathlib.Path("/proc/self/status")
    if status.exists():
        return int(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]) / 1000
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def play(**options):
    sweep = {"squad.armour": "1..20", "squad.leadership": "1..20", "squad.spacing": "0.1..25:0.1"}
    sim.run("hazard", trials=1, scheduler=options.get("scheduler"))
    began = time.perf_counter()
    sim.run("hazard", sweep=sweep, trials=1000, seed=1, **options)
    return {"seconds": time.perf_counter() - began, "notes": f"Peak of {megabytes():.0f} MB."}


if sys.argv[1] == "cluster":
    from distributed import Client

    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 100}
    with Client(n_workers=2, threads_per_worker=1, **local) as client:
        found = play(scheduler=client)
        found["notes"] += f" Each worker peaks at {max(client.run(megabytes).values()):.0f} MB."
else:
    found = play(out=sys.argv[2] if sys.argv[1] == "stored" else None)
print(json.dumps(found))
"""
_WAYS = {"threads": "", "stored": ", stored", "cluster": ", on two local workers"}


def rows():
    for way, said in _WAYS.items():
        with tempfile.TemporaryDirectory() as out:
            found = json.loads(python("-c", _SWEEP, way, out))
        ratio = found["seconds"] / timed(python, "-c", "import numba")
        figure = f"100,000 cells of 1,000 hazards{said}"
        yield row(figure, f"{found['seconds']:.0f} s", [ratio], "N", notes=found["notes"])
