"""Short ways to set up a squad and to read what happened to it.

The default squad is five troopers at x = 0, 2, 4, 6 and 8, with AUT 10, FOR 4, ARM 8, TIR 8, COM 7,
DEP 3, one wound and three actions. Their rifle has DOM 10, and +1, 0 and -2 up to 6, 12 and 24 pas.
"""

import sim

# In a script, a direction is one d360.
ALONG, AHEAD, BACK = 360, 90, 180
# A march rolls three dice before each activation: the test, the penalty and the hazard.
PASS, FAIL, DANGER = (1, 1, 1), (20, 1, 1), (20, 20, 1)


def meets(hazard, rulings=None, rules=None, base=None, pas=10, **squad):
    """A fixed range keeps its die out of scripts."""
    return sim.Hazard(
        hazard=hazard,
        squad=squad,
        range=pas,
        rulings=rulings or {},
        rules={"hazards": {hazard: rules}} if rules else {},
        base=base or {},
    )


def marches(automatic=(), rolled="none", hazards="1-20 rockfall", squad=None, **keys):
    """One turn of one fighter at level 15 of an environment made to order."""
    penalties = rolled if ";" in rolled else f"1-19 {rolled}; 20 hazard"
    band = {"automatic": list(automatic), "penalties": penalties, "hazards": hazards}
    return sim.March(
        environment="trial",
        rules={"environments": {"trial": {"11-19": band}}},
        squad={"fighters": 1} | (squad or {}),
        **{"turns": 1, "range": 10} | keys,
    )


def seen(trace, event, *fields):
    """These fields of each event of one kind. Fighters are given by number, from 1."""

    def plain(value):
        return int(value.split()[1]) if str(value).startswith("fighter ") else value

    found = [[plain(e[field]) for field in fields] for e in trace.events if e["event"] == event]
    return [values[0] if len(fields) == 1 else tuple(values) for values in found]


def cost(trace):
    """The metrics that are not zero."""
    return {name: value for name, value in trace.metrics.items() if value}
