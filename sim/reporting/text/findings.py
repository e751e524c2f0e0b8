"""What pages show of findings. Those of release 0.1 have no `kind`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.analysis.findings import DEPENDS, HOLDS, TOO_LITTLE
from sim.core.language import say

Finding = Mapping[str, Any]

_MOST_LEADING, _UNMARKED = 5, 3


def leading(findings: Sequence[Finding]) -> list[Finding]:
    """Those that open a page, and that stand for it in the index. Open questions come last."""
    main = [own for own in findings if own.get("main")]
    main.sort(key=lambda own: own.get("kind") == TOO_LITTLE)
    return main[:_MOST_LEADING] or [*findings[:_UNMARKED]]


def kind(finding: Finding) -> str:
    """In words that claim no more than was tried."""
    if not finding.get("kind"):
        return ""
    if finding["kind"] == HOLDS:
        return say("holds") if finding.get("doubted") else say("holds as played")
    return say("depends") if finding["kind"] == DEPENDS else say("too little evidence")
