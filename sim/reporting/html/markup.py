"""HTML from the templates. Whatever they are given is escaped, unless it is already `Markup`."""

import base64
from typing import Any

import jinja2
from markupsafe import Markup

from sim.core import language

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("sim.reporting.html"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(say=language.say, lang=language.current)


def document(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def part(macro: str, **values: Any) -> Markup:
    """One macro of parts.html."""
    return Markup(getattr(_TEMPLATES.get_template("parts.html").module, macro)(**values))


def encoded(image: bytes) -> str:
    return base64.b64encode(image).decode()
