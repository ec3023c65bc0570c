"""Takes uploaded content and deck lists in. Neither is ever read as an experiment, which can run code."""

import contextlib
from pathlib import Path

from lichsim.analysis.files import write_file
from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.game import Game
from lichsim.api.options import options_of
from lichsim.content.reading import read_text
from lichsim.errors import InputError
from lichsim.experiment.layers import is_toml, layers_of
from lichsim.web.designs import BOX, Design, designs_of, new_design, own_content
from lichsim.web.forms.tree import in_words
from lichsim.web.uploads import take_upload
from lichsim.web.workspace import Workspace

LISTS = (".txt", ".csv", ".dek", ".cod", ".o8d")


def content_suffixes(game: Game) -> tuple[str, ...]:
    """Return the kinds of file in which a game takes content."""
    return ".toml", *[".csv", ".tsv"] * bool(game.importer), *[".xlsx"] * bool(game.own_box)


def take_design(workspace: Workspace, game: Game, is_box: bool) -> Design:
    """Keep the request's file as a new design, or as the user's box. Raises InputError if it is wrong."""
    upload = take_upload(workspace, content_suffixes(game))
    design = Design(workspace, game, BOX)
    try:
        layers = layers_of(game, [upload.path.name], {}, upload.path.parent)
        content = game.content_with(layers, None if is_box else design.content)
    except InputError as error:
        hint = " If it is for another game, choose that game first." if ": unknown key" in str(error) else ""
        raise InputError(f"{error}{hint}") from None
    if is_box:
        if design.path.exists():
            design.keep_version()
        design.forget_drafts()
        design.write(content)
    else:
        design = new_design(workspace, game, upload.name, content)
    if upload.path.suffix == ".toml":
        write_file(design.path, read_text(upload.path).encode())
    return design


def _checked(workspace: Workspace, game: Game, path: Path) -> tuple[list[Diagnostic], list[Design]]:
    """Return what there is to say about a list, and the design that it needs for its cards, if any."""
    assert game.entrants
    errors = []
    for designs in ([], *([own] for own in designs_of(workspace, game) if not own.is_box)):
        try:
            files = [own.path for own in own_content(workspace, game, designs)]
            return game.entrants.check(path, layers_of(game, files, {}), [], {}), designs
        except InputError as error:
            errors.append(error)
    # An option may make the list readable, as one that plays unknown cards as blanks does.
    for key, option in options_of(game.options_model).items():
        if option.affects_check and not option.placeholder:
            with contextlib.suppress(InputError):
                advice = f"To play it, tick {in_words(key)} under More options."
                return [Diagnostic(Severity.INFO, "", advice), *game.entrants.check(path, [], [], {key: True})], []
    raise errors[0]


def take_entrant(workspace: Workspace, game: Game) -> list[str]:
    """Keep the request's file as a deck list, and return what to say of it. Raises InputError if it is wrong."""
    path, table = take_upload(workspace, LISTS).path, game.info.entrant_table
    if not (table and game.entrants) or is_toml(path):
        raise InputError(f"{path.name} is not a list of cards. Each line should be like: 4 Fire Blast.")
    findings, designs = _checked(workspace, game, path)
    name = workspace.shelf(table, suffix=path.suffix).add(path.stem, read_text(path))
    if any(finding.is_failure for finding in findings):
        verdict = f"The list {name} is kept, but it breaks the deck rules."
    else:
        verdict = f"You can now tick {name} under Ask and at the Table."
    needs = [f"Tick the design {design.title} with it, which has some of its cards." for design in designs]
    return [verdict, *needs, *map(str, findings)]
