"""Warzone's templates for `sim new`."""

from sim.core.experiments.offers import STUDY_ENDINGS, TABLE_ENDINGS, Starter
from sim.core.language import later

ARMY = Starter(
    "armee_warzone",
    later("A Warzone army: its units, profiles and weapons"),
    TABLE_ENDINGS,
    "run warzone attacker.army={}",
)
ENVIRONMENT = Starter(
    "environnement",
    later("The tables of a Warzone environment"),
    TABLE_ENDINGS,
    "run march environment={} level=11..19",
)
HAZARD = Starter("danger", later("A Warzone hazard of your own"), STUDY_ENDINGS, "run {}")
GAMES = Starter(
    "parties",
    later("Recorded games, to check the model against"),
    TABLE_ENDINGS,
    "check warzone {}",
)
STUDY = Starter(
    "etude", later("A question, and the steps of its report"), STUDY_ENDINGS, "report {}"
)
SCENARIO = Starter("scenario", later("A Warzone scenario of your own"), STUDY_ENDINGS, "report {}")
