"""`escort`: the attacker brings the personality to the objective, and the defender kills it.

The personality is the first figure of the attacker's first unit, so it shares that unit's survival
test and penalties. Its guards take its hits in `fieldworks.hits`.
"""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.rules.battle.state import ATTACKER, DEFENDER, Battle, Ending
from sim.games.warzone.rules.battle.victory.common import decide
from sim.games.warzone.rules.field import Figure, State
from sim.games.warzone.rules.figures import able, present
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.crowd import around
from sim.tabletop.rects import in_zone

ALONE = event("unescorted", "the personality has nobody in contact, and cannot act")


@inline_kernel
def personality(battle: Battle) -> Figure:
    return battle.field.figures[battle.sides[ATTACKER].first]


@kernel
def appoint(battle: Battle) -> None:
    battle.field.ward = personality(battle).number + 1


@kernel
def guards(battle: Battle) -> int:
    field, ward, count = battle.field, personality(battle), 0
    for index in range(around(field.crowd, ward.x, ward.y, IN_CONTACT)):
        other = field.figures[field.crowd.found[index]]
        count += other.side == ATTACKER and other.number != ward.number and able(other)
    return count


@kernel
def begin_figure(battle: Battle, figure: Figure) -> None:
    if figure.number + 1 == battle.field.ward and figure.actions and not guards(battle):
        figure.actions = 0
        note(battle.field.dice, ALONE)


@kernel
def review(battle: Battle) -> None:
    ward = personality(battle)
    if present(ward) and in_zone(battle.terms.objective, ward.x, ward.y):
        battle.score.escaped = 1
        decide(battle, ATTACKER, Ending.OBJECTIVE)
    elif ward.state >= State.DEAD:
        decide(battle, DEFENDER, Ending.OBJECTIVE)
    elif battle.sides[ATTACKER].active <= able(ward):
        decide(battle, DEFENDER, Ending.ANNIHILATION)
