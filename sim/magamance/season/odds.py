"""The fast model of a battle, as `sim fit` writes it and `battles=odds` reads it."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sim.core.errors import InputError
from sim.core.files import read_text

SHIPPED = "shipped"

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
    missions: dict[str, MissionOdds] = Field(min_length=1)
    losses: dict[str, Annotated[dict[str, UnitLosses], Field(min_length=1)]] = Field(min_length=1)


@lru_cache(maxsize=4)
def _parse(text: str) -> Odds:
    return Odds.model_validate(tomllib.loads(text))


def load(name: str) -> Odds:
    path = Path(__file__).parents[1] / "data" / "odds.toml" if name == SHIPPED else Path(name)
    try:
        return _parse(read_text(path))
    except InputError as error:
        raise InputError(str(error), "odds") from None
    except (tomllib.TOMLDecodeError, ValidationError, RecursionError):
        raise InputError(
            f"{path} holds no odds; make it with `sim fit magamance --out FILE`.", "odds"
        ) from None
