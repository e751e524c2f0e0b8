"""The fast model of a battle, as `sim fit` writes it and `battles=odds` reads it."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PlainValidator

from sim.core.errors import InputError
from sim.core.experiments.file_keys import Loaded, id_or_file
from sim.core.files.text import read_text
from sim.core.language import later

SHIPPED = "shipped"
FORMAT = 2

Chance = Annotated[float, Field(ge=0, le=1)]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class MissionOdds(_Part):
    draw: float = Field(ge=0)  # its weight against 1 for each side's win, between equals
    slope: float  # log-odds for each 100% of lead in army points
    edges: dict[str, dict[str, float]]  # the attacker's log-odds, by its army, then the defender's


class UnitLosses(_Part):
    """After a win, a draw and a defeat."""

    wiped_out: tuple[Chance, Chance, Chance]
    hurt: tuple[Chance, Chance, Chance]  # mauled or worse


class Odds(_Part):
    format: int = 1
    missions: dict[str, MissionOdds] = Field(min_length=1)
    losses: dict[str, Annotated[dict[str, UnitLosses], Field(min_length=1)]] = Field(min_length=1)

    def namesakes(self, armies: Iterable[str]) -> dict[str, str]:
        """For each army from a file that only format 1 knows, its name there.

        Such a name ends with a digest of what was played. Files are read otherwise now, so the
        digest differs even if the file is the same.
        """
        files = {name.rpartition(" (")[0]: name for name in self.losses if name.endswith(")")}
        unknown = [army for army in armies if self.format < FORMAT and army not in self.losses]
        return {
            army: files[file] for army in unknown if (file := army.rpartition(" (")[0]) in files
        }

    def among(self, mission: str, armies: Sequence[str]) -> tuple[MissionOdds, list[list[float]]]:
        """With its edges for these armies. What was not fitted is even, and of average slope."""
        known = self.missions.values()
        own = self.missions.get(mission) or MissionOdds(
            draw=fmean(m.draw for m in known), slope=fmean(m.slope for m in known), edges={}
        )
        named = [self.namesakes([army]).get(army, army) for army in armies]
        return own, [[own.edges.get(one, {}).get(other, 0.0) for other in named] for one in named]


def _read(path: Path) -> Odds:
    text = read_text(path).replace("\u00a0", " ")
    try:
        return Odds.model_validate(tomllib.loads(text))
    except (ValueError, RecursionError):
        raise InputError(
            later("{path} holds no odds; make it with `sim fit magamance --out FILE`.", path=path)
        ) from None


_from_file = id_or_file(_read)


def _setting(value: object) -> str:
    """Any name but that of the shipped odds is a file's."""
    if value == SHIPPED:
        return SHIPPED
    return _from_file(Path(value) if type(value) is str else value)


OddsName = Annotated[str, PlainValidator(_setting)]


@cache
def _shipped() -> Odds:
    return _read(Path(__file__).parents[1] / "data" / "odds.toml")


def load(name: OddsName) -> Odds:
    return name.content if isinstance(name, Loaded) else _shipped()
