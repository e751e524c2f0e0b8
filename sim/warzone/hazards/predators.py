"""Python and Dragon Komodo, which share their rules."""

from sim.core.dice import note
from sim.core.events import event
from sim.core.kernel import kernel
from sim.warzone.checks import holds_morale, wound
from sim.warzone.field import NOBODY, Field, Unit
from sim.warzone.figures import farthest, knock_down, leader, present, unmark
from sim.warzone.keys.hazards import Predator
from sim.warzone.keys.rulings import Fear, Prey

POUNCES = event("predator", "it attacks {who}", who="fighter")


@kernel
def hunt(field: Field, unit: Unit, numbers: Predator, floors: bool) -> None:
    """A wound, then morale. Each failed test brings another attack."""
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
    unmark(field, unit)
