"""When to give orders and first aid, to free or carry a comrade, and to lay a mine."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.spans import span
from sim.games.warzone.bots.basic import targets
from sim.games.warzone.bots.basic.memory import Memory
from sim.games.warzone.bots.basic.walking import go
from sim.games.warzone.rules import rescue
from sim.games.warzone.rules.battle import moves, support
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import (
    command_distance,
    commander,
    nearby,
    troops,
    troops_near,
)
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Hold, Morale
from sim.games.warzone.rules.figures import able, apart, members, pace, present
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.crowd import around
from sim.tabletop.geometry import heading

_WORTH_AN_ORDER = 24  # pas between a unit and the enemy
_WORTH_CARRYING = 18  # pas to the medic
_WORTH_FREEING = 18  # pas to the stuck
_SAFE_TO_MINE = 9  # pas to the enemy


@kernel
def give_order(battle: Battle, officer: Figure, enemy: Figure) -> bool:
    """To the strongest unit at hand that has yet to act and has the enemy near."""
    field, side = battle.field, battle.sides[officer.side]
    if battle.ordered != NOBODY or field.units[officer.unit].limits.no_comms:
        return False
    reach, most, best = command_distance(battle, field.laws.combat.order_distance), 2, NOBODY
    for index in range(troops_near(battle, side, officer.x, officer.y, reach)):
        chief = nearby(battle, index)
        unit = field.units[chief.unit]
        if battle.squads[chief.unit].activated | (unit.alive <= most):
            continue
        useful = commander(battle, unit) == chief.number and apart(enemy, chief) <= _WORTH_AN_ORDER
        if useful and support.may_order(battle, officer, chief.unit):
            best, most = chief.unit, unit.alive
    return best != NOBODY and support.order(battle, officer, best)


@kernel
def _attend(battle: Battle, memory: Memory, figure: Figure, victim: Figure) -> bool:
    if support.aid(battle, figure, victim):
        return True
    return go(battle, memory, figure, victim.x, victim.y, rescue.terms(battle.field, victim)[0])


@kernel
def give_first_aid(battle: Battle, memory: Memory, medic: Figure) -> bool:
    """To other units' fainted and fallen, if the medic can get there and still have an action."""
    field, side, patient = battle.field, battle.sides[medic.side], NOBODY
    walk, least = medic.actions * pace(field, medic), 1e9
    farthest = walk + field.laws.base.medic_reach + IN_CONTACT
    for index in range(troops_near(battle, side, medic.x, medic.y, farthest)):
        figure = nearby(battle, index)
        needy = figure.savable | (present(figure) & (figure.hold == Hold.FAINT))
        if needy and apart(medic, figure) <= min(least, walk + support.aid_reach(battle, figure)):
            patient, least = figure.number, apart(medic, figure)
    return patient != NOBODY and _attend(battle, memory, medic, field.figures[patient])


@kernel
def free_ally(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """The nearest of the stuck who have no squadmate left to free them."""
    field, side = battle.field, battle.sides[figure.side]
    found, least = NOBODY, float(_WORTH_FREEING)
    for unit in span(field.units, side.first_unit, side.end_unit):
        if not unit.needy or commander(battle, unit) != NOBODY:
            continue
        for victim in members(field, unit):
            stuck = present(victim) and victim.hold < Hold.FUMES
            if stuck and apart(figure, victim) < least:
                found, least = victim.number, apart(figure, victim)
    return found != NOBODY and _attend(battle, memory, figure, field.figures[found])


@kernel
def _nearest_medic(battle: Battle, patient: Figure) -> int:
    found, least = NOBODY, float(_WORTH_CARRYING)
    for figure in troops(battle, battle.sides[patient.side]):
        if figure.medic and able(figure) and apart(figure, patient) < least:
            found, least = figure.number, apart(figure, patient)
    return found


@kernel
def _second_bearer(battle: Battle, bearer: Figure, patient: Figure) -> int:
    found, least = NOBODY, 1e9
    for mate in members(battle.field, battle.field.units[bearer.unit]):
        if apart(mate, patient) < least and support.can_bear(battle, mate, patient):
            found, least = mate.number, apart(mate, patient)
    return found


@kernel
def carry_fainted(battle: Battle, bearer: Figure) -> bool:
    """Two squadmates take a fainted fighter to another unit's medic."""
    field = battle.field
    for patient in members(field, field.units[bearer.unit]):
        if not (present(patient) and patient.hold == Hold.FAINT and pace(field, bearer)):
            continue
        medic, second = _nearest_medic(battle, patient), _second_bearer(battle, bearer, patient)
        if medic == NOBODY or second == NOBODY:
            continue
        doctor = field.figures[medic]
        if doctor.unit == bearer.unit or apart(doctor, patient) <= CONTACT + doctor.move:
            continue  # the medic will come
        if apart(bearer, patient) > IN_CONTACT:
            return moves.move(battle, bearer, patient.x, patient.y, CONTACT)
        return support.carry(battle, bearer, field.figures[second], patient, doctor.x, doctor.y)
    return False


@kernel
def _under_fire(battle: Battle, memory: Memory, figure: Figure) -> bool:
    for slot in range(targets.listed(battle, memory)):
        enemy = battle.field.figures[memory.shortlist[slot]]
        danger = max(_SAFE_TO_MINE, targets.reach(battle, enemy) + enemy.move)
        if present(enemy) and apart(figure, enemy) <= danger:
            return True
    return False


@kernel
def lay_mine(battle: Battle, memory: Memory, figure: Figure, enemy: Figure) -> bool:
    """While out of range, step toward the enemy until no friend is in danger, and lay it."""
    field, unit = battle.field, battle.field.units[figure.unit]
    if _under_fire(battle, memory, figure):
        return False
    dx, dy = heading(enemy.x - figure.x, enemy.y - figure.y)
    x, y = figure.x + dx * CONTACT, figure.y + dy * CONTACT
    if around(field.crowd, x, y, field.laws.fieldworks.mine_radius + 0.5) <= 1:
        return support.lay_mine(battle, figure, x, y)
    fenced = unit.fenced
    unit.fenced = fenced and battle.terms.confined
    steady = unit.morale == Morale.STEADY
    stepped = steady and figure.actions > 0 and go(battle, memory, figure, enemy.x, enemy.y)
    unit.fenced = fenced
    return stepped
