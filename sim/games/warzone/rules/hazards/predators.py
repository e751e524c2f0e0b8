"""Python and Dragon Komodo, which share their rules."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.keys.hazards import Predator
from sim.games.warzone.keys.rulings import Fear, Prey
from sim.games.warzone.rules.checks import holds_morale, wound
from sim.games.warzone.rules.field import NOBODY, Field, Morale, Unit
from sim.games.warzone.rules.figures import farthest, knock_down, leader, present, unmark

POUNCES = event("predator", "it attacks {who}", who="fighter")


@kernel
def hunt(field: Field, unit: Unit, numbers: Predator, floors: bool) -> None:
    """A wound, then morale. A panic brings a second attack, and only a rout any more."""
    rulings = field.laws.rulings
    fear = 0
    for attack in range(1, numbers.attacks + 1):
        chief = leader(field, unit)
        prey = farthest(field, unit, chief.x, chief.y, wounded_first=True)
        if prey == NOBODY:
            break
        victim = field.figures[prey]
        victim.marked = rulings.predator_prey == Prey.ANOTHER
        note(field.dice, POUNCES, prey)
        wound(field, victim)
        if floors and attack == 1:
            knock_down(field, victim)
        fear_before = fear
        if not present(victim):
            fear = numbers.fear
        felt = fear if rulings.predator_fear == Fear.AT_ONCE else fear_before
        if attack == numbers.attacks or holds_morale(field, unit, felt):
            break
        if attack > 1 and unit.morale != Morale.ROUTED:
            break
    unmark(field, unit)
