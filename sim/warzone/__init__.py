"""Warzone, "Options de la guerre": environments and their hazards."""

EXPERIMENTS = {
    "survival": ("survival", "one survival test and the table rolls that follow"),
    "hazard": ("hazard", "one hazard striking one squad, played to its end"),
    "march": ("march", "one squad's activations over a game, with no enemy"),
}
