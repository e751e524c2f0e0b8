"""Whole marches, against a calculation of their odds."""

from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import sim
from tests.games.warzone.printed import TABLES
from tests.games.warzone.squads import marches
from tests.support import assert_means, means

RIFLE = {pas: 1 if pas <= 6 else 0 if pas <= 12 else -2 for pas in range(1, 25)}
WEARINESS = {"exhaustion": (2, 6), "fever": (1, 4), "fatigue": (1, 0)}  # heaviest first


@cache
def volley(shots, score, jams_above, fumbled, spoilt):
    """Expected hits and jams, and the chance of ending on a natural 20."""
    if not shots:
        return 0, 0, fumbled
    hits = jams = ends_fumbled = 0
    for face in range(1, 21):
        jam = face > jams_above
        hit = not jam and (face == 1 or (face < 20 and face <= score - 4 * (fumbled or spoilt)))
        later = volley(shots - 1, score, jams_above, face == 20, jam)
        hits, jams = hits + hit + later[0], jams + jam + later[1]
        ends_fumbled += later[2]
    return hits / 20, jams / 20, ends_fumbled / 20


@cache
def activation(penalties, level, night, fumbled):
    """Hits, pas and actions lost, and the chance of ending on a natural 20."""

    def worst(name, pick=max, default=0):
        return pick((amount for given, amount in penalties if given == name), default=default)

    tired, weary = next((WEARINESS[name] for name in WEARINESS if worst(name)), (0, 0))
    sight = min(worst("low_visibility", min, 99), 12 if night else 99)
    score = 8 - weary - max(worst("hard_fighting"), 4 * night)
    jams_above = level if worst("jamming") else 20
    volleys = [
        volley((3 - tired) * (pas <= sight), score + modifier, jams_above, fumbled, False)
        for pas, modifier in RIFLE.items()
    ]
    hits, jams, ends_fumbled = (sum(column) / len(RIFLE) for column in zip(*volleys, strict=True))
    pas = 0 if worst("exhaustion") else (3 - tired) * max(3 - worst("slowed"), 1)
    return hits, pas, tired + jams, ends_fumbled


def expected(automatic, failure, level, night, turns=8):
    """One trooper's hits, pas and actions lost over a game with no hazard."""
    rolled = Counter({("none", 0): level / 20})
    for entry in failure:
        rolled[entry] += (20 - level) / 400
    awake, hits, pas, lost = {False: 1.0}, 0, 0, 0
    for _ in range(turns):
        after = Counter()
        for fumbled, share in awake.items():
            for entry, chance in rolled.items():
                weight = share * chance * (level / 20 if entry[0] == "fainting" else 1)
                did = activation((*automatic, entry), level, night, fumbled)
                hits, pas = hits + weight * did[0], pas + weight * did[1]
                lost += weight * did[2]
                after.update({True: weight * did[3], False: weight * (1 - did[3])})
        awake = after
        lost += 3 * (1 - sum(awake.values()))
    return hits, pas, lost


@pytest.mark.parametrize("night", [False, True])
@pytest.mark.parametrize("environment", ["jungle", "desert", "arctic", "underground"])
def test_what_every_level_costs_apart_from_its_hazards(environment, night):
    fair_hits, fair_pas, _ = expected((), (), 20, False)
    for level in range(11, 20):
        table = TABLES[environment, level]
        hits, pas, lost = expected(table.automatic, table.failure, level, night)
        # A mud torrent does nothing to a fighter of size 3.
        harmless = {f"rules.environments.{environment}.{table.band}.hazards": "1-20 mud_torrent"}
        squad = {"fighters": 1, "size": 3}
        game = sim.March(environment=environment, level=level, night=night, squad=squad, **harmless)
        truths = {"firepower": hits / fair_hits, "distance": pas / fair_pas, "actions_lost": lost}
        assert_means(game, 20_000, level, hazards=8 * (20 - level) / 400, killed=0, **truths)


@pytest.mark.parametrize(
    "weapon", ["pistol", "rifle", "machine_gun", "rocket", "grenade", "flamer"]
)
def test_fair_weather_costs_nothing(weapon):
    for keys in ({}, {"turns": 1, "squad.shooting": 20}, {"squad.shooting": 2, "squad.move": 5}):
        game = sim.March(environment="none", **{"squad.weapon": weapon} | keys)
        assert_means(game, 20_000, firepower=1)
        found = means(game, 100)
        assert (found["distance"], found["actions_lost"], found["hazards"]) == (1, 0, 0)


def test_the_rulebooks_example_needs_no_roll_but_keeps_the_automatic_limits():
    found = means(sim.March(environment="jungle", level=15, squad={"survival": 5}), 10_000)
    assert (found["hazards"], found["actions_lost"]) == (0, 0)
    assert found["distance"] == pytest.approx(2 / 3)


def test_hazards_strike_in_a_march_as_they_do_alone():
    band = {"automatic": [], "penalties": "1-20 hazard", "hazards": "1-20 python"}
    game = sim.March(turns=1, rules={"environments": {"jungle": {"15": band}}})
    assert_means(game, hazards=1 / 4, killed=(1 + 0.75 + 0.75**2) / 4, routed=0.75**2 / 4)


def test_fair_weather_is_the_yardstick_for_a_gun_whose_shots_vary_with_range():
    game = marches(squad={"weapon": "heavy_machine_gun", "survival": 20}, turns=2, range=None)
    assert_means(game, firepower=1)


def test_a_stored_playthrough():
    """This shows a change of rules or dice as a diff. Only the other tests say which is right."""
    game = sim.March(environment="desert", level=13, turns=4, squad={"medic": True})
    replay = sim.replay(game, seed=7, trial=59)
    stored = Path(__file__).with_name("march_playthrough.txt").read_text(encoding="utf-8")
    assert [event["text"] for event in replay.events] == stored.splitlines()
