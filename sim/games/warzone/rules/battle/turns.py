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
from sim.core.kernels.dice import deal, note, roll
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import clear, copy
from sim.games.warzone.ids import MAX_SIDES
from sim.games.warzone.rules import activation
from sim.games.warzone.rules.battle import (
    actions,
    deployment,
    flares,
    markers,
    moves,
    opening,
    reactions,
    scenario,
    scoreboard,
)
from sim.games.warzone.rules.battle.state import UNDECIDED, Ask, Battle, Setup, Step
from sim.games.warzone.rules.battle.troops import beyond_command, commander, troops
from sim.games.warzone.rules.battle.victory import horde
from sim.games.warzone.rules.field import NOBODY, Figure, Morale
from sim.games.warzone.rules.fieldworks import mines
from sim.games.warzone.rules.figures import able, leader, members, present

INITIATIVE = event(
    "initiative",
    "{side} rolls {roll} for initiative, {total} in all",
    side="side",
    roll=int,
    total=int,
)

STREAMS = 4 + MAX_SIDES  # of dice, that the rules use. A player's own come after.
_MOST_REROLLS = 100
_GO_ON = -1  # in place of a question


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
    ask = _GO_ON
    while ask == _GO_ON:
        ask = (
            _in_a_go(battle)
            if Step.CALL_UP <= battle.place.step <= Step.REACT
            else _between(battle)
        )
    if battle.fate.tracing and (ask == Ask.FIGURE or ask == Ask.UNIT):
        scoreboard.tell(battle)
    battle.place.ask = ask  # type: ignore[assignment]
    return ask


@inline_kernel
def _in_a_go(battle: Battle) -> int:
    """The steps that come with every action. Each of them that applies follows the one before."""
    place, ask = battle.place, _GO_ON
    if place.step == Step.CALL_UP:
        _call_up(battle)
    elif place.step == Step.ACTED:
        ask = _acted(battle)
    elif place.step == Step.REACT:
        ask = _next_reaction(battle, place.figure + 1)
    if place.step == Step.DUTIES:
        ask = _duties(battle)
    if place.step == Step.OFFER:
        ask = _offer(battle)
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
    return _GO_ON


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
    return _GO_ON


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
    _roll_initiative(battle)
    for number in range(field.unit_count):
        battle.squads[number].activated = not present(leader(field, field.units[number]))
    place.step, place.rank, place.side, battle.ordered = Step.NEXT_SIDE, 0, NOBODY, NOBODY
    return Ask.TURN


@kernel
def _roll_initiative(battle: Battle) -> None:
    """A d20 plus the side's best AUT. On a tie, all roll again."""
    for _ in range(_MOST_REROLLS):
        tied = False
        for number in range(battle.side_count):
            side, best = battle.sides[number], 0
            for figure in troops(battle, side):
                if able(figure):
                    best = max(
                        best, figure.leadership + battle.field.units[figure.unit].limits.leadership
                    )
            face = roll(battle.fate, 20)
            side.initiative = face + best
            note(battle.fate, INITIATIVE, number, face, side.initiative)
            for other in range(number):
                tied |= battle.sides[other].initiative == side.initiative
        if not tied:
            break
    for number in range(battle.side_count):
        ahead = 0
        for other in range(battle.side_count):
            lead = battle.sides[other].initiative - battle.sides[number].initiative
            ahead += lead > 0 or (lead == 0 and other < number)
        battle.order[ahead] = number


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
            return _GO_ON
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
    return _GO_ON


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
        return _GO_ON
    markers.reveal(battle, place.chosen)
    place.unit, unit = place.chosen, field.units[place.chosen]
    battle.squads[place.unit].activated, place.resting = True, False
    field.activations += 1
    for figure in members(field, unit):
        figure.waiting, battle.watch[figure.number] = False, 0.0
    clear(battle.line)  # flyers take off without moving
    activation.begin_activation(field, unit)
    battle.commander = commander(battle, unit)
    return _ask_for_figure(battle, True)


@kernel
def _end_activation(battle: Battle) -> int:
    activation.end_activation(battle.field, battle.field.units[battle.place.unit])
    scenario.review(battle)
    battle.place.step = Step.NEXT_SIDE
    return _GO_ON


@inline_kernel
def _ask_for_figure(battle: Battle, fresh: bool) -> int:
    place = battle.place
    place.side = battle.field.units[place.unit].side
    place.step, place.fresh, place.chosen, place.in_hand = Step.CALL_UP, fresh, NOBODY, 0
    return Ask.FIGURE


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


# One figure's go.


@inline_kernel
def _call_up(battle: Battle) -> None:
    field, place, unit = battle.field, battle.place, battle.field.units[battle.place.unit]
    over = place.resting or battle.winner != UNDECIDED
    if over or not activation.next_figure(field, unit, place.chosen):
        place.step = Step.END_ACTIVATION
        return
    if battle.commander == NOBODY or not able(field.figures[battle.commander]):
        battle.commander = commander(battle, unit)
    clear(battle.go)
    battle.go.figure, place.step = unit.acting, Step.DUTIES
    scenario.begin_figure(battle, field.figures[unit.acting])


@inline_kernel
def _end_go(battle: Battle) -> int:
    battle.field.figures[battle.go.figure].actions = 0
    return _ask_for_figure(battle, False)


@inline_kernel
def _duties(battle: Battle) -> int:
    """What hazards and morale demand comes first, and may take the figure somewhere."""
    go, figure = battle.go, battle.field.figures[battle.go.figure]
    if battle.winner != UNDECIDED:
        return _end_go(battle)
    go.x, go.y, left = figure.x, figure.y, figure.actions
    go.has_action = activation.own_action(battle.field, figure)
    go.aimed *= figure.actions == left - 1
    battle.place.step = Step.OFFER
    if figure.x != go.x or figure.y != go.y:
        return _after_action(battle, figure, Step.OFFER)
    return _GO_ON


@inline_kernel
def _offer(battle: Battle) -> int:
    """The action that is left to the figure is its player's to choose, unless it is routed."""
    field, place, go = battle.field, battle.place, battle.go
    figure = field.figures[go.figure]
    if not (go.has_action and able(figure) and battle.winner == UNDECIDED):
        return _end_go(battle)
    go.x, go.y, place.step = figure.x, figure.y, Step.ACTED
    if field.units[figure.unit].morale == Morale.ROUTED and figure.number + 1 != field.ward:
        place.in_hand = 0
        return _GO_ON if moves.flee(battle, figure) else _end_go(battle)
    go.foe, go.astray = actions.foe(battle, figure), beyond_command(battle, figure, go.x, go.y)
    place.side, place.figure, place.in_hand = figure.side, figure.number, figure.number + 1
    place.fresh, go.asked = not go.asked, True
    return Ask.ACTION


@inline_kernel
def _acted(battle: Battle) -> int:
    if battle.place.in_hand:  # its player has no more use for it
        return _end_go(battle)
    return _after_action(battle, battle.field.figures[battle.go.figure], Step.DUTIES)


@kernel
def _after_action(battle: Battle, figure: Figure, then: int) -> int:
    """Mines and the scenario follow a move. A figure that stays put can only be noticed once."""
    place, go = battle.place, battle.go
    moved = figure.x != go.x or figure.y != go.y
    if moved and present(figure):
        if battle.field.mine_count and not go.charged:
            mines.tread(battle.field, figure, go.x, go.y)
        if battle.hiding:
            markers.reveal_near(battle, figure)
        go.moved = True
        scenario.after_move(battle, figure, go.x, go.y)
    seen, go.charged = moved or not go.noticed, False
    go.noticed |= then == Step.DUTIES
    place.step = place.after_reactions = then  # type: ignore[assignment]
    return _next_reaction(battle, 0) if seen else _GO_ON


@kernel
def _next_reaction(battle: Battle, start: int) -> int:
    place, mover = battle.place, battle.field.figures[battle.go.figure]
    still = present(mover) and battle.winner == UNDECIDED
    watcher = reactions.next_watcher(battle, mover, start) if still else NOBODY
    if watcher == NOBODY:
        place.step, place.in_hand = place.after_reactions, 0
        return _GO_ON
    place.step, place.side = Step.REACT, battle.field.figures[watcher].side
    place.figure, place.mover, place.in_hand = watcher, mover.number, watcher + 1
    return Ask.REACTION
