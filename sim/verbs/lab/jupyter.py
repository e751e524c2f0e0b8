"""JupyterLab, on a designer's own copy of the notebooks."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from sim.core import language
from sim.core.errors import InputError
from sim.core.files import seals
from sim.core.language import later
from sim.reporting.notebooks import execution
from sim.verbs.lab import LIVE, servers
from sim.verbs.lab.transfers import LARGEST_MESSAGE


def notebooks() -> list[Path]:
    return [Path(__file__).with_name(f"{LIVE}.ipynb"), *execution.discover().values()]


class Copies(NamedTuple):
    copied: list[str]
    refreshed: list[str]


def copy_notebooks(folder: Path) -> Copies:
    """Give the folder each notebook that it lacks, and renew those that were never edited."""
    copies = Copies([], [])
    servers.make_folder(folder)
    for source in notebooks():
        copy, notebook = folder / source.name, execution.read(source)
        if not os.path.lexists(copy):
            seals.write(copy, nbformat.writes(notebook))
            copies.copied.append(copy.name)
        elif _is_outdated(copy, notebook):
            with suppress(InputError):  # a copy that was made read-only still runs
                seals.write(copy, nbformat.writes(notebook))
                copies.refreshed.append(copy.name)
    return copies


def _is_outdated(copy: Path, notebook: Any) -> bool:
    """A copy that is up to date is left alone, and so keeps the outputs of its last run."""
    if copy.is_symlink() or not seals.is_unedited(copy):
        return False
    kept = ["".join(cell["source"]) for cell in json.loads(copy.read_bytes())["cells"]]
    return kept != [cell.source for cell in notebook.cells]


def _own_settings() -> dict[str, object]:
    no_news = {"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True}}
    menus = {"locale": "fr_FR" if language.french() else "en"}
    # On the command line, this number would arrive as text, and no cell could run.
    uploads = {"tornado_settings": {"websocket_max_message_size": LARGEST_MESSAGE}}
    return {
        "jupyter_server_config.json": {"ServerApp": uploads},
        "labconfig/page_config.json": no_news,
        "settings/overrides.json": {"@jupyterlab/translation-extension:plugin": menus},
    }


def serve(folder: Path, options: Sequence[str]) -> None:
    """Until it is shut down. Jupyter keeps its own defaults: a token, and this machine only."""
    from jupyterlab.labapp import LabApp

    servers.remember_language(folder)
    with servers.own_setup(folder, _own_settings()) as own:
        ours = [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{LIVE}.ipynb",
            "--LabApp.extension_manager=readonly",  # the lab needs no network
            f"--LabApp.app_settings_dir={own / 'settings'}",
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
            later(
                "Jupyter does not run as root; use an ordinary account, or in a container type "
                "`sim lab -- --allow-root`."
            )
        )
    return InputError(later("Jupyter did not start; its own message is above."))
