"""Conquests and builds ("Conquêtes et constructions"): what is legal, and what it does."""

from sim.core.kernels.decorator import inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.ombre.keys.rules import (
    MOVES,
    Building,
    CapturedBuildings,
    Colour,
    FreshHexes,
    OmbreMove,
    SameTurnCity,
)
from sim.games.ombre.rules import scoreboard
from sim.games.ombre.rules.board import generators_near, hand_over, put
from sim.games.ombre.rules.conquest_roll import (
    approach,
    conquer,
    earlier_attempts,
    needed,
    note_modifiers,
    strain,
)
from sim.games.ombre.rules.hexes import Hexes, has
from sim.games.ombre.rules.state import Game, Phase, Setup

ATTACK = event(
    "attack", "{colour} attacks hex {hex}, held by {owner}", colour=Colour, hex=int, owner=Colour
)
TAKEN = event("taken", "{colour} takes hex {hex}", 3, colour=Colour, hex=int)
RAZED = event("razed", "the {building} on hex {hex} is razed", 3, building=Building, hex=int)
BUILT = event(
    "built",
    "{colour} builds a {building} on hex {hex}, {free:for free|for a duel won}",
    colour=Colour,
    building=Building,
    hex=int,
    free=bool,
)
PASSED = event("passed", "{colour} passes, with {left} left", colour=Colour, left=int)


@inline_kernel
def can_act(game: Game) -> bool:
    return game.phase.actions + game.phase.free_builds > 0


@inline_kernel
def _base(building: int) -> int:
    """What must stand on a hex for this to be built there."""
    return Building.BUNKER if building == Building.CITY else Building.NONE


@inline_kernel
def sites(setup: Setup, game: Game, building: int) -> Hexes:
    """Where the acting coalition may build this, if it `can_act`."""
    phase = game.phase
    ready = game.holding[_base(building)] & phase.settled & ~phase.new_bunkers
    if not ready or game.empires[phase.me].built[building] >= setup.rules.buildings.cap:
        return 0
    return ready & setup.grid.sites[building]


@inline_kernel
def legal(setup: Setup, game: Game, move: int) -> Hexes:
    """Where the acting coalition may make this move. Every strategy answers to this."""
    if move == OmbreMove.CONQUER:
        return game.phase.foreign if game.phase.actions else 0
    return sites(setup, game, move) if can_act(game) else 0


@inline_kernel
def build(setup: Setup, game: Game, building: int, hex_: int) -> None:
    phase = game.phase
    free = phase.free_builds > 0
    phase.free_builds -= free
    phase.actions -= not free
    if setup.rulings.same_turn_city == SameTurnCity.NEXT_TURN:
        phase.new_bunkers |= int(building == Building.BUNKER) << hex_
    game.empires[phase.me].built[building] += 1
    put(setup, game, hex_, _base(building), building)
    note(game.fate, BUILT, phase.me, building, hex_, free)


@inline_kernel
def feel_strain(setup: Setup, phase: Phase) -> None:
    phase.earlier = earlier_attempts(setup.roll, phase.attempts, phase.taken)
    phase.strain = strain(setup.roll, phase.earlier)


@inline_kernel
def roll_needed(setup: Setup, game: Game, hex_: int) -> int:
    """For the acting coalition to take this hex with its next attempt."""
    rules, phase = setup.roll, game.phase
    position = approach(rules, has(phase.reach, hex_), has(phase.beaten, hex_))
    return needed(rules, game.defence[hex_], position, phase.strain)


@rare_kernel
def _note_attack(setup: Setup, game: Game, hex_: int) -> None:
    told, phase = game.attack, game.phase
    told.adjacent = has(phase.reach, hex_)
    told.building = game.building[hex_]  # type: ignore[assignment]
    told.ruins = has(setup.grid.ruins, hex_)
    told.generators = generators_near(setup, game, hex_)
    told.beaten = has(phase.beaten, hex_)
    told.attempts, told.taken = phase.attempts, phase.taken
    note(game.fate, ATTACK, phase.me, hex_, game.owner[hex_])
    note_modifiers(game.fate, setup.roll, told)


@inline_kernel
def _take(setup: Setup, game: Game, hex_: int) -> None:
    phase, loser, building = game.phase, game.owner[hex_], game.building[hex_]
    note(game.fate, TAKEN, phase.me, hex_)
    if setup.rulings.captured_buildings == CapturedBuildings.RAZED and building:
        note(game.fate, RAZED, building, hex_)
        put(setup, game, hex_, building, Building.NONE)
    phase.foreign &= ~(1 << hex_)
    if setup.rulings.fresh_hexes == FreshHexes.IMMEDIATE:
        phase.settled |= 1 << hex_
        phase.reach |= setup.grid.neighbours[hex_]
    hand_over(setup, game, hex_, phase.me)
    phase.taken += 1
    game.empires[phase.me].conquests += 1
    game.taken |= 1 << hex_
    if not game.held[loser]:
        game.wiped_out = True


@inline_kernel
def _settle(setup: Setup, game: Game, hex_: int, success: bool) -> None:
    phase = game.phase
    phase.actions -= 1
    phase.attempts += 1
    game.empires[phase.me].attempts += 1
    if success:
        _take(setup, game, hex_)
    feel_strain(setup, phase)


@inline_kernel
def attack(setup: Setup, game: Game, hex_: int) -> None:
    if game.fate.tracing:
        _note_attack(setup, game, hex_)
    _settle(setup, game, hex_, conquer(game.rolls, roll_needed(setup, game, hex_)))


@kernel
def suppose(setup: Setup, game: Game, move: int, hex_: int, success: bool) -> bool:
    """As `act`, where the outcome of a roll is known, or imagined."""
    rolled = move == OmbreMove.CONQUER and 0 <= hex_ < setup.grid.size
    if not (rolled and has(legal(setup, game, move), hex_)):
        return act(setup, game, move, hex_)
    _settle(setup, game, hex_, success)
    return True


@kernel
def act(setup: Setup, game: Game, move: int, hex_: int) -> bool:
    """Make a move for the acting coalition. If it is illegal, change nothing and say so."""
    if move == OmbreMove.PASS:
        note(game.fate, PASSED, game.phase.me, game.phase.actions + game.phase.free_builds)
        game.phase.actions = game.phase.free_builds = 0
        return True
    if not (0 < move < MOVES and 0 <= hex_ < setup.grid.size):
        return False
    if not has(legal(setup, game, move), hex_):
        return False
    if move == OmbreMove.CONQUER:
        attack(setup, game, hex_)
    else:
        build(setup, game, move, hex_)
    if game.fate.tracing:
        scoreboard.tell(setup, game)
    return True
