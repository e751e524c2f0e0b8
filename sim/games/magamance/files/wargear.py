"""Who carries what in a roster, which lists much of a squad's wargear beside its models."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sim.core.language import later
from sim.games.magamance.files import weapons, words
from sim.games.magamance.files.drafts import Arm, Figure, Notes, share
from sim.games.magamance.files.models import type_words
from sim.games.magamance.files.tree import Card, Selection
from sim.games.magamance.ids import MAX_GUNS

_LEAST_EACH = 5  # points: a price under this for each model is the price of one item
_MOST_ARMS = 4 * MAX_GUNS  # on one model, enough to list those past the limit


@dataclass
class _Item:
    name: str
    number: int
    points: float
    arm: Arm | None
    rules: dict[str, str]

    @property
    def slot(self) -> str:
        return weapons.slot(self.arm) if self.arm else ""

    @property
    def plural(self) -> bool:
        return self.name.endswith("s") and words.multiple(self.name)[0] is None


def is_weapon(card: Card) -> bool:
    cells = card.line.cells
    return "s" in cells and "t" not in cells and bool(cells.keys() & {"range", "ap"})


def _described(selection: Selection) -> dict[str, str]:
    """Its rules, and its wargear with the description."""
    return dict.fromkeys(selection.rules, "") | {
        card.line.name: card.description * ("wargear" in card.type or "equip" in card.type)
        for card in selection.cards
        if not is_weapon(card) and not card.line.cells.keys() & {"t", "front", "capacity"}
    }


def _items(selection: Selection, number: int = 1) -> Iterator[_Item]:
    """It and all under it. A heading such as "Standard Wargear" is no item."""
    modes = tuple(card.line for card in selection.cards if is_weapon(card))
    rules, number = _described(selection), max(selection.number, number)
    arm = Arm(selection.name, modes, tuple(selection.rules)) if modes else None
    if arm:  # the other rules are the weapon's
        rules = {
            name: text
            for name, text in rules.items()
            if name not in selection.rules or words.meaning("skills", name)
        }
        arm = replace(arm, rules=tuple(rule for rule in arm.rules if rule not in rules))
    elif not selection.cards and not selection.children:
        rules = rules if rules and not selection.points else rules | {selection.name: ""}
    under = [item for child in selection.children for item in _items(child, number)]
    if under and not arm and not rules:
        under[0].points += selection.points
    else:
        yield _Item(selection.name, number, selection.points, arm, rules)
    yield from under


def _lacking(item: _Item, figures: list[Figure]) -> list[Figure]:
    if item.slot in ("", "grenade"):
        return figures
    return [f for f in figures if all(weapons.slot(arm) != item.slot for arm in f.arms)]


def _is_for_all(item: _Item, figures: list[Figure], rivals: int) -> bool:
    """Whether an item that is listed once is every model's, or one model's special weapon."""
    each = item.points / len(figures)
    priced_for_all = each >= _LEAST_EACH and not each % 1
    if item.slot in ("", "grenade"):
        return item.plural or not item.points or priced_for_all
    unarmed = 2 * len(_lacking(item, figures)) > len(figures)
    return unarmed and (item.plural or not item.points or (priced_for_all and rivals == 1))


def _give(item: _Item, figures: list[Figure], number: int) -> None:
    """In turn, from the rank and file up, and first to those who have nothing of the kind."""
    lacking = _lacking(item, figures)

    def place(figure: Figure) -> tuple[bool, bool, int]:
        # Guns and blades pair up on the same models, but special weapons are spread out.
        held = len({arm.name for arm in figure.arms})
        leads = "Character" in type_words(figure.line.text("type"))
        return figure not in lacking, leads, -held if figure in lacking else held

    turn = sorted(figures, key=place, reverse=True)[::-1]  # of equals, the last first
    share(item.points, turn[:number])
    copies = words.multiple(item.name)[0] or 1
    for rank, figure in enumerate(turn[:number]):
        figure.rules |= {
            name: text or figure.rules.get(name, "") for name, text in item.rules.items()
        }
        if item.arm:
            count = len(range(rank, number, len(turn))) * copies
            figure.arms += [item.arm] * min(count, max(_MOST_ARMS - len(figure.arms), 0))


def issue(holder: Selection, gear: list[Selection], figures: list[Figure], notes: Notes) -> None:
    """Give these models the rules and weapons on `holder`, and the `gear` that is under it."""
    own = [Arm(card.line.name, (card.line,)) for card in holder.cards if is_weapon(card)]
    rules = _described(holder)
    for figure in figures:
        figure.arms += own[:_MOST_ARMS]
        figure.rules = rules | figure.rules
    items = [item for selection in gear for item in _items(selection)]
    slots = [item.slot for item in items]
    # What is counted comes first, then what looks like the squad's usual weapon.
    for item in sorted(items, key=lambda item: (item.number == 1, not item.plural, item.points)):
        if item.number > 1 or len(figures) == 1:
            _give(item, figures, item.number)
            continue
        for_all = _is_for_all(item, figures, slots.count(item.slot))
        bearers = _lacking(item, figures) if for_all else figures
        _give(item, bearers, len(bearers) if for_all else 1)
        if item.slot not in ("", "grenade") and not (item.plural and for_all):
            notes.assume(
                later(
                    "{unit}: {weapon} is listed once, and given to {count} {count:model|models}.",
                    unit=holder.name,
                    weapon=item.name,
                    count=len(bearers) if for_all else 1,
                )
            )
