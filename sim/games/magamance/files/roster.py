"""Finding the units and models of a roster, among its selections."""

import difflib
import re
from pathlib import Path

from sim.core.errors import InputError, shown
from sim.core.language import later, names
from sim.games.magamance.files import wargear, words
from sim.games.magamance.files.drafts import Draft, Entry, Figure, Line, share
from sim.games.magamance.files.tree import Card, Roster, Selection, read_tree
from sim.games.magamance.ids import Role

_PLAYED = re.compile(
    r"(40_?000|40k).*(?<!\d)[567](th|e|eme|_|$)|(40_?000|40k).*v[567]|30_?000|heresy"
)
# Games whose profiles look alike, and mean something else.
_OTHERS = re.compile(
    r"fantasy|old_world|sigmar|necromunda|mordheim|9th_age|imperialis|(?<!\d)(8|9|1\d)th|"
    r"heresy.*(3rd|2025|v3|_3_0)"
)
_ALIKE = 0.6  # as difflib measures two names
_MOST_PROFILES = 20  # that a model's name is compared with


def _is_figure(card: Card) -> bool:
    cells = card.line.cells
    return "t" in cells or ("front" in cells and "bs" in cells)


def _figures(selection: Selection) -> list[Line]:
    return [card.line for card in selection.cards if _is_figure(card)]


def _check_system(path: Path, roster: Roster) -> None:
    every = [part for force in roster.forces for top in force for part in top.walk()]
    cards = [card for part in every for card in part.cards if _is_figure(card)]
    name = names.fold(roster.system)
    later_edition = any("+" in card.line.text("bs") or "wp" in card.titles for card in cards)
    alike = any(c.line.cells.keys() >= {"ws", "i", "save"} or c.line.armoured for c in cards)
    if _OTHERS.search(name) or later_edition or not (alike or _PLAYED.search(name)):
        game = shown(roster.system) if roster.system else later("its game")
        raise InputError(
            later(
                "{file}: {game} is not played; give a list of Warhammer 40,000 (5th to 7th "
                "edition) or Horus Heresy (1st or 2nd).",
                file=path,
                game=game,
            )
        )


def _likeness(name: str, line: Line) -> float:
    return difflib.SequenceMatcher(None, words.singular(name), words.singular(line.name)).ratio()


def _nearest(name: str, lines: list[Line]) -> Line:
    return max(lines[:_MOST_PROFILES], key=lambda line: _likeness(name, line))


class _Unit:
    """Reads one selection of a force, with all that is under it."""

    def __init__(self, draft: Draft, top: Selection, force: int) -> None:
        self.draft, self.notes = draft, draft.notes
        self.entry = Entry(top.name, None, [[]], force)
        self.lines = [line for part in top.walk() for line in _figures(part)]
        self.profiled = {part for part in top.walk() if any(map(_figures, part.walk()))}
        self.unpriced: set[Figure] = set()  # their cost is in their unit's
        self.used: set[str] = set()
        if self.lines:
            self._read(top, [], self.entry.parties[0])
        for line in self.lines:
            if line.name not in self.used:
                said = {"unit": top.name, "profile": line.name}
                self.notes.warn(later("{unit}: no model has the profile {profile}.", **said))

    def _is_bare_model(self, selection: Selection, held: list[Line]) -> bool:
        """A model whose profile is not on itself, nor under it."""
        named = any(words.singular(selection.name) == words.singular(line.name) for line in held)
        typed = selection.type == "model" or (named and not selection.cards)
        return typed and selection not in self.profiled

    def _only_holds(self, selection: Selection, own: list[Line]) -> bool:
        """Whether its profiles are those of the models under it, and it is no model itself."""
        under = [part for child in selection.children for part in child.walk()]
        bare = [part.name for part in under if self._is_bare_model(part, own)]
        if selection.type == "model":  # a hero's familiar is a model too, with no profile
            return any(_likeness(name, _nearest(name, own)) > _ALIKE for name in bare)
        repeated = {line.name for part in under for line in _figures(part)}
        return bool(bare) or (selection.type == "unit" and any(p.name in repeated for p in own))

    def _line(self, selection: Selection, held: list[Line]) -> Line | None:
        """Its profile, if it is a model."""
        if own := _figures(selection):
            if self._only_holds(selection, own):
                return None
            line = _nearest(selection.name, own)
        elif self._is_bare_model(selection, held) and not any(
            part.type == "model" for child in selection.children for part in child.walk()
        ):
            line = _nearest(selection.name, held or self.lines)
            if not held:
                said = {"model": selection.name, "other": line.name}
                self.notes.warn(later("{model} has no profile, so it takes {other}'s.", **said))
        else:
            return None
        self.used.add(line.name)
        seats = [
            card.line.text("capacity") for card in selection.cards if card.line.has("capacity")
        ]
        return line._replace(cells={**line.cells, "capacity": seats[0]}) if seats else line

    def _read(self, selection: Selection, held: list[Line], party: list[Figure]) -> list[Figure]:
        """The models that its cost, rules and wargear are for. None, if it is wargear itself."""
        line = self._line(selection, held)
        own = self.draft.enlist(line, selection.number) if line else []
        party += own
        self.unpriced |= set() if selection.points else {*own}
        if own and words.multiple(selection.name)[0]:
            said = {"name": selection.name, "count": selection.number}
            self.notes.warn(
                later("{name} counts as {count} {count:model|models}, as in the file.", **said)
            )
        held = held if line else _figures(selection) or held
        gear, under = [], list[Figure]()
        # Nested units come last, to tell a retinue from the unit's own models.
        for child in sorted(selection.children, key=lambda child: child.type == "unit"):
            apart = child.type == "unit" and bool(own or under) and child in self.profiled
            found = self._read(child, held, retinue := [] if apart else party)
            if apart and all(figure.line.armoured for figure in retinue):
                party += retinue
            elif apart:
                self.entry.parties.append(retinue)
            gear += [child] * (not found)
            under += [] if apart else found
        own = own or [figure for figure in under if not figure.line.armoured] or under
        if own:
            payers = [figure for figure in own if figure in self.unpriced and selection.points > 0]
            share(selection.points, payers or own)
            wargear.issue(selection, gear, own, self.notes)
        return own


def _role(draft: Draft, top: Selection) -> Role | None:
    if found := words.meaning("roles", top.role):
        return Role.parse(found)
    if re.search("lords?_of_war|seigneurs?_de_guerre", names.fold(top.role)):
        draft.notes.played_as(top.name, top.role, later("unit::Heavy Support"))
        return Role.HEAVY_SUPPORT
    return None


def _set_aside(draft: Draft, top: Selection, force: int) -> None:
    """A building, or a choice for the whole army such as its allegiance."""
    parts = list(top.walk())
    points = sum(part.points for part in parts)
    typed = [part for part in parts if part.type == "model"]
    models = sum(p.number for p in typed if sum(q.type == "model" for q in p.walk()) == 1)
    if models:
        draft.entries.append(Entry(top.name, None, [], force, models, points))
    else:
        draft.loose_points += points
        draft.notes.rules |= {rule: None for part in parts for rule in part.rules}
    draft.notes.weapons |= {
        card.line.name: None for part in parts for card in part.cards if wargear.is_weapon(card)
    }
    if models or points or top.type == "unit":
        draft.notes.warn(
            later(
                "{name} ({points:,g} points) has no profile of a model or a vehicle, "
                "so it is not played.",
                name=top.name,
                points=points,
            )
        )


def read_roster(path: Path, raw: bytes) -> Draft:
    roster = read_tree(path, raw)
    _check_system(path, roster)
    draft = Draft(path, roster.name, roster.system, stated_points=roster.points)
    draft.notes.rules |= dict.fromkeys(roster.rules)
    for force, selections in enumerate(roster.forces):
        for top in selections:
            entry = _Unit(draft, top, force).entry
            if any(entry.parties):
                entry.role = _role(draft, top)
                draft.entries.append(entry)
            else:
                _set_aside(draft, top, force)
    return draft
