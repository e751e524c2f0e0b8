"""The sequence of play: set-up, initiative, alternating activations, actions and reactions.

The rules run until a player has something to decide, and say what it is:

    begin(setup, battle)
    while advance(battle) != Ask.NOTHING:
        ...  # `battle.place` says what is asked, of whom, and about what

A question that gets no answer has a default, so a game always ends. The whole place in the game is
in the record, so a copy made at any question plays on from there.
"""

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import deal
from sim.core.kernels.intrinsics import clear, copy
from sim.games.warzone.ids import MAX_SIDES
from sim.games.warzone.rules import activation
from sim.games.warzone.rules.battle import (
    deployment,
    flares,
    goes,
    initiative,
    markers,
    opening,
    scenario,
    scoreboard,
)
from sim.games.warzone.rules.battle.state import UNDECIDED, Ask, Battle, Setup, Step
from sim.games.warzone.rules.battle.troops import commander
from sim.games.warzone.rules.battle.victory import horde
from sim.games.warzone.rules.field import NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import able, leader, members, present

STREAMS = 4 + MAX_SIDES  # of dice, that the rules use. A player's own come after.


@kernel
def prepare(setup: Setup, battle: Battle) -> None:
    """What no game changes. Once is enough for any number of them."""
    copy(battle.field.laws, setup.laws)
    copy(battle.terms, setup.terms)
    battle.side_count = setup.side_count


@kernel
def deal_dice(battle: Battle, batch: Batch, trial: int) -> None:
    deal(battle.field.weather, batch, trial, 0)
    deal(battle.field.dice, batch, trial, 1)
    deal(battle.fate, batch, trial, 2)
    deal(battle.scenery, batch, trial, 3)
    for side in range(MAX_SIDES):
        deal(battle.field.fighting[side], batch, trial, 4 + side)


@kernel
def begin(setup: Setup, battle: Battle) -> None:
    """A new game, on a battle that is prepared and has its dice."""
    clear(battle.place)
    clear(battle.go)
    clear(battle.line)
    clear(battle.score)
    battle.winner, battle.ordered, battle.commander = UNDECIDED, NOBODY, NOBODY
    activation.begin_game(battle.field)
    deployment.set_up(setup, battle)
    scenario.set_up(battle)
    opening.begin(battle)


@part_kernel
def advance(battle: Battle) -> int:
    """Play on to the next `Ask`."""
    ask, battle.line.shooter = goes.GO_ON, 0
    while ask == goes.GO_ON:
        ask = (
            goes.step(battle)
            if Step.CALL_UP <= battle.place.step <= Step.REACT
            else _between(battle)
        )
    if battle.fate.tracing and (ask == Ask.FIGURE or ask == Ask.UNIT):
        scoreboard.tell(battle)
    battle.place.ask = ask  # type: ignore[assignment]
    return ask


@kernel
def _between(battle: Battle) -> int:
    step = battle.place.step
    if step == Step.NEXT_SIDE:
        return _next_side(battle)
    if step == Step.ACTIVATE:
        return _activate(battle)
    if step == Step.END_ACTIVATION:
        return _end_activation(battle)
    if step == Step.BEGIN_TURN:
        return _begin_turn(battle)
    if step == Step.REINFORCE:
        return _reinforce(battle)
    return Ask.NOTHING if step == Step.OVER else _open(battle)


# Set-up, and the start of a turn.


@kernel
def _open(battle: Battle) -> int:
    place = battle.place
    if place.step == Step.FORTIFY:
        if opening.next_fortification(battle) != Ask.NOTHING:
            return Ask.FORTIFICATION
        place.step = Step.DEPLOY
    ask = opening.next_deployment(battle)
    if ask != Ask.NOTHING:
        return ask
    scenario.begin_game(battle)
    if battle.fate.tracing:
        scoreboard.announce(battle)
    place.step = Step.BEGIN_TURN
    return goes.GO_ON


@kernel
def _begin_turn(battle: Battle) -> int:
    place = battle.place
    if battle.winner != UNDECIDED:
        if battle.fate.tracing:
            scoreboard.close(battle)
        place.step = Step.OVER
        return Ask.NOTHING
    activation.begin_turn(battle.field)
    place.arriving = horde.roll_wave(battle) if battle.terms.has_horde else 0
    place.step, place.unit = Step.REINFORCE, NOBODY
    return goes.GO_ON


@kernel
def _reinforce(battle: Battle) -> int:
    """Each reinforcement in turn, and then the initiative."""
    field, place = battle.field, battle.place
    if place.unit != NOBODY:
        deployment.deploy_the_rest(battle)
    while place.arriving:
        place.arriving -= 1
        place.figure = horde.next_arrival(battle)
        if place.figure != NOBODY:
            figure = field.figures[place.figure]
            place.side, place.unit, battle.kits[place.figure].due = figure.side, figure.unit, True
            return Ask.REINFORCEMENT
    scenario.begin_turn(battle)
    initiative.roll_for_order(battle)
    for number in range(field.unit_count):
        battle.squads[number].activated = not present(leader(field, field.units[number]))
    place.step, place.rank, place.side, battle.ordered = Step.NEXT_SIDE, 0, NOBODY, NOBODY
    return Ask.TURN


# Activations.


@inline_kernel
def ready(battle: Battle, number: int) -> bool:
    """Whether a unit has yet to activate this turn, and anyone on the table to do so."""
    field = battle.field
    return not battle.squads[number].activated and present(leader(field, field.units[number]))


@kernel
def _next_side(battle: Battle) -> int:
    place = battle.place
    if battle.winner == UNDECIDED and not battle.field.turn_over:
        place.step = Step.ACTIVATE
        if battle.ordered != NOBODY:
            place.chosen, battle.ordered = battle.ordered, NOBODY
            return goes.GO_ON
        for _ in range(battle.side_count):
            place.side, place.rank = battle.order[place.rank], (place.rank + 1) % battle.side_count
            side = battle.sides[place.side]
            for number in range(side.first_unit, side.end_unit):
                if ready(battle, number):
                    place.chosen = number
                    return Ask.UNIT
    if battle.winner == UNDECIDED:
        activation.end_turn(battle.field)
        flares.end_turn(battle)
        if battle.hiding:
            markers.reveal_all(battle)
        scenario.end_turn(battle)
    place.step = Step.BEGIN_TURN
    return goes.GO_ON


@inline_kernel
def may_activate(battle: Battle, number: int) -> bool:
    if battle.place.ask != Ask.UNIT or battle.place.chosen == NOBODY:
        return False
    side = battle.sides[battle.place.side]
    return side.first_unit <= number < side.end_unit and ready(battle, number)


@kernel
def activate(battle: Battle, number: int) -> bool:
    """The unit that is to act next."""
    if not may_activate(battle, number):
        return False
    battle.place.chosen = number
    return True


@kernel
def _activate(battle: Battle) -> int:
    field, place = battle.field, battle.place
    if place.chosen == NOBODY:  # its side has played a decoy
        place.step = Step.NEXT_SIDE
        return goes.GO_ON
    markers.reveal(battle, place.chosen)
    place.unit, unit = place.chosen, field.units[place.chosen]
    battle.squads[place.unit].activated, place.resting = True, False
    field.activations += 1
    for figure in members(field, unit):
        figure.waiting, battle.watch[figure.number] = False, 0.0
    clear(battle.line)  # flyers take off without moving
    activation.begin_activation(field, unit)
    battle.commander = commander(battle, unit)
    return goes.ask_for_figure(battle, True)


@kernel
def _end_activation(battle: Battle) -> int:
    activation.end_activation(battle.field, battle.field.units[battle.place.unit])
    scenario.review(battle)
    battle.place.step = Step.NEXT_SIDE
    return goes.GO_ON


@inline_kernel
def may_call_up(battle: Battle, figure: Figure) -> bool:
    place = battle.place
    own = place.ask == Ask.FIGURE and figure.unit == place.unit
    return own and able(figure) and not figure.acted


@kernel
def call_up(battle: Battle, figure: Figure) -> bool:
    """The figure that is to go next, unless a squadmate needs help first."""
    if not may_call_up(battle, figure):
        return False
    battle.place.chosen = figure.number
    return True


@inline_kernel
def may_rest(battle: Battle) -> bool:
    place = battle.place
    return place.ask == Ask.FIGURE and battle.field.units[place.unit].morale != Morale.ROUTED


@kernel
def rest(battle: Battle) -> bool:
    """End the activation, with no more done by any figure."""
    if not may_rest(battle):
        return False
    battle.place.resting = True
    return True
