"""`make results`: the notebooks' findings as README.md, with the plots and tables they keep."""

import base64
import io
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from sim.reporting.notebooks import execution
from sim.reporting.notebooks.report import summary

_OPENING = """\
# Results

The findings of each report, with its main plots and tables. `make results` remakes this folder
from the notebooks, with fixed seeds; `sim report` writes the whole reports.

± gives the 95% interval of a figure that was sampled. *Stand-in* marks a finding that rests on
values which the rulebooks do not give, such as a trooper's profile: `sim rules EXPERIMENT` lists
them. In the tables, rates and shares run from 0 to 1."""


def remake(folder: Path, paths: dict[str, Path]) -> None:
    executed: dict[str, NotebookNode] = {}
    execution.execute(paths, executed.__setitem__)
    for stale in [*folder.glob("*.png"), *folder.glob("*.csv")]:
        stale.unlink()
    stating = [name for name in paths if summary(executed[name])["findings"]]
    sections = [_section(name, executed[name], folder) for name in stating]
    (folder / "README.md").write_bytes(("\n\n".join([_OPENING, *sections]) + "\n").encode())


def _section(name: str, notebook: NotebookNode, folder: Path) -> str:
    found = summary(notebook)
    findings = [
        f"- **{f['headline']}** {f['detail'].strip()}{' *Stand-in.*' * f['stand_in']}"
        for f in found["findings"]
    ]
    files = [_keep(name, entry, folder) for entry in execution.data(notebook) if "file" in entry]
    foot = " ".join([*found["assumptions"], found["basis"], f"`sim report {name}`"])
    return "\n\n".join([f"## {found['title']}", found["lead"], "\n".join(findings), *files, foot])


def _keep(name: str, kept: dict[str, str], folder: Path) -> str:
    """Write a plot or a table, and give the Markdown that points to it."""
    path = folder / f"{name}-{kept['file']}"
    if path.suffix == ".csv":
        path.write_bytes(kept["content"].encode())
        return f"Table: [{kept['title']}]({path.name})"
    image = Image.open(io.BytesIO(base64.b64decode(kept["content"]))).convert("RGB")
    image.quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)  # a third of the size
    return f"![{kept['title']}]({path.name})"


if __name__ == "__main__":
    remake(Path(__file__).parent, execution.discover())
