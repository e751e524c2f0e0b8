"""Magamance's templates for `sim new`."""

from sim.core.experiments.offers import TABLE_ENDINGS, Starter
from sim.core.language import later

ARMY = Starter(
    "armee_40k",
    later("A 40K army: its units, profiles and weapons"),
    TABLE_ENDINGS,
    "run mission attacker.army={} defender.points=1000",
)
SEASON = Starter(
    "saison",
    later("The results of a Magamance season under way"),
    TABLE_ENDINGS,
    "run magamance history={} evenings=20",
)
