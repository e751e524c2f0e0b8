"""Reading the numbers of a profile: "4", "3+/4++", "4(5)", "D6"."""

import re

from pydantic.fields import FieldInfo

from sim.core.errors import shown
from sim.core.experiments.keys import Key
from sim.core.files.sheets import is_dash, is_nothing, read_number
from sim.core.language import later
from sim.games.magamance.files.drafts import Line
from sim.games.magamance.files.notes import Notes
from sim.games.magamance.ids import NO_SAVE

# As a profile prints them.
TITLES = {
    "ws": later("profile::WS"),
    "bs": later("profile::BS"),
    "s": later("profile::S"),
    "t": later("profile::T"),
    "w": later("profile::W"),
    "i": later("profile::I"),
    "a": later("profile::A"),
    "ld": later("profile::Ld"),
    "save": later("profile::Save"),
    "invulnerable": later("profile::Inv."),
    "front": later("profile::Front"),
    "side": later("profile::Side"),
    "rear": later("profile::Rear"),
    "capacity": later("profile::Capacity"),
    "range": later("profile::Range"),
    "ap": later("profile::AP"),
    "type": later("profile::Type"),
    "shots": later("profile::Shots"),
}

_DICE = re.compile(r"(\d?)d([36])(?: ?\+ ?(\d))?", re.IGNORECASE)
_RAISED = re.compile(r"\d{1,2} ?\((\d{1,2})\)|(\d{1,2}) ?\+ ?(\d)")
_SEVERAL = re.compile(r"(\d{1,2})\*? ?/ ?[-\d/ *]+")
_SAVE = re.compile(r"\+?([0-7])(?:[.,]0+)? ?(\+*) ?(\*|inv[a-zé.]*)?", re.IGNORECASE)


def assume(line: Line, column: str, value: object, notes: Notes, cause: object = "") -> None:
    """A value is missing or cannot be read. With a `cause`, a spreadsheet is refused for it."""
    if line.row and cause:
        raise line.row.error(cause, line.moved.get(column, column))
    owner = line.name
    if line.row:
        owner = later("{name} ({place})", name=owner, place=line.row.where())
    said = {"owner": owner, "title": TITLES[column], "value": value}
    if written := line.text(column):
        notes.warn(
            later(
                "{owner}: {title} {written} cannot be played, so {value} is assumed.",
                written=shown(written),
                **said,
            )
        )
    else:
        notes.warn(later("{owner}: {title} is missing, so {value} is assumed.", **said))


def plain(text: str) -> int:
    """A whole number, which a footnote's star may follow."""
    return int(read_number(text.rstrip("*. "), whole=True))


def rolled(text: str) -> int | None:
    """The average of "2D6+1", the higher figure of "4(5)" and "2+1", or the first of "3/2"."""
    if dice := _DICE.fullmatch(text):
        return int(dice[1] or 1) * (int(dice[2]) + 1) // 2 + int(dice[3] or 0)
    if raised := _RAISED.fullmatch(text):
        return sum(int(part) for part in raised.groups() if part)
    several = _SEVERAL.fullmatch(text)
    return int(several[1]) if several else None


def whole(
    line: Line, column: str, field: FieldInfo, usual: int, notes: Notes, dash: int | None = None
) -> int:
    """A value within its key's limits. `usual` stands for a missing one, and `dash` for "-"."""
    text = line.text(column)
    if dash is not None and (is_dash(text) or text == "0"):
        return dash
    if (value := rolled(text)) is not None:
        notes.played_as(line.name, later("{title} {text}", title=TITLES[column], text=text), value)
    else:
        try:
            value = plain(text)
        except ValueError as error:
            assume(line, column, usual, notes, error if text else later("is empty; fill it in."))
            return usual
    return within(line, column, field, value, notes)


def within(line: Line, column: str, field: FieldInfo, value: float, notes: Notes) -> int:
    key = Key(column, field)
    kept = round(min(max(value, key.bounds[0]), key.bounds[1]))
    if kept != round(value):
        cause = later("must be {legal}, not {value}.", legal=key.legal, value=f"{value:g}")
        assume(line, column, kept, notes, cause)
    return kept


def saves(line: Line, column: str, notes: Notes) -> tuple[int, int]:
    """The armour save and the invulnerable one, of "3+", "3+/4++", "-/4++" or "2+ (5+)"."""
    found, text = [NO_SAVE, NO_SAVE], line.text(column)
    parts = [part.strip(" )") for part in re.split(r"[/(]|(?<=\+),? (?=\d)", text)]
    for place, part in enumerate(parts):
        if is_nothing(part):
            continue
        save = _SAVE.fullmatch(part)
        if not save or save[1] == "1" or place > 1:
            cause = later(
                "expected a save such as 3+, 3+/4++ or -, not {text}; mend it.", text=shown(text)
            )
            assume(line, column, "-" if found[0] == NO_SAVE else f"{found[0]}+", notes, cause)
            break
        special = place or len(save[2]) > 1 or (save[3] or "*") != "*"
        found[bool(special)] = int(save[1]) or NO_SAVE
    return found[0], found[1]
