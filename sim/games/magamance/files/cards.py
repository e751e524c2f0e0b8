"""What a roster's profile describes. A bunker's looks like a tank's, and a spell's like a gun's."""

from sim.games.magamance.files import words
from sim.games.magamance.files.drafts import Line
from sim.games.magamance.files.tree import Card, Selection


def looks_like_a_model(card: Card) -> bool:
    cells = card.line.cells
    return "t" in cells or ("front" in cells and "bs" in cells)


def is_building(card: Card) -> bool:
    kinds = [card.type, card.line.text("type") * (not looks_like_a_weapon(card))]
    return any(words.mentions("building", kind) for kind in kinds)


def figures(selection: Selection) -> list[Line]:
    """Its profiles of models and vehicles."""
    return [c.line for c in selection.cards if looks_like_a_model(c) and not is_building(c)]


def looks_like_a_weapon(card: Card) -> bool:
    cells = card.line.cells
    return "s" in cells and "t" not in cells and bool(cells.keys() & {"range", "ap"})


def powers(selection: Selection) -> list[Card]:
    """Its psychic powers. One that harms often has a second profile, as a weapon."""
    marked = {
        words.singular(card.line.name)
        for card in selection.cards
        if "warp_charge" in card.titles
        or words.mentions("power", card.type)
        or words.mentions("power", card.line.text("type") * looks_like_a_weapon(card))
    }
    return [
        card
        for card in selection.cards
        if words.singular(card.line.name) in marked and not looks_like_a_model(card)
    ]


def weapons(selection: Selection) -> list[Line]:
    psychic = powers(selection)
    return [c.line for c in selection.cards if looks_like_a_weapon(c) and c not in psychic]


def described(selection: Selection) -> dict[str, str]:
    """Its rules, and its wargear with the description."""
    psychic = powers(selection)
    return dict.fromkeys(selection.rules, "") | {
        card.line.name: card.description * ("wargear" in card.type or "equip" in card.type)
        for card in selection.cards
        if not (looks_like_a_weapon(card) or card in psychic)
        and not card.line.cells.keys() & {"t", "front", "capacity"}
    }
