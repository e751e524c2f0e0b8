"""`hide` and `keep_away`: go where the enemy can do no harm before the game ends."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.games.warzone.bots.objective import routes, spots
from sim.games.warzone.bots.objective.arms import speed_of
from sim.games.warzone.bots.objective.knowledge import is_few, turns_left
from sim.games.warzone.bots.objective.mind import NEVER, Mind, Orders, Role
from sim.games.warzone.bots.objective.roles.fight import punch
from sim.games.warzone.bots.objective.roles.reach import press
from sim.games.warzone.bots.objective.threat import appraise
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.tabletop import ground
from sim.tabletop.geometry import bearing, heading, length
from sim.tabletop.rects import distance_to, nearest_point, set_rect

_MOST_TURNS = 4
_LATER = 0.6  # the weight of a danger that is one turn farther off
_SAFE = 0.02
_SHELTERS = 10
_WAYS = 16
_MARGIN = 0.01  # the worth, in wounds, of having time to spare


@kernel
def _danger(battle: Battle, mind: Mind, figure: Figure, x: float, y: float, bar: float) -> float:
    """On the way to a place and there, if each enemy came straight at it. It stops at `bar`."""
    field, orders, left = battle.field, mind.orders[figure.unit], turns_left(battle)
    speed = speed_of(field, figure)
    back = distance_to(orders.area, x, y) * orders.fenced
    if back and (not orders.due or back > 0.8 * speed * (left > 0)):
        return NEVER
    whole = routes.plot(field, mind.route, figure, x, y, speed * _MOST_TURNS)
    if orders.due and whole + back > speed * (left + 1) - 2 * figure.move * (back > 0):
        return NEVER
    danger, weight, walked, spare = 0.0, 1.0, 0.0, NEVER
    at_x, at_y = figure.x, figure.y
    for turn in range(min(max(left, 1), _MOST_TURNS)):
        steps = figure.full_actions - (figure.down and not turn)
        while steps and walked < whole:
            walked, steps = walked + routes.stride_at(field, figure, at_x, at_y), steps - 1
            at_x, at_y = routes.along(mind.route, walked)
        there = mind.there
        appraise(battle, mind, figure, at_x, at_y, min(turn + 1, left), there)
        wounds = min(there.upright, there.prone) if steps else there.upright
        danger += weight * min(wounds, figure.wounds + _MARGIN * wounds)  # it dies only once
        spare, weight = min(spare, there.safety - turn), weight * _LATER
        if danger >= bar:
            return danger
    if back:  # it will have to show itself at the very end
        at_x, at_y = nearest_point(orders.area, x, y, -0.1)
        appraise(battle, mind, figure, at_x, at_y, left, mind.there)
        danger += weight * 0.5 * mind.there.upright + _MARGIN
    if left > _MOST_TURNS:  # it will have to move on, and a corner is a trap
        bounds = field.table.bounds
        room = bounds.half_width - abs(x) + bounds.half_depth - abs(y)
        danger += _MARGIN * max(1 - room / (2 * speed), 0.0) * (spare < left)
    return danger + _MARGIN / (1 + max(spare, 0.0)) + _MARGIN * whole / 1000


@kernel
def _list_refuges(battle: Battle, mind: Mind, figure: Figure, hasty: bool) -> None:
    field, orders, foes = battle.field, mind.orders[figure.unit], mind.foes
    far = speed_of(field, figure) * min(turns_left(battle) + 1, _MOST_TURNS)
    spots.begin(mind, NEVER)
    mind.task.ahead = 1.0
    for index in range(spots.nearest_pieces(mind, figure.x, figure.y, far, _SHELTERS >> hasty)):
        piece = field.table.pieces[mind.pieces[index]]
        if piece.traits & (ground.OPAQUE | ground.VEIL | ground.ROOFED) or not hasty:
            spots.at_piece(battle, mind, figure, piece, figure.x, figure.y, not hasty)
    dx, dy = heading(
        figure.x - foes.lookouts.xs[foes.nearest], figure.y - foes.lookouts.ys[foes.nearest]
    )
    for way in range(0, _WAYS, 4 if hasty else 1):
        cosine, sine = bearing(360 * way // _WAYS)
        x, y = (
            figure.x + far * (dx * cosine - dy * sine),
            figure.y + far * (dx * sine + dy * cosine),
        )
        x, y = nearest_point(field.table.bounds, x, y, -0.05)
        if orders.fenced:
            x, y = nearest_point(orders.area, x, y, -0.1)
        spots.add(battle, mind, figure, x, y, dy, -dx)


@part_kernel
def find_refuge(battle: Battle, mind: Mind, figure: Figure, orders: Orders) -> None:
    """Give the figure's unit one of the two roles, if there is a place good enough."""
    if mind.foes.nearest == NOBODY:
        return
    best_x, best_y = figure.x, figure.y
    if orders.fenced:
        best_x, best_y = nearest_point(orders.area, best_x, best_y, -0.1)
    least = _danger(battle, mind, figure, best_x, best_y, NEVER)
    hasty = not is_few(battle.sides[figure.side])
    if least > _SAFE or (not hasty and turns_left(battle) > _MOST_TURNS):
        _list_refuges(battle, mind, figure, hasty)
        for number in range(mind.spots.count):
            spot = mind.spots.places[number]
            danger = _danger(battle, mind, figure, spot.x, spot.y, least)
            if danger < least:
                best_x, best_y, least = spot.x, spot.y, danger
    # The worse a fight would go, the more of a risk it takes to stay out of it.
    stance = mind.stances[figure.side]
    lost = stance.hopes - stance.odds
    bar = figure.wounds * (2 * _SAFE + 0.5 * lost + 1.5 * max(-stance.odds, 0.0))
    if least < bar or orders.keeper:
        far = length(best_x - figure.x, best_y - figure.y) > 1.5 * speed_of(battle.field, figure)
        orders.role, orders.scout = Role.KEEP_AWAY if far else Role.HIDE, figure.number
        set_rect(orders.refuge, best_x, best_y, 0.0, 0.0)


@inline_kernel
def set_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    task, orders = mind.task, mind.orders[figure.unit]
    task.ahead, task.zeal = 1.0, 0.1
    task.fenced &= not (orders.due and turns_left(battle))
    if figure.number == orders.scout:
        press(battle, mind, figure, orders.refuge.x, orders.refuge.y, 0.0)
        task.rooted = True
    else:
        task.x, task.y, task.stop = orders.refuge.x, orders.refuge.y, 1.1
        task.pull = max(punch(battle, mind, figure) * 0.1, 0.01 * task.life)
