"""A Monte Carlo balance simulator for three French wargame supplements.

    >>> import sim
    >>> sim.run(sim.Survival(environment="jungle", level=15), trials=10_000_000).summary()

The names that `dir(sim)` lists are the public interface. Every submodule is private but
`sim.kit`. Names load on first use, so `import sim` costs nothing.
"""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from sim.aliases import Finder as _Finder
from sim.core.errors import InputError as InputError
from sim.core.experiments import catalogue as _catalogue
from sim.core.version import __version__ as __version__
from sim.verbs.table import VERBS as _VERBS

if TYPE_CHECKING:  # for editors and type checkers, which cannot follow `__getattr__`
    from sim.games.magamance.experiments.clash import Clash as Clash
    from sim.games.magamance.experiments.mission import Mission as Mission
    from sim.games.magamance.season.experiment import Magamance as Magamance
    from sim.games.magamance.tools.card_result import Card as Card
    from sim.games.magamance.tools.card_verb import card as card
    from sim.games.magamance.tools.fit_verb import fit as fit
    from sim.games.ombre.experiments.campaign import Ombre as Ombre
    from sim.games.ombre.experiments.conquest import Conquest as Conquest
    from sim.games.ombre.keys.rules import OmbreMove as OmbreMove
    from sim.games.warzone.experiments.battle.experiment import Warzone as Warzone
    from sim.games.warzone.experiments.breach import Breach as Breach
    from sim.games.warzone.experiments.hazard import Hazard as Hazard
    from sim.games.warzone.experiments.march import March as March
    from sim.games.warzone.experiments.mine import Mine as Mine
    from sim.games.warzone.experiments.skirmish import Skirmish as Skirmish
    from sim.games.warzone.experiments.survival import Survival as Survival
    from sim.games.warzone.tools.curve_result import Curve as Curve
    from sim.games.warzone.tools.curve_verb import curve as curve
    from sim.games.warzone.tools.steps_verb import Steps as Steps
    from sim.games.warzone.tools.steps_verb import steps as steps
    from sim.procedures.declare import procedure as procedure
    from sim.reporting.results.advice import Advice as Advice
    from sim.reporting.results.agreement import Agreement as Agreement
    from sim.reporting.results.army import Army as Army
    from sim.reporting.results.comparison import Comparison as Comparison
    from sim.reporting.results.errata import Errata as Errata
    from sim.reporting.results.prices import Prices as Prices
    from sim.reporting.results.ranking import Ranking as Ranking
    from sim.reporting.results.replay import Replay as Replay
    from sim.reporting.results.result import Result as Result
    from sim.reporting.results.sensitivity import Sensitivity as Sensitivity
    from sim.reporting.results.tuning import Tuning as Tuning
    from sim.reporting.results.verdict import Verdict as Verdict
    from sim.verbs.check import check as check
    from sim.verbs.compare import compare as compare
    from sim.verbs.errata import errata as errata
    from sim.verbs.lookups import army as army
    from sim.verbs.lookups import list as list
    from sim.verbs.lookups import load as load
    from sim.verbs.lookups import rules as rules
    from sim.verbs.pages import app as app
    from sim.verbs.pages import explore as explore
    from sim.verbs.pages import report as report
    from sim.verbs.price import price as price
    from sim.verbs.run import exact as exact
    from sim.verbs.run import replay as replay
    from sim.verbs.run import run as run
    from sim.verbs.sensitivity import sensitivity as sensitivity
    from sim.verbs.starters.templates import new as new
    from sim.verbs.strategies import advise as advise
    from sim.verbs.strategies import rank as rank
    from sim.verbs.tune import tune as tune
    from sim.verbs.verdict import verdict as verdict

sys.meta_path.append(_Finder())

_DECLARED = [own for verb in _VERBS.values() for own in (verb.function, verb.gives) if own]
_HOMES = {
    **{name: module for module, name in (own.split(":") for own in _DECLARED)},
    "procedure": "sim.procedures.declare",
    **_catalogue.exports(),
}

# Without `list`, so that `from sim import *` leaves the built-in alone.
__all__ = ["InputError", *(name for name in _HOMES if name != "list")]


def __getattr__(name: str) -> Any:
    if name == "kit":
        return importlib.import_module("sim.kit")
    if name not in _HOMES:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> Any:
    return ["InputError", "__version__", *_HOMES]
