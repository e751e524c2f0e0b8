"""Two copies of the package to time in turn: today's, and that of release 0.1."""

import io
import shutil
import subprocess
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

RELEASE = "c23ddac"
ROOT = Path(__file__).parents[1]


@contextmanager
def copies():
    """A folder for each, in which `python -m sim` runs it."""
    words = ["git", "archive", RELEASE, "sim", "notebooks"]
    archive = subprocess.run(words, cwd=ROOT, stdout=subprocess.PIPE, check=True)
    with tempfile.TemporaryDirectory() as folder:
        today, released = Path(folder, "today"), Path(folder, "released")
        shutil.copytree(ROOT / "sim", today / "sim")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(released, filter="data")
        yield today, released
