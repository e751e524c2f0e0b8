"""Weighing a whole activation: where to end it, in what posture, and when to shoot on the way."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.intrinsics import clear, copy
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective import routes, spots, targets
from sim.games.warzone.bots.objective.groups import is_near
from sim.games.warzone.bots.objective.knowledge import turns_left
from sim.games.warzone.bots.objective.mind import NEVER, Mind, Prospect, Task
from sim.games.warzone.bots.objective.survey import nearest_target
from sim.games.warzone.bots.objective.threat import appraise, hoped_for, risk, volley
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.battle.state import DEFENDER, Battle
from sim.games.warzone.rules.battle.troops import beyond_command, command_distance
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import able, apart, members
from sim.tabletop import ground
from sim.tabletop.geometry import bearing, crosses_circle, heading, length, within
from sim.tabletop.rects import contains, distance_to
from sim.tabletop.spots import OUT_OF_CONTACT
from sim.tabletop.table import NO_PIECE, any_at

_STRAYING = 0.25  # of its cost, for each figure left out of command
_MINED = 0.2  # the chance of being lost, for one who stops by a mine
_GLIMPSED = 0.2  # of the fire on a spot, for one who steps onto it and back
_IN_MELEE = 0.6  # of the harm on a spot, for one who may still be too close to be shot at
_UNSEEN = 0.3  # of the danger of standing in a crowd, where no enemy would see it yet
_LOOKS_AHEAD = 5.0  # pas beyond this turn's walk
_A_GROUP = 7.0  # pas that an enemy may be nearer than the one who stands for its group
_LIES_FOR = 3  # more turns, that one who lies down to shoot expects to stay
_LANE = 2.0  # pas to either side of a relay
_POOR_BLOW = 0.3  # of a shot
_NO_USE = -NEVER * NEVER
_LEFT_BEHIND = 0.3  # a squadmate can still walk after its leader


@inline_kernel
def _standing_there(
    battle: Battle, mind: Mind, figure: Figure, there: Prospect, wounds: float
) -> float:
    """The worth of ending the activation on a spot."""
    task, left = mind.task, turns_left(battle)
    value = -task.life * risk(mind, figure, wounds)
    if task.ahead and there.safety <= left:  # it will have to move again, and the later the better
        value -= task.life * 0.1 / (1 + max(there.safety, 0.0))
    if left:
        patience = mind.stances[figure.side].doctrine.patience
        value += task.zeal * patience * volley(there, armed.actions_of(battle.field, figure))
    return value


@kernel
def _offer(
    battle: Battle,
    mind: Mind,
    figure: Figure,
    x: float,
    y: float,
    steps: int,
    crawls: bool,
    bonus: float,
) -> None:
    """Keep the better posture at the spot of `mind.there`, if it beats the best so far."""
    task, intent, here, there = mind.task, mind.intent, mind.here, mind.there
    fidget = task.fidget
    rises = figure.down and steps > 0 and not crawls
    lies_down = not (figure.altitude or figure.vehicle or (task.ready and not figure.down))
    for lies in (False, True):
        changes = rises + (lies != (figure.down and not rises))
        left = figure.actions + 1 - steps - changes
        if left < 0 or (lies and not lies_down) or (crawls and not lies):
            continue
        # One in a hurry keeps what is left for where it is going.
        first, last = volley(here, left) * (not (task.pressing and steps)), volley(there, left)
        value = bonus + task.zeal * max(first, last) - fidget * (steps + changes)
        value += _standing_there(
            battle, mind, figure, there, there.prone if lies else there.upright
        )
        bound = task.pull > 0 and not within(task.x - x, task.y - y, task.stop + 0.1)
        if lies and bound:  # it will have to get up
            value -= task.pull * figure.move * (turns_left(battle) > 0)
        elif lies and task.careful:  # one action buys shelter for several turns
            saved = risk(mind, figure, there.upright) - risk(mind, figure, there.prone)
            value += task.life * saved * min(turns_left(battle), _LIES_FOR) * (there.shot > 0)
        if value > intent.value:
            intent.value, intent.x, intent.y, intent.stop, intent.moves = value, x, y, 0.0, steps
            intent.shots_first, intent.crawls, intent.lies = left * (first > last), crawls, lies
            intent.victim, intent.returns = NOBODY, False
    left = figure.actions - 1
    if steps == 1 and left > 0 and not figure.down and there.shot > here.shot:
        glimpse = task.life * risk(mind, figure, _GLIMPSED * there.upright)
        again = 1 + mind.stances[figure.side].doctrine.patience * (turns_left(battle) > 0)
        value = task.zeal * volley(there, left) * again - glimpse - 2 * fidget
        value += _standing_there(battle, mind, figure, here, here.upright)
        if value > intent.value and not beyond_command(battle, figure, figure.x, figure.y):
            intent.value, intent.x, intent.y, intent.stop, intent.moves = value, x, y, 0.0, 1
            intent.shots_first, intent.crawls, intent.lies = 0, False, False
            intent.victim, intent.returns = NOBODY, True


@kernel
def _out_of_command(battle: Battle, mind: Mind, figure: Figure, x: float, y: float) -> float:
    """How many would have to walk, and not fight, if the figure went there."""
    field = battle.field
    if battle.commander != figure.number:
        if mind.task.alone or not beyond_command(battle, figure, x, y):
            return 0.0
        chief = field.figures[battle.commander]
        return 1 + length(chief.x - x, chief.y - y) / figure.move
    # On the march, they all follow their leader anyway.
    if mind.task.pull or (battle.terms.steadfast and figure.side == DEFENDER):
        return 0.0
    count, reach = 0.0, command_distance(battle, field.laws.combat.command)
    for mate in members(field, field.units[figure.unit]):
        if able(mate) and not mate.undead and mate.number != figure.number:
            count += not within(mate.x - x, mate.y - y, reach)
    return count * _LEFT_BEHIND


@inline_kernel
def _keeps_in(task: Task, figure: Figure, x: float, y: float) -> bool:
    """One who is outside its fence may go farther out only on its way somewhere."""
    now = distance_to(task.fence, figure.x, figure.y)
    return distance_to(task.fence, x, y) <= now or (now > 0 and task.pull > 0)


@inline_kernel
def _crowding(battle: Battle, mind: Mind, figure: Figure, x: float, y: float) -> float:
    """What the spot of `mind.there` loses in a relay's way, or under the enemy's templates."""
    stance, cost = mind.stances[figure.side], 0.0
    if stance.relays and not mind.task.pressing:
        start, end = stance.way_in, stance.way_out
        on_it = crosses_circle(end.x - start.x, end.y - start.y, x - start.x, y - start.y, _LANE)
        cost = on_it * (
            _STRAYING * battle.kits[figure.number].cost
            + mind.task.pull * armed.speed_of(battle.field, figure)
        )
    if not mind.foes.blasts or mind.there.safety > 1:
        return cost
    others = spots.beside(battle, figure, x, y, spots.UNDER_A_BLAST)
    return cost + others * mind.foes.blasts * mind.task.life * (
        1.0 if mind.there.wounds else _UNSEEN
    )


@kernel
def _look_at(
    battle: Battle, mind: Mind, figure: Figure, x: float, y: float, steps: int, progress: float
) -> float:
    """Fill in `mind.there`, and give what the spot is worth besides. `_NO_USE` if it cannot win."""
    field, task = battle.field, mind.task
    if task.fenced and not _keeps_in(task, figure, x, y):
        return _NO_USE
    strays = _out_of_command(battle, mind, figure, x, y)
    silenced = strays > 0 and battle.commander != figure.number
    cost, left = battle.kits[figure.number].cost, figure.actions + 1 - steps
    bonus = task.pull * min(progress, task.enough)
    bonus -= strays * (_STRAYING * cost + task.pull * figure.move)
    fire = left + mind.stances[figure.side].doctrine.patience * figure.full_actions
    if bonus - task.fidget * steps + task.zeal * fire * mind.best_shot < mind.intent.value:
        return _NO_USE  # even with no danger at all, and the best shot that it could hope for
    appraise(battle, mind, figure, x, y, task.ahead, mind.there)
    if silenced:
        mind.there.shot = mind.there.aimed = 0.0
    if field.mine_count and any_at(field.table, ground.SHUNNED, x, y, 0.0):
        bonus -= _MINED * task.life
    return bonus - _crowding(battle, mind, figure, x, y)


@kernel
def _offer_walk(
    battle: Battle, mind: Mind, figure: Figure, x: float, y: float, steps: int, bonus: float
) -> None:
    _offer(battle, mind, figure, x, y, steps, False, bonus)
    if figure.down:
        stride = mind.stride * battle.field.laws.combat.crawl_share
        crawl = routes.whole_moves(length(x - figure.x, y - figure.y), stride)
        if crawl <= steps + 1:
            _offer(battle, mind, figure, x, y, max(crawl, steps), True, bonus)


@kernel
def _moves_to(battle: Battle, mind: Mind, figure: Figure, x: float, y: float, most: int) -> int:
    field = battle.field
    if mind.spots.hasty and not footing.can_stand(field, figure, x, y, OUT_OF_CONTACT):
        return most + 1
    piece, _ = footing.obstacle(field, figure, figure.x, figure.y, x, y)
    if piece == NO_PIECE and within(x - figure.x, y - figure.y, mind.stride):
        return 1
    hurdle = piece != NO_PIECE and field.table.pieces[piece].traits & ground.HURDLE > 0
    far = 0.0 if piece == NO_PIECE or hurdle else figure.move * most
    if routes.plot(field, mind.route, figure, x, y, far) > figure.move * most:
        return most + 1
    return routes.moves_along(field, mind.route, figure, 0.0) + hurdle


@kernel
def _weigh_detour(
    battle: Battle, mind: Mind, figure: Figure, x: float, y: float, end_x: float, end_y: float
) -> None:
    """A spot off its route, which leads to (end_x, end_y) this turn.

    The way there is only worked out if the spot would win with nothing to slow the figure.
    """
    pas, most = length(x - figure.x, y - figure.y), figure.actions + 1 - figure.down
    fewest = 1 + routes.whole_moves(pas - mind.stride, figure.move)
    if pas <= 0.2 or fewest > most:
        return
    progress = length(end_x - figure.x, end_y - figure.y) - length(end_x - x, end_y - y)
    bonus = _look_at(battle, mind, figure, x, y, fewest, progress * _travelling(mind, figure, x, y))
    if bonus == _NO_USE:
        return
    copy(mind.former, mind.intent)
    _offer_walk(battle, mind, figure, x, y, fewest, bonus)
    if mind.intent.value > mind.former.value:
        steps = _moves_to(battle, mind, figure, x, y, most)
        if steps != fewest:
            copy(mind.intent, mind.former)
            if steps <= most:
                _offer_walk(battle, mind, figure, x, y, steps, bonus)


@inline_kernel
def _travelling(mind: Mind, figure: Figure, x: float, y: float) -> bool:
    task = mind.task
    there = within(task.x - figure.x, task.y - figure.y, task.stop)
    return not (there and within(task.x - x, task.y - y, task.stop))


@kernel
def _weigh_route(battle: Battle, mind: Mind, figure: Figure) -> tuple[float, float]:
    """Each place where it could stop on its way. It gives the last."""
    field, task, most = battle.field, mind.task, figure.actions + 1 - figure.down
    x, y, walked = figure.x, figure.y, 0.0
    if not task.pull or within(task.x - x, task.y - y, task.stop + 0.05):
        return x, y
    # With no hurry, it needs no way round what is still far off, and keeps its distance.
    strolls = not (task.pressing or task.careful or battle.gate_count or task.enough < NEVER)
    dx, dy = heading(task.x - x, task.y - y)
    far = figure.move * most
    sight = min(far + _LOOKS_AHEAD, length(task.x - x, task.y - y))
    clear_ = strolls and routes.is_open(field, figure, x + dx * sight, y + dy * sight)
    whole = routes.plot(field, mind.route, figure, task.x, task.y, far * (not clear_)) - task.stop
    for steps in range(1, most + 1):
        walked = min(
            walked + routes.stride_at(field, figure, x, y) if steps > 1 else mind.stride, whole
        )
        x, y = routes.along(mind.route, walked)
        before, at_x, at_y = mind.intent.value, x, y
        if strolls and mind.foes.blasts and walked < whole:
            at_x, at_y = spots.with_room(battle, figure, x, y, dy, -dx)
        bonus = _look_at(battle, mind, figure, at_x, at_y, steps, walked)
        if bonus != _NO_USE:
            _offer_walk(battle, mind, figure, at_x, at_y, steps, bonus)
        heads_on = not strolls or walked == whole
        if mind.intent.value > before and heads_on and not mind.intent.returns:
            # It heads for the goal itself, so that a crowd or a wall costs it no more than it must.
            mind.intent.x, mind.intent.y, mind.intent.stop = task.x, task.y, task.stop
        if walked == whole:
            break
    return x, y


@kernel
def _weigh_firm_ground(
    battle: Battle, mind: Mind, figure: Figure, end_x: float, end_y: float
) -> None:
    """In a hurry, with rough ground ahead: a way to one side may get it farther."""
    task, far = mind.task, figure.move * (figure.actions + 1 - figure.down) - 0.05
    hurries = task.pressing or mind.stances[figure.side].contest > 0.5
    slowed = within(end_x - figure.x, end_y - figure.y, 0.85 * far) and task.pull > 0
    if not (hurries and slowed) or within(task.x - figure.x, task.y - figure.y, task.stop + far):
        return
    dx, dy = heading(task.x - figure.x, task.y - figure.y)
    for degrees in (25, 335):
        cosine, sine = bearing(degrees)
        x, y = (
            figure.x + (dx * cosine - dy * sine) * far,
            figure.y + (dx * sine + dy * cosine) * far,
        )
        if contains(battle.field.table.bounds, x, y):
            _weigh_detour(battle, mind, figure, x, y, task.x, task.y)


@kernel
def _weigh_charge(battle: Battle, mind: Mind, figure: Figure, end_x: float, end_y: float) -> None:
    field, task, intent = battle.field, mind.task, mind.intent
    most = figure.actions + 1 - figure.down
    if not (task.careful or is_near(mind.foes, figure, figure.move * most + _A_GROUP)):
        return
    number = nearest_target(battle, mind, figure)
    if number == NOBODY or apart(figure, field.figures[number]) > figure.move * most + CONTACT:
        return
    enemy = field.figures[number]
    dx, dy = heading(figure.x - enemy.x, figure.y - enemy.y)
    x, y = enemy.x + dx * CONTACT, enemy.y + dy * CONTACT
    routes.plot(field, mind.route, figure, enemy.x, enemy.y, figure.move * most)
    steps = max(routes.moves_along(field, mind.route, figure, CONTACT), 1)
    barred = (enemy.altitude > 0) != (figure.altitude > 0)
    barred |= task.fenced and not contains(task.fence, x, y)
    if steps > most or barred or (steps > 1 and beyond_command(battle, figure, x, y)):
        return
    blow = targets.blow_worth(battle, mind, figure, enemy, True)
    blow *= mind.stances[figure.side].doctrine.charge
    if blow * (most - steps + 1) < 0.5 * volley(mind.here, most) or not blow:
        return
    if blow < _POOR_BLOW * mind.best_shot:  # and nobody could shoot into the melee
        return
    appraise(battle, mind, figure, x, y, task.ahead, mind.there)
    mind.there.shot, mind.there.aimed = blow * 0.8, 0.0
    value = task.zeal * blow * (most - steps + 1)
    value += _standing_there(battle, mind, figure, mind.there, _IN_MELEE * mind.there.upright)
    progress = length(end_x - figure.x, end_y - figure.y) - length(end_x - x, end_y - y)
    value += task.pull * min(progress, task.enough) * _travelling(mind, figure, x, y)
    if value > intent.value:
        intent.value, intent.x, intent.y, intent.stop = value, enemy.x, enemy.y, 2 * CONTACT
        intent.moves, intent.shots_first, intent.victim = most, 0, number
        intent.crawls = intent.lies = intent.returns = False


@inline_kernel
def stay(mind: Mind, figure: Figure) -> None:
    intent = mind.intent
    clear(intent)
    intent.victim, intent.lies, intent.from_x, intent.from_y = (
        NOBODY,
        figure.down,
        figure.x,
        figure.y,
    )


@part_kernel
def weigh(battle: Battle, mind: Mind, figure: Figure) -> None:
    """Fill in `mind.intent`, for `mind.task`."""
    field, task, here = battle.field, mind.task, mind.here
    stay(mind, figure)
    mind.spots.hasty = False
    mind.intent.value, mind.stride = _NO_USE, routes.stride_on(field, figure, figure.ground)
    appraise(battle, mind, figure, figure.x, figure.y, task.ahead, here)
    leads = battle.commander == figure.number
    strays = 0.0 if leads else _out_of_command(battle, mind, figure, figure.x, figure.y)
    if strays or mind.shot.target == NOBODY:
        here.shot = here.aimed = 0.0
    elif here.shot < 0.7 * mind.shot.value:  # it has a better target than its group's first figure
        here.shot = here.aimed = mind.shot.value
    mind.best_shot = max(here.shot, hoped_for(battle, mind, figure))
    copy(mind.there, here)
    penalty = strays * (_STRAYING * battle.kits[figure.number].cost + task.pull * figure.move)
    penalty += _crowding(battle, mind, figure, figure.x, figure.y)
    _offer(battle, mind, figure, figure.x, figure.y, 0, False, -penalty)
    if task.rooted and within(task.x - figure.x, task.y - figure.y, task.stop + 0.05):
        return

    end_x, end_y = _weigh_route(battle, mind, figure)
    if strays and not task.pull:
        chief = field.figures[battle.commander]
        dx, dy = heading(chief.x - figure.x, chief.y - figure.y)
        pas = apart(figure, chief) - 0.6 * command_distance(battle, field.laws.combat.command)
        pas = min(pas, mind.stride * (figure.actions + 1 - figure.down))
        end_x, end_y = figure.x + dx * pas, figure.y + dy * pas
        _weigh_detour(battle, mind, figure, end_x, end_y, end_x, end_y)
    if task.rooted:
        return
    _weigh_firm_ground(battle, mind, figure, end_x, end_y)
    if task.pressing and not task.careful:
        return
    spots.suggest(battle, mind, figure, end_x, end_y)
    for number in range(mind.spots.count):
        spot = mind.spots.places[number]
        _weigh_detour(battle, mind, figure, spot.x, spot.y, end_x, end_y)
    if field.units[figure.unit].morale == Morale.STEADY and not strays:
        _weigh_charge(battle, mind, figure, end_x, end_y)
