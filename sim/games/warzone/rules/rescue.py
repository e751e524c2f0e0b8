"""Helping a comrade who is stuck, unconscious, covered in leeches or just killed."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel, rare_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event, tenths
from sim.games.warzone.keys.hazard_script import END
from sim.games.warzone.keys.rulings import Rescue
from sim.games.warzone.rules.attacks import avoids_vines
from sim.games.warzone.rules.checks import Check, chance, strength
from sim.games.warzone.rules.field import (
    ALL_ACTIONS,
    CONTACT,
    NOBODY,
    Field,
    Figure,
    Hold,
    State,
    Unit,
)
from sim.games.warzone.rules.figures import (
    able,
    apart,
    approach,
    call_for_help,
    members,
    place,
    present,
    release,
    work,
)
from sim.games.warzone.rules.hazards.barbed_vines import tear_from_vines
from sim.games.warzone.rules.hazards.steps import run_risk
from sim.games.warzone.rules.hazards.unconscious import can_drag_out, drag_out
from sim.tabletop.events import drawn
from sim.tabletop.geometry import HAIR

HELPS = event("helps", "{who} helps {victim}", who="fighter", victim="fighter")
PLUCKS = event("leech_removed", "{who} pulls a leech off {host}", who="fighter", host="fighter")
CLIMBS = drawn("climbs", "{who} climbs out", who="fighter")
REVIVED = drawn("revived", "{who} is saved by the medic", who="fighter", x=tenths, y=tenths)


@inline_kernel
def in_need(figure: Figure) -> bool:
    held = (figure.hold > Hold.FREE) & (figure.hold < Hold.COMA)
    return figure.savable | (present(figure) & (figure.infested | held))


@rare_kernel
def _drop_stale_task(field: Field, figure: Figure) -> None:
    """Actions spent on a victim whom someone else freed do not count toward its next rescue."""
    if figure.task != figure.number + 1 and not in_need(field.figures[figure.task - 1]):
        figure.task = 0


@kernel
def take_stock(field: Field, unit: Unit) -> None:
    held = needy = False
    for figure in members(field, unit):
        alive = figure.state <= State.BURIED
        held |= alive & (figure.hold != Hold.FREE)
        needy |= in_need(figure) & (alive | unit.has_medic)
        if figure.task:
            _drop_stale_task(field, figure)
    unit.needy, unit.troubled = needy, held | needy


@inline_kernel
def can_help(field: Field, figure: Figure, victim: Figure, actions: int) -> bool:
    if victim.number == figure.number:
        return False
    if victim.state == State.DEAD or victim.hold == Hold.FAINT:
        return figure.medic
    return victim.hold != Hold.FUMES or can_drag_out(field, figure, victim, actions)


@inline_kernel
def _gap(one: Figure, other: Figure) -> float:
    """The square of their distance, which ranks as well and costs less."""
    return (one.x - other.x) * (one.x - other.x) + (one.y - other.y) * (one.y - other.y)


@inline_kernel
def nearest_rescuer(field: Field, unit: Unit, victim: Figure, least: float) -> tuple[int, float]:
    """Among those who have yet to act, the nearest who could help, if its gap is under `least`."""
    found = NOBODY
    for figure in members(field, unit):
        ready = able(figure) & (not figure.acted) & (figure.docked < ALL_ACTIONS)
        nearer = ready & (_gap(figure, victim) < least)
        if nearer and can_help(field, figure, victim, figure.full_actions + unit.limits.actions):
            found, least = figure.number, _gap(figure, victim)
    return found, least


@inline_kernel
def _choose_victim(field: Field, unit: Unit, figure: Figure) -> int:
    """The nearest one, leaving to a comrade who has yet to act those that it is nearer to."""
    found, least = NOBODY, 1e18
    for victim in members(field, unit):
        if in_need(victim) & (_gap(figure, victim) < least):
            gap = _gap(figure, victim)
            mine = gap <= CONTACT + HAIR or nearest_rescuer(field, unit, victim, gap)[0] == NOBODY
            if mine and can_help(field, figure, victim, figure.actions + 1):
                found, least = victim.number, gap
    return found


@kernel
def terms(field: Field, victim: Figure) -> tuple[float, int]:
    """How close a rescuer must be, and how many actions the rescue takes."""
    if victim.state == State.DEAD:
        return field.laws.base.medic_reach, 1
    if victim.hold == Hold.STUCK:
        snare = field.laws.scripts.snares[victim.snare]
        return max(snare.reach, CONTACT), snare.actions
    return CONTACT, 1


@inline_kernel
def is_risky(field: Field, victim: Figure) -> bool:
    """Whether a rescuer must `run_risk` on reaching it."""
    return victim.hold == Hold.STUCK and field.laws.scripts.snares[victim.snare].risk != END


@part_kernel
def rescue(field: Field, figure: Figure) -> bool:
    """Spend an action on the nearest squadmate in need, if there is one that it can help."""
    unit = field.units[figure.unit]
    number = _choose_victim(field, unit, figure)
    if number == NOBODY:
        return False
    victim = field.figures[number]
    reach, actions = terms(field, victim)
    if apart(figure, victim) > reach + HAIR:
        if not approach(field, figure, victim.x, victim.y, reach):
            return False
        if is_risky(field, victim) and apart(figure, victim) <= reach + HAIR:
            run_risk(field, figure, victim)  # on coming into contact
            figure.actions *= able(figure)  # freeing itself would take a whole activation
        return True
    begun = figure.task == number + 1
    if not begun and figure.actions + 1 < actions <= figure.full_actions + unit.limits.actions:
        return False  # it cannot finish now, and could do it all next turn
    aid(field, figure, victim, actions)
    steady_work = actions > 1 and not (field.menaced or unit.in_vines)
    while steady_work and figure.task == number + 1 and figure.actions:
        figure.actions -= 1  # nothing can interrupt it, so spare the search for the same victim
        aid(field, figure, victim, actions)
    if not in_need(victim):
        take_stock(field, unit)
    return True


@kernel
def aid(field: Field, figure: Figure, victim: Figure, actions: int) -> None:
    """One action, within reach of the victim."""
    if victim.hold == Hold.FUMES:
        drag_out(field, figure, victim)
        return
    note(field.dice, HELPS, figure.number, victim.number)
    if victim.hold == Hold.BARBED_VINES:
        tear_from_vines(field, figure, victim)
    elif not avoids_vines(field, figure):
        return
    elif victim.state == State.DEAD:
        victim.savable = False  # a failure removes the casualty, so no medic tries again
        if chance(field.dice, figure, Check.MEDIC, field.laws.base.medic):
            _revive(field, victim)
    elif victim.hold == Hold.FREE:
        pluck_leech(field, figure, victim)
    elif work(figure, victim, actions):
        victim.down &= victim.hold != Hold.FAINT  # the medic "le remet sur pied"
        _free(field, victim)


@kernel
def pluck_leech(field: Field, figure: Figure, host: Figure) -> None:
    note(field.dice, PLUCKS, figure.number, host.number)
    host.leeches -= 1
    host.infested &= host.leeches > 0


@kernel
def _free(field: Field, figure: Figure) -> None:
    if figure.hold == Hold.STUCK and field.laws.scripts.snares[figure.snare].spends_turn:
        figure.docked, figure.actions = ALL_ACTIONS, 0
    release(field, figure)


@kernel
def _revive(field: Field, figure: Figure) -> None:
    figure.state, figure.wounds = State.PRESENT, 1
    figure.down, figure.docked = True, ALL_ACTIONS
    field.units[figure.unit].alive += 1
    if figure.infested:  # its unit may have no medic, and so have given it up
        call_for_help(field.units[figure.unit])
    place(field, figure, figure.x, figure.y)
    note(field.dice, REVIVED, figure.number, figure.x, figure.y)


@inline_kernel
def _climb(field: Field, figure: Figure) -> int:
    """The actions in which a held figure climbs out alone, or 0 if it cannot."""
    climbs = figure.climber and figure.hold == Hold.STUCK
    return field.laws.scripts.snares[figure.snare].climb if climbs else 0


@kernel
def frees_itself_first(field: Field, figure: Figure) -> bool:
    """Whether the rulebook gives a held figure a way out that needs no ally."""
    actions = figure.full_actions + field.units[figure.unit].limits.actions
    return figure.hold == Hold.BARBED_VINES or 0 < _climb(field, figure) <= actions


@kernel
def can_struggle(field: Field, figure: Figure) -> bool:
    by_ruling = field.laws.rulings.stuck_rescue == Rescue.SELF and figure.hold <= Hold.STUCK
    return by_ruling or frees_itself_first(field, figure)


@part_kernel
def struggle(field: Field, figure: Figure) -> None:
    """One action of a held figure. Where the try takes more, they are spent too."""
    climb = _climb(field, figure) - 1
    if figure.hold == Hold.BARBED_VINES:
        tear_from_vines(field, figure, figure)
    elif 0 <= climb <= figure.actions:
        figure.actions -= climb
        figure.hold, figure.down = Hold.FREE, False
        note(field.dice, CLIMBS, figure.number)
    else:
        figure.actions = 0
        by_ruling = field.laws.rulings.stuck_rescue == Rescue.SELF and figure.hold <= Hold.STUCK
        if by_ruling and strength(field, figure):
            _free(field, figure)
