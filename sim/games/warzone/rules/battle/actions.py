"""What every action shares: having one in hand, and spending it.

Each action `X` has one test, `may_X`. If the test fails, `X` changes nothing and returns False.
"""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.games.warzone.rules.attacks import avoids_vines
from sim.games.warzone.rules.battle.state import Ask, Battle
from sim.games.warzone.rules.checks import leadership
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.footing import IN_CONTACT, foe_in_contact
from sim.tabletop.crowd import foe_within
from sim.tabletop.events import drawn

REACTS = drawn("reacts", "{who}, who was waiting, reacts", who="fighter")


@inline_kernel
def foe(battle: Battle, figure: Figure) -> int:
    """An enemy in contact. Only a charge makes contact, and it flags everyone that it touches."""
    kit = battle.kits[figure.number]
    if not kit.engaged:
        return NOBODY
    found, crowd = foe_in_contact(battle.field, figure), battle.field.crowd
    # A flyer above its foe is in melee again once both are at one height.
    kit.engaged = found != NOBODY or foe_within(crowd, figure.side, figure.x, figure.y, IN_CONTACT)
    return found


@inline_kernel
def in_hand(battle: Battle, figure: Figure) -> bool:
    """Whether it is the figure's own go, and it has an action to take."""
    return (battle.place.in_hand == figure.number + 1) & (battle.place.ask == Ask.ACTION)


@inline_kernel
def may_act(battle: Battle, figure: Figure) -> bool:
    """The same, for the actions that are denied to a figure in melee or out of command."""
    return in_hand(battle, figure) & (battle.go.foe == NOBODY) & (not battle.go.astray)


@inline_kernel
def may_attack(battle: Battle, figure: Figure, target: Figure) -> bool:
    """In its own go, or as a reaction to that very figure."""
    place = battle.place
    if place.ask == Ask.REACTION:
        return place.in_hand == figure.number + 1 and place.mover == target.number
    return may_act(battle, figure)


@inline_kernel
def use_up(battle: Battle) -> None:
    """The action in hand is gone, and with it any aim that was taken."""
    battle.place.in_hand = battle.go.aimed = 0


@inline_kernel
def spend(battle: Battle, figure: Figure) -> bool:
    """For any action but a move. False if the barbed vines make it come to nothing."""
    use_up(battle)
    return avoids_vines(battle.field, figure)


@kernel
def reacts_in_time(battle: Battle, figure: Figure) -> bool:
    """Spend the action that a waiting figure had kept, on an AUT test."""
    battle.place.in_hand, figure.waiting = 0, False
    note(battle.field.dice, REACTS, figure.number)
    return leadership(battle.field, figure)
