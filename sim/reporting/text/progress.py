"""Progress: a bar on a terminal, with the time left; in a notebook, a line during a compile."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.experiments import catalogue
from sim.core.language import later, say, translated

if TYPE_CHECKING:
    from rich.progress import Progress

    from sim.core.kernels.compiling import Compiling
    from sim.core.running.work import Status, Watcher

COMPILING = (
    "application/vnd.sim.compiling+json"  # an output from which `report` learns of a compile
)

_QUIET_SECONDS = 0.4  # a short run shows nothing, and does not pay for importing rich
_ROLLING, _LEFT = later("Rolling"), later("time::left")
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def _compiling_words(compiling: Compiling) -> str:
    """What is being compiled."""
    game = catalogue.games().get(compiling.module.removeprefix("sim.games.").partition(".")[0])
    if game is None:
        return say("Compiling (only the first time)")
    if compiling.linking:
        return say("{game}: optimising the rules (only the first time)", game=game.title)
    return say("{game}: compiling the rules (only the first time)", game=game.title)


def compiling_line(compiling: Compiling) -> str:
    """What is being compiled, and how far along it is."""
    return f"{_compiling_words(compiling)}… {language.number(compiling.done, '.0%')}"


class _Bar:
    def __init__(self, doing: str) -> None:
        self._doing, self._left, self._lang = (
            translated(doing),
            translated(_LEFT),
            language.current(),
        )
        self._began = time.monotonic()
        self._bar: Progress | None = None
        self._was_rolling = True

    def __call__(self, status: Status) -> None:
        if self._bar is None:
            if time.monotonic() - self._began < _QUIET_SECONDS:
                return
            self._bar = _open_bar()
        doing, done, total, left = self._doing, float(status.done), status.total, self._left
        if status.compiling:
            with language.speaking(self._lang):
                doing, done, total, left = (
                    _compiling_words(status.compiling),
                    status.compiling.done,
                    1,
                    "",
                )
        task = self._bar.task_ids[0]
        if (status.compiling is None) != self._was_rolling:  # the time left starts afresh
            self._was_rolling = status.compiling is None
            self._bar.reset(task)
        self._bar.update(
            task,
            description=doing,
            completed=done,
            total=total or None,
            left=left if total else "",
            refresh=True,
        )

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()


def _open_bar() -> Progress:
    from rich import progress as parts
    from rich.console import Console

    bar = parts.Progress(
        parts.TextColumn("{task.description}"),
        parts.BarColumn(),
        parts.TaskProgressColumn(),
        parts.TimeRemainingColumn(),
        parts.TextColumn("{task.fields[left]}"),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    )
    bar.add_task("", total=None, left="")
    bar.start()
    return bar


class _Line:
    """An output of a notebook's cell, which is there only while something compiles."""

    def __init__(self) -> None:
        self._lang = language.current()
        self._output: Any = None
        self._shown: Compiling | None = None

    def __call__(self, status: Status) -> None:
        self._show(
            status.compiling and status.compiling._replace(done=round(status.compiling.done, 2))
        )

    def close(self) -> None:
        self._show(None)

    def _show(self, compiling: Compiling | None) -> None:
        if compiling == self._shown:
            return
        from IPython.display import display

        with language.speaking(self._lang):
            data = (
                {"text/plain": compiling_line(compiling), COMPILING: compiling._asdict()}
                if compiling
                else {"text/html": ""}
            )
        if self._output:
            self._output.update(data, raw=True)
        else:
            self._output = display(data, raw=True, display_id=True)
        self._shown = compiling


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """For a while, every verb tells this watcher of its progress, and stops if it raises."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def progress(doing: str = _ROLLING) -> Iterator[Watcher | None]:
    shown: _Bar | _Line
    if watcher := _watcher.get():
        yield watcher
        return
    if "ipykernel" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel"):
        shown = _Line()
    elif sys.stderr and sys.stderr.isatty():
        shown = _Bar(doing)
    else:
        yield None
        return
    try:
        yield shown
    finally:
        shown.close()
