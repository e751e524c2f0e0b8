"""From a strategy's keys to the record that its kernels read."""

from functools import cache, lru_cache
from typing import Any

from sim.core.experiments.settings import read_data
from sim.core.kernels import records
from sim.games.ombre.bots.instinct import STAGES
from sim.games.ombre.bots.traits import Build, Site, Target
from sim.games.ombre.keys.rules import Building, Planning
from sim.games.ombre.keys.strategies import THINKING, Weights
from sim.games.ombre.rules.state import CHANCE_A_POINT, POINT, Mind


@cache
def fitted_instinct() -> dict[str, Any]:
    return read_data(__file__, "instinct.toml")


def _instincts(weights: Weights, city_power: int, planning: Planning) -> list[dict[str, Any]]:
    """The fitted weights, plus whatever sets this strategy's own apart from `greedy`'s."""
    own, usual, stages = vars(weights), vars(Weights()), fitted_instinct()[str(planning)]
    more = {key: CHANCE_A_POINT * (own[key] - usual[key]) for key in own if key not in THINKING}
    target = {"roll": more["attack"], "favourite": more["leader"], "defence": more["shelter"]}
    target |= dict.fromkeys(("city", "bunker", "works", "generator"), more["loot"])

    def listed(traits: Any, fitted: dict[str, float], added: dict[str, float]) -> list[float]:
        return [fitted.get(trait, 0) + added.get(trait, 0) for trait in traits._fields]

    def leaning(stage: str, kind: Building) -> dict[str, list[float]]:
        fitted, added = stages[stage], more.get(str(kind), 0)
        if kind == Building.CITY:
            added = added * (city_power - 1) - more["patience"] * (stage in STAGES[:2])
        return {
            "build": listed(Build, fitted.get(str(kind), {}), {"build": added}),
            "site": listed(Site, fitted.get(f"{kind}_site", {}), {}),
        }

    return [
        {
            "target": listed(Target, stages[stage]["target"], target),
            "buildings": [leaning(stage, kind) for kind in Building],
        }
        for stage in STAGES
    ]


@lru_cache(maxsize=256)
def mind(weights: Weights, city_power: int, planning: Planning) -> Mind:
    def points(value: float) -> int:
        return round(POINT * value)

    def wishes(last_turn: bool) -> list[dict[str, int]]:
        scores = {
            Building.BUNKER: weights.bunker,
            Building.CITY: weights.city * (city_power - 1) - weights.patience * (not last_turn),
            Building.FACTORY: weights.factory * (not last_turn),
            Building.MINE: weights.mine * (not last_turn),
            Building.GENERATOR: weights.generator,
        }
        best_first = sorted(scores, key=lambda building: -scores[building])
        return [{"building": kind, "score": 36 * points(scores[kind])} for kind in best_first]

    powers = [city_power if building == Building.CITY else 1 for building in Building]
    return records.pack(
        Mind,
        expert=weights.expert,
        budget=weights.budget,
        attack=points(weights.attack),
        leader=points(weights.leader),
        shelter=points(weights.shelter),
        worth=[points(powers[building] + weights.loot * bool(building)) for building in Building],
        wishes=wishes(last_turn=False),
        last_wishes=wishes(last_turn=True),
        instincts=_instincts(weights, city_power, planning) if weights.expert else [],
    )
