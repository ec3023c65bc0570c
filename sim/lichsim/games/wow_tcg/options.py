"""The card game's options, and the scenarios that they ask for."""

import itertools
import math
import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lichsim.api.lineups import PLAYERS, Seating
from lichsim.api.options import Option
from lichsim.api.scenarios import Scenario, check_cell_count
from lichsim.constants import SEPARATOR
from lichsim.content.names import exactly
from lichsim.content.validation import Listed, Model, Whole, split_list
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.legality import deck_errors, in_one_message
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.content.teams import deck_key, entrant_names, named_in, team_sizes, teams_of
from lichsim.games.wow_tcg.engine.codes import MAX_PLAYERS
from lichsim.text import setting


def _paths(value: Any) -> Any:
    """Return one or more decks as a list of texts. They are not split at commas, since a path can hold one."""
    items = value if isinstance(value, list | tuple) else [value]
    return [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]


def _teams(value: Any) -> Any:
    """Return the teams as a list of texts such as "a+b". A team can also be given as a list of its decks."""
    items = value if isinstance(value, list | tuple) else [value]
    return split_list([SEPARATOR.join(map(str, team)) if isinstance(team, list | tuple) else team for team in items])


class Options(Model):
    """The decks that meet, how they are seated, and which cards are also played as blanks."""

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
    """Return the options with `deck` filled in from the teams, if only the teams name the decks."""
    if options.deck or not named_in(options.teams):
        return options
    shape = "v".join(map(str, team_sizes(options.teams)))
    return options.model_copy(update={"deck": named_in(options.teams), "teams": [shape]})


def entered(content: Content, options: Options) -> dict[str, str]:
    """Return the name of each entrant, with the text that `deck` gives for it. A lone deck fills every seat."""
    texts = options.deck or [key for key, deck in content.decks.items() if deck.ours]
    if not texts or (options.teams and not options.deck):
        raise InputError(f"deck: none is given. Give {setting('deck')} for each player.")
    if len(texts) == 1:
        texts = texts * (sum(team_sizes(options.teams)) if options.teams else max(options.players, default=2))
    return dict(zip(entrant_names([deck_key(content, text) for text in texts]), texts, strict=True))


def _decks(content: Content, options: Options) -> dict[str, str]:
    """Return each entrant's key in the content: its own, or that of the deck it repeats. Refuses an illegal deck."""
    decks = {}
    for entrant, text in entered(content, options).items():
        key = exactly(entrant, list(content.decks)) or deck_key(content, text)
        if key not in content.decks:
            raise InputError(f"deck: {text} is played, but the content has no decks.{key}. Do not remove it.")
        if errors := list(deck_errors(content, content.decks[key], options.sealed)):
            raise InputError(in_one_message(f"the deck {text}", errors))
        decks[entrant] = key
    return decks


def _checked_teams(content: Content, options: Options, decks: Mapping[str, str]) -> list[list[str]]:
    """Return the entrants of each team, once they are known to fit the number of players and share a faction."""
    teams = teams_of(options.teams, list(decks))
    if set(options.players) - {len(decks)}:
        raise InputError(f"players: these teams make one table of {len(decks)}. Leave players out.")
    for team in teams:
        factions = {entrant: content.heroes[content.decks[decks[entrant]].hero].faction for entrant in team}
        if len(set(factions.values())) > 1:
            listing = ", ".join(f"{entrant} is {faction.title()}" for entrant, faction in factions.items())
            raise InputError(f"teams: team mates must share a faction, but {listing}. Change a deck or the teams.")
    return teams


def _lineups(options: Options, entrants: Sequence[str]) -> list[tuple[str, ...]]:
    """Return every combination of the entrants for each number of players. A lone deck only meets itself."""
    sizes = sorted(set(options.players or [2]))
    if len(options.deck) == 1:
        return [tuple(entrants[:size]) for size in sizes]
    if sizes[-1] > len(entrants):
        raise InputError(
            f"players: a table of {sizes[-1]} needs more than these {len(entrants)} decks. Give a deck again, or more."
        )
    check_cell_count(sum(math.comb(len(entrants), size) for size in sizes))
    return [lineup for size in sizes for lineup in itertools.combinations(entrants, size)]


def scenarios(content: Content, options: Options) -> list[Scenario]:
    """Return the scenarios that the options ask for. Raises InputError if a deck or the teams cannot be played.

    Decks keep the order in which they were given, since a result's win is that of the deck listed first.
    """
    options = with_decks_named(options)
    decks = _decks(content, options)
    teams = _checked_teams(content, options, decks) if options.teams else []
    lineups = [tuple(itertools.chain(*teams))] if teams else _lineups(options, list(decks))
    settings = {"seating": options.seating, "decks": decks, "teams": teams}
    return [Scenario(lineup, len(lineup), settings=settings) for lineup in lineups]


def legal_decks(content: Content) -> list[str]:
    """Return the keys of the decks that are legal in constructed play. Raises InputError if there are none."""
    legal = [key for key, deck in content.decks.items() if not any(deck_errors(content, deck, sealed=False))]
    if not legal:
        raise InputError("decks: none is legal with this content. Add one that is.")
    return legal


def sample_options(content: Content) -> list[dict[str, Any]]:
    """Return the options of two duels, a free-for-all and a team game, all with legal decks."""
    decks = itertools.cycle(legal_decks(content))
    samples: list[dict[str, Any]] = [
        {"deck": list(itertools.islice(decks, players)), "players": players} for players in (2, 2, 3)
    ]
    # Team mates must share a faction, which two copies of one deck are sure to do.
    return [*samples, {"deck": [next(decks)] * 2 + [next(decks)] * 2, "teams": "2v2"}]
