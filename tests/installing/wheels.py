"""Does every dependency have a wheel on each system of docs/installing.md? It installs nothing.

    python -m tests.installing.wheels [PACKAGE ...]

It needs uv. Any packages given are resolved too, to see whether a new dependency loses a system.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHONS = ("3.11", "3.12", "3.13")
# By the manual's name for it: uv's name, and whether the manual says that sim installs there.
SYSTEMS = {
    "Windows, Intel or AMD": ("x86_64-pc-windows-msvc", True),
    "macOS, Apple silicon": ("aarch64-apple-darwin", True),
    "macOS, Intel": ("x86_64-apple-darwin", True),
    "Linux, Intel or AMD": ("x86_64-manylinux_2_28", True),
    "Linux, ARM": ("aarch64-manylinux_2_28", True),
    "Windows, ARM64 Python": ("aarch64-pc-windows-msvc", False),
}


def resolve(platform, python, more):
    """Whether it resolves, and the version of numba or else the cause."""
    words = f"uv pip compile pyproject.toml - --all-extras --no-build --python-version {python}"
    ran = subprocess.run(
        [*words.split(), "--python-platform", platform, "--no-python-downloads"],
        input="\n".join(more),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    if ran.returncode:
        return False, " ".join(ran.stderr.rpartition("error:")[2].split())[:300]
    return True, re.search(r"(?m)^numba==\S+", ran.stdout)[0]


def main():
    surprises = 0
    for name, (platform, installs) in SYSTEMS.items():
        for python in PYTHONS:
            resolves, detail = resolve(platform, python, sys.argv[1:])
            # A refusal counts only if it is for lack of a wheel, and not of a network.
            expected = resolves == installs and (resolves or "wheel" in detail)
            surprises += not expected
            print(f"{'ok' if expected else 'UNEXPECTED':10} {name}, Python {python}: {detail}")
    return surprises


if __name__ == "__main__":
    sys.exit(main())
