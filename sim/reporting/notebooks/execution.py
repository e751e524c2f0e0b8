"""Finding the notebooks, and running them in kernels of this very interpreter."""

import asyncio
import contextvars
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments import catalogue
from sim.core.kernels.compiling import Compiling
from sim.core.language import later, relayed
from sim.core.running.work import Status
from sim.reporting.text.progress import COMPILING, progress

DATA = "application/vnd.sim+json"  # the outputs that a page leaves for the index and results/

_TICK_SECONDS = 0.1
_LONGEST_SOCKET_PATH = 100


def discover() -> dict[str, Path]:
    """Every report's notebook, by name."""
    return {
        name: game.folder / "notebooks" / f"{name}.ipynb"
        for game in catalogue.games().values()
        for name in game.reports
    }


def read(path: Path) -> NotebookNode:
    """A notebook with its Markdown in the current language, a paragraph at a time."""
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = "\n\n".join(map(language.translated, cell.source.split("\n\n")))
    return notebook


def title(notebook: NotebookNode) -> tuple[str, str]:
    """The heading that a notebook opens with, and the paragraph under it."""
    first = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    heading, _, rest = first.strip().partition("\n")
    return heading.lstrip("# "), rest.strip().partition("\n\n")[0].replace("\n", " ")


def data(notebook: NotebookNode) -> list[dict[str, Any]]:
    """What the page of an executed notebook left under `DATA`, in order."""
    return _outputs(notebook, DATA)


def _outputs(notebook: NotebookNode, kind: str) -> list[dict[str, Any]]:
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    return [data[kind] for data in shown if kind in data]


def execute(paths: Mapping[str, Path], done: Callable[[str, NotebookNode], None]) -> None:
    """Start the notebooks in this order, a few at a time, and hand each to `done` as it ends.

    One that fails does not stop the others: its error is raised at the end.
    """
    run = _Run({name: read(path) for name, path in paths.items()}, done)
    # On a thread of its own, as the caller may be a notebook, whose event loop is running.
    with ThreadPoolExecutor(1) as thread, progress("Writing (slower the first time)") as watch:
        try:
            future = thread.submit(contextvars.copy_context().run, run.play)  # keeps the language
            while wait([future], _TICK_SECONDS).not_done:
                if watch:
                    watch(Status(run.cells_done, run.cells, run.compiling()))
            future.result()
        finally:
            run.stop.set()


class _Run:
    def __init__(
        self, notebooks: Mapping[str, NotebookNode], done: Callable[[str, NotebookNode], None]
    ) -> None:
        self.stop = threading.Event()
        self.cells = sum(len(notebook.cells) for notebook in notebooks.values())
        self.cells_done = 0
        self._notebooks = notebooks
        self._done = done
        # Each kernel rolls on every core, but starts and draws on one.
        self._places = asyncio.Semaphore(min((os.cpu_count() or 1) + 1, 6))

    def compiling(self) -> Compiling | None:
        """The first compile that a notebook is waiting for."""
        waits = (
            own for notebook in self._notebooks.values() for own in _outputs(notebook, COMPILING)
        )
        return next((Compiling(**own) for own in waits), None)

    def play(self) -> None:
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:  # as zmq needs
            runner.run(self._all())

    async def _all(self) -> None:
        tasks = [asyncio.create_task(self._one(name)) for name in self._notebooks]
        while not self.stop.is_set() and not all(task.done() for task in tasks):
            await asyncio.wait(tasks, timeout=_TICK_SECONDS)
        for task in tasks:
            task.cancel()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    async def _one(self, name: str) -> None:
        async with self._places:
            with tempfile.TemporaryDirectory(prefix="sim-", ignore_cleanup_errors=True) as folder:
                try:
                    await self._in_a_kernel(self._notebooks[name], Path(folder))
                except CellExecutionError as error:
                    if error.ename == InputError.__name__:  # such as a table edited wrongly
                        cause = relayed(error.evalue, _said(self._notebooks[name]) or error.evalue)
                        raise InputError(
                            later("report {name}: {cause}", name=name, cause=cause)
                        ) from None
                    raise RuntimeError(f"the notebook {name} failed. {error}") from None
        self._done(name, self._notebooks[name])

    async def _in_a_kernel(self, notebook: NotebookNode, folder: Path) -> None:
        manager = _manager(folder)
        client = NotebookClient(notebook, manager, record_timing=False)
        try:
            await manager.start_kernel(
                cwd=str(folder),
                env=_environment(folder),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            client.kc = channels = manager.client()
            channels.start_channels(hb=False)
            channels.allow_stdin = False
            await channels.wait_for_ready()
            for index, cell in enumerate(notebook.cells):
                await client.async_execute_cell(cell, index)
                self.cells_done += 1
        finally:
            # Killed before anything is awaited, so that not even Ctrl-C can leave it running.
            if process := getattr(manager.provisioner, "process", None):
                process.kill()
                process.wait()
            if client.kc:
                client.kc.stop_channels()
            await manager.cleanup_resources()


class _ThisInterpreter(KernelSpecManager):
    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        launch = ["-m", "ipykernel_launcher", "-f", "{connection_file}"]
        options = ["--HistoryManager.enabled=False", "--InteractiveShell.colors=nocolor"]
        return KernelSpec(argv=[sys.executable, *launch, *options], language="python")


def _said(notebook: NotebookNode) -> str:
    """An `InputError` as the notebook's kernel showed it, which is in the report's language."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    shown = (line for output in outputs for line in output.get("traceback", ()))
    return "".join(shown).removeprefix("InputError: ")


def _manager(folder: Path) -> AsyncKernelManager:
    """A kernel's manager. It talks through files where it can, and so opens no port."""
    sockets = str(folder / "ipc")
    fits = len(os.fsencode(sockets)) < _LONGEST_SOCKET_PATH
    local = {"transport": "ipc", "ip": sockets} if os.name == "posix" and zmq.has("ipc") else {}
    return AsyncKernelManager(
        kernel_spec_manager=_ThisInterpreter(data_dir=str(folder), kernel_dirs=[]),
        connection_file=str(folder / "kernel.json"),
        **(local if fits else {}),
    )


def _environment(folder: Path) -> dict[str, str]:
    """The same packages as this process, and none of the user's settings, read or written."""
    homes = ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "MPLCONFIGDIR")
    cache = os.environ.get("SIM_CACHE_DIR")
    return {
        **os.environ,
        **language.environment(),
        **dict.fromkeys(homes, str(folder)),
        **({"SIM_CACHE_DIR": str(Path(cache).resolve())} if cache else {}),
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPL_IGNORE_SYSTEM_FONTS": "1",  # listing them can take longer than a report
    }
