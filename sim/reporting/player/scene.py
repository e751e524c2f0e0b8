"""What a game gives the player. A *moment* is the number of an event, and the state after it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup


class Team(NamedTuple):
    id: str  # as events name it
    name: str
    fill: str
    ink: str


class Member(NamedTuple):
    """Whom a reader can follow: a unit, or a whole coalition."""

    name: str
    side: int
    made_of: str
    did: str  # its game, in a sentence


class Words(NamedTuple):
    picture: str  # what the drawing is, for those who cannot see it
    member: str  # on the buttons that step by member
    members: str  # over their list
    how_to_read: str


class Scene(NamedTuple):
    script: Markup  # JavaScript that defines `scene`, as player.js describes
    drawing: Mapping[str, Any]  # whatever else that script needs
    size: tuple[float, float]
    teams: Sequence[Team]
    # For each moment: what changed of each thing, by its number. A thing may have a `member`.
    changes: Sequence[Mapping[int, Mapping[str, Any]]]
    marks: Mapping[int, Mapping[str, Any]]  # drawn from that moment to the end of its step
    cast: Sequence[Member]
    steps: Mapping[int, int | None]  # the moment at which each go begins, and whose it is
    concerned: Sequence[Collection[int]]  # for each moment, the members that take part
    roles: Sequence[tuple[int, int, str]]  # from this moment, this member has this role
    beats: Sequence[int]  # the moments that playing stops at
    key_moments: Mapping[int, str]
    words: Words
    pace: float = 1  # how long a beat lasts, against a battle's
