"""A player's choices in the Shooting phase: a target, smoke, and going to ground."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.magamance.ids import Kind, Skill
from sim.games.magamance.rules import aftermath, volleys
from sim.games.magamance.rules.state import Ask, Battle, Place, Unit
from sim.games.magamance.rules.units import armoured, asked, asked_about, has, on_table, ready

SMOKE = event("smoke", "{unit} hides in smoke", unit="unit")


@kernel
def may_fire(battle: Battle, unit: Unit) -> bool:
    """At any target. One volley is declared at a time: the rules then resolve it, and ask again."""
    if not asked(battle, unit, Ask.SHOOTING) or battle.moment.answered or unit.has_shot:
        return False
    if unit.place == Place.EMBARKED:
        vehicle = battle.units[unit.ride]
        return on_table(vehicle) and not unit.surprised and volleys.fire_points(battle, vehicle) > 0
    return ready(unit) and not unit.boosted


@kernel
def may_shoot(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Sight and range are each model's own affair: see `volleys.could_hurt`."""
    exposed = on_table(target) and target.side != unit.side and not target.combat
    return exposed and may_fire(battle, unit)


@kernel
def shoot(battle: Battle, unit: Unit, target: Unit, held: int) -> bool:
    """Each model fires its best gun, of those that are not `held` back."""
    if not may_shoot(battle, unit, target):
        return False
    volley = battle.volley
    volley.unit, volley.target, volley.held = unit.number, target.number, held
    unit.has_shot, unit.fired_at, battle.moment.answered = True, target.number, True
    return True


@kernel
def may_pop_smoke(battle: Battle, unit: Unit) -> bool:
    """Once a game, instead of any shot of its own or of its passengers."""
    fitted = armoured(unit) and has(unit.all_rules, Skill.SMOKE_LAUNCHERS) and not unit.smoke_spent
    silent = not (unit.has_shot or (unit.cargo >= 0 and battle.units[unit.cargo].has_shot))
    return asked(battle, unit, Ask.SHOOTING) and fitted and silent and ready(unit)


@kernel
def pop_smoke(battle: Battle, unit: Unit) -> bool:
    """It gives a cover save of 4+ until the unit's next turn."""
    if not may_pop_smoke(battle, unit):
        return False
    unit.smoking = unit.smoke_spent = unit.has_shot = True
    note(battle.fate, SMOKE, unit.label)
    return True


@kernel
def can_duck(unit: Unit) -> bool:
    return unit.kind < Kind.MONSTER and not (unit.pinned or unit.fleeing or unit.boosted)


@kernel
def may_go_to_ground(battle: Battle, unit: Unit) -> bool:
    return asked_about(battle, unit, Ask.UNDER_FIRE) and can_duck(unit)


@kernel
def go_to_ground(battle: Battle, unit: Unit) -> bool:
    """Its cover is better by 1, and it loses its next turn."""
    if not may_go_to_ground(battle, unit):
        return False
    aftermath.go_to_ground(battle, unit)
    return True
