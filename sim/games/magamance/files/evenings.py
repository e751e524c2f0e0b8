"""The order of a club's evenings, which its sheet names by number, by date or in words."""

import re
from collections.abc import Mapping
from itertools import pairwise

from sim.core.errors import shown
from sim.core.files.sheets import Row, date_parts
from sim.core.language import later, names
from sim.games.magamance.keys.league import MAX_EVENINGS

_NUMBERED = re.compile(
    r"(?:[^\W\d]+\.? ?)?(?:# ?|n° ?)?(\d{1,4})(?:[.,]0+)?(?:e|er|re|ère|ème)?(?: \(.*\))?", re.I
)
_DAY_OR_MONTH_FIRST = re.compile(r"(?<!\d)\d\d?[-/.]\d\d?[-/.]\d")
_LONGEST_BREAK = 10  # evenings with no game
_LONGEST_SEASON = 3  # years

_Day = tuple[int, int, int]  # year, month, day


def numbered(rows: Mapping[str, Row], warnings: list[str]) -> dict[str, int]:
    """Each label's number: its own, or its place by date, or else its place in the file.

    `rows` holds the first row of each label, in the file's order.
    """
    dates = {label: date_parts(label) for label in rows}
    typed = {own: found for own in rows if not dates[own] and (found := _NUMBERED.fullmatch(own))}
    if len(typed) == len(rows):
        numbers = {label: int(found[1]) for label, found in typed.items()}
        from_0 = 0 in numbers.values()
        numbers = {label: number + from_0 for label, number in numbers.items()}
        for earlier, label in pairwise(sorted(numbers, key=numbers.__getitem__)):
            if (skipped := numbers[label] - numbers[earlier] - 1) > _LONGEST_BREAK:
                said = {"n": skipped, "text": shown(label), "place": rows[label].where()}
                warnings.append(
                    later("{n} evenings have no game before {text}, at {place}; check it.", **said)
                )
    elif all(len(date) == 3 for date in dates.values()):
        days = _days(dates, rows, warnings)
        places = {day: place for place, day in enumerate(sorted({*days.values()}), start=1)}
        numbers = {label: places[day] for label, day in days.items()}
    else:
        order = {own: n for n, own in enumerate(dict.fromkeys(map(names.fold, rows)), start=1)}
        numbers = {label: order[names.fold(label)] for label in rows}
        neither = (own for own in rows if own not in typed and len(dates[own]) < 3)
        odd = next(neither, None) or next(iter(typed))
        warnings += [
            later(
                "Evenings are played in the order of the file, since they are not all numbers, or "
                "all dates with a year: see {text} at {place}.",
                text=shown(odd),
                place=rows[odd].where(),
            )
        ] * (len(order) > 1)
    for label, number in numbers.items():
        if number > MAX_EVENINGS:
            cause = later(
                "past the limit of {most} evenings; count them from 1.", most=MAX_EVENINGS
            )
            raise rows[label].error(cause, "evening")
    return numbers


def _days(
    dates: Mapping[str, list[int]], rows: Mapping[str, Row], warnings: list[str]
) -> dict[str, _Day]:
    """The day comes first, unless it cannot, or only the month first puts the file in order."""
    french = {label: (y % 100, m, d) for label, (d, m, y) in dates.items()}
    american = {
        label: (y, d, m) if _DAY_OR_MONTH_FIRST.search(label) else (y, m, d)
        for label, (y, m, d) in french.items()
    }
    possible = [own for own in (french, american) if all(m <= 12 for _, m, _ in own.values())]
    rising = [own for own in possible if [*own.values()] == sorted(own.values())]
    days = (rising or possible or [french])[0]
    if days is not french and len(possible) > 1:
        warnings.append(later("Dates are read with the month first, which puts them in order."))
    newest_first = [*days.values()] == sorted(days.values(), reverse=True)
    for above, label in pairwise(days):
        astray = days[label] < days[above] and not newest_first
        if astray or abs(days[label][0] - days[above][0]) > _LONGEST_SEASON:
            said = {"text": shown(label), "place": rows[label].where(), "above": shown(above)}
            warnings.append(
                later(
                    "At {place}, {text} follows {above}. Evenings are played by date; check both.",
                    **said,
                )
            )
            break
    return days
