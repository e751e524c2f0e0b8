"""`screen`: stand in the enemy's way, in a gap or in a ring."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.arms import pace_of, pierce, speed_of
from sim.games.warzone.bots.objective.forecast import play_out
from sim.games.warzone.bots.objective.knowledge import in_play, is_precious, turns_left
from sim.games.warzone.bots.objective.mind import MELEE, NEVER, Mind, Plan, Role
from sim.games.warzone.bots.objective.roles.reach import press
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.figures import present
from sim.tabletop import cordon
from sim.tabletop.cordon import Post
from sim.tabletop.geometry import length
from sim.tabletop.rects import Rect, distance_to, nearest_point

_ON_IT = 0.1  # pas from a post
_SOFT = 12.0  # pas that it is worth walking to post one who is never wounded, for one who always is
_STOPPED = 0.1  # of the enemy: if fire leaves less, there is no need to stand in its way


@inline_kernel
def _available(battle: Battle, mind: Mind, figure: Figure) -> bool:
    role = mind.orders[figure.unit].role
    spared = role <= Role.FLANK or role in (Role.HOLD, Role.SCREEN, Role.REARGUARD)
    drops_out = role in (Role.RUSH, Role.ESCORT) and figure.number != mind.stocks[figure.unit].chief
    spared |= drops_out and battle.kits[figure.number].cost <= mind.spare
    precious = is_precious(battle, figure) or mind.orders[figure.unit].keeper
    fit = (
        in_play(battle, figure) and not figure.altitude and mind.stocks[figure.unit].chief != NOBODY
    )
    return fit and spared and not precious and not mind.posts[figure.number].given


@inline_kernel
def walk_to(mind: Mind, figure: Figure, x: float, y: float) -> float:
    if present(figure):
        return length(figure.x - x, figure.y - y)
    return length(mind.stocks[figure.unit].x - x, mind.stocks[figure.unit].y - y)


@kernel
def _best_for(battle: Battle, mind: Mind, side: int, post: Post) -> tuple[int, float]:
    """The nearest figure, but for one that is tougher or cheaper; and the turns that it needs."""
    field, found, least, turns = battle.field, NOBODY, NEVER, NEVER
    enemy = given.nearest_enemy_unit(battle, mind, side, post.x, post.y)
    damage = int(mind.arms[mind.stocks[enemy].chief].damages[MELEE]) if enemy != NOBODY else 0
    for figure in troops(battle, battle.sides[side]):
        if _available(battle, mind, figure):
            walk = walk_to(mind, figure, post.x, post.y)
            cost = walk * 3 / pace_of(field, figure) + 0.1 * mind.arms[figure.number].reach
            cost += _SOFT * pierce(field, figure.armour, damage) / figure.wounds - 6 * (walk < 0.5)
            cost += _SOFT * (mind.orders[figure.unit].role in (Role.RUSH, Role.ESCORT))
            if cost < least:
                found, least, turns = figure.number, cost, walk / speed_of(field, figure)
    return found, turns


@kernel
def man_posts(battle: Battle, mind: Mind, side: int, role: int) -> None:
    """Those of `mind.cordon`: first any that is held already, and then the hardest to reach."""
    posts = mind.cordon
    for number in range(posts.count):
        turns = _best_for(battle, mind, side, posts.posts[number])[1]
        mind.ranks[number] = NEVER if turns < 0.05 else turns
    for _ in range(posts.count):
        hardest = 0
        for number in range(posts.count):
            hardest = number if mind.ranks[number] > mind.ranks[hardest] else hardest
        post, mind.ranks[hardest] = posts.posts[hardest], -1.0
        number = _best_for(battle, mind, side, post)[0]
        if number != NOBODY:
            give_post(battle, mind, battle.field.figures[number], post.x, post.y, role)


@kernel
def give_post(battle: Battle, mind: Mind, figure: Figure, x: float, y: float, role: int) -> None:
    """Its unit keeps near, so that it stays in command."""
    post, orders = mind.posts[figure.number], mind.orders[figure.unit]
    post.x, post.y, post.given = x, y, True
    if role == Role.REARGUARD and orders.role in (Role.RUSH, Role.ESCORT):  # its unit runs on
        post.detached, mind.spare = True, mind.spare - battle.kits[figure.number].cost
        return
    if orders.role != role:
        given.send(orders, role, given.around(mind, x, y, 3.0), 0, False)
        orders.fenced, orders.shy = True, False
    if walk_to(mind, figure, x, y) > _ON_IT:
        orders.urgency = min(orders.urgency, 1.5 * given.FIRST)


@kernel
def _count_available(battle: Battle, mind: Mind, side: int) -> int:
    """It leaves in `mind.race` the place and speed of those who could meet the enemy first."""
    race, count = mind.race, 0
    x = y = speeds = weights = 0.0
    for figure in troops(battle, battle.sides[side]):
        if _available(battle, mind, figure):
            stock, speed = mind.stocks[figure.unit], speed_of(battle.field, figure)
            at_x, at_y = (figure.x, figure.y) if present(figure) else (stock.x, stock.y)
            weight = (speed / (1 + length(at_x - race.enemy.x, at_y - race.enemy.y))) ** 2
            x, y, speeds = x + weight * at_x, y + weight * at_y, speeds + weight * speed
            count, weights = count + 1, weights + weight
    if count:
        race.guards.x, race.guards.y, race.head_start = x / weights, y / weights, speeds / weights
    return count


@kernel
def block_gaps(battle: Battle, mind: Mind, side: int, x: float, y: float, role: int) -> bool:
    """Shut the enemy out from (x, y), if the terrain allows it and there is time."""
    race, enemy = mind.race, given.nearest_enemy_unit(battle, mind, side, x, y)
    if enemy == NOBODY:
        return False
    race.enemy.x, race.enemy.y = mind.stocks[enemy].x, mind.stocks[enemy].y
    race.most = min(_count_available(battle, mind, side), 8)
    if not race.most:
        return False
    race.place.x, race.place.y = nearest_point(battle.field.table.bounds, x, y, -0.3)
    race.guards_speed = race.head_start / mind.stocks[enemy].speed
    if not cordon.across_gaps(mind.cordon, battle.field.table, race):
        return False
    man_posts(battle, mind, side, role)
    return True


@kernel
def ring(battle: Battle, mind: Mind, side: int, place: Rect, offset: float, turns: float) -> bool:
    """Stand all round a place, if enough can be there within so many turns."""
    count, field = 0, battle.field
    for figure in troops(battle, battle.sides[side]):
        stock = mind.stocks[figure.unit]
        x, y = (figure.x, figure.y) if present(figure) else (stock.x, stock.y)
        in_time = distance_to(place, x, y) - offset <= turns * speed_of(field, figure)
        count += in_time and _available(battle, mind, figure)
    if not cordon.in_a_ring(mind.cordon, field.table, place, offset, count):
        return False
    man_posts(battle, mind, side, Role.SCREEN)
    return True


@kernel
def deny(battle: Battle, mind: Mind, side: int, place: Rect, offset: float) -> bool:
    """Keep the enemy off a place that it needs, unless fire alone will do that."""
    stance = mind.stances[side]
    enemy = given.nearest_enemy_unit(battle, mind, side, place.x, place.y)
    if enemy == NOBODY or stance.asked not in (Plan.OWN, Plan.BLOCK):
        return False
    stock = mind.stocks[enemy]
    turns = distance_to(place, stock.x, stock.y) / stock.speed
    if turns > turns_left(battle) + 1.5:
        return False
    if stance.asked == Plan.OWN:
        left = play_out(battle, mind, side, NEVER, 0, int(turns) + 1)[1]
        # Standing still in front of guns only pays for those whom guns hardly hurt.
        exposed = mind.enemy.harm_in_the_open[1] * min(turns_left(battle), 3) > mind.own.wounds
        if left < _STOPPED or exposed:
            return False
    x, y = nearest_point(place, stock.x, stock.y)
    x, y = (place.x, place.y) if offset > 0.5 else (x, y)
    done = block_gaps(battle, mind, side, x, y, Role.SCREEN)
    done = done or ring(battle, mind, side, place, offset, turns + 1)
    stance.plan = Plan.BLOCK if done else stance.plan
    return done


@inline_kernel
def set_task(battle: Battle, mind: Mind, figure: Figure) -> None:
    """For a figure that has a post, whatever its unit's role."""
    post = mind.posts[figure.number]
    press(battle, mind, figure, post.x, post.y, 0.0)
    mind.task.rooted, mind.task.fenced, mind.task.alone = True, False, post.detached
    mind.task.ready = post.detached or mind.orders[figure.unit].role == Role.RELAY
