"""A Monte Carlo balance simulator for three French wargame supplements.

    >>> import sim
    >>> sim.run(sim.Survival(environment="jungle", level=15), trials=10_000_000).summary()

The names that `dir(sim)` lists are the public interface. Every submodule is private. Names load on
first use, so `import sim` costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

from sim.core import catalogue as _catalogue
from sim.core.errors import InputError as InputError
from sim.core.version import __version__ as __version__

if TYPE_CHECKING:
    from sim.balance import check as check
    from sim.balance import compare as compare
    from sim.balance import curve as curve
    from sim.balance import price as price
    from sim.balance import sensitivity as sensitivity
    from sim.balance import tune as tune
    from sim.magamance.battle.experiment import Mission as Mission
    from sim.magamance.season.experiment import Magamance as Magamance
    from sim.ombre.campaign import Ombre as Ombre
    from sim.ombre.conquest import Conquest as Conquest
    from sim.ombre.rules import OmbreMove as OmbreMove
    from sim.procedures.declare import procedure as procedure
    from sim.reporting.advice import Advice as Advice
    from sim.reporting.agreement import Agreement as Agreement
    from sim.reporting.army import Army as Army
    from sim.reporting.comparison import Comparison as Comparison
    from sim.reporting.curve import Curve as Curve
    from sim.reporting.prices import Prices as Prices
    from sim.reporting.ranking import Ranking as Ranking
    from sim.reporting.replay import Replay as Replay
    from sim.reporting.result import Result as Result
    from sim.reporting.sensitivity import Sensitivity as Sensitivity
    from sim.reporting.tuning import Tuning as Tuning
    from sim.starters.templates import new as new
    from sim.verbs import advise as advise
    from sim.verbs import army as army
    from sim.verbs import exact as exact
    from sim.verbs import fit as fit
    from sim.verbs import list as list
    from sim.verbs import load as load
    from sim.verbs import rank as rank
    from sim.verbs import replay as replay
    from sim.verbs import rules as rules
    from sim.verbs import run as run
    from sim.warzone.battle.experiment import Warzone as Warzone
    from sim.warzone.fieldworks.breach import Breach as Breach
    from sim.warzone.fieldworks.mine import Mine as Mine
    from sim.warzone.hazard import Hazard as Hazard
    from sim.warzone.march import March as March
    from sim.warzone.survival import Survival as Survival
    from sim.workshop.verbs import explore as explore
    from sim.workshop.verbs import report as report

_HOMES = {
    **dict.fromkeys(("run", "exact", "replay", "list", "rules"), "sim.verbs"),
    **dict.fromkeys(("report", "explore"), "sim.workshop.verbs"),
    **dict.fromkeys(("rank", "advise", "fit", "army", "load"), "sim.verbs"),
    **dict.fromkeys(("compare", "tune", "curve", "sensitivity"), "sim.balance"),
    **dict.fromkeys(("price", "check"), "sim.balance"),
    "new": "sim.starters.templates",
    "procedure": "sim.procedures.declare",
    "Comparison": "sim.reporting.comparison",
    "Curve": "sim.reporting.curve",
    "Prices": "sim.reporting.prices",
    "Tuning": "sim.reporting.tuning",
    "Sensitivity": "sim.reporting.sensitivity",
    "Agreement": "sim.reporting.agreement",
    "Ranking": "sim.reporting.ranking",
    "Army": "sim.reporting.army",
    "Advice": "sim.reporting.advice",
    "OmbreMove": "sim.ombre.rules",
    "Result": "sim.reporting.result",
    "Replay": "sim.reporting.replay",
    **{name.title(): entry.module for name, entry in _catalogue.entries().items()},
}

# Without `list`, so that `from sim import *` leaves the built-in alone.
__all__ = ["InputError", *(name for name in _HOMES if name != "list")]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> Any:
    return ["InputError", "__version__", *_HOMES]
