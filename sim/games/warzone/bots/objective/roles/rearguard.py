"""`rearguard`: hold up those who chase the runners, in a gap or else by getting in their way."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective import routes
from sim.games.warzone.bots.objective.mind import NEVER, Duty, Mind, Role
from sim.games.warzone.bots.objective.roles.screen import block_gaps
from sim.games.warzone.bots.objective.survey import nearest_target
from sim.games.warzone.rules.battle import melee, moves
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure
from sim.games.warzone.rules.figures import able
from sim.games.warzone.rules.footing import can_stand
from sim.tabletop.geometry import bearing, length
from sim.tabletop.spots import OUT_OF_CONTACT

_STEPS_OVER = 3  # the DEP from which a base in a gap costs a runner little
_PLACES = 24
_AT_HAND = 2.0  # turns
_WAITS_AT, _CLEAR = 3.0, 1.8  # pas from its post, and from the runners' way


@inline_kernel
def could_help(mind: Mind) -> bool:
    """An army with guns is not held up by a few bases in a gap."""
    return mind.enemy.brawls or mind.own.few


@kernel
def _waiting_place(post: Duty, place: int) -> tuple[float, float]:
    """On two rings round a post."""
    dx, dy = bearing(720 // _PLACES * place % 360)
    radius = _WAITS_AT * (1 + 2 * place // _PLACES)
    return post.x + dx * radius, post.y + dy * radius


@kernel
def _bars_a_runner(battle: Battle, mind: Mind, guard: Figure) -> tuple[bool, int]:
    """Whether a runner has yet to pass its post; and a bit for each waiting place in the way.

    A quick one steps over a base, which must do if the enemy is at hand.
    """
    post, way_out, bars, taken = (
        mind.posts[guard.number],
        mind.stances[guard.side].way_out,
        False,
        0,
    )
    for runner in troops(battle, battle.sides[guard.side]):
        runs = mind.orders[runner.unit].role in (Role.RUSH, Role.ESCORT) and able(runner)
        if (
            runs
            and not mind.posts[runner.number].given
            and (post.calm or runner.move < _STEPS_OVER)
        ):
            routes.plot(battle.field, mind.route, runner, way_out.x, way_out.y, routes.WHOLE_WAY)
            bars |= routes.comes_within(mind.route, post.x, post.y, CONTACT)
            for place in range(_PLACES):
                x, y = _waiting_place(post, place)
                taken |= routes.comes_within(mind.route, x, y, _CLEAR) << place
    return bars, taken


@kernel
def cover(
    battle: Battle,
    mind: Mind,
    side: int,
    x: float,
    y: float,
    to_x: float,
    to_y: float,
    spare: float,
) -> bool:
    """In a gap behind runners at (x, y), or one that they will pass on their way out.

    `spare`: the points that may drop out of their units for that.
    """
    stance, mind.spare = mind.stances[side], spare
    stance.way_out.x, stance.way_out.y = to_x, to_y
    posted = block_gaps(battle, mind, side, x, y, Role.REARGUARD)
    posted, mind.spare = posted or block_gaps(battle, mind, side, to_x, to_y, Role.REARGUARD), 0.0
    for guard in troops(battle, battle.sides[side]):
        post = mind.posts[guard.number]
        if (
            posted
            and post.given
            and (post.detached or mind.orders[guard.unit].role == Role.REARGUARD)
        ):
            enemy = mind.stocks[given.nearest_enemy_unit(battle, mind, side, post.x, post.y)]
            post.calm = length(enemy.x - post.x, enemy.y - post.y) > _AT_HAND * enemy.speed
            post.last = _bars_a_runner(battle, mind, guard)[0]
            post.first = post.detached and not post.last
            if post.last and not post.detached:
                mind.orders[guard.unit].urgency = given.LAST
    return posted


@kernel
def let_them_pass(battle: Battle, mind: Mind, guard: Figure) -> None:
    """It waits near its post and off the runners' way, until the last of them is through."""
    post, task, least = mind.posts[guard.number], mind.task, NEVER
    bars, taken = _bars_a_runner(battle, mind, guard)
    if not bars:
        return
    task.x, task.y = guard.x, guard.y
    for place in range(_PLACES):
        x, y = _waiting_place(post, place)
        walk = length(x - guard.x, y - guard.y) + 2 * length(x - post.x, y - post.y)
        free = not taken >> place & 1
        if walk < least and free and can_stand(battle.field, guard, x, y, OUT_OF_CONTACT):
            task.x, task.y, least = x, y, walk


@kernel
def leave_behind(battle: Battle, mind: Mind, side: int) -> None:
    """Every unit that has nothing else to do."""
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        if given.is_free(mind, number):
            given.send(mind.orders[number], Role.REARGUARD, battle.field.table.bounds, 0, False)


@kernel
def tie_down(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """With no post and no shot, it charges a pursuer who has no gun, who must then break away."""
    if mind.posts[figure.number].given or mind.shot.target != NOBODY:
        return False
    number = nearest_target(battle, mind, figure)
    if number == NOBODY or mind.arms[number].reach:
        return False
    enemy = battle.field.figures[number]
    if melee.charge(battle, figure, enemy) or moves.stand(battle, figure):
        return True
    return moves.move(battle, figure, enemy.x, enemy.y, 1.5 * CONTACT)
