"""What a figure may do for its side besides fighting: orders, help, carrying and mines."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.core.kernels.spans import span
from sim.games.warzone.rules import footing, rescue
from sim.games.warzone.rules.battle import actions, moves
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import command_distance, commander
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Hold
from sim.games.warzone.rules.fieldworks import mines
from sim.games.warzone.rules.figures import able, apart, approach, pace, present, throw, work
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.games.warzone.rules.hazards.steps import run_risk
from sim.tabletop.geometry import within
from sim.tabletop.rects import contains
from sim.tabletop.sight import in_sight

ORDERS = event("order", "{who} orders {unit} to act next", who="fighter", unit="unit")
MINES = event("lays_mine", "{who} works on a mine", who="fighter")
CARRIES = event(
    "carries", "{who} and {mate} carry {victim}", who="fighter", mate="fighter", victim="fighter"
)


@kernel
def may_order(battle: Battle, officer: Figure, number: int) -> bool:
    """Once a turn, a unit that has yet to act, whose leader is near and has a lower AUT."""
    field = battle.field
    if not (actions.may_act(battle, officer) and battle.kits[officer.number].officer):
        return False
    side = battle.sides[officer.side]
    if battle.ordered != NOBODY or not side.first_unit <= number < side.end_unit:
        return False
    unit = field.units[number]
    silence = field.units[officer.unit].limits.no_comms or unit.limits.no_comms
    if silence or battle.squads[number].activated or commander(battle, unit) == NOBODY:
        return False
    chief = field.figures[commander(battle, unit)]
    reach = command_distance(battle, field.laws.combat.order_distance)
    return chief.leadership < officer.leadership and apart(officer, chief) <= reach


@kernel
def order(battle: Battle, officer: Figure, number: int) -> bool:
    """That unit activates right after the officer's."""
    if not may_order(battle, officer, number):
        return False
    if actions.spend(battle, officer):
        battle.ordered = number
        note(battle.field.dice, ORDERS, officer.number, number)
    return True


@inline_kernel
def aid_reach(battle: Battle, victim: Figure) -> float:
    """How near to the victim a helper must be."""
    return rescue.terms(battle.field, victim)[0] + (IN_CONTACT - CONTACT)


@kernel
def may_aid(battle: Battle, figure: Figure, victim: Figure) -> bool:
    return (
        actions.may_act(battle, figure)
        and victim.side == figure.side
        and rescue.in_need(victim)
        and apart(figure, victim) <= aid_reach(battle, victim)
        and rescue.can_help(battle.field, figure, victim, figure.actions + 1)
    )


@kernel
def aid(battle: Battle, figure: Figure, victim: Figure) -> bool:
    """First aid, or an action toward freeing an ally of any unit."""
    if not may_aid(battle, figure, victim):
        return False
    field = battle.field
    actions.use_up(battle)  # `rescue.aid` has the barbed vines' save
    if rescue.is_risky(field, victim) and battle.go.braved != victim.number + 1:
        battle.go.braved = victim.number + 1
        run_risk(field, figure, victim)
        if not able(figure) or (figure.down and not figure.lying):
            return True
    rescue.aid(field, figure, victim, rescue.terms(field, victim)[1])
    return True


@inline_kernel
def _spare_moves(battle: Battle, mate: Figure) -> int:
    return mate.full_actions + battle.field.units[mate.unit].limits.actions - mate.docked - 1


@kernel
def can_bear(battle: Battle, mate: Figure, patient: Figure) -> bool:
    """Whether it has yet to act, and would have an action left after walking to the patient."""
    spare = _spare_moves(battle, mate)
    fit = able(mate) and not (mate.acted or mate.down) and actions.foe(battle, mate) == NOBODY
    near = apart(mate, patient) <= IN_CONTACT + spare * pace(battle.field, mate)
    return fit and spare >= 0 and near


@kernel
def may_carry(battle: Battle, bearer: Figure, mate: Figure, patient: Figure) -> bool:
    fainted = present(patient) and patient.hold == Hold.FAINT and patient.side == bearer.side
    return (
        actions.may_act(battle, bearer)
        and fainted
        and not bearer.down
        and apart(bearer, patient) <= IN_CONTACT
        and mate.unit == bearer.unit
        and can_bear(battle, mate, patient)
    )


@kernel
def carry(
    battle: Battle, bearer: Figure, mate: Figure, patient: Figure, x: float, y: float
) -> bool:
    """Two comrades take a fainted fighter one move toward a medic at (x, y). It costs both."""
    if not may_carry(battle, bearer, mate, patient):
        return False
    field, from_x, from_y = battle.field, bearer.x, bearer.y
    actions.use_up(battle)
    for _ in range(_spare_moves(battle, mate)):
        if apart(mate, patient) > IN_CONTACT:
            mate.docked += approach(field, mate, patient.x, patient.y, CONTACT)
    x, y, legal = moves.destination(battle, bearer, x, y, 2 * CONTACT)
    if legal and apart(mate, patient) <= IN_CONTACT:
        moves.step_to(battle, bearer, x, y)
        note(field.dice, CARRIES, bearer.number, mate.number, patient.number)
        mate.docked += 1
        throw(field, patient, x - from_x, y - from_y)
        throw(field, mate, x - from_x, y - from_y)
    return True


@kernel
def take_out_mine(battle: Battle, number: int) -> None:
    """Set `Kit.mine` to the next one that this figure carries."""
    battle.kits[number].mine = 0
    for mine in span(battle.carried, 0, battle.carried_count):
        if mine.carrier == number:
            battle.kits[number].mine = mine.kind + 1
            return


@kernel
def may_lay_mine(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """Beside its own base."""
    table = battle.field.table
    return (
        actions.may_act(battle, figure)
        and battle.kits[figure.number].mine > 0
        and within(x - figure.x, y - figure.y, footing.IN_CONTACT)
        and contains(table.bounds, x, y)
        and in_sight(table, figure.x, figure.y, x, y)
    )


@kernel
def lay_mine(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """Some kinds take several actions, and are laid with the last."""
    if not may_lay_mine(battle, figure, x, y):
        return False
    field, kind = battle.field, battle.kits[figure.number].mine - 1
    needed = mines.actions_to_lay(field, field.laws.mines[kind])
    if not actions.spend(battle, figure):
        return True
    note(field.dice, MINES, figure.number)
    if work(figure, figure, needed):
        mines.lay(field, kind, figure.number, x, y)
        for mine in span(battle.carried, 0, battle.carried_count):
            if mine.carrier == figure.number:
                mine.carrier = NOBODY
                break
        take_out_mine(battle, figure.number)
    return True
