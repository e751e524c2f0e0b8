"""Rolling on a thread of its own, with a progress bar and a button that stops it.

The controls never freeze, and work that a later change has made pointless is dropped.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from html import escape

import ipywidgets as ui

from sim.core import language
from sim.core.errors import InputError
from sim.core.language import say
from sim.core.running.work import Status
from sim.reporting.text.progress import compiling_line, watched_by
from sim.verbs.lab import widgets

# A job calls this before each of its stages, with the words for it.
Announce = Callable[[str], None]


class _DroppedError(Exception):
    """The settings changed again, or the designer pressed Stop."""


class Worker:
    def __init__(self, resume: Callable[[], None]) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sim-lab")
        self._running = self._latest = 0  # numbers of jobs: only the latest may go on
        self._held, self._waiting = False, list[Callable[[], None]]()
        self.status = widgets.html("sim-status")
        self._bar = ui.FloatProgress(max=1)
        self.stop = widgets.button("", self._stop, "sim-stop")
        self.resume = widgets.button("", resume, "sim-resume")
        self.widget = widgets.box("sim-progress", self.status, self._bar, self.stop, self.resume)
        self.job: Future[None] = self._thread.submit(self._rest, "")

    def start(self, job: Callable[[Announce], None], failed: Callable[[str], None]) -> None:
        self._latest += 1
        self.stop.description, self._stopped = say("Stop"), say("Stopped.")
        self.resume.description = say("Go on")
        self.widget.remove_class("sim-stopped")
        work = partial(self._do, job, failed, self._latest, language.current())
        if self._held:
            self._waiting = [work]
        else:
            self.job = self._thread.submit(work)

    def hold(self) -> Callable[[], None]:
        """No job begins until the function that this gives is called."""

        def release() -> None:
            self._held = False
            if self._waiting:
                self.job = self._thread.submit(self._waiting.pop())

        self._held = True
        return release

    def drop(self, said: str = "") -> None:
        self._latest += 1
        self.widget.remove_class("sim-stopped")
        self.job = self._thread.submit(self._rest, said)

    def check(self) -> None:
        """Ends the job that calls it, if that is no longer wanted."""
        if self._running != self._latest:
            raise _DroppedError

    def _stop(self) -> None:
        self.drop(self._stopped)
        self.widget.add_class("sim-stopped")

    def _do(
        self, job: Callable[[Announce], None], failed: Callable[[str], None], number: int, lang: str
    ) -> None:
        self._running, doing = number, ""

        def watch(status: Status) -> None:
            self.check()
            compiling = status.compiling
            self._bar.value = compiling.done if compiling else status.done / (status.total or 1)
            self.status.value = escape(compiling_line(compiling) if compiling else doing)

        def announce(stage: str) -> None:
            nonlocal doing
            doing = stage
            watch(Status(0, 0))
            self.widget.add_class("sim-busy")

        with language.speaking(lang), watched_by(watch):
            try:
                self.check()
                job(announce)
            except _DroppedError:
                return
            except InputError as error:
                why = widgets.in_words(error, named=True)
                failed(say("These settings cannot be played. {why}", why=why))
            except Exception as error:  # a thread's error would otherwise go unseen
                failed(repr(error))
                self._rest("")
                raise
        self._rest("")

    def _rest(self, said: str) -> None:
        self.status.value = escape(said)
        self.widget.remove_class("sim-busy")
