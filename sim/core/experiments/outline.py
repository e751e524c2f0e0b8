"""What a study holds for its report alone: a title, the designer's notes, and steps."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from sim.core.errors import InputError, shown
from sim.core.language import later, names

MAX_STEPS = 50
_STEP = re.compile(r"\s*\[\[\s*steps\s*\]\]", re.IGNORECASE)


class Tuning(NamedTuple):
    """What `tune` notes in the study that it saves."""

    best: Mapping[str, Any]
    target: str  # as --target takes it
    reached: bool


class Outline(NamedTuple):
    """Only `report` reads what is inside a step, so that a faulty one stops no other verb."""

    title: str = ""
    notes: str = ""
    steps: tuple[Mapping[str, Any], ...] = ()
    tuning: Tuning | None = None


def take(table: dict[str, Any], title: str) -> Any:
    """Remove an entry from a study's table, however it is spelled, and give it."""
    found = [typed for typed in table if names.fold(typed) == title]
    if len(found) > 1:
        raise InputError(later("{title} is given twice; keep one.", title=title), title)
    return table.pop(found[0]) if found else None


def take_text(table: dict[str, Any], title: str) -> str:
    text = take(table, title)
    if not isinstance(text, str | None):
        raise InputError(
            later(
                '{title} must be text in "straight quotes", not {text}.',
                title=title,
                text=shown(text),
            ),
            title,
        )
    return text or ""


def take_outline(content: dict[str, Any]) -> Outline:
    steps = take(content, "steps") or []
    listed = isinstance(steps, list) and all(isinstance(step, dict) for step in steps)
    if not listed or take(content, "step") is not None:
        raise InputError(
            later("start each step with a line [[steps]]."), "step" if listed else "steps"
        )
    if len(steps) > MAX_STEPS:
        raise InputError(
            later("a study has {most} steps at most; split it in two.", most=MAX_STEPS), "steps"
        )
    title, notes = take_text(content, "title"), take_text(content, "notes")
    return Outline(title, notes, tuple(steps), _tuning(take(content, "tuning")))


def _tuning(table: Any) -> Tuning | None:
    match table:
        case None:
            return None
        case {"best": dict(best), "target": str(target), "reached": bool(reached), **others}:
            if not others:
                return Tuning(best, target, reached)
    raise InputError(later("tuning is written by `sim tune`; remove it, or tune again."), "tuning")


def step_lines(text: str) -> list[int]:
    """The line at which each step starts."""
    return [number for number, line in enumerate(text.split("\n"), start=1) if _STEP.match(line)]
