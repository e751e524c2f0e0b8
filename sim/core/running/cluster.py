"""Sharing the trials of many cells among the workers of a dask.distributed cluster.

A task holds one range of a large cell, or many small cells, and lasts about half a second. Only
two for each thread of the cluster are in flight, however many cells there are.
"""

import logging
import math
import re
import sys
import time
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from sim.core.errors import InputError, shown
from sim.core.language import later
from sim.core.running import threads
from sim.core.running.ledger import Ledger, Span
from sim.core.running.work import TICK_SECONDS, Recipe
from sim.core.version import engine_version

TASKS_PER_THREAD = 2
CONNECT_SECONDS = 5.0
FIRST_WORKER_SECONDS = 20.0
_TASK_SECONDS = 0.5
_SHORTEST_TASK_SECONDS = 0.02
_CELLS_PER_TASK = 500
_CENSUS_SECONDS = 2.0
_FETCH_SECONDS = 5.0
_MOST_DEATHS = 5  # of tasks that each outlived all the workers that Dask allows one task to lose

_ADDRESS = re.compile(r"(\w+://)?(\[[^\]\s]+\]|[^\s:/]+):(\d{1,5})/?")


def _on_a_worker() -> Callable[[str, bytes | None], bytes | str | None]:
    # Nested, so that it travels whole: the scheduler needs no `sim`, and a worker may lack it.
    def play(wanted: str, parcel: bytes | None) -> bytes | str | None:
        try:
            from sim.core import version
            from sim.core.running import pickling
        except ImportError:
            return "no working sim"
        if version.engine_version() != wanted:
            return f"sim {version.engine_version()}"
        return parcel and pickling.play(parcel)

    return play


def _mismatch(worker: str, has: str) -> InputError:
    has = later("no working sim") if has == "no working sim" else has  # said by a worker with none
    return InputError(
        later(
            "{worker} has {has}, and this machine has sim {engine_version}; install the same on "
            "every worker, and start them again.",
            worker=worker,
            has=has,
            engine_version=engine_version(),
        ),
        "scheduler",
    )


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self.address = client.scheduler.address
        self._threads, self._counted = 0, -math.inf
        self._deaths = 0
        self._trial_seconds = _TASK_SECONDS / 1000  # as last measured; it only sizes the tasks

    def credentials(self) -> dict[str, str]:
        """The variables with which another process of ours connects as this client did."""
        security = self._client.security
        files = {
            "CA_FILE": security.tls_ca_file,
            "CLIENT__CERT": security.tls_client_cert,
            "CLIENT__KEY": security.tls_client_key,
        }
        # Each is a path, which must hold in another folder, or else the certificate itself.
        return {
            f"DASK_DISTRIBUTED__COMM__TLS__{name}": own if "\n" in own else str(Path(own).resolve())
            for name, own in files.items()
            if own
        }

    def inspect(self) -> None:
        """Wait for a first worker, and refuse any that would play by other rules."""
        try:
            self._client.wait_for_workers(1, FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                later(
                    "the scheduler at {address} has no worker; start one with `dask worker "
                    "{address}`.",
                    address=self.address,
                ),
                "scheduler",
            ) from None
        said = self._client.run(_on_a_worker(), engine_version(), None, on_error="return")
        for worker, has in said.items():
            if isinstance(has, str):
                raise _mismatch(later("the worker at {worker}", worker=worker), has)
            if isinstance(has, Exception) and not isinstance(has, OSError):  # not just a lost one
                raise _mismatch(
                    later("the worker at {worker}", worker=worker),
                    later("another version of Python or Dask"),
                )

    def play(
        self,
        recipes: Sequence[Recipe],
        ledger: Ledger,
        look: Callable[[], None],
        tick: Callable[[], None],
    ) -> None:
        """As `threads.play`."""
        from sim.core.running import pickling

        flying: dict[Future[bytes | None], tuple[Any, list[Span]]] = {}
        paces: dict[int, float] = {}
        try:
            while not ledger.finished:
                room = TASKS_PER_THREAD * max(1, self._census())
                while len(flying) < room and (spans := self._fill(ledger, paces)):
                    task = self._submit(pickling.pack(recipes, spans, 2 * _TASK_SECONDS))
                    flying[self._fetched(task)] = task, spans
                for landed in wait(flying, TICK_SECONDS, FIRST_COMPLETED).done:
                    answer, (_, spans) = landed.result(), flying.pop(landed)
                    for span, played in zip_longest(
                        spans, pickling.unpack(answer) if answer else ()
                    ):
                        if played:
                            paces[span.cell] = self._trial_seconds = played.trial_seconds
                        if ledger.hand_in(span, played.tally if played else None):
                            del paces[span.cell]
                look()
                tick()
        finally:
            for task, _ in flying.values():
                task.release()

    def _fetched(self, task: Any) -> Future[bytes | None]:
        """Each on a thread of its own, so that a worker that has just died holds up no other."""
        fetched: Future[bytes | None] = Future()
        task.add_done_callback(lambda _: threads.start(partial(self._collect, task), fetched))
        return fetched

    def _submit(self, parcel: bytes) -> Any:
        with self._reaching(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            key = f"sim-{uuid.uuid4().hex}"
            return self._client.submit(_on_a_worker(), engine_version(), parcel, key=key)

    def _collect(self, task: Any) -> bytes | None:
        """A task's answer, or None if its trials must be handed out again."""
        from distributed import KilledWorker

        try:
            with self._reaching():
                answer: bytes | str = task.result(_FETCH_SECONDS)
        except TimeoutError:  # its worker died between finishing it and handing it over
            return None
        except KilledWorker:
            self._deaths += 1
            if self._deaths < _MOST_DEATHS:
                return None
            raise InputError(
                later("the workers keep dying; see their logs, and their --memory-limit."),
                "scheduler",
            ) from None
        except ImportError as error:
            raise InputError(
                later(
                    "a worker lacks {module}, which your code uses; install it there.",
                    module=error.name,
                ),
                "scheduler",
            ) from None
        finally:
            task.release()
        if isinstance(answer, str):
            raise _mismatch(later("a worker that has just joined"), answer)
        self._deaths = 0
        return answer

    def _census(self) -> int:
        """How many threads the cluster has. Workers may come and go."""
        if time.monotonic() - self._counted > _CENSUS_SECONDS:
            with self._reaching():
                count = sum(self._client.nthreads().values())
            if self._threads and not count:
                print(f"sim: no worker is left at {self.address}; waiting.", file=sys.stderr)
            self._threads, self._counted = count, time.monotonic()
        return self._threads

    def _fill(self, ledger: Ledger, paces: dict[int, float]) -> list[Span]:
        """The spans of one task. Near the end tasks are shorter, so that every thread has one."""
        left = (ledger.total - ledger.done) * self._trial_seconds / max(1, self._threads)
        seconds = min(_TASK_SECONDS, max(left, _SHORTEST_TASK_SECONDS))
        spans: list[Span] = []
        cells = iter(ledger.open_cells())
        while seconds > 0 and len(spans) < _CELLS_PER_TASK:
            if (cell := next(cells, None)) is None and (cell := ledger.open_next()) is None:
                break
            pace = paces.get(cell, self._trial_seconds)
            # Never a sliver: each piece of a cell pays for setting it up.
            if span := ledger.take(cell, math.ceil(max(seconds, _SHORTEST_TASK_SECONDS) / pace)):
                spans.append(span)
                seconds -= span.trials * pace
        return spans

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError

        try:
            if self._client.status != "running":
                raise CommClosedError
            yield
        except (CommClosedError, ConnectionError, CancelledError, ClosedClientError):
            raise InputError(
                later(
                    "the scheduler at {address} was lost; start it again. With --out, the same "
                    "command then goes on from where it stopped.",
                    address=self.address,
                ),
                "scheduler",
            ) from None


def _client_class() -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            later(
                '--scheduler needs the dask extra; in a clone of sim, run: pip install ".[dask]"'
            ),
            "scheduler",
        ) from None
    return Client


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a lost connection as tracebacks. What matters is said once, in our own words."""
    handlers, mute = logging.getLogger("distributed").handlers, logging.Filter("nothing")
    for handler in handlers:
        handler.addFilter(mute)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(mute)


@contextmanager
def _dialled(address: str) -> Iterator[Any]:
    match = _ADDRESS.fullmatch(address)
    if not match or int(match[3]) > 65535:
        raise InputError(
            later(
                "scheduler must be an address such as tcp://10.0.0.5:8786, not {address}.",
                address=shown(address),
            ),
            "scheduler",
        )
    kind = _client_class()
    with _quiet():
        try:
            client = kind(address.rstrip("/"), timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError):
            raise InputError(
                later(
                    "no Dask scheduler answers at {address}; start one with `dask scheduler`, and "
                    "give the address that it prints.",
                    address=address,
                ),
                "scheduler",
            ) from None
        try:
            yield client
        finally:
            with suppress(OSError):
                client.close(timeout=2)


@contextmanager
def connected(scheduler: Any) -> Iterator[Cluster]:
    """The cluster at an address, or behind a caller's `Client`, which stays open."""
    if isinstance(scheduler, str):
        with _dialled(scheduler.strip()) as client, connected(client) as cluster:
            yield cluster
        return
    if not isinstance(scheduler, _client_class()) or scheduler.asynchronous:
        raise InputError(
            later(
                "scheduler must be an address or a blocking Client, not {scheduler}.",
                scheduler=shown(scheduler),
            ),
            "scheduler",
        )
    if scheduler.status != "running":
        raise InputError(later("the Client is closed; make a new one."), "scheduler")
    cluster = Cluster(scheduler)
    cluster.inspect()
    yield cluster
