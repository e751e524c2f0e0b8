"""The rulebook's terms and numbers, the rulings on them, and the stand-in for battles."""

from sim.core.experiments.settings import Settings, group, printed, read_data, ruling, stand_in
from sim.core.language.names import Choice

PRINTED = read_data(__file__, "rules.toml")

USUAL_COALITIONS = 4
MAX_COALITIONS = 8
MAX_HEXES = 64  # a set of hexes is one machine word
MAX_GENERALS = 16
MAX_ACTIONS_PER_WIN = 5
MAX_TURNS = 40
MAX_STEPS = 96  # in a plan: more than the actions that the keys' limits allow in a turn


class Colour(Choice):
    YELLOW = 0
    BLUE = 1
    RED = 2
    GREEN = 3
    PURPLE = 4
    ORANGE = 5
    BLACK = 6
    WHITE = 7


class Building(Choice):
    NONE = 0
    BUNKER = 1
    CITY = 2
    FACTORY = 3
    MINE = 4
    GENERATOR = 5


class OmbreMove(Choice):
    """What a coalition can do with a hex. Each build has the number of the building it raises."""

    PASS = 0
    BUNKER = 1
    CITY = 2
    FACTORY = 3
    MINE = 4
    GENERATOR = 5
    CONQUER = 6


BUILDINGS = len(Building)
MOVES = len(OmbreMove)


class ExtraAttempts(Choice):
    CUMULATIVE = 0
    FLAT = 1
    SUCCESSES_ONLY = 2


class ShieldStacking(Choice):
    ONCE_PER_ROW = 0
    PER_GENERATOR = 1
    BEST_ONLY = 2


class Order(Choice):
    WEAKEST_FIRST = 0
    STRONGEST_FIRST = 1
    RANDOM = 2


class Pairings(Choice):
    ROUND_ROBIN = 0
    SWISS = 1
    RANDOM = 2


class TurnOrder(Choice):
    FIXED = 0
    LIVE = 1


class OpponentBonus(Choice):
    FOUGHT = 0
    MAJORITY = 1


class FreshHexes(Choice):
    IMMEDIATE = 0
    NEXT_TURN = 1


class BuildOnRuins(Choice):
    ALLOWED = 0
    FORBIDDEN = 1


class CapturedBuildings(Choice):
    SURVIVE = 0
    RAZED = 1


class SameTurnCity(Choice):
    ALLOWED = 0
    NEXT_TURN = 1


class Planning(Choice):
    LIVE = 0
    BINDING = 1


class TieBreak(Choice):
    NONE = 0
    DUELS = 1
    HEXES = 2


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


class Generals(Settings):
    armageddon: int = printed("Epic Armageddon generals in a coalition", ge=0, le=12)
    netepic: int = printed("NetEpic generals in a coalition", ge=0, le=4)


class TurnNumbers(Settings):
    free_builds: int = printed("Builds a turn that need no duel won", ge=0, le=10)
    actions_per_win: int = printed(
        "Conquests or builds for each duel won", ge=0, le=MAX_ACTIONS_PER_WIN
    )
    order: Order = printed("Who conquers and builds first")


class BuildingNumbers(Settings):
    cap: int = printed("Builds of one type that a coalition may make in a campaign", ge=0, le=64)
    city_power: int = printed("Power of a hex that holds a city", ge=0, le=20)
    rerolls_per_factory: int = printed("Dice that each general may roll again", ge=0, le=10)
    cards_per_mine: int = printed("Bonus cards a turn; a general holds one at most", ge=0, le=10)


class CampaignRules(ConquestRules):
    generals: Generals = group(Generals, PRINTED["generals"])
    turn: TurnNumbers = group(TurnNumbers, PRINTED["turn"])
    buildings: BuildingNumbers = group(BuildingNumbers, PRINTED["buildings"])


class CampaignRulings(ConquestRulings):
    pairings: Pairings = stand_in(
        "Who meets whom: every round in random order then by power, always by power, by lot",
        Pairings.ROUND_ROBIN,
    )
    turn_order: TurnOrder = ruling(
        "Whether the order of play is set once a turn, or again after each coalition acts",
        TurnOrder.FIXED,
    )
    opponent_bonus: OpponentBonus = ruling(
        "Whether beaten applies to the turn's opponent always, or only after winning more duels",
        OpponentBonus.FOUGHT,
    )
    fresh_hexes: FreshHexes = ruling(
        "When a hex just taken gives adjacency and takes buildings", FreshHexes.IMMEDIATE
    )
    build_on_ruins: BuildOnRuins = ruling("Whether ruins can be built on", BuildOnRuins.ALLOWED)
    captured_buildings: CapturedBuildings = ruling(
        "What becomes of the building on a hex that is taken", CapturedBuildings.SURVIVE
    )
    same_turn_city: SameTurnCity = ruling(
        "When a bunker just built can become a city", SameTurnCity.ALLOWED
    )
    planning: Planning = ruling(
        "Whether each action is chosen on the board as it stands, or all plan before anyone acts",
        Planning.LIVE,
    )
    tie_break: TieBreak = ruling(
        "What parts coalitions of equal power at the end: nothing, duels won, or hexes held",
        TieBreak.NONE,
    )


class Duels(Settings):
    """The rulebook has no model of a battle. Edges are log-odds: 0.2 is about 5 points."""

    spread: float = stand_in("Standard deviation of a general's skill", 0.5, ge=0, le=10)
    reroll: float = stand_in("Edge in a duel for each reroll more", 0.05, ge=-10, le=10)
    card: float = stand_in("Edge in a duel for holding a bonus card", 0.2, ge=-10, le=10)
    bunker: float = stand_in("Edge in a duel for having more bunkers", 0.15, ge=-10, le=10)
    bye: int = stand_in("Duels counted as won by a coalition with no opponent", 2, ge=0, le=16)
