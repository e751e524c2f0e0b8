"""Copying what is known of each unit into the lineup, where many are weighed at once."""

from sim.core.kernels.bits import lowest
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.singles import Singles, greatest, load
from sim.games.magamance.bots.objective.arms import SPILL, in_play
from sim.games.magamance.bots.objective.gunnery import terrain_save
from sim.games.magamance.bots.objective.mind import Lineup, Mind, by_size
from sim.games.magamance.bots.objective.threat import worths
from sim.games.magamance.ids import NO_SAVE
from sim.games.magamance.rules.odds import chance
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import armoured, on_table

_GLUT = 0.5  # the share of its worth that a prey loses, when it has enough hunters


@kernel
def place(mind: Mind, unit: Unit) -> None:
    """Once it is sized up, and its stakes are set."""
    lineup, arms, slot = mind.lineup, mind.arms[unit.number], unit.number & 0xFFFF
    lineup.x[slot], lineup.y[slot] = arms.x, arms.y
    lineup.rim[slot], lineup.depth[slot] = arms.rim, arms.depth
    lineup.facing_x[slot], lineup.facing_y[slot] = arms.facing_x, arms.facing_y
    lineup.linear[slot] = arms.stake + arms.bounty * arms.frailty
    lineup.cubic[slot] = arms.bounty * (1 - arms.frailty)
    lineup.expected[slot] = (arms.presence > 0.5) & (unit.place != Place.EMBARKED)
    lineup.standing[slot] = on_table(unit) & (unit.combat == 0)


@inline_kernel
def unclaimed(mind: Mind, claimed: float) -> float:
    """The share of its worth that is left, once others are all but sure to destroy it."""
    return 1 - by_size(mind, _GLUT, 0.8) * min(max(2.5 * claimed - 1.5, 0.0), 1.0)


@kernel
def claim(mind: Mind, prey: Unit, share: float) -> None:
    """Add to the share of its worth that its enemies count on taking."""
    arms = mind.arms[prey.number]
    arms.claimed += share
    weight = arms.exposure if prey.place else 0.05 + 0.5 * arms.presence
    mind.lineup.weight[prey.number] = weight * unclaimed(mind, arms.claimed) * in_play(prey)


@kernel
def place_as_prey(battle: Battle, mind: Mind, unit: Unit) -> None:
    lineup, slot = mind.lineup, unit.number & 0xFFFF
    place(mind, unit)
    claim(mind, unit, 0.0)
    sheltered = on_table(unit) & (unit.shelter < NO_SAVE)
    lineup.cover[slot] = 2 * chance(terrain_save(battle, unit)) * sheltered
    lineup.spill[slot] = SPILL * (unit.place == Place.EMBARKED)
    lineup.armoured[slot] = armoured(unit) * (1 + on_table(unit))
    lineup.locked[slot], lineup.brawler[slot] = unit.combat != 0, unit.brawler
    lineup.pace[slot] = mind.arms[slot].pace


@inline_kernel
def worths_across(lineup: Lineup, first: int, harm: Singles) -> Singles:
    """Of a harm to each unit, from that one on."""
    return worths(harm, load(lineup.linear, first), load(lineup.cubic, first))


@inline_kernel
def best_of(values: Singles) -> tuple[int, float]:
    """The first lane that has the most, and how much that is."""
    most = greatest(values)
    return lowest(~(values < most)), most
