"""One figure's go: its duties, each action, and the reactions that follow."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.intrinsics import clear
from sim.games.warzone.rules import activation
from sim.games.warzone.rules.battle import (
    actions,
    markers,
    moves,
    reactions,
    scenario,
)
from sim.games.warzone.rules.battle.state import UNDECIDED, Ask, Battle, Step
from sim.games.warzone.rules.battle.troops import beyond_command, commander
from sim.games.warzone.rules.field import NOBODY, Figure, Morale
from sim.games.warzone.rules.fieldworks import mines
from sim.games.warzone.rules.figures import able, present

GO_ON = -1  # in place of a question


@inline_kernel
def step(battle: Battle) -> int:
    """The steps that come with every action. Each of them that applies follows the one before."""
    place, ask = battle.place, GO_ON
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


@inline_kernel
def ask_for_figure(battle: Battle, fresh: bool) -> int:
    place = battle.place
    place.side = battle.field.units[place.unit].side
    place.step, place.fresh, place.chosen, place.in_hand = Step.CALL_UP, fresh, NOBODY, 0
    return Ask.FIGURE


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
    return ask_for_figure(battle, False)


@inline_kernel
def _duties(battle: Battle) -> int:
    """What hazards and morale demand comes first, and may take the figure somewhere."""
    go, figure = battle.go, battle.field.figures[battle.go.figure]
    if battle.winner != UNDECIDED:
        return _end_go(battle)
    go.x, go.y, left = figure.x, figure.y, figure.actions
    go.has_action = activation.own_action(battle.field, figure)
    go.aimed *= go.has_action and figure.actions == left - 1
    battle.place.step = Step.OFFER
    if figure.x != go.x or figure.y != go.y:
        halted = figure.actions > 0 and not go.has_action
        return _after_action(battle, figure, Step.DUTIES if halted else Step.OFFER)
    return GO_ON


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
        return GO_ON if moves.flee(battle, figure) else _end_go(battle)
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
    return _next_reaction(battle, 0) if seen else GO_ON


@kernel
def _next_reaction(battle: Battle, start: int) -> int:
    place, mover = battle.place, battle.field.figures[battle.go.figure]
    still = present(mover) and battle.winner == UNDECIDED
    watcher = reactions.next_watcher(battle, mover, start) if still else NOBODY
    if watcher == NOBODY:
        place.step, place.in_hand = place.after_reactions, 0
        return GO_ON
    place.step, place.side = Step.REACT, battle.field.figures[watcher].side
    place.figure, place.mover, place.in_hand = watcher, mover.number, watcher + 1
    return Ask.REACTION
