"""A character's place: within a unit, where it is no easy kill, or alone, to contest a marker."""

from sim.core.kernels.decorator import kernel
from sim.games.magamance.bots.objective.mind import Mind
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.ids import NOBODY, Skill
from sim.games.magamance.rules import characters
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import army, on_table

# What a unit loses if a character who lacks it joins.
_FORWARD = 1 << Skill.INFILTRATE | 1 << Skill.SCOUTS
_SHARED = _FORWARD | 1 << Skill.DEEP_STRIKE | 1 << Skill.FLEET


@kernel
def find_company(battle: Battle, character: Unit) -> None:
    """The largest unit that it does not slow, and one that fights as it does if it can."""
    best, most = NOBODY, 0.0
    for host in army(battle, character.side):
        hinders = host.all_rules & _SHARED & ~character.all_rules
        if host.alive > 1 and not hinders and characters.may_join(battle, character, host):
            merit = (host.worth + 10 * host.alive) * (1 + (host.brawler == character.brawler))
            merit *= 1 + (host.kind == character.kind)
            if merit > most:
                best, most = host.number, merit
    if best != NOBODY:
        characters.join(battle, character, battle.units[best])


@kernel
def stay_behind(battle: Battle, host: Unit) -> None:
    """A character who would keep its unit from infiltrating or scouting finds another."""
    character = battle.units[host.escort]
    hinders = (
        host.own_rules & _FORWARD & ~host.all_rules and battle.terms.orders[host.side].infiltrates
    )
    if hinders and characters.leave(battle, character):
        find_company(battle, character)


@kernel
def goes_alone(battle: Battle, mind: Mind, host: Unit) -> bool:
    """To contest a marker, while its unit holds another."""
    staying = mind.orders[host.number].marker != NOBODY and hold.scores(battle, host)
    speed = mind.arms[host.number].speed
    wanted = staying and on_table(host) and hold.goes_uncontested(battle, mind, host, speed)
    return wanted and characters.leave(battle, battle.units[host.escort])
