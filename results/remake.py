"""`make results`: each report's leading findings and picture as README.md, and what that links."""

import base64
import html
import io
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from PIL import Image

from sim.reporting.notebooks import execution
from sim.reporting.notebooks.report import summary
from sim.reporting.text.findings import Finding, kind, leading

_OPENING = """\
# Results

The leading findings of each report. [findings.md](findings.md) has them all, with their figures,
trials and seeds. `make results` remakes this folder, and `sim report` writes the whole reports.

A finding that *holds* is true in nine [plausible worlds](../docs/verdicts.md) out of ten. One that
*holds as played* was tried only with today's stand-ins and rulings. ± gives the 95% interval."""
_IN_FULL = """\
# Every finding

[README.md](README.md) explains their kinds. *Stand-in* marks a finding that rests on values which
the rulebooks do not give, such as a trooper's profile: `sim rules EXPERIMENT` lists them. In the
tables, rates and shares run from 0 to 1."""
_HEADLINES = 3  # of each report, for the whole to fit on two screens


def remake(folder: Path, paths: dict[str, Path]) -> None:
    executed: dict[str, NotebookNode] = {}
    execution.execute(paths, executed.__setitem__)
    for stale in [*folder.glob("*.png"), *folder.glob("*.csv")]:
        stale.unlink()
    found = {name: own for name in paths if (own := summary(executed[name]))["findings"]}
    rows = [_row(name, own, _keep(name, executed[name], folder)) for name, own in found.items()]
    table = "\n".join(["| Findings | Picture |", "|---|---|", *rows])
    _write(folder / "README.md", _OPENING, table)
    _write(folder / "findings.md", _IN_FULL, *(_section(*pair) for pair in found.items()))


def _write(path: Path, *paragraphs: str) -> None:
    path.write_bytes(("\n\n".join(paragraphs) + "\n").encode())


def _labels(finding: Finding) -> str:
    labels = filter(None, [kind(finding).capitalize(), "Stand-in" * finding["stand_in"]])
    return "".join(f" *{label}.*" for label in labels)


def _row(name: str, found: dict[str, Any], files: dict[str, str]) -> str:
    """`files` has the title of each file that was kept."""
    tables = [f"[{file[len(name) + 1 :]}]({file})" for file in files if file.endswith(".csv")]
    lines = [" · ".join([f"**{found['title']}**", *tables])]
    lines += [
        f"• {own['headline']}{_labels(own)}" for own in leading(found["findings"])[:_HEADLINES]
    ]
    pictures = [
        f'<a href="{file}"><img src="{file}" alt="{html.escape(title)}" width="180"></a>'
        for file, title in files.items()
        if file.endswith(".png")
    ]
    return f"| {'<br>'.join(lines)} | {''.join(pictures)} |"


def _section(name: str, found: dict[str, Any]) -> str:
    findings = [
        f"- **{own['headline']}** {own['detail'].strip()}{_labels(own)}"
        for own in found["findings"]
    ]
    foot = " ".join([*found["assumptions"], found["basis"], f"`sim report {name}`"])
    return "\n\n".join([f"## {found['title']}", found["lead"], "\n".join(findings), foot])


def _keep(name: str, notebook: NotebookNode, folder: Path) -> dict[str, str]:
    """Write the tables that a notebook keeps, and its first such plot. Gives each file's title."""
    titles: dict[str, str] = {}
    for kept in (entry for entry in execution.data(notebook) if "file" in entry):
        path = folder / f"{name}-{kept['file']}"
        if path.suffix == ".csv":
            path.write_bytes(kept["content"].encode())
        elif any(file.endswith(".png") for file in titles):
            continue
        else:
            image = Image.open(io.BytesIO(base64.b64decode(kept["content"]))).convert("RGB")
            # With a palette, it is a third of the size.
            image.quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
        titles[path.name] = kept["title"]
    return titles


if __name__ == "__main__":
    remake(Path(__file__).parent, execution.discover())
