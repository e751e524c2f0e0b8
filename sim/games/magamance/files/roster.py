"""Finding the units and models of a roster, among its selections."""

import re
from pathlib import Path

from sim.core.errors import InputError, shown
from sim.core.language import later, names
from sim.games.magamance.files import cards, matching, wargear, words
from sim.games.magamance.files.drafts import Draft, Entry, Figure, Line, share
from sim.games.magamance.files.items import Catalogue
from sim.games.magamance.files.tree import Roster, Selection, read_tree
from sim.games.magamance.ids import Role

_PLAYED = re.compile(
    r"(40_?000|40k).*(?<!\d)[567](th|e|eme|_|$)|(40_?000|40k).*v[567]|30_?000|heresy"
)
# Games whose profiles look alike, and mean something else.
_OTHERS = re.compile(
    r"fantasy|old_world|sigmar|necromunda|mordheim|9th_age|imperialis|(?<!\d)(8|9|1\d)th|"
    r"heresy.*(3rd|2025|v3|_3_0)"
)


def _check_system(path: Path, roster: Roster, every: list[Selection]) -> None:
    models = [card for part in every for card in part.cards if cards.looks_like_a_model(card)]
    name = names.fold(roster.system)
    later_edition = any("+" in card.line.text("bs") or "wp" in card.titles for card in models)
    alike = any(c.line.cells.keys() >= {"ws", "i", "save"} or c.line.armoured for c in models)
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


def _is_building(selection: Selection) -> bool:
    return any(map(cards.is_building, selection.cards)) and not cards.figures(selection)


def _models_in(selection: Selection) -> int:
    """Of something that is not played."""
    under = sum(map(_models_in, selection.children))
    profiled = any(map(cards.looks_like_a_model, selection.cards))
    return under + selection.number * (profiled or (selection.type == "model" and not under))


def _not_played(draft: Draft, selection: Selection, building: bool) -> float:
    """Say so, and give its cost."""
    points = sum(part.points for part in selection.walk())
    said = {"name": selection.name, "points": points}
    draft.notes.warn(
        later("{name} ({points:,g} points) is a fortification, so it is not played.", **said)
        if building
        else later(
            "{name} ({points:,g} points) has no profile of a model or a vehicle, "
            "so it is not played.",
            **said,
        )
    )
    return points


class _Unit:
    """Reads one selection of a force, with all that is under it."""

    def __init__(
        self, draft: Draft, top: Selection, force: int, catalogue: Catalogue, known: dict[str, Line]
    ) -> None:
        """`known` holds every profile of the roster, by its name."""
        self.draft, self.notes, self.catalogue = draft, draft.notes, catalogue
        self.entry = Entry(top.name, None, [[]], force)
        self.lines = [line for part in top.walk() for line in cards.figures(part)]
        self.profiles = matching.Profiles(self.lines, known, draft.notes)
        self.profiled = {part for part in top.walk() if any(map(cards.figures, part.walk()))}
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
        named = any(matching.is_named_after(selection.name, line) for line in held)
        typed = selection.type == "model" or (named and not selection.cards)
        return typed and selection not in self.profiled

    def _only_holds(self, selection: Selection, own: list[Line]) -> bool:
        """Whether its profiles are those of the models under it, and it is no model itself."""
        under = [part for child in selection.children for part in child.walk()]
        bare = [part for part in under if self._is_bare_model(part, own) and not _is_building(part)]
        if selection.type == "model":  # a hero's familiar is a model too, with no profile
            return any(matching.is_like(p.name, matching.nearest(p.name, own)) for p in bare)
        if not any(line.armoured for line in own):
            bare = [part for part in bare if not matching.is_a_transport(part)]
        repeated = {line.name for part in under for line in cards.figures(part)}
        return bool(bare) or (selection.type == "unit" and any(p.name in repeated for p in own))

    def _line(self, selection: Selection, held: list[Line]) -> Line | None:
        """Its profile, if it is a model."""
        line = None
        if own := cards.figures(selection):
            if self._only_holds(selection, own):
                return None
            line = matching.nearest(selection.name, own)
        elif self._needs_profile(selection, held):
            line = self.profiles.of(selection, held)
        if line is None:
            return None
        self.used.add(line.name)
        room = {
            column: card.line.text(column)
            for card in reversed(selection.cards)
            for column in ("capacity", "fire_points")
            if card.line.has(column)
        }
        return line._replace(cells={**line.cells, **room})

    def _needs_profile(self, selection: Selection, held: list[Line]) -> bool:
        under = (part for child in selection.children for part in child.walk())
        return self._is_bare_model(selection, held) and all(p.type != "model" for p in under)

    def _set_aside(self, selection: Selection, held: list[Line]) -> bool:
        """A building that a unit buys, or a vehicle that has no profile."""
        building = _is_building(selection)
        unknown = self._needs_profile(selection, held) and matching.is_a_transport(selection)
        if not building and not (unknown and self.profiles.of(selection, held) is None):
            return False
        self.entry.idle_models += _models_in(selection)
        self.entry.idle_points += _not_played(self.draft, selection, building)
        self.used |= {line.name for part in selection.walk() for line in cards.figures(part)}
        return True

    def _mounted(self, selection: Selection, line: Line) -> Line:
        """A mount's profile is that of its rider upon it, not of a second model."""
        for mount in selection.children:
            ridden = cards.figures(mount)
            if ridden and words.mount(mount.name) and mount.type == "upgrade" and not line.armoured:
                self.used.add(ridden[0].name)
                mount.cards = [card for card in mount.cards if card.line not in ridden]
                return ridden[0]
        return line

    def _read(self, selection: Selection, held: list[Line], party: list[Figure]) -> list[Figure]:
        """The models that its cost, rules and wargear are for. None, if it is wargear itself."""
        line = self._line(selection, held)
        own = self.draft.enlist(self._mounted(selection, line), selection.number) if line else []
        party += own
        self.unpriced |= set() if selection.points else {*own}
        if own and words.multiple(selection.name)[0]:
            said = {"name": selection.name, "count": selection.number}
            self.notes.warn(
                later("{name} counts as {count} {count:model|models}, as in the file.", **said)
            )
        held = held if line else cards.figures(selection) or held
        selection.children = [c for c in selection.children if not self._set_aside(c, held)]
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
            wargear.issue(selection, gear, own, self.catalogue)
        return own


def _role(draft: Draft, top: Selection) -> Role | None:
    if found := words.meaning("roles", top.role):
        return Role.parse(found)
    if re.search("lords?_of_war|seigneurs?_de_guerre", names.fold(top.role)):
        draft.notes.played_as(top.name, top.role, later("unit::Heavy Support"))
        return Role.HEAVY_SUPPORT
    return None


def _set_aside(draft: Draft, top: Selection, force: int, building: bool) -> None:
    """A fortification, a unit with no profile, or a choice for the whole army."""
    parts, models = list(top.walk()), _models_in(top)
    points = sum(part.points for part in parts)
    if models or building:
        draft.entries.append(Entry(top.name, None, [], force, models, points))
    else:
        draft.loose_points += points
        draft.notes.rules |= {rule: None for part in parts for rule in part.rules}
    draft.notes.weapons |= {line.name: None for part in parts for line in cards.weapons(part)}
    draft.notes.powers |= {card.line.name: None for part in parts for card in cards.powers(part)}
    if models or points or building or top.type == "unit":
        _not_played(draft, top, building)


def read_roster(path: Path, raw: bytes) -> Draft:
    roster = read_tree(path, raw)
    every = [part for force in roster.forces for top in force for part in top.walk()]
    _check_system(path, roster, every)
    draft = Draft(path, roster.name, roster.system, stated_points=roster.points)
    draft.notes.rules |= dict.fromkeys(roster.rules)
    catalogue = Catalogue(every, draft.notes)
    known = {words.singular(line.name): line for part in every for line in cards.figures(part)}
    for force, selections in enumerate(roster.forces):
        for top in selections:
            built = words.mentions("building", top.role) or _is_building(top)
            entry = None if built else _Unit(draft, top, force, catalogue, known).entry
            if entry and any(entry.parties):
                entry.role = _role(draft, top)
                draft.entries.append(entry)
            elif entry and (entry.idle_models or entry.idle_points):
                draft.entries.append(entry)
            else:
                building = built or any(map(_is_building, top.walk()))
                _set_aside(draft, top, force, building)
    return draft
