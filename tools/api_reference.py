"""Writes docs/api.md from the docstrings of the public names. With --check, it fails if that page is out of date."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import griffe

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "api.md"
INTRODUCTION = """# API reference

`make docs` writes this page from the docstrings. These names, and the fields that the guides list, are public.
Everything else can change. [The glossary](glossary.md) explains the words."""
SECTIONS = {
    "lichsim": "For [running experiments](usage.md#from-python) and [stepping through a game](step-through-a-game.md).",
    "lichsim.api": "For [adding a game](add-a-game.md).",
    "lichsim.testing": "For testing a game that you have added.",
}
RETURNED_CLASSES = {
    "lichsim": [
        "lichsim.workflows.studies.study.Study",
        "lichsim.play.state.PlayableGame",
        "lichsim.play.state.State",
        "lichsim.play.rl.batch.BatchedEnv",
        "lichsim.play.rl.batch.Step",
    ],
}
"""Classes that public functions return, and that have no public name of their own."""
_LISTS = {"parameters": "Arguments", "raises": "Raises", "returns": "Returns", "yields": "Yields"}


def prose(item: Any) -> Iterator[str]:
    """Yield the paragraphs of a docstring, with its Google-style sections as Markdown lists."""
    for section in item.docstring.parse(
        "google", warnings=False, returns_multiple_items=False, returns_named_value=False
    ):
        if section.kind.value == "text":
            yield section.value
        elif section.kind.value in ("returns", "yields"):
            yield f"{_LISTS[section.kind.value]}: {one_line(section.value[0].description)}"
        elif section.kind.value in _LISTS:
            entries = ((getattr(own, "name", None) or own.annotation, own.description) for own in section.value)
            yield f"{_LISTS[section.kind.value]}:"
            yield "\n".join(f"- `{name}`: {one_line(description)}" for name, description in entries)
        else:
            sys.exit(f"{item.path}: the reference cannot show a docstring section of the kind {section.kind.value}.")


def one_line(text: str) -> str:
    return " ".join(text.split())


def signature(function: Any) -> str:
    """Return a function's parameters and their defaults, without the type annotations."""
    words = []
    for parameter in function.parameters:
        stars = {"variadic positional": "*", "variadic keyword": "**"}.get(parameter.kind.value, "")
        if parameter.kind.value == "keyword-only" and not any(word.startswith("*") for word in words):
            words.append("*")
        default = f"={parameter.default}" if parameter.default is not None and not stars else ""
        if parameter.name not in ("self", "cls"):
            words.append(f"{stars}{parameter.name}{default}")
    return f"({', '.join(words)})"


def describe(name: str, item: Any, level: int) -> Iterator[str]:
    """Yield the paragraphs on one public object, and for a class, on its public members."""
    if item.docstring is None:
        sys.exit(f"{item.path} is public, so it needs a docstring.")
    yield f"{'#' * level} `{name}{signature(item) if item.is_function else ''}`"
    yield from prose(item)
    if item.is_class:
        members = [own for own in item.members.values() if not own.name.startswith("_") and not own.is_alias]
        if fields := [field_line(own) for own in members if own.is_attribute and is_public_field(own)]:
            yield "\n".join(fields)
        for method in (own for own in members if own.is_function and own.docstring):
            yield from describe(f"{name}.{method.name}", method, level + 1)


def is_public_field(field: Any) -> bool:
    """Return whether a field is declared or documented, as against merely being assigned in `__init__`."""
    return field.docstring is not None or field.annotation is not None


def field_line(field: Any) -> str:
    description = f": {one_line(field.docstring.value)}" if field.docstring else ""
    return f"- `{field.name}`{description}"


def page() -> str:
    package = griffe.load("lichsim", search_paths=[ROOT / "sim"], allow_inspection=False)
    paragraphs = [INTRODUCTION]
    for path, purpose in SECTIONS.items():
        module = package.modules_collection[path]
        paragraphs += [f"## {path}", purpose]
        public = [(str(name), module[str(name)]) for name in module.exports]
        returned = [(own.rpartition(".")[2], package.modules_collection[own]) for own in RETURNED_CLASSES.get(path, [])]
        for name, item in [*public, *returned]:
            paragraphs += describe(name, item.final_target if item.is_alias else item, 3)
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PAGE.write_text(page(), encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != page():
        sys.exit(f"{PAGE.relative_to(ROOT)} is out of date. Run: make docs")
