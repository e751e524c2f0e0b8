"""Saying why the engine refused an action. Only `actions.legal` decides."""

from typing import TYPE_CHECKING

from sim.core.errors import InputError
from sim.core.language import later, name
from sim.games.ombre.experiments.engine import DONE, ORDERED, WRITTEN, IllegalActionError, Table
from sim.games.ombre.keys.rules import MOVES, Building, Colour, OmbreMove
from sim.games.ombre.keys.steps import Action
from sim.games.ombre.rules.state import Game

if TYPE_CHECKING:
    from sim.games.ombre.experiments.campaign import Ombre


def blame(ombre: "Ombre", error: Exception, table: Table) -> InputError | None:
    illegal = isinstance(error, IllegalActionError)
    if not (illegal or table.asking):
        return None
    game, move, hex_ = table.board, int(table.move), int(table.hex)
    me = Colour(game.phase.me)
    key = f"{me}.strategy"
    who = later(
        "{key}: in trial {trial}, turn {turn}, {strategy}",
        key=key,
        trial=int(table.trial),
        turn=int(game.turn),
        strategy=str(getattr(ombre, str(me)).strategy),
    )
    if not illegal:
        table.asking = False
        return InputError(
            later(
                "{who} raised {type} ({cause}); mend the function.",
                who=who,
                type=type(error).__name__,
                cause=error,
            ),
            key,
        )
    if not 0 <= move < MOVES:
        return InputError(
            later("{who} returned move {move}; return one of sim.OmbreMove.", who=who, move=move),
            key,
        )
    said = f'"{Action(OmbreMove(move), hex_)}"'
    why = _reason(ombre, game, OmbreMove(move), hex_)
    if table.source == WRITTEN:
        return InputError(
            later("{who} planned {said}, but {why}.", who=who, said=said, why=why), key
        )
    if table.source in (ORDERED, DONE):
        key = "start.action" if table.source == ORDERED else "start.done"
        return InputError(
            later(
                "{key}: {me} cannot play {said}: {why}. `sim advise` lists what is legal.",
                key=key,
                me=name(me),
                said=said,
                why=why,
            ),
            key,
        )
    return InputError(
        later(
            "{who} chose {said}, but {why}. Check view.legal[move, hex] first.",
            who=who,
            said=said,
            why=why,
        ),
        key,
    )


def _reason(ombre: "Ombre", game: Game, move: OmbreMove, number: int) -> str:
    hexes, phase = ombre._map().hexes, game.phase
    if not 0 <= number < len(hexes):
        return later("hexes go from 0 to {count}", count=len(hexes) - 1)
    owner, standing = Colour(game.owner[number]), Building(game.building[number])
    if move == OmbreMove.CONQUER:
        if owner == phase.me:
            return later("it owns hex {number}", number=number)
        return later("no duel won is left to pay for it")
    cap = ombre.rules.buildings.cap
    city = move == OmbreMove.CITY
    reasons = (
        (phase.actions + phase.free_builds == 0, later("it has no action left")),
        (owner != phase.me, later("hex {number} is {owner}'s", number=number, owner=name(owner))),
        (
            game.empires[phase.me].built[move] >= cap,
            later("it has used its {cap} builds of a {move}", cap=cap, move=name(move)),
        ),
        (
            city and standing != Building.BUNKER,
            later("a city needs a bunker, and hex {number} has none", number=number),
        ),
        (
            not city and standing,
            later(
                "hex {number} already holds a {standing}", number=number, standing=name(standing)
            ),
        ),
        (
            move == OmbreMove.MINE and not hexes[number].minable,
            later("a mine needs river or carbonite"),
        ),
        (
            not int(phase.settled) >> number & 1,
            later("rulings.fresh_hexes makes a hex just taken wait"),
        ),
        (city, later("rulings.same_turn_city makes a bunker just built wait")),
        (True, later("rulings.build_on_ruins forbids it")),
    )
    return next(reason for applies, reason in reasons if applies)
