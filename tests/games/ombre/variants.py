"""Rules and maps for property tests to draw from."""

from hypothesis import strategies as st

import sim
from sim.games.ombre.files import maps
from tests.games.ombre.referee import BLOCKS, EIGHT, Referee

SWITCHES = {
    "rulings.pairings": ["round_robin", "swiss", "random"],
    "rulings.turn_order": ["fixed", "live"],
    "rulings.extra_attempt_penalty": ["cumulative", "flat", "successes_only"],
    "rulings.opponent_bonus": ["fought", "majority"],
    "rulings.fresh_hexes": ["immediate", "next_turn"],
    "rulings.shield_stacking": ["once_per_row", "per_generator", "best_only"],
    "rulings.build_on_ruins": ["allowed", "forbidden"],
    "rulings.captured_buildings": ["survive", "razed"],
    "rulings.same_turn_city": ["allowed", "next_turn"],
    "rulings.tie_break": ["none", "duels", "hexes"],
    "rules.turn.order": ["weakest_first", "strongest_first", "random"],
    "rules.turn.free_builds": [1, 0, 3],
    "rules.turn.actions_per_win": [1, 2],
    "rules.buildings.cap": [2, 1, 6],
    "rules.buildings.city_power": [2, 3],
    "rules.buildings.cards_per_mine": [1, 3],
    "rules.buildings.rerolls_per_factory": [1, 2],
    "rules.generals.armageddon": [4, 7],
    "rules.generals.netepic": [1, 0, 2],
    "rules.conquest.target": [3, 6],
    "rules.conquest.not_adjacent": [-4, -1, 1],
    "rules.conquest.city": [-1, -3],
    "rules.conquest.ruins": [-2, 1],
    "draws": [0, 0.3],
    "turns": [4, 1, 7],
}
EIGHT_BY_EIGHT = "\n".join(
    " ".join(
        "ABDC"[row // 4 * 2 + column // 4] + "  w r c"[(3 * row + column) % 7].strip()
        for column in range(8)
    )
    for row in range(8)
)
variants = st.fixed_dictionaries({key: st.sampled_from(values) for key, values in SWITCHES.items()})
drawings = st.sampled_from([BLOCKS, EIGHT_BY_EIGHT, "Aw Br\nDc C"])


def stock(coalitions):
    return coalitions, maps.load("blocks", coalitions).drawing()


def everyone(strategy, coalitions=4):
    return {f"{colour}.strategy": strategy for colour in EIGHT[:coalitions]}


def refereed(keys, drawing, trial, **how):
    replay = sim.replay(sim.Ombre(map=drawing, **keys), seed=1, trial=trial)
    return replay, Referee(replay.to_dict()["settings"], drawing).follow(replay.events, **how)
