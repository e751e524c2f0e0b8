"""What an army's spreadsheet holds in any game: its common columns, and units made of rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from sim.core.errors import shown
from sim.core.files.sheets import NOTES, Row, Table, is_dash, read_number
from sim.core.language import later

_COLUMNS = NOTES | {
    "unit": "Units, Squad, Unit name, Unité, Unités, Escouade, Nom de l'unité",
    "model": "Figure, Profile, Model name, Figurine, Profil, Modèle, Nom de la figurine",
    "models": "Figs, Figurines",  # their number, or their kind
    "name": "Nom",
    "count": "Number, Number of models, Quantity, Qty, Nombre, Nb, Nbr, Nbre, Nb fig, Effectif, "
    "Effectifs, Quantité, Qté, Nb figurines, Nb de figurines, Nombre de figurines",
    "points": "Pts, Cost, Price, Coût, Coût en points, Prix, Valeur",
    "each": "Points each, Cost each, Cost per figure, Cost per model, Points per model, PPM, "
    "Pts per model, Points/model, Pts/model, Points par figurine, Pts par figurine, Pts/fig, "
    "Points/fig, Points/figurine, Pts/figurine, Coût par figurine, Coût/figurine, Coût/fig, "
    "Coût unitaire, Prix unitaire",
    "total": "Total cost, Total points, Total pts, Subtotal, Coût total, Points total, "
    "Points totaux, Pts total, Sous-total",
}
NAMES = ("model", "name", "unit")
COSTS = ("each", "points", "total")


@dataclass(eq=False)
class Member:
    """One kind of model in one unit."""

    name: str
    rows: list[Row]  # its own, then those that only give it more weapons or rules
    described: "Member | None" = None  # itself, or the one of its name that gives the profile
    points: float = 0  # of one model

    @property
    def row(self) -> Row:
        return self.rows[0]

    @cached_property
    def count(self) -> int:
        count = self.row.read("count", read_count) if "count" in self.row.table.columns else 1
        if count > 1 and self.row.repeats("count"):
            raise self.row.error(
                later("is merged with the row above; count each kind apart."), "count"
            )
        return count


@dataclass(eq=False)
class Unit:
    name: str
    row: Row  # a heading, or that of its first member
    section: str  # the last heading above that names a part of the army, such as Troops
    members: list[Member] = field(default_factory=list)

    @property
    def headed(self) -> bool:
        return not self.members or self.members[0].row is not self.row

    @property
    def points(self) -> float:
        return sum(member.points * member.count for member in self.members)


def with_common_columns(own: Mapping[str, str]) -> dict[str, str]:
    """The titles of every column, given those that are a game's own."""
    return {c: f"{_COLUMNS.get(c, '')},{own.get(c, '')}" for c in (*_COLUMNS, *own)}


def name_column(table: Table) -> str:
    """The column that names models, if any."""
    return next((column for column in NAMES if column in table.columns), "")


def name_of(row: Row) -> str:
    return next(filter(None, map(row.text, NAMES)), "")


def unit_title(row: Row) -> str:
    """The unit that a row names. Where no other column names models, each row is a unit."""
    return row.own("unit") if name_column(row.table) != "unit" else ""


def is_priced(row: Row) -> bool:
    return any(map(row.own, COSTS))


def read_count(text: str) -> int:
    count = 0 if is_dash(text) else read_number(text.strip("xX× ") or text, whole=True)
    if count < 0:
        raise ValueError(later("expected a count, not {text}; mend it.", text=shown(text)))
    return int(count)
