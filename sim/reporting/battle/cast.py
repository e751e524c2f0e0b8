"""The units of a battle: whose go it is at each moment, and what each did."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sim.core.experiments.offers import Events
from sim.core.language import capital, fill, name, say
from sim.reporting.battle import words
from sim.reporting.battle.board import Board, Event, Thing
from sim.reporting.battle.scenery import Scenery
from sim.reporting.player.scene import Member
from sim.reporting.text import narration
from sim.reporting.text.wording import sentences

_ACTS = ("move", "fires", "attacks", "attacks_piece")
_LOST = ("killed", "fled", "destroyed")


@dataclass
class _Record:
    figures: list[Thing] = field(default_factory=list)
    events: Counter[str] = field(default_factory=Counter)
    walked: dict[str, float] = field(default_factory=dict)
    kills: int = 0
    roles: list[str] = field(default_factory=list)
    last_loss: tuple[int, int] = (0, 0)  # its moment and its turn


def unit_of(labels: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each figure's unit, if the experiment lists `unit_of` beside `fighter`."""
    return dict(zip(labels.get("fighter", ()), labels.get("unit_of", ()), strict=False))


class Cast:
    def __init__(self, events: Events, board: Board, labels: Mapping[str, Sequence[str]]) -> None:
        listed = unit_of(labels)  # a passenger may fire without ever being on the table
        figures = [thing for thing in board.things if thing["what"] == "figure"]
        units = {own["name"]: own.get("unit") or own["name"] for own in figures}
        figures.sort(key=lambda own: (own["side"], _numbers(units[own["name"]])))
        order = list(dict.fromkeys(units[own["name"]] for own in figures))
        self._units = {unit: member for member, unit in enumerate(order)}
        self._figures = {
            who: self._units[unit] for who, unit in (listed | units).items() if unit in self._units
        }
        phrases = {str(own): own for own in labels.get("unit", ())}  # those keep their French
        self._nouns = [narration.label(phrases.get(unit, unit), "unit") for unit in order]
        self.names = [capital(fill("{unit}", {"unit": own})) for own in self._nouns]
        self.tags = [unit.rpartition(" ")[2] for unit in order]
        self._records = [_Record() for _ in order]
        for figure in figures:
            self._records[self.member(figure)].figures.append(figure)
        self.concerned = [self._concerned(event) for event in events]
        self.roles: list[tuple[int, int, str]] = []
        self._follow(events, board)
        self.steps = self._steps(events, board)

    def member(self, figure: Thing) -> int:
        return self._figures[figure["name"]]

    def _doer(self, event: Event) -> int | None:
        figure = self._figures.get(event.get("passenger") or event.get("who", ""))
        return self._units.get(event.get("unit", "")) if figure is None else figure

    def _concerned(self, event: Event) -> set[int]:
        named = (own for key, own in event.items() if key != "text" and isinstance(own, str))
        found = (self._figures.get(own, self._units.get(own)) for own in named)
        return {member for member in found if member is not None}

    def _side(self, member: int) -> int:
        return int(self._records[member].figures[0]["side"])

    def _follow(self, events: Events, board: Board) -> None:
        """A kill goes to the enemy who last attacked that unit, or else anyone, since a move."""
        turn, attackers = 0, dict[int | None, int]()
        killers: dict[str, _Record] = {}
        for moment, event in enumerate(events):
            kind, member = event["event"], self._doer(event)
            turn += kind == "turn"
            if kind in ("move", "hazard") or event["depth"] < 2:
                attackers.clear()
            if member is None:
                continue
            record, mark = self._records[member], board.marks.get(moment)
            record.events[kind] += 1
            if kind == "move" and mark and turn:
                length = math.hypot(mark["to_x"] - mark["x"], mark["to_y"] - mark["y"])
                record.walked[event["who"]] = record.walked.get(event["who"], 0) + length
            elif kind in _ACTS:
                attackers[None] = attackers[self._figures.get(event.get("victim", ""))] = member
            elif kind == "role":
                record.roles.append(narration.named(event, "role"))
                self.roles.append((moment, member, record.roles[-1]))
            elif kind == "revived" and event["who"] in killers:
                killers.pop(event["who"]).kills -= 1
            if kind == "killed":
                killer = attackers.get(member, attackers.get(None))
                if killer is not None and self._side(killer) != self._side(member):
                    killers[event["who"]] = self._records[killer]
                    self._records[killer].kills += 1
            if kind in ("killed", "leaves"):
                record.last_loss = moment, turn

    def _steps(self, events: Events, board: Board) -> dict[int, int | None]:
        """A unit's go starts with its activation. In a side's phase, it starts when it acts."""
        steps: dict[int, int | None] = {}
        by_phase, start, playing = False, 0, False
        for moment, event in enumerate(events):
            kind, member = event["event"], self._doer(event)
            playing |= kind == "turn"
            if playing and kind in ("turn", "activation"):
                by_phase = member is None
                if steps and steps[start] is None and not _draws(board, start, moment):
                    steps[start] = member  # a heading alone is not worth a step
                else:
                    start, steps[moment] = moment, member
            elif by_phase and kind in _ACTS and member not in (None, steps[start]):
                if steps[start] is not None:
                    first = moment
                    while first > start + 1 and self._announces(events[first - 1], member):
                        first -= 1
                    start = first
                steps[start] = member
        return steps

    def _announces(self, event: Event, member: int | None) -> bool:
        return "unit" in event and self._doer(event) == member

    def wiped_out(self) -> dict[int, str]:
        """By the moment of each unit's last loss."""
        return {
            record.last_loss[0]: capital(say("{unit} is wiped out", unit=unit))
            for unit, record in zip(self._nouns, self._records, strict=True)
            if all(figure["gone"] in _LOST for figure in record.figures)
        }

    def members(self, scenery: Scenery) -> list[Member]:
        return [
            Member(unit, record.figures[0]["side"], _made_of(record), _did(record, scenery))
            for unit, record in zip(self.names, self._records, strict=True)
        ]


def _numbers(unit: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", unit.rpartition(" ")[2])]


def _draws(board: Board, start: int, end: int) -> bool:
    return any(board.changes[moment] or moment in board.marks for moment in range(start, end))


def _made_of(record: _Record) -> str:
    profiles = Counter(name(figure["profile"]) for figure in record.figures)
    return ", ".join(f"{count} × " * (count > 1) + own for own, count in profiles.items())


def _did(record: _Record, scenery: Scenery) -> str:
    counts, size = record.events, len(record.figures)
    walked = round(sum(record.walked.values()) / (len(record.walked) or 1))
    shots = counts["fires"] + counts["attacks_piece"]
    deeds = [
        walked and say("moved {distance}", distance=scenery.distance(walked)),
        shots and say("fired {n:,} {n:time|times}", n=shots),
        counts["attacks"] and say("fought hand to hand"),
        record.kills and say("took out {n:,} {n:enemy|enemies}", n=record.kills),
        *(said(counts[kind]) for kind, said in scenery.deeds.items() if counts[kind]),
    ]
    done = [deed for deed in deeds if deed]
    ends = Counter(figure["gone"] for figure in record.figures if figure["gone"])
    lost = sum(ends.pop(way, 0) for way in _LOST)
    fate = say("Lost {lost} of {size}.", lost=lost, size=size) if lost else say("No losses.")
    roles = list(dict.fromkeys(record.roles))
    return sentences(
        roles and say("{n:Role|Roles}: {roles}.", n=len(roles), roles=", ".join(roles)),
        say("unit::It {deeds}.", deeds=done) if done else say("unit::It neither moved nor fought."),
        say("Wiped out in turn {turn}.", turn=record.last_loss[1]) if lost == size else fate,
        *(
            capital(say("{way} at the end: {n}.", way=words.state(way), n=n))
            for way, n in ends.items()
        ),
    )
