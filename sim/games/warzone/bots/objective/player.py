"""Answering each question that the rules ask."""

from sim.core.kernels.decorator import kernel, part_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import clear, copy
from sim.games.warzone.bots.objective import (
    acting,
    deploying,
    fortifying,
    groups,
    planning,
    scouting,
    survey,
    ways,
)
from sim.games.warzone.bots.objective import orders as given
from sim.games.warzone.bots.objective.arms import size_up
from sim.games.warzone.bots.objective.knowledge import is_personality, is_precious
from sim.games.warzone.bots.objective.mind import Mind, Plan, Role
from sim.games.warzone.bots.objective.roles import hide
from sim.games.warzone.bots.objective.turn_order import by_an_officer, most_urgent
from sim.games.warzone.keys.playbooks import Playbook
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle import turns
from sim.games.warzone.rules.battle.state import DEFENDER, Ask, Battle
from sim.games.warzone.rules.battle.troops import command_distance
from sim.games.warzone.rules.battle.victory import escort
from sim.games.warzone.rules.field import NOBODY
from sim.games.warzone.rules.figures import able, members
from sim.tabletop.rects import distance_to

TAKES_PLAN = event("plan", "{side} takes the plan: {plan}", depth=1, side="side", plan=Plan)
TAKES_ROLE = event("role", "{unit} takes the role: {role}", unit="unit", role=Role)

_NOTHING_YET = 0.3  # wounds that its readiest unit could deal


@kernel
def begin_game(battle: Battle, mind: Mind) -> None:
    """Once the terrain is laid."""
    field, combat = battle.field, battle.field.laws.combat
    cover, mind.scenery.drawn = mind.scenery.cover, -1
    cover.obscured, cover.reach = combat.obscured, combat.obscured_within
    cover.soft, cover.hard = combat.soft_cover, combat.hard_cover
    mind.charted, mind.plugs, mind.rethink = -1, 0, False
    mind.sealed = battle.gate_count > 0 and ways.is_sealed(battle, mind, field.figures[0])
    for number in range(field.unit_count):
        clear(mind.orders[number])
    for number in range(field.figure_count):
        mind.posts[number].stayed, mind.worths[number] = NOBODY, 0.0
    for side in range(battle.side_count):
        size_up(battle, mind, battle.sides[side])


@kernel
def sit_down(mind: Mind, side: int, playbook: Playbook) -> None:
    stance = mind.stances[side]
    clear(stance)
    copy(stance.doctrine, playbook)
    stance.daring, stance.quarry = 1.0, NOBODY


@kernel
def _choose_unit(battle: Battle, mind: Mind, side: int) -> None:
    stance = mind.stances[side]
    if stance.news != planning.news(battle):
        planning.plan_side(battle, mind, side)
    if stance.plan != stance.told:
        stance.told = stance.plan
        note(battle.field.dice, TAKES_PLAN, side, stance.plan)
    found, least = most_urgent(battle, mind, side)
    if not (battle.hiding and least > -_NOTHING_YET and scouting.play_decoy(battle)):
        strikes = -_NOTHING_YET > least > given.FIRST / 2
        turns.activate(battle, by_an_officer(battle, found) if strikes else found)


@kernel
def _begin_unit(battle: Battle, mind: Mind, number: int) -> None:
    field, unit, orders = battle.field, battle.field.units[number], mind.orders[number]
    survey.list_targets(battle, mind, unit.side)
    if battle.commander == NOBODY:
        return
    if battle.gate_count and unit.side != DEFENDER:
        ways.count_queues(battle, mind, unit.side)
    if orders.shy:
        scout = field.figures[battle.commander]
        for figure in members(field, unit):
            scout = figure if able(figure) and is_precious(battle, figure) else scout
        groups.look_around(battle, mind, scout)
        hide.find_refuge(battle, mind, scout, orders)
    if orders.role != orders.told:
        orders.told = orders.role
        note(field.dice, TAKES_ROLE, number, orders.role)


@kernel
def _call_up(battle: Battle, mind: Mind, number: int) -> None:
    """A carrier goes before those it may hand over to, but after the leader who must keep it in
    command. A lone personality goes after its guards. One who drops out goes while it is still led.
    """
    field, runner = battle.field, mind.orders[number].runner
    for figure in members(field, field.units[number]):
        post = mind.posts[figure.number]
        if post.first and turns.call_up(battle, figure):
            return
    for figure in members(field, field.units[number]):
        if is_personality(battle, figure):
            if not figure.acted and not escort.guards(battle):
                for guard in members(field, field.units[number]):
                    if guard.number != figure.number and turns.call_up(battle, guard):
                        return
            if turns.call_up(battle, figure):
                return
        elif (
            (is_precious(battle, figure) or figure.number == runner)
            and able(figure)
            and not figure.acted
        ):
            chief, area = field.figures[battle.commander], mind.orders[number].area
            if figure.number == runner:
                led = (
                    distance_to(area, chief.x, chief.y)
                    > command_distance(battle, field.laws.combat.command) + 0.5
                )
            else:
                led = battle.kits[figure.number].objects > 0 and not mind.posts[chief.number].given
            led &= not figure.undead
            if (led and turns.call_up(battle, chief)) or turns.call_up(battle, figure):
                return


@part_kernel
def answer(battle: Battle, mind: Mind) -> None:
    """Any question but a turn's, which is for all sides."""
    place, ask, figures = battle.place, battle.place.ask, battle.field.figures
    if ask == Ask.ACTION:
        acting.act(battle, mind, figures[place.figure])
    elif ask == Ask.FIGURE:
        carried = battle.terms.victory in (Victory.PRIZE, Victory.PLANS)
        moved_on = carried and mind.stances[place.side].news != planning.news(battle)
        if moved_on:  # an object has changed hands, and the rest of the unit has yet to act
            planning.plan_side(battle, mind, place.side)
        if place.fresh or moved_on:
            _begin_unit(battle, mind, place.unit)
        victory = battle.terms.victory
        if Victory.PRIZE <= victory <= Victory.ESCORT or victory == Victory.CONVOY:
            _call_up(battle, mind, place.unit)
    elif ask == Ask.REACTION:
        acting.react(battle, mind, figures[place.figure], figures[place.mover])
    elif ask == Ask.UNIT:
        _choose_unit(battle, mind, place.side)
    elif ask == Ask.DEPLOYMENT:
        deploying.deploy_unit(battle, mind, place.unit)
    elif ask == Ask.DECOY:
        scouting.place_decoy(battle, mind, place.side)
    elif ask == Ask.FORTIFICATION:
        fortifying.fortify(battle)
    elif ask == Ask.REINFORCEMENT:
        deploying.deploy_alone(battle, mind, figures[place.figure])
