"""Making for the structure, placing charges and removing them."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.basic.memory import Memory, Task
from sim.games.warzone.bots.basic.sending import send, spare_actions, spot
from sim.games.warzone.bots.basic.walking import go
from sim.games.warzone.rules.battle.state import DEFENDER, Battle
from sim.games.warzone.rules.battle.victory import demolition
from sim.games.warzone.rules.field import NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import able, members
from sim.tabletop.rects import Rect, distance_to, set_rect

_BESIDE = 0.85  # an area this much larger than the structure holds those who touch it


@kernel
def errand(battle: Battle, memory: Memory, chief: Figure) -> None:
    field, structure, oldest = (
        battle.field,
        demolition.structure(battle),
        demolition.oldest_charge(battle),
    )
    if chief.side == DEFENDER:
        memory.errand.race = True
        if oldest != NOBODY:
            charge = battle.tokens[oldest]
            area = spot(memory, charge.x, charge.y, _BESIDE)
            spare = (
                spare_actions(battle, chief, area, charge.turn + field.laws.rulings.sabotage_fuse)
                - 1
            )
            if spare >= 0:
                send(memory, Task.REACH, area, spare, True)
        return
    for figure in members(field, field.units[chief.unit]):
        if able(figure) and battle.kits[figure.number].explosives:
            area = memory.spot
            set_rect(
                area,
                structure.x,
                structure.y,
                structure.half_width + _BESIDE,
                structure.half_depth + _BESIDE,
            )
            last_turn = battle.terms.deadline - field.laws.rulings.sabotage_fuse
            near = distance_to(area, chief.x, chief.y) <= 2 * chief.move
            send(memory, Task.REACH, area, spare_actions(battle, chief, area, last_turn) - 2, near)
            memory.errand.race = True
            return


@kernel
def play_part(battle: Battle, memory: Memory, figure: Figure) -> bool:
    """Defenders go for the oldest charge. A failure sets it off, but so would leaving it."""
    if figure.side != DEFENDER:
        return demolition.plant(battle, figure)
    oldest = demolition.oldest_charge(battle)
    if oldest == NOBODY:
        return False
    charge = battle.tokens[oldest]
    if demolition.defuse(battle, figure, charge):
        return True
    x, y = _outside(demolition.structure(battle), charge.x, charge.y)
    steady = battle.field.units[figure.unit].morale == Morale.STEADY
    return steady and memory.errand.rush and go(battle, memory, figure, x, y)


@kernel
def _outside(structure: Rect, x: float, y: float) -> tuple[float, float]:
    """Where a base stands to touch this point of the structure's wall."""
    if structure.half_width - abs(x - structure.x) < structure.half_depth - abs(y - structure.y):
        return x + (0.6 if x > structure.x else -0.6), y
    return x, y + (0.6 if y > structure.y else -0.6)
