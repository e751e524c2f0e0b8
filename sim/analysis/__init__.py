"""Questions that take many runs to answer. Nothing here knows a game."""
