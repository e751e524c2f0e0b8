"""`airlift`: man the barricades, keep the pad clear and board; or get onto the pad in time."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.mind import Mind, Plan, Role
from sim.games.warzone.bots.objective.outlook import contest
from sim.games.warzone.bots.objective.roles import reach, screen
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle
from sim.games.warzone.rules.battle.victory import airlift, barricades
from sim.games.warzone.rules.field import Figure
from sim.tabletop import cordon
from sim.tabletop.geometry import length

_BEHIND = 0.6  # from a barricade to a base that leans on it
_RING = 0.15  # outside the pad's rim: whoever touches the ring is then clear of the pad


@kernel
def _man_barricades(battle: Battle, mind: Mind) -> None:
    """Enough to fill the gap if the barricade falls, and at least the two who can put it back."""
    mind.cordon.count = 0
    for gate in barricades.gates(battle):
        rect = barricades.outline(battle, gate)
        half, depth = max(rect.half_width, rect.half_depth), min(rect.half_width, rect.half_depth)
        count = max(int(2 * half / cordon.BARS + 0.5), 2)
        for place in range(count):
            along, back = max(half, 1.1) * ((2 * place + 1) / count - 1), depth + _BEHIND
            x = rect.x + gate.in_x * back + gate.in_y * along
            cordon.add_post(mind.cordon, x, rect.y + gate.in_y * back - gate.in_x * along)
    screen.man_posts(battle, mind, DEFENDER, Role.HOLD)


@kernel
def _defend(battle: Battle, mind: Mind) -> None:
    stance, side, pad = mind.stances[DEFENDER], battle.sides[DEFENDER], airlift.landing_pad(battle)
    turns = max(battle.terms.airlift.first_landing - max(battle.field.turn, 1), 0)
    for number in range(side.first_unit, side.end_unit):
        given.send(mind.orders[number], Role.HOLD, given.grown(mind, pad, -0.1), 0, False)
        mind.orders[number].fenced = False
    contest(battle, mind, DEFENDER, pad.x, pad.y, 2.0)
    blocks = mind.gap < mind.enemy.speed * (turns + 2) and stance.asked in (Plan.OWN, Plan.BLOCK)
    if battle.gate_count and stance.asked != Plan.BLOCK:
        _man_barricades(battle, mind)
    elif blocks and not screen.block_gaps(battle, mind, DEFENDER, pad.x, pad.y, Role.SCREEN):
        centre = given.around(mind, pad.x, pad.y, 0.0)
        screen.ring(battle, mind, DEFENDER, centre, pad.half_width + _RING, turns + 1.0)
    if turns <= 1 and not side.points_safe:  # the passenger, if anyone is left for that
        mind.cordon.count = 0
        cordon.add_post(mind.cordon, pad.x, pad.y)
        screen.man_posts(battle, mind, DEFENDER, Role.HOLD)
    if battle.score.landed and not side.points_safe:
        for number in range(side.first_unit, side.end_unit):
            away = length(mind.stocks[number].x - pad.x, mind.stocks[number].y - pad.y)
            mind.orders[number].urgency = 2 * given.FIRST + away


@kernel
def plan(battle: Battle, mind: Mind, side: int) -> None:
    pad, own = airlift.landing_pad(battle), battle.sides[side]
    if side == DEFENDER:
        _defend(battle, mind)
        return
    due = battle.terms.airlift.first_landing - 1
    for number in range(own.first_unit, own.end_unit):
        area = given.around(mind, pad.x, pad.y, pad.half_width * 0.7)
        given.send(mind.orders[number], Role.RUSH, area, max(due, battle.field.turn), False)


@kernel
def adjust_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    """Whoever can reach the helicopter boards it. One passenger is enough."""
    pad, task = airlift.landing_pad(battle), mind.task
    waits = battle.score.landed and not battle.sides[DEFENDER].points_safe
    if figure.side == DEFENDER and waits:
        away = length(pad.x - figure.x, pad.y - figure.y) - pad.half_width
        if (
            away <= figure.move * (figure.actions - figure.down)
            or not mind.posts[figure.number].given
        ):
            reach.press(battle, mind, figure, pad.x, pad.y, pad.half_width / 2)
    elif figure.side == ATTACKER:
        task.rooted = airlift.on_pad(battle, figure)
        task.rooted &= battle.field.turn >= battle.terms.airlift.first_landing - 1
        task.rooted &= battle.intruders <= 2 * battle.terms.airlift.overrun


@kernel
def act(battle: Battle, mind: Mind, figure: Figure) -> bool:
    return not battle.sides[DEFENDER].points_safe and airlift.board(battle, figure)
