"""`demolition`: the attacker blows up the structure that fills the objective."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle import actions
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle, Ending, Token
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.battle.victory.common import (
    Thing,
    add_token,
    decide,
    tokens,
)
from sim.games.warzone.rules.checks import leadership
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.events import drawn
from sim.tabletop.geometry import within
from sim.tabletop.rects import Rect, distance_to, nearest_point
from sim.tabletop.sight import TOUCHING

PLANTS = event("plants", "{who} tries to place a charge", who="fighter")
DEFUSES = event("defuses", "{who} tries to remove charge {token}", who="fighter", token=int)
DEFUSED = drawn("token_gone", "charge {token} is removed", token=int)
EXPLODES = drawn("demolished", "charge {token} explodes, and the structure falls", token=int)

CHARGE_REACH = IN_CONTACT + 0.25  # from a base to a charge's marker that it touches


@inline_kernel
def structure(battle: Battle) -> Rect:
    return battle.terms.objective.rects[0]


@kernel
def issue_charges(battle: Battle) -> None:
    for figure in troops(battle, battle.sides[ATTACKER]):
        battle.kits[figure.number].explosives = figure.sapper = True


@kernel
def oldest_charge(battle: Battle) -> int:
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
    oldest, field = oldest_charge(battle), battle.field
    if (
        oldest != NOBODY
        and field.turn >= battle.tokens[oldest].turn + field.laws.rulings.sabotage_fuse
    ):
        _explode(battle, oldest)


@kernel
def review(battle: Battle) -> None:
    """The defender must annihilate the attacker, and then still remove any charge."""
    if not battle.sides[ATTACKER].active and oldest_charge(battle) == NOBODY:
        decide(battle, DEFENDER, Ending.ANNIHILATION)


@inline_kernel
def may_plant(battle: Battle, figure: Figure) -> bool:
    equipped = actions.may_act(battle, figure) and battle.kits[figure.number].explosives
    return equipped and distance_to(structure(battle), figure.x, figure.y) <= TOUCHING


@kernel
def plant(battle: Battle, figure: Figure) -> bool:
    if not may_plant(battle, figure):
        return False
    note(battle.field.dice, PLANTS, figure.number)
    if actions.spend(battle, figure) and leadership(battle.field, figure):
        battle.kits[figure.number].explosives = False
        battle.score.charges += 1
        x, y = nearest_point(structure(battle), figure.x, figure.y)
        add_token(battle, Thing.CHARGE, x, y)
    return True


@inline_kernel
def may_defuse(battle: Battle, figure: Figure, charge: Token) -> bool:
    live = battle.terms.victory == Victory.DEMOLITION and charge.number >= battle.ammunition
    touching = within(charge.x - figure.x, charge.y - figure.y, CHARGE_REACH)
    own_task = actions.may_act(battle, figure) and figure.side == DEFENDER
    return own_task and live and charge.there and touching


@kernel
def defuse(battle: Battle, figure: Figure, charge: Token) -> bool:
    """A failure sets it off."""
    if not may_defuse(battle, figure, charge):
        return False
    field = battle.field
    if actions.spend(battle, figure):
        note(field.dice, DEFUSES, figure.number, charge.number)
        if leadership(field, figure, battle.terms.demolition.defuse_modifier):
            charge.there = False
            note(field.dice, DEFUSED, charge.number)
        else:
            _explode(battle, charge.number)
    return True
