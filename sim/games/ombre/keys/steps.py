"""Actions as a designer writes them: alone, in a plan, or as already done."""

import re
from functools import lru_cache, partial
from typing import Annotated, Any, NamedTuple

from pydantic import PlainValidator

from sim.core.errors import InputError, shown
from sim.core.experiments.settings import Legal
from sim.core.language import later, names
from sim.games.ombre.keys.rules import MAX_STEPS, OmbreMove

RETRY, FAILED = "retry", "failed"


class Action(NamedTuple):
    move: OmbreMove
    hex: int

    def __str__(self) -> str:
        return f"{self.move} {self.hex}" if self.move else "pass"

    @classmethod
    def parse(cls, text: object) -> "Action":
        words = names.fold(text) if isinstance(text, str) else ""
        match = re.fullmatch(r"(?:build_)?(\D+?)(?:_on)?(?:_hex)?_?([0-9]{1,4})?", words)
        move = OmbreMove.parse(match[1]) if match else None
        if match is None or move is None or bool(move) != bool(match[2]):
            raise ValueError(
                later('expected "conquer 9", "city 1" or "pass", not {text}.', text=shown(text))
            )
        return cls(move, int(match[2] or 0))


class Step(NamedTuple):
    action: Action
    mark: str = ""  # on a conquest: RETRY in a plan, FAILED in what is done

    def __str__(self) -> str:
        return f"{self.action} {self.mark}".strip()


def _step(text: str, marks: tuple[str, ...]) -> Step:
    marked = re.fullmatch(r"(.*[0-9])\s+(\D+)", text)
    if not marked:
        return Step(Action.parse(text))
    step = Step(Action.parse(marked[1]), names.resolve(marked[2], marks))
    if step.action.move != OmbreMove.CONQUER:
        raise ValueError(later("{text} needs no roll; drop its last word.", text=shown(text)))
    return step


@lru_cache(maxsize=1024)
def read(text: str, marks: tuple[str, ...] = (RETRY, FAILED)) -> tuple[Step, ...]:
    return tuple(_step(part.strip(), marks) for part in re.split(r"[;,\n]", text) if part.strip())


def _setting(mark: str, value: Any) -> str:
    if isinstance(value, list | tuple) and all(isinstance(own, str) for own in value):
        value = ";".join(value)
    if not isinstance(value, str):
        raise ValueError(
            later(
                'expected actions, as in "conquer 9 {mark}; bunker 1", not {value}.',
                mark=mark,
                value=shown(value),
            )
        )
    steps = read(value, (mark,))
    if len(steps) > MAX_STEPS:
        raise ValueError(
            later("has {count:,} actions; keep to {most}.", count=len(steps), most=MAX_STEPS)
        )
    return "; ".join(map(str, steps))


Planned = Annotated[
    str, PlainValidator(partial(_setting, RETRY)), Legal("actions, as in conquer 9 retry; bunker 1")
]
Done = Annotated[
    str, PlainValidator(partial(_setting, FAILED)), Legal("actions, as in conquer 9 failed; city 1")
]


def check_hexes(text: str, hexes: int, key: str) -> None:
    for step in read(text):
        if step.action.hex >= hexes:
            raise InputError(
                later(
                    "{text} names a hex that does not exist; they go from 0 to {last}.",
                    text=shown(str(step.action)),
                    last=hexes - 1,
                ),
                key,
            )
