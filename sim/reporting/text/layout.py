"""Text for a terminal that remembers its tables, so that a page can show them as tables."""

from collections.abc import Iterable, Mapping, Sequence


class Table(str):
    columns: Mapping[str, Sequence[str]]
    left: int  # how many of the first columns are labels


class Code(str):
    """A line that says what they are for, then lines to copy into a file."""


class Layout(str):
    """A title, paragraphs and tables, then what they rest on."""

    parts: list[str]


def tabled(printed: str, columns: Mapping[str, Sequence[str]], left: int) -> Table:
    table = Table(printed)
    table.columns, table.left = columns, left
    return table


def joined(parts: Iterable[str]) -> Layout:
    listed = [part for part in parts if part]
    layout = Layout("\n\n".join(listed))
    layout.parts = listed
    return layout
