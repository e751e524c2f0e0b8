"""The keys of a season."""

from typing import Annotated

from pydantic import PlainValidator

from sim.core.experiments import dice_tables
from sim.core.experiments.settings import (
    Legal,
    Settings,
    group,
    printed,
    read_data,
    ruling,
    stand_in,
)
from sim.core.language.names import Choice
from sim.games.magamance.ids import Skill
from sim.games.magamance.keys.armies import ArmyName
from sim.games.magamance.keys.battle import BattleRules
from sim.games.magamance.keys.lists import ids_of
from sim.games.magamance.keys.missions import BattleRulings

MAX_PLAYERS = 64
MAX_EVENINGS = 500
MAX_RECORDED = 4000  # games
MAX_HQ_ADVANTAGES = 8
REWARD_SCALE = 1000  # of the metric `skill_rewarded`

_DATA = read_data(__file__, "league.toml")


class Tier(Choice):
    TERTIARY = 0
    SECONDARY = 1
    HQ = 2
    RESISTANCE = 3


class Battles(Choice):
    ODDS = 0
    PLAYED = 1


class Pairing(Choice):
    RANDOM = 0
    RIVALRY = 1


class OddPlayer(Choice):
    TWO_VS_ONE = 0
    BYE = 1


class TargetScope(Choice):
    OWNED = 0
    HOME = 1


class TargetPolicy(Choice):
    HIGHEST = 0
    RANDOM = 1
    LOWEST = 2


class ScoringTier(Choice):
    SCENARIO = 0
    OWN_TARGET = 1


class TerritoryPoints(Choice):
    NONE = 0
    NET = 1


class VeteranChoices(Choice):
    CHOSEN = 0
    RANDOM = 1


class VictoryPoints(Settings):
    win: int = printed("For a win", ge=-100, le=100)
    draw: int = printed("For a draw", ge=-100, le=100)
    loss: int = printed("For a defeat", ge=-100, le=100)


class Nominations(Settings):
    """Units that may gain a skill."""

    win: int = printed("For a win", ge=0, le=100)
    draw: int = printed("For a draw", ge=0, le=100)
    loss: int = printed("For a defeat", ge=0, le=100)


_D6 = Legal('a d6 table, such as "1-3 one; 4-6 other"')
SkillTable = Annotated[
    tuple[str, ...], PlainValidator(lambda rows: dice_tables.read_table(rows, Skill.parse, 6)), _D6
]


class TierRules(Settings):
    points: VictoryPoints
    veterans: Nominations
    missions: Annotated[
        tuple[str, ...], PlainValidator(lambda rows: dice_tables.read_table(rows, str, 6)), _D6
    ] = printed("Its missions")


class Tiers(Settings):
    tertiary: TierRules
    secondary: TierRules
    hq: TierRules
    resistance: TierRules


class Veterans(Settings):
    manoeuvre: SkillTable = printed("Skills of manoeuvre")
    melee: SkillTable = printed("Skills of close combat")
    gunnery: SkillTable = printed("Skills of gunnery")
    crew: SkillTable = printed("Skills of tank crews")
    mauled: int = printed("Skills lost under half strength, or by fleeing", ge=0, le=6)
    wiped_out: int = printed("Skills lost when wiped out", ge=0, le=6)
    preference: Annotated[tuple[str, ...], ids_of(Skill), Legal("skills")] = stand_in(
        "What replaces a duplicate, the best first"
    )


class LeagueRules(BattleRules):
    tiers: Tiers = group(Tiers, _DATA["tiers"])
    veterans: Veterans = group(Veterans, _DATA["veterans"])
    alone: int = printed("Army points of one player against two", 2000, ge=250, le=2500)
    allied: int = printed("Army points of each of two allies", 1000, ge=250, le=2500)


class LeagueRulings(BattleRulings):
    pairing: Pairing = ruling("By lot, or each picks the best target", Pairing.RANDOM)
    odd_player: OddPlayer = ruling("What an odd number of players does", OddPlayer.TWO_VS_ONE)
    team_games: float = ruling("Chance that two games join as two against two", 0.0, ge=0, le=1)
    hq_advantage: float = ruling("Share of army points gained for each HQ held", 0.05, ge=0, le=0.5)
    target_scope: TargetScope = ruling(
        "Anything the opponent holds, or only in the two sectors", TargetScope.OWNED
    )
    target_policy: TargetPolicy = ruling("Which territory a player attacks", TargetPolicy.HIGHEST)
    scoring_tier: ScoringTier = ruling("Which tier a player scores at", ScoringTier.SCENARIO)
    territory_points: TerritoryPoints = ruling(
        "Whether each territory won or lost is a point", TerritoryPoints.NONE
    )
    veteran_choices: VeteranChoices = ruling(
        "How units, tables and replacements are picked", VeteranChoices.CHOSEN
    )
    veteran_effect: float = ruling(
        "Strength that a skill adds to its unit, with battles=odds", 0.05, ge=0, le=1
    )
    best_player_games: int = ruling("Games needed to rank as best player", 5, ge=1, le=MAX_EVENINGS)


class Player(Settings):
    skill: float = stand_in("Skill, in log-odds of winning", 0.0, ge=-100, le=100)
    attendance: float | None = stand_in(
        "Chance of coming; by default the league's", None, ge=0, le=1
    )
    army: Annotated[ArmyName, Legal("one of armies, a file, or random")] = stand_in(
        "The army of the whole season", "random"
    )
