"""From the scenario's victory condition and special rules to the pieces that play them."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.spans import span
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle.state import (
    ATTACKER,
    DEFENDER,
    DRAW,
    UNDECIDED,
    Battle,
    Ending,
    Side,
)
from sim.games.warzone.rules.battle.troops import remove, troops
from sim.games.warzone.rules.battle.victory import (
    airlift,
    assassination,
    barricades,
    convoy,
    demolition,
    escort,
    hold,
    horde,
    objects,
)
from sim.games.warzone.rules.battle.victory.common import decide, last_one_standing
from sim.games.warzone.rules.field import NOBODY, Figure, Gun, State
from sim.games.warzone.rules.figures import able, members, present
from sim.tabletop.crowd import on_table
from sim.tabletop.rects import in_zone


@kernel
def set_up(battle: Battle) -> None:
    """Before anyone deploys."""
    victory = battle.terms.victory
    battle.ammunition = battle.token_count = 0
    if battle.terms.has_horde:
        horde.hand_out_ammunition(battle)
    if victory == Victory.LOOT:
        objects.scatter_loot(battle)
    elif victory == Victory.PRIZE:
        objects.place_prize(battle)
    elif victory == Victory.PLANS:
        objects.place_plans(battle)
    elif victory == Victory.ASSASSINATION:
        assassination.mark(battle)
    elif victory == Victory.ESCORT:
        escort.appoint(battle)
    elif victory == Victory.DEMOLITION:
        demolition.issue_charges(battle)


@kernel
def begin_game(battle: Battle) -> None:
    """Once everyone has deployed."""
    if battle.terms.victory == Victory.ASSASSINATION:
        assassination.announce(battle)
    review(battle)


@kernel
def begin_turn(battle: Battle) -> None:
    if objects.in_play(battle):
        objects.begin_turn(battle)
    if battle.terms.victory == Victory.AIRLIFT:
        airlift.begin_turn(battle)
    barricades.begin_turn(battle)


@inline_kernel
def _confine(battle: Battle, figure: Figure) -> None:
    """A confined defender outside its zone is lost, even if a hazard put it there."""
    if present(figure) and not in_zone(battle.sides[DEFENDER].zone, figure.x, figure.y):
        remove(battle, figure, State.FLED)


@inline_kernel
def begin_figure(battle: Battle, figure: Figure) -> None:
    if battle.terms.confined and figure.side == DEFENDER:
        _confine(battle, figure)
    if battle.field.ward:
        escort.begin_figure(battle, figure)


@inline_kernel
def after_move(battle: Battle, figure: Figure, from_x: float, from_y: float) -> None:
    if battle.kits[figure.number].objects:
        objects.follow(battle, figure)
    if battle.terms.victory == Victory.CONVOY:
        convoy.follow(battle, figure)
    elif figure.number + 1 == battle.field.ward:
        escort.review(battle)
    elif battle.score.landed:
        airlift.follow(battle, figure)
    if battle.terms.confined and figure.side == DEFENDER:
        _confine(battle, figure)
    if battle.ammunition and horde.hand_with(figure, Gun.EMPTY) != NOBODY and present(figure):
        horde.follow(battle, figure, from_x, from_y)


@inline_kernel
def count_active(battle: Battle, side: Side) -> int:
    field, active = battle.field, 0
    for first in range(side.first, side.end, lanes.WIDTH):
        active += lanes.count(on_table(field.crowd, first, side.end))
    if field.laws.climate.level:  # only an environment leaves figures helpless
        for unit in span(field.units, side.first_unit, side.end_unit):
            if unit.troubled:
                for figure in members(field, unit):
                    active -= present(figure) & (not able(figure))
    return active


@kernel
def review(battle: Battle) -> None:
    """After each activation and each turn: has anyone won?"""
    victory = battle.terms.victory
    if battle.terms.confined:
        for figure in troops(battle, battle.sides[DEFENDER]):
            _confine(battle, figure)
    for side in range(battle.side_count):
        battle.sides[side].active = count_active(battle, battle.sides[side])

    if objects.in_play(battle):
        objects.review(battle)
    if victory in (Victory.ANNIHILATION, Victory.HOLD, Victory.PRIZE):
        last_one_standing(battle)
    elif victory == Victory.ASSASSINATION:
        assassination.review(battle)
    elif victory == Victory.ESCORT:
        escort.review(battle)
    elif victory == Victory.DEMOLITION:
        demolition.review(battle)
    elif victory == Victory.CONVOY:
        convoy.review(battle)
    elif victory == Victory.AIRLIFT:
        airlift.review(battle)


@kernel
def end_turn(battle: Battle) -> None:
    review(battle)
    if battle.winner != UNDECIDED:
        return
    if battle.terms.victory == Victory.DEMOLITION:
        demolition.end_turn(battle)
    elif battle.terms.victory == Victory.AIRLIFT:
        airlift.end_turn(battle)
    if battle.winner == UNDECIDED and battle.field.turn >= battle.terms.deadline:
        decide(battle, _at_the_deadline(battle), Ending.DEADLINE)


@inline_kernel
def winner_on_time(battle: Battle) -> int:
    """Who wins at the deadline however things stand, or UNDECIDED if that depends on them."""
    victory = battle.terms.victory
    judged = victory in (Victory.HOLD, Victory.LOOT, Victory.PLANS)
    if battle.terms.at_deadline != UNDECIDED or judged:
        return battle.terms.at_deadline
    return ATTACKER if victory in (Victory.CONVOY, Victory.AIRLIFT) else DRAW


@kernel
def _at_the_deadline(battle: Battle) -> int:
    victory, winner = battle.terms.victory, winner_on_time(battle)
    if winner != UNDECIDED:
        return winner
    if victory == Victory.HOLD:
        return hold.verdict(battle)
    return (
        objects.loot_verdict(battle) if victory == Victory.LOOT else objects.plans_verdict(battle)
    )
