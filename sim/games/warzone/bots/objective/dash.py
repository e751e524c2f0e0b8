"""What it would cost to run a route now, by the threat map."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.objective import groups, routes, survey, trails
from sim.games.warzone.bots.objective.arms import pace_of, speed_of
from sim.games.warzone.bots.objective.knowledge import faces_the_confined
from sim.games.warzone.bots.objective.mind import Mind
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import Figure
from sim.games.warzone.rules.figures import present
from sim.tabletop.rects import Rect, nearest_point

_MOST_TURNS = 6
_A_CROWD = 24  # figures, whose fire makes a way where going round would not
_IN_PASSING = 0.3  # of the fire on a spot, from those who wait
_SAFER, _QUICKER = 0.6, 0.9  # of the straight way's wounds and time, for a better one
_LONGEST = 2.2  # times the straight way
_FOR_A_WHILE = 4  # turns
_TRIFLING = 0.01  # wounds
_SLOWED = 1.25  # times the moves that a way would take on firm ground
_IN_HAND = 0.93  # of its time, that it counts on: a squad gets in its own way


@kernel
def size_up_enemy(battle: Battle, mind: Mind, runner: Figure) -> None:
    survey.list_targets(battle, mind, runner.side)
    groups.look_around(battle, mind, runner)


@kernel
def wounds_on_the_way(
    battle: Battle, mind: Mind, runner: Figure, turn: int, speed: float, leaves: bool
) -> float:
    """If the whole enemy turned on those who run `mind.route`, from so many turns on.

    `leaves`: the end of the route is the end of the danger.
    """
    wounds, walked = 0.0, 0.0
    speed = speed or speed_of(battle.field, runner)
    for later in range(turn, turn + _MOST_TURNS):
        if mind.own.few and walked + speed / 2 < mind.route.length:
            x, y = routes.along(mind.route, walked + speed / 2)
            wounds += (
                _IN_PASSING
                * trails.danger_at(battle, mind, runner, x, y, later * 1.0)
                * (not mind.enemy.brawls)
            )
        walked += speed
        if walked >= mind.route.length and leaves:
            break
        x, y = routes.along(mind.route, walked)
        wounds += trails.danger_at(battle, mind, runner, x, y, later + 1.0)
        if walked >= mind.route.length:
            break
    return wounds


@kernel
def is_worth_it(mind: Mind, side: int, losses: float) -> bool:
    """Whether to run now at the cost of this share of the runners. A side that would win the
    fight can afford to have it first."""
    stance = mind.stances[side]
    return not losses or (losses < 0.6 * (1 - max(stance.odds, 0.0)) and stance.doctrine.races)


@kernel
def find_a_way(
    battle: Battle,
    mind: Mind,
    runner: Figure,
    x: float,
    y: float,
    area: Rect,
    turn: int,
    turns: float,
    leaves: bool,
) -> None:
    """Fill in `mind.trail`: straight from (x, y), or round the danger if `turns` allow it."""
    field, trail, route = battle.field, mind.trail, mind.route
    speed = mind.stocks[runner.unit].speed
    to_x, to_y = nearest_point(area, x, y, -0.1)
    pas = routes.plot_from(field, route, runner, x, y, to_x, to_y, routes.WHOLE_WAY)
    wounds = wounds_on_the_way(battle, mind, runner, turn, speed, leaves)
    trail.bends, trail.straight = False, wounds
    orders, now = mind.orders[runner.unit], field.turn
    if mind.own.figures <= _A_CROWD and pas > speed and now >= max(orders.looks_again, 1):
        slowed = routes.moves_along(field, route, runner, 0.0) * pace_of(field, runner)
        if wounds > _TRIFLING or slowed > _SLOWED * pas + runner.move:
            bar = _SAFER * wounds + _QUICKER * trails.A_TURN * slowed / speed
            most = min(speed * turns * _IN_HAND, _LONGEST * (slowed + speed))
            trail.bends = trails.search(
                battle, mind, runner, x, y, area, turn * 1.0, most, bar, leaves
            )
            # Against an enemy who moves about, there is seldom a safe way, and looking takes long.
            in_vain = not trail.bends and mind.enemy.speed >= speed / 2
            if in_vain and not (turn or faces_the_confined(battle, runner.side)):
                orders.looks_again = now + _FOR_A_WHILE
    if not trail.bends:
        trail.wounds, trail.pas, trail.end.x, trail.end.y = wounds, pas, to_x, to_y


@kernel
def bend_the_route(
    battle: Battle, mind: Mind, runner: Figure, area: Rect, turns: float, leaves: bool
) -> float:
    """Send the runner's unit to an area by the safest way, and give the wounds to expect on it."""
    stock, orders = mind.stocks[runner.unit], mind.orders[runner.unit]
    x, y = (runner.x, runner.y) if present(runner) else (stock.x, stock.y)
    size_up_enemy(battle, mind, runner)
    find_a_way(battle, mind, runner, x, y, area, 0, turns, leaves)
    orders.bends, orders.by.x, orders.by.y = mind.trail.bends, mind.trail.by.x, mind.trail.by.y
    return mind.trail.wounds
