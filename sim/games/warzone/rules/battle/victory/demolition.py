"""`demolition`: the attacker blows up the structure that fills the objective."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.rules.attacks import avoids_vines
from sim.games.warzone.rules.battle import moves
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle, Ending, Task
from sim.games.warzone.rules.battle.victory.common import (
    Thing,
    add_token,
    decide,
    send,
    spare_actions,
    spot,
    tokens,
)
from sim.games.warzone.rules.checks import leadership
from sim.games.warzone.rules.field import NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import able, members
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.events import drawn
from sim.tabletop.geometry import within
from sim.tabletop.rects import Rect, distance_to, nearest_point, set_rect
from sim.tabletop.sight import TOUCHING

PLANTS = event("plants", "{who} tries to place a charge", who="fighter")
DEFUSES = event("defuses", "{who} tries to remove charge {token}", who="fighter", token=int)
DEFUSED = drawn("token_gone", "charge {token} is removed", token=int)
EXPLODES = drawn("demolished", "charge {token} explodes, and the structure falls", token=int)

_BESIDE = 0.85  # an area this much larger than the structure holds those who touch it
_CLOSE = 9  # pas: attackers this near are shot first


@inline_kernel
def _structure(battle: Battle) -> Rect:
    return battle.terms.objective.rects[0]


@kernel
def issue_charges(battle: Battle) -> None:
    for figure in moves.troops(battle, battle.sides[ATTACKER]):
        battle.kits[figure.number].explosives = True


@kernel
def _oldest(battle: Battle) -> int:
    for token in tokens(battle):
        if token.there:
            return token.number
    return NOBODY


@kernel
def _explode(battle: Battle, number: int) -> None:
    note(battle.field.dice, EXPLODES, number)
    decide(battle, ATTACKER, Ending.OBJECTIVE)


@kernel
def end_turn(battle: Battle) -> None:
    oldest, field = _oldest(battle), battle.field
    if (
        oldest != NOBODY
        and field.turn >= battle.tokens[oldest].turn + field.laws.rulings.sabotage_fuse
    ):
        _explode(battle, oldest)


@kernel
def review(battle: Battle) -> None:
    """The defender must annihilate the attacker, and then still remove any charge."""
    for figure in moves.troops(battle, battle.sides[ATTACKER]):
        kit = battle.kits[figure.number]
        battle.wanted[figure.number] = 2 * (
            kit.explosives and distance_to(_structure(battle), figure.x, figure.y) < _CLOSE
        )
    if not battle.sides[ATTACKER].active and _oldest(battle) == NOBODY:
        decide(battle, DEFENDER, Ending.ANNIHILATION)


@kernel
def errand(battle: Battle, chief: Figure) -> None:
    field, structure, oldest = battle.field, _structure(battle), _oldest(battle)
    if chief.side == DEFENDER:
        battle.errand.race = True
        if oldest != NOBODY:
            charge = battle.tokens[oldest]
            area = spot(battle, charge.x, charge.y, _BESIDE)
            spare = (
                spare_actions(battle, chief, area, charge.turn + field.laws.rulings.sabotage_fuse)
                - 1
            )
            if spare >= 0:
                send(battle, Task.REACH, area, spare, True)
        return
    for figure in members(field, field.units[chief.unit]):
        if able(figure) and battle.kits[figure.number].explosives:
            area = field.scratch
            set_rect(
                area,
                structure.x,
                structure.y,
                structure.half_width + _BESIDE,
                structure.half_depth + _BESIDE,
            )
            last_turn = battle.terms.deadline - field.laws.rulings.sabotage_fuse
            near = distance_to(area, chief.x, chief.y) <= 2 * chief.move
            send(battle, Task.REACH, area, spare_actions(battle, chief, area, last_turn) - 2, near)
            battle.errand.race = True
            return


@kernel
def play_part(battle: Battle, figure: Figure) -> bool:
    field, kit, structure = battle.field, battle.kits[figure.number], _structure(battle)
    if figure.side == DEFENDER:
        return _defuse(battle, figure)
    if not kit.explosives or distance_to(structure, figure.x, figure.y) > TOUCHING:
        return False
    note(field.dice, PLANTS, figure.number)
    if avoids_vines(field, figure) and leadership(field, figure):
        kit.explosives = False
        battle.score.charges += 1
        x, y = nearest_point(structure, figure.x, figure.y)
        add_token(battle, Thing.CHARGE, x, y)
    return True


@kernel
def _defuse(battle: Battle, figure: Figure) -> bool:
    """The oldest charge first. A failure sets it off, but so would leaving it."""
    field, oldest = battle.field, _oldest(battle)
    if oldest == NOBODY:
        return False
    charge = battle.tokens[oldest]
    if not within(charge.x - figure.x, charge.y - figure.y, IN_CONTACT + 0.25):
        x, y = _outside(_structure(battle), charge.x, charge.y)
        steady = field.units[figure.unit].morale == Morale.STEADY
        return steady and battle.errand.rush and moves.go(battle, figure, x, y)
    if avoids_vines(field, figure):
        note(field.dice, DEFUSES, figure.number, oldest)
        if leadership(field, figure, battle.terms.demolition.defuse_modifier):
            charge.there = False
            note(field.dice, DEFUSED, oldest)
        else:
            _explode(battle, oldest)
    return True


@kernel
def _outside(structure: Rect, x: float, y: float) -> tuple[float, float]:
    """Where a base stands to touch this point of the structure's wall."""
    if structure.half_width - abs(x - structure.x) < structure.half_depth - abs(y - structure.y):
        return x + (0.6 if x > structure.x else -0.6), y
    return x, y + (0.6 if y > structure.y else -0.6)
