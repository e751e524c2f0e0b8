"""Combat en jungle. The plant and the python have files of their own."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.warzone.rules.checks import endures, leadership, strength, wound
from sim.games.warzone.rules.clouds import cloud_over, covers, disperse, spread
from sim.games.warzone.rules.field import ALL_ACTIONS, NOBODY, Field, Figure, Hold, Unit, Veil
from sim.games.warzone.rules.figures import (
    everyone,
    farthest,
    knock_down,
    leader,
    members,
    near,
    present,
    seize,
    straggler_spot,
    throw,
    unmark,
)
from sim.tabletop.geometry import length, random_heading, within

CREATURES = event("creatures", "rolls {roll}: {count} of them", roll=int, count=int)
SNATCHES = event("devil", "a devil snatches {who}", who="fighter")


@inline_kernel
def count_creatures(field: Field, faces_each: int) -> int:
    face = roll(field.dice, 20)
    count = (face + faces_each - 1) // faces_each
    note(field.dice, CREATURES, face, count)
    return count


@kernel
def insect_swarm(field: Field, unit: Unit) -> None:
    """Nuée d'insectes."""
    chief = leader(field, unit)
    spread(field, Veil.SWARM, chief.x, chief.y, field.laws.hazards.insect_swarm.radius)


@kernel
def stung(field: Field, figure: Figure) -> bool:
    """Whether the swarm wastes this action."""
    inside = cloud_over(field, figure, Veil.SWARM) != NOBODY
    return inside and not endures(field, figure, field.laws.hazards.insect_swarm.difficulty)


@kernel
def settle_swarms(field: Field) -> None:
    """A swarm lasts until everyone has left it."""
    for index in range(field.cloud_count - 1, -1, -1):
        cloud = field.clouds[index]
        if cloud.veil == Veil.SWARM:
            occupied = False
            for figure in everyone(field):
                occupied |= present(figure) and covers(cloud, figure)
            if not occupied:
                disperse(field, index)


@kernel
def brave_vine(field: Field, figure: Figure) -> None:
    """One failed Force test floors the figure, and a second holds it."""
    exempt = figure.strength >= field.laws.hazards.strangling_vine.exempt_strength
    if not exempt and not strength(field, figure):
        knock_down(field, figure)
        if not strength(field, figure):
            seize(field, figure, Hold.STRANGLING_VINE)


@kernel
def strangling_vine(field: Field, unit: Unit) -> None:
    """Vigne étrangleuse."""
    for figure in members(field, unit):
        if present(figure):
            brave_vine(field, figure)


@kernel
def quicksand(field: Field, unit: Unit) -> None:
    """Sables mouvants."""
    x, y = straggler_spot(field, unit)
    for figure in members(field, unit):
        if near(figure, x, y, field.laws.hazards.quicksand.radius):
            seize(field, figure, Hold.QUICKSAND)


@kernel
def pull_from_quicksand(figure: Figure) -> None:
    """The freed act next turn."""
    figure.docked, figure.actions = ALL_ACTIONS, 0


@kernel
def sink(field: Field, figure: Figure) -> None:
    """At the end of each turn in quicksand."""
    if not leadership(field, figure):
        wound(field, figure)


@kernel
def venusian_devil(field: Field, unit: Unit) -> None:
    """Diable vénusien: one devil for each of the farthest fighters that it can lift."""
    numbers = field.laws.hazards.venusian_devil
    chief = leader(field, unit)
    x, y = chief.x, chief.y
    for figure in members(field, unit):
        figure.marked = figure.size > numbers.largest_size
    for _ in range(count_creatures(field, numbers.faces_per_creature)):
        prey = farthest(field, unit, x, y)
        if prey == NOBODY:
            break
        field.figures[prey].marked = 1
        _carry_off(field, field.figures[prey], x, y)
    unmark(field, unit)


@kernel
def _carry_off(field: Field, victim: Figure, x: float, y: float) -> None:
    numbers = field.laws.hazards.venusian_devil
    note(field.dice, SNATCHES, victim.number)
    dx, dy = victim.x - x, victim.y - y
    if within(dx, dy, 0.0):  # the leader itself
        dx, dy = random_heading(field.dice)
    helpless = victim.size <= numbers.helpless_size
    stages = 1  # position A
    if helpless or not strength(field, victim):
        stages = 2  # position B
        victim.docked = min(victim.docked + numbers.actions_lost, ALL_ACTIONS)
        if helpless or not strength(field, victim):
            stages = 3  # position C
            wound(field, victim, savable=False)  # the dead are "immédiatement retiré du jeu"
    if present(victim):
        stretch = numbers.carry * stages / length(dx, dy)
        throw(field, victim, dx * stretch, dy * stretch)
        knock_down(field, victim)
