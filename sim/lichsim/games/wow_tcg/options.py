"""The game's own keys of an experiment, and the tables and variants that they ask for."""

import itertools
import math
import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lichsim.api.lineups import PLAYERS, Seating
from lichsim.api.options import Option
from lichsim.api.protocols import OptionVariant
from lichsim.api.scenarios import Scenario, check_cell_count
from lichsim.constants import SEPARATOR
from lichsim.content.names import exactly, fold, match_each
from lichsim.content.validation import Listed, Model, Whole, split_list
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.entrants import deck_key, entrant_names, named_in, team_sizes, teams_of
from lichsim.games.wow_tcg.content.legality import deck_faults, in_one_message
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.engine.codes import MAX_PLAYERS


def _paths(value: Any) -> Any:
    """Not split at commas, since a path can hold one."""
    items = value if isinstance(value, list | tuple) else [value]
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]


def _teams(value: Any) -> Any:
    """A team can also be a list."""
    items = value if isinstance(value, list | tuple) else [value]
    return split_list([SEPARATOR.join(map(str, own)) if isinstance(own, list | tuple) else own for own in items])


class Options(Model):
    deck: Annotated[
        list[Annotated[str, Field(min_length=1)]],
        BeforeValidator(_paths),
        Field(max_length=200),
        Option("FILE|NAME", "A deck list, or a shipped deck. Give one for each entrant."),
    ] = []
    players: Annotated[list[Annotated[Whole, Field(ge=2, le=MAX_PLAYERS)]], Listed, PLAYERS] = []
    teams: Annotated[
        list[str],
        BeforeValidator(_teams),
        Option("A+B,C+D", "Teams of decks, by name or number; or 2v2, in the order given."),
    ] = []
    seating: Seating = "random"
    sealed: Annotated[bool, Option("", "Apply the deck rules of sealed play.", affects_check=True)] = False
    blank: Annotated[
        list[str],
        Listed,
        Option("CARD,...", "Also play the first deck with each of these cards as a blank, or all.", adds_variants=True),
    ] = []


def with_decks_named(options: Options) -> Options:
    """Teams can name their decks themselves."""
    if options.deck or not named_in(options.teams):
        return options
    shape = "v".join(map(str, team_sizes(options.teams)))
    return options.model_copy(update={"deck": named_in(options.teams), "teams": [shape]})


def entered(content: Content, options: Options) -> dict[str, str]:
    """Each entrant, and what `deck` calls it. A lone deck fills every seat."""
    texts = options.deck or [key for key, deck in content.decks.items() if deck.ours]
    if not texts or (options.teams and not options.deck):
        raise InputError("deck: none is given. Give --deck for each player.")
    if len(texts) == 1:
        texts = texts * (sum(team_sizes(options.teams)) if options.teams else max(options.players, default=2))
    return dict(zip(entrant_names([deck_key(content, text) for text in texts]), texts, strict=True))


def _decks(content: Content, options: Options) -> dict[str, str]:
    """Each entrant's key in the content: its own, or else that of the deck that it repeats."""
    decks = {}
    for entrant, text in entered(content, options).items():
        key = exactly(entrant, list(content.decks)) or deck_key(content, text)
        if key not in content.decks:
            raise InputError(f"deck: {text} is played, but the content has no decks.{key}. Do not remove it.")
        if faults := list(deck_faults(content, content.decks[key], options.sealed)):
            raise InputError(in_one_message(f"the deck {text}", faults))
        decks[entrant] = key
    return decks


def _teams_at(content: Content, options: Options, decks: Mapping[str, str]) -> list[list[str]]:
    teams = teams_of(options.teams, list(decks))
    if set(options.players) - {len(decks)}:
        raise InputError(f"players: these teams make one table of {len(decks)}. Leave players out.")
    for team in teams:
        factions = {entrant: content.heroes[content.decks[decks[entrant]].hero].faction for entrant in team}
        if len(set(factions.values())) > 1:
            told = ", ".join(f"{entrant} is {faction.title()}" for entrant, faction in factions.items())
            raise InputError(f"teams: team mates must share a faction, but {told}. Change a deck or the teams.")
    return teams


def _lineups(options: Options, entrants: Sequence[str]) -> list[tuple[str, ...]]:
    sizes = sorted(set(options.players or [2]))
    if len(options.deck) == 1:
        return [tuple(entrants[:size]) for size in sizes]
    if sizes[-1] > len(entrants):
        raise InputError(
            f"players: a table of {sizes[-1]} needs more than these {len(entrants)} decks. Give a deck again, or more."
        )
    check_cell_count(sum(math.comb(len(entrants), size) for size in sizes))
    return [lineup for size in sizes for lineup in itertools.combinations(entrants, size)]


def scenarios_for(content: Content, options: Options) -> list[Scenario]:
    """Decks keep the order in which they were given, since a win is that of the one listed first."""
    options = with_decks_named(options)
    decks = _decks(content, options)
    teams = _teams_at(content, options, decks) if options.teams else []
    lineups = [tuple(itertools.chain(*teams))] if teams else _lineups(options, list(decks))
    settings = {"seating": options.seating, "decks": decks, "teams": teams}
    return [Scenario(lineup, len(lineup), settings=settings) for lineup in lineups]


def sides_at(scenario: Scenario) -> list[str]:
    teams = {entrant: SEPARATOR.join(team) for team in scenario.settings["teams"] for entrant in team}
    return [teams.get(entrant, entrant) for entrant in scenario.lineup]


def blank_variants(content: Content, options: Options) -> dict[str, OptionVariant]:
    """For each card asked for, the first deck with that card as a blank."""
    if not options.blank:
        return {}
    table = scenarios_for(content, options)[0]
    entrant = table.lineup[0]
    key = table.settings["decks"][entrant]
    deck = content.decks[key]
    names = {own: [content.cards[own].name] for own, copies in deck.cards.items() if copies and own not in deck.blank}
    # Commas split the list, and some names hold one.
    asked = list(options.blank)
    for place in reversed(range(1, len(asked))):
        if exactly(whole := " ".join(asked[place - 1 : place + 1]), names):
            asked[place - 1 : place + 1] = [whole]
    for text in asked:
        if other := exactly(text, {own: [card.name] for own, card in content.cards.items() if own not in names}):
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


def legal_decks(content: Content) -> list[str]:
    legal = [key for key, deck in content.decks.items() if not any(deck_faults(content, deck, sealed=False))]
    if not legal:
        raise InputError("decks: none is legal with this content. Add one that is.")
    return legal


def sample_options(content: Content) -> list[dict[str, Any]]:
    """Duels, a free-for-all and teams, of the decks that are legal."""
    decks = itertools.cycle(legal_decks(content))
    samples: list[dict[str, Any]] = [
        {"deck": list(itertools.islice(decks, players)), "players": players} for players in (2, 2, 3)
    ]
    # Two of a kind share a faction.
    return [*samples, {"deck": [next(decks)] * 2 + [next(decks)] * 2, "teams": "2v2"}]
