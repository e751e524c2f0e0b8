"""The kit that a report's notebook is written with. docs/python.md describes it."""

from typing import Any

import matplotlib
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from sim.analysis.findings import DEPENDS, HOLDS, TOO_LITTLE
from sim.core.language import capital
from sim.reporting.charts import style
from sim.reporting.html import markup, tables
from sim.reporting.notebooks.assumptions import facts as gathered
from sim.reporting.notebooks.assumptions import replayed
from sim.reporting.notebooks.execution import DATA
from sim.reporting.results.replay import Replay
from sim.reporting.text import terminal
from sim.reporting.text.lookup import Answer, Lookup
from sim.reporting.text.narration import told


class Page:
    """One report. Its findings gather where it is created, as later cells state them.

    Every result goes through `use`, so that the foot can say what the page rests on.
    """

    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self.seed = seed
        self._runs: list[tuple[str, Lookup]] = []
        self._findings: list[dict[str, Any]] = []
        matplotlib.rcParams.update(style.RC)  # for plots that the notebook draws by itself
        self._opening = display(self._summary(), raw=True, display_id=True)

    def use(self, answer: Answer, verb: str = "") -> Lookup:
        """Take a result into the page. Name its `verb` and options, unless it is run or exact."""
        found = Lookup(answer)
        self._runs.append((verb or ("exact" if found.head["seed"] is None else "run"), found))
        return found

    def finding(
        self,
        headline: str,
        detail: str,
        *,
        kind: str = "",
        doubted: bool = False,
        stand_in: bool = False,
        main: bool = False,
    ) -> None:
        """State a finding. The first five that are `main`, or else the first three, lead the page.

        Its `kind` is HOLDS, DEPENDS or TOO_LITTLE. Unless it was `doubted` in plausible worlds, as
        by `sim.verdict`, the page says that it holds only as played.
        """
        if kind not in ("", HOLDS, DEPENDS, TOO_LITTLE):
            raise TypeError(f"kind must be HOLDS, DEPENDS or TOO_LITTLE, not {kind!r}")
        found = {
            "headline": capital(headline),
            "detail": capital(detail),
            "kind": str(kind),
            "doubted": doubted,
            "stand_in": stand_in,
            "main": main,
        }
        self._findings.append(found)
        self._show(markup.part("finding", finding=found, number=len(self._findings)))
        if self._opening:
            self._opening.update(self._summary(), raw=True)

    def plot(self, figure: Figure, caption: str = "", *, keep: str = "", command: str = "") -> None:
        """Show a figure, and a `command` after its caption.

        The first one leads the page, and `make results` saves it as `keep`.
        """
        image, title = markup.encoded(style.png(figure)), str(figure.get_label())
        html = markup.part(
            "plot", image=image, title=title or caption, caption=caption, command=command
        )
        self._show(html, keep and {"file": f"{keep}.png", "title": title, "content": image})

    def table(
        self, rows: pd.DataFrame | list[Any], caption: str, note: str = "", *, keep: str = ""
    ) -> None:
        """Show a DataFrame's columns, or one dictionary a row. `keep` is as for `plot`."""
        table = pd.DataFrame(rows)
        kept = keep and {"file": f"{keep}.csv", "title": caption, "content": tables.csv(table)}
        self._show(tables.html(table, caption, note), kept)

    def replay(self, replay: Replay, caption: str) -> None:
        """Show one trial, roll by roll, with the command that plays it again."""
        head = replay.to_dict()
        events = told(replay.events)
        top = min((event["depth"] for event in events), default=0)
        log = [(event["depth"] - top, terminal.spelled(event["text"])) for event in events]
        command = replayed(replay)
        stand_in = bool(head["stand_ins"])
        self._show(
            markup.part("replay", caption=caption, log=log, command=command, stand_in=stand_in)
        )

    def note(self, said: str, command: str = "") -> None:
        """Show a remark in small type, and a `command` after it."""
        self._show(markup.part("note", said=said, command=command))

    def foot(self, *assumptions: str) -> None:
        """End the page: its own `assumptions`, then its stand-ins, rulings, runs and command."""
        facts = gathered(self.name, self.seed, self._runs)
        html = markup.part("foot", assumptions=assumptions, **facts)
        self._show(html, {"basis": facts["basis"], "assumptions": assumptions})

    def _summary(self) -> dict[str, Any]:
        html = markup.part("findings", findings=self._findings)
        return {"text/html": str(html), DATA: {"findings": self._findings}}

    @staticmethod
    def _show(html: str, data: Any = None) -> None:
        display({"text/html": str(html)} | ({DATA: data} if data else {}), raw=True)
