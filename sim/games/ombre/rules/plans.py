"""Plans ("Sous-phase stratégique"): what a Généralissime is told to do, and how he does it."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.ombre.keys.rules import MAX_STEPS, Building, Colour, OmbreMove, Planning
from sim.games.ombre.rules.actions import act, can_act, legal
from sim.games.ombre.rules.hexes import has
from sim.games.ombre.rules.state import Game, Plan, Setup

PLANS = event("plan", "{colour} fixes its plan", 1, colour=Colour)
TARGET = event(
    "planned",
    "attack hex {hex}, {retry:until it falls|once}",
    hex=int,
    retry=bool,
)
SITE = event("planned", "build a {building} on hex {hex}", building=Building, hex=int)
SKIPPED = event(
    "skipped",
    "{colour} skips entry {entry} of its plan, on hex {hex}",
    colour=Colour,
    entry=int,
    hex=int,
)


@inline_kernel
def add(plan: Plan, move: int, hex_: int, retry: bool) -> None:
    """Write one more entry, if there is room."""
    if plan.count < MAX_STEPS:
        plan.moves[plan.count], plan.hexes[plan.count] = move, hex_
        plan.retries[plan.count] = retry and move == OmbreMove.CONQUER
        plan.count += 1


@kernel
def announce(game: Game, colour: int, plan: Plan) -> None:
    note(game.fate, PLANS, colour)
    for step in range(plan.count):
        if plan.moves[step] == OmbreMove.PASS:
            break
        if plan.moves[step] == OmbreMove.CONQUER:
            note(game.fate, TARGET, plan.hexes[step], plan.retries[step])
        else:
            note(game.fate, SITE, plan.moves[step], plan.hexes[step])


@kernel
def follow(setup: Setup, game: Game, plan: Plan) -> None:
    """Play each entry in turn, and skip one that is illegal when its time comes.

    What a binding plan leaves unspent lapses.
    """
    for step in range(plan.count):
        move, hex_ = plan.moves[step], plan.hexes[step]
        if not can_act(game):
            return
        if not act(setup, game, move, hex_):
            note(game.fate, SKIPPED, game.phase.me, step + 1, hex_)
        while plan.retries[step] and has(legal(setup, game, move), hex_):
            act(setup, game, move, hex_)
    if setup.rulings.planning == Planning.BINDING and can_act(game):
        act(setup, game, OmbreMove.PASS, 0)
