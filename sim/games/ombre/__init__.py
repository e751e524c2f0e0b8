"""Le Pillage d'Ombre: a campaign of coalitions on a map of hexes."""

TITLE = "Le Pillage d’Ombre"
EXPERIMENTS = {
    "conquest": ("experiments.conquest", "one 2d6 roll to take a hex"),
    "ombre": ("experiments.campaign", "a whole campaign"),
}
EXPORTS = {"OmbreMove": "keys.rules"}
VIEWERS = {"ombre": "viewer.campaign:VIEWER"}
CONTROLS = {"ombre": "controls:CAMPAIGN"}
EXAMPLES = ("exact conquest building=bunker attempt=3", "rank ombre")
STARTERS = {"map": "starters:MAP"}
REPORTS = {"ombre": "slow", "conquest": "quick"}
KIT = "kit"
