"""The special rule `horde`: reinforcements, failing weapons, and ammunition."""

from collections.abc import Iterable

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.core.kernels.spans import span
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle, Token
from sim.games.warzone.rules.battle.victory.common import Thing, add_token
from sim.games.warzone.rules.checks import leadership
from sim.games.warzone.rules.field import HANDS, NOBODY, Figure, Gun, State
from sim.games.warzone.rules.figures import members
from sim.tabletop.events import drawn
from sim.tabletop.geometry import crosses_circle, within
from sim.tabletop.rects import random_part, random_point
from sim.tabletop.sight import BASE_RADIUS

WAVE = event("reinforcements", "reinforcements: rolls {roll}, {count} arrive", roll=int, count=int)
UNJAMS = event("unjams", "{who} tries to clear the weapon", who="fighter")
RELOADS = drawn("token_gone", "{who} reloads from ammunition {token}", who="fighter", token=int)

ON_A_MARKER = 2 * BASE_RADIUS


@inline_kernel
def markers(battle: Battle) -> Iterable[Token]:
    return span(battle.tokens, 0, battle.ammunition)


@kernel
def hand_out_ammunition(battle: Battle) -> None:
    """Before any other token is placed."""
    side = battle.sides[DEFENDER]
    battle.ammunition = int((side.end - side.first) * battle.terms.horde.markers)
    for _ in range(battle.ammunition):
        x, y = random_point(battle.scenery, random_part(battle.scenery, side.zone), 0.5, 0.5)
        add_token(battle, Thing.AMMUNITION, x, y)


@kernel
def roll_wave(battle: Battle) -> int:
    """How many arrive this turn."""
    horde, face = battle.terms.horde, roll(battle.fate, 20)
    rolled: int = horde.reinforcements[face - 1]  # type: ignore[assignment]
    count = int(rolled * horde.reinforcement_share + 0.5)
    note(battle.fate, WAVE, face, count)
    return count


@kernel
def next_arrival(battle: Battle) -> int:
    """A wave is shared among the attacker's units."""
    field, side = battle.field, battle.sides[ATTACKER]
    units = side.end_unit - side.first_unit
    for figure in members(
        field, field.units[side.first_unit + battle.score.reinforcements % units]
    ):
        if figure.state == State.RESERVE:
            return figure.number
    return NOBODY


@inline_kernel
def hand_with(figure: Figure, gun: Gun) -> int:
    """The first hand whose weapon is in that state, or -1."""
    for hand in range(HANDS):
        if figure.guns[hand] == gun:
            return hand
    return NOBODY


@kernel
def follow(battle: Battle, figure: Figure, from_x: float, from_y: float) -> None:
    """After a move: passing over a marker reloads an empty weapon."""
    for token in markers(battle):
        dx, dy, hand = figure.x - from_x, figure.y - from_y, hand_with(figure, Gun.EMPTY)
        passed = crosses_circle(dx, dy, token.x - from_x, token.y - from_y, ON_A_MARKER)
        if hand != NOBODY and token.there and passed:
            token.there, figure.guns[hand] = False, Gun.READY
            note(battle.field.dice, RELOADS, figure.number, token.number)


@kernel
def may_reload(battle: Battle, figure: Figure) -> bool:
    """For one who already stands on a marker, and would otherwise have to move."""
    there = False
    for token in markers(battle):
        there |= token.there and within(token.x - figure.x, token.y - figure.y, ON_A_MARKER)
    return there and actions.may_act(battle, figure) and hand_with(figure, Gun.EMPTY) != NOBODY


@kernel
def reload(battle: Battle, figure: Figure) -> bool:
    if not may_reload(battle, figure):
        return False
    if actions.spend(battle, figure):
        follow(battle, figure, figure.x, figure.y)
    return True


@inline_kernel
def may_unjam(battle: Battle, figure: Figure) -> bool:
    return actions.may_act(battle, figure) and hand_with(figure, Gun.JAMMED) != NOBODY


@kernel
def unjam(battle: Battle, figure: Figure) -> bool:
    if not may_unjam(battle, figure):
        return False
    note(battle.field.dice, UNJAMS, figure.number)
    if actions.spend(battle, figure) and leadership(battle.field, figure):
        figure.guns[hand_with(figure, Gun.JAMMED)] = Gun.READY
    return True
