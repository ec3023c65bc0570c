"""The decks that a user brings: as content for a run, and as `lichsim check` tells them."""

import logging
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.protocols import ImportedContent
from lichsim.content.names import exactly
from lichsim.content.overlay import REMOVE, Layer, overlaid
from lichsim.content.provenance import YOURS
from lichsim.content.validation import split_list, validate
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.deck_files import DeckList, read_deck
from lichsim.games.wow_tcg.content.entrants import deck_key, deck_names, file_key, is_path
from lichsim.games.wow_tcg.content.faults import misleading
from lichsim.games.wow_tcg.content.legality import deck_faults, in_one_message, side_deck_faults, spare_hero_faults
from lichsim.games.wow_tcg.content.schema import CARD_TYPES, Content, boxed_content
from lichsim.games.wow_tcg.options import Options, entered, with_decks_named

logger = logging.getLogger("lichsim")


def _with(layers: Sequence[Layer]) -> Content:
    return overlaid(boxed_content(), layers) if layers else boxed_content()


def _file(text: str, folder: Path) -> Path | None:
    """A path from an experiment file starts from that file's folder or, failing that, from the current one."""
    path = os.path.expanduser(text)  # noqa: PTH111
    found = (own for own in (folder / path, Path(path)) if os.path.exists(own) and not own.is_dir())  # noqa: PTH110
    return next(found, None)


def _located(content: Content, text: str, folder: Path) -> list[str]:
    """Keys, and paths that cannot be taken for one. Commas separate decks, except in the name of a file."""
    if path := _file(text, folder):
        return [str(path) if is_path(str(path)) and str(path) not in content.decks else f"./{path}"]
    parts = [text] if exactly(text, deck_names(content)) else split_list(text)
    if len(parts) > 1 and all(_file(part, folder) or not is_path(part) for part in parts):
        return [own for part in parts for own in _located(content, part, folder)]
    return [text if is_path(text) else deck_key(content, text)]


def _as_content(path: Path, listed: DeckList) -> dict[str, Any]:
    return {"name": path.stem.strip() or path.name, "hero": listed.hero, "cards": listed.cards, "standing": YOURS}


def _replacing(content: Content, key: str, deck: Mapping[str, Any], source: str) -> list[Layer]:
    """Tables merge, so an old deck of that key has to go first."""
    old = exactly(key, list(content.decks))
    return [*[Layer({"decks": {old: {REMOVE: True}}}, source)] * bool(old), Layer({"decks": {key: deck}}, source)]


def _read_to_play(path: Path, content: Content, sealed: bool) -> dict[str, Any]:
    listed = read_deck(path, content, sealed)
    if listed.spare_heroes:
        raise InputError(in_one_message(f"the deck {path}", list(spare_hero_faults(content, listed.spare_heroes))))
    for note in listed.notes:
        logger.warning("%s, %s", path, note)
    if listed.side:
        logger.warning("%s has a side deck, which is not played.", path)
    if listed.maybe:
        logger.warning("%s has a maybe board or tokens, which are not played.", path)
    return _as_content(path, listed)


def _left_out(content: Content, label: str, cards: Mapping[str, int]) -> list[str]:
    """Return the line in which `check` lists a board that is not played, or no line if the board is empty."""
    told = (f"{copies} {content.cards[key].name if key in content.cards else key}" for key, copies in cards.items())
    return [f"{label:8}{sum(cards.values())}, not played: {'; '.join(told)}"] * bool(cards)


def brought_decks(options: Options, files: Sequence[Layer], folders: Mapping[str, Path]) -> ImportedContent:
    """An entry for each entrant, so that a change to one leaves its mirror image alone."""
    content, folder = _with(files), folders.get("deck" if options.deck else "teams", Path())
    options = with_decks_named(options)
    texts = [own for text in options.deck for own in _located(content, text, folder)]
    paths = [text for text in dict.fromkeys(texts) if text not in content.decks]
    read = {text: _read_to_play(Path(text), content, options.sealed) for text in paths}
    layers = []
    for entrant, text in entered(content, options.model_copy(update={"deck": texts})).items():
        if text in read:
            layers += _replacing(content, entrant, read[text], text)
        elif exactly(entrant, list(content.decks)) != text:
            copy = content.decks[text].model_dump(mode="json", exclude_unset=True, exclude={"ours"})
            layers += _replacing(content, entrant, copy, "deck")
    return ImportedContent(layers, {"deck": texts, "teams": options.teams})


def check_deck(
    path: Path, files: Sequence[Layer], values: Sequence[Layer], keys: Mapping[str, Any]
) -> list[Diagnostic]:
    sealed, before, key = validate(Options, keys).sealed, _with(files), file_key(path)
    listed = read_deck(path, before, sealed)
    layers = [*files, *_replacing(before, key, _as_content(path, listed), str(path)), *values]
    content = overlaid(boxed_content(), layers, misleading)
    removed = (listed.side.keys() & before.cards) - content.cards.keys() or {*listed.spare_heroes} - {*content.heroes}
    if key not in content.decks or removed:
        raise InputError(f"set: it removes what {path} lists. Leave that out.")
    deck = content.decks[key]
    hero, by_type = content.heroes[deck.hero], Counter[str]()
    for card, copies in deck.cards.items():
        by_type[content.cards[card].type] += copies
    counts = ", ".join(f"{kind} {by_type[kind]}" for kind in CARD_TYPES if by_type[kind])
    lines = [
        f"hero    {hero.name}: {hero.faction.title()} {hero.hero_class}, {hero.talent}",
        f"cards   {by_type.total()}" + f": {counts}" * bool(counts),
        *_left_out(before, "side", listed.side),
        *_left_out(before, "maybe", listed.maybe),
        *(f"note    {note}" for note in listed.notes),
    ]
    failures = [
        *deck_faults(content, deck, sealed),
        *spare_hero_faults(content, listed.spare_heroes),
        *side_deck_faults(content, deck.hero, listed.side, sealed),
        *listed.side_faults,
    ]
    verdict = f"{path} is legal{' in sealed play' * sealed}."
    told = [Diagnostic(Severity.INFO, "", line) for line in (*lines, *[verdict] * (not failures))]
    return [*told, *(Diagnostic(Severity.ERROR, "", failure) for failure in failures)]
