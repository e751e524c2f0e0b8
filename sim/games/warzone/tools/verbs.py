"""The verbs that only Warzone has. `sim --help` reads this file, so it imports none of the game."""

from sim.core.language import later
from sim.core.verb import METRIC, OUT_STORE, OUT_STUDY, PLAYING, SAMPLING, TOLERANCE, Option, Verb

CURVE = Verb(
    later("Which edits to an environment's tables make its levels even steps?"),
    "sim.games.warzone.tools.curve_verb:curve",
    (
        METRIC,
        Option("from", "VALUE", later("the metric at level 19 (default: as it is)")),
        Option("to", "VALUE", later("the metric at level 11 (default: as it is)")),
        Option("wanted", "A,B,...", later("or the metric at each level, from 19 to 11")),
        TOLERANCE,
        *SAMPLING,
        OUT_STUDY,
    ),
    gives="sim.games.warzone.tools.curve_result:Curve",
)

PRICE = Verb(
    later("What is a figure, a mine or +1 armour worth in army points?"),
    "sim.games.warzone.tools.prices_verb:price",
    (
        Option("side", "SIDE", later("who gets the items (default: the first side)")),
        Option(
            "items",
            "A,B,...",
            later('such as elite, sandbags, armour, mines or "4 flyer" (default: all)'),
        ),
        *PLAYING,
        OUT_STORE,
    ),
    gives="sim.games.warzone.tools.prices_result:Prices",
)
