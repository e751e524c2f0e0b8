"""A unit's activation and the end of a turn, as far as the environment has a say in them.

Whoever plays the unit does this, and fills in only what the figures do with their own actions:

    begin_activation(field, unit)
    while (number := next_figure(field, unit)) != NOBODY:
        while own_action(field, field.figures[number]):
            ...
    end_activation(field, unit)
"""

from sim.core.dice import note
from sim.core.events import event
from sim.core.kernel import inline_kernel, kernel
from sim.warzone import clouds, penalties, rescue
from sim.warzone.attacks import avoids_vines
from sim.warzone.checks import count_losses, leadership, set_morale, wound
from sim.warzone.field import NOBODY, Field, Figure, Hold, Morale, State, Unit, Veil
from sim.warzone.figures import able, present, work
from sim.warzone.hazards import arctic, desert, jungle, plant, underground, vipers
from sim.warzone.hazards.strike import strike
from sim.warzone.ids import HAZARD, PENALTIES
from sim.warzone.keys.rulings import Lasts
from sim.warzone.survival_test import take_test

TURN = event("turn", "turn {turn}", depth=0, turn=int)
TURN_END = event("turn_end", "end of turn {turn}", depth=1, turn=int)
ACTIVATES = event("activation", "{unit} activates", depth=1, unit="unit")
STANDS = event("stands", "{who} stands up", who="fighter")
RALLIES = event("rally", "{who} tries to rally the unit", who="fighter")

BY_THE_TABLES = -1


@kernel
def begin_game(field: Field) -> None:
    field.turn = field.storm_until = field.landed_until = 0
    field.cloud_count = field.plant_count = field.buried = 0


@inline_kernel
def begin_turn(field: Field) -> None:
    field.turn += 1
    field.turn_over = False
    note(field.dice, TURN, field.turn)


@kernel
def _in_trouble(field: Field, unit: Unit) -> bool:
    """Whether any figure is in a state that the rules have more to say about."""
    trouble = unit.morale != Morale.STEADY
    for figure in field.figures[unit.first : unit.end]:
        if figure.state <= State.BURIED:
            trouble |= figure.down | (figure.hold != Hold.FREE) | (figure.leeches > 0)
    return trouble


@kernel
def _needs_medic(field: Field, unit: Unit) -> bool:
    medic = lost = False
    for figure in field.figures[unit.first : unit.end]:
        medic |= figure.medic
        lost |= figure.savable
    return medic and lost


@kernel
def _take_stock(field: Field, unit: Unit) -> None:
    unit.troubled = _in_trouble(field, unit) or _needs_medic(field, unit)


@kernel
def begin_activation(field: Field, unit: Unit, hazard: int = BY_THE_TABLES) -> None:
    """The survival test and what follows from it, or else the given hazard."""
    note(field.dice, ACTIVATES, field.figures[unit.first].unit)
    if unit.troubled:
        for figure in field.figures[unit.first : unit.end]:
            if figure.infested:
                wound(field, figure)
        penalties.come_round(field, unit)

    bonus, anyone = 99, False
    for figure in field.figures[unit.first : unit.end]:
        if present(figure):
            bonus, anyone = min(bonus, figure.survival), True
            if figure.flyer and field.turn > field.landed_until:
                figure.altitude = field.laws.base.altitude
    if anyone and field.laws.climate.level:
        natural_20 = field.laws.rulings.survival_natural_20
        outcome, which = take_test(field.weather, field.laws.climate, bonus, natural_20)
        if outcome == HAZARD:
            hazard = which
        elif outcome < PENALTIES:
            penalties.impose(field, unit, outcome, which)
    if anyone and hazard != BY_THE_TABLES:
        strike(field, unit, hazard)
    unit.next = unit.first
    if unit.troubled:
        count_losses(field, unit)
        _take_stock(field, unit)


@kernel
def _first_to_help(field: Field, unit: Unit) -> int:
    """Who should act next when there is trouble, if it matters."""
    found, least = NOBODY, 1e9
    for figure in field.figures[unit.first : unit.end]:
        if present(figure) and not figure.acted:
            if unit.morale == Morale.PANICKED and able(figure) and not unit.rallying:
                unit.rallying = figure.number + 1  # the leader, unless it is held
                return figure.number
            if not able(figure) and rescue.frees_itself_first(field, figure):
                return figure.number
        if rescue.in_need(figure):
            rescuer, distance = rescue.nearest_rescuer(field, unit, figure)
            if distance < least:
                found, least = rescuer, distance
    if found != NOBODY:
        return found
    # The held go last: someone may still free them.
    for figure in field.figures[unit.first : unit.end]:
        if present(figure) and not figure.acted:
            if able(figure):
                return figure.number
            if found == NOBODY and rescue.can_struggle(field, figure):
                found = figure.number
    return found


@inline_kernel
def next_figure(field: Field, unit: Unit) -> int:
    """The next figure to act, with its actions counted out; NOBODY once all have."""
    if field.turn_over:
        return NOBODY
    if unit.troubled:
        number = _first_to_help(field, unit)
    else:
        number = unit.next
        while number < unit.end and (
            field.figures[number].acted or not able(field.figures[number])
        ):
            number += 1
        unit.next = number
        if number == unit.end:
            number = NOBODY
    if number != NOBODY:
        figure = field.figures[number]
        panic = field.laws.base.panic_actions * (unit.morale == Morale.PANICKED)
        figure.actions = max(figure.full_actions + unit.limits.actions + panic - figure.docked, 0)
        figure.acted = True
    return number


@kernel
def _duty(field: Field, unit: Unit, figure: Figure) -> bool:
    """Spend an action on whatever must come first, if anything does."""
    if not able(figure):
        rescue.struggle(field, figure)
        return True
    fleeing = unit.morale == Morale.ROUTED
    if field.buried and not fleeing and arctic.search_snow(field, figure):
        return True
    if figure.down:
        if work(figure, figure, field.laws.base.stand_actions):
            figure.down = False
            note(field.dice, STANDS, figure.number)
        return True
    if fleeing:
        return False
    if figure.leeches and not figure.infested:
        underground.pluck_leech(field, figure, figure)
        return True
    if unit.morale == Morale.PANICKED and unit.rallying == figure.number + 1:
        if avoids_vines(field, figure):
            note(field.dice, RALLIES, figure.number)
            if leadership(field, figure):
                set_morale(field, unit, Morale.STEADY)
        return True
    if unit.troubled and rescue.rescue(field, figure):
        return True
    if field.cloud_count and clouds.leave(field, figure, Veil.FUMES):
        return True
    if field.plant_count and plant.fight_plants(field, figure):
        return True
    return field.cloud_count > 0 and clouds.leave(field, figure, Veil.SWARM)


@kernel
def _own_action_in_trouble(field: Field, unit: Unit, figure: Figure) -> bool:
    while figure.actions > 0:
        figure.actions -= 1
        if field.cloud_count and jungle.stung(field, figure):
            continue
        if not _duty(field, unit, figure):
            return True
    if field.cloud_count:
        desert.drift_dust_devil(field)
    if unit.troubled:
        _take_stock(field, unit)
    return False


@inline_kernel
def own_action(field: Field, figure: Figure) -> bool:
    """Spend the figure's actions on what hazards demand, until one is left for its own ends.

    That one is then counted as spent. False once the figure has none.
    """
    unit = field.units[figure.unit]
    if unit.troubled or field.cloud_count or field.plant_count:
        return _own_action_in_trouble(field, unit, figure)
    figure.actions -= 1
    return figure.actions >= 0


@kernel
def end_activation(field: Field, unit: Unit) -> None:
    unit.in_mirage, unit.rallying = False, 0
    if unit.troubled:
        for figure in field.figures[unit.first : unit.end]:
            if present(figure) and figure.hold == Hold.COMA:
                vipers.end_coma(field, figure)
    if field.buried:
        arctic.suffocate_further(field, unit.side)
    if field.cloud_count:
        jungle.settle_swarms(field)
        _clear(field, Veil.DUST_DEVIL)
    count_losses(field, unit)


@kernel
def _clear(field: Field, veil: Veil) -> None:
    for index in range(field.cloud_count - 1, -1, -1):
        if field.clouds[index].veil == veil:
            clouds.disperse(field, index)


@kernel
def end_turn(field: Field) -> None:
    note(field.dice, TURN_END, field.turn)
    if field.plant_count:
        plant.feed_plants(field)
    if field.cloud_count:
        underground.breathe_fumes(field)
        _clear(field, Veil.ERUPTION)
        if field.laws.rulings.fumes_lasts == Lasts.TURN:
            _clear(field, Veil.FUMES)
        jungle.settle_swarms(field)
    for unit in field.units[: field.unit_count]:
        if unit.troubled:
            _end_troubled_turn(field, unit)
        for figure in field.figures[unit.first : unit.end]:
            figure.acted = figure.fired = figure.savable = False
            figure.docked = figure.jam = figure.glare = 0
        unit.fired = unit.in_vines = False
        unit.troubled = unit.troubled and _in_trouble(field, unit)
        penalties.lift(field, unit)


@kernel
def _end_troubled_turn(field: Field, unit: Unit) -> None:
    for figure in field.figures[unit.first : unit.end]:
        if figure.state == State.BURIED:
            arctic.suffocate(field, figure)
        elif present(figure) and figure.hold == Hold.QUICKSAND:
            jungle.sink(field, figure)
        elif present(figure) and figure.hold == Hold.FUMES:
            underground.wake_in_clear_air(field, figure)
    count_losses(field, unit)
