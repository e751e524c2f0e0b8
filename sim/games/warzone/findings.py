"""What the report of a Warzone study says first."""

from typing import Any

from sim.core.experiments.offers import Focus
from sim.core.language import say


def _of_fair_weather(metric: str, figure: Any) -> str:
    return say(
        "{metric}: {figure} of what it is with no environment.", metric=metric, figure=figure
    )


FOCUS = Focus(
    title_keys=("scenario", "hazard"),
    metrics=("firepower", "killed"),
    shares=dict.fromkeys(("firepower", "distance"), _of_fair_weather),
    small_counts=("killed", "wounds"),
)
