"""Hazards made of steps. Expected values are worked out from the words, for the default squad."""

import json
import random
import re
from pathlib import Path

import pytest

import sim
from sim.cli.main import answer
from sim.core import language
from sim.core.running.trials import TrialRunner
from sim.games.warzone.keys import hazard_words
from sim.games.warzone.keys.hazards import STEPPED
from tests.games.warzone.squads import ALONG, DANGER, cost, seen
from tests.games.warzone.test_invariants import play
from tests.support import assert_means, scripted

BOG_GAS = [
    {"who": "within 4 of leader", "test": "leadership", "fail": ["knocked_down", "lose 2 actions"]},
    {"who": "failed", "test": "survival 10", "fail": ["wound"], "when": "turn_end"},
]
NO_PANIC = {"half_strength_test": False}


def own(*steps, **squad):
    rules = {"hazards": {"own": {"steps": steps}}}
    return sim.Hazard(hazard="own", rules=rules, squad=squad, range=10, base=NO_PANIC)


def rows(game, trials=300):
    return TrialRunner(game, key=3).rows(0, trials).tolist()


def test_the_bog_gas():
    # Three fighters stand within 4. Half fail and lose all 3 actions, and half of those die.
    assert_means(own(*BOG_GAS), 50_000, wounds=3 / 4, actions_lost=3 / 2 * 3)
    trace = scripted(own(*BOG_GAS), 11, 10, 11, 10, 11)
    kinds = [event["event"] for event in trace.events]
    assert kinds[kinds.index("turn_end") :] == ["turn_end", "test", "test", "killed"]
    assert (seen(trace, "knocked_down", "who"), seen(trace, "killed", "who")) == ([1, 3], [3])


@pytest.mark.parametrize(
    ("who", "hit"),
    [
        ("all", [1, 2, 3, 4, 5]),
        ("leader", [1]),
        ("farthest", [5]),
        ("2 farthest", [5, 4]),
        ("9 farthest", [5, 4, 3, 2, 1]),
        ("within 2 of leader", [1, 2]),
        ("within 3.9 of farthest", [4, 5]),
        ("wounded", []),
        ("prone", []),
        ("flying", []),
        ("size 1 or less", []),
        ("leader, strength under 5", [1]),
        ("2 farthest, strength under 4", []),
    ],
)
def test_who_is_hit(who, hit):
    assert seen(scripted(own({"who": who, "effect": "killed"}, wounds=3)), "killed", "who") == hit


def test_later_steps_find_what_earlier_ones_left():
    game = own(
        {"who": "leader", "effect": "wound"},
        {"who": "farthest", "effect": "knocked down"},
        {"who": "wounded", "effect": "lose 1 action"},
        {"who": "prone", "effect": "2 wounds"},
        {"who": "same", "effect": "lose 2 actions"},
        wounds=3,
    )
    assert cost(scripted(game)) == {"wounds": 1 + 2, "actions_lost": 1 + 3}


def test_a_rolled_number_of_victims_are_all_different():
    game = own({"who": "d20/5 at random", "effect": "wound"}, wounds=2)
    assert_means(game, 50_000, wounds=2.5, killed=0)
    assert seen(scripted(game, 6, 3, 3), "wound", "who") == [3, 4]


@pytest.mark.parametrize(
    ("test", "passing"),
    [
        ("survival 7", 7),
        ("leadership", 10),
        ("leadership -3", 7),
        ("strength", 8),
        ("Force +2", 10),
        ("armour 12", 8 + 10 - 12),
        ("morale", 10),
        ("morale -4", 6),
    ],
)
def test_the_highest_roll_that_passes(test, passing):
    game = own({"who": "leader", "test": test, "fail": "wound", "pass": "2 wounds"}, wounds=5)
    wounds = [
        scripted(game, face, then_random=True).metrics["wounds"] for face in (passing, passing + 1)
    ]
    assert wounds == [2, 1]


def test_failed_and_passed_follow_the_last_test():
    game = own(
        {"test": "leadership"},
        {"who": "failed", "effect": "lose 1 action"},
        {"who": "passed", "test": "survival 4"},
        {"who": "passed", "effect": "wound", "when": "turn_end"},
    )
    assert_means(game, 50_000, actions_lost=5 / 2, wounds=5 / 2 * 4 / 20)


def test_morale_is_tested_once_and_only_if_someone_is_hit():
    game = own({"test": "survival 18", "fail": "wound"}, {"who": "failed", "test": "morale"})
    # With every fighter dead, nobody is left to test.
    assert_means(game, 100_000, panicked=(1 - 0.9**5 - 0.1**5) / 2, routed=0)
    shared = own(
        {"who": "within 2 of leader", "test": "morale"}, {"who": "failed", "effect": "wound"}
    )
    assert_means(shared, 50_000, wounds=2 / 2, panicked=1 / 2)


def test_a_d20_table_of_effects():
    table = ["1-10 nothing", "11-19 lose 1 action", "20 wound, wound"]
    assert_means(
        own({"table": table}, wounds=3), 50_000, actions_lost=5 * 9 / 20, wounds=5 * 2 / 20
    )


def test_being_moved():
    swept = scripted(own({"who": "2 farthest", "effect": "swept d6"}), ALONG, 4)
    assert seen(swept, "thrown", "who", "x") == [(5, 12), (4, 10)]
    carried = scripted(own({"who": "within 2 of farthest", "effect": "carried 3"}), ALONG)
    assert seen(carried, "thrown", "who", "x") == [(4, 3), (5, 11)]


def test_a_rescue_has_its_own_cost():
    step = {"who": "farthest", "effect": "stuck"}
    assert cost(scripted(own(step))) == {"actions_lost": 2}  # a move into contact, and 1 action
    assert cost(scripted(own(step | {"rescue": "3 actions, within 2"}))) == {"actions_lost": 3}


def test_the_unconscious_wake_at_the_turns_end():
    # Its three actions, and one to stand up in the next turn.
    assert cost(scripted(own({"who": "leader", "effect": "unconscious"}))) == {"actions_lost": 4}


@pytest.mark.parametrize("stacking", ["heavier", "add"])
def test_a_penalty_is_the_whole_units_and_is_taken_once(stacking):
    assert cost(scripted(own({"who": "leader", "effect": "fatigue"}))) == {"actions_lost": 5}
    assert cost(scripted(own({"effect": "low visibility 6"}))) == {"shots_blocked": 15}
    game = marching({"effect": "slowed -1"}).changed({"rulings.penalty_stacking": stacking})
    assert scripted(game, *DANGER, then_random=True).metrics["distance"] == pytest.approx(2 / 3)


def test_what_lasts_a_turn_and_comes_at_its_end_is_for_the_next():
    trace = scripted(
        own({"when": "turn_end", "who": "leader", "effect": "lose 2 actions, fatigue"})
    )
    assert (cost(trace), seen(trace, "turn", "turn")) == ({"actions_lost": 2 + 5}, [1, 2])


def test_a_test_repeated_each_turn():
    step = {"when": "each_turn_end", "who": "leader", "test": "survival 10", "fail": "wound"}
    assert_means(own(step | {"times": 3}, wounds=9), 50_000, wounds=3 / 2)
    assert_means(own(step | {"until": "passed"}, wounds=40), 50_000, wounds=1, unfinished=0)
    assert_means(own(step, wounds=2), 20_000, killed=1, unfinished=0)


def test_a_step_that_could_go_on_for_ever_ends():
    never_passes = {"who": "leader", "test": "survival 0", "fail": "wound", "until": "passed"}
    assert scripted(own(never_passes, wounds=50), then_random=True).metrics["wounds"] == 20
    never_kills = {"effect": "knocked down", "until": "a kill"}
    assert cost(scripted(own(never_kills))) == {"actions_lost": 5}
    each_turn = {"effect": "lose 1 action", "when": "each turn"}
    assert cost(scripted(own(each_turn))) == {"actions_lost": 5 * 199, "unfinished": 1}


def test_a_zone_that_lasts():
    game = own(
        {"who": "within 40 of leader", "zone": "3 turns"},
        {"who": "in zone", "when": "each_turn_end", "effect": "wound"},
        wounds=9,
    )
    assert scripted(game).metrics["wounds"] == 5 * 3  # nine moves of 3 pas leave nobody outside
    smoke = own({"who": "within 9 of leader", "zone": "2 turns, blocks sight"})
    assert cost(scripted(smoke)) == {"shots_blocked": 2 * 15}


def marching(*steps, table="1-20 own", **hazards):
    band = {"automatic": [], "penalties": "1-20 hazard", "hazards": table}
    rules = {
        "environments": {"bog": {"11-19": band}},
        "hazards": {"own": {"steps": steps}} | hazards,
    }
    return sim.March(environment="bog", rules=rules, turns=1, base=NO_PANIC)


def test_two_versions_of_one_hazard_share_a_table():
    harsher = {"name": "Grand Blizzard", "steps": [{"test": "survival 5", "fail": "wound"}]}
    game = marching({"effect": "wound"}, table="1-10 blizzard; 11-20 grand blizzard", big=harsher)
    assert_means(game, 100_000, wounds=5 / 20 * 5 * (5 / 20 + 15 / 20) / 2)
    trace = scripted(game, 20, 20, 20, then_random=True)
    [met] = [event for event in trace.events if event["event"] == "hazard"]
    assert (met["hazard"], met["text"]) == ("big", "The squad meets a hazard: Grand Blizzard")
    rules = {"environments": game.rules.environments, "hazards": {"big": harsher}}
    odds = sim.exact(sim.Survival(environment="bog", rules=rules)).summary().set_index("metric")
    assert odds["mean"]["hazard.big"] == pytest.approx(5 / 20 / 2)


@pytest.mark.parametrize("lang", ["en", "fr"])
@pytest.mark.parametrize("ending", [".toml", ".xlsx", ".csv"])
def test_a_copy_of_each_printed_hazard_plays_as_it_does(tmp_path, ending, lang):
    file = tmp_path / f"copies{ending}"
    sim.steps(out=file, lang=lang)
    assert len(STEPPED) == 19
    for id_ in STEPPED:
        with language.speaking(lang):
            copy = sim.Hazard(environment=file, hazard=f"{language.name(id_)} bis")
        squad = {"squad.wounds": 2, "squad.climber": True}
        assert rows(copy.changed(squad), 60) == rows(sim.Hazard(hazard=id_).changed(squad), 60), id_


def test_rules_shows_the_printed_steps_with_their_numbers_which_stay_in_charge():
    game = sim.Hazard(hazard="blizzard", **{"rules.hazards.blizzard.difficulty": 9})
    listed = sim.rules(game).set_index("key")
    steps = listed["value"]["rules.hazards.blizzard.steps"]
    assert steps == [{"who": "all", "test": "survival 9", "fail": ["wound"]}]
    assert listed["origin"]["rules.hazards.blizzard.difficulty"] == "rulebook"
    keys = {key: value for key, value in listed["value"].items() if key.startswith("rules.")}
    assert sim.Hazard(hazard="blizzard", **keys).departures() == game.departures()


def test_steps_replace_a_printed_hazard_and_its_idle_numbers_are_refused():
    game = sim.Hazard(hazard="blizzard", rules={"hazards": {"blizzard": {"steps": BOG_GAS}}})
    assert_means(game, 20_000, wounds=3 / 4)
    with pytest.raises(sim.InputError, match=r"blizzard.difficulty: no step .* names it"):
        game.changed({"rules.hazards.blizzard.difficulty": 3})


def test_the_template_plays_alike_in_both_languages_and_its_number_is_swept(tmp_path):
    files = [sim.new("hazard", tmp_path / f"{lang}.toml", lang=lang) for lang in ("en", "fr")]
    english, french = (sim.run(file, trials=20_000, seed=1).summary() for file in files)
    assert english["mean"].tolist() == french["mean"].tolist()
    wounds = english.query("metric == 'wounds'")["mean"]
    assert wounds.tolist() == pytest.approx([2 / 4, 3 / 4, 4 / 4], abs=0.03)


def test_steps_on_the_command_line_as_rules_prints_them():
    steps = '{ who = "leader", effect = ["wound"] }; { who = "farthest", effect = ["wound"] }'
    words = [
        "run",
        "hazard",
        "hazard=x",
        f"rules.hazards.x.steps={steps}",
        "--trials",
        "9",
        "--json",
    ]
    assert json.loads(answer(words))["rows"][0]["mean"] == 2


def test_every_word_reads_back_from_both_languages():
    for field, forms in hazard_words.WORDS.items():
        for id_, form in forms.items():
            word = hazard_words.Word(id_, tuple(limits.high for limits in form.limits))
            for lang in ("en", "fr"):
                with language.speaking(lang):
                    assert hazard_words.read_words(field, hazard_words.said(field, word)) == (word,)


def test_the_manual_gives_every_word_in_both_languages():
    page = (Path(sim.__file__).parents[1] / "docs/hazards.md").read_text("utf-8")
    known = re.sub(r"-?\d[\d.,]*\b", "N", " ".join(re.findall("`([^`\n]+)`", page)))
    for field, forms in hazard_words.WORDS.items():
        for id_, form in forms.items():
            for said in (form.english, form.french) * (not id_.endswith("_at")):
                assert re.search(said.replace("(s)", "s?"), known), (field, said)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (
            {"Qui": "À moins de 4 pas du chef d'escouade", "Effet": "Jetés à terre et blessure"},
            {"who": "within 4 of leader", "effect": ["knocked_down", "wound"]},
        ),
        (
            {"who": "Within 2,5 pas of the leader", "test": "Survival (10)", "échec": "Fébrilité"},
            {"who": "within 2.5 of leader", "test": "survival 10", "fail": "fever"},
        ),
        (
            {"who": "1D6 random", "table": {"1-19": "rien", "20": ["tué"]}},
            {"who": "d6 at random", "table": "1 to 19 nothing; 20 killed"},
        ),
    ],
)
def test_words_as_people_write_them(typed, plain):
    assert own(typed).rules.hazards.own.read() == own(plain).rules.hazards.own.read()


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"effect": "wond"}, "step 2, effect: 'wond' is unknown; did you mean wound"),
        ({"effect": "fatige"}, "did you mean fatigue"),
        ({"effect": "blesure"}, "did you mean blessure"),
        ({"effect": "banana"}, "'banana' is unknown. Choose from wound, .* or a penalty"),
        ({"who": "within 4 of leeder", "effect": "wound"}, "did you mean within N of leader"),
        ({"who": "pas blessés", "effect": "wound"}, "'pas blessés' is unknown"),
        ({"test": "survival", "fail": "wound"}, "did you mean survival N"),
        ({"wen": "now"}, "step 2: 'wen' is unknown; did you mean when"),
        ({"who": "within 49 of leader", "effect": "wound"}, "a number from 0 to 48"),
        ({"effect": "lose d6 actions"}, "a whole number from 0 to 20"),
        ({"effect": "slowed"}, "slowed needs a modifier"),
        ({"test": "leadership 12"}, "modifier with its sign"),
        ({"effect": [["wound"]]}, "expected words in quotes"),
        ({"effect": "wound, " * 9}, "8 words at most"),
        ({"who": "all"}, "nothing happens"),
        ({"fail": "wound"}, "step 2, fail: there is no test"),
        ({"who": "failed", "effect": "wound"}, "no earlier step says who"),
        ({"who": "leader, farthest", "effect": "wound"}, "give leader or farthest, not both"),
        ({"table": "1-10 wound; 12-20 stuck"}, "step 2, table: a gap .* face 11"),
        ({"zone": "game"}, "needs a radius"),
        ({"who": "in zone", "effect": "wound"}, "no earlier step leaves a zone"),
        ({"when": "each action", "effect": "wound"}, "only those in a zone"),
        ({"effect": "wound", "rescue": "2 actions"}, "nobody stuck"),
        ({"effect": "wound", "until": "passed"}, "no test to pass"),
        ({"effect": "wound", "times": 21}, "from 0 to 20"),
        ({"effect": "fire {damage}"}, "{damage} has no value"),
    ],
)
def test_a_faulty_step_gets_its_place_and_its_fix(step, said):
    with pytest.raises(sim.InputError, match=f"^rules.hazards.own.steps: .*{said}") as refused:
        own({"effect": "wound"}, step)
    with language.speaking("fr"):
        assert "étape 2" in refused.value.said


def test_limits_are_refused_at_once():
    with pytest.raises(sim.InputError, match="12 steps at most"):
        own(*[{"effect": "wound"}] * 13)
    many = {f"h{n}": {"steps": [{"effect": "wound", "when": "turn_end"}] * 12} for n in range(41)}
    with pytest.raises(sim.InputError, match="40 hazards"):
        sim.Hazard(rules={"hazards": many})
    with pytest.raises(sim.InputError, match="31 of them delayed"):
        marching(*BOG_GAS, table="1-5 h0; 6-9 h1; 10-20 h2", **dict([*many.items()][:3]))


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"hazard": "own2"}, "'own2' is unknown; did you mean own"),
        ({"rules.hazards.pyton.fear": -3}, "did you mean rules.hazards.python.fear"),
        ({"rules.hazards.quiksand.radius": 3}, "needs steps too. Or did you mean .*quicksand"),
        ({"rules.hazards.strength_multipl": 3}, "did you mean rules.hazards.strength_multiple"),
        ({"rules.hazards.own.radius": 3}, "no step of this hazard names it"),
        ({"environment": "jungle"}, "plays no tables"),
    ],
)
def test_a_slip_in_a_name_is_not_taken_for_a_new_hazard(keys, said):
    with pytest.raises(sim.InputError, match=said):
        sim.Hazard(**own(*BOG_GAS).departures() | keys)


def random_steps(chance):
    """Any words at all, of which the steps that make sense are kept."""

    def words(field, most):
        said = []
        for id_ in chance.sample(sorted(hazard_words.WORDS[field]), chance.randint(1, most)):
            limits = hazard_words.WORDS[field][id_].limits
            numbers = tuple(min(max(chance.randint(0, 7), own.low), own.high) for own in limits)
            said.append(hazard_words.said(field, hazard_words.Word(id_, numbers)))
        return said + ["fever"] * (field == "fail" and chance.random() < 0.2)

    most = {"who": 2, "effect": 2, "fail": 3, "pass": 2, "zone": 3, "rescue": 3}
    steps = []
    while len(steps) < 5:
        fields = ["who", *chance.sample(sorted(hazard_words.WORDS), chance.randint(1, 5))]
        step = {field: words(field, most.get(field, 1)) for field in fields}
        if chance.random() < 0.3:
            step["who"] = chance.choice(["failed", "passed", "in zone", "within 5 of leader"])
        try:
            own(*steps, step)
        except sim.InputError:
            continue
        steps.append(step)
    return steps


@pytest.mark.parametrize("seed", range(12))
def test_any_steps_end_and_leave_nothing_behind(seed):
    chance = random.Random(seed)
    steps = random_steps(chance)
    squad = {"wounds": chance.randint(1, 4), "medic": bool(seed % 2), "climber": seed % 3 == 0}
    play(own(*steps, **squad), trials=15)
    march = marching(*steps, table="1-14 own; 15-17 quicksand; 18-20 poison_fumes")
    play(
        march.changed({"turns": 12, "level": 11} | {f"squad.{k}": v for k, v in squad.items()}), 15
    )
