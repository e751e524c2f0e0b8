"""What `expert` does at a glance: the action whose traits add most to its chance of winning.

The traits' weights, in `data/instinct.toml`, are fitted by self-play. A score is a chance.
"""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import draw
from sim.games.ombre.bots import traits
from sim.games.ombre.bots.quick import best_sites
from sim.games.ombre.bots.traits import Reading
from sim.games.ombre.keys.rules import BUILDINGS, Building, OmbreMove, Planning
from sim.games.ombre.rules.actions import act, can_act, legal
from sim.games.ombre.rules.hexes import Hexes, first, pick, rest
from sim.games.ombre.rules.last_phase import is_last_phase, most_cities, out_of_reach, wins_with
from sim.games.ombre.rules.state import Game, Instinct, Mind, Setup

STAGES = ("early", "last_turn_but_one", "last_turn", "last_phase")
NEVER = -1e30


@inline_kernel
def stage(setup: Setup, game: Game) -> int:
    return 2 - min(setup.turns - game.turn, 2) + is_last_phase(setup, game)


@inline_kernel
def target_score(setup: Setup, game: Game, own: Instinct, reading: Reading, hex_: int) -> float:
    seen, even, odd = traits.of_target(setup, game, reading, hex_), 0.0, 0.0
    for trait in range(0, len(seen), 2):  # two sums, so that each waits less for the last
        even += own.target[trait] * seen[trait]
        odd += own.target[trait + 1] * seen[trait + 1]
    return even + odd


@inline_kernel
def build_score(setup: Setup, game: Game, own: Instinct, reading: Reading, building: int) -> float:
    seen, even, odd = traits.of_build(setup, game, reading, building), 0.0, 0.0
    for trait in range(0, len(seen), 2):
        even += own.buildings[building].build[trait] * seen[trait]
        odd += own.buildings[building].build[trait + 1] * seen[trait + 1]
    return even + odd


@inline_kernel
def site_score(
    setup: Setup, game: Game, own: Instinct, reading: Reading, building: int, hex_: int
) -> float:
    seen, score = traits.of_site(setup, game, reading, hex_), 0.0
    for trait in range(len(seen)):
        score += own.buildings[building].site[trait] * seen[trait]
    return score


@inline_kernel
def useful_sites(setup: Setup, game: Game, building: int) -> Hexes:
    """After the last duels, factories and mines do nothing."""
    for_duels = building == Building.FACTORY or building == Building.MINE
    return 0 if for_duels and game.turn == setup.turns else legal(setup, game, building)


@kernel
def best_site(
    setup: Setup, game: Game, own: Instinct, reading: Reading, building: int
) -> tuple[float, Hexes]:
    best, found, hexes = NEVER, 0, legal(setup, game, building)
    while hexes:
        score = site_score(setup, game, own, reading, building, first(hexes))
        found = (found if score <= best else 0) | (hexes ^ rest(hexes) if score >= best else 0)
        best, hexes = max(best, score), rest(hexes)
    return best, found


@kernel
def consolidation(setup: Setup, game: Game) -> tuple[int, int]:
    """The next build towards the most cities, or else a generator, or else a pass."""
    move: int = Building.GENERATOR
    if most_cities(setup, game, 0, game.phase.actions + game.phase.free_builds):
        move = Building.CITY if legal(setup, game, Building.CITY) else Building.BUNKER
    sites = legal(setup, game, move)
    if not sites or (move == Building.GENERATOR and not game.waiting):
        return OmbreMove.PASS, 0
    return move, pick(draw(game.whims), best_sites(setup, game, move, sites))


@inline_kernel
def has_the_last_word(setup: Setup, game: Game) -> bool:
    """It acts last of all, on a board that it can see."""
    return is_last_phase(setup, game) and setup.rulings.planning == Planning.LIVE


@inline_kernel
def is_settled(setup: Setup, game: Game) -> bool:
    """With the last word: whether no roll is left, or needed, or of any use."""
    left = game.phase.actions
    return not left or wins_with(setup, game, 0, left) or out_of_reach(setup, game, 0, left)


@part_kernel
def by_instinct(setup: Setup, game: Game, mind: Mind) -> tuple[int, int]:
    closing = has_the_last_word(setup, game)
    if closing and is_settled(setup, game):
        return consolidation(setup, game)
    own, reading = mind.instincts[stage(setup, game)], traits.read(setup, game)
    best, found = NEVER, 0
    hexes = traits.worth_a_look(game, reading) if game.phase.actions else 0
    while hexes:
        score = target_score(setup, game, own, reading, first(hexes))
        found = (found if score <= best else 0) | (hexes ^ rest(hexes) if score >= best else 0)
        best, hexes = max(best, score), rest(hexes)
    move: int = OmbreMove.CONQUER if found else OmbreMove.PASS
    for building in range(1, 1 if closing else BUILDINGS):
        if useful_sites(setup, game, building):
            score = build_score(setup, game, own, reading, building)
            if score > best:
                best, move = score, building
    if move == OmbreMove.PASS:
        return move, 0
    if move != OmbreMove.CONQUER:
        found = best_site(setup, game, own, reading, move)[1]
    return move, pick(draw(game.whims), found)


@kernel
def instinct_score(setup: Setup, game: Game, mind: Mind, move: int, hex_: int) -> float:
    """Of one legal action. A build loses what its site lacks of the best."""
    own, reading = mind.instincts[stage(setup, game)], traits.read(setup, game)
    if move == OmbreMove.CONQUER:
        return target_score(setup, game, own, reading, hex_)
    site = site_score(setup, game, own, reading, move, hex_)
    site -= best_site(setup, game, own, reading, move)[0]
    return build_score(setup, game, own, reading, move) + site


@kernel
def play_by_instinct(setup: Setup, game: Game, mind: Mind) -> None:
    while can_act(game):
        move, hex_ = by_instinct(setup, game, mind)
        act(setup, game, move, hex_)
