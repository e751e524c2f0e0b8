"""The numbers and rulings of the conquest roll."""

from sim.core import names
from sim.core.names import Choice
from sim.core.settings import Settings, group, printed, read_data, ruling

names.add_french(read_data(__file__, "french.toml"))
PRINTED = read_data(__file__, "rules.toml")


class Building(Choice):
    NONE = 0
    BUNKER = 1
    CITY = 2
    FACTORY = 3
    MINE = 4
    GENERATOR = 5


class ExtraAttempts(Choice):
    CUMULATIVE = 0
    FLAT = 1
    SUCCESSES_ONLY = 2


class ShieldStacking(Choice):
    ONCE_PER_ROW = 0
    PER_GENERATOR = 1
    BEST_ONLY = 2


class ConquestNumbers(Settings):
    target: int = printed("What 2d6 and its modifiers must reach", ge=-30, le=30)
    not_adjacent: int = printed("Modifier if the hex touches none of the attacker's", ge=-20, le=20)
    bunker: int = printed("Modifier for a bunker on the hex", ge=-20, le=20)
    city: int = printed("Modifier for a city on the hex", ge=-20, le=20)
    ruins: int = printed("Modifier for ruins; the worked example counts -1", ge=-20, le=20)
    generator: int = printed("Modifier for a generator on the hex", ge=-20, le=20)
    shielded: int = printed("Modifier next to a generator of the hex's owner", ge=-20, le=20)
    beaten: int = printed("Modifier on a hex of the coalition just fought", ge=-20, le=20)
    extra_attempt: int = printed("Modifier for attempts after the turn's first", ge=-20, le=20)


class ConquestRules(Settings):
    conquest: ConquestNumbers = group(ConquestNumbers, PRINTED["conquest"])


class ConquestRulings(Settings):
    extra_attempt_penalty: ExtraAttempts = ruling(
        "Whether extra_attempt counts per earlier attempt, once, or per hex already taken",
        ExtraAttempts.CUMULATIVE,
    )
    shield_stacking: ShieldStacking = ruling(
        "Whether neighbouring generators count once, each, or only on a hex that has none",
        ShieldStacking.ONCE_PER_ROW,
    )
