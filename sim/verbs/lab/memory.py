"""What the app remembers between two visits: the question, its settings and the pinned answers."""

import os
import secrets
import time
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from sim.core.errors import InputError
from sim.core.experiments.study import Study, open_study
from sim.core.files.text import read_bytes, unwritable, write_text
from sim.core.language import later
from sim.verbs.lab.user_files import free_name

MOST_PINS = 12
_OWN_FOLDER = ".sim"
_Document = TypeVar("_Document", bound=BaseModel)


class Choices(BaseModel):
    """What was chosen for one experiment."""

    study: str = ""  # the file that they start from, if any
    values: dict[str, Any] = {}
    options: dict[str, Any] = {}  # of the verbs

    def applied(self, start: str | Study) -> Study:
        study = open_study(self.study or start)
        if study.sweep:
            study = study.override(study.cells(repeats=True)[0].swept, None)
        return study.override(self.values, None)


class Settings(BaseModel):
    format: Literal[1] = 1
    lang: str | None = Field(default=None, pattern="^(en|fr)$")
    seed: int = Field(default_factory=lambda: secrets.randbelow(10**6), ge=0)
    topic: str = ""  # by its English title
    experiments: dict[str, str] = {}  # the last one chosen under each topic
    choices: dict[str, Choices] = {}  # by experiment


class Pin(BaseModel):
    format: Literal[1] = 1
    topic: str
    experiment: str
    choices: Choices
    cards: dict[str, str]  # a small page of the answer, in each language


class Memory:
    """Kept in a folder, or without one, for as long as the page lives.

    Each pin is a file, so that two open pages lose none of each other's.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder and folder / _OWN_FOLDER
        self.warnings: list[str] = []
        self.settings = self._read("settings.json", Settings) or Settings()
        files = sorted(self._folder.glob("pin-*.json")) if self._folder else []
        self.pins = {file.name: pin for file in files if (pin := self._read(file.name, Pin))}

    def save(self) -> None:
        self._write("settings.json", self.settings)

    def pin(self, pin: Pin) -> None:
        if len(self.pins) >= MOST_PINS:
            raise InputError(
                later("{most} answers are pinned, which is the most; remove one.", most=MOST_PINS)
            )
        name = f"pin-{time.time_ns()}.json"
        self._write(name, pin)
        self.pins[name] = pin

    def unpin(self, name: str) -> None:
        del self.pins[name]
        if self._folder:
            (self._folder / name).unlink(missing_ok=True)

    def _read(self, name: str, kind: type[_Document]) -> _Document | None:
        if not (self._folder and os.path.isfile(file := self._folder / name)):  # noqa: PTH113 (never raises)
            return None
        try:
            return kind.model_validate_json(read_bytes(file))
        except (ValidationError, InputError):
            kept = file.rename(free_name(file.with_suffix(".unread")))
            self.warnings.append(
                later(
                    "{file} is damaged, or comes from a later version; it was set aside as {kept}.",
                    file=Path(_OWN_FOLDER, name),
                    kept=kept.name,
                )
            )
            return None

    def _write(self, name: str, document: BaseModel) -> None:
        if self._folder:
            try:
                self._folder.mkdir(exist_ok=True)
            except OSError as error:
                raise unwritable(self._folder, error) from None
            write_text(self._folder / name, document.model_dump_json(indent=1))
