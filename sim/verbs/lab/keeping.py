"""An answer as a file of the folder: a page, a picture, a spreadsheet or a study."""

import re
from collections.abc import Sequence
from pathlib import Path

from sim.core import language
from sim.core.language import later, say
from sim.reporting.results import study_file
from sim.verbs.lab import servers, user_files
from sim.verbs.lab.topics import Played
from sim.verbs.study_report import study_page

KINDS = {
    ".html": later("saved::Page"),
    ".png": later("saved::Picture"),
    ".xlsx": later("saved::Spreadsheet"),
    ".toml": later("saved::Study"),
}


def save(ending: str, title: str, played: Sequence[Played]) -> Path:
    """Of the last answer, or for a page, of all those on show. A study goes beside the files that
    it names, and the rest into a folder of answers."""
    step, result = played[-1]
    folder = Path() if ending == ".toml" else Path(say("folder::answers"))
    servers.make_folder(folder)
    stem = re.sub(r"\s?: ", " - ", title).replace(",", "")
    file = user_files.free_name(folder / user_files.plain_name(stem, ending))
    if ending == ".html":
        study_page.write_played(title, played, file)
    elif ending == ".toml":
        asked = {**step.options, **({"metric": step.metric} if step.metric else {})}
        rest = {
            "title": title,
            "options": {"seed": asked.pop("seed"), "lang": language.current()},
            "steps": [{"verb": step.verb, **asked}],
        }
        note = say("Open it again in the app, or write its page with `sim report`.")
        study_file.save(file, step.study.cells()[0].experiment, {}, note, rest)
    else:
        result.save(file)
    return file
