"""A progress bar with the time left. It goes to stderr, and only to a terminal."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sim.core.language import later, translated

if TYPE_CHECKING:
    from rich.progress import Progress

    from sim.core.running.work import Status, Watcher

_QUIET_SECONDS = 0.4  # a short run shows nothing, and does not pay for importing rich
_COMPILING = later("Compiling the rules (only the first time)")
_ROLLING, _LEFT = later("Rolling"), later("time::left")


class _Bar:
    def __init__(self, doing: str) -> None:
        self._doing, self._compiling, self._left = map(translated, (doing, _COMPILING, _LEFT))
        self._began = time.monotonic()
        self._bar: Progress | None = None

    def __call__(self, status: Status) -> None:
        if self._bar is None:
            if time.monotonic() - self._began < _QUIET_SECONDS:
                return
            self._bar = _open_bar()
        counting = status.total and not status.compiling
        self._bar.update(
            self._bar.task_ids[0],
            description=self._compiling if status.compiling else self._doing,
            completed=status.done,
            total=status.total if counting else None,
            left=self._left if counting else "",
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
