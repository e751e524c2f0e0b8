"""The keys of a battle."""

from typing import Annotated, ClassVar

from sim.core.experiments.experiment import Experiment
from sim.core.experiments.settings import Legal, OneOf, entries, group, printed, ruling, stand_in
from sim.core.language.names import Choice
from sim.games.warzone.keys.armies import STOCK, Army, ArmyLimits, Soldier
from sim.games.warzone.keys.base import STAND_INS, BaseRules, CombatRules, Weapon, default_weapons
from sim.games.warzone.keys.environments import HIGHEST_LEVEL, LOWEST_LEVEL
from sim.games.warzone.keys.fieldworks import MineRules, ObstacleRules
from sim.games.warzone.keys.places import Place
from sim.games.warzone.keys.playbooks import Playbook
from sim.games.warzone.keys.rules import Rules
from sim.games.warzone.keys.scenarios import (
    MAX_TURNS,
    SHIPPED,
    UNPRINTED,
    BattleRulings,
    Difficulty,
    Scenario,
    ScenarioRules,
    TerrainStyle,
    TerrainStyles,
)
from sim.games.warzone.keys.sides import Side

_MOST_ENTRIES = 256


class DeadlineWinner(Choice):
    SCENARIO = 0
    ATTACKER = 1
    DEFENDER = 2
    DRAW = 3


class BattleRules(ScenarioRules, MineRules, ObstacleRules, Rules):
    scenarios: dict[str, Scenario] = entries(Scenario, SHIPPED, _MOST_ENTRIES)


class BattleSettings(Experiment):
    unprinted: ClassVar[frozenset[str]] = frozenset(
        f"rules.scenarios.{scenario}.{key}" for scenario, keys in UNPRINTED.items() for key in keys
    )

    scenario: Annotated[str, Legal(", ".join(SHIPPED)), OneOf("rules.scenarios")] = printed(
        "Which scenario", "last_stand"
    )
    environment: Annotated[
        Place, Legal("none, jungle, desert, arctic, underground, or a spreadsheet")
    ] = printed("Where it is played", "none")
    level: int = printed("Difficulty; lower is harsher", 15, ge=LOWEST_LEVEL, le=HIGHEST_LEVEL)
    night: bool = printed("It is played at night", False)
    terrain: TerrainStyle = stand_in("How much terrain is scattered", TerrainStyle.USUAL)
    players: int | None = printed(
        "How many play; by default the fewest that can", None, ge=2, le=12
    )
    difficulty: Difficulty = printed("How hard a horde is", Difficulty.NIGHTMARE)
    deadline: int | None = ruling(
        "The last turn; by default the scenario's", None, ge=1, le=MAX_TURNS
    )
    deadline_winner: DeadlineWinner = ruling(
        "Who wins a game still open then. If the scenario does not say, it is a draw",
        DeadlineWinner.SCENARIO,
    )
    attacker: Side = group(Side)
    defender: Side = group(Side)
    # When four play each for themselves.
    player1: Side = group(Side)
    player2: Side = group(Side)
    player3: Side = group(Side)
    player4: Side = group(Side)
    rules: BattleRules = group(BattleRules)
    rulings: BattleRulings = group(BattleRulings)
    base: BaseRules = group(BaseRules, STAND_INS["base"])
    combat: CombatRules = group(CombatRules, STAND_INS["combat"])
    terrain_styles: TerrainStyles = group(TerrainStyles)
    weapons: dict[str, Weapon] = default_weapons()
    profiles: dict[str, Soldier] = entries(Soldier, STOCK["profiles"], _MOST_ENTRIES)
    armies: dict[str, Army] = entries(Army, STOCK["armies"], _MOST_ENTRIES)
    army_limits: ArmyLimits = group(ArmyLimits, STOCK["limits"])
    doctrines: dict[str, Playbook] = entries(Playbook, STOCK["doctrines"], _MOST_ENTRIES)
