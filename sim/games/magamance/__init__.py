"""Les Sentiers de Magamance: a league of Warhammer 40,000 battles, 5th edition."""

EXPERIMENTS = {
    "mission": ("experiments.mission", "a whole Magamance battle"),
    "magamance": ("season.experiment", "a whole season of the league"),
}
