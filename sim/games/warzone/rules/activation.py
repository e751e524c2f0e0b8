"""A unit's activation and the end of a turn, as far as the environment has a say in them.

Whoever plays the unit does this, and fills in only what the figures do with their own actions:

    begin_activation(field, unit)
    while next_figure(field, unit):
        while own_action(field, field.figures[unit.acting]):
            ...
    end_activation(field, unit)
"""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.core.kernels.spans import span
from sim.games.warzone.ids import HAZARD, PENALTIES
from sim.games.warzone.keys.hazard_script import When
from sim.games.warzone.rules import clouds, footing, penalties, rescue
from sim.games.warzone.rules.attacks import avoids_vines
from sim.games.warzone.rules.checks import count_losses, leadership, set_morale, wound
from sim.games.warzone.rules.field import NOBODY, Field, Figure, Hold, Morale, State, Unit
from sim.games.warzone.rules.figures import able, leader, members, present, work
from sim.games.warzone.rules.hazards import buried, plant, steps, unconscious, vipers
from sim.games.warzone.rules.hazards.strike import strike
from sim.games.warzone.rules.survival_test import take_test
from sim.tabletop.events import TURN, drawn

TURN_END = event("turn_end", "end of turn {turn}", depth=1, turn=int)
ACTIVATES = drawn("activation", "{unit} activates", depth=1, unit="unit")
STANDS = drawn("stands", "{who} stands up", who="fighter")
RALLIES = event("rally", "{who} tries to rally the unit", who="fighter")

BY_THE_TABLES = -1


@kernel
def muster(field: Field, unit: Unit) -> None:
    """Fill in a new unit from its figures. It tests survival on the least of their bonuses."""
    unit.alive, unit.survival = unit.end - unit.first, field.figures[unit.first].survival
    unit.fearless = True
    for figure in members(field, unit):
        unit.survival = min(unit.survival, figure.survival)
        unit.has_medic |= figure.medic
        unit.has_flyers |= figure.flyer
        unit.fearless &= figure.undead
    penalties.set_limits(field, unit)


@inline_kernel
def begin_game(field: Field) -> None:
    field.turn = field.storm_until = field.landed_until = 0
    field.cloud_count = field.plant_count = field.flare_count = field.buried = 0


@inline_kernel
def begin_turn(field: Field) -> None:
    field.turn += 1
    field.turn_over = False
    field.menaced = field.cloud_count + field.plant_count > 0
    note(field.dice, TURN, field.turn)


@inline_kernel
def begin_activation(field: Field, unit: Unit, hazard: int = BY_THE_TABLES) -> None:
    """The survival test and what follows from it, or else the given hazard."""
    note(field.dice, ACTIVATES, field.figures[unit.first].unit)
    if unit.troubled:
        for figure in members(field, unit):
            if figure.infested:
                wound(field, figure)
        penalties.come_round(field, unit)
    if unit.owed:
        steps.play_owed(field, unit, When.NEXT_TURN)

    if unit.has_flyers and field.turn > field.landed_until:
        for figure in members(field, unit):
            figure.altitude = field.laws.base.altitude * figure.flyer
    if field.laws.climate.level and present(leader(field, unit)):
        natural_20 = field.laws.rulings.survival_natural_20
        outcome, which = take_test(field.weather, field.laws.climate, unit.survival, natural_20)
        if outcome == HAZARD:
            hazard = which
        elif outcome < PENALTIES:
            penalties.impose(field, unit, outcome, which)
    if hazard != BY_THE_TABLES:
        strike(field, unit, hazard)
    unit.next = unit.first
    count_losses(field, unit)


@kernel
def _first_to_help(field: Field, unit: Unit) -> int:
    """Who should act next when there is trouble, if it matters."""
    found, least = NOBODY, 1e18
    for figure in members(field, unit):
        if present(figure) and not figure.acted:
            if unit.morale == Morale.PANICKED and able(figure) and not unit.rallying:
                return figure.number
            if not able(figure) and rescue.frees_itself_first(field, figure):
                return figure.number
        if rescue.in_need(figure):
            rescuer, least = rescue.nearest_rescuer(field, unit, figure, least)
            found = found if rescuer == NOBODY else rescuer
    if found != NOBODY:
        return found
    # The held go last: someone may still free them.
    for figure in members(field, unit):
        if present(figure) and not figure.acted:
            if able(figure):
                return figure.number
            if found == NOBODY and rescue.can_struggle(field, figure):
                found = figure.number
    return found


@inline_kernel
def _next_in_line(field: Field, unit: Unit) -> int:
    for figure in span(field.figures, unit.next, unit.end):
        if able(figure) & (not figure.acted):
            unit.next = figure.number + 1
            return figure.number
    return NOBODY


@inline_kernel
def allowance(field: Field, unit: Unit, figure: Figure) -> int:
    panic = field.laws.base.panic_actions * (unit.morale == Morale.PANICKED)
    return max(figure.full_actions + unit.limits.actions + panic - figure.docked, 0)


@inline_kernel
def after_figure(field: Field) -> None:
    if field.cloud_count:
        clouds.drift(field)


@inline_kernel
def _call_up(field: Field, unit: Unit, figure: Figure) -> None:
    """It is this figure's go: count out its actions."""
    unit.rallying = unit.rallying or figure.number + 1
    figure.actions, figure.acted = allowance(field, unit, figure), True


@inline_kernel
def next_figure(field: Field, unit: Unit, chosen: int = NOBODY) -> bool:
    """Make `unit.acting` the next figure, with its actions counted out. False if none is left.

    It is the `chosen` one, unless a squadmate needs help.
    """
    if field.turn_over:
        return False
    if unit.rallying:  # a figure has just finished
        after_figure(field)
    if unit.needy:
        number = _first_to_help(field, unit)
    else:
        number = _next_in_line(field, unit) if chosen == NOBODY else chosen
    if number == NOBODY:
        return False
    unit.acting = number
    _call_up(field, unit, field.figures[unit.acting])
    return True


@inline_kernel
def get_up(field: Field, figure: Figure) -> None:
    """One action."""
    if figure.ground and footing.on_wire(field, figure) and not leadership(field, figure):
        return
    if avoids_vines(field, figure) and work(figure, figure, field.laws.base.stand_actions):
        figure.down = figure.lying = False
        note(field.dice, STANDS, figure.number)


@inline_kernel
def _must_rally(field: Field, unit: Unit, figure: Figure) -> bool:
    """The routed, and a squad without its leader, have one try a turn."""
    if unit.morale == Morale.STEADY or unit.rallying != figure.number + 1:
        return False
    return not unit.tries or (unit.morale == Morale.PANICKED and able(field.figures[unit.first]))


@inline_kernel
def _rally(field: Field, unit: Unit, figure: Figure) -> None:
    if avoids_vines(field, figure):
        note(field.dice, RALLIES, figure.number)
        if leadership(field, figure, field.laws.base.retry * unit.tries):
            set_morale(field, unit, unit.morale - 1)
        unit.tries += 1


@inline_kernel
def in_peril(field: Field, figure: Figure) -> bool:
    """Whether a plant or a zone may claim its next action."""
    if not field.menaced:
        return False
    exposed = field.plant_count > 0
    for cloud in span(field.clouds, 0, field.cloud_count):
        exposed |= clouds.covers(cloud, figure)
    return exposed


@kernel
def _face_markers(field: Field, figure: Figure) -> bool:
    return (
        clouds.leave(field, figure, deadly=True)
        or plant.fight_plants(field, figure)
        or clouds.leave(field, figure, deadly=False)
    )


@kernel
def _duty(field: Field, unit: Unit, figure: Figure) -> bool:
    """Spend an action on whatever must come first, if anything does."""
    fleeing = unit.morale == Morale.ROUTED
    if figure.hold != Hold.FREE:
        rescue.struggle(field, figure)
    elif field.buried and not fleeing and buried.search(field, figure):
        pass
    elif figure.down and not figure.lying:
        get_up(field, figure)
    elif figure.leeches and not (figure.infested or fleeing):
        if avoids_vines(field, figure):
            rescue.pluck_leech(field, figure, figure)
    elif _must_rally(field, unit, figure):
        _rally(field, unit, figure)
    elif fleeing:
        return False
    elif field.table.half and footing.foe_in_contact(field, figure) != NOBODY:
        return False  # nobody just walks out of a melee
    elif unit.needy and rescue.rescue(field, figure):
        pass
    else:
        return in_peril(field, figure) and _face_markers(field, figure)
    return True


@inline_kernel
def _own_action(field: Field, unit: Unit, figure: Figure) -> bool:
    while figure.actions > 0:
        figure.actions -= 1
        if unit.troubled or field.menaced or figure.leeches:
            x, y = figure.x, figure.y
            wasted = in_peril(field, figure) and steps.wastes_action(field, figure)
            if not wasted and not _duty(field, unit, figure):
                return True
            if field.table.half and (figure.x != x or figure.y != y):
                return False
        elif figure.down and not figure.lying:  # the two commonest duties are left
            get_up(field, figure)
        elif _must_rally(field, unit, figure):
            _rally(field, unit, figure)
        else:
            return True
    return False


@inline_kernel
def own_action(field: Field, figure: Figure) -> bool:
    """Spend the figure's actions on what hazards demand, until one is left for its own ends.

    That one is then counted as spent. False once the figure has none, and also after a move on a
    table, where mines and the scenario have their say before it goes on.
    """
    return _own_action(field, field.units[figure.unit], figure)


@inline_kernel
def actions_in_calm(field: Field, unit: Unit, figure: Figure) -> int:
    """A figure's go in a unit that is not troubled or menaced: the actions that duties leave it."""
    if figure.leeches or (unit.morale != Morale.STEADY and not unit.rallying):
        _call_up(field, unit, figure)
        return 1 + figure.actions if _own_action(field, unit, figure) else 0
    actions = allowance(field, unit, figure)
    while figure.down and actions:
        actions -= 1
        get_up(field, figure)
    return actions


@inline_kernel
def end_activation(field: Field, unit: Unit) -> None:
    unit.in_mirage, unit.rallying, unit.tries = False, 0, 0
    if unit.troubled:
        for figure in members(field, unit):
            if present(figure) and figure.hold == Hold.COMA:
                vipers.end_coma(field, figure)
    if field.buried:
        buried.suffocate_further(field, unit.side)
    if field.cloud_count:
        clouds.clear_spent(field, False)
    count_losses(field, unit)


@inline_kernel
def end_turn(field: Field) -> None:
    note(field.dice, TURN_END, field.turn)
    if field.plant_count:
        plant.feed_plants(field)
    if field.menaced:
        steps.end_turn_in_zones(field)
    for unit in span(field.units, 0, field.unit_count):
        if unit.owed:
            steps.play_owed(field, unit, When.TURN_END)
    if field.cloud_count:
        clouds.clear_spent(field, True)
    for unit in span(field.units, 0, field.unit_count):
        if unit.troubled:
            _end_troubled_turn(field, unit)
        count_losses(field, unit)
        for figure in members(field, unit):
            figure.acted = figure.shielded = figure.savable = False
            figure.fired = figure.docked = figure.jam = figure.glare = figure.marked = 0
        unit.fired = unit.in_vines = False
        if unit.troubled:
            rescue.take_stock(field, unit)
        penalties.lift(field, unit)


@part_kernel
def _end_troubled_turn(field: Field, unit: Unit) -> None:
    for figure in members(field, unit):
        if figure.state == State.BURIED:
            buried.suffocate(field, figure)
        elif present(figure) and figure.hold == Hold.FUMES:
            unconscious.wake_in_clear_air(field, figure)
