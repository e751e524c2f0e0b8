"""Every verb. The functions of `sim`, the command line and a study's steps all come from here."""

from sim.core.experiments import catalogue
from sim.core.language import later
from sim.core.verb import (
    METRIC,
    OUT,
    OUT_BOOK,
    OUT_EXPORT,
    OUT_PAGE,
    OUT_STORE,
    OUT_STUDY,
    PLAYING,
    SAMPLING,
    SCHEDULER,
    SEED,
    THREADS,
    TOLERANCE,
    Option,
    Verb,
)

_TRIAL = Option("trial", "N", later("which trial, from 0 (default: 0); or typical, or upset"))
_VARY = Option(
    "vary", "KEY=LOW..HIGH", later("or KEY=a,b,c; give it again for each other key"), repeated=True
)
_TARGET = Option(
    "target",
    "METRIC=VALUE",
    later("or even, for equal wins; give it again for each other metric"),
    repeated=True,
)
_DOUBT = Option(
    "doubt",
    "KEY[=LOW..HIGH]",
    later("or KEY=a,b,c, or none: draw only these keys (default: every stand-in and ruling)"),
    repeated=True,
)
_ROBUST = Option("robust", "", later("aim the mean over all plausible worlds at the target"))
_WORLDS = Option("worlds", "N", later("how many worlds to draw"))
_GAMES = Option("games", "FILE", later("weigh the worlds by these recorded games"))
_IN_WORLDS = (
    Option("trials", "N", later("trials behind a mean, shared among its worlds")),
    SEED,
    THREADS,
    SCHEDULER,
)
_KEYS = Option(
    "keys", "A,B,...", later("only these keys or groups, such as rulings (default: every rule)")
)
_STRATEGIES = Option("strategies", "A,B,...", later("which to rank (default: all)"))
_FIELD = Option(
    "field",
    "A[,B,C]",
    later("the opponents to find the best reply to (default: the equilibrium)"),
)
_ROUNDS = Option("rounds", "N", later("the most searches for a better reply; 0 for none"))

VERBS: dict[str, Verb] = {
    "run": Verb(
        later("How often, and how much? Sampled, with intervals."),
        "sim.verbs.run:run",
        (*SAMPLING, OUT_STORE),
        gives="sim.reporting.results.result:Result",
        step=True,
    ),
    "exact": Verb(
        later("The same with no sampling error, for small experiments."),
        "sim.verbs.run:exact",
        (SCHEDULER, OUT_STORE),
    ),
    "replay": Verb(
        later("What happened in one trial, roll by roll?"),
        "sim.verbs.run:replay",
        (SEED, _TRIAL, SCHEDULER, OUT),
        gives="sim.reporting.results.replay:Replay",
        step=True,
        command="sim.cli.commands:replay",
    ),
    "compare": Verb(
        later("What does this change do? Each later variant less the first."),
        "sim.verbs.compare:compare",
        (*SAMPLING, OUT_STORE),
        gives="sim.reporting.results.comparison:Comparison",
        step=True,
        words="EXPERIMENT|study.toml [other.toml ...] [key=a,b ...], or DIR [DIR ...]",
        command="sim.cli.commands:compare",
    ),
    "verdict": Verb(
        later("Who is favoured, in what share of plausible worlds, and why?"),
        "sim.verbs.verdict:verdict",
        (METRIC, _DOUBT, _WORLDS, _GAMES, *_IN_WORLDS, OUT_PAGE),
        gives="sim.reporting.results.verdict:Verdict",
        step=True,
    ),
    "tune": Verb(
        later("Which value brings a metric to its target?"),
        "sim.verbs.tune:tune",
        (_VARY, _TARGET, TOLERANCE, _ROBUST, _DOUBT, *SAMPLING, OUT_STUDY),
        gives="sim.reporting.results.tuning:Tuning",
        step=True,
    ),
    "errata": Verb(
        later("Which single change makes each scenario or mission even?"),
        "sim.verbs.errata:errata",
        (_WORLDS, *_IN_WORLDS, OUT_BOOK),
        gives="sim.reporting.results.errata:Errata",
    ),
    "sensitivity": Verb(
        later("Which rules, rulings and stand-ins move a metric most?"),
        "sim.verbs.sensitivity:sensitivity",
        (METRIC, _KEYS, *SAMPLING, OUT_STORE),
        gives="sim.reporting.results.sensitivity:Sensitivity",
        step=True,
    ),
    "price": Verb(
        later("What is a figure, a mine or +1 armour worth in army points?"),
        "sim.verbs.price:price",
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
        gives="sim.reporting.results.prices:Prices",
    ),
    "check": Verb(
        later("Do these recorded games agree with the model?"),
        "sim.verbs.check:check",
        (*SAMPLING, OUT_STORE),
        gives="sim.reporting.results.agreement:Agreement",
        words="EXPERIMENT|study.toml games.csv [key=value ...]",
        command="sim.cli.commands:check",
    ),
    "rank": Verb(
        later("Which strategy is best, and can it be exploited?"),
        "sim.verbs.strategies:rank",
        (_STRATEGIES, _FIELD, _ROUNDS, *SAMPLING, OUT_STORE),
        gives="sim.reporting.results.ranking:Ranking",
        step=True,
    ),
    "advise": Verb(
        later("Which action now gives the best chance of winning?"),
        "sim.verbs.strategies:advise",
        (*PLAYING, OUT_STORE),
        gives="sim.reporting.results.advice:Advice",
    ),
    **{name: tool.load() for name, tool in catalogue.offers("tools").items()},
    "army": Verb(
        later("What was read from an army list, and what is not played?"),
        "sim.verbs.lookups:army",
        gives="sim.reporting.results.army:Army",
        words="FILE",
        command="sim.cli.commands:army",
    ),
    "new": Verb(
        later("A filled spreadsheet or study to start from."),
        "sim.verbs.starters.templates:new",
        (OUT,),
        words="[TEMPLATE [FILE]]",
        command="sim.cli.commands:new",
    ),
    "report": Verb(
        later("Write the reports as HTML, or that of your own study."),
        "sim.verbs.pages:report",
        (*SAMPLING, OUT),
        words="[NAME ...] | study.toml [key=value ...]",
        command="sim.cli.commands:report",
    ),
    "app": Verb(
        later("Ask these questions in your browser, with menus and no code."),
        "sim.verbs.pages:app",
        (
            Option("port", "N", later("default: 8866, or any that is free")),
            Option("no-browser", "", later("only print the address")),
        ),
        words="[FOLDER]",
        command="sim.cli.commands:app",
    ),
    "lab": Verb(
        later("Open the notebooks and their sliders in JupyterLab."),
        "sim.verbs.pages:explore",  # in Python, the sliders alone
        words="[DIR]",
        command="sim.cli.commands:lab",
        passes_on=True,
    ),
    "show": Verb(
        later("A result that --out stored."),
        "sim.verbs.lookups:load",
        (OUT_EXPORT,),
        words="DIR",
        command="sim.cli.commands:show",
    ),
    "list": Verb(
        later("The experiments."),
        "sim.verbs.lookups:list",
        words="",
        command="sim.cli.commands:experiments",
    ),
    "rules": Verb(
        later("Every key, with its value, meaning and origin."),
        "sim.verbs.lookups:rules",
        (Option("about", "WORDS", later("only the keys whose name or meaning has these words")),),
        command="sim.cli.commands:rules",
    ),
}
