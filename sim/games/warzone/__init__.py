"""Warzone, "Options de la guerre": environments, hazards, fieldworks and scenarios."""

EXPERIMENTS = {
    "survival": ("experiments.survival", "one survival test and the table rolls that follow"),
    "hazard": ("experiments.hazard", "one hazard striking one squad, played to its end"),
    "march": ("experiments.march", "one squad's activations over a game, with no enemy"),
    "breach": ("experiments.breach", "hits on one obstacle or fortification until it falls"),
    "mine": ("experiments.mine", "one squad crossing one mine"),
    "warzone": ("experiments.battle.experiment", "a whole battle, figure by figure"),
}
