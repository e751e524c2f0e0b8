"""From the scenario's victory condition and special rules to the pieces that play them."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.spans import span
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import (
    ATTACKER,
    DEFENDER,
    DRAW,
    NO_HURRY,
    UNDECIDED,
    Battle,
    Ending,
    Side,
    Task,
)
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
from sim.games.warzone.rules.battle.victory.common import decide, last_one_standing, send
from sim.games.warzone.rules.field import Figure, Gun, State, Unit
from sim.games.warzone.rules.figures import able, leader, members, present
from sim.tabletop.crowd import on_table
from sim.tabletop.rects import distance_to, in_zone, nearest_part


@inline_kernel
def _has_objects(battle: Battle) -> bool:
    return Victory.LOOT <= battle.terms.victory <= Victory.PLANS


@kernel
def set_up(battle: Battle) -> None:
    victory = battle.terms.victory
    battle.ammunition = 0
    battle.winner, battle.token_count = UNDECIDED, 0
    clear(battle.score)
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
        escort.gather_guards(battle)
    elif victory == Victory.DEMOLITION:
        demolition.issue_charges(battle)


@kernel
def begin_turn(battle: Battle) -> None:
    if _has_objects(battle):
        objects.begin_turn(battle)
    if battle.terms.has_horde:
        horde.begin_turn(battle)
    if battle.terms.victory == Victory.AIRLIFT:
        airlift.begin_turn(battle)
    barricades.begin_turn(battle)


@kernel
def set_errand(battle: Battle, chief: Figure) -> None:
    """What the scenario asks of this figure's unit. If nothing, it hunts."""
    victory, errand = battle.terms.victory, battle.errand
    clear(errand)
    errand.spare = NO_HURRY
    if battle.terms.confined and chief.side == DEFENDER:
        send(battle, Task.HOLD, nearest_part(battle.sides[DEFENDER].zone, chief.x, chief.y))
    elif victory == Victory.HOLD:
        hold.errand(battle, chief)
    elif _has_objects(battle):
        objects.errand(battle, chief)
    elif victory == Victory.ASSASSINATION:
        assassination.errand(battle, chief)
    elif victory == Victory.ESCORT:
        escort.errand(battle, chief)
    elif victory == Victory.DEMOLITION:
        demolition.errand(battle, chief)
    elif victory == Victory.CONVOY:
        convoy.errand(battle, chief)
    elif victory == Victory.AIRLIFT:
        airlift.errand(battle, chief)


@kernel
def urgency(battle: Battle, unit: Unit, usual: float) -> float:
    """Carriers act first, and a convoy moves off from its head."""
    for figure in members(battle.field, unit):
        if battle.kits[figure.number].objects:
            return 0.0
    if battle.terms.victory == Victory.CONVOY and unit.side == DEFENDER:
        chief = leader(battle.field, unit)
        return distance_to(battle.terms.objective.rects[0], chief.x, chief.y)
    return usual


@inline_kernel
def _confine(battle: Battle, figure: Figure) -> None:
    """A confined defender outside its zone is lost, even if a hazard put it there."""
    if present(figure) and not in_zone(battle.sides[DEFENDER].zone, figure.x, figure.y):
        moves.remove(battle, figure, State.FLED)


@inline_kernel
def begin_figure(battle: Battle, figure: Figure) -> None:
    if battle.terms.confined and figure.side == DEFENDER:
        _confine(battle, figure)
    if battle.field.ward:
        escort.begin_figure(battle, figure)
    if battle.kits[figure.number].objects:
        battle.doing.rooted = objects.pinned(battle, figure)


@kernel
def play_part(battle: Battle, figure: Figure) -> bool:
    """Spend the action in hand on something that only this scenario has, if there is cause."""
    victory = battle.terms.victory
    return (
        (_has_objects(battle) and objects.play_part(battle, figure))
        or (victory == Victory.ESCORT and escort.play_part(battle, figure))
        or (victory == Victory.DEMOLITION and demolition.play_part(battle, figure))
        or (victory == Victory.AIRLIFT and airlift.play_part(battle, figure))
        or (battle.gate_count > 0 and barricades.play_part(battle, figure))
        or (battle.terms.has_horde and horde.play_part(battle, figure))
    )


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
    if figure.gun == Gun.EMPTY and present(figure):
        horde.follow(battle, figure, from_x, from_y)


@inline_kernel
def _count_active(battle: Battle, side: Side) -> int:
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
        for figure in moves.troops(battle, battle.sides[DEFENDER]):
            _confine(battle, figure)
    for side in range(battle.side_count):
        battle.sides[side].active = _count_active(battle, battle.sides[side])

    if _has_objects(battle):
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


@kernel
def _at_the_deadline(battle: Battle) -> int:
    victory = battle.terms.victory
    if battle.terms.at_deadline != UNDECIDED:
        return battle.terms.at_deadline
    if victory == Victory.HOLD:
        return hold.verdict(battle)
    if victory == Victory.LOOT:
        return objects.loot_verdict(battle)
    if victory == Victory.PLANS:
        return objects.plans_verdict(battle)
    return ATTACKER if victory in (Victory.CONVOY, Victory.AIRLIFT) else DRAW
