"""Warzone, "Options de la guerre": environments, hazards, fieldworks and scenarios."""

TITLE = "Warzone, Options de la guerre"
EXPERIMENTS = {
    "survival": ("experiments.survival", "one survival test and the table rolls that follow"),
    "hazard": ("experiments.hazard", "one hazard striking one squad, played to its end"),
    "march": ("experiments.march", "one squad's activations over a game, with no enemy"),
    "breach": ("experiments.breach", "hits on one obstacle or fortification until it falls"),
    "mine": ("experiments.mine", "one squad crossing one mine"),
    "warzone": ("experiments.battle.experiment", "a whole battle, figure by figure"),
    "skirmish": ("experiments.skirmish", "one unit shooting at another, or charging it"),
}
MAIN_KEYS = (
    "attacker.unit",
    "defender.unit",
    "environment level",
    "hazard",
    "obstacle",
    "damage",
    "mine",
    "scenario",
)
FOCUS = "findings:FOCUS"
VIEWERS = {"warzone": "sim.reporting.battle.viewer:VIEWER"}
SCENERY = "viewer:SCENERY"
CONTROLS = {
    "march": "controls:MARCH",
    "hazard": "controls:HAZARD",
    "warzone": "controls:BATTLE",
    "skirmish": "controls:SKIRMISH",
}
ARMY_READER = "files.listing:listing"
ARMY_TEST = "files.listing:is_for_warzone"
TOOLS = {"curve": "tools.verbs:CURVE", "steps": "tools.verbs:STEPS"}
MARKETS = {"warzone": "tools.purchases:Market"}
EXAMPLES = (
    "run survival environment=jungle level=15 --trials 100M",
    "run march environment=desert,arctic level=11..19 squad.survival=0,3",
    "compare march night=false,true",
    "tune march environment=desert --vary level=11..19 --target firepower=0.7",
    "replay hazard hazard=avalanche --seed 7 --trial 41",
)
STARTERS = {
    "warzone_army": "starters:ARMY",
    "environment": "starters:ENVIRONMENT",
    "hazard": "starters:HAZARD",
    "games": "starters:GAMES",
    "study": "starters:STUDY",
    "scenario": "starters:SCENARIO",
}
REPORTS = {
    "tutorial": "quick",
    "environments": "slow",
    "hazards": "quick",
    "scenarios": "slow",
    "tuning": "slow",
}
KIT = "sim.reporting.battle.kit"
