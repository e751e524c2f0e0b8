"""Markers and flares: hiding one's own hand, and finding the enemy's."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.objective.mind import Mind
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle import flares, markers
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.fieldworks.hits import blast_victims
from sim.games.warzone.rules.figures import apart
from sim.tabletop import ground
from sim.tabletop.geometry import within
from sim.tabletop.rects import random_part
from sim.tabletop.spots import random_place
from sim.tabletop.table import any_at

_TRIES = 12
_WORTH_A_FLARE = 4  # its unit's figures, times the enemies that it would light


@kernel
def place_decoy(battle: Battle, mind: Mind, side: int) -> None:
    """In cover if it can, as a real unit would be."""
    for attempt in range(_TRIES):
        x, y = random_place(mind.dice, random_part(mind.dice, battle.sides[side].zone))
        likely = attempt > _TRIES // 3 or any_at(battle.field.table, ground.COVER, x, y, 0.5)
        if likely and markers.place_decoy(battle, x, y):
            return


@kernel
def play_decoy(battle: Battle) -> bool:
    """It makes the enemy show a unit first."""
    played = False
    for number in range(battle.marker_count):
        played = played or markers.play_decoy(battle, number)
    return played


@kernel
def spot(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """A marker within its range, which its unit could then shoot at."""
    for number in range(battle.marker_count):
        marker = battle.markers[number]
        near = within(marker.x - figure.x, marker.y - figure.y, mind.arms[figure.number].reach)
        if near and markers.spot(battle, figure, number):
            return True
    return False


@kernel
def fire_flare(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """Over the most enemies that its unit could shoot at."""
    field, foes, best = battle.field, mind.foes, NOBODY
    most = _WORTH_A_FLARE / field.units[figure.unit].alive - 0.01
    for group in range(foes.lookouts.count):
        if foes.figures[group] == NOBODY:
            continue
        enemy = field.figures[foes.figures[group]]
        in_range = apart(figure, enemy) <= mind.arms[figure.number].reach
        if (
            in_range
            and sight.in_line(field, figure, enemy)
            and not sight.lit(field, enemy.x, enemy.y)
        ):
            lit = 0.0
            for index in range(
                blast_victims(field, enemy.x, enemy.y, field.laws.base.large_template, False)
            ):
                victim = field.victims[index]
                lit += -2 if field.figures[victim].side == figure.side else mind.worths[victim] > 0
            best, most = enemy.number if lit > most else best, max(lit, most)
    return best != NOBODY and flares.fire_flare(
        battle, figure, field.figures[best].x, field.figures[best].y
    )
