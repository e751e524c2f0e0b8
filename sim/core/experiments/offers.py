"""The kinds of thing that a game's manifest points to. Shared code knows a game by these alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sim.core.language import later

Events = Sequence[Mapping[str, Any]]


class Viewer(NamedTuple):
    """Draws a replay, as HTML. Its events are already in the reader's language."""

    page: Callable[[Any, Events], str]  # from an experiment and its events: the whole game
    pictures: Callable[[Any], str] | None = None  # from a `Replay`: a few, for a report


class Slider(NamedTuple):
    key: str
    label: str
    values: Sequence[float]
    # From the experiment and the side: where it stands while the key is not set.
    usual: Callable[[Any, str], float] | None = None
    hint: str = ""  # a line under it
    when: Callable[[Any], bool] | None = None  # from the experiment: whether it has any effect


Sheets = Mapping[str, Sequence[Sequence[str]]]  # rows, by the name of their sheet


class OwnFile(NamedTuple):
    """A kind of file that a designer may give to a key."""

    template: str  # a starter of `sim new`
    # From the experiment and the file's name: what was read, as HTML.
    shown: Callable[[Any, str], str] | None = None
    # From the experiment: what the key holds now, as sheets that read back. They can be edited.
    sheets: Callable[[Any], Sheets] | None = None
    endings: tuple[str, ...] = ()  # besides those of spreadsheets


class Menu(NamedTuple):
    """A list to choose from, or a box to tick for a key that is true or false."""

    key: str
    label: str
    values: Callable[[Any], Iterable[Any]] | None = None  # by default, the key's legal values
    unset: str = ""  # the label of an entry that leaves the key unset, if it has one
    resets_sides: bool = False  # each entry brings its own sides
    file: OwnFile | None = None
    hint: str = ""


class Figures(NamedTuple):
    """A side's unit: so many figures of one profile, or a whole unit of its army's file."""

    key: str
    label: str
    # From the experiment and the side: its profiles, its units, and what it has while unset.
    offered: Callable[[Any, str], tuple[Sequence[str], Sequence[str], str]]


class Topic(NamedTuple):
    """A question that the app starts from. Experiments that list the same topic share it."""

    title: str
    verb: str = "run"  # or verdict, tune or rank
    place: int = 100  # among the topics, lowest first


HAPPENS = Topic(later("What happens?"))
HARD = Topic(later("How hard is this environment?"), "run", 1)
FAIR = Topic(later("Is this scenario fair?"), "verdict", 2)
EVEN = Topic(later("What makes it even?"), "tune", 3)
BEST = Topic(later("Which strategy is best?"), "rank", 4)
FIGHT = Topic(later("Who wins this fight?"), "run", 5)
SEASON = Topic(later("How does our season stand?"), "run", 6)


class Panel(NamedTuple):
    """An experiment's controls in the app and the lab."""

    title: str
    controls: Sequence[Slider | Menu]
    of_each_side: Sequence[Slider | Menu | Figures] = ()
    topics: Sequence[Topic] = (HAPPENS,)
    sides: Sequence[str] = ()  # by default, those that have a metric `win.SIDE`
    metric: str | None = None  # what an answer is about, when nobody wins
    start: Mapping[str, Any] = {}  # values that answer its question better than the defaults
    glosses: Mapping[str, str] = {}  # what each of its strategies does, in a few words


TABLE_ENDINGS, STUDY_ENDINGS = (".xlsx", ".ods", ".csv"), (".toml",)


class Starter(NamedTuple):
    """A template of `sim new`. It is `starters/en/NAME.toml`, and its French is in `fr/`."""

    french: str  # its name
    holds: str
    endings: tuple[str, ...]  # the usual one first
    command: str  # what to type next, with {} for the file


class Focus(NamedTuple):
    """What the report of a study, and the lab, say first about a game."""

    title_keys: Sequence[str] = ()  # the first of these that it has names a study with no title
    metrics: Sequence[str] = ()  # each says more than an experiment's first metric
    # Metrics that are a share of some yardstick, each with its sentence from a label and a figure.
    shares: Mapping[str, Callable[[str, Any], str]] = {}
    # Counts that are plotted without the others, if the first is there, which would dwarf them.
    small_counts: Sequence[str] = ()
    leagues: Sequence[str] = ()  # experiments whose trial is a whole season, won by a player


class Review(NamedTuple):
    """What a run says better than its list of metrics. Each function takes its `Measurement`."""

    field: str  # of the JSON document, and so a sheet of a workbook
    rows: Callable[[Any], list[dict[str, Any]]]
    parts: Callable[[Any], list[str]]  # paragraphs and tables
