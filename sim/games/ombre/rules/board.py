"""The map in play: who holds what, and what that is worth."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.ombre.keys.rules import Building
from sim.games.ombre.rules.hexes import Hexes, count, first, has, rest
from sim.games.ombre.rules.state import SEAT, Game, Grid, Setup


@inline_kernel
def border(grid: Grid, hexes: Hexes) -> Hexes:
    """Every hex that touches one of these."""
    touched = 0
    for start in range(0, 32, 8):
        touched |= grid.borders[start * 32 + ((hexes >> start) & 255)]
    if grid.size > 32:
        for start in range(32, 64, 8):
            touched |= grid.borders[start * 32 + ((hexes >> start) & 255)]
    return touched


@inline_kernel
def owned(game: Game, colour: int, building: int) -> int:
    return count(game.held[colour] & game.holding[building])


@inline_kernel
def power(setup: Setup, game: Game, colour: int) -> int:
    cities = owned(game, colour, Building.CITY)
    return count(game.held[colour]) + cities * (setup.rules.buildings.city_power - 1)


@inline_kernel
def best_rival_power(setup: Setup, game: Game, colour: int) -> int:
    best = 0
    for rival in range(setup.coalitions):
        best = max(best, power(setup, game, rival) * (rival != colour))
    return best


@inline_kernel
def standing(setup: Setup, game: Game, colour: int, lost: Hexes = 0) -> int:
    """Its power and then its tie-break, as one number, once it has `lost` these hexes."""
    held, worth = game.held[colour] & ~lost, setup.worth
    duels = game.empires[colour].duels + setup.earlier_duels[colour]
    cities = count(held & game.holding[Building.CITY])
    return count(held) * worth.hex + cities * worth.city + duels * worth.duel


@inline_kernel
def best_rival(setup: Setup, game: Game, spared: int, lost: Hexes = 0) -> tuple[int, int]:
    """The highest standing outside the set of coalitions `spared`, and who has it."""
    best = -1
    for colour in range(setup.coalitions):
        own = standing(setup, game, colour, lost) << SEAT | colour
        best = max(best, -1 if has(spared, colour) else own)
    return best >> SEAT, best & 7


@kernel
def leaders(setup: Setup, game: Game) -> int:
    """The set of those who are first, by power and then by the tie-break."""
    best, found = best_rival(setup, game, 0)[0], 0
    for colour in range(setup.coalitions):
        found |= int(standing(setup, game, colour) == best) << colour
    return found


@inline_kernel
def generators_near(setup: Setup, game: Game, hex_: int) -> int:
    """Only its owner's generators shield a hex."""
    if not game.holding[Building.GENERATOR]:
        return 0
    allied = game.held[game.owner[hex_]] & game.holding[Building.GENERATOR]
    return count(setup.grid.neighbours[hex_] & allied)


@inline_kernel
def defence_slot(building: int, ruins: bool, generators: int) -> int:
    return (building * 2 + ruins) * 8 + generators


@inline_kernel
def _survey(setup: Setup, game: Game, hex_: int) -> None:
    ruins, generators = has(setup.grid.ruins, hex_), generators_near(setup, game, hex_)
    game.defence[hex_] = found = setup.defences[
        defence_slot(game.building[hex_], ruins, generators)
    ]
    game.undefended = game.undefended & ~(1 << hex_) | int(found == 0) << hex_


@kernel
def survey(setup: Setup, game: Game, hexes: Hexes) -> None:
    """Work out the defence of these hexes again."""
    while hexes:
        _survey(setup, game, first(hexes))
        hexes = rest(hexes)


@inline_kernel
def hand_over(setup: Setup, game: Game, hex_: int, owner: int) -> None:
    game.held[game.owner[hex_]] &= ~(1 << hex_)
    game.held[owner] |= 1 << hex_
    game.owner[hex_] = owner
    if game.holding[Building.GENERATOR]:  # no other defence depends on who owns what
        _survey(setup, game, hex_)
        if game.building[hex_] == Building.GENERATOR:
            survey(setup, game, setup.grid.neighbours[hex_])


@inline_kernel
def put(setup: Setup, game: Game, hex_: int, before: int, building: int) -> None:
    """Replace what stands on a hex."""
    game.holding[before] &= ~(1 << hex_)
    game.holding[building] |= 1 << hex_
    game.building[hex_] = building
    _survey(setup, game, hex_)
    if before == Building.GENERATOR or building == Building.GENERATOR:
        survey(setup, game, setup.grid.neighbours[hex_])
