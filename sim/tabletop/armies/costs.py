"""A spreadsheet's points, which may be those of a model, of a row or of a whole unit."""

import re
from math import isclose
from typing import NamedTuple

from sim.core.errors import shown
from sim.core.files.sheets import Row, is_a_total, is_dash, read_number
from sim.core.language import later
from sim.tabletop.armies.rows import COSTS, Member, Unit, is_priced, name_of, read_count
from sim.tabletop.armies.sheet import Sheet

_DEAR = 50  # points: the rank and file of a whole army never cost this much each
_CHEAP = 3  # nor does any model cost less
_SQUAD = 3  # models, from which a row is one of rank and file
_TOTAL_FIRST = ("total", "each", "points")


class _Charge(NamedTuple):
    """A member's own row, or one that adds to its cost."""

    row: Row
    member: Member


def price(sheet: Sheet) -> None:
    """Give each member of the army the points of one model. A stock one may be left with none."""
    units = [unit for unit in sheet.units if any(member.count for member in unit.members)]
    whole = {unit: sheet.shares_points and _unit_cost_column(unit) for unit in units}
    by_the_row = sheet.shares_points and _by_the_row(sheet, [u for u in units if not whole[u]])
    for unit in units:
        if column := whole[unit]:
            share = unit.row.read(column, _read) / sum(member.count for member in unit.members)
            for member in unit.members:
                member.points = share
            if column != "total" and not unit.headed:
                said = later("{unit}: its one cost is read as the whole unit's.", unit=unit.name)
                sheet.assumed.append(said)
            continue
        # Beside a cost for each model, a total that other rows lack is the whole unit's.
        totalled = sheet.shares_points and all(row.own("total") for row, _ in _charges(unit))
        for row, member in _charges(unit):
            if row is not member.row and not sheet.shares_points:
                said = later("The points at {place} are left out.", place=row.where())
                sheet.warnings.append(said)
            elif member.count:
                order = _TOTAL_FIRST if totalled else COSTS
                member.points += _each(row, member, order, by_the_row, sheet.shares_points)


def _charges(unit: Unit) -> list[_Charge]:
    return [_Charge(r, m) for m in unit.members for r in m.rows if r is m.row or is_priced(r)]


def _read(text: str) -> float:
    if is_dash(text):
        return 0
    # No cost has three decimals, so 1.200 is refused like 1,200.
    if (points := read_number(text, whole=bool(re.search(r"^\d+\.\d{3}$", text)))) < 0:
        raise ValueError(later("a cost cannot be {text}; mend it.", text=shown(text)))
    return points


def _stated(row: Row, columns: tuple[str, ...] = _TOTAL_FIRST) -> float | None:
    """A figure that is only there to be checked, and so is never refused."""
    try:
        return next((read_number(row.own(c)) for c in columns if row.own(c)), None)
    except ValueError:
        return None


def _each(
    row: Row, member: Member, order: tuple[str, ...], by_the_row: bool, shared: bool
) -> float:
    """What one model costs on this row, or else on the row that gives its profile."""
    for source in (row, *([member.described.row] if member.described else [])):
        column = next(filter(source.own if shared else source.text, order), None)
        if not shared and column and source.repeats(column):
            cause = later("is merged with the row above; give each figure's own cost.")
            raise source.error(cause, column)
        if not column or (not shared and column == "total" and not source.whole(column, 0)):
            continue
        points = source.read(column, _read) if shared else source.whole(column)
        # On a profile's row with no count, a total that can be shared is that of the whole squad.
        usual = member.count if shared and column == "total" else 1
        count = member.count if source is row else source.read("count", read_count, usual) or 1
        among = count if column == "total" or (column == "points" and by_the_row) else 1
        if not shared and points < 1:
            raise source.error(later("a figure costs 1 point at least; mend it."), column)
        if not shared and points % among:
            cause = later(
                "{points} points do not divide among {count} figures; give the cost of one, in a "
                "column Cost.",
                points=points,
                count=among,
            )
            raise source.error(cause, column)
        return points / among
    if not member.described:
        return 0
    blank = row if any(column in row.table.columns for column in COSTS) else member.described.row
    raise blank.missing(next((c for c in COSTS if c in blank.table.columns), "points"))


def _unit_cost_column(unit: Unit) -> str | None:
    """That of the one cost of a unit of several rows, on its heading or on its first row."""
    others = [charge for charge in _charges(unit) if charge.row is not unit.row]
    column = next(filter(unit.row.own, _TOTAL_FIRST), None)
    if not column or not others or any(is_priced(row) for row, _ in others):
        return None
    if column == "total" or unit.headed or others[0].row.repeats(column):
        return column
    priced = all(own.described and is_priced(own.described.row) for _, own in others)
    dear = column == "points" and unit.row.read(column, _read) >= _DEAR
    return column if dear and not priced else None


def _by_the_row(sheet: Sheet, units: list[Unit]) -> bool:
    """Whether a bare Points column holds the cost of a row's models, and not that of one."""
    costs = [
        (row.read("points", _read), member.count)
        for unit in units
        for row, member in _charges(unit)
        if list(filter(row.own, COSTS)) == ["points"]
    ]
    each, whole = sum(cost * count for cost, count in costs), sum(cost for cost, _ in costs)
    totals = [part for part in _parts(sheet) if isinstance(part, Row) and _is_plain(part)]
    stated = _stated(totals[-1]) if totals else None
    # A sum of the column proves nothing, if a model would then cost next to nothing.
    summed = stated == whole and all(cost >= _CHEAP * count for cost, count in costs if cost)
    if each in (whole, stated):
        return False
    if summed or min((cost for cost, count in costs if count >= _SQUAD), default=0) >= _DEAR:
        sheet.warnings.append(
            later("Points are read as the cost of a whole row. If not, title them Points each.")
        )
        return True
    sheet.assumed.append(
        later("Points are read as the cost of one model. If not, title them Total.")
    )
    return False


def _parts(sheet: Sheet) -> list[Unit | Row]:
    return [part for table in sheet.lists for part in sheet.parts[table]]


def _is_plain(total: Row) -> bool:
    """Labelled as a total, and not as that of one unit."""
    return any(map(is_a_total, (total.cells, total.filled, [name_of(total)])))


def check_totals(sheet: Sheet) -> None:
    """Warn of each sum in the file that its priced rows do not give: of a row, a unit or all."""

    def check(row: Row, stated: float | None, *sums: float) -> None:
        if stated and not any(isclose(stated, own, abs_tol=0.01) for own in sums):
            sheet.warnings.append(
                later(
                    "At {place}, the file gives a total of {stated:,g} points for what costs "
                    "{points:,g}.",
                    place=row.where(),
                    stated=stated,
                    points=sums[0],
                )
            )

    parts, army = _parts(sheet), sum(unit.points for unit in sheet.units)
    above = since_a_total = so_far = 0.0
    for part in parts:
        if isinstance(part, Unit):
            above = part.points
            since_a_total, so_far = since_a_total + above, so_far + above
            check(part.row, _stated(part.row) if part.headed else None, above)
            for member in part.members:
                each = _stated(member.row, ("each", "points"))
                if each and member.count:
                    # The total of a unit may stand on one of its rows.
                    of_the_unit = [above] * (len(part.members) + len(member.rows) > 2)
                    total = _stated(member.row, ("total",))
                    check(member.row, total, each * member.count, *of_the_unit)
        elif part is parts[-1] and _is_plain(part):
            check(part, _stated(part), army, since_a_total)
        else:
            check(part, _stated(part), since_a_total, above, so_far, army)
            since_a_total = 0
    _check_counts(sheet)


def _check_counts(sheet: Sheet) -> None:
    """A row of bare figures is taken for a sum, but may be a model whose name was forgotten."""
    sizes = {unit: sum(member.count for member in unit.members) for unit in sheet.units}
    above, since_a_total, so_far, army = 0, 0, 0, sum(sizes.values())
    for part in _parts(sheet):
        if isinstance(part, Unit):
            above = sizes[part]
            since_a_total, so_far = since_a_total + above, so_far + above
            continue
        stated = _stated(part, ("count",))
        unlabelled = not any(cell[0].isalpha() for cell in part.cells if cell)
        if stated and unlabelled and stated not in (above, since_a_total, so_far, army):
            said = later("The row at {place} has no name, so it is left out.", place=part.where())
            sheet.warnings.append(said)
        since_a_total = 0
