"""What a figure may do for its side besides fighting: orders, first aid, carrying and mines."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.bots import targets
from sim.games.warzone.rules import rescue
from sim.games.warzone.rules.battle.moves import (
    command_distance,
    commander,
    go,
    nearby,
    troops,
    troops_near,
)
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import CONTACT, MAX_MINES, NOBODY, Figure, Hold, Morale
from sim.games.warzone.rules.fieldworks import mines
from sim.games.warzone.rules.figures import (
    able,
    apart,
    approach,
    members,
    pace,
    present,
    throw,
    work,
)
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.crowd import around
from sim.tabletop.geometry import heading

ORDERS = event("order", "{who} orders {unit} to act next", who="fighter", unit="unit")
CARRIES = event(
    "carries", "{who} and {mate} carry {victim}", who="fighter", mate="fighter", victim="fighter"
)

_WORTH_AN_ORDER = 24  # pas between a unit and the enemy
_WORTH_CARRYING = 18  # pas to the medic
_SAFE_TO_MINE = 9  # pas to the enemy


@kernel
def give_order(battle: Battle, officer: Figure, enemy: Figure) -> bool:
    """To the strongest unit at hand that has yet to act and has the enemy near."""
    field, side = battle.field, battle.sides[officer.side]
    if battle.ordered != NOBODY or field.units[officer.unit].limits.no_comms:
        return False
    reach, most = command_distance(battle, field.laws.combat.order_distance), 2
    for index in range(troops_near(battle, side, officer.x, officer.y, reach)):
        chief = nearby(battle, index)
        unit = field.units[chief.unit]
        if battle.squads[chief.unit].activated | unit.limits.no_comms | (unit.alive <= most):
            continue
        at_hand = commander(battle, unit) == chief.number and apart(officer, chief) <= reach
        if at_hand and apart(enemy, chief) <= _WORTH_AN_ORDER:
            battle.ordered, most = chief.unit, unit.alive
    if battle.ordered != NOBODY:
        note(field.dice, ORDERS, officer.number, battle.ordered)
    return battle.ordered != NOBODY


@kernel
def give_first_aid(battle: Battle, medic: Figure) -> bool:
    """To other units' fainted and fallen, if the medic can get there and still have an action."""
    field, side, patient = battle.field, battle.sides[medic.side], NOBODY
    least = IN_CONTACT + medic.actions * pace(field, medic)
    for index in range(troops_near(battle, side, medic.x, medic.y, least)):
        figure = nearby(battle, index)
        needy = figure.savable | (present(figure) & (figure.hold == Hold.FAINT))
        if needy and apart(medic, figure) <= least:
            patient, least = figure.number, apart(medic, figure)
    if patient == NOBODY:
        return False
    figure = field.figures[patient]
    if least > IN_CONTACT:
        return go(battle, medic, figure.x, figure.y, CONTACT)
    rescue.aid(field, medic, figure, 1)
    return True


@kernel
def _nearest_medic(battle: Battle, patient: Figure) -> int:
    found, least = NOBODY, float(_WORTH_CARRYING)
    for figure in troops(battle, battle.sides[patient.side]):
        if figure.medic and able(figure) and apart(figure, patient) < least:
            found, least = figure.number, apart(figure, patient)
    return found


@kernel
def _second_bearer(battle: Battle, bearer: Figure, patient: Figure) -> int:
    """A squadmate who has yet to act, with an action left after walking to the patient."""
    field, unit = battle.field, battle.field.units[bearer.unit]
    found, least = NOBODY, 1e9
    for mate in members(field, unit):
        distance = apart(mate, patient)
        spare = mate.full_actions + unit.limits.actions - mate.docked - 1
        fit = able(mate) and not mate.acted and not mate.down and spare >= 0
        if fit and distance <= IN_CONTACT + spare * pace(field, mate) and distance < least:
            found, least = mate.number, distance
    return found


@kernel
def carry_fainted(battle: Battle, bearer: Figure) -> bool:
    """Two squadmates take a fainted fighter to another unit's medic. Each move costs both."""
    field = battle.field
    for patient in members(field, field.units[bearer.unit]):
        if not (present(patient) and patient.hold == Hold.FAINT and pace(field, bearer)):
            continue
        medic, second = _nearest_medic(battle, patient), _second_bearer(battle, bearer, patient)
        if medic == NOBODY or second == NOBODY:
            continue
        doctor, mate = field.figures[medic], field.figures[second]
        if doctor.unit == bearer.unit or apart(doctor, patient) <= CONTACT + doctor.move:
            continue  # the medic will come
        if apart(bearer, patient) > IN_CONTACT:
            return approach(field, bearer, patient.x, patient.y, CONTACT)
        for _ in range(mate.full_actions):
            if apart(mate, patient) > IN_CONTACT:
                mate.docked += approach(field, mate, patient.x, patient.y, CONTACT)
        x, y = bearer.x, bearer.y
        if apart(mate, patient) > IN_CONTACT or not approach(
            field, bearer, doctor.x, doctor.y, 2.0
        ):
            return False
        note(field.dice, CARRIES, bearer.number, mate.number, patient.number)
        mate.docked += 1
        throw(field, patient, bearer.x - x, bearer.y - y)
        throw(field, mate, bearer.x - x, bearer.y - y)
        return True
    return False


@kernel
def _under_fire(battle: Battle, figure: Figure) -> bool:
    for slot in range(targets.listed(battle)):
        enemy = battle.field.figures[battle.shortlist[slot]]
        danger = max(_SAFE_TO_MINE, targets.reach(battle, enemy) + enemy.move)
        if present(enemy) and apart(figure, enemy) <= danger:
            return True
    return False


@kernel
def lay_mine(battle: Battle, figure: Figure, enemy: Figure) -> bool:
    """While out of range, step toward the enemy until no friend is in danger, and lay it."""
    field, kit = battle.field, battle.kits[figure.number]
    if field.mine_count == MAX_MINES or _under_fire(battle, figure):
        return False
    dx, dy = heading(enemy.x - figure.x, enemy.y - figure.y)
    x, y = figure.x + dx * CONTACT, figure.y + dy * CONTACT
    if around(field.crowd, x, y, field.laws.fieldworks.mine_radius + 0.5) > 1:
        unit = field.units[figure.unit]
        fenced = unit.fenced
        unit.fenced = fenced and battle.terms.confined
        steady = unit.morale == Morale.STEADY
        stepped = steady and figure.actions > 0 and go(battle, figure, enemy.x, enemy.y)
        unit.fenced = fenced
        return stepped
    if work(figure, figure, mines.actions_to_lay(field, field.laws.mines[kit.mine - 1])):
        mines.lay(field, kit.mine - 1, figure.number, x, y)
        kit.mine = 0
    return True
