"""What it would cost to run a route now, by the threat map."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.objective import groups, routes, survey
from sim.games.warzone.bots.objective.arms import speed_of
from sim.games.warzone.bots.objective.knowledge import turns_left
from sim.games.warzone.bots.objective.mind import FEW, NEVER, Mind
from sim.games.warzone.bots.objective.threat import appraise
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import Figure
from sim.games.warzone.rules.footing import can_stand
from sim.tabletop.geometry import heading
from sim.tabletop.rects import nearest_point

_MOST_TURNS = 6
_WIDE = 9.0  # pas
_A_TURN = 0.1  # wounds that it would take, to be there a turn sooner
_A_CROWD = 24  # figures, whose fire makes a way where going round would not
_COMES_ON = 0.6  # of its turns, that an enemy with guns spends on getting nearer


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
    comes_on = 1.0 if mind.enemy.brawls or mind.own.figures <= FEW else _COMES_ON
    for later in range(turn, turn + _MOST_TURNS):
        walked += speed
        if walked >= mind.route.length and leaves:
            break
        x, y = routes.along(mind.route, walked)
        appraise(battle, mind, runner, x, y, (later + 1) * comes_on, mind.there)
        wounds += mind.there.wounds
        if walked >= mind.route.length:
            break
    return wounds * mind.stances[runner.side].doctrine.wariness


@kernel
def is_worth_it(mind: Mind, side: int, losses: float) -> bool:
    """Whether to run now at the cost of this share of the runners. A side that would win the
    fight can afford to have it first."""
    stance = mind.stances[side]
    return not losses or (losses < 0.6 * (1 - max(stance.odds, 0.0)) and stance.doctrine.races)


@kernel
def bend_the_route(
    battle: Battle, mind: Mind, runner: Figure, x: float, y: float, leaves: bool
) -> float:
    """Send the runner's unit to (x, y) by a point to one side, if that is safer and time allows.

    It gives the wounds to expect on the way that it chose.
    """
    field, route, stock = battle.field, mind.route, mind.stocks[runner.unit]
    orders, turns = mind.orders[runner.unit], turns_left(battle) + 1
    dx, dy = heading(x - stock.x, y - stock.y)
    fewest, least = 0.0, NEVER
    for wide in (0.0, _WIDE, -_WIDE, 2 * _WIDE, -2 * _WIDE):
        by_x, by_y = (stock.x + x) / 2 + dy * wide, (stock.y + y) / 2 - dx * wide
        by_x, by_y = nearest_point(field.table.bounds, by_x, by_y) if wide else (x, y)
        routes.plot_from(field, route, runner, stock.x, stock.y, by_x, by_y, routes.WHOLE_WAY)
        if wide:
            routes.add_leg(route, x, y)
        if wide and (
            route.length > stock.speed * (turns - 0.5)
            or not can_stand(field, runner, by_x, by_y, 1.0)
        ):
            continue
        wounds = wounds_on_the_way(battle, mind, runner, 0, stock.speed, leaves)
        cost = wounds + _A_TURN * route.length / stock.speed
        if cost < least:
            fewest, least, orders.bends = wounds, cost, wide != 0.0
            orders.by.x, orders.by.y = routes.along(route, 1.1 * stock.speed)
        if wounds < _A_TURN or mind.own.figures > _A_CROWD:
            break
    return fewest
