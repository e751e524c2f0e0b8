"""A roster's wargear as a flat list of items, out of the headings and mounts that hold it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from sim.core.language import later
from sim.games.magamance.files import cards, weapons, words
from sim.games.magamance.files.drafts import Arm, Line
from sim.games.magamance.files.notes import Notes
from sim.games.magamance.files.tree import Selection

_AND = re.compile(r" (?:and|with|w/|&|\+|et|avec) |, ", re.IGNORECASE)


class Source(Enum):
    CHOSEN = auto()
    STANDARD = auto()  # it is under "Standard Wargear"
    AMMUNITION = auto()  # it comes as well as a gun, not instead of one
    MOUNT = auto()  # a bike, or its gun


@dataclass
class Item:
    name: str
    number: int
    points: float
    arm: Arm | None
    rules: dict[str, str]
    source: Source = Source.CHOSEN
    copies: int = 1  # for each bearer, as in "Two Lascannons"

    @property
    def slot(self) -> str:
        return weapons.slot(self.arm) if self.arm else ""

    @property
    def plural(self) -> bool:
        return self.name.endswith("s") and words.multiple(self.name)[0] is None


@lru_cache(maxsize=1024)
def profile_names(arm: Arm) -> frozenset[str]:
    return frozenset(words.singular(mode.name) for mode in arm.modes)


def separate_arms(lines: list[Line]) -> list[Arm]:
    """A weapon for each profile, but one for "Launcher (frag)" and "Launcher (krak)"."""
    modes: dict[str, list[Line]] = {}
    for line in lines:
        modes.setdefault(words.without_mode(line.name), []).append(line)
    return [Arm(name, tuple(own)) for name, own in modes.items()]


def _arms(name: str, lines: list[Line]) -> list[Arm]:
    """An entry's profiles are the modes of one weapon, unless its name lists several weapons."""
    parts, named = _AND.split(name), dict[str, Arm]()
    for arm in (arms := separate_arms(lines)):
        bare = words.singular(arm.name).removeprefix("twin_linked_")
        if part := next((part for part in parts if bare in words.singular(part)), None):
            named[part] = replace(arm, name=part)
    if len(named) == len(arms) != 1:
        return list(named.values())
    return [Arm(name, tuple(lines))]


def _copies(name: str, number: int) -> int:
    """Sponsons come in pairs."""
    paired = number == 1 and "sponsons" in name.lower()
    return words.multiple(name)[0] or 1 + paired


class Catalogue:
    """Reads wargear. A weapon that has no profile takes one from elsewhere in the roster."""

    def __init__(self, every: list[Selection], notes: Notes) -> None:
        self.notes = notes
        self.known: dict[str, list[Line]] = {}
        for selection in every:
            if (lines := cards.weapons(selection)) and not cards.figures(selection):
                self.known.setdefault(words.singular(selection.name), lines)
            for line in lines:
                self.known.setdefault(words.singular(line.name), [line])

    def _borrowed(self, name: str) -> list[Line]:
        bare = words.singular(words.multiple(name)[1])
        for key in (bare, bare.removeprefix("twin_linked_")):
            if key in self.known:
                return self.known[key]
            if line := weapons.stand_in(name, key):
                said = later(
                    "{weapon} has no profile in the file: a stand-in is used.", weapon=name
                )
                self.notes.assume(said)
                return [line]
        return []

    def _psychic(self, selection: Selection) -> Item:
        """A discipline, with all that is under it."""
        for part in selection.walk():
            named = [card.line.name for card in part.cards]
            self.notes.powers |= dict.fromkeys(named or [part.name] * (not part.children))
        points = sum(part.points for part in selection.walk())
        return Item(selection.name, selection.number, points, None, {})

    def items(self, selection: Selection, above: Item | None = None) -> Iterator[Item]:
        """It and all under it. A heading such as "Standard Wargear" is no item."""
        name, lines = selection.name, cards.weapons(selection)
        spells = any(words.mentions("power", rule) for rule in selection.rules) and bool(lines)
        if spells or words.mentions("discipline", name):
            yield self._psychic(selection)
            return
        self.notes.powers |= {card.line.name: None for card in cards.powers(selection)}
        whole = self._unarmed(selection, above)
        under = [item for child in selection.children for item in self.items(child, whole)]
        # A profile that comes again lower down only describes that weapon.
        repeated = {own for item in under if item.arm for own in profile_names(item.arm)}
        lines = [line for line in lines if words.singular(line.name) not in repeated]
        if not selection.cards and not selection.children and not words.mount(name):
            lines = self._borrowed(name)
        if lines:
            yield from self._armed(selection, whole, lines, under)
        else:
            yield from self._wargear(selection, whole, under)
        yield from under

    def _unarmed(self, selection: Selection, above: Item | None) -> Item:
        name, source = selection.name, above.source if above else Source.CHOSEN
        if words.mount(name):
            source = Source.MOUNT
        elif words.mentions("ammunition", name):
            source = Source.AMMUNITION
        elif words.mentions("standard", name):
            source = Source.STANDARD
        number = max(selection.number, above.number if above else 1)
        copies = _copies(name, number)
        if above and copies == 1 and selection.number == above.number:
            copies = above.copies
        return Item(
            name, number, selection.points, None, cards.described(selection), source, copies
        )

    def _wargear(self, selection: Selection, whole: Item, under: list[Item]) -> Iterator[Item]:
        bare = not selection.cards and not selection.children
        if words.mount(whole.name) or (bare and (whole.points or not whole.rules)):
            whole.rules.setdefault(whole.name, "")
        armed = [item for item in under if item.arm]
        # The heading "Twin-linked Sponsons" says something of the guns under it.
        for item in armed if len(armed) == 1 else ():
            assert item.arm
            item.arm = replace(item.arm, rules=(*item.arm.rules, *weapons.named_in(whole.name)))
        if under and not whole.rules:
            under[0].points += whole.points
        else:
            yield whole

    def _armed(
        self, selection: Selection, whole: Item, lines: list[Line], under: list[Item]
    ) -> Iterator[Item]:
        """The weapon's rules are its entry's, and those of an upgrade such as Master-crafted."""
        own = [rule for rule in selection.rules if not words.skills(rule)]
        whole.rules = {rule: text for rule, text in whole.rules.items() if rule not in own}
        for upgrade in (item for item in under if not item.arm):
            own += [rule for rule in upgrade.rules if words.meaning("qualities", rule)]
            upgrade.rules = {rule: text for rule, text in upgrade.rules.items() if rule not in own}
        if words.mount(whole.name):
            whole.rules.setdefault(whole.name, "")
        heading = words.mentions("standard", whole.name)
        arms = separate_arms(lines) if heading else _arms(whole.name, lines)
        for arm in arms:
            item = replace(whole, arm=replace(arm, rules=tuple(own)))
            if len(arms) > 1 or heading:
                item.name, item.copies = arm.name, _copies(arm.name, item.number)
            if heading and item.slot == "gun":
                item.source = Source.AMMUNITION
            yield item
            whole = replace(whole, points=0, rules={})
