"""Les Sentiers de Magamance: a league of Warhammer 40,000 battles, 5th edition."""

TITLE = "Les Sentiers de Magamance"
EXPERIMENTS = {
    "mission": ("experiments.mission", "a whole Magamance battle"),
    "magamance": ("season.experiment", "a whole season of the league"),
    "clash": ("experiments.clash", "one 40K unit shooting at another, or charging it"),
}
MAIN_KEYS = (
    "attacker.unit",
    "defender.unit",
    "mission",
)
FOCUS = "findings:FOCUS"
VIEWERS = {"mission": "sim.reporting.battle.viewer:VIEWER"}
SCENERY = "viewer:SCENERY"
CONTROLS = {
    "mission": "controls:MISSION",
    "clash": "controls:CLASH",
    "magamance": "controls:LEAGUE",
}
ARMY_READER = "files.assembly:read_listing"
TOOLS = {"card": "tools.verbs:CARD", "fit": "tools.verbs:FIT"}
MARKETS = {"mission": "tools.purchases:Market"}
EXAMPLES = ("run mission mission=bridgehead attacker.army=orks",)
STARTERS = {"40k_army": "starters:ARMY", "season": "starters:SEASON"}
REPORTS = {"missions": "slow", "magamance": "quick"}
KIT = "sim.reporting.battle.kit"
