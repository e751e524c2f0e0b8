"""The special rule `horde`: reinforcements, failing weapons, ammunition and powder barrels."""

from collections.abc import Iterable

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.core.kernels.spans import span
from sim.games.warzone.rules import attacks
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.deployment import reinforce
from sim.games.warzone.rules.battle.fighting import attack_piece
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle, Token
from sim.games.warzone.rules.battle.victory.common import Thing, add_token
from sim.games.warzone.rules.checks import leadership
from sim.games.warzone.rules.field import NOBODY, Figure, Gun, State
from sim.games.warzone.rules.fieldworks.hits import blast_victims
from sim.games.warzone.rules.figures import members, pace
from sim.tabletop.events import drawn
from sim.tabletop.geometry import crosses_circle, length
from sim.tabletop.ground import Ground
from sim.tabletop.rects import random_part, random_point
from sim.tabletop.sight import BASE_RADIUS, in_sight

WAVE = event("reinforcements", "reinforcements: rolls {roll}, {count} arrive", roll=int, count=int)
UNJAMS = event("unjams", "{who} tries to clear the weapon", who="fighter")
RELOADS = drawn("token_gone", "{who} reloads from ammunition {token}", who="fighter", token=int)

_WORTH_A_BARREL = 2  # attackers under the small template


@inline_kernel
def _markers(battle: Battle) -> Iterable[Token]:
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
def begin_turn(battle: Battle) -> None:
    """The wave is shared among the attacker's units."""
    field, side, horde = battle.field, battle.sides[ATTACKER], battle.terms.horde
    face = roll(battle.fate, 20)
    rolled: int = horde.reinforcements[face - 1]  # type: ignore[assignment]
    count = int(rolled * horde.reinforcement_share + 0.5)
    note(battle.fate, WAVE, face, count)
    units = side.end_unit - side.first_unit
    for _ in range(count):
        unit = field.units[side.first_unit + battle.score.reinforcements % units]
        for figure in members(field, unit):
            if figure.state == State.RESERVE:
                battle.score.reinforcements += reinforce(battle, figure)
                break


@kernel
def follow(battle: Battle, figure: Figure, from_x: float, from_y: float) -> None:
    """After a move: passing over a marker reloads an empty weapon."""
    for token in _markers(battle):
        dx, dy = figure.x - from_x, figure.y - from_y
        passed = crosses_circle(dx, dy, token.x - from_x, token.y - from_y, 2 * BASE_RADIUS)
        if figure.gun == Gun.EMPTY and token.there and passed:
            token.there, figure.gun = False, Gun.READY
            note(battle.field.dice, RELOADS, figure.number, token.number)


@kernel
def _fetch_ammunition(battle: Battle, figure: Figure) -> bool:
    nearest, least = NOBODY, 2.0 * pace(battle.field, figure)
    for token in _markers(battle):
        if token.there and length(token.x - figure.x, token.y - figure.y) < least:
            nearest, least = token.number, length(token.x - figure.x, token.y - figure.y)
    if nearest == NOBODY:
        return False
    if least <= 2 * BASE_RADIUS:
        follow(battle, figure, figure.x, figure.y)
        battle.aim.stale = True
        return True
    return moves.go(battle, figure, battle.tokens[nearest].x, battle.tokens[nearest].y)


@kernel
def _shoot_a_barrel(battle: Battle, figure: Figure) -> bool:
    """One with attackers around it, and no friend under even the large template."""
    field = battle.field
    for piece in span(field.table.pieces, 0, field.table.count):
        if piece.kind != Ground.BARREL or not piece.wounds:
            continue
        x, y, worth = piece.rect.x, piece.rect.y, 0
        for index in range(blast_victims(field, x, y, field.laws.base.large_template, False)):
            victim = field.figures[field.victims[index]]
            close = (
                length(victim.x - x, victim.y - y)
                <= field.laws.base.small_template / 2 + BASE_RADIUS
            )
            worth += -99 if victim.side == figure.side else close
        seen = attacks.sees(field, figure, x - figure.x, y - figure.y, False)
        if worth >= _WORTH_A_BARREL and seen and in_sight(field.table, figure.x, figure.y, x, y):
            return attack_piece(battle, figure, piece)
    return False


@kernel
def play_part(battle: Battle, figure: Figure) -> bool:
    field = battle.field
    if figure.gun == Gun.JAMMED:
        note(field.dice, UNJAMS, figure.number)
        if attacks.avoids_vines(field, figure) and leadership(field, figure):
            figure.gun, battle.aim.stale = Gun.READY, True
        return True
    if figure.gun == Gun.EMPTY:
        return _fetch_ammunition(battle, figure)
    return (
        field.laws.barrels.count > 0 and figure.side == DEFENDER and _shoot_a_barrel(battle, figure)
    )
