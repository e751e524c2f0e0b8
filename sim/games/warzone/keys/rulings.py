"""The switches for what the supplement leaves unclear. The default reading is always the first."""

from sim.core.experiments.settings import Settings, ruling
from sim.core.language.names import Choice


class Lasts(Choice):
    TURN = 0
    GAME = 1


class StormLasts(Choice):
    TURN = 0
    NEXT_TURN = 1


class Stacking(Choice):
    HEAVIER = 0
    ADD = 1


class Kinds(Choice):
    BY_KIND = 0
    BY_CHARACTERISTIC = 1
    BY_ID = 2


class Recovery(Choice):
    MEDIC = 0
    RETEST = 1


class JamThreshold(Choice):
    LEVEL = 0
    LEVEL_AND_BONUS = 1


class Rescue(Choice):
    ALLY = 0
    SELF = 1


class Fear(Choice):
    AT_ONCE = 0
    NEXT_TEST = 1


class Prey(Choice):
    ANOTHER = 0
    WOUNDED = 1


class SurvivalRulings(Settings):
    survival_natural_20: bool = ruling("A natural 20 always fails a survival test", False)


class HazardRulings(SurvivalRulings):
    hazard_survival_bonus: bool = ruling(
        "The survival bonus counts in tests of a fixed difficulty, such as a blizzard's", True
    )
    stuck_rescue: Rescue = ruling(
        "Only an ally frees the stuck, or also a whole activation and a Force test", Rescue.ALLY
    )
    predator_fear: Fear = ruling(
        "A predator's fear counts from the test right after its kill, or the next", Fear.AT_ONCE
    )
    predator_prey: Prey = ruling(
        "A predator attacks the wounded first, even its last victim, or always another fighter",
        Prey.ANOTHER,
    )
    sandstorm_lasts: StormLasts = ruling(
        "A sandstorm ends the turn, or also stops moves and shots in the next", StormLasts.TURN
    )
    fumes_lasts: Lasts = ruling("Poison fumes clear after the turn, or stay", Lasts.TURN)


class Rulings(HazardRulings):
    penalty_lasts: Lasts = ruling("How long a rolled penalty lasts", Lasts.TURN)
    penalty_stacking: Stacking = ruling(
        "Of two penalties of one kind, the heavier applies, or they add", Stacking.HEAVIER
    )
    penalty_kinds: Kinds = ruling(
        "Different kinds add, with fatigue, fever and exhaustion as one; or only the heaviest on "
        "each characteristic counts; or every id adds",
        Kinds.BY_KIND,
    )
    fainting_recovery: Recovery = ruling(
        "Only a medic wakes the fainted, or also a survival test at a later activation",
        Recovery.MEDIC,
    )
    jam_threshold: JamThreshold = ruling(
        "Weapons jam above the level, or above the level plus the survival bonus",
        JamThreshold.LEVEL,
    )
    night_stacking: Stacking = ruling(
        "Shots take the heavier of night and hard_fighting, or both", Stacking.HEAVIER
    )
