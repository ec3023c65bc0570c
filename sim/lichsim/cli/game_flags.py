"""Gives a command the flags of the installed games, which are made from each game's options model."""

import collections
import dataclasses
import itertools
import typing
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer
from typer.core import TyperCommand

from lichsim.api.registry import find_game, usable_games
from lichsim.constants import DEFAULT_GAME

if TYPE_CHECKING:
    from lichsim.api.game import Game
    from lichsim.api.options import Option

_GIVEN = "lichsim.game_flags"
"""The key in the context's `meta` under which the parsed values are kept."""
_PANEL = "The games' own options"


def given_game_flags(context: typer.Context) -> dict[str, Any]:
    """Return the games' own flags that the user gave, as the keys of an experiment."""
    return dict(context.meta.get(_GIVEN, {}))


class _GameFlag(NamedTuple):
    key: str
    option: "Option"
    list_depth: int
    """0 for a single value, 1 for a list, and 2 for a list of lists."""

    @property
    def spellings(self) -> list[str]:
        return [f"--{name.replace('_', '-')}" for name in (self.key, *self.option.aliases)]


class WithGameFlags(TyperCommand):
    """A command that takes every option of a game. Importing a game is slow, so only those needed are imported."""

    def takes(self, option: "Option") -> bool:
        """Return whether this command offers an option."""
        return True

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        own, named = list(self.params), _game_named_in(args)
        taken = {spelling for parameter in own for spelling in parameter.opts}
        games = _games_starting_with(named)
        if {"-h", "--help"}.isdisjoint(args):
            typed = {word.partition("=")[0] for word in args if word.startswith("--") and word != "--"}
            flags = self._flags_until_known(typed - taken, games)
        else:
            flags = self._flags_for_help(itertools.islice(games, 1 if named else None))
        flags = [flag for flag in flags if taken.isdisjoint(flag.spellings)]
        self.params = [*own, *map(_parameter_for, flags)]
        rest = super().parse_args(ctx, args)
        self.params = own
        values = ((flag, ctx.params.pop(flag.key, None)) for flag in flags)
        # A flag that is left out must neither override the experiment file nor trouble another game.
        ctx.meta[_GIVEN] = {flag.key: _as_key(flag, value) for flag, value in values if value or value == ""}
        return list(rest)

    def _flags_of(self, game: "Game") -> Iterator[_GameFlag]:
        from lichsim.api.options import options_of

        for key, option in options_of(game.options_model).items():
            if self.takes(option):
                yield _GameFlag(key, option, _list_depth(game.options_model.model_fields[key].annotation))

    def _flags_until_known(self, unknown: set[str], games: Iterator["Game"]) -> list[_GameFlag]:
        """Take the flags of one game after another, until every typed one is among them."""
        flags: dict[str, _GameFlag] = {}
        while unknown and (game := next(games, None)):
            for flag in self._flags_of(game):
                unknown = unknown.difference(flags.setdefault(flag.key, flag).spellings)
        return list(flags.values())

    def _flags_for_help(self, games: Iterable["Game"]) -> list[_GameFlag]:
        """Return each flag once, with the games that take it added to its help."""
        flags, users = dict[str, _GameFlag](), collections.defaultdict(list)
        for game in games:
            for flag in self._flags_of(game):
                flags.setdefault(flag.key, flag)
                users[flag.key].append(game.info.name)
        return [
            flag._replace(option=dataclasses.replace(flag.option, help=f"{flag.option.help} ({', '.join(users[key])})"))
            for key, flag in flags.items()
        ]


class StudyWithGameFlags(WithGameFlags):
    """A study makes its own variants, and `play` has none, so neither offers an option that adds any."""

    def takes(self, option: "Option") -> bool:
        return option.is_for_one_table


class CheckWithGameFlags(WithGameFlags):
    """`check` offers only the options that change what it accepts."""

    def takes(self, option: "Option") -> bool:
        return option.affects_check


def _game_named_in(args: list[str]) -> str | None:
    words = [part for word in args for part in (word.split("=", 1) if word.startswith("--game=") else [word])]
    named = [value for flag, value in itertools.pairwise(words) if flag == "--game"]
    return named[-1] if named else None


def _games_starting_with(name: str | None) -> Iterator["Game"]:
    """Yield every game. An experiment file may name one of the others, and if not, the run says whose flag it is."""
    first = find_game(name or DEFAULT_GAME)
    yield first
    yield from (game for game in usable_games() if game is not first)


def _list_depth(annotation: Any) -> int:
    inner = max(map(_list_depth, typing.get_args(annotation)), default=0)
    return inner + (typing.get_origin(annotation) in (list, tuple, set))


def _as_key(flag: _GameFlag, value: Any) -> Any:
    """In a list of lists, such as lineups, each use of the flag gives one inner list."""
    return [[own] for own in value] if flag.list_depth > 1 else list(value) if flag.list_depth else value


def _parameter_for(flag: _GameFlag) -> Any:
    """Have typer build the parameter from a function, since the class behind it differs between typer's releases."""
    kind: Any = bool if not flag.option.placeholder else list[str] | None if flag.list_depth else str | None
    details = typer.Option(
        *flag.spellings,
        metavar=flag.option.placeholder or None,
        help=flag.option.help,
        show_default=False,
        rich_help_panel=_PANEL,
    )

    def command(value: Any = False if kind is bool else None) -> None:
        pass

    command.__annotations__["value"] = Annotated[kind, details]
    app = typer.Typer(add_completion=False)
    app.command()(command)
    (parameter,) = typer.main.get_command(app).params
    parameter.name = flag.key
    return parameter
