"""The spots that a player's eye goes to: in cover, behind a wall, at a window, out of reach."""

from sim.core.kernels import singles
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective import routes
from sim.games.warzone.bots.objective.mind import MAX_SPOTS, Mind
from sim.games.warzone.bots.objective.ranking import take_first
from sim.games.warzone.bots.objective.scenery import SOFTER, walks_to_shelter
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.figures import present
from sim.tabletop import crowd, ground
from sim.tabletop.geometry import bearing, heading, length, within
from sim.tabletop.rects import Rect, contains, nearest_point
from sim.tabletop.spots import OUT_OF_CONTACT
from sim.tabletop.table import Piece

_BESIDE = 0.6  # from a wall to the centre of a base that leans on it
_ABREAST, _SPACED = 1.05, 1.6
UNDER_A_BLAST = 1.5  # from the target of the small template
_PIECES, _PIECES_IF_CAREFUL = 1, 6


@inline_kernel
def begin(mind: Mind, reach: float, hasty: bool = False) -> None:
    mind.spots.count, mind.spots.reach, mind.spots.hasty = 0, reach, hasty


@kernel
def beside(battle: Battle, figure: Figure, x: float, y: float, radius: float) -> int:
    """How many other bases are that near to a spot."""
    itself = present(figure) and within(x - figure.x, y - figure.y, radius - 1e-3)
    return crowd.neighbours(battle.field.crowd, x, y, radius) - itself


@kernel
def add(
    battle: Battle, mind: Mind, figure: Figure, x: float, y: float, dx: float, dy: float
) -> None:
    """That spot or, if it is taken, the next free one along (dx, dy) on either side.

    In a hasty list, only one more is tried, and only other bases are looked out for.
    """
    spots = mind.spots
    if (
        not within(x - figure.x, y - figure.y, spots.reach + 2 * _ABREAST)
        or spots.count == MAX_SPOTS
    ):
        return
    for place in range(2 if spots.hasty else 5):
        shift = _ABREAST * ((place + 1) // 2) * (1 if place & 1 else -1)
        at_x, at_y = x + dx * shift, y + dy * shift
        near = within(at_x - figure.x, at_y - figure.y, spots.reach)
        if not (near and contains(battle.field.table.bounds, at_x, at_y)):
            continue
        if spots.hasty:
            free = not beside(battle, figure, at_x, at_y, 0.999)
        else:
            free = footing.can_stand(battle.field, figure, at_x, at_y, OUT_OF_CONTACT)
        if free:
            spots.places[spots.count].x, spots.places[spots.count].y = at_x, at_y
            spots.count += 1
            return


@kernel
def with_room(
    battle: Battle, figure: Figure, x: float, y: float, dx: float, dy: float
) -> tuple[float, float]:
    """That spot, or one to either side along (dx, dy) if only that is clear of others' blasts."""
    for shift in (0.0, _SPACED, -_SPACED):
        at_x, at_y = x + dx * shift, y + dy * shift
        if not beside(battle, figure, at_x, at_y, UNDER_A_BLAST):
            return at_x, at_y
    return x, y


@kernel
def behind(
    rect: Rect, x: float, y: float, from_x: float, from_y: float
) -> tuple[float, float, bool]:
    """Against the face that is turned from the enemy, level with (x, y); and if it runs along x."""
    across, up = from_x - rect.x, from_y - rect.y
    along_x = (abs(up) - rect.half_depth) * rect.half_width >= (
        abs(across) - rect.half_width
    ) * rect.half_depth
    x, y = nearest_point(rect, x, y, -_BESIDE)
    if along_x:
        return x, rect.y + (rect.half_depth + _BESIDE) * (1 if up < 0 else -1), True
    return rect.x + (rect.half_width + _BESIDE) * (1 if across < 0 else -1), y, False


@kernel
def at_piece(
    battle: Battle, mind: Mind, figure: Figure, piece: Piece, x: float, y: float, careful: bool
) -> None:
    """The places that one piece offers to a figure that would like to be near (x, y)."""
    rect, lookouts = piece.rect, mind.foes.lookouts
    from_x, from_y = lookouts.xs[mind.foes.nearest], lookouts.ys[mind.foes.nearest]
    dx, dy = heading(from_x - x, from_y - y)
    thin = min(rect.half_width, rect.half_depth) <= _BESIDE
    if piece.traits & ground.ROOFED:
        near_x, near_y = nearest_point(rect, x + 3 * dx, y + 3 * dy, -2 * _BESIDE)
        add(battle, mind, figure, near_x, near_y, dy, -dx)
    if piece.traits & ground.WALLED:  # a window, from within
        near_x, near_y, along_x = behind(rect, rect.x, rect.y, from_x, from_y)
        add(battle, mind, figure, near_x, near_y, 1.0 * along_x, 1.0 - along_x)
    elif thin or piece.traits & (ground.SOLID | ground.ROOFED):
        near_x, near_y, along_x = behind(rect, x, y, from_x, from_y)
        add(battle, mind, figure, near_x, near_y, 1.0 * along_x, 1.0 - along_x)
        if careful and not piece.traits & ground.HURDLE:  # the deepest of its shadow
            near_x, near_y, along_x = behind(rect, rect.x, rect.y, from_x, from_y)
            add(battle, mind, figure, near_x, near_y, 1.0 * along_x, 1.0 - along_x)
    else:
        near_x, near_y = nearest_point(rect, x, y, -0.15)
        if length(near_x - figure.x, near_y - figure.y) > 0.2:
            add(battle, mind, figure, near_x, near_y, dy, -dx)
        # One sees only so far through a wood: its front is for firing, and its back for hiding.
        step = battle.field.laws.combat.sight_depth * (-1 if mind.task.ahead else 0.95)
        far_x, far_y = nearest_point(rect, near_x + dx * step, near_y + dy * step, -0.15)
        if length(far_x - near_x, far_y - near_y) > 1:
            add(battle, mind, figure, far_x, far_y, dy, -dx)


@kernel
def nearest_pieces(mind: Mind, x: float, y: float, reach: float, most: int) -> int:
    """Put in `mind.pieces` those that give shelter nearest to a point, and count them."""
    scenery = mind.scenery
    for first in range(0, scenery.shelters.count, singles.WIDTH):
        singles.store(mind.ranks, first, walks_to_shelter(scenery, first, x, y))
    for count in range(most):
        slot = take_first(mind, 0, scenery.shelters.count, reach + SOFTER)
        if slot == NOBODY:
            return count
        mind.pieces[count] = scenery.pieces[slot]
    return most


@inline_kernel
def _in_direction(
    battle: Battle, mind: Mind, figure: Figure, dx: float, dy: float, pas: float
) -> None:
    x, y = nearest_point(battle.field.table.bounds, figure.x + dx * pas, figure.y + dy * pas, -0.05)
    if mind.task.fenced:
        x, y = nearest_point(mind.task.fence, x, y, -0.05)
    add(battle, mind, figure, x, y, dy * 0.7, -dx * 0.7)


@kernel
def suggest(battle: Battle, mind: Mind, figure: Figure, end_x: float, end_y: float) -> None:
    """Fill in `mind.spots`, for a figure whose way leads to (end_x, end_y) this turn."""
    field, task, foes = battle.field, mind.task, mind.foes
    begin(mind, figure.move * (figure.actions + 1 - figure.down) + 0.05, not task.careful)
    if foes.nearest == NOBODY:
        return
    doctrine, most = mind.stances[figure.side].doctrine, figure.actions + 1 - figure.down
    stride = routes.stride_on(field, figure, figure.ground)
    if mind.here.safety < 2 + task.ahead and not figure.altitude:
        # Cover is looked for where it would be with an action in hand.
        x, y = (figure.x + 2 * end_x) / 3, (figure.y + 2 * end_y) / 3
        reach = figure.move * min(most, doctrine.cover_moves + task.careful)
        count = _PIECES_IF_CAREFUL if task.careful else _PIECES
        for index in range(nearest_pieces(mind, x, y, reach, count * (reach > 0))):
            piece = field.table.pieces[mind.pieces[index]]
            at_piece(battle, mind, figure, piece, x, y, task.careful)

    x, y = foes.lookouts.xs[foes.nearest] - figure.x, foes.lookouts.ys[foes.nearest] - figure.y
    dx, dy = heading(x, y)
    if not task.pull:  # a step nearer may find a better range
        _in_direction(battle, mind, figure, dx, dy, stride)
    if task.careful:
        for steps in range(1, most + 1):
            for turn in range(0 if steps > 1 or task.pull else 1, 8):
                cosine, sine = bearing(45 * turn)
                way_x, way_y = dx * cosine - dy * sine, dx * sine + dy * cosine
                if steps in (1, most) or turn % 4 == 0:
                    _in_direction(battle, mind, figure, way_x, way_y, stride * steps)
    elif mind.here.prone > mind.here.upright or task.ahead:  # it is about to be charged
        _in_direction(battle, mind, figure, -dx, -dy, stride)
        _in_direction(battle, mind, figure, -dx, -dy, stride * max(most - 1, 2))
    elif mind.shot.target == NOBODY and mind.here.safety < 1:  # or a step aside, a line of fire
        way = 1 if (figure.number + field.turn) & 1 else -1
        _in_direction(battle, mind, figure, way * dy, -way * dx, stride)
        _in_direction(battle, mind, figure, -way * dy, way * dx, stride)
