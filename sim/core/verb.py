"""How a verb is declared, here or by a game, and the options that several verbs take.

A declaration names its code and imports none, so that `sim --help` answers at once.
"""

import pkgutil
from collections.abc import Sequence
from typing import Any, NamedTuple

from sim.core.language import later


class Option(NamedTuple):
    """`--name VALUE` on the command line, `name` in a step, and the function's argument."""

    name: str
    value: str  # what the help writes after it; a switch takes none
    meaning: str
    repeated: bool = False


class Verb(NamedTuple):
    answers: str  # its line in the help
    function: str  # "module:name", which `sim` offers under that name
    options: Sequence[Option] = ()  # besides --lang and --json
    gives: str = ""  # "module:name" of its result's class, if `sim` offers that too
    step: bool = False  # whether a study's report may take it as a step
    # By default, the command line hands the function one study, and prints its result.
    words: str = "EXPERIMENT|study.toml [key=value ...]"
    command: str = ""  # "module:name" of what reads those `words` and prints instead
    passes_on: bool = False  # whether what follows `--` is for another program

    def load(self) -> Any:
        return pkgutil.resolve_name(self.function)


TRIALS = Option("trials", "N", later("trials per cell: 1000000, 1e6 or 1M"))
PRECISION = Option(
    "precision", "P", later("stop each cell once its rates are within ±P; --trials is then a cap")
)
SEED = Option(
    "seed", "S", later("the same seed gives the same figures (default: drawn and printed)")
)
THREADS = Option("threads", "N", later("default: all cores"))
SCHEDULER = Option("scheduler", "ADDRESS", later("play on the Dask cluster at this address"))
PLAYING = (TRIALS, SEED, THREADS, SCHEDULER)
SAMPLING = (TRIALS, PRECISION, SEED, THREADS, SCHEDULER)

METRIC = Option("metric", "METRIC", later("which metric"))
TOLERANCE = Option("tolerance", "T", later("how near to a target counts as reached"))

_EXPORTS = later("NAME.csv, .xlsx or .ods for the rows; NAME.png or .svg for the plot")
OUT = Option("out", "PATH", later("where to write"))
OUT_EXPORT = OUT._replace(meaning=_EXPORTS)
OUT_STORE = OUT._replace(
    meaning=later("{exports}; a folder to store the result, and resume it", exports=_EXPORTS)
)
OUT_PAGE = OUT._replace(
    meaning=later("{exports}; NAME.html for a page; or a folder", exports=_EXPORTS)
)
OUT_BOOK = OUT._replace(
    meaning=later("NAME.html, .md, .xlsx, .ods or .csv for the table; NAME.png; or a folder")
)
OUT_STUDY = OUT._replace(
    meaning=later("{exports}; NAME.toml for the answer, as a study; or a folder", exports=_EXPORTS)
)
