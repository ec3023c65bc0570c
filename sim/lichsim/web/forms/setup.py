"""The form that says what to play: a game's own options, who plays, and which of the user's content."""

import contextlib
import dataclasses
import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lichsim.api.forms import Field, Kind, group
from lichsim.api.game import Game
from lichsim.api.options import options_of
from lichsim.api.policies import policies_for
from lichsim.api.scenarios import Scenario
from lichsim.constants import MAX_SEATS, NAMED_LEVELS, SKILL_POLICY
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.experiment.experiment import Experiment, read_experiment
from lichsim.text import listed
from lichsim.web.designs import content_in, designs_of, own_content, refuse_clashes
from lichsim.web.forms.models import fields_of, names_in
from lichsim.web.forms.tree import Form, Node, filled, in_words, tree_of, without_blanks
from lichsim.web.workspace import Workspace

MOST_GAMES, MOST_CELLS = 5_000_000, 2_000
_LEVEL_HELP = {"novice": "New to it", "casual": "Plays now and then", "regular": "Knows it well"}
_FIELD_HELP = "To test one deck against a field, tick it alone above, and its opponents here."


def bots_of(game: Game) -> dict[str, str]:
    """Return a few words on each built-in policy that a page offers, from weak to strong. It offers no others."""
    return _bots_of(game).copy()


@functools.cache
def _bots_of(game: Game) -> dict[str, str]:
    known, info = policies_for(game), game.info
    if levels := {name: _LEVEL_HELP[name] for name in NAMED_LEVELS if name in known}:
        return levels | {info.strongest: "Our best bot"}
    usual = {"random": "Moves at random", info.strongest: "Stronger, and slower", info.default_policy: "The usual bot"}
    order = dict.fromkeys(["random", info.default_policy, info.strongest])
    return {name: usual[name] for name in order} | {"search": "Looks ahead, slowly"}


def skills_of(workspace: Workspace, game: Game) -> dict[str, tuple[str, str]]:
    """Return the name and a few words for each bot and each of the user's groups, by the policy that plays it."""
    groups = workspace.shelf("groups", game.info.name).paths()
    return {name: (in_words(name), words) for name, words in bots_of(game).items()} | {
        f"{SKILL_POLICY}:{workspace.relative(path)}": (in_words(name.replace("-", " ")), "Your group")
        for name, path in groups.items()
    }


def entrant_files(workspace: Workspace, game: Game) -> dict[str, Path]:
    """Return each list that the user has imported, such as a deck, by its file's name."""
    table = game.info.entrant_table
    return {path.name: path for path in sorted(workspace.root.glob(f"{table}/[!.]*.*"))} if table else {}


def scenarios_with(game: Game, content: Any, options: dict[str, Any]) -> list[Scenario]:
    """Return the scenarios that some options ask for, or none if the game refuses them."""
    with contextlib.suppress(InputError):
        return game.scenarios(content, validate(game.options_model, options))
    return []


def levels_of(game: Game, content: Any, axis: str) -> list[str]:
    """Return the values of an axis, such as the difficulties."""
    scenarios = scenarios_with(game, content, game.sample_options(content)[0] | {axis: "all"})
    return list(dict.fromkeys(scenario.axes[axis] for scenario in scenarios))


@functools.cache
def player_counts(game: Game) -> list[int]:
    """Return the numbers of players that the boxed game takes."""
    return [count for count in range(1, MAX_SEATS + 1) if scenarios_with(game, game.boxed_content, {"players": count})]


class Setup:
    """What a form says to play. `is_one_game` leaves out whatever asks for several."""

    def __init__(self, workspace: Workspace, game: Game, form: Form, is_one_game: bool = False) -> None:
        self.workspace, self.game, self.form, self.is_one_game = workspace, game, form, is_one_game
        self.designs = {design.name: design for design in designs_of(workspace, game) if not design.is_box}
        self.ticked = [self.designs[name] for name in form.getlist("design") if name in self.designs]
        self.skills = skills_of(workspace, game)
        if is_one_game:
            self.skills = {name: self.skills[name] for name in bots_of(game)}
        self.policy, self.error = form.get("policy", game.info.default_policy), ""
        try:
            refuse_clashes(self.ticked)
            self.content = content_in(game, *(design.path for design in own_content(workspace, game, self.ticked)))
        except InputError as error:
            self.content, self.error = game.boxed_content, f"{error} You can mend a design in the Workshop."
        self.field = group(dict(self._fields()))
        self.values = without_blanks(self.field, filled(self.field, {}, form))
        self.tree: Node = tree_of(self.field, self.values)

    def _choices_for(self, key: str) -> Field | None:
        """Return the field for an option whose values the game can list, though its type does not."""
        game, content = self.game, self.content
        metadata = game.metadata(content)
        if key == "heroes" and metadata.heroes:
            label, options = in_words(game.info.hero_table), {key: own.name for key, own in metadata.heroes.items()}
            return Field(Kind.CHOICES, label, "" if self.is_one_game else "Tick none to try them all.", options=options)
        if key == "players" and player_counts(game):
            counts = {str(count): str(count) if count > 1 else "Solo" for count in player_counts(game)}
            return Field(Kind.CHOICE, options=counts, default="as ticked" if metadata.heroes else "usual")
        if key in game.info.axes and (levels := levels_of(game, content, key)):
            usual = scenarios_with(game, content, {})[:1]
            options = {level: in_words(level) for level in (levels if self.is_one_game else [*levels, "all"])}
            return Field(Kind.CHOICE, options=options, is_required=True, default=usual and usual[0].axes[key])
        if key in metadata.laid_out:
            return Field(Kind.CHOICES, options={key: own.name for key, own in metadata.laid_out[key].items()})
        if (table := game.info.entrant_table) and key in (table.removesuffix("s"), "against"):
            own = {self.workspace.relative(path): path.stem for path in entrant_files(self.workspace, game).values()}
            label, text = (in_words(table), "") if key != "against" else ("Against", _FIELD_HELP)
            return Field(Kind.CHOICES, label, text, options=names_in(content, table) | own)
        return None

    def _fields(self) -> Iterator[tuple[str, Field]]:
        declared = fields_of(self.game.options_model, self.content)
        for key, option in options_of(self.game.options_model).items():
            is_offered = option.is_for_one_table and key != "against" if self.is_one_game else not option.adds_variants
            if is_offered and not option.names_a_file:
                own = self._choices_for(key) or declared.get(key) or Field(Kind.TEXT)
                is_plain = own.kind in (Kind.BAG, Kind.GROUP, Kind.LIST, Kind.TABLE, Kind.SERIES)
                own = Field(Kind.TEXT) if is_plain else own
                text = own.help if key in self.main_keys else option.help
                yield key, dataclasses.replace(own, is_usual=True, help=text)

    @property
    def main_keys(self) -> list[str]:
        """The options that are shown first. The rest wait under "More options"."""
        info = self.game.info
        return ["heroes", (info.entrant_table or "").removesuffix("s"), "against", *info.axes, "players"]

    @property
    def file_option(self) -> tuple[str, str] | None:
        """The key and the help of the option that names a file, if the game has one."""
        options = options_of(self.game.options_model).items()
        return next(((key, option.help) for key, option in options if option.names_a_file), None)

    def as_query(self) -> dict[str, Any]:
        """Return the values with which the form is filled in again."""
        chosen = {"design": [design.name for design in self.ticked], "policy": self.policy}
        return {"game": self.game.info.name, **self.values, **chosen, "seed": self.form.get("seed") or None}

    def settings(self) -> dict[str, Any]:
        """Return the settings that the form gives, and keep a version of each design among them.

        Raises InputError for a value that was not on offer, so that no request can name a file or a policy of its own.
        """
        if self.error:
            raise InputError(self.error)
        if self.policy not in self.skills:
            raise InputError(f"policy: {self.policy!r} is not on offer. Choose one of those on the page.")
        for node in self.tree.children:
            for value in node.value if isinstance(node.value, list) else filter(None, [node.value]):
                if node.field.options and node.field.kind is not Kind.NUMBER:
                    if value not in node.field.options:
                        raise InputError(f"{node.name}: {value!r} is not on offer. Choose one of those on the page.")
                elif re.search(r"[/\\~:]|\.\.", str(value)):
                    raise InputError(f"{node.name}: {value!r} looks like a path, and this page opens no file by one.")
        designs = own_content(self.workspace, self.game, self.ticked)
        extra = {"content": [design.keep_version() for design in designs], "seed": self.form.get("seed", "").strip()}
        given = {key: value for key, value in extra.items() if value}
        return {"game": self.game.info.name, **self.values, "policy": self.policy, **given}


def experiment_of(workspace: Workspace, settings: dict[str, Any]) -> Experiment:
    """Return what some settings would play, to check them. No policy is loaded, since a group's may take a while."""
    return read_experiment(None, settings | {"policy": "random"}, workspace.root)


def with_games(workspace: Workspace, settings: dict[str, Any], in_all: int) -> dict[str, Any]:
    """Return settings with about this many games in all. Raises InputError if they are wrong, or ask for too much."""
    experiment = experiment_of(workspace, settings)
    if (cells := len(experiment.cells)) > MOST_CELLS:
        raise InputError(f"that is {cells:,} tables, and a page plays at most {MOST_CELLS:,}. Tick some heroes.")
    if not 1 <= in_all <= MOST_GAMES:
        raise InputError(f"games: a page plays from 1 to {MOST_GAMES:,} games at once. For more, use the command line.")
    each = max(1, in_all // (cells * experiment.game.info.games_a_row))
    return settings | {"games": each - each % 10 ** max(0, len(str(each)) - 2)}


def table_in_words(workspace: Workspace, settings: dict[str, Any]) -> str:
    """Return who sits down to what, for the title of an answer."""
    experiment = experiment_of(workspace, settings)
    game = experiment.game
    scenarios, pieces = experiment.scenarios(), game.metadata(experiment.content).heroes
    seated = [key for key in scenarios[0].lineup if all(key in own.lineup for own in scenarios)]
    names = [pieces[key].name if key in pieces else key for key in seated] if pieces or game.entrants else []
    sizes = {own.players for own in scenarios}
    if game.metadata(experiment.content).opened:
        return "Decks from packs"
    who = listed(names) if names else f"{listed(list(map(str, sorted(sizes))))} players".replace("1 players", "Solo")
    levels = [{own.axes[axis] for own in scenarios} for axis in game.info.axes]
    return ", ".join([who, *(f"on {own.pop()}" for own in levels if len(own) == 1)])
