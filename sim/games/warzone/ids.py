"""The names of penalties and hazards, in the rulebook's order."""

from sim.core.language.names import Choice


class Penalty(Choice):
    LOW_MORALE = 0
    SLOWED = 1
    HARD_FIGHTING = 2
    FATIGUE = 3
    FEVER = 4
    EXHAUSTION = 5
    FAINTING = 6
    LOW_VISIBILITY = 7
    JAMMING = 8
    NO_COMMS = 9


MAX_SIDES = 4
SEATS = (0, 2, 3, 1)  # of four players: quarter turns from the first one's zone to each one's
MAX_GATES = 16  # barricades on a table
MAX_WORKS = 32  # mines, and fortifications, of one side
MAX_OWN_HAZARDS = 40
MAX_HAZARDS = 24 + MAX_OWN_HAZARDS  # a designer's are numbered after the printed ones
PENALTIES = len(Penalty)

# What else a survival test can lead to.
HAZARD = PENALTIES
NO_EFFECT = PENALTIES + 1
PASSED = PENALTIES + 2


class Peril(Choice):
    """The 24 hazards. (`Hazard` is the experiment that studies one.)"""

    INSECT_SWARM = 0
    STRANGLING_VINE = 1
    QUICKSAND = 2
    CARNIVOROUS_PLANT = 3
    VENUSIAN_DEVIL = 4
    PYTHON = 5
    DUST_DEVIL = 6
    SAND_PIT = 7
    MUD_TORRENT = 8
    BARBED_VINES = 9
    SAND_VIPERS = 10
    SANDSTORM = 11
    GLARE = 12
    CREVASSE = 13
    BLIZZARD = 14
    POLAR_MIRAGE = 15
    AVALANCHE = 16
    POLAR_WORM = 17
    ROCKFALL = 18
    TREMOR = 19
    POISON_FUMES = 20
    ERUPTION = 21
    ROCK_LEECHES = 22
    KOMODO_DRAGON = 23


class Measure(Choice):
    """What a replay's scoreboard counts."""

    ACTIVE_FIGHTERS = 0
    FIGHTERS_IN_THE_OBJECTIVE = 1
    OBJECTS_HOME = 2
    OBJECTS_CARRIED = 3
    POINTS_FOR_KILLS = 4
    FINAL_SCORE = 5
    POINTS = 6
    WOUNDS_LEFT_TO_ITS_TARGET = 7
    PAS_TO_GO = 8
    LIVE_CHARGES = 9
    POINTS_THROUGH = 10
    POINTS_ON_THE_WAY = 11
    FIGHTERS_ON_THE_PAD = 12
