"""Fails if a Markdown page links to a file or a heading of this project that does not exist."""

import collections
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[1]
PAGES = ("*.md", "docs/*.md", "examples/*/*.md", "results/*.md")


def tokens_of(page: Path) -> list[Token]:
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> Iterator[str]:
    """Yield the anchor of each heading, as GitHub makes them."""
    tokens, seen = tokens_of(page), collections.Counter[str]()
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[place + 1].children or ())
            anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def links_of(page: Path) -> Iterator[str]:
    for token in tokens_of(page):
        for part in [token, *(token.children or ())]:
            yield from (str(part.attrs[name]) for name in ("href", "src") if name in part.attrs)
            if part.type.startswith("html"):
                yield from re.findall(r'(?:href|src)="([^"]+)"', part.content)


def broken_links(page: Path) -> Iterator[str]:
    """Yield each link to something missing. Links to other sites are not followed."""
    for link in links_of(page):
        address = urlsplit(link)
        target = page.parent / unquote(address.path) if address.path else page
        if address.scheme:
            continue
        has_anchor = address.fragment and target.suffix == ".md"
        if not target.exists() or (has_anchor and unquote(address.fragment) not in anchors_of(target)):
            yield link


if __name__ == "__main__":
    pages = sorted(page for pattern in PAGES for page in ROOT.glob(pattern))
    broken = [f"{page.relative_to(ROOT)}: broken link: {link}" for page in pages for link in broken_links(page)]
    sys.exit("\n".join(broken) or 0)
