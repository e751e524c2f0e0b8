"""Reading an army's file, whatever it holds, into what a battle needs and what `sim army` shows."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from sim.core.errors import InputError
from sim.core.files.text import read_bytes, until_edited
from sim.core.language import later
from sim.games.magamance import lists
from sim.games.magamance.files import listing, roster, sheet, squads, tree, words
from sim.games.magamance.files.drafts import Draft
from sim.games.magamance.files.models import Model
from sim.games.magamance.files.notes import Notes
from sim.games.magamance.files.squads import Squad
from sim.games.magamance.keys.armies import Profile, Weapon
from sim.tabletop.armies.listing import Listing

_MOST_REPEATED = 4  # grave notes in a result; `sim army` has them all
_EXAMPLES = 3


class Read(NamedTuple):
    army: lists.OwnArmy
    digest: str
    listing: Listing


class _Armoury:
    """Profiles and weapons, each once, under names that no other army has."""

    def __init__(self, digest: str) -> None:
        self.digest = digest
        self.profiles: dict[str, Profile] = {}
        self.weapons: dict[str, Weapon] = {}
        self._keys: dict[object, str] = {}

    def _key(self, name: str, thing: object) -> str:
        return self._keys.setdefault(thing, lists.tagged(name, f"{self.digest}{len(self._keys)}"))

    def add(self, model: Model) -> str:
        held = [self._key(weapon.name, weapon) for weapon in model.weapons]
        self.weapons |= {key: arm.weapon for key, arm in zip(held, model.weapons, strict=True)}
        key = self._key(model.name, model)
        self.profiles[key] = model.profile.model_copy(update={"weapons": tuple(held)})
        return key


def _links(squad: Squad) -> list[str]:
    return [other.name if other else "none" for other in (squad.joins, squad.carries)]


def _points(draft: Draft, formed: list[Squad]) -> tuple[float, float]:
    """In all, and those that are not played."""
    idle = draft.loose_points + sum(entry.idle_points for entry in draft.entries)
    played = sum(model.profile.points for squad in formed for model in squad.models)
    if not played:
        raise InputError(
            later("{file}: no model has a cost; give the army's points.", file=draft.path)
        )
    total = listing.rounded(played + idle)
    if draft.stated_points is not None and abs(draft.stated_points - total) > 0.01:
        draft.notes.warn(
            later(
                "The file gives a total of {stated:,g} points, but its units cost {total:,g}.",
                stated=draft.stated_points,
                total=total,
            )
        )
    return total, idle


def _in_brief(file: str, notes: Notes) -> list[str]:
    """What every result repeats."""
    repeated, unplayed = [*notes.grave][:_MOST_REPEATED], notes.unplayed()
    found: list[str] = [later("{file}: {note}", file=file, note=note) for note in repeated]
    if len(unplayed) > _EXAMPLES:
        found.append(
            later(
                "{file}: {count} of its weapons, rules and wargear are not played, "
                "such as {names}. `sim army` lists them.",
                file=file,
                count=len(unplayed),
                names=unplayed[:_EXAMPLES],
            )
        )
    elif unplayed:
        said = {"file": file, "names": unplayed, "count": len(unplayed)}
        found.append(later("{file}: {names} {count:is|are} not played.", **said))
    if left := len(notes.grave) - len(repeated) + len(notes.assumptions()):
        said = {"file": file, "count": left}
        found.append(
            later("{file}: see `sim army` for {count} {count:assumption|assumptions}.", **said)
        )
    return found


@until_edited
def read(path: Path) -> Read:
    held = tree.content(path, read_bytes(path))
    draft = sheet.read_sheet(path) if held is None else roster.read_roster(path, held)
    formed = squads.form(draft)
    if not any(model.weapons for squad in formed for model in squad.models):
        draft.notes.warn(later("No model has a weapon, so none will fire."))
    points, idle = _points(draft, formed)
    played = [(squad.name, squad.role, squad.models, _links(squad)) for squad in formed]
    digest = hashlib.sha256(repr((played, idle)).encode()).hexdigest()[:12]
    armoury = _Armoury(digest)
    units = [
        lists.listed_unit(
            armoury, squad.name, squad.role, [*map(armoury.add, squad.models)], *_links(squad)
        )
        for squad in formed
    ]
    name = words.tidy(path.name)
    warnings = _in_brief(name, draft.notes)
    army = lists.OwnArmy(name, units, armoury.profiles, armoury.weapons, points, idle, warnings)
    return Read(army, digest, listing.listing(draft, formed, points))


def read_listing(path: Path) -> Listing:
    return read(path).listing
