"""JupyterLab, on a designer's own copy of the notebooks."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import nbformat

from sim.core import language
from sim.core.errors import InputError
from sim.core.files import seals
from sim.core.files.text import write_text
from sim.reporting.notebooks import execution

_KERNEL, _PAGE = "kernels/python3/kernel.json", "labconfig/page_config.json"
_NO_NEWS = {"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True}}


def copy_notebooks(folder: Path) -> list[str]:
    """Give the folder each notebook that it lacks, and name those. No other file is touched."""
    copied = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "bad name"
        raise InputError(f"{folder}: cannot be used as a folder ({cause}); name another.") from None
    for source in execution.discover(live=True).values():
        if not os.path.lexists(folder / source.name):
            seals.write(folder / source.name, nbformat.writes(execution.read(source)))
            copied.append(source.name)
    return copied


def _kernel() -> dict[str, object]:
    """This very interpreter, with this very `sim`, whatever other kernels are installed."""
    paths = [str(Path(entry).resolve()) for entry in sys.path if entry]
    return {
        "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": "Python (sim)",
        "language": "python",
        "env": language.environment() | {"PYTHONPATH": os.pathsep.join(paths)},
    }


def serve(folder: Path, options: Sequence[str]) -> None:
    """Until it is shut down. Jupyter keeps its own defaults: a token, and this machine only."""
    from jupyterlab.labapp import LabApp

    with tempfile.TemporaryDirectory(prefix="sim-") as own:
        for file, content in ((_KERNEL, _kernel()), (_PAGE, _NO_NEWS)):
            Path(own, file).parent.mkdir(parents=True)
            write_text(Path(own, file), json.dumps(content))
        for searched in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
            os.environ[searched] = os.pathsep.join(filter(None, [own, os.environ.get(searched)]))
        ours = [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{execution.LIVE}.ipynb",
            "--LabApp.extension_manager=readonly",  # the lab needs no network
        ]
        try:
            LabApp.launch_instance([*ours, *options])
        except SystemExit as end:
            # Only Jupyter knows whether its own settings allow root, so it is asked first.
            if end.code:
                raise _not_started(options) from None


def _not_started(options: Sequence[str]) -> InputError:
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    if root and not re.search("allow[-_]root", " ".join(options)):
        return InputError(
            "Jupyter does not run as root; use an ordinary account, or in a container type "
            "`sim lab -- --allow-root`."
        )
    return InputError("Jupyter did not start; its own message is above.")
