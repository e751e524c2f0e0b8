"""What `expert` notices about each action. `instinct` gives each trait its weight."""

from typing import NamedTuple

from sim.core.kernels.decorator import inline_kernel
from sim.games.ombre.bots.outlook import chance
from sim.games.ombre.keys.rules import Building
from sim.games.ombre.rules.actions import roll_needed
from sim.games.ombre.rules.board import border, owned, power, standing
from sim.games.ombre.rules.hexes import Hexes, count, first, has, rest
from sim.games.ombre.rules.last_phase import most_cities
from sim.games.ombre.rules.state import POWER, Game, Setup
from sim.games.ombre.rules.turn import actions_won, seat

_YIELD = POWER * 4 // 5  # what an action adds to a standing, on the whole


class Reading(NamedTuple):
    """The race, as the acting coalition sees it. A prospect is a standing at the turn's end."""

    own: int  # its prospect
    best: int  # the best rival's
    favourites: int  # the hexes of those who have that
    waiting: int  # the hexes of those who have yet to act
    blows: int  # the actions that those have
    shielded: int  # the hexes next to its generators
    ahead: int  # its power now, less the best rival's
    strongest: int  # the hexes of those who have that power
    lone_contacts: int  # the rivals' hexes that alone touch one of its own
    front: int  # its hexes that touch a rival


class Target(NamedTuple):
    """A conquest. All but `roll` and `haste` are multiplied by the chance of success."""

    roll: float
    haste: float  # the chance lost by leaving it for the next roll
    hex: float
    sure: float  # the chance again
    favourite: float  # its owner has the best prospect
    favourite_city: float
    favourite_behind: float  # ... and that is below the attacker's
    contender: float  # its owner's prospect is near the best
    level: float  # ... or near the attacker's
    riposte: float  # the actions that its owner has yet to spend
    acts_last: float
    grudge: float  # its owner has yet to act, and has the bonus against the attacker
    city: float
    bunker: float
    first_bunker: float  # the attacker has none to make a city of
    works: float  # a factory or a mine
    generator: float
    cover: float  # the attacker's hexes that this generator would shield
    breach: float  # the owner's hexes that it would no longer shield, if rolls are left
    ruins: float
    shielded: float  # by the attacker's generators, once taken
    friends: float  # neighbours that the attacker holds
    exposed: float  # it touches a coalition that has yet to act
    cut_off: float  # it touches no other hex of its owner
    opening: float  # it brings a favourite's hexes within reach, and rolls are left
    defence: float  # what its ruins, building and shields add to the roll
    strangers: float  # the rivals' hexes that it touches
    seals: float  # one of the attacker's hexes would no longer touch a rival
    strongest: float  # its owner has the most power now
    overtakes: float  # ... and the attacker is level with it, or just behind
    overtakes_for_good: float  # ... and nobody has yet to act
    duel: float  # its owner is the favourite, and the race is close


class Build(NamedTuple):
    """A kind of building, wherever it goes."""

    build: float
    paid: float  # a roll could be made instead
    early: float  # ... and the free build could wait for it
    more: float  # another action follows
    bunkers: float  # that it holds
    second: float  # it has built one of these already
    lead: float
    close: float  # one more point of power may change its place in the order
    safe: float  # nobody has yet to act
    blows: float
    long_game: float  # three turns or more follow
    for_a_city: float  # with one action fewer, it could raise a city fewer
    close_and_safe: float
    first: float  # it has the most power now
    level: float  # it shares the most power
    race: float  # its prospect is near the best rival's


class Site(NamedTuple):
    """Where a building goes."""

    ruins: float
    shielded: float
    minable: float
    border: float  # it touches a rival
    strangers: float  # the rivals' hexes that it touches
    exposed: float  # it touches a coalition that has yet to act
    cover: float  # own neighbours with no shield yet
    cover_buildings: float
    cover_ruins: float
    cover_border: float
    threatened: float  # it touches a favourite


@inline_kernel
def _prospect(setup: Setup, game: Game, colour: int, actions: int, acts: bool) -> int:
    city = min(owned(game, colour, Building.BUNKER), 1) * max(setup.worth.city, 0)
    return standing(setup, game, colour) + (actions * _YIELD + city) * acts


@inline_kernel
def read(setup: Setup, game: Game) -> Reading:
    """It also leaves each rival's prospect in its `precedence`."""
    me = game.phase.me
    best = favourites = waiting = blows = most = strongest = 0
    for colour in range(setup.coalitions):
        acts, held = has(game.waiting, colour), game.held[colour]
        actions = actions_won(setup, game, colour) * acts
        own = _prospect(setup, game, colour, actions, acts) if colour != me else -1
        game.empires[colour].precedence = own
        favourites = (favourites if own <= best else 0) | (held if own >= best else 0)
        best, waiting, blows = max(best, own), waiting | (held if acts else 0), blows + actions
        now = power(setup, game, colour) if colour != me else -1
        strongest = (strongest if now <= most else 0) | (held if now >= most else 0)
        most = max(most, now)
    front = border(setup.grid, game.phase.foreign) & game.held[me]
    lone, hexes = 0, front
    while hexes:
        contacts = setup.grid.neighbours[first(hexes)] & game.phase.foreign
        lone, hexes = lone | (0 if rest(contacts) else contacts), rest(hexes)
    generators = game.held[me] & game.holding[Building.GENERATOR]
    own = _prospect(setup, game, me, game.phase.actions, True)
    shielded, ahead = border(setup.grid, generators), power(setup, game, me) - most
    return Reading(own, best, favourites, waiting, blows, shielded, ahead, strongest, lone, front)


@inline_kernel
def _near(one: int, other: int) -> float:
    """From 1 for equal prospects, to 0 for three points apart."""
    return max(3 * POWER - abs(one - other), 0) * (1 / (3 * POWER))


@inline_kernel
def worth_a_look(game: Game, reading: Reading) -> Hexes:
    """The targets that a glance takes in."""
    phase = game.phase
    near = phase.foreign & (phase.reach | reading.favourites | game.holding[Building.CITY])
    return near if near else phase.foreign


@inline_kernel
def of_target(setup: Setup, game: Game, reading: Reading, hex_: int) -> Target:
    phase, owner, building = game.phase, game.owner[hex_], game.building[hex_]
    around, need = setup.grid.neighbours[hex_], roll_needed(setup, game, hex_)
    odds, more = chance(setup, need) * (1 / 36), phase.actions > 1
    later = chance(setup, need - setup.roll.numbers.extra_attempt) * (1 / 36)
    prospect, acts = game.empires[owner].precedence, has(game.waiting, owner)
    favourite = odds * has(reading.favourites, hex_)
    bunker, generator = odds * (building == Building.BUNKER), building == Building.GENERATOR
    friends, theirs = count(around & game.held[phase.me]), count(around & game.held[owner])
    last = seat(game.queue, max(count(game.waiting) - 1, 0))
    strongest = odds * has(reading.strongest, hex_)
    overtakes = strongest * ((reading.ahead >= -2) & (reading.ahead <= 0))
    return Target(
        1.0,
        (odds - later) * more,
        odds,
        odds * odds,
        favourite,
        favourite * (building == Building.CITY),
        favourite * (reading.own > reading.best),
        odds * _near(prospect, reading.best),
        odds * _near(prospect, reading.own),
        odds * (min(actions_won(setup, game, owner), 5) * acts),
        odds * (acts & (owner == last)),
        odds * (acts & (game.empires[owner].opponent == phase.me)),
        odds * (building == Building.CITY) * (setup.rules.buildings.city_power - 1),
        bunker,
        bunker * (owned(game, phase.me, Building.BUNKER) == 0),
        odds * ((building == Building.FACTORY) | (building == Building.MINE)),
        odds * generator,
        odds * (generator * friends),
        odds * (generator * theirs * more),
        odds * has(setup.grid.ruins, hex_),
        odds * has(reading.shielded, hex_),
        odds * friends,
        odds * (around & reading.waiting != 0),
        odds * (theirs == 0),
        odds * ((around & reading.favourites & ~phase.reach != 0) & more),
        odds * game.defence[hex_],
        odds * count(around & phase.foreign),
        odds * has(reading.lone_contacts, hex_),
        strongest,
        overtakes,
        overtakes * (game.waiting == 0),
        favourite * _near(reading.own, reading.best),
    )


@inline_kernel
def of_build(setup: Setup, game: Game, reading: Reading, building: int) -> Build:
    phase = game.phase
    builds, paid = phase.actions + phase.free_builds, phase.actions > 0
    close = (reading.ahead == 0) | (reading.ahead == -1)
    return Build(
        1.0,
        1.0 * paid,
        1.0 * (paid & (phase.free_builds > 0)),
        1.0 * (builds > 1),
        1.0 * min(owned(game, phase.me, Building.BUNKER), 2),
        1.0 * (game.empires[phase.me].built[building] > 0),
        min(max(reading.own - reading.best, -3 * POWER), 3 * POWER) * (1 / (3 * POWER)),
        1.0 * close,
        1.0 * (game.waiting == 0),
        min(reading.blows, 10) * 0.1,
        1.0 * (setup.turns - game.turn >= 3),
        1.0 * (most_cities(setup, game, 0, builds) > most_cities(setup, game, 0, builds - 1)),
        1.0 * (close & (game.waiting == 0)),
        1.0 * (reading.ahead > 0),
        1.0 * (reading.ahead == 0),
        _near(reading.own, reading.best),
    )


@inline_kernel
def of_site(setup: Setup, game: Game, reading: Reading, hex_: int) -> Site:
    around, grid = setup.grid.neighbours[hex_], setup.grid
    bare = around & game.held[game.phase.me] & ~reading.shielded
    return Site(
        1.0 * has(grid.ruins, hex_),
        1.0 * has(reading.shielded, hex_),
        1.0 * has(grid.minable, hex_),
        1.0 * (around & game.phase.foreign != 0),
        1.0 * count(around & game.phase.foreign),
        1.0 * (around & reading.waiting != 0),
        1.0 * count(bare),
        1.0 * count(bare & ~game.holding[Building.NONE]),
        1.0 * count(bare & grid.ruins),
        1.0 * count(bare & reading.front),
        1.0 * (around & reading.favourites != 0),
    )
