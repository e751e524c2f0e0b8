"""Vignes barbelées."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.rules.attacks import pushes_through
from sim.games.warzone.rules.checks import saves, strength, wound
from sim.games.warzone.rules.field import Field, Figure, Hold, Unit
from sim.games.warzone.rules.figures import knock_down, members, present, release, seize


@kernel
def barbed_vines(field: Field, unit: Unit) -> None:
    """Those still standing meet them in `attacks.avoids_vines`."""
    unit.in_vines = True
    for figure in members(field, unit):
        if present(figure) and (figure.down or figure.in_cover):
            if not saves(field, field.dice, figure, field.laws.hazards.barbed_vines.damage_down):
                wound(field, figure, savable=False)
            knock_down(field, figure)
            seize(field, figure, Hold.BARBED_VINES)


@kernel
def tear_from_vines(field: Field, figure: Figure, victim: Figure) -> None:
    """One action, by the victim or by a helper. Success leaves the victim on its feet."""
    helping = figure.number != victim.number
    if helping and not pushes_through(field, figure, field.laws.hazards.barbed_vines.damage_helper):
        return
    if strength(field, figure, victim.strength * helping):
        victim.down = False
        release(field, victim)
