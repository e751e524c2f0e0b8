"""What a strategy works out before any campaign, so that it need not score every hex."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import word
from sim.games.ombre.keys.rules import BUILDINGS, Building
from sim.games.ombre.rules.board import defence_slot
from sim.games.ombre.rules.conquest_roll import approach, needed, strain
from sim.games.ombre.rules.hexes import Hexes
from sim.games.ombre.rules.state import NEEDS, NEIGHBOURS, Mind, Setup


@inline_kernel
def chance(setup: Setup, need: int) -> int:
    """In 36ths."""
    odds: int = setup.odds[word(need + NEEDS // 2)]
    return odds


@inline_kernel
def fussy(mind: Mind) -> bool:
    """Whether a hex's worth depends on more than its building."""
    return mind.leader | mind.shelter != 0


@inline_kernel
def likely(cities: Hexes, reach: Hexes, beaten: Hexes, ruins: Hexes, undefended: Hexes) -> Hexes:
    """The targets that a strategy scores first, if it is not fussy. This changes no choice."""
    return (reach & (cities | undefended)) | (beaten & ~ruins & (cities | reach))


@kernel
def _allow_for(setup: Setup, mind: Mind, building: int, ruins: bool, defence: int) -> None:
    """Raise the ceilings to what such a hex can score, wherever it lies."""
    city = building == Building.CITY
    worth = max(mind.worth[building] + mind.shelter * defence + max(mind.leader, 0), 0)
    for adjacent in (False, True):
        for beaten in (False, True):
            remote = not (adjacent or city)
            unlikely = not (fussy(mind) or likely(city, adjacent, beaten, ruins, defence == 0))
            position = approach(setup.roll, adjacent, beaten)
            for earlier in range(_attempts(setup) * (remote or unlikely)):
                need = needed(setup.roll, defence, position, strain(setup.roll, earlier))
                outlook, score = mind.outlooks[earlier], chance(setup, need) * worth
                outlook.ceiling = max(outlook.ceiling, score)
                outlook.remote_ceiling = max(outlook.remote_ceiling, score * remote)


@inline_kernel
def _attempts(setup: Setup) -> int:
    return setup.generals * setup.rules.turn.actions_per_win + 1


@kernel
def look_out(setup: Setup, mind: Mind) -> None:
    """Fill in a new mind's outlooks."""
    rules = setup.roll
    for earlier in range(_attempts(setup)):
        for beaten in (False, True):
            need = needed(rules, 0, approach(rules, True, beaten), strain(rules, earlier))
            mind.outlooks[earlier].open_ground[int(beaten)] = (
                chance(setup, need) * mind.worth[Building.NONE]
            )
    for building in range(BUILDINGS):
        for ruins in (False, True):
            for generators in range(NEIGHBOURS + 1):
                defence = setup.defences[defence_slot(building, ruins, generators)]
                _allow_for(setup, mind, building, ruins, defence)
