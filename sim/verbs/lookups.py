"""The verbs that play nothing: they read a stored result, an army, the experiments or the keys."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import catalogue
from sim.core.experiments.provenance import key_rows
from sim.core.experiments.study import Study, Subject, open_study
from sim.core.language import later, translated
from sim.core.language.names import fold
from sim.reporting.answering import (
    File,
    takes_lang,
)
from sim.reporting.results.army import Army
from sim.reporting.results.result import Result
from sim.reporting.results.stored import Stored
from sim.reporting.text import terms

if TYPE_CHECKING:
    import pandas as pd


def load(folder: File, *, lang: str | None = None) -> Result | Stored:
    """The result that a verb's `out` stored in a folder, even one that was interrupted.

    That of `run` or `exact` is a `Result`. Another verb's has the same `summary`, `to_dict`, `plot`
    and `save`, and prints as it did then.
    """
    if not isinstance(folder, str | os.PathLike):
        raise InputError(
            later("expected the folder of a stored result, not {folder}.", folder=shown(folder))
        )
    from sim.core.store import loading

    found = loading.load(Path(os.path.expanduser(folder)))  # noqa: PTH111 (never raises)
    names = found.document.get("names", {}) if isinstance(found, loading.Kept) else {}
    with language.speaking(lang), language.naming(names):
        return Stored(found) if isinstance(found, loading.Kept) else Result(found)


def army(file: str | os.PathLike[str], *, lang: str | None = None) -> Army:
    """What was read from an army list: a roster or a spreadsheet, for any game."""
    if not isinstance(file, str | os.PathLike):
        raise InputError(later("army takes the name of a file, not {file}.", file=shown(file)))
    name = os.fsdecode(file)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (takes any text without raising)
    with language.speaking(lang):
        return Army(name, catalogue.army_reader(path)(path))


def list(*, lang: str | None = None) -> pd.DataFrame:
    """The experiments: `experiment`, `game`, and what one `trial` is."""
    import pandas as pd

    with language.speaking(lang):
        return pd.DataFrame(row | {"trial": translated(row["trial"])} for row in catalogue.rows())


@takes_lang
def rules(
    experiment: Subject, *, about: str | None = None, lang: str | None = None
) -> pd.DataFrame:
    """Every `key` of an experiment, with its `value`, `meaning`, `origin` and `legal` values.

    A stand-in or a ruling also has its `plausible` values, if it has any, and `why`. `about` keeps
    the keys whose name or meaning has all its words.
    """
    import pandas as pd

    return pd.DataFrame(map(terms.described, keys_about(open_study(experiment), about)))


def keys_about(study: Study, about: str | None) -> Sequence[dict[str, Any]]:
    rows = key_rows(study.cells()[0].experiment, study.ranges)
    if about is None:
        return rows
    words = [fold(word) for word in str(about).split()]
    texts = (fold(f"{row['key']} {row['meaning']} {translated(row['meaning'])}") for row in rows)
    found = [row for row, text in zip(rows, texts, strict=True) if all(w in text for w in words)]
    if not found:
        raise InputError(later("no key is about {words}; try another word.", words=shown(about)))
    return found
