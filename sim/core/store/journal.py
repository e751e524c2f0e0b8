"""Writing to a result's folder: taking it, going on from what it holds, and adding to it."""

import errno
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sim.core.errors import InputError, shown
from sim.core.experiments.options import Plan
from sim.core.files.text import DRAFTS, try_writing_in, unwritable
from sim.core.language import later
from sim.core.language.foreign import system_cause
from sim.core.running.tally import Tally
from sim.core.running.work import Recipe
from sim.core.store import layout, manifest, parquet
from sim.core.store.digests import digest

_WRITE_SECONDS = 1.0
_MOST_PARTS = 64
# What a crash of ours, or a file manager, leaves in a folder that holds nothing.
_LITTER = {layout.LOCK, layout.DRAFT, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"}


class Journal:
    """The tallies of a folder whose lock is held."""

    def __init__(self, folder: Path, owner: str) -> None:
        self._folder, self._owner = folder, owner
        self._parts = layout.parts(folder)
        self._tallies = parquet.tallies(parquet.read(list(self._parts.values()), owner))
        self._unwritten: dict[int, Tally] = {}
        self._written_at = time.monotonic()

    def tally(self, name: int) -> Tally | None:
        return self._tallies.get(name)

    def name(self, recipe: Recipe, trials: int) -> int:
        """Where to keep a recipe's first `trials`.

        A search may ask for the same trials at several lengths. The longest goes by the recipe
        alone, so that it can grow. Each other is kept beside it, for when the search is resumed.
        """
        longest = _number(recipe)
        kept = self._tallies.get(longest)
        if kept and kept.trials < trials:
            self.note({_number([longest, kept.trials]): kept})
        return _number([longest, trials]) if kept and kept.trials > trials else longest

    def most_trials(self) -> int:
        return max((tally.trials for tally in self._tallies.values()), default=0)

    def note(self, tallies: Mapping[int, Tally]) -> None:
        for name, tally in tallies.items():
            if name not in self._tallies or self._tallies[name].trials < tally.trials:
                self._tallies[name] = self._unwritten[name] = tally

    def write_if_due(self) -> None:
        if time.monotonic() - self._written_at >= _WRITE_SECONDS:
            self.write(_MOST_PARTS)

    def write(self, most_parts: int) -> None:
        with _writing(self._folder):
            if self._unwritten:
                self._add(parquet.table(self._unwritten))
                self._unwritten = {}
            if len(self._parts) > most_parts:
                # The old files go last: whichever of them a crash leaves, the longest rows count.
                old = dict(self._parts)
                self._add(parquet.read(list(old.values()), self._owner))
                layout.sync_names(self._folder)
                for number, path in old.items():
                    with suppress(PermissionError):  # on Windows, while someone reads it
                        path.unlink()
                        del self._parts[number]
        self._written_at = time.monotonic()

    def conclude(self, answer: dict[str, Any]) -> None:
        """Keep what a verb made of the tallies."""
        with _writing(self._folder):
            layout.write_document(self._folder / layout.ANSWER, answer)

    def _add(self, rows: Any) -> None:
        number = max(self._parts, default=0) + 1
        path = self._folder / layout.part_name(number)
        parquet.write(path, rows, self._owner)
        self._parts[number] = path


def _number(work: Any) -> int:
    return int(digest(work), 16) >> 1  # Parquet's integers are signed


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise unwritable(folder, error) from None
        raise InputError(
            later(
                "{folder}: the disk is full ({cause}). What was stored is safe; make room, and "
                "the same command goes on from there.",
                folder=folder,
                cause=system_cause(error),
            ),
            "out",
        ) from None


def _refusal(folder: Path, holds: str) -> InputError:
    return InputError(
        later("{folder} holds {holds}; choose another --out.", folder=folder, holds=holds), "out"
    )


def _found(folder: Path) -> dict[str, Any] | None:
    """The folder's manifest, or None if it is empty."""
    stored = layout.read_manifest(folder)
    names = set() if stored else {path.name for path in folder.iterdir()} - _LITTER
    foreign = sorted(name for name in names if not name.startswith(DRAFTS))
    if stored and os.path.lexists(answer := folder / layout.ANSWER):
        if stored.get("verb") in layout.TALLIES_ALONE:
            foreign = [answer.name]
        else:
            layout.read_answer(folder)
    if foreign:
        raise _refusal(
            folder,
            later("files that sim did not write, such as {foreign}", foreign=shown(foreign[0])),
        )
    return stored


def _resumed(folder: Path, stored: Mapping[str, Any], asked: Mapping[str, Any], plan: Plan) -> Plan:
    """The plan, with the stored choices wherever none was made."""
    if differs := manifest.difference(stored, asked):
        raise _refusal(folder, differs)
    if "seed" in plan.given and plan.seed != stored["seed"]:
        raise _refusal(
            folder,
            later("trials of seed {seed}, not {other}", seed=stored["seed"], other=plan.seed),
        )
    if not plan.given & {"trials", "precision"}:
        plan = replace(plan, trials=stored["trials"], precision=stored["precision"])
    # A cell may have passed the stage at which a wider precision would have stopped it.
    if plan.precision and plan.precision > (stored["precision"] or 0):
        was = (
            later("of precision {precision}", precision=format(stored["precision"], "g"))
            if stored["precision"]
            else later("with no precision")
        )
        raise _refusal(
            folder,
            later(
                "a run {was}, which --precision {precision} cannot extend",
                was=was,
                precision=format(plan.precision, "g"),
            ),
        )
    return replace(plan, seed=stored["seed"])


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(later("{folder} is a file; give --out a folder.", folder=folder), "out")
    # The system lets go of this lock when its process dies, so a crash leaves none to remove.
    lock = FileLock(folder / layout.LOCK, blocking=False)
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try_writing_in(folder)  # on Windows, the lock would take a refusal for another writer
        if not (folder / layout.LOCK).exists():
            _found(folder)  # before a lock file is left among someone else's
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                later(
                    "another sim is writing to {folder}; wait for it, or choose another --out.",
                    folder=folder,
                ),
                "out",
            ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def opened(folder: Path, asked: Mapping[str, Any], plan: Plan) -> Iterator[Plan]:
    """Take a folder for the question in a manifest. The plan that comes back has its journal."""
    with _locked(folder):
        stored = _found(folder)
        try:
            plan = _resumed(folder, stored, asked, plan) if stored else plan
            choices = {"seed": plan.seed, "trials": plan.trials, "precision": plan.precision}
            wanted = {**asked, **choices, "id": manifest.identity({**asked, **choices})}
            changed = not stored or any(stored[name] != choices[name] for name in choices)
            fewer = stored is not None and plan.trials < stored["trials"]
            owner = stored["id"] if stored else wanted["id"]
        except (KeyError, TypeError):
            raise layout.damaged(folder / layout.MANIFEST) from None
        journal = Journal(folder, owner)
        if fewer and journal.most_trials() > plan.trials:
            raise InputError(
                later(
                    "{folder} already holds {most:,} trials of a cell; ask for as many or more, "
                    "or see them with `sim show`.",
                    folder=folder,
                    most=journal.most_trials(),
                ),
                "trials",
            )
        if changed:
            with _writing(folder):
                layout.write_document(folder / layout.MANIFEST, wanted | {"id": owner})
        try:
            yield replace(plan, journal=journal)
        except BaseException:
            with suppress(InputError):  # whatever stopped the run is the news
                journal.write(_MOST_PARTS)
            raise
        journal.write(1)
