"""What a result must say of armies that a mission, or the engine, cannot make full use of."""

from collections import Counter
from collections.abc import Sequence

from sim.core import language
from sim.core.language import later
from sim.games.magamance import lists
from sim.games.magamance.ids import Kind, Objective, Party, Role, Skill, Special
from sim.games.magamance.keys.battle import BattleSettings

# The fewest and the most units of each role.
_FORCE_ORGANISATION = {
    Role.HQ: (1, 2),
    Role.TROOPS: (2, 6),
    Role.ELITES: (0, 3),
    Role.FAST_ATTACK: (0, 3),
    Role.HEAVY_SUPPORT: (0, 3),
}


def unplayed(
    settings: BattleSettings, missions: Sequence[str], units: list[lists.Listed]
) -> list[str]:
    """A warning that lists the special rules that the engine does not play, if there are any."""
    rules = lists.unplayed(settings, units)
    for name in missions:
        mission = settings.rules.missions[name]
        rules += [f"{rule} ({name})" for rule in mission.special if rule not in Special.ids()]
        for orders in (mission.attacker, mission.defender):
            rules += [
                f"{rule} ({name})"
                for rule in orders.skills + orders.deployed_skills
                if rule not in Skill.ids()
            ]
    said = later("These special rules are not played: {rules}.", rules=", ".join(rules))
    return [said] if rules else []


def _deploys(allowed: Sequence[str], units: list[lists.Listed]) -> bool:
    carried, roles = {unit.carries for unit in units}, {str(unit.role) for unit in units}
    if any(unit.role == Role.TROOPS and unit.name in carried for unit in units):
        roles.add(str(Role.MOUNTED_TROOPS))
    return not allowed or bool(roles & set(allowed))


def _scores(settings: BattleSettings, objective: Objective, units: list[lists.Listed]) -> bool:
    if objective == Objective.DOMINATION:
        return any(unit.kind <= Kind.JUMP_INFANTRY for unit in units)
    return objective < Objective.CAPTURE or any(
        unit.role == Role.TROOPS
        and unit.kind < Kind.WALKER
        and "swarm" not in (*unit.rules, *settings.profiles[unit.models[-1]].rules)
        for unit in units
    )


def of_a_side(
    settings: BattleSettings, name: str, side: str, units: list[lists.Listed]
) -> list[str]:
    mission, found = settings.rules.missions[name], []
    allowed = getattr(mission, side).deploys
    if not _deploys(allowed, units):
        found.append(
            later(
                "The {side} has no unit that {mission} deploys ({roles}): all start in reserve.",
                side=language.name(side),
                mission=name,
                roles=", ".join(allowed),
            )
        )
    if not _scores(settings, mission.objective, units):
        found.append(
            later(
                "The {side} has no {dominating:infantry|Troops on foot}, "
                "so it cannot score in {mission}.",
                side=language.name(side),
                dominating=mission.objective == Objective.DOMINATION,
                mission=name,
            )
        )
    counts = Counter(unit.role for unit in units if unit.takes_slot)
    if broken := [
        f"{role}: {counts[role]} ({fewest}-{most})"
        for role, (fewest, most) in _FORCE_ORGANISATION.items()
        if not fewest <= counts[role] <= most
    ]:
        found.append(
            later(
                "The {side} is outside the force organisation, and plays as it is: {roles}.",
                side=language.name(side),
                roles=", ".join(broken),
            )
        )
    return found


def of_a_league_army(
    settings: BattleSettings, missions: Sequence[str], army: str, units: list[lists.Listed]
) -> list[str]:
    rules, found = {name: settings.rules.missions[name] for name in missions}, []
    if waits := [
        name
        for name, mission in rules.items()
        if not all(_deploys(getattr(mission, side).deploys, units) for side in Party.ids())
    ]:
        said = {"army": army, "missions": ", ".join(waits)}
        found.append(later("{army} may have no unit to deploy in {missions}.", **said))
    if idle := [name for name in rules if not _scores(settings, rules[name].objective, units)]:
        said = {"army": army, "missions": ", ".join(idle)}
        found.append(later("{army} has no unit that can score in {missions}.", **said))
    return found
