"""The verbs that only Warzone has. `sim --help` reads this file, so it imports none of the game."""

from sim.core.language import later
from sim.core.verb import OUT, SAMPLING, TOLERANCE, Option, Verb

CURVE = Verb(
    later("Which edits to an environment's tables make its levels even steps?"),
    "sim.games.warzone.tools.curve_verb:curve",
    (
        Option("metric", "A,B,...", later("one metric or several"), repeated=True),
        Option("from", "VALUE", later("the metric at level 19 (default: as it is)")),
        Option("to", "VALUE", later("the metric at level 11 (default: as it is)")),
        Option(
            "wanted", "A,B,...", later("or the metric at each level, from 19 to 11"), repeated=True
        ),
        TOLERANCE,
        Option("bands", "", later("keep the book's bands of levels, such as 14-15")),
        Option(
            "lock",
            "COLUMN",
            later("leave alone: automatic, penalties or hazards"),
            repeated=True,
        ),
        Option(
            "step",
            "PAS",
            later("keep distances to multiples of this; low_morale=2 does so for a modifier"),
            repeated=True,
        ),
        *SAMPLING,
        OUT._replace(
            meaning=later(
                "the tables, as NAME.html to print, .xlsx, .ods, .csv or .toml; NAME.png or .svg "
                "for the plot; or a folder"
            )
        ),
    ),
    gives="sim.games.warzone.tools.curve_result:Curve",
)

STEPS = Verb(
    later("A printed hazard's steps, to read or to copy."),
    "sim.games.warzone.tools.steps_verb:steps",
    (OUT._replace(meaning=later("a copy to edit: NAME.toml, .xlsx, .ods or .csv")),),
    gives="sim.games.warzone.tools.steps_verb:Steps",
    words="[HAZARD ...]",
    command="sim.games.warzone.tools.steps_verb:command",
)
