"""The page for a file of the workspace that no editor can show. It can still be fetched, removed or restored."""

import contextlib
from collections.abc import Iterator

from flask import abort, make_response, render_template

from lichsim.errors import InputError


@contextlib.contextmanager
def or_its_file(name: str, download: str, remove: str, restore: dict[int, str] | None = None) -> Iterator[None]:
    """Answer an InputError within this block with that page. The other arguments are its buttons' addresses."""
    try:
        yield
    except InputError as error:
        ways = {"download": download, "remove": remove, "restore": restore or {}}
        abort(make_response(render_template("unopened.html", name=name, message=str(error), **ways), 422))
