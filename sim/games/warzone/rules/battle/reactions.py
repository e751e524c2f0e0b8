"""Waiting, and who may react to an enemy's action. The reaction is a shot or a charge."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.lanes import WIDTH, load
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle import actions, shooting
from sim.games.warzone.rules.battle.state import Ask, Battle
from sim.games.warzone.rules.field import CONTACT, HANDS, NOBODY, Figure, Gun, Morale
from sim.games.warzone.rules.figures import able
from sim.tabletop.crowd import gaps
from sim.tabletop.events import drawn

WAITS = drawn("waits", "{who} waits", who="fighter")


@inline_kernel
def may_wait(battle: Battle, figure: Figure) -> bool:
    return actions.may_act(battle, figure)


@kernel
def wait(battle: Battle, figure: Figure) -> bool:
    """Keep the action for later, and give up the rest. Nobody can react to that."""
    if not may_wait(battle, figure):
        return False
    figure.actions, battle.go.noticed = 0, True
    if actions.spend(battle, figure):
        figure.waiting = battle.sides[figure.side].watching = True
        kit = battle.kits[figure.number]
        ready = figure.guns[0] == Gun.READY or (kit.second_weapon and figure.guns[1] == Gun.READY)
        farthest = max(kit.longest_range if ready else 0, figure.move + CONTACT)
        battle.watch[figure.number] = (farthest + 0.01) ** 2
        note(battle.field.dice, WAITS, figure.number)
    return True


@inline_kernel
def next_watcher(battle: Battle, mover: Figure, start: int) -> int:
    """The first waiting enemy, from this number on, who sees the figure act."""
    field = battle.field
    for number in range(battle.side_count):
        side = battle.sides[number]
        if number == mover.side or not side.watching:
            continue
        for first in range(max(side.first, start), side.end, WIDTH):
            near = gaps(field.crowd, first, mover.x, mover.y) < load(battle.watch, first)
            near = near and sight.maybe_in_line(
                field, mover, first, near & lanes.before(side.end - first)
            )
            while near:
                watcher, near = field.figures[first + lanes.lowest(near)], near & near - 1
                if _is_watching(battle, watcher, mover):
                    return watcher.number
    return NOBODY


@rare_kernel
def meet_charge(battle: Battle, watcher: Figure, charger: Figure) -> None:
    """A waiting figure shoots at one who charges it, before that one moves. Not with a template."""
    if not _is_watching(battle, watcher, charger):
        return
    place = battle.place
    place.ask, place.mover, place.in_hand = Ask.REACTION, charger.number, watcher.number + 1
    for hand in range(HANDS):
        weapon = shooting.weapon_in(battle, watcher, hand)
        if not (weapon.blast or weapon.flame) and shooting.shoot(battle, watcher, charger, hand):
            break
    place.ask, place.in_hand = Ask.ACTION, 0


@kernel
def _is_watching(battle: Battle, watcher: Figure, mover: Figure) -> bool:
    field, floored = battle.field, watcher.down and not watcher.lying
    if not able(watcher) or floored or field.units[watcher.unit].morale == Morale.ROUTED:
        watcher.waiting = False
    if not watcher.waiting:
        battle.watch[watcher.number] = 0.0
        return False
    return actions.foe(battle, watcher) == NOBODY and sight.visible(field, watcher, mover)
