"""Saying why the engine refused an action. Only `actions.legal` decides."""

from typing import TYPE_CHECKING

from sim.core.errors import InputError
from sim.games.ombre.experiments.engine import IllegalActionError, Table
from sim.games.ombre.files import maps
from sim.games.ombre.keys.position import Action
from sim.games.ombre.keys.rules import MOVES, Building, Colour, OmbreMove
from sim.games.ombre.rules.state import Game

if TYPE_CHECKING:
    from sim.games.ombre.experiments.campaign import Ombre


def blame(ombre: "Ombre", error: Exception, table: Table) -> InputError | None:
    illegal = isinstance(error, IllegalActionError)
    if not (illegal or table.asking):
        return None
    game, move, hex_ = table.game, int(table.move), int(table.hex)
    me = Colour(game.phase.me)
    key = f"{me}.strategy"
    who = f"{key}: in trial {table.trial}, turn {game.turn}, {getattr(ombre, str(me)).strategy}"
    if not illegal:
        table.asking = False
        return InputError(f"{who} raised {type(error).__name__} ({error}); mend the function.", key)
    if not 0 <= move < MOVES:
        return InputError(f"{who} returned move {move}; return one of sim.OmbreMove.", key)
    said = f'"{Action(OmbreMove(move), hex_)}"'
    why = _reason(ombre, game, OmbreMove(move), hex_)
    if table.ordered:
        return InputError(
            f"start.action: {me} cannot play {said}: {why}. `sim advise` lists what is legal.",
            "start.action",
        )
    return InputError(f"{who} chose {said}, but {why}. Check view.legal[move, hex] first.", key)


def _reason(ombre: "Ombre", game: Game, move: OmbreMove, number: int) -> str:
    hexes, phase = maps.load(ombre.map).hexes, game.phase
    if not 0 <= number < len(hexes):
        return f"hexes go from 0 to {len(hexes) - 1}"
    owner, standing = Colour(game.owner[number]), Building(game.building[number])
    if move == OmbreMove.CONQUER:
        return f"it owns hex {number}" if owner == phase.me else "no duel won is left to pay for it"
    cap = ombre.rules.buildings.cap
    city = move == OmbreMove.CITY
    reasons = (
        (phase.actions + phase.free_builds == 0, "it has no action left"),
        (owner != phase.me, f"hex {number} is {owner}'s"),
        (game.empires[phase.me].built[move] >= cap, f"it has used its {cap} builds of a {move}"),
        (city and standing != Building.BUNKER, f"a city needs a bunker, and hex {number} has none"),
        (not city and standing, f"hex {number} already holds a {standing}"),
        (move == OmbreMove.MINE and not hexes[number].minable, "a mine needs river or carbonite"),
        (not int(phase.settled) >> number & 1, "rulings.fresh_hexes makes a hex just taken wait"),
        (city, "rulings.same_turn_city makes a bunker just built wait"),
        (True, "rulings.build_on_ruins forbids it"),
    )
    return next(reason for applies, reason in reasons if applies)
