"""Their declarations. `sim --help` reads this file, so it imports none of the game."""

from sim.core.language import later
from sim.core.verb import OUT, OUT_STORE, PLAYING, SCHEDULER, SEED, THREADS, Option, Verb

CARD = Verb(
    later("How good is a 40K list, against whom, and what does each unit earn?"),
    "sim.games.magamance.tools.card_verb:card",
    (
        Option("trials", "N", later("battles in all (default: 15000)")),
        SEED,
        THREADS,
        SCHEDULER,
        OUT_STORE,
    ),
    gives="sim.games.magamance.tools.card_result:Card",
    words="FILE|ARMY [study.toml] [key=value ...]",
    command="sim.games.magamance.tools.card_verb:command",
)

FIT = Verb(
    later("Fit a season's fast odds to played battles."),
    "sim.games.magamance.tools.fit_verb:fit",
    (*PLAYING, OUT),
)
