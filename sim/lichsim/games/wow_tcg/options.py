"""The card game's options, and the scenarios that they ask for."""

import itertools
import math
import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from lichsim.api.lineups import PLAYERS, Seating
from lichsim.api.options import Option
from lichsim.api.scenarios import Scenario, check_cell_count
from lichsim.constants import SEPARATOR
from lichsim.content.names import exactly
from lichsim.content.validation import Listed, Model, Whole, split_list
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.legality import deck_errors, in_one_message, plan_errors
from lichsim.games.wow_tcg.content.packs import MOST_PODS, POD, USUAL_PODS, pairings, rules_of_packs
from lichsim.games.wow_tcg.content.schema import BestOf, Content
from lichsim.games.wow_tcg.content.teams import deck_key, entrant_names, named_in, team_sizes, teams_of
from lichsim.games.wow_tcg.engine.codes import MAX_PLAYERS
from lichsim.text import setting


def _path(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _paths(value: Any) -> Any:
    """Return one or more decks as a list of texts. They are not split at commas, since a path can hold one."""
    return list(map(_path, value if isinstance(value, list | tuple) else [value]))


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
    against: Annotated[
        list[Annotated[str, Field(min_length=1)]],
        BeforeValidator(_paths),
        Field(max_length=200),
        Option("FILE|NAME|all", "An opponent of the one deck. The opponents do not meet each other."),
    ] = []
    players: Annotated[list[Annotated[Whole, Field(ge=2, le=MAX_PLAYERS)]], Listed, PLAYERS] = []
    teams: Annotated[
        list[str],
        BeforeValidator(_teams),
        Option("A+B,C+D", "Teams of decks, by name or number; or 2v2, in the order given."),
    ] = []
    seating: Seating = "random"
    sealed: Annotated[bool, Option("", "Apply the deck rules of sealed play.", affects_check=True)] = False
    best_of: Annotated[BestOf | None, Option("N", "Play matches of up to this many games, such as 3.")] = None
    plan: Annotated[
        str | None,
        BeforeValidator(_path),
        Option("FILE", "What comes in from the side decks after a match's first game.", names_a_file=True),
    ] = None
    unknown_as_blanks: Annotated[
        bool, Option("", "Play the cards that lichsim lacks as blanks, and say how many.", affects_check=True)
    ] = False
    packs: Annotated[
        Literal["sealed", "draft"] | None,
        Option(
            "sealed|draft", "Bring no decks: open booster packs, and let a simple builder make them.", is_for_runs=True
        ),
    ] = None
    pods: Annotated[
        Annotated[Whole, Field(ge=1, le=MOST_PODS)] | None,
        Option(
            "N", f"With packs, how many groups of {POD} players open some. Default: {USUAL_PODS}.", is_for_runs=True
        ),
    ] = None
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


def refuse_clashes(options: Options) -> None:
    """Raise InputError for options that cannot go together."""
    given = [key for key in ("deck", "against", "teams", "plan", "blank") if getattr(options, key)]
    if options.packs and (given or set(options.players) - {2}):
        raise InputError(f"packs: these make their own decks, for duels. Leave out {(given or ['players'])[0]}.")
    if options.pods and not options.packs:
        raise InputError(f"pods: these open packs. Add {setting('packs', 'draft')}, or leave it out.")
    if options.against and options.teams:
        raise InputError("against: a field has no teams. Leave one of them out.")
    if options.against and len(options.deck) != 1:
        raise InputError(f"against: one deck meets the field, not {len(options.deck)}. Give one {setting('deck')}.")


def entered(content: Content, options: Options) -> dict[str, str]:
    """Return the name of each entrant, with the text that `deck` gives for it. A lone deck fills every seat."""
    texts = options.deck + options.against or [key for key, deck in content.decks.items() if deck.ours]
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
        errors = list(deck_errors(content, content.decks[key], options.sealed))
        if content.numbers.best_of > 1:
            errors = errors or list(plan_errors(content, content.decks[key], options.sealed))
        if errors:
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
    if len(options.deck + options.against) == 1:
        return [tuple(entrants[:size]) for size in sizes]
    if sizes[-1] > len(entrants):
        raise InputError(
            f"players: a table of {sizes[-1]} needs more than these {len(entrants)} decks. Give a deck again, or more."
        )
    if options.against:
        check_cell_count(sum(math.comb(len(entrants) - 1, size - 1) for size in sizes))
        return [(entrants[0], *rest) for size in sizes for rest in itertools.combinations(entrants[1:], size - 1)]
    check_cell_count(sum(math.comb(len(entrants), size) for size in sizes))
    return [lineup for size in sizes for lineup in itertools.combinations(entrants, size)]


def _of_opened_decks(content: Content, options: Options) -> list[Scenario]:
    """Return the duels of the decks that were built from packs. Each is named as its entry in the content is."""
    settings = {"seating": options.seating, "decks": {}, "teams": []}
    opened = [key for key, deck in content.decks.items() if deck.opened_by]
    if not opened or len(opened) % POD:
        raise InputError("decks: some that were built from packs are gone. Do not remove them.")
    if content.decks[opened[0]].opened_by != rules_of_packs(content):
        raise InputError("packs are opened once a run, so no variant can change them. Play it as a run of its own.")
    return [Scenario(pair, 2, settings=settings) for pair in pairings(opened)]


def scenarios(content: Content, options: Options) -> list[Scenario]:
    """Return the scenarios that the options ask for. Raises InputError if a deck or the teams cannot be played.

    Decks keep the order in which they were given, since a result's win is that of the deck listed first.
    """
    refuse_clashes(options)
    if options.plan and content.numbers.best_of == 1:
        raise InputError(f"plan: side decks come in after a match's first game. Give {setting('best_of', 3)}.")
    if options.packs:
        return _of_opened_decks(content, options)
    options = with_decks_named(options)
    decks = _decks(content, options)
    teams = _checked_teams(content, options, decks) if options.teams else []
    lineups = [tuple(itertools.chain(*teams))] if teams else _lineups(options, list(decks))
    if content.numbers.best_of > 1 and max(map(len, lineups)) > 2:
        raise InputError("best_of: a match is between two players. Leave out the players and the teams.")
    settings: dict[str, Any] = {"seating": options.seating, "decks": decks, "teams": teams}
    settings |= {"is_against_a_field": True} if options.against else {}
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
