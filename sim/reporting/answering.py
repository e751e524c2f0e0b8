"""What surrounds every verb's play: its language, cluster and progress bar, and its `out`.

A verb checks its input, then hands `answer` a question and the way to play it.
"""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import wraps
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar, cast

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments.options import Plan
from sim.core.experiments.provenance import names_in
from sim.core.experiments.study import Study, open_study
from sim.core.experiments.sweep import Cell
from sim.core.language import later
from sim.core.running.work import Watcher
from sim.reporting.results import saving
from sim.reporting.results.base import Answer, Measured
from sim.reporting.text.progress import progress

if TYPE_CHECKING:
    from sim.analysis.samples import Roller

P = ParamSpec("P")
R = TypeVar("R")
A = TypeVar("A", bound=Answer)
Count = int | float | str
File = str | os.PathLike[str]

_VARIABLE = "SIM_SCHEDULER"


class Question(NamedTuple):
    """What a verb was asked. A stored result goes on only for the same question."""

    verb: str
    cells: Sequence[Cell]
    arguments: Mapping[str, Any] = {}


class _Asked(Exception):
    """Stops a verb that is only being checked, once it has its question."""


_only_checking = ContextVar("only_checking", default=False)
_scheduler: ContextVar[Any] = ContextVar("scheduler", default=None)


def checked(verb: Callable[..., object], study: Study, options: Mapping[str, Any]) -> Question:
    """Refuse whatever this verb would refuse, and play nothing."""
    token = _only_checking.set(True)
    try:
        verb(study, **options)
    except _Asked as asked:
        return cast(Question, asked.args[0])
    finally:
        _only_checking.reset(token)
    raise TypeError(f"{verb} does not play through `answer`")


def takes_lang(verb: Callable[P, R]) -> Callable[P, R]:
    """Run a verb in the language of its `lang`, or else in that of its `experiment`'s study."""

    @wraps(verb)
    def spoken(*given: Any, **options: Any) -> R:
        if not given and "experiment" in options:
            given = (options.pop("experiment"),)
        with language.speaking(options.get("lang")):
            studies = [open_study(subject) for subject in given[:1]]
            language.prefer(studies[0].options.lang if studies else None)
            return cast(Callable[..., R], verb)(*studies, *given[1:], **options)

    return spoken


def only_cell(cells: Sequence[Cell], verb: str) -> Cell:
    if len(cells) > 1:
        swept = ", ".join(cells[0].swept)
        raise InputError(
            later("{verb} takes no sweep; give one value for {swept}.", verb=verb, swept=swept)
        )
    return cells[0]


def trials_of_a_variant(study: Study) -> int:
    """The default of a verb that plays hundreds of variants."""
    return max(study.base.default_trials // 10, 1000)


@contextmanager
def placed(plan: Plan, scheduler: Any) -> Iterator[Plan]:
    """The plan, on the cluster of a `scheduler` if there is one."""
    if scheduler is None:
        scheduler = _scheduler.get() or os.environ.get(_VARIABLE) or None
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

    with connected(scheduler) as cluster:
        variables = {_VARIABLE: cluster.address, **cluster.credentials()}
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    token = _scheduler.set(scheduler)
    try:
        yield
    finally:
        _scheduler.reset(token)
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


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
    if _only_checking.get():
        raise _Asked(question)
    folder = None if out is None else _folder(out)
    file = None if out is None or folder else saving.destination(out, endings)
    with ExitStack() as stack:
        stack.enter_context(language.naming(names_in(question.cells)))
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
        _save(cast(Measured, found), file)
    return found


def _save(found: Measured, file: Path) -> None:
    """The file may have been opened in Excel, or edited, while the trials were played."""
    try:
        found.save(file)
    except InputError as refusal:
        spares = (file.with_stem(f"{file.stem}-{number}") for number in count(2))
        spare = next(own for own in spares if not os.path.lexists(own))
        try:
            found.save(spare)
        except InputError:
            raise refusal from None
        said = later("{cause} The result is kept in {file}.", cause=refusal, file=spare)
        raise InputError(said, "out") from None


def rolled(
    question: Question,
    plan: Plan,
    roll: Callable[[Roller], A],
    doing: str,
    out: File | None,
    scheduler: Any,
    endings: Collection[str] = saving.EXPORTS,
) -> A:
    """As `answer`, for a verb that plays its variants through a `Roller`."""

    def play(plan: Plan, watch: Watcher | None) -> A:
        from sim.analysis.samples import Roller  # after the checks: bad input never waits for numba

        return roll(Roller(plan, watch))

    return answer(question, plan, play, doing, out, scheduler, endings)


def _folder(out: Any) -> Path | None:
    if not isinstance(out, str | os.PathLike) or not os.fspath(out).strip() or "\0" in str(out):
        raise InputError(
            later("out must name a folder or a file, not {out}.", out=shown(out)), "out"
        )
    return None if saving.names_a_file(out) else Path(os.path.expanduser(out))  # noqa: PTH111 (never raises)


def _printed(found: Answer, lang: str) -> str:
    spoken = copy.copy(found)
    spoken._lang = lang
    return repr(spoken)
