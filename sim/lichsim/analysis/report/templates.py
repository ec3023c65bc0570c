"""Fills in the template of a page, so that users' text stays text."""

import html
import re
from importlib.resources import files
from typing import Any

import jinja2

from lichsim.text import for_shell, without_controls


def _as_html(sentence: str) -> str:
    """Escape a sentence, and set the commands and settings that it names as code, the way they are typed in a shell."""
    pieces = re.split(r"(`[^`\n]+`)", sentence)
    # Splitting on a group puts the quoted code at the odd places.
    return "".join(
        f"<code>{html.escape(for_shell(piece).strip('`'))}</code>" if place % 2 else html.escape(piece)
        for place, piece in enumerate(pieces)
    )


def asset(name: str) -> str:
    """Return the text of one of the report's files."""
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def filled_in(template: str, **values: Any) -> str:
    """Return a page's HTML. Besides these values, the template can use head.html and the filter `as_html`."""
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(asset),
        autoescape=True,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["as_html"] = _as_html
    return without_controls(templates.from_string(template).render(style=asset("page.css"), **values))
