"""Fallen necrons who get up again, at the end of a phase."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.core.kernels.spans import span
from sim.games.magamance.ids import Skill
from sim.games.magamance.rules import placing
from sim.games.magamance.rules.placing import DEPLOYS, KEEP_AWAY, NUDGES, SPIRAL_X, SPIRAL_Y
from sim.games.magamance.rules.rolls import Check, d6
from sim.games.magamance.rules.state import Battle, Model, Unit
from sim.games.magamance.rules.units import dice_of, everyone, has, nth, on_table, roll_call


@kernel
def _finds_room(battle: Battle, unit: Unit, model: Model) -> bool:
    """Beside a squadmate, and clear of any enemy that the unit is not fighting."""
    radius, away = model.kit.radius, 0.0 if unit.combat else KEEP_AWAY
    step = radius + 0.6
    placing.survey(battle, unit, unit.x, unit.y, unit.spread + 3 * step, away, 0)
    for rank in range(unit.alive):
        mate = nth(battle, unit, rank)
        for point in range(1, NUDGES):
            x, y = mate.x + SPIRAL_X[point] * step, mate.y + SPIRAL_Y[point] * step
            if placing.fits(battle, radius, x, y):
                model.x, model.y = x, y
                return True
    return False


@kernel
def _reanimate(battle: Battle, unit: Unit, model: Model) -> None:
    needed, side = battle.laws.base.reanimation, battle.sides[unit.side]
    rises = d6(dice_of(battle, unit), model, Check.TO_REANIMATE, needed) >= needed
    if rises and _finds_room(battle, unit, model):
        model.wounds = 1
        side.losses -= 1
        side.points_lost -= model.kit.points
        roll_call(battle, unit)
        size = 2 * model.kit.radius
        note(battle.fate, DEPLOYS, model.label, model.x, model.y, unit.side, model.profile, size)


@kernel
def end_phase(battle: Battle) -> None:
    """After the morale tests: a unit that is wiped out, or falling back, gets nobody back."""
    if battle.reanimating:
        battle.reanimating = False
        for unit in everyone(battle):
            for model in span(battle.models, unit.first, unit.end):
                due = model.fallen and has(model.kit.rules, Skill.REANIMATION)
                model.fallen = False
                if due and on_table(unit) and not unit.fleeing:
                    _reanimate(battle, unit, model)
