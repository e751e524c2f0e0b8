"""Is each lower bound of pyproject.toml true? It installs them all, and runs `check.py` there.

    python -m tests.installing.lowest [EXPERIMENT ...]

It needs uv. It does so twice: with the usual numba, and with that of Intel Macs. Both must roll
the very rows that this environment rolls, in two quick experiments and in any that are named.
"""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
CHECK = Path(__file__).with_name("check.py")


def lowest_numbas():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    return [found[1] for need in needs if (found := re.match(r"numba>=([\d.]+)", need))]


def rows(python, folder, **variables):
    own = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    folder.mkdir()
    words = [python, CHECK, "survival", "conquest", *sys.argv[1:]]
    return subprocess.run(words, cwd=folder, env=own, check=True, stdout=subprocess.PIPE).stdout


def main():
    with tempfile.TemporaryDirectory() as scratch:
        venv = Path(scratch, "venv")
        python = venv / ("Scripts" if os.name == "nt" else "bin") / "python"
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, venv], check=True)
        install = ["uv", "pip", "install", "--quiet", "--python", python]
        subprocess.run(
            [*install, "--resolution", "lowest-direct", "-e", f"{ROOT}[dask]"], check=True
        )
        expected = rows(sys.executable, Path(scratch, "pinned"), PYTHONPATH=str(ROOT))
        for numba in lowest_numbas():
            subprocess.run([*install, f"numba=={numba}"], check=True)
            found = rows(python, Path(scratch, numba), SIM_CACHE_DIR=str(Path(scratch, "cache")))
            print(f"numba {numba}: {'the same' if found == expected else 'OTHER'} rows", flush=True)
            if found != expected:
                return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
