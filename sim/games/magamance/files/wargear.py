"""Who carries what in a roster, which lists much of a squad's wargear beside its models."""

from collections import Counter

from sim.core.language import later, names
from sim.games.magamance.files import cards, weapons, words
from sim.games.magamance.files.drafts import Arm, Figure, share
from sim.games.magamance.files.items import Catalogue, Item, Source, profile_names, separate_arms
from sim.games.magamance.files.models import is_character
from sim.games.magamance.files.notes import Notes
from sim.games.magamance.files.tree import Selection
from sim.games.magamance.ids import MAX_GUNS

_LEAST_EACH = 5  # points: a price under this for each model is the price of one item
_MOST_ARMS = 4 * MAX_GUNS  # on one model, enough to list those past the limit
_GUN_CARRIAGES = ("6", "7", "8")  # their Toughness, which no crew has


def _holds(arms: list[Arm], arm: Arm) -> bool:
    return any(profile_names(arm) <= profile_names(own) for own in arms)


def _lacking(item: Item, figures: list[Figure]) -> list[Figure]:
    if item.slot in ("", "grenade"):
        return figures
    return [f for f in figures if all(weapons.slot(arm) != item.slot for arm in f.arms)]


def _is_bombs(item: Item) -> bool:
    return "melta_bombs" in words.skills(item.name)


def _is_for_all(item: Item, figures: list[Figure], rivals: int) -> bool:
    """Whether an item that is listed once is every model's, or one model's special weapon."""
    each = item.points / len(figures)
    priced_for_all = each >= _LEAST_EACH and not each % 1
    if _is_bombs(item):  # their name is plural, even for one model
        return priced_for_all or not 0 < item.points <= 2 * _LEAST_EACH
    if item.slot in ("", "grenade"):
        return item.plural or not item.points or priced_for_all
    unarmed = 2 * len(_lacking(item, figures)) > len(figures)
    return unarmed and (item.plural or not item.points or (priced_for_all and rivals == 1))


def _give(item: Item, figures: list[Figure], number: int) -> None:
    """In turn, from the rank and file up, and first to those who have nothing of the kind."""
    lacking = _lacking(item, figures)

    def place(figure: Figure) -> tuple[bool, bool, int]:
        # Guns and blades pair up on the same models, but special weapons are spread out.
        held = len({arm.name for arm in figure.arms})
        waits = is_character(figure.line) != _is_bombs(item)
        return figure not in lacking, waits, -held if figure in lacking else held

    turn = sorted(figures, key=place, reverse=True)[::-1]  # of equals, the last first
    share(item.points, turn[:number])
    for rank, figure in enumerate(turn[:number]):
        figure.rules |= {
            name: text or figure.rules.get(name, "") for name, text in item.rules.items()
        }
        if item.arm:
            count = len(range(rank, number, len(turn))) * item.copies
            figure.arms += [item.arm] * min(count, max(_MOST_ARMS - len(figure.arms), 0))


class _Issue:
    """Hands out the items that are listed beside some models."""

    def __init__(self, unit: str, items: list[Item], figures: list[Figure], notes: Notes) -> None:
        self.unit, self.items, self.figures, self.notes = unit, items, figures, notes
        self.own = {figure: list(figure.arms) for figure in figures}  # what each lists itself
        self.rivals = Counter(item.slot for item in items)
        usual = (item.arm for item in items if item.arm and item.source is Source.STANDARD)
        self.standard = {name for arm in usual for name in profile_names(arm)}

    def run(self) -> None:
        # What is counted comes first, then what looks like the squad's usual weapon.
        def order(item: Item) -> tuple[bool, bool, bool, bool, float]:
            extra = item.source in (Source.AMMUNITION, Source.MOUNT)
            return (
                extra,
                item.number == 1,
                item.source is Source.CHOSEN,
                not item.plural,
                item.points,
            )

        for item in sorted(self.items, key=order):
            if item.points and not item.arm:
                named = [rule for rule in item.rules if names.fold(rule) == names.fold(item.name)]
                self.notes.pay(next(iter(named or item.rules), item.name), item.points)
            if item.arm and (bearers := self._entitled(item, item.arm)) is not None:
                share(item.points, bearers or self.figures)
                _give(Item(item.name, 1, 0, None, item.rules), self.figures, len(self.figures))
                for figure in bearers:
                    figure.arms += [item.arm] * min(item.copies, _MOST_ARMS - len(figure.arms))
            else:
                self._share_out(item)

    def _entitled(self, item: Item, arm: Arm) -> list[Figure] | None:
        """Who gets a weapon that belongs to the whole unit. None if it was chosen for some."""
        figures = self.figures
        if item.slot == "grenade" or item.number not in (1, len(figures)):
            return None
        without = [figure for figure in figures if not _holds(figure.arms, arm)]
        listed = any(_holds(arms, arm) for arms in self.own.values())
        if item.source is Source.MOUNT:
            # Where riders list their mount's gun, one who lists another gun has swapped it.
            return without if without == figures else _lacking(item, without)
        if item.source is Source.AMMUNITION and (item.number > 1 or not item.points):
            return without if len(figures) > 1 else None
        if item.points or len(figures) == 1:
            return None
        if item.source is Source.STANDARD:
            kept = [figure for figure in without if not self._has_swapped(figure, item)]
            return kept or (without if without == figures and item.slot == "gun" else [])
        if figures[0].line.armoured and not listed and item.number == 1:  # a squadron is all alike
            return figures
        if item.slot == "gun" and 2 * len(without) < len(figures) and listed:
            return _lacking(item, without)  # it only repeats what most of them list
        return None

    def _has_swapped(self, figure: Figure, item: Item) -> bool:
        """Whether it has a weapon of this kind that is not standard."""
        own = (arm for arm in figure.arms if weapons.slot(arm) == item.slot)
        return any(not profile_names(arm) <= self.standard for arm in own)

    def _able(self, item: Item) -> list[Figure]:
        """A battery's heavy guns are on their carriages, not in the crew's hands."""
        carriages = [
            figure
            for figure in self.figures
            if figure.line.text("t") in _GUN_CARRIAGES
            and words.mentions("artillery", figure.line.text("type"))
        ]
        return (carriages if item.arm and weapons.is_heavy(item.arm) else []) or self.figures

    def _share_out(self, item: Item) -> None:
        figures = self._able(item)
        if item.number > 1 or len(figures) == 1:
            _give(item, figures, item.number)
            return
        for_all = item.source is Source.MOUNT or _is_for_all(item, figures, self.rivals[item.slot])
        bearers = _lacking(item, figures) if for_all else figures
        count = len(bearers) if for_all else 1
        _give(item, bearers, count)
        weapon = item.slot not in ("", "grenade") or _is_bombs(item)
        if weapon and not (item.plural and for_all):
            self.notes.assume(
                later(
                    "{unit}: {weapon} is listed once, and given to {count} {count:model|models}.",
                    unit=self.unit,
                    weapon=item.name,
                    count=count,
                )
            )


def issue(
    holder: Selection, gear: list[Selection], figures: list[Figure], catalogue: Catalogue
) -> None:
    """Give these models the rules and weapons on `holder`, and the `gear` that is under it."""
    items = [item for selection in gear for item in catalogue.items(selection)]
    # A profile on the holder that comes again lower down only describes that weapon.
    below = [item.arm for item in items if item.arm]
    for arm in separate_arms(cards.weapons(holder))[:_MOST_ARMS]:
        if not _holds(below, arm):
            taken = any(_holds(figure.arms, arm) for figure in figures)
            for figure in _lacking(Item(arm.name, 1, 0, arm, {}), figures) if taken else figures:
                figure.arms.append(arm)
    catalogue.notes.powers |= {card.line.name: None for card in cards.powers(holder)}
    rules = cards.described(holder)
    for figure in figures:
        figure.rules = rules | figure.rules
    _Issue(holder.name, items, figures, catalogue.notes).run()
