"""The strategies that choose at a glance: at random, or by weights."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import below, draw
from sim.games.ombre.bots.outlook import chance, fussy, likely
from sim.games.ombre.keys.rules import BUILDINGS, MOVES, Building, OmbreMove
from sim.games.ombre.rules.actions import act, attack, build, can_act, legal, roll_needed, sites
from sim.games.ombre.rules.board import best_rival_power, border, power
from sim.games.ombre.rules.hexes import Hexes, count, first, has, pick, prefer, rest
from sim.games.ombre.rules.state import Game, Mind, Setup

_NOTHING = -(1 << 60)

Best = tuple[int, Hexes]  # a score, and the hexes that have it


@kernel
def at_random(setup: Setup, game: Game) -> tuple[int, int]:
    """Any legal action, each as likely. It passes only when it must."""
    total = 0
    for move in range(1, MOVES):
        total += count(legal(setup, game, move))
    chosen = below(draw(game.whims), total)
    for move in range(1, MOVES):
        hexes = legal(setup, game, move)
        if chosen < count(hexes):
            return move, pick(draw(game.whims), hexes)
        chosen -= count(hexes)
    return OmbreMove.PASS, 0


@kernel
def _leaders(setup: Setup, game: Game) -> Hexes:
    """The hexes of the strongest rivals."""
    best, hexes = best_rival_power(setup, game, game.phase.me), 0
    for colour in range(setup.coalitions):
        hexes |= game.held[colour] if power(setup, game, colour) == best else 0
    return hexes


@inline_kernel
def _better(best: Best, score: int, hexes: Hexes) -> Best:
    """The higher of two scores, and the hexes that reach it. It never branches."""
    highest, tied = best
    return max(highest, score), (tied if score <= highest else 0) | (
        hexes if score >= highest else 0
    )


@inline_kernel
def _conquest_score(
    setup: Setup, game: Game, mind: Mind, hex_: int, leaders: Hexes, plain: bool
) -> int:
    worth = mind.worth[game.building[hex_]]
    if not plain:
        worth += mind.shelter * game.defence[hex_] + mind.leader * has(leaders, hex_)
    return chance(setup, roll_needed(setup, game, hex_)) * worth


@kernel
def score_of(setup: Setup, game: Game, mind: Mind, move: int, hex_: int) -> int:
    """What the weights make of one legal action, in 36ths."""
    if move == OmbreMove.CONQUER:
        leaders = _leaders(setup, game) if mind.leader else 0
        return _conquest_score(setup, game, mind, hex_, leaders, False) + 36 * mind.attack
    wishes = mind.wishes if game.turn < setup.turns else mind.last_wishes
    for rank in range(BUILDINGS - 1):
        if wishes[rank].building == move:
            return wishes[rank].score
    return 0


@inline_kernel
def _best_of(
    setup: Setup, game: Game, mind: Mind, best: Best, hexes: Hexes, leaders: Hexes, plain: bool
) -> Best:
    while hexes:
        score = _conquest_score(setup, game, mind, first(hexes), leaders, plain)
        best = _better(best, score, hexes ^ rest(hexes))
        hexes = rest(hexes)
    return best


@kernel
def _best_of_all(setup: Setup, game: Game, mind: Mind, hexes: Hexes, leaders: Hexes) -> Best:
    return _best_of(setup, game, mind, (_NOTHING, 0), hexes, leaders, False)


@inline_kernel
def _best_targets(setup: Setup, game: Game, mind: Mind, hexes: Hexes, plain: bool) -> Best:
    phase, cities = game.phase, game.holding[Building.CITY]
    outlook = mind.outlooks[phase.earlier]
    leaders = _leaders(setup, game) if not plain and mind.leader else 0
    open_ground = hexes & phase.reach & game.undefended & game.holding[Building.NONE] & ~leaders
    best = _NOTHING, 0
    for beaten in range(2):
        alike = open_ground & (phase.beaten if beaten else ~phase.beaten)
        score = outlook.open_ground[beaten]
        best = _better(best, score if alike else _NOTHING, alike)
    near = scored = phase.reach | cities
    if plain:
        scored = likely(cities, phase.reach, phase.beaten, setup.grid.ruins, game.undefended)
    best = _best_of(setup, game, mind, best, hexes & scored & ~open_ground, leaders, plain)
    if best[0] <= outlook.ceiling:
        hexes &= near if best[0] > outlook.remote_ceiling else hexes
        best = _best_of_all(setup, game, mind, hexes, leaders)
    return best[0] + 36 * mind.attack, best[1]


@kernel
def best_targets(setup: Setup, game: Game, mind: Mind, hexes: Hexes) -> Best:
    """The highest score of a conquest among `hexes`, in 36ths, and those that reach it.

    This is where a campaign spends its time, so few hexes are scored one by one. Open ground in
    reach is scored as a set, and of the rest only the likely are, unless others might do as well.
    """
    return _best_targets(setup, game, mind, hexes, False)


@kernel
def _best_shields(setup: Setup, game: Game, hexes: Hexes, exposed: Hexes, shielded: Hexes) -> Hexes:
    mine = game.held[game.phase.me]
    cities = mine & game.holding[Building.CITY]
    best = -1, 0
    while hexes:
        hex_ = first(hexes)
        covered = setup.grid.neighbours[hex_] & mine & ~shielded
        cover = count(covered) + count(covered & exposed) + 2 * count(covered & cities)
        best = _better(best, cover + 3 * has(exposed, hex_), 1 << hex_)
        hexes = rest(hexes)
    return best[1]


@inline_kernel
def best_sites(setup: Setup, game: Game, building: int, hexes: Hexes) -> Hexes:
    """A generator goes where it shields most. The rest go where they are hardest to take."""
    grid, mine = setup.grid, game.held[game.phase.me]
    exposed = mine & border(grid, game.phase.foreign)
    generators = mine & game.holding[Building.GENERATOR]
    shielded = border(grid, generators) if generators else 0
    if building == Building.GENERATOR:
        return _best_shields(setup, game, hexes, exposed, shielded)
    hexes = prefer(prefer(hexes, ~exposed), grid.ruins)
    return prefer(prefer(hexes, shielded), ~grid.minable)


@inline_kernel
def by_weights(setup: Setup, game: Game, mind: Mind, plain: bool = False) -> tuple[int, int]:
    """The legal action with the highest score, or a pass if none is above 0.

    `plain` promises that the mind is not fussy. As a constant, it leaves much less code.
    """
    lot = draw(game.whims)
    score, targets = 0, legal(setup, game, OmbreMove.CONQUER)
    if targets:
        score, targets = _best_targets(setup, game, mind, targets, plain)
    wishes = mind.wishes if game.turn < setup.turns else mind.last_wishes
    for rank in range(BUILDINGS - 1):
        building = wishes[rank].building
        hexes = sites(setup, game, building)
        if hexes and wishes[rank].score > max(score, 0):
            return building, pick(lot, best_sites(setup, game, building, hexes))
        if wishes[rank + 1].score <= max(score, 0):
            break
    if score > 0:
        return OmbreMove.CONQUER, pick(lot, targets)
    return OmbreMove.PASS, 0


@kernel
def weights_choice(setup: Setup, game: Game, mind: Mind) -> tuple[int, int]:
    """`by_weights`, for callers that need no copy of its code."""
    return by_weights(setup, game, mind)


@inline_kernel
def _play_phase(setup: Setup, game: Game, mind: Mind, plain: bool) -> None:
    while can_act(game):
        move, hex_ = by_weights(setup, game, mind, plain)
        if move == OmbreMove.CONQUER:  # it is legal, so `act` would have nothing to check
            attack(setup, game, hex_)
        elif move != OmbreMove.PASS:
            build(setup, game, move, hex_)
        else:
            act(setup, game, move, hex_)


@kernel
def play_phase(setup: Setup, game: Game, mind: Mind) -> None:
    """Spend all that the acting coalition has left, by its weights."""
    if fussy(mind):
        _play_phase(setup, game, mind, False)
    else:
        _play_phase(setup, game, mind, True)
