"""Warzone, "Options de la guerre": environments, hazards, fieldworks and scenarios."""

EXPERIMENTS = {
    "survival": ("survival", "one survival test and the table rolls that follow"),
    "hazard": ("hazard", "one hazard striking one squad, played to its end"),
    "march": ("march", "one squad's activations over a game, with no enemy"),
    "breach": ("fieldworks.breach", "hits on one obstacle or fortification until it falls"),
    "mine": ("fieldworks.mine", "one squad crossing one mine"),
    "warzone": ("battle.experiment", "a whole battle, figure by figure"),
}
