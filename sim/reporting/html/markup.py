"""HTML from the templates. Whatever they are given is escaped, unless it is already `Markup`."""

import base64
import re
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from sim.core import language
from sim.reporting.text import findings


def coded(said: str) -> Markup:
    """A message, with what it puts between backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(said))))


_SHARED = jinja2.PackageLoader("sim.reporting.html")
_TEMPLATES = jinja2.Environment(
    loader=_SHARED,
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["coded"] = coded
_TEMPLATES.globals.update(
    say=language.say, lang=language.current, leading=findings.leading, kind=findings.kind
)


def document(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def beside(module_file: str, template: str, /, **values: Any) -> Markup:
    """A template that lies beside a module, which gives its `__file__`."""
    templates = _in_folder(Path(module_file).parent)
    return Markup(templates.get_template(f"{template}.html").render(values))


@cache
def _in_folder(folder: Path) -> jinja2.Environment:
    return _TEMPLATES.overlay(
        loader=jinja2.ChoiceLoader([jinja2.FileSystemLoader(folder), _SHARED])
    )


def part(macro: str, **values: Any) -> Markup:
    """One macro of parts.html."""
    return Markup(getattr(_TEMPLATES.get_template("parts.html").module, macro)(**values))


def encoded(image: bytes) -> str:
    return base64.b64encode(image).decode()
