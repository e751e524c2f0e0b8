"""Aiming and shooting at a figure."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.keys.base import OUT_OF_RANGE, Weapon
from sim.games.warzone.keys.scenarios import Priority
from sim.games.warzone.rules import attacks, sight
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import Ask, Battle
from sim.games.warzone.rules.battle.troops import hidden
from sim.games.warzone.rules.field import HANDS, MAX_FIGURES, NOBODY, Figure
from sim.games.warzone.rules.fieldworks import hits
from sim.games.warzone.rules.figures import able, apart, deviate, present
from sim.tabletop.crowd import gaps, on_table
from sim.tabletop.events import FIRES
from sim.tabletop.geometry import HAIR

AIMS = event("aims", "{who} aims", who="fighter")

NO_SHOT = -999  # in place of a score to hit
_SURE = 20


@inline_kernel
def weapon_slot(battle: Battle, figure: Figure, hand: int) -> int:
    """In `Laws.weapons`. Slot 0 is no weapon, and reaches nowhere."""
    return battle.kits[figure.number].second_weapon if hand else figure.weapon


@inline_kernel
def weapon_in(battle: Battle, figure: Figure, hand: int) -> Weapon:
    return battle.field.laws.weapons[weapon_slot(battle, figure, hand)]


@inline_kernel
def carries_to(battle: Battle, figure: Figure, hand: int, distance: float) -> bool:
    """Whether that hand's weapon is ready, and can fire at this range."""
    weapon = weapon_in(battle, figure, hand)
    in_range = 0 <= hand < HANDS and attacks.band_modifier(weapon, distance) != OUT_OF_RANGE
    return in_range and attacks.loaded(battle.field, figure, weapon, hand)


@inline_kernel
def is_enemy(battle: Battle, figure: Figure, target: Figure) -> bool:
    """One that is on the table for all to see."""
    return present(target) and target.side != figure.side and not hidden(battle, target)


@inline_kernel
def _cover(battle: Battle, figure: Figure, target: Figure) -> int:
    """The target's modifier for cover, or NO_SHOT if the terrain hides it."""
    field, line = battle.field, battle.line
    pair = 1 + figure.number * MAX_FIGURES + target.number
    as_of = (field.crowd.changes + field.table.changes) & 0xFFF_FFFF
    if line.pair != pair or line.as_of != as_of:
        line.pair, line.as_of = pair, as_of
        seen = sight.in_line(field, figure, target)
        line.cover = sight.cover_of(field, target, figure) if seen else NO_SHOT
    return line.cover


@kernel
def score(battle: Battle, figure: Figure, target: Figure, hand: int) -> int:
    """What it would hit on without aiming, whoever's go it is; or NO_SHOT."""
    field, weapon, distance = battle.field, weapon_in(battle, figure, hand), apart(figure, target)
    if not (is_enemy(battle, figure, target) and carries_to(battle, figure, hand, distance)):
        return NO_SHOT
    if not sight.in_view(field, figure, target) or actions.foe(battle, target) != NOBODY:
        return NO_SHOT
    cover = _cover(battle, figure, target)
    if cover == NO_SHOT:
        return NO_SHOT
    lit = sight.lit(field, target.x, target.y)
    total = _SURE if weapon.flame else attacks.score_to_hit(field, figure, weapon, distance, lit)
    total += field.laws.base.shot_at_prone * target.down
    return total if weapon.flame or weapon.blast else total + cover  # templates ignore cover


@kernel
def under_template(battle: Battle, figure: Figure, target: Figure, weapon: Weapon) -> int:
    """Put in `field.victims` those whom a flame or a shell would touch, and count them."""
    if weapon.flame:
        return hits.flame_victims(battle.field, figure.x, figure.y, target, figure.number)
    return hits.blast_victims(battle.field, target.x, target.y, weapon.blast, target.altitude > 0)


@part_kernel
def _find_nearest(battle: Battle, figure: Figure, hand: int) -> int:
    field, found, least = battle.field, NOBODY, battle.kits[figure.number].longest_range + 1.0
    for number in range(battle.side_count):
        side = battle.sides[number]
        for first in range(side.first, side.end * (number != figure.side), lanes.WIDTH):
            near = gaps(field.crowd, first, figure.x, figure.y) <= least * least + HAIR
            near &= on_table(field.crowd, first, side.end)
            near = near and sight.maybe_in_line(field, figure, first, near)
            while near:
                enemy, near = field.figures[first + lanes.lowest(near)], near & near - 1
                nearer = able(enemy) and apart(figure, enemy) < least
                if nearer and score(battle, figure, enemy, hand) != NO_SHOT:
                    found, least = enemy.unit, apart(figure, enemy)
    return found


@kernel
def nearest_unit(battle: Battle, figure: Figure, hand: int) -> int:
    """That of the nearest enemy who can act, and whom this weapon could shoot."""
    line, shooter = battle.line, 1 + figure.number * HANDS + hand
    if line.shooter != shooter:
        line.shooter, line.nearest = shooter, _find_nearest(battle, figure, hand)
    return line.nearest


@inline_kernel
def has_priority(battle: Battle, figure: Figure, target: Figure, hand: int) -> bool:
    """Whether the ruling on target priority allows this target. A reaction has only one."""
    free = battle.field.laws.rulings.target_priority == Priority.FREE
    if free or battle.place.ask == Ask.REACTION:
        return True
    nearest = nearest_unit(battle, figure, hand)
    return nearest == NOBODY or nearest == target.unit


@inline_kernel
def _legal_score(battle: Battle, figure: Figure, target: Figure, hand: int) -> int:
    legal = actions.may_attack(battle, figure, target) and has_priority(
        battle, figure, target, hand
    )
    return score(battle, figure, target, hand) if legal else NO_SHOT


@kernel
def may_shoot(battle: Battle, figure: Figure, target: Figure, hand: int) -> bool:
    return _legal_score(battle, figure, target, hand) != NO_SHOT


@part_kernel
def shoot(battle: Battle, figure: Figure, target: Figure, hand: int) -> bool:
    field, to_hit = battle.field, _legal_score(battle, figure, target, hand)
    if to_hit == NO_SHOT:
        return False
    if battle.place.ask == Ask.REACTION:
        ready = actions.reacts_in_time(battle, figure) and attacks.avoids_vines(field, figure)
    else:
        to_hit += field.laws.combat.aim * (battle.go.aimed == target.number + 1)
        ready = actions.spend(battle, figure)
    if ready and attacks.trusts_eyes(field, figure):
        _fire(battle, figure, target, hand, to_hit)
    return True


@inline_kernel
def _fire(battle: Battle, figure: Figure, target: Figure, hand: int, to_hit: int) -> None:
    field, weapon = battle.field, weapon_in(battle, figure, hand)
    dice = field.fighting[figure.side]
    note(dice, FIRES, figure.number, target.number, weapon_slot(battle, figure, hand))
    field.striking = figure.side + 1
    for _ in range(attacks.shots_at(weapon, apart(figure, target))):
        outcome = attacks.shoot(field, dice, figure, weapon, to_hit, hand)
        if outcome == attacks.JAMMED:
            break
        if weapon.flame:
            _load(battle, weapon, outcome, target.altitude > 0)
            hits.flame(field, dice, figure.x, figure.y, target, figure.number, field.charge)
        elif weapon.blast:
            land_shell(battle, figure, weapon, outcome, target.x, target.y, target.altitude > 0)
        elif outcome >= attacks.HIT:
            damage = attacks.shot_damage(field, weapon, outcome)
            hits.hit(field, dice, target, damage, weapon.anti_tank, False, weapon.saves)
        if not (present(target) and present(figure)):
            break
    field.striking = 0


@kernel
def _load(battle: Battle, weapon: Weapon, outcome: int, airborne: bool) -> None:
    charge, damage = battle.field.charge, attacks.shot_damage(battle.field, weapon, outcome)
    hits.load(charge, weapon.blast, damage, weapon.anti_tank, weapon.flame, airborne)
    charge.saves = weapon.saves


@kernel
def land_shell(
    battle: Battle, figure: Figure, weapon: Weapon, outcome: int, x: float, y: float, airborne: bool
) -> None:
    """An explosive shot at (x, y), which deviates if it missed."""
    field = battle.field
    _load(battle, weapon, outcome, airborne)
    if outcome == attacks.MISS:
        x, y = deviate(field, x, y)
    hits.explode(field, field.fighting[figure.side], x, y, field.charge)


@kernel
def may_aim(battle: Battle, figure: Figure, target: Figure) -> bool:
    """At an enemy that it could shoot at now."""
    return actions.may_act(battle, figure) and (
        may_shoot(battle, figure, target, 0) or may_shoot(battle, figure, target, 1)
    )


@kernel
def aim(battle: Battle, figure: Figure, target: Figure) -> bool:
    """It counts only if the figure's very next action is a shot at that target."""
    if not may_aim(battle, figure, target):
        return False
    if actions.spend(battle, figure):
        battle.go.aimed = target.number + 1
        note(battle.field.dice, AIMS, figure.number)
    return True
