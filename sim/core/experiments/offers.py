"""The kinds of thing that a game's manifest points to. Shared code knows a game by these alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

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


class Menu(NamedTuple):
    """A list to choose from, or a box to tick for a key that is true or false."""

    key: str
    label: str
    values: Callable[[Any], Iterable[Any]] | None = None  # by default, the key's legal values
    unset: str = ""  # the label of an entry that leaves the key unset, if it has one
    resets_sides: bool = False  # each entry brings its own sides


class Panel(NamedTuple):
    """An experiment's controls in the lab."""

    title: str
    controls: Sequence[Slider | Menu]
    of_each_side: Sequence[Slider | Menu] = ()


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


class Review(NamedTuple):
    """What a run says better than its list of metrics. Each function takes its `Measurement`."""

    field: str  # of the JSON document, and so a sheet of a workbook
    rows: Callable[[Any], list[dict[str, Any]]]
    parts: Callable[[Any], list[str]]  # paragraphs and tables
