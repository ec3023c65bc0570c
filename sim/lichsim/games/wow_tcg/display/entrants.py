"""The card game's `Entrants`: the decks that users bring, the teams that they form, and their blank variants."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.protocols import ImportedContent, OptionVariant
from lichsim.api.scenarios import Scenario
from lichsim.constants import SEPARATOR
from lichsim.content.names import exactly, fold, match_each
from lichsim.content.overlay import REMOVE, Layer, overlaid
from lichsim.content.provenance import YOURS
from lichsim.content.validation import split_list, validate
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.checks import errors_in, structural_errors
from lichsim.games.wow_tcg.content.deck_lists.reader import DeckList, read_deck
from lichsim.games.wow_tcg.content.legality import deck_errors, in_one_message, side_deck_errors, spare_hero_errors
from lichsim.games.wow_tcg.content.schema import CARD_TYPES, Content, Deck, boxed_content
from lichsim.games.wow_tcg.content.teams import deck_key, deck_names, file_key, is_path
from lichsim.games.wow_tcg.options import Options, entered, scenarios, with_decks_named

logger = logging.getLogger("lichsim")


def imported(options: Options, files: Sequence[Layer], folders: Mapping[str, Path]) -> ImportedContent:
    """Read the deck lists that the options name, and return them as changes to the content.

    Each entrant gets its own entry in `decks`, so that changing one side of a mirror match leaves the other alone.
    Raises InputError if a deck is unknown or its list cannot be read.
    """
    content, folder = _box_with(files, structural_errors), folders.get("deck" if options.deck else "teams", Path())
    options = with_decks_named(options)
    texts = [deck for text in options.deck for deck in _located(content, text, folder)]
    paths = [text for text in dict.fromkeys(texts) if text not in content.decks]
    from_files = {text: _read_to_play(Path(text), content, options.sealed) for text in paths}
    layers = []
    for entrant, text in entered(content, options.model_copy(update={"deck": texts})).items():
        if text in from_files:
            layers += _replacing(content, entrant, from_files[text], text)
        elif exactly(entrant, list(content.decks)) != text:
            copy = content.decks[text].model_dump(mode="json", exclude_unset=True, exclude={"ours"})
            layers += _replacing(content, entrant, copy, "deck")
    return ImportedContent(layers, {"deck": texts, "teams": options.teams})


def check(path: Path, files: Sequence[Layer], values: Sequence[Layer], keys: Mapping[str, Any]) -> list[Diagnostic]:
    """Return a summary of a deck list, followed by each rule that it breaks or by a line that says it is legal.

    Raises InputError if the list cannot be read, or if the content is refused.
    """
    sealed, before, key = validate(Options, keys).sealed, _box_with(files, structural_errors), file_key(path)
    listed = read_deck(path, before, sealed)
    content = _box_with([*files, *_replacing(before, key, _as_content(path, listed), str(path)), *values], errors_in)
    removed = (listed.side.keys() & before.cards) - content.cards.keys() or {*listed.spare_heroes} - {*content.heroes}
    if key not in content.decks or removed:
        raise InputError(f"set: it removes what {path} lists. Leave that out.")
    deck = content.decks[key]
    lines = [
        *_summary(content, deck),
        *_unplayed_board(before, "side", listed.side),
        *_unplayed_board(before, "maybe", listed.maybe),
        *(f"note    {note}" for note in listed.notes),
    ]
    errors = [
        *deck_errors(content, deck, sealed),
        *spare_hero_errors(content, listed.spare_heroes),
        *side_deck_errors(content, deck.hero, listed.side, sealed),
        *listed.side_errors,
    ]
    if not errors:
        lines.append(f"{path} is legal in sealed play." if sealed else f"{path} is legal.")
    return [*(Diagnostic(Severity.INFO, "", line) for line in lines), *errors]


def variants(content: Content, options: Options) -> dict[str, OptionVariant]:
    """Return a variant for each card in `options.blank`, in which the first deck plays that card as a blank.

    Raises InputError if the first deck does not play such a card.
    """
    if not options.blank:
        return {}
    scenario = scenarios(content, options)[0]
    entrant = scenario.lineup[0]
    key = scenario.settings["decks"][entrant]
    deck = content.decks[key]
    names = {
        card: [content.cards[card].name] for card, copies in deck.cards.items() if copies and card not in deck.blank
    }
    # The list was split at commas, so a name that holds one must be joined again.
    asked = list(options.blank)
    for place in reversed(range(1, len(asked))):
        if exactly(whole := " ".join(asked[place - 1 : place + 1]), names):
            asked[place - 1 : place + 1] = [whole]
    other_names = {card: [entry.name] for card, entry in content.cards.items() if card not in names}
    for text in asked:
        if other := exactly(text, other_names):
            name = content.cards[other].name
            raise InputError(f"blank: the first deck, {entrant}, plays no {name}. Give first a deck that does.")
    try:
        chosen = match_each([text for text in asked if fold(text) != "all"], names, f"card of {entrant}")
    except InputError as error:
        raise InputError(f"blank: {error}") from None
    return {
        f"blank-{card}": OptionVariant({"decks": {key: {"blank": [*deck.blank, card]}}}, entrant)
        for card in names
        if card in chosen or "all" in map(fold, asked)
    }


def sides(scenario: Scenario) -> list[str]:
    """Return the side of each entrant: its team's name, such as "mage+rogue", or its own if it has no team."""
    teams = {entrant: SEPARATOR.join(team) for team in scenario.settings["teams"] for entrant in team}
    return [teams.get(entrant, entrant) for entrant in scenario.lineup]


def _box_with(layers: Sequence[Layer], find_errors: Callable[[Content], Iterable[Diagnostic]]) -> Content:
    """Return the boxed content with some layers laid over it. Raises InputError if `find_errors` finds one.

    Content that will get more layers is checked only for structural errors, since those layers may mend the others.
    """
    if not layers:
        return boxed_content()
    return overlaid(boxed_content(), layers, lambda content: map(str, find_errors(content)))


def _file(text: str, folder: Path) -> Path | None:
    """Return the file that a text names, looking in `folder` and then in the current one, or None."""
    # Unlike pathlib's versions, these two functions do not raise for an unknown user or a name that is too long.
    path = os.path.expanduser(text)  # noqa: PTH111
    existing = (place for place in (folder / path, Path(path)) if os.path.exists(place))  # noqa: PTH110
    return next((place for place in existing if not place.is_dir()), None)


def _located(content: Content, text: str, folder: Path) -> list[str]:
    """Return the decks in one value of `deck`, each as a key or as a path that cannot be mistaken for a key.

    Commas separate decks, except in the name of a file or a deck.
    """
    if path := _file(text, folder):
        return [str(path) if is_path(str(path)) and str(path) not in content.decks else f"./{path}"]
    parts = [text] if exactly(text, deck_names(content)) else split_list(text)
    if len(parts) > 1 and all(_file(part, folder) or not is_path(part) for part in parts):
        return [deck for part in parts for deck in _located(content, part, folder)]
    return [text if is_path(text) else deck_key(content, text)]


def _as_content(path: Path, listed: DeckList) -> dict[str, Any]:
    """Return the main deck of a list as an entry of `decks`."""
    return {"name": path.stem.strip() or path.name, "hero": listed.hero, "cards": listed.cards, "standing": YOURS}


def _replacing(content: Content, key: str, deck: Mapping[str, Any], source: str) -> list[Layer]:
    """Return the layers that put a deck under a key. An old deck there is removed first, or the two would merge."""
    addition = Layer({"decks": {key: deck}}, source)
    old = exactly(key, list(content.decks))
    return [Layer({"decks": {old: {REMOVE: True}}}, source), addition] if old else [addition]


def _read_to_play(path: Path, content: Content, sealed: bool) -> dict[str, Any]:
    """Return a deck list as an entry of `decks`, and log what was guessed or will not be played."""
    listed = read_deck(path, content, sealed)
    if listed.spare_heroes:
        raise InputError(in_one_message(f"the deck {path}", list(spare_hero_errors(content, listed.spare_heroes))))
    for note in listed.notes:
        logger.warning("%s, %s", path, note)
    if listed.side:
        logger.warning("%s has a side deck, which is not played.", path)
    if listed.maybe:
        logger.warning("%s has a maybe board or tokens, which are not played.", path)
    return _as_content(path, listed)


def _summary(content: Content, deck: Deck) -> list[str]:
    """Return the lines in which `check` names a deck's hero and counts its cards by type."""
    hero, by_type = content.heroes[deck.hero], Counter[str]()
    for card, copies in deck.cards.items():
        by_type[content.cards[card].type] += copies
    counts = ", ".join(f"{kind} {by_type[kind]}" for kind in CARD_TYPES if by_type[kind])
    return [
        f"hero    {hero.name}: {hero.faction.title()} {hero.hero_class}, {hero.talent}",
        f"cards   {by_type.total()}: {counts}" if counts else "cards   0",
    ]


def _unplayed_board(content: Content, label: str, cards: Mapping[str, int]) -> list[str]:
    """Return the line in which `check` lists a board that is not played, or no line if the board is empty."""
    items = (f"{copies} {content.cards[key].name if key in content.cards else key}" for key, copies in cards.items())
    return [f"{label:8}{sum(cards.values())}, not played: {'; '.join(items)}"] if cards else []
