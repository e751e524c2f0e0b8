"""What a designer writes: a study's own scenario and army, and what is refused."""

import json
import shlex
from pathlib import Path

import pytest

import sim
from sim.cli.main import answer
from tests.support import command

STUDY = Path(__file__).with_name("bridge.toml")
OWN = "scenario=raid rules.scenarios.raid.victory=annihilation rules.scenarios.raid"
GATES = "; ".join(f"barricade at {x} 0 1 x 1" for x in range(17))


def test_a_tenth_scenario_with_its_own_army_plays_from_a_study():
    rows = {row["metric"]: row["mean"] for row in sim.run(STUDY).to_dict()["rows"]}
    assert rows["win.attacker"] + rows["win.defender"] + rows["draw"] == pytest.approx(1)
    told = sim.replay(STUDY).events
    raiders = [e["profile"] for e in told if e["event"] == "deploys" and e["side"] == "attacker"]
    # 119 + 94 + 119 + 48 points, and the 20 left buy nobody.
    squads = ["leader", *["raider"] * 4], ["raider"] * 3 + ["medic"]
    assert raiders == [*squads[0], *squads[1], *squads[0], "raider", "raider"]
    assert "carbine" in {event["weapon"] for event in told if event["event"] == "fires"}
    assert {"road", "rough", "building", "wood", "sandbags"} == {
        event["kind"] for event in told if event["event"] == "terrain"
    }


def test_french_names():
    game = sim.Warzone(scenario="la nuit des morts-vivants", difficulty="Enfer")
    assert (game.scenario, str(game.difficulty)) == ("living_dead", "hell")
    # In a process of its own, where no other experiment has loaded the names.
    done = command("rules", "breach", "obstacle=Métal renforcé", "--json")
    assert "reinforced_metal" in json.dumps(json.loads(done.stdout))


@pytest.mark.parametrize(
    ("line", "key", "words"),
    [
        ("scenario=exfiltration attacker.points=1000", "attacker.points", "a zone that holds 30"),
        ("defender.points=4000", "defender.points", "a zone that holds 116"),  # 2 x 14 in walls
        ("scenario=exfiltration defender.army=mechanised", "defender.army", "allows no vehicle"),
        ("scenario=exfiltration attacker.army=mechanised", "attacker.army", "allows no vehicle"),
        ("players=3", "players", "for 2 or 4 or 6 players, not 3"),
        ("scenario=exfiltration players=4", "players", "for 2 players"),
        ("scenario=plunder players=6", "players", "for 2 or 4 players"),
        ("attacker.points=100000", "attacker.points", "limit of 2,000 figures"),
        ("scenario=living_dead difficulty=hell deadline=100", "attacker.points", "reinforcements"),
        ("attacker.points=5", "attacker.points", "too few to buy one figure"),
        ("scenario=sabotaje", "scenario", "did you mean sabotage?"),
        ("attacker.army=lign", "attacker.army", "did you mean line?"),
        ("attacker.doctrine=idel", "attacker.doctrine", "did you mean idle?"),
        ("player3.points=500", "player3", "sides are attacker, defender"),
        ("scenario=rescue players=4 deadline_winner=attacker", "deadline_winner", "no attacker"),
        ("attacker.fortifications=trench", "attacker.fortifications", "12 pas from every edge"),
        ("'defender.mines=2 bouding'", "defender.mines", "did you mean bounding?"),
        ("'defender.mines=33 flare'", "defender.mines", "32 at most"),
        ("'armies.line.units=4 troper'", "armies.line.units", "did you mean trooper?"),
        ("profiles.trooper.weapon=riffle", "profiles.trooper.weapon", "did you mean rifle?"),
        ("scenario=plunder rules.objects.per_player=16", "per_player", "take fewer"),
        (f"{OWN}.attacker_army=mob", "raid.attacker_army", "is unknown"),
        (f"{OWN}.objective='at 90 0 1 x 1'", "raid.objective", "off a table of 48"),
        (f"{OWN}.attacker_zone='south 0.5'", "raid.attacker_zone", "at least 1 x 1"),
        (f"{OWN}.attacker_zone='south 45'", "rulings.table_size", "zones would touch"),
        (f"{OWN}.special='horde; free_for_all'", "raid.special", "horde needs two sides"),
        (f"{OWN}.terrain='wall of gold centre 3'", "raid.terrain", "'gold' is unknown"),
        (f"{OWN}.terrain='90% wall table'", "raid.terrain", "Use less terrain"),
        (f"{OWN}.terrain='{GATES}'", "raid.terrain", "16 barricades at most"),
        (f"{OWN}.terrain='barricade south 6'", "attacker.points", "a zone that holds 0"),
    ],
)
def test_a_refusal_names_the_key_and_the_cause(line, key, words):
    with pytest.raises(sim.InputError) as refusal:
        answer(["run", "warzone", *shlex.split(line)])
    assert key in str(refusal.value)
    assert words in str(refusal.value)
    assert "\n" not in str(refusal.value)
