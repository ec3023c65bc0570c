"""The card game's `Entrants`: the decks that users bring, the teams that they form, and their blank variants."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.policies import locate
from lichsim.api.protocols import ImportedContent, OptionVariant
from lichsim.api.scenarios import Scenario
from lichsim.constants import SEPARATOR
from lichsim.content.names import exactly, fold, match_each
from lichsim.content.overlay import REMOVE, Layer, overlaid
from lichsim.content.provenance import YOURS
from lichsim.content.validation import split_list, validate
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.checks import errors_in, structural_errors
from lichsim.games.wow_tcg.content.deck_lists.reader import DeckList, read_deck, unknown_key
from lichsim.games.wow_tcg.content.legality import deck_errors, in_one_message, side_deck_errors, spare_hero_errors
from lichsim.games.wow_tcg.content.packs import FILLER, USUAL_PODS, opened_decks
from lichsim.games.wow_tcg.content.plans import read_plans
from lichsim.games.wow_tcg.content.schema import CARD_TYPES, Content, Deck, boxed_content
from lichsim.games.wow_tcg.content.teams import deck_key, deck_names, file_key, is_path
from lichsim.games.wow_tcg.options import Options, entered, legal_decks, refuse_clashes, scenarios, with_decks_named
from lichsim.text import setting

logger = logging.getLogger("lichsim")
_USUAL_MATCH = 3
_GAMES_OF_OPENED_DECKS = 100
"""More games would tell little more of a card, since it is the number of decks that limits that."""


def imported(
    options: Options, files: Sequence[Layer], values: Sequence[Layer], folders: Mapping[str, Path], seed: int
) -> ImportedContent:
    """Read the lists and the plans that the options name, or open packs, and return that as changes to the content.

    Each entrant gets its own entry in `decks`, so that changing one side of a mirror match leaves the other alone.
    Raises InputError if a deck is unknown or a file cannot be read.
    """
    refuse_clashes(options)
    content = _box_with(files, structural_errors)
    best_of = options.best_of or (max(content.numbers.best_of, _USUAL_MATCH) if options.plan else None)
    layers = [Layer({"numbers": {"best_of": best_of}}, "best_of")] if best_of else []
    if options.packs:
        decks = opened_decks(_box_with([*files, *values], errors_in), options.packs, options.pods or USUAL_PODS, seed)
        changes = {"cards": {FILLER: _blank_called("Filler")}, "decks": decks}
        return ImportedContent([*layers, Layer(changes, "packs")], usual_games=_GAMES_OF_OPENED_DECKS)
    folder, options = folders.get("deck" if options.deck else "teams", Path()), with_decks_named(options)
    texts = [deck for text in options.deck for deck in _located(content, text, folder)]
    keys = {"deck": texts, "against": _field(content, options, texts, folders.get("against", Path()))}
    entrants = entered(content, options.model_copy(update=keys))
    paths = [text for text in dict.fromkeys(entrants.values()) if text not in content.decks]
    lists = {text: _read_to_play(Path(text), content, options) for text in paths}
    layers += _unknown_cards(lists.values(), content)
    for entrant, text in entrants.items():
        if text in lists:
            layers += _replacing(content, entrant, _as_content(Path(text), lists[text], content), text)
        elif exactly(entrant, list(content.decks)) != text:
            copy = content.decks[text].model_dump(mode="json", exclude_unset=True, exclude={"ours"})
            layers += _replacing(content, entrant, copy, "deck")
    plan = locate(options.plan, folders.get("plan", Path())) if options.plan else None
    if plan:
        plans = read_plans(plan, _box_with([*files, *layers], structural_errors), list(entrants))
        for text in (entrants[entrant] for entrant in plans if entrants[entrant] in lists):
            if errors := list(side_deck_errors(content, lists[text].hero, lists[text].side, options.sealed)):
                raise InputError(in_one_message(f"the side deck of {text}", errors))
        layers.append(Layer({"decks": {entrant: {"plans": own} for entrant, own in plans.items()}}, str(plan)))
    return ImportedContent(layers, keys | {"teams": options.teams, "plan": plan and str(plan)})


def check(path: Path, files: Sequence[Layer], values: Sequence[Layer], keys: Mapping[str, Any]) -> list[Diagnostic]:
    """Return a summary of a deck list, followed by each rule that it breaks or by a line that says it is legal.

    Raises InputError if the list cannot be read, or if the content is refused.
    """
    options, before, key = validate(Options, keys), _box_with(files, structural_errors), file_key(path)
    sealed, listed = options.sealed, read_deck(path, before, options.sealed, options.unknown_as_blanks)
    main: dict[str, Any] = _as_content(path, listed, before) | {"side": {}}
    content = _box_with(
        [*files, *_unknown_cards([listed], before), *_replacing(before, key, main, str(path)), *values], errors_in
    )
    removed = (listed.side.keys() & before.cards) - content.cards.keys() or {*listed.spare_heroes} - {*content.heroes}
    if key not in content.decks or removed:
        raise InputError(f"set: it removes what {path} lists. Leave that out.")
    deck = content.decks[key]
    lines = [
        *_summary(content, deck),
        *_other_board(content, "blank", {card: deck.cards.get(card, 0) for card in listed.unknown}, "unknown"),
        *_other_board(before, "side", listed.side, "played only by a plan"),
        *_other_board(before, "maybe", listed.maybe, "not played"),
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


def rules_in(content: Content) -> Content:
    """Return content without its own decks, blanks and length of a match. None of those changes how a card plays."""
    box, cards = boxed_content(), {key: card for key, card in content.cards.items() if not card.is_blank}
    numbers = content.numbers.model_copy(update={"best_of": box.numbers.best_of})
    return content.model_copy(update={"decks": box.decks, "cards": cards, "numbers": numbers})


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


def _field(content: Content, options: Options, own: Sequence[str], folder: Path) -> list[str]:
    """Return the opponents that `against` names. "all" is every legal deck of the content but their rival."""
    found = []
    for text in options.against:
        if "all" in map(fold, parts := split_list(text)) and len(parts) > 1:
            raise InputError(f"against: all stands alone. Repeat {setting('against')} for any other deck.")
        is_all = fold(text) == "all" and not exactly(text, list(content.decks))
        found += [key for key in legal_decks(content) if key not in own] if is_all else _located(content, text, folder)
    return found


def _as_content(path: Path, listed: DeckList, content: Content) -> dict[str, Any]:
    """Return a list as an entry of `decks`. `_unknown_cards` adds the cards that it needs."""
    side = {key if key in content.cards else unknown_key(key): copies for key, copies in listed.side.items()}
    name = path.stem.strip() or path.name
    return {"name": name, "hero": listed.hero, "cards": listed.cards, "standing": YOURS} | (
        {"side": side} if side else {}
    )


def _blank_called(name: str) -> dict[str, Any]:
    return {"name": name, "type": "ability", "cost": 0, "keywords": ["blank", "unlimited"]}


def _unknown_cards(lists: Collection[DeckList], content: Content) -> list[Layer]:
    """Return the layer, if one is needed, that adds a blank for each unknown card. A side deck's is never played."""
    names = {unknown_key(name): name for own in lists for name in own.side if name not in content.cards}
    names |= {key: name for own in lists for key, name in own.unknown.items()}
    cards = {key: _blank_called(name) | {"is_unknown": True} for key, name in names.items()}
    return [Layer({"cards": cards}, "unknown_as_blanks")] if cards else []


def _replacing(content: Content, key: str, deck: Mapping[str, Any], source: str) -> list[Layer]:
    """Return the layers that put a deck under a key. An old deck there is removed first, or the two would merge."""
    addition = Layer({"decks": {key: deck}}, source)
    old = exactly(key, list(content.decks))
    return [Layer({"decks": {old: {REMOVE: True}}}, source), addition] if old else [addition]


def _read_to_play(path: Path, content: Content, options: Options) -> DeckList:
    """Return a deck list, and log what was guessed or will not be played."""
    listed = read_deck(path, content, options.sealed, options.unknown_as_blanks)
    if listed.spare_heroes:
        raise InputError(in_one_message(f"the deck {path}", list(spare_hero_errors(content, listed.spare_heroes))))
    for note in listed.notes:
        logger.warning("%s, %s", path, note)
    if listed.side and not options.plan:
        logger.warning("%s has a side deck, which is not played without %s.", path, setting("plan"))
    if listed.maybe:
        logger.warning("%s has a maybe board or tokens, which are not played.", path)
    return listed


def _summary(content: Content, deck: Deck) -> list[str]:
    """Return the lines in which `check` names a deck's hero and counts its cards by type."""
    hero, by_type = content.heroes[deck.hero], Counter[str]()
    for card, copies in deck.cards.items():
        by_type["unknown" if content.cards[card].is_unknown else content.cards[card].type] += copies
    counts = ", ".join(f"{kind} {by_type[kind]}" for kind in (*CARD_TYPES, "unknown") if by_type[kind])
    return [
        f"hero    {hero.name}: {hero.faction.title()} {hero.hero_class}, {hero.talent}",
        f"cards   {by_type.total()}: {counts}" if counts else "cards   0",
    ]


def _other_board(content: Content, label: str, cards: Mapping[str, int], fate: str) -> list[str]:
    """Return the line in which `check` lists cards that do not simply play, or no line if there are none."""
    items = (f"{copies} {content.cards[key].name if key in content.cards else key}" for key, copies in cards.items())
    return [f"{label:8}{sum(cards.values())}, {fate}: {'; '.join(items)}"] if cards else []
