"""The strategies that choose at a glance: at random, or by weights."""

from sim.core.dice import below, draw
from sim.core.kernel import inline_kernel, kernel
from sim.ombre.actions import act, can_act, legal, roll_needed, strain_now
from sim.ombre.board import best_rival_power, border, power
from sim.ombre.conquest_roll import approach, needed
from sim.ombre.hexes import Hexes, count, first, has, pick, prefer, rest
from sim.ombre.rules import BUILDINGS, COALITIONS, MOVES, Building, OmbreMove
from sim.ombre.state import NEEDS, POINT, Game, Mind, Setup

_NOTHING = -(1 << 60)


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


@inline_kernel
def chance(setup: Setup, need: int) -> int:
    """In 36ths."""
    return setup.odds[(need + NEEDS // 2) & (NEEDS - 1)]


@kernel
def _leaders(setup: Setup, game: Game) -> Hexes:
    """The hexes of the strongest rivals."""
    best, hexes = best_rival_power(setup, game, game.phase.me), 0
    for colour in range(COALITIONS):
        hexes |= game.held[colour] if power(setup, game, colour) == best else 0
    return hexes


@inline_kernel
def _better(best: int, tied: Hexes, score: int, hexes: Hexes) -> tuple[int, Hexes]:
    """The higher of two scores, and the hexes that reach it. It never branches."""
    return max(best, score), (tied if score <= best else 0) | (hexes if score >= best else 0)


@inline_kernel
def _best_of(
    setup: Setup, game: Game, mind: Mind, hexes: Hexes, leaders: Hexes, fussy: bool
) -> tuple[int, Hexes]:
    best, tied, strained = _NOTHING, 0, strain_now(setup, game)
    while hexes:
        hex_ = first(hexes)
        worth = mind.worth[game.building[hex_]]
        if fussy:
            worth += mind.shelter * game.defence[hex_] + mind.leader * has(leaders, hex_)
        score = chance(setup, roll_needed(setup, game, hex_, strained)) * worth
        best, tied = _better(best, tied, score, 1 << hex_)
        hexes = rest(hexes)
    return best, tied


@kernel
def _best_of_all(
    setup: Setup, game: Game, mind: Mind, hexes: Hexes, leaders: Hexes
) -> tuple[int, Hexes]:
    return _best_of(setup, game, mind, hexes, leaders, True)


@inline_kernel
def best_targets(setup: Setup, game: Game, mind: Mind, hexes: Hexes) -> tuple[int, Hexes]:
    """The highest score of a conquest among `hexes`, in 36ths, and those that reach it.

    This is where a campaign spends its time, so few hexes are scored one by one. Open ground in
    reach is scored as a set, and out of reach only cities are, unless others might do as well.
    """
    rules, phase = setup.roll, game.phase
    strained = strain_now(setup, game)
    leaders = _leaders(setup, game) if mind.leader else 0
    open_ground = hexes & phase.reach & game.undefended & ~leaders
    special = hexes & (phase.reach | game.holding[Building.CITY]) & ~open_ground
    if mind.leader | mind.shelter:
        best, tied = _best_of_all(setup, game, mind, special, leaders)
    else:
        best, tied = _best_of(setup, game, mind, special, 0, False)
    for beaten in (False, True):
        alike = open_ground & (phase.beaten if beaten else ~phase.beaten)
        odds = chance(setup, needed(rules, 0, approach(rules, True, beaten), strained))
        best, tied = _better(best, tied, odds * POINT if alike else _NOTHING, alike)
    if best <= chance(setup, needed(rules, 0, setup.easiest_afar, strained)) * mind.most_worth:
        best, tied = _best_of_all(setup, game, mind, hexes, leaders)
    return best + 36 * mind.attack, tied


@kernel
def best_sites(setup: Setup, game: Game, building: int) -> Hexes:
    """A generator goes where it shields most. The rest go where they are hardest to take."""
    grid, mine = setup.grid, game.held[game.phase.me]
    sites = legal(setup, game, building)
    exposed = mine & border(grid, grid.everything & ~mine)
    shielded = border(grid, mine & game.holding[Building.GENERATOR])
    if building != Building.GENERATOR:
        sites = prefer(prefer(sites, ~exposed), grid.ruins)
        return prefer(prefer(sites, shielded), ~grid.minable)
    cities = mine & game.holding[Building.CITY]
    best, tied = -1, 0
    while sites:
        hex_ = first(sites)
        covered = grid.neighbours[hex_] & mine & ~shielded
        cover = count(covered) + count(covered & exposed) + 2 * count(covered & cities)
        cover += 3 * has(exposed, hex_)
        best, tied = _better(best, tied, cover, 1 << hex_)
        sites = rest(sites)
    return tied


@inline_kernel
def by_weights(setup: Setup, game: Game, mind: Mind) -> tuple[int, int]:
    """The action with the highest score, or a pass if none is above 0."""
    lot = draw(game.whims)
    score, targets = 0, legal(setup, game, OmbreMove.CONQUER)
    if targets:
        score, targets = best_targets(setup, game, mind, targets)
    wishes = mind.wishes if game.turn < setup.turns else mind.last_wishes
    for rank in range(BUILDINGS - 1):
        building = wishes[rank].building
        if 36 * wishes[rank].score <= max(score, 0):
            break
        if legal(setup, game, building):
            return building, pick(lot, best_sites(setup, game, building))
    if score > 0:
        return OmbreMove.CONQUER, pick(lot, targets)
    return OmbreMove.PASS, 0


@kernel
def play_phase(setup: Setup, game: Game, mind: Mind) -> None:
    """Spend all that the acting coalition has left, by its weights."""
    while can_act(game):
        move, hex_ = by_weights(setup, game, mind)
        if not act(setup, game, move, hex_):
            raise AssertionError
