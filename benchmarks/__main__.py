"""`python -m benchmarks [PART ...]` prints one Markdown table. The default part is `ceilings`."""

import importlib
import os
import pkgutil
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks.harness import Row, processor_facts, vectors

_LEGEND = """\
B is the rate of `benchmarks/baseline.py`'s survival test (vectorised NumPy, one thread), C that of
its conquest roll, and N the time of `python -c "import numba"`. Each figure is timed in turn with
its baseline, over several rounds: the ratio is their median, and the spread runs from the lowest
to the highest. Runs use one thread, unless the row says otherwise."""


def parts():
    listed = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = [module.name for module in listed if not module.name.startswith("_")]
    modules = {name: importlib.import_module(f"benchmarks.{name}") for name in names}
    return {name: module.rows for name, module in modules.items() if hasattr(module, "rows")}


def hardware():
    model = re.search(r"model name\s*: (.+)", processor_facts())
    extension = f", {vectors()}" * bool(vectors())
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    versions = ", ".join(f"{name} {version(name)}" for name in ("sim", "numba", "numpy"))
    return (
        f"{model[1] if model else platform.machine()}{extension}, {cores} cores; "
        f"{platform.system()}, Python {platform.python_version()}, {versions}."
    )


def line(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def main(names):
    known = parts()
    for name in names:
        if name not in known:
            print(f"benchmarks: no part {name!r}; choose from {', '.join(known)}.", file=sys.stderr)
            return 2
    print(hardware(), _LEGEND, "", sep="\n\n", end="")
    line(field.capitalize() for field in Row._fields)
    line("---" for _ in Row._fields)
    for name in names or ["ceilings"]:
        for row in known[name]():
            line(row)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
