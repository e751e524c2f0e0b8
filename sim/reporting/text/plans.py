"""The steps of an advised plan, in words."""

from typing import TYPE_CHECKING

from sim.core.language import say
from sim.reporting.text import terms

if TYPE_CHECKING:
    from sim.analysis.contest import Step


def action(step: "Step") -> str:
    return terms.entry(step.action)


def roll(step: "Step") -> str:
    if step.if_failed is not None and not step.odds:
        return say("if it was lost")
    return say("on {needs}+ ({odds:.0%})", needs=step.needs, odds=step.odds) if step.odds else ""


def fallback(step: "Step", listed: bool) -> str:
    """What follows a failure. In a `listed` plan, that is the same step or the next."""
    if step.if_failed is None:
        return say("ask again") if step.odds else ""
    if listed:
        return say("try again") if step.retry else say("go on")
    return ", ".join(map(action, step.if_failed)) or say("plan::stop")
