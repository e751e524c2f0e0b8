"""What surrounds every verb's play: its cluster, its progress bar, and where its answer goes."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sim.core.errors import InputError, shown
from sim.core.experiments.options import Plan
from sim.core.experiments.sweep import Cell
from sim.core.running.work import Watcher
from sim.reporting.results import saving
from sim.reporting.text.progress import progress

A = TypeVar("A", bound=saving.Saved)
File = str | os.PathLike[str]

_VARIABLE = "SIM_SCHEDULER"
# Whoever types one of these wants a file, and would be surprised by a folder of that name.
_FILES = ".htm .html .jpeg .jpg .json .md .parquet .pdf .toml .tsv .txt .xls .zip"


class Question(NamedTuple):
    """What a verb was asked. A stored result goes on only for the same question."""

    verb: str
    cells: Sequence[Cell]
    arguments: Mapping[str, Any] = {}


@contextmanager
def placed(plan: Plan, scheduler: Any) -> Iterator[Plan]:
    """The plan, on the cluster of a `scheduler` if there is one."""
    if scheduler is None:
        scheduler = os.environ.get(_VARIABLE) or None
    if scheduler is None:
        yield plan
        return
    from sim.core.running.cluster import connected

    with connected(scheduler) as cluster:
        yield replace(plan, cluster=cluster)


@contextmanager
def scheduled(scheduler: Any) -> Iterator[None]:
    """Send every verb to a cluster for a while, those in a notebook's kernel too."""
    if scheduler is None:
        yield
        return
    from sim.core.running.cluster import connected

    before = os.environ.get(_VARIABLE, "")
    with connected(scheduler) as cluster:
        os.environ[_VARIABLE] = cluster.address
    try:
        yield
    finally:
        os.environ[_VARIABLE] = before


def answer(
    question: Question,
    plan: Plan,
    play: Callable[[Plan, Watcher | None], A],
    doing: str,
    out: File | None,
    scheduler: Any,
    endings: Collection[str] = saving.EXPORTS,
) -> A:
    """`out` is a file with one of these `endings`, or a folder that stores and resumes the play."""
    folder = None if out is None else _folder(out)
    file = None if out is None or folder else saving.destination(out, endings)
    with ExitStack() as stack:
        plan = stack.enter_context(placed(plan, scheduler))
        if folder:
            from sim.core.store import journal, manifest

            plan = stack.enter_context(journal.opened(folder, manifest.describe(*question), plan))
        with progress(doing) as watch:
            found = play(plan, watch)
        if plan.journal and question.verb not in ("run", "exact"):  # their tallies say it all
            texts = {lang: _printed(found, lang) for lang in ("en", "fr")}
            plan.journal.conclude({"document": found.to_dict(), "texts": texts})
    if file:
        found.save(file)
    return found


def _folder(out: Any) -> Path | None:
    if not isinstance(out, str | os.PathLike) or not os.fspath(out).strip() or "\0" in str(out):
        raise InputError(f"out must name a folder or a file, not {shown(out)}.", "out")
    is_file = saving.ending(out) in (*saving.EXPORTS, *_FILES.split())
    return None if is_file else Path(os.path.expanduser(out))  # noqa: PTH111 (never raises)


def _printed(found: saving.Saved, lang: str) -> str:
    spoken = copy.copy(found)
    spoken._lang = lang
    return repr(spoken)
