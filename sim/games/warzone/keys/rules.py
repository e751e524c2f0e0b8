"""Every printed number that a unit meets in an environment."""

from sim.core.experiments.settings import Settings, group, printed, read_data
from sim.games.warzone.keys.environments import EnvironmentRules
from sim.games.warzone.keys.hazards import HazardRules, OwnHazards

_PRINTED = read_data(__file__, "rules.toml")


class Penalties(Settings):
    fatigue_actions: int = printed("Actions under fatigue", ge=-10, le=0)
    fever_actions: int = printed("Actions under fever", ge=-10, le=0)
    fever_modifier: int = printed("AUT, COM and TIR under fever", ge=-20, le=0)
    exhaustion_actions: int = printed("Actions under exhaustion", ge=-10, le=0)
    exhaustion_modifier: int = printed("AUT, COM and TIR under exhaustion", ge=-20, le=0)
    jam_modifier: int = printed("TIR for the next shot of the turn after a jam", ge=-20, le=0)


class Night(Settings):
    command: float = printed("Change to command distance, in pas", ge=-10, le=0)
    sight: float = printed("Sight, in pas", ge=0, le=48)
    shooting: int = printed("TIR within sight", ge=-20, le=0)
    long_shot: int = printed("TIR beyond sight, at a unit that has fired", ge=-20, le=0)


class HazardAndPenaltyRules(HazardRules):
    penalties: Penalties = group(Penalties, _PRINTED["penalties"])


class TableRules(EnvironmentRules):
    """For an experiment that rolls on the tables, and plays no hazard."""

    hazards: OwnHazards = group(OwnHazards)


class Rules(HazardAndPenaltyRules, EnvironmentRules):
    night: Night = group(Night, _PRINTED["night"])
