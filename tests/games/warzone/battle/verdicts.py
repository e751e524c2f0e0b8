"""Who has won, by the rulebook's conditions, from the table as an `Onlooker` last saw it."""

import pytest

from tests.games.warzone.battle.games import events
from tests.games.warzone.battle.onlooker import Onlooker
from tests.games.warzone.battle.watching.table import BLUR
from tests.tabletop.plain import gap, inside


def _outcome(trace):
    names = [name for name in trace.metrics if name.startswith(("win.", "draw", "unfinished"))]
    return next(name for name in names if trace.metrics[name]).removeprefix("win.")


def _in(fighter, boxes, margin):
    return any(inside(fighter.spot, box, margin) for box in boxes)


def _active(seen):
    return [side for side in seen.zones if any(fighter.able for fighter in seen.of(side))]


def _annihilation(seen, trace):
    active = _active(seen)
    return {"unfinished"} if len(active) > 1 else set(active or ["draw"])


def _last_stand(seen, trace):
    if len(_active(seen)) < 2:
        return _annihilation(seen, trace)
    assert seen.turn == 6
    defenders = [fighter for fighter in seen.of("defender") if fighter.able]
    return {
        "defender" if any(_in(one, seen.objective, margin) for one in defenders) else "attacker"
        for margin in (-BLUR, BLUR)
    }


def _brought_home(seen, trace):
    carriers = [seen.fighters[event["who"]] for event in events(trace, "token_gone")]
    return [carrier.side for carrier in carriers]


def _best(trace):
    scores = {event["side"]: event["points"] for event in events(trace, "score")}
    best = [side for side in scores if scores[side] == max(scores.values())]
    return scores, set(best) | ({"draw"} if len(best) > 1 else set())


def _tokens(seen, trace):
    """Where each lies, and who holds it."""
    spots, holders = {}, {}
    for event in events(trace, "token", "token_taken", "token_dropped", "token_gone"):
        holders[event["token"]] = event["who"] if event["event"] == "token_taken" else None
        spots[event["token"]] = (event["x"], event["y"]) if "x" in event else None
    held = {token: seen.fighters[who] for token, who in holders.items() if who}
    return spots | {token: fighter.spot for token, fighter in held.items()}, held


def _plunder(seen, trace):
    assert seen.turn == 8
    (scores, best), (_, held) = _best(trace), _tokens(seen, trace)
    for side, score in scores.items():
        home = _brought_home(seen, trace).count(side)
        assert trace.metrics[f"objects.{side}"] == home
        dice = 3 * home + 1.5 * sum(fighter.side == side for fighter in held.values())
        dead = [one for one in seen.fighters.values() if one.state == "dead" and one.side != side]
        assert dice <= score <= 20 * dice + sum(fighter.profile.cost for fighter in dead)
    return best


def _rescue(seen, trace):
    return set(_brought_home(seen, trace)) or _annihilation(seen, trace)


def _priority_target(seen, trace):
    if _brought_home(seen, trace):
        return set(_brought_home(seen, trace))
    assert seen.turn == 8
    (scores, best), (spots, _) = _best(trace), _tokens(seen, trace)
    for number, (side, zone) in enumerate(seen.zones.items()):
        alive = [one for one in seen.of(side) if one.state in ("present", "buried")]
        nearest = min(gap(spot, zone[0]) for owner, spot in spots.items() if owner != number)
        expected = sum(one.profile.cost for one in alive) + 5 * max(20 - nearest, 0)
        assert scores[side] == pytest.approx(expected, abs=5 * BLUR)
    return best


def _exfiltration(seen, trace):
    ward = seen.fighters["personality A1.1"]
    escort = [fighter for fighter in seen.of("attacker") if fighter is not ward]
    if ward.state == "present" and ward.spot[1] >= seen.table[3] - 0.5 - 1e-6:
        return {"attacker"}
    lost = ward.state in ("dead", "fled") or not any(fighter.able for fighter in escort)
    return {"defender" if lost else "unfinished"}


def _sabotage(seen, trace):
    placed = {event["token"]: event["turn"] for event in events(trace, "token")}
    for event in events(trace, "token_gone"):
        del placed[event["token"]]
    assert all(seen.turn <= turn + 2 for turn in placed.values())
    if events(trace, "demolished"):
        last = [event["event"] for event in trace.events].index("demolished")
        attempt, test = trace.events[last - 2 : last]
        botched = attempt["event"] == "defuses" and not test["passed"]
        assert botched or seen.turn == min(placed.values()) + 2
        return {"attacker"}
    return {"unfinished" if placed or "attacker" in _active(seen) else "defender"}


def _ambush(seen, trace):
    convoy = seen.of("defender")
    through = [fighter for fighter in convoy if fighter.state == "safe"]
    assert all(_in(fighter, seen.objective, BLUR) for fighter in through)
    assert trace.metrics["escaped"] == len(through)
    total = sum(fighter.profile.cost for fighter in convoy)
    if 2 * sum(fighter.profile.cost for fighter in through) >= total:
        return {"defender"}
    assert seen.turn == 8 or 2 * trace.metrics["points_lost.defender"] > total
    return {"attacker"}


def _living_dead(seen, trace):
    aboard = [fighter for fighter in seen.of("defender") if fighter.state == "safe"]
    landings = [event["turn"] for event in events(trace, "helicopter") if event["landed"]]
    assert all(turn in (6, 7, 8) for turn in landings)
    assert landings or not aboard
    if events(trace, "overrun"):
        assert landings
        return {"attacker"}
    assert aboard or seen.turn == 8 or "defender" not in _active(seen)
    return {"defender" if aboard else "attacker"}


def judge(game, trace):
    """For one of the nine scenarios, with its printed deadline and the default rulings."""
    seen, outcome = Onlooker(game, trace), _outcome(trace)
    assert outcome in globals()[f"_{game.scenario}"](seen, trace)
    assert outcome != "unfinished" or seen.turn == game.rulings.turn_cap
    return outcome
