"""Plante carnivore: a creature that stays on the table, and that fighters can attack."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event, tenths
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.spans import span
from sim.games.warzone.keys.base import OUT_OF_RANGE
from sim.games.warzone.rules import attacks
from sim.games.warzone.rules.checks import passes, save_target, saves, wound
from sim.games.warzone.rules.field import (
    CONTACT,
    MAX_MARKERS,
    NOBODY,
    Field,
    Figure,
    Morale,
    Plant,
    Unit,
)
from sim.games.warzone.rules.figures import approach, deviate, leader, near, pace, present
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.events import drawn
from sim.tabletop.geometry import heading, length, within

APPEARS = drawn("plant", "the plant rises at ({x}, {y})", x=tenths, y=tenths)
RESISTS = event(
    "plant_save",
    "the plant tests armour, {target} or less: rolls {roll}, with {left} wounds left",
    target=int,
    roll=int,
    left=int,
)
CHARGES = drawn(
    "plant_attack",
    "the plant charges {who}, {target} or less: rolls {roll}, {hit:a hit|a miss}",
    who="fighter",
    target=int,
    roll=int,
    hit=bool,
    x=tenths,  # where it charges from
    y=tenths,
)
GONE = drawn(
    "plant_gone", "the plant {killed:is killed|slips away}", killed=bool, x=tenths, y=tenths
)


@kernel
def _remove(field: Field, index: int) -> None:
    plant = field.plants[index]
    note(field.dice, GONE, plant.wounds == 0, plant.x, plant.y)
    field.plant_count -= 1
    copy(plant, field.plants[field.plant_count])


@kernel
def carnivorous_plant(field: Field, unit: Unit) -> None:
    if field.plant_count == MAX_MARKERS:
        _remove(field, 0)
    chief, plant = leader(field, unit), field.plants[field.plant_count]
    plant.x, plant.y = deviate(field, chief.x, chief.y)
    plant.wounds, plant.prey = field.laws.hazards.carnivorous_plant.wounds, NOBODY
    field.plant_count += 1
    field.menaced = True
    note(field.dice, APPEARS, plant.x, plant.y)


@kernel
def _nearest_prey(field: Field, plant: Plant, first: int, end: int) -> int:
    found, reach = NOBODY, field.laws.hazards.carnivorous_plant.reach
    for figure in span(field.figures, first, end):
        if near(figure, plant.x, plant.y, reach):
            found, reach = figure.number, length(figure.x - plant.x, figure.y - plant.y)
    return found


@kernel
def feed_plants(field: Field) -> None:
    """At the end of the turn, each plant charges the nearest fighter in reach, or leaves."""
    numbers = field.laws.hazards.carnivorous_plant
    for index in range(field.plant_count - 1, -1, -1):
        plant = field.plants[index]
        plant.prey = _nearest_prey(field, plant, 0, field.figure_count)
        if plant.prey == NOBODY:
            _remove(field, index)
            continue
        prey = field.figures[plant.prey]
        dx, dy = heading(plant.x - prey.x, plant.y - prey.y)
        score = numbers.combat + field.laws.base.melee_at_prone * prey.down
        face = roll(field.dice, 20)
        note(field.dice, CHARGES, prey.number, score, face, passes(face, score), plant.x, plant.y)
        plant.x, plant.y = prey.x + dx * CONTACT, prey.y + dy * CONTACT
        if passes(face, score) and not saves(field, field.dice, prey, numbers.damage):
            wound(field, prey)


@kernel
def _hurt(field: Field, plant: Plant, damage: int, burning: bool) -> None:
    target = save_target(field, field.laws.hazards.carnivorous_plant.armour, damage)
    while plant.wounds:
        face = roll(field.dice, 20)
        plant.wounds -= face > target
        note(field.dice, RESISTS, target, face, plant.wounds)
        if face <= target or not burning:
            break


@kernel
def _in_melee(field: Field, plant: Plant) -> bool:
    return plant.prey != NOBODY and near(field.figures[plant.prey], plant.x, plant.y, CONTACT)


@kernel
def _attack(field: Field, figure: Figure, plant: Plant) -> bool:
    """Shoot if the rules allow it; otherwise close in and strike."""
    dx, dy = plant.x - figure.x, plant.y - figure.y
    distance, weapon = length(dx, dy), field.laws.weapons[figure.weapon]
    touching = within(dx, dy, CONTACT)
    if (
        not (touching or _in_melee(field, plant))
        and attacks.loaded(field, figure, weapon)
        and attacks.band_modifier(weapon, distance) != OUT_OF_RANGE
        and attacks.sees(field, figure, dx, dy, False)
    ):
        if not (attacks.avoids_vines(field, figure) and attacks.trusts_eyes(field, figure)):
            return True
        score = attacks.score_to_hit(field, figure, weapon, distance)
        for _ in range(attacks.shots_at(weapon, distance)):
            outcome = attacks.shoot(field, field.dice, figure, weapon, score)
            if outcome == attacks.JAMMED:
                break
            for _ in range(weapon.saves * (outcome >= attacks.HIT)):
                _hurt(field, plant, attacks.shot_damage(field, weapon, outcome), weapon.flame)
        return True
    if not touching:
        charging = within(dx, dy, CONTACT + pace(field, figure))
        steady = field.units[figure.unit].morale == Morale.STEADY
        if not (steady and approach(field, figure, plant.x, plant.y, CONTACT)):
            return False
        if not (charging and near(figure, plant.x, plant.y, IN_CONTACT)):
            return True
    elif not attacks.avoids_vines(field, figure):
        return True
    if attacks.strike(field, field.dice, figure, not touching, False):
        _hurt(field, plant, attacks.blow_damage(field, figure, not touching), False)
    return True


@kernel
def fight_plants(field: Field, figure: Figure) -> bool:
    """Spend an action on a plant that has one of the figure's unit within its reach, if any has."""
    unit = field.units[figure.unit]
    for index in range(field.plant_count):
        plant = field.plants[index]
        threat = present(figure) and _nearest_prey(field, plant, unit.first, unit.end) != NOBODY
        if threat and _attack(field, figure, plant):
            if not plant.wounds:
                _remove(field, index)
            return True
    return False
