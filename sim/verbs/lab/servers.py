"""What the app's server and the lab's have in common: a folder, and a kernel that has `sim`."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sim.core import language
from sim.core.errors import InputError
from sim.core.files.text import write_text
from sim.core.language import later
from sim.core.language.foreign import system_cause
from sim.verbs.lab import FOLDER_VARIABLE
from sim.verbs.lab.memory import Memory

_KERNEL = "kernels/python3/kernel.json"


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise InputError(
            later(
                "{folder}: cannot be used as a folder ({cause}); name another.",
                folder=folder,
                cause=system_cause(error),
            )
        ) from None


def remember_language(folder: Path) -> None:
    """A language that is asked for at launch takes the place of the one last chosen there."""
    if language.chosen():
        memory = Memory(folder)
        memory.settings.lang = language.current()
        memory.save()


def _this_sim() -> dict[str, str]:
    return {"PYTHONPATH": os.pathsep.join(str(Path(own).resolve()) for own in sys.path if own)}


@contextmanager
def own_setup(folder: Path, files: Mapping[str, object], *flags: str) -> Iterator[Path]:
    """A passing folder in which Jupyter looks first. It holds `files`, and this very interpreter
    as the kernel, with its `flags`. Meanwhile, the games are compiled in the background."""
    kernel = {
        "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", *flags],
        "display_name": "Python (sim)",
        "language": "python",
        "metadata": {"supported_encryption": ["curve"]},
        "env": language.environment() | _this_sim() | {FOLDER_VARIABLE: str(folder.resolve())},
    }
    with tempfile.TemporaryDirectory(prefix="sim-", ignore_cleanup_errors=True) as own:
        for file, content in {_KERNEL: kernel, **files}.items():
            Path(own, file).parent.mkdir(parents=True, exist_ok=True)
            write_text(
                Path(own, file), content if isinstance(content, str) else json.dumps(content)
            )
        for searched in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
            os.environ[searched] = os.pathsep.join(filter(None, [own, os.environ.get(searched)]))
        with _compiling():
            yield Path(own)


@contextmanager
def _compiling() -> Iterator[None]:
    command = [sys.executable, "-P", "-m", "sim.verbs.lab.first_compile"]
    quiet = subprocess.DEVNULL  # the page shows any error, when it plays the same game
    with subprocess.Popen(command, env=os.environ | _this_sim(), stderr=quiet) as process:
        try:
            yield
        finally:
            process.terminate()
