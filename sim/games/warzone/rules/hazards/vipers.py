"""Vipères des sables."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.warzone.keys.base import OUT_OF_RANGE
from sim.games.warzone.keys.hazards import Venom
from sim.games.warzone.rules import attacks, sight
from sim.games.warzone.rules.checks import holds_morale, saves, suffer, wound
from sim.games.warzone.rules.field import ALL_ACTIONS, CONTACT, NOBODY, Field, Figure, Hold, Unit
from sim.games.warzone.rules.figures import (
    able,
    apart,
    approach,
    knock_down,
    leader,
    members,
    nearest_friend,
    pace,
    present,
    release,
    seize,
)
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.games.warzone.rules.hazards.steps import count_creatures
from sim.tabletop.geometry import HAIR

LUNGES = event(
    "viper", "for {who}, rolls {roll}: {bitten:bitten|missed}", who="fighter", roll=int, bitten=bool
)
VENOM = event("venom", "{who} rolls {roll}: {effect}", who="fighter", roll=int, effect=Venom)
TURNS_ON = event("turns_on", "{who} turns on {friend}", who="fighter", friend="fighter")

_MOST_ROLLS = 10_000  # at least one d20 in 20 bites, so this is never reached


@kernel
def _next_outward(field: Field, unit: Unit, chief: Figure, last: Figure) -> Figure:
    """The figure after `last` by distance from the leader, and after the farthest, the leader."""
    found, least, passed = chief.number, 1e9, apart(chief, last)
    for figure in members(field, unit):
        distance = apart(chief, figure)
        later = distance > passed or (distance == passed and figure.number > last.number)
        if present(figure) and later and distance < least:
            found, least = figure.number, distance
    return field.figures[found]


@kernel
def sand_vipers(field: Field, unit: Unit) -> None:
    numbers, chief = field.laws.hazards.sand_vipers, leader(field, unit)
    vipers, figure = count_creatures(field, 20, numbers.faces_per_creature), chief
    for _ in range(_MOST_ROLLS):
        face = roll(field.dice, 20)
        bitten = face >= numbers.strikes_on
        note(field.dice, LUNGES, figure.number, face, bitten)
        figure.marked += bitten
        vipers -= bitten
        if not vipers:
            break
        figure = _next_outward(field, unit, chief, figure)

    bleeding = False
    for figure in members(field, unit):
        while figure.marked:
            figure.marked -= 1
            if present(figure):
                bleeding |= _poison(field, figure) == Venom.BLEEDING
    if bleeding:
        holds_morale(field, unit)


@kernel
def _poison(field: Field, figure: Figure) -> int:
    numbers = field.laws.hazards.sand_vipers
    face = roll(field.dice, 20)
    effect: int = numbers.effects[face - 1]  # type: ignore[assignment]
    note(field.dice, VENOM, figure.number, face, effect)
    if effect == Venom.PARANOIA:
        _accuse(field, figure, nearest_friend(field, figure))
    elif effect == Venom.BLEEDING:
        figure.docked = min(figure.docked + numbers.bleeding_actions, ALL_ACTIONS)
    elif effect == Venom.COMA:
        knock_down(field, figure)
        seize(field, figure, Hold.COMA)
    elif effect == Venom.HALLUCINATION and able(figure):
        _tackle(field, figure, nearest_friend(field, figure))
    elif effect == Venom.ATTACK and able(figure):
        _attack(field, figure, nearest_friend(field, figure))
    return effect


@kernel
def _accuse(field: Field, figure: Figure, number: int) -> None:
    """Both fighters' units stop waiting."""
    for member in members(field, field.units[figure.unit]):
        member.waiting = False
    if number != NOBODY:
        for member in members(field, field.units[field.figures[number].unit]):
            member.waiting = False


@kernel
def _charge(field: Field, figure: Figure, friend: Figure) -> bool:
    if apart(figure, friend) > CONTACT + pace(field, figure) + HAIR:
        return False
    if apart(figure, friend) > CONTACT:
        approach(field, figure, friend.x, friend.y, CONTACT)
    return apart(figure, friend) <= IN_CONTACT


@kernel
def _tackle(field: Field, figure: Figure, number: int) -> None:
    if number == NOBODY or not _charge(field, figure, field.figures[number]):
        knock_down(field, figure)  # it dives for cover
        return
    friend = field.figures[number]
    note(field.dice, TURNS_ON, figure.number, number)
    if attacks.strike(field, field.dice, figure, True, friend.down):
        knock_down(field, friend)


@kernel
def _attack(field: Field, figure: Figure, number: int) -> None:
    """One normal attack: a shot if the weapon allows it, and otherwise a blow."""
    if number == NOBODY:
        return
    friend, weapon = field.figures[number], field.laws.weapons[figure.weapon]
    distance = apart(figure, friend)
    touching = distance <= CONTACT + HAIR
    note(field.dice, TURNS_ON, figure.number, number)
    in_sight = attacks.sees(field, figure, friend.x - figure.x, friend.y - figure.y, False)
    in_sight = in_sight and (not field.table.half or sight.in_line(field, figure, friend))
    if not touching and in_sight and attacks.band_modifier(weapon, distance) != OUT_OF_RANGE:
        score = attacks.score_to_hit(field, figure, weapon, distance)
        score += field.laws.base.shot_at_prone * friend.down
        for _ in range(attacks.shots_at(weapon, distance)):
            outcome = attacks.shoot(field, field.dice, figure, weapon, score)
            damage = attacks.shot_damage(field, weapon, outcome)
            if outcome >= attacks.HIT:
                suffer(field, field.dice, friend, damage, weapon.saves, weapon.flame)
            if outcome == attacks.JAMMED or not present(friend):
                break
    elif _charge(field, figure, friend):
        hit = attacks.strike(field, field.dice, figure, not touching, friend.down)
        damage = attacks.blow_damage(field, figure, not touching)
        if hit and not saves(field, field.dice, friend, damage):
            wound(field, friend)


@kernel
def end_coma(field: Field, figure: Figure) -> None:
    """At the end of the unit's activation. A survivor stands up at the next."""
    wound(field, figure)
    if present(figure):
        release(field, figure)
