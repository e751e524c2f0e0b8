"""How long the game may last, from the printed rolls alone."""

from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.singles import Singles, each, where
from sim.games.magamance.rules.odds import chance
from sim.games.magamance.rules.state import Battle

_LONGEST_WAIT = 8  # turns


@inline_kernel
def sure_turns(battle: Battle) -> int:
    """After this one."""
    return max(battle.laws.rules.turns - battle.turn, 0)


@inline_kernel
def follows(battle: Battle, turn: int) -> float:
    """The chance that another turn follows that one."""
    beyond, base = turn - battle.laws.rules.turns, battle.laws.base
    if beyond < 0:
        return 1.0
    return chance(base.sixth_turn if beyond == 0 else base.seventh_turn if beyond == 1 else 7)


@inline_kernel
def goes_on(battle: Battle) -> float:
    return follows(battle, battle.turn)


@inline_kernel
def turns_left(battle: Battle) -> float:
    """After this one, on average."""
    if battle.turn > battle.laws.rules.turns:
        return goes_on(battle)
    base = battle.laws.base
    return sure_turns(battle) + chance(base.sixth_turn) * (1 + chance(base.seventh_turn))


@inline_kernel
def plays_again(battle: Battle, side: int) -> float:
    """The chance that this side begins another turn."""
    return 1.0 if side != battle.opener and battle.active != side else goes_on(battle)


@inline_kernel
def delays(battle: Battle, reserved: bool) -> tuple[Singles, Singles]:
    """The turns that a unit may miss before it arrives, and the chance of each."""
    missed, chances, waiting = each(0.0), each(0.0), 1.0
    for turns in range(_LONGEST_WAIT):
        comes = chance(battle.laws.base.reserves + 1 - turns) * (turns > 0) if reserved else 1.0
        missed = where(1 << turns, float(turns), missed)
        chances, waiting = where(1 << turns, waiting * comes, chances), waiting * (1 - comes)
    return missed, chances
