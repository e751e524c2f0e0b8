"""Their declarations. `sim --help` reads this file, so it imports none of the game."""

from sim.core.language import later
from sim.core.verb import OUT, PLAYING, Verb

FIT = Verb(
    later("Fit a season's fast odds to played battles."),
    "sim.games.magamance.tools.fit_verb:fit",
    (*PLAYING, OUT),
)
