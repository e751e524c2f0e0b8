"""What each scenario asks of a unit, and which enemies matter most in it."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import kernel
from sim.core.kernels.intrinsics import clear, copy
from sim.core.kernels.spans import span
from sim.games.warzone.bots.basic import carrying, escorting, sabotaging, siege
from sim.games.warzone.bots.basic.memory import NO_HURRY, Memory, Task
from sim.games.warzone.bots.basic.sending import send, spare_actions, spot
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle
from sim.games.warzone.rules.battle.troops import nearby, troops, troops_near
from sim.games.warzone.rules.battle.victory import (
    airlift,
    demolition,
    escort,
    objects,
)
from sim.games.warzone.rules.battle.victory.common import tokens
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Unit
from sim.games.warzone.rules.figures import able, leader, members
from sim.tabletop.ground import ROAD
from sim.tabletop.rects import (
    contains,
    distance_to,
    nearest_part,
    nearest_point,
)

_JAMS = 2  # actions that a crowded road is expected to waste
_CLOSE = 9  # pas: saboteurs this near to the structure are shot first
# How many times its worth again an enemy is wanted.
_DECISIVE = 8  # its fall, or what it carries, decides the game
_PERSONALITY = 120  # whose profile costs 1


@kernel
def _keep_the_target_back(battle: Battle, memory: Memory, chief: Figure) -> None:
    """The target's unit keeps to the back of its zone while others can fight for it."""
    side, field = battle.sides[chief.side], battle.field
    unit = field.units[chief.unit]
    if (
        unit.first <= side.mark < unit.end
        and able(field.figures[side.mark])
        and side.active > unit.alive
    ):
        zone = side.zone.rects[0]
        x, y = nearest_point(zone, 100 * zone.x, 100 * zone.y)
        send(memory, Task.HOLD, spot(memory, x, y, 3.0), 0, True)


@kernel
def _drive_through(battle: Battle, memory: Memory, chief: Figure) -> None:
    if chief.side == DEFENDER:
        way_out = nearest_part(battle.terms.objective, chief.x, chief.y)
        # The column moves as one, when its tail must: a head that stopped to fight would block it.
        spare = spare_actions(battle, chief, way_out, battle.terms.deadline)
        for figure in troops(battle, battle.sides[DEFENDER]):
            own = spare_actions(battle, figure, way_out, battle.terms.deadline)
            if able(figure) and 0 <= own < spare:
                spare = own
        send(memory, Task.REACH, way_out, spare - _JAMS, not battle.sides[ATTACKER].active)
        memory.errand.tight = True
        for piece in span(battle.field.table.pieces, 0, battle.field.table.count):
            if piece.traits & ROAD and contains(piece.rect, way_out.x, way_out.y):
                memory.errand.fenced = True
                copy(memory.errand.fence, piece.rect)


@kernel
def _make_for_the_pad(battle: Battle, memory: Memory, chief: Figure) -> None:
    pad = airlift.landing_pad(battle)
    if chief.side == ATTACKER:
        # Enough to hold the pad go there, and the others hunt.
        if airlift.on_pad(battle, chief) and battle.intruders <= 2 * battle.terms.airlift.overrun:
            send(memory, Task.HOLD, spot(memory, pad.x, pad.y, pad.half_width * 0.8))
        elif battle.intruders < 2 * battle.terms.airlift.overrun:
            send(memory, Task.REACH, spot(memory, pad.x, pad.y, pad.half_width / 2))
    elif battle.score.landed and not battle.sides[DEFENDER].points_safe:
        send(memory, Task.REACH, spot(memory, pad.x, pad.y, pad.half_width * 0.7), 0, True)
    else:
        send(memory, Task.HOLD, battle.sides[DEFENDER].zone.rects[0])


@kernel
def set_errand(battle: Battle, memory: Memory, chief: Figure) -> None:
    """For this figure's unit. If the scenario asks nothing of it, it hunts."""
    victory, defending = battle.terms.victory, chief.side == DEFENDER
    clear(memory.errand)
    memory.errand.spare = NO_HURRY
    if battle.terms.confined and defending:
        send(memory, Task.HOLD, nearest_part(battle.sides[DEFENDER].zone, chief.x, chief.y))
    elif victory == Victory.HOLD and defending:
        send(memory, Task.HOLD, nearest_part(battle.terms.objective, chief.x, chief.y))
    elif objects.in_play(battle):
        carrying.errand(battle, memory, chief)
    elif victory == Victory.ASSASSINATION:
        _keep_the_target_back(battle, memory, chief)
    elif victory == Victory.ESCORT:
        escorting.errand(battle, memory, chief)
    elif victory == Victory.DEMOLITION:
        sabotaging.errand(battle, memory, chief)
    elif victory == Victory.CONVOY:
        _drive_through(battle, memory, chief)
    elif victory == Victory.AIRLIFT:
        _make_for_the_pad(battle, memory, chief)


@kernel
def _board(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """One passenger is enough. The others keep the pad clear until the turn ends."""
    boarded = not battle.sides[DEFENDER].points_safe and airlift.board(battle, figure)
    memory.errand.rush &= not boarded
    return boarded


@kernel
def play_part(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """Spend the action in hand on something that only this scenario has, if there is cause."""
    victory = battle.terms.victory
    return (
        (objects.in_play(battle) and carrying.play_part(battle, memory, figure))
        or (victory == Victory.ESCORT and escorting.play_part(battle, memory, figure))
        or (victory == Victory.DEMOLITION and sabotaging.play_part(battle, memory, figure))
        or (victory == Victory.AIRLIFT and _board(battle, memory, figure))
        or (battle.gate_count > 0 and siege.at_the_barricades(battle, memory, figure))
        or (battle.terms.has_horde and siege.against_the_horde(battle, memory, figure))
    )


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


@kernel
def mark_wanted(battle: Battle, memory: Memory, side: int) -> None:
    """Fill in `memory.wanted` for the enemies of a side."""
    victory, attackers = battle.terms.victory, battle.sides[ATTACKER]
    for first in range(0, battle.field.figure_count, lanes.WIDTH):
        lanes.store(memory.wanted, first, lanes.each(0.0))
    if objects.in_play(battle):
        for token in tokens(battle):
            if token.carrier != NOBODY:
                load = min(battle.kits[token.carrier].objects, 3)
                memory.wanted[token.carrier] = load if victory == Victory.LOOT else _DECISIVE
    elif victory == Victory.ASSASSINATION:
        for other in range(battle.side_count):
            memory.wanted[battle.sides[other].mark] = _DECISIVE
    elif victory == Victory.ESCORT:
        memory.wanted[escort.personality(battle).number] = _PERSONALITY
    elif victory == Victory.DEMOLITION and side == DEFENDER:
        for figure in troops(battle, attackers):
            close = distance_to(demolition.structure(battle), figure.x, figure.y) < _CLOSE
            memory.wanted[figure.number] = 2 * (close and battle.kits[figure.number].explosives)
    elif victory == Victory.AIRLIFT and side == DEFENDER:
        pad = airlift.landing_pad(battle)
        for index in range(troops_near(battle, attackers, pad.x, pad.y, pad.half_width + CONTACT)):
            figure = nearby(battle, index)
            memory.wanted[figure.number] = 3 * airlift.on_pad(battle, figure)
