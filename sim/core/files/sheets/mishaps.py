"""What a spreadsheet makes of what is typed: 1-6 becomes a date, and +2/0/-3 a formula."""

import re

from sim.core.errors import shown
from sim.core.language import later

_MONTHS = (
    "jan(?:v|vier|uary)? f[ée][bv](?:r|rier|ruary)? mar(?:s|ch)? a[pv]r(?:il)? ma[iy] juin|june? "
    "juil(?:l|let)?|july? ao[uû]t?|aug(?:ust)? sep(?:t|tembre|tember)? oct(?:obre|ober)? "
    "nov(?:embre|ember)? d[ée]c(?:embre|ember)?"
)
_MONTH = "(?:" + "|".join(f"({month})" for month in _MONTHS.split()) + r")\b\.?"
_WEEKDAY = r"(?:(?:lun|mar|mer|jeu|ven|sam|dim|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )?"
_TIME = r"(?:[ t]\d\d?:\d\d(?::\d\d)?)?"
_IN_FIGURES = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
_PADDED = r"(?=0|../0)\d\d/\d\d(?:/\d\d)?"  # nobody types 2/1 as 02/01
_IN_WORDS = rf"\d+(?:er)?[- ]{_MONTH}(?:[- ]\d+)?|{_MONTH}(?:-\d+| \d\d?,? \d{{4}})"
_SURELY_A_DATE = re.compile(rf"{_WEEKDAY}(?:{_IN_FIGURES}|{_PADDED}|{_IN_WORDS}){_TIME}", re.I)
_MAYBE_A_DATE = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d?")
_TAKEN_FOR_A_DATE = re.compile(r"\d{1,4} ?[-/:] ?\d{1,4}(?: ?[-/:] ?\d{1,4})?")
_DAY_COUNT = re.compile(r"(?:3[6-9]|4\d)\d{3}")  # a date from 1998 to 2036, once it is unformatted
_ERROR = re.compile(
    r"#(?:N/A|N/D|(?:DIV/0|REF|NAME|NOM|NUM|NOMBRE|NULL?|VALUE|VALEUR|SPILL|PROPAGATION|CALC) ?[!?]"
    r"|#{3,})|Err ?: ?\d{3}",
    re.IGNORECASE,
)
_REFERS = re.compile(r"[A-Z]\$?\d|[A-Z]\(|[!\[#]", re.IGNORECASE)
_PART = r"(?:[-+]?\d{1,2}(?:\(x\d\))?|[-+]?x)"
_NOTATION = re.compile(rf"{_PART}(?:/{_PART})+|[-+]?\d{{1,2}}\(x\d\)")


def is_error(text: str) -> bool:
    """As a spreadsheet shows one, in English or French."""
    return bool(_ERROR.fullmatch(text))


def is_day_count(text: str) -> bool:
    return bool(_DAY_COUNT.fullmatch(text))


def is_date(text: str) -> bool:
    """With its year in full, its month in words or a leading 0, as no rule is ever written."""
    return bool(_SURELY_A_DATE.fullmatch(text))


def becomes_a_date(text: str) -> bool:
    """Or a time, when a spreadsheet opens a CSV file that holds it."""
    return bool(_TAKEN_FOR_A_DATE.fullmatch(text))


def date_parts(text: str) -> list[int]:
    """The two or three numbers of what may be a date, with the year last. Otherwise none."""
    if not is_date(text) and not _MAYBE_A_DATE.fullmatch(text):
        return []
    plain = re.sub(r"([^\W\d]+\.?) (\d\d?),? (?=\d{4})", r"\2 \1 ", text.lower())  # May 3, 2026
    plain = re.sub(rf"^{_WEEKDAY}(?=\d)", "", plain)  # "mar." is Tuesday too
    plain = re.sub(_MONTH, lambda month: str(month.lastindex), plain)
    parts = [int(part) for part in re.findall(r"\d{1,4}", plain)[:3]]
    return parts[::-1] if parts[0] > 999 else parts


def is_mere_text(formula: str) -> bool:
    """It calls no function and refers to no cell, so it was most likely never meant as one."""
    return not _REFERS.search(formula)


def notation(formula: str) -> str:
    """Such as +2/0/-3 or +3(x2), if that is what was typed. Excel makes +3*(X2) of the latter."""
    typed = re.sub(r"\[\.|\]|\*(?=\()| ", "", formula.lower())
    return typed if _NOTATION.fullmatch(typed) else ""


def mishap(text: str) -> str | None:
    """What a spreadsheet did to a cell that cannot be read, and how to stop it."""
    if is_error(text):
        return later(
            "holds the spreadsheet's error {text}; mend its formula. If you typed text that starts "
            "with + or -, format the cell as text and type it again.",
            text=shown(text),
        )
    if is_date(text) or is_day_count(text):
        return later(
            "a spreadsheet made a date of it ({text}); format the cell as text, and type it again.",
            text=shown(text),
        )
    if text.startswith("=") and text[1:]:
        return later(
            "the formula {text} has no saved result; open the file in a spreadsheet, and save it.",
            text=shown(text),
        )
    return None
