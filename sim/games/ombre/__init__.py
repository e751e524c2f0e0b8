"""Le Pillage d'Ombre: a campaign of four coalitions on a map of hexes."""

EXPERIMENTS = {
    "conquest": ("experiments.conquest", "one 2d6 roll to take a hex"),
    "ombre": ("experiments.campaign", "a whole campaign of four coalitions"),
}
