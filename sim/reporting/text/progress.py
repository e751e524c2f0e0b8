"""A progress bar with the time left. It goes to stderr, and only to a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sim.core import language
from sim.core.experiments import catalogue
from sim.core.language import later, say, translated

if TYPE_CHECKING:
    from rich.progress import Progress

    from sim.core.kernels.compiling import Compiling
    from sim.core.running.work import Status, Watcher

_QUIET_SECONDS = 0.4  # a short run shows nothing, and does not pay for importing rich
_ROLLING, _LEFT = later("Rolling"), later("time::left")


def compiling_words(compiling: Compiling) -> str:
    """What is being compiled."""
    game = catalogue.games().get(compiling.module.removeprefix("sim.games.").partition(".")[0])
    if game is None:
        return say("Compiling (only the first time)")
    if compiling.linking:
        return say("{game}: optimising the rules (only the first time)", game=game.title)
    return say("{game}: compiling the rules (only the first time)", game=game.title)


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
                    compiling_words(status.compiling),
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


@contextmanager
def progress(doing: str = _ROLLING) -> Iterator[Watcher | None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    bar = _Bar(doing)
    try:
        yield bar
    finally:
        bar.close()
