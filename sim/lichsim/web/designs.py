"""A user's designs. Each is an ordinary content file, with a copy of every version that was tested or played."""

import functools
import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lichsim.analysis.files import write_file
from lichsim.api.game import Game
from lichsim.api.queries import explanations
from lichsim.content.overlay import REMOVE, Layer
from lichsim.content.paths import KeyPath, dotted, nested, split_path, value_at
from lichsim.content.provenance import ASSUMED, PROVENANCE_KEYS, YOURS, standings, without_provenance
from lichsim.content.reading import parse_toml, read_text
from lichsim.content.shapes import shape_of
from lichsim.errors import InputError
from lichsim.experiment.content_files import as_data, changes_between, changes_to_the_box, content_file
from lichsim.text import some_of
from lichsim.web.workspace import Shelf, Workspace

BOX = "my-box"
"""The design that holds the cards of the user's own box. Every answer plays it."""
_MOST_NAMED = 6


@functools.lru_cache(maxsize=64)
def _content_in(game: Game, *files: tuple[str, str]) -> Any:
    return game.content_with([Layer(parse_toml(text, name), name) for name, text in files])


def content_in(game: Game, *paths: Path) -> Any:
    """Return the box with those of some content files that exist laid over it. Raises InputError if one is wrong."""
    return _content_in(game, *((path.name, read_text(path)) for path in paths if path.exists()))


def part_holding(game: Game, path: KeyPath) -> KeyPath:
    """Return the path of the card or the table that holds a value. An editor shows one such part at a time."""
    return path[:2] if shape_of(game.content_model).child(path[0]).entry else path[:1]


def parts_of(game: Game, content: Any) -> Iterator[KeyPath]:
    """Yield every part of some content."""
    for table, shape in shape_of(game.content_model).fields.items():
        if table not in PROVENANCE_KEYS and shape.fields:
            yield (table,)
        elif table not in PROVENANCE_KEYS and shape.entry and shape.entry.fields:
            yield from ((table, key) for key in getattr(content, table))


def changed_parts(game: Game, content: Any, box: Any = None) -> list[KeyPath]:
    """Return the parts of some content that differ from the box, if only in where their values came from."""
    changes = changes_to_the_box(game, content, is_stored=True, box=box)
    removed = {part_holding(game, split_path(path)) for path in changes.get(REMOVE, [])}
    return [part for part in parts_of(game, content) if value_at(changes, part) or part in removed]


def model_at(content: Any, part: KeyPath) -> Any:
    """Return one part of some content, as its model."""
    return getattr(content, part[0])[part[1]] if part[1:] else getattr(content, part[0])


def title_of(content: Any, part: KeyPath) -> str:
    """Return what a part is called."""
    return getattr(model_at(content, part), "name", None) or part[-1].replace("_", " ").capitalize()


def values_at(game: Game, content: Any, part: KeyPath) -> dict[str, Any]:
    """Return one part as plain data, without what says where its values came from."""
    shape = functools.reduce(lambda outer, key: outer.child(key), part, shape_of(game.content_model))
    return dict(without_provenance(as_data(model_at(content, part)), shape))


def assumed_in(game: Game, content: Any) -> dict[KeyPath, list[str]]:
    """Return the dotted path of each assumed value, by the part that holds it."""
    found: dict[KeyPath, list[str]] = {}
    for path, standing in standings(content):
        if standing == ASSUMED and path:
            found.setdefault(part_holding(game, split_path(path)), []).append(path)
    return found


@dataclass(frozen=True)
class Design:
    """One content file of the workspace."""

    workspace: Workspace
    game: Game
    name: str

    @property
    def is_box(self) -> bool:
        return self.name == BOX

    @property
    def path(self) -> Path:
        return self.workspace.root / "designs" / self.game.info.name / f"{self.name}.toml"

    @property
    def versions(self) -> dict[int, Path]:
        """The file of each version, by its number, the newest first."""
        found = {int(name): path for name, path in self._versions.paths().items() if name.isdecimal()}
        return dict(sorted(found.items(), reverse=True))

    @property
    def _versions(self) -> Shelf:
        return self.workspace.shelf("versions", self.game.info.name, self.name)

    @property
    def _drafts_file(self) -> Path:
        return self._versions.folder / "unfinished.json"

    @property
    def _beneath(self) -> list[Path]:
        return [] if self.is_box else [self.path.with_stem(BOX)]

    @property
    def box(self) -> Any:
        """The content that the design is laid over: the box, with whatever the user has typed in of their own."""
        return content_in(self.game, *self._beneath)

    def content_at(self, path: Path) -> Any:
        """Return the box with one version of this design in it. Raises InputError if that file is wrong."""
        return content_in(self.game, *self._beneath, path)

    @property
    def content(self) -> Any:
        """The box with this design in it. Raises InputError if the file was spoilt by hand."""
        return self.content_at(self.path)

    @property
    def revision(self) -> str:
        """A text that changes whenever the design does."""
        files = (path.read_bytes() for path in (self.path, self._drafts_file) if path.exists())
        return hashlib.sha256(b"\0".join(files)).hexdigest()[:16]

    def changed_parts(self, content: Any = None) -> list[KeyPath]:
        """Return the parts that differ from the box, in this design or in one of its versions."""
        return changed_parts(self.game, content or self.content, self.box)

    def is_new(self, part: KeyPath) -> bool:
        """Return whether a part is one that the box lacks."""
        return len(part) > 1 and part[1] not in getattr(self.box, part[0])

    @property
    def title(self) -> str:
        """The name of its one new card, or else that of its file."""
        try:
            new = list(filter(self.is_new, self.changed_parts()))
        except InputError:
            new = []
        return title_of(self.content, new[0]) if len(new) == 1 else self.name.replace("-", " ").capitalize()

    def in_words(self, content: Any, part: KeyPath) -> list[str]:
        """Return a part as its card would read. One that the game does not word gets its changed values instead."""
        own, said = dotted(part), explanations(self.game, content)
        if lines := [text for key, text in said.items() if f"{key}.".startswith(f"{own}.")]:
            return lines
        old = {} if self.is_new(part) else values_at(self.game, self.box, part)
        changed = {key: value for key, value in values_at(self.game, content, part).items() if value != old.get(key)}
        return [
            f"{key.replace('_', ' ').capitalize()}: {json.dumps(value)}, where the box has {json.dumps(old.get(key))}."
            for key, value in changed.items()
        ]

    def write(self, content: Any) -> None:
        """Replace the file. One that was written by hand is first kept as a version, since its comments would go."""
        heading = [f"Content for {self.game.info.title}. It holds all that differs from the box."]
        if self.path.exists() and not read_text(self.path).startswith(f"# {heading[0]}"):
            self.keep_version()
        write_file(self.path, content_file(self.game, content, heading, box=self.box).encode())

    def with_values(self, part: KeyPath, old: dict[str, Any], new: dict[str, Any]) -> Any:
        """Return the content with a part's values changed. Raises InputError if the game refuses them."""
        changes = changes_between(self.game, nested(part, old), nested(part, new))
        content = self.game.content_with([changes], self.content)
        if self.is_box or self.is_new(part):
            return content
        # A value that is changed and then changed back is the box's again, and not the user's own.
        changes_now = changes_to_the_box(self.game, content, box=self.box)
        if own := value_at(changes_now, part):
            shape = functools.reduce(lambda outer, key: outer.child(key), part, shape_of(self.game.content_model))
            (changes_now[part[0]] if part[1:] else changes_now)[part[-1]] = without_provenance(own, shape)
        return self.game.content_with([Layer(changes_now)], self.box)

    def without(self, part: KeyPath) -> Any:
        """Return the content in which one of the box's parts is as it was."""
        changes, own = changes_to_the_box(self.game, self.content, box=self.box), f"{dotted(part)}."
        if not self.is_new(part):
            (changes.get(part[0], {}) if part[1:] else changes).pop(part[-1], None)
        removed = [path for path in changes.pop(REMOVE, []) if not path.startswith(own)]
        return self.game.content_with([Layer(changes | ({REMOVE: removed} if removed else {}))], self.box)

    def confirmed(self, part: KeyPath) -> Any:
        """Return the content in which a part's assumed values count as the user's own."""
        layers = []
        for path in map(split_path, assumed_in(self.game, self.content).get(part, [])):
            is_table = value_at(self.content.model_dump(include={path[0]}), (*path, "standing")) is not None
            place = (*path, "standing") if is_table else (*path[:-1], "standing_of", path[-1])
            layers.append(Layer(nested(place, YOURS)))
        return self.game.content_with(layers, self.content)

    def drafts(self) -> dict[str, Any]:
        """Return the values of each part that was left with an error, by its dotted path."""
        return dict(json.loads(self._drafts_file.read_bytes())) if self._drafts_file.exists() else {}

    def keep_draft(self, part: KeyPath, values: Any) -> None:
        """Keep values that the game refuses, so that they can be mended later. None forgets them."""
        drafts = {key: own for key, own in (self.drafts() | {dotted(part): values}).items() if own is not None}
        if drafts != self.drafts():
            write_file(self._drafts_file, json.dumps(drafts).encode())

    def forget_drafts(self) -> None:
        self._drafts_file.unlink(missing_ok=True)

    def keep_version(self) -> str:
        """Keep the design as it is now, unless a version has that already. Return that file's path in the workspace."""
        data, versions = self.path.read_bytes(), self.versions
        path = next((path for path in versions.values() if path.read_bytes() == data), None)
        if path is None:
            write_file(path := self._versions.folder / f"{max(versions, default=0) + 1}.toml", data)
        return self.workspace.relative(path)

    def throw_away(self) -> None:
        """Move the design to the trash. Its versions stay, since answers name them."""
        self.forget_drafts()
        self.workspace.throw_away(self.path)


def designs_of(workspace: Workspace, game: Game) -> list[Design]:
    """Return a game's designs, the newest first."""
    return [Design(workspace, game, name) for name in workspace.shelf("designs", game.info.name).paths()]


def new_design(workspace: Workspace, game: Game, name: str, content: Any) -> Design:
    """Keep some content as a design, under a name that no other has had."""
    stem = workspace.shelf("designs", game.info.name).unused(name).stem
    design = Design(workspace, game, stem)
    number = 1
    while design.is_box or design.versions or design.path.exists():
        number += 1
        design = Design(workspace, game, f"{stem}-{number}")
    design.write(content)
    return design


def own_content(workspace: Workspace, game: Game, designs: Sequence[Design] = ()) -> list[Design]:
    """Return the designs to play: the user's own box, if any of it has been typed in, and then these."""
    box = Design(workspace, game, BOX)
    return [box, *designs] if box.changed_parts() else list(designs)


def uses_in_words(designs: Sequence[Design]) -> list[str]:
    """Return the sentences with which an answer says that it played these designs."""
    cards = [title_of(own.content, part) for own in designs if own.is_box for part in own.changed_parts()]
    others = [own.title for own in designs if not own.is_box]
    said = {"Played with the cards of your own box": cards, "Played with your designs": others}
    unfinished = [own.title for own in designs if own.drafts()]
    said["These have a field with an error, so their last valid form was played"] = unfinished
    return [f"{words}: {some_of(names, _MOST_NAMED)}." for words, names in said.items() if names]


def refuse_clashes(designs: Sequence[Design]) -> None:
    """Raise an InputError if two designs add the same card, since one would be merged into the other."""
    owners: dict[KeyPath, Design] = {}
    for design in designs:
        for part in filter(design.is_new, design.changed_parts()):
            if owners.setdefault(part, design) is not design:
                raise InputError(f"{owners[part].name} and {design.name} both add {part[1]}. Tick only one of them.")


def changes_in_words(game: Game, content: Any) -> list[str]:
    """Return the sentence with which a game or a position says that it holds the user's own content, if it does."""
    names = [title_of(content, part) for part in changed_parts(game, content) if part[0] != game.info.entrant_table]
    return [f"Played with your own content, as it was at the start: {some_of(names, _MOST_NAMED)}."] if names else []
