"""What the last to act can still bring about, if all its rolls succeed."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.ombre.keys.rules import Building, CapturedBuildings, FreshHexes, SameTurnCity
from sim.games.ombre.rules.board import best_rival, standing
from sim.games.ombre.rules.hexes import Hexes, count, prefer, rest
from sim.games.ombre.rules.state import SEAT, Game, Setup


@inline_kernel
def is_last_phase(setup: Setup, game: Game) -> bool:
    return game.turn == setup.turns and not game.waiting


@inline_kernel
def _razed(setup: Setup, taken: Hexes) -> Hexes:
    return taken if setup.rulings.captured_buildings == CapturedBuildings.RAZED else 0


@inline_kernel
def most_cities(setup: Setup, game: Game, taken: Hexes, builds: int) -> int:
    """The useful cities that so many builds give the acting coalition, with `taken` its own."""
    phase, built, cap = game.phase, game.empires[game.phase.me].built, setup.rules.buildings.cap
    usable = phase.settled | (taken if setup.rulings.fresh_hexes == FreshHexes.IMMEDIATE else 0)
    razed = _razed(setup, taken)
    bunkers = usable & game.holding[Building.BUNKER] & ~razed & ~phase.new_bunkers
    ready = min(builds, count(bunkers))
    if setup.rulings.same_turn_city == SameTurnCity.ALLOWED:
        bare = usable & (game.holding[Building.NONE] | razed) & setup.grid.sites[Building.BUNKER]
        ready += min((builds - ready) >> 1, count(bare), cap - built[Building.BUNKER])
    return min(ready, cap - built[Building.CITY]) if setup.worth.city > 0 else 0


@inline_kernel
def wins_with(setup: Setup, game: Game, taken: Hexes, actions: int) -> bool:
    """Whether it wins by taking these hexes, then building with its free builds and `actions`."""
    me = game.phase.me
    cities = count(taken & ~_razed(setup, taken) & game.holding[Building.CITY])
    cities += most_cities(setup, game, taken, game.phase.free_builds + actions)
    mine = standing(setup, game, me) + count(taken) * setup.worth.hex + cities * setup.worth.city
    return mine > best_rival(setup, game, 1 << me, taken)[0]


@inline_kernel
def out_of_reach(setup: Setup, game: Game, taken: Hexes, actions: int) -> bool:
    """True only if no actions can win: each is counted at the most that one could give."""
    me, hex_, city = game.phase.me, setup.worth.hex, max(setup.worth.city, 0)
    cities = game.holding[Building.CITY]
    best, leader = best_rival(setup, game, 1 << me, taken)
    best -= actions * hex_ + min(actions, count(game.held[leader] & cities & ~taken)) * city
    seized = count(taken & cities) + min(actions, count(game.phase.foreign & cities & ~taken))
    raised = setup.rules.buildings.cap - game.empires[me].built[Building.CITY]
    raised = min(raised, game.phase.free_builds + (actions if city > hex_ else 0))
    mine = standing(setup, game, me) + (count(taken) + actions) * hex_ + (seized + raised) * city
    return mine <= best


@inline_kernel
def _prize(setup: Setup, game: Game, hexes: Hexes) -> Hexes:
    """The one of these that is worth most to take: a city, or the nearest thing to one."""
    cities, bare = game.holding[Building.CITY], game.holding[Building.NONE]
    hexes = prefer(hexes, cities if setup.worth.city > 0 else ~cities)
    hexes = prefer(hexes, game.holding[Building.BUNKER] & ~_razed(setup, hexes))
    hexes = prefer(hexes, (bare | _razed(setup, hexes)) & setup.grid.sites[Building.BUNKER])
    return hexes ^ rest(hexes)


@kernel
def _can_win(setup: Setup, game: Game) -> bool:
    """Try every split of its actions: on whoever leads, on the best hexes anywhere, on builds."""
    phase, struck = game.phase, 0
    for blows in range(phase.actions + 1):
        taken = struck
        for left in range(phase.actions - blows, -1, -1):
            if wins_with(setup, game, taken, left):
                return True
            taken |= _prize(setup, game, phase.foreign & ~taken)
        leader = best_rival(setup, game, 1 << phase.me, struck)[1]
        struck |= _prize(setup, game, game.held[leader] & ~struck)
    return False


@kernel
def _can_crown(setup: Setup, game: Game, favourite: int) -> bool:
    """Whether it can bring every other rival under this one, and stay under it too."""
    me, cities, taken = game.phase.me, game.holding[Building.CITY], 0
    bar = standing(setup, game, favourite)
    for _ in range(game.phase.actions + 1):
        best, leader = best_rival(setup, game, 1 << me | 1 << favourite, taken)
        if best < bar:
            kept = count(taken & ~_razed(setup, taken) & cities) * setup.worth.city
            return standing(setup, game, me) + count(taken) * setup.worth.hex + kept < bar
        hexes = game.held[leader] & ~taken
        enough = best - setup.worth.hex < bar  # a plain hex will do
        taken |= _prize(setup, game, prefer(hexes, ~cities) if enough else hexes)
    return False


@kernel
def _can_crown_two(setup: Setup, game: Game) -> bool:
    crowned = 0
    for colour in range(setup.coalitions):
        crowned += colour != game.phase.me and _can_crown(setup, game, colour)
    return crowned > 1


@inline_kernel
def is_kingmaker(setup: Setup, game: Game, coalitions: int) -> bool:
    """The last to act cannot win, and there are two rivals, each of whom it can make the winner."""
    me, actions, worth = game.phase.me, game.phase.actions, setup.worth
    best = second = -1
    for colour in range(coalitions):
        own = standing(setup, game, colour) << SEAT | colour if colour != me else -1
        best, second = max(best, own), max(second, min(best, own))
    theirs, best, second = game.held[best & 7], best >> SEAT, second >> SEAT
    # Most campaigns are settled at a glance: the leader is out of reach, or easily passed.
    blow = min(actions, count(theirs)) * worth.hex
    cities = min(actions, count(theirs & game.holding[Building.CITY])) * max(worth.city, 0)
    passes = (standing(setup, game, me) + blow > max(best - blow, second)) & (worth.city >= 0)
    if (best - blow - cities >= second) | passes:
        return False
    return not _can_win(setup, game) and _can_crown_two(setup, game)
