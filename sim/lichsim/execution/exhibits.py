"""Asks the game for the parts of a report that its rows cannot give."""

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.picks import typical_game
from lichsim.analysis.report.exhibits import Exhibits, SampleGame, Turn, turns_in
from lichsim.api.diagnostics import Severity
from lichsim.api.queries import explanations
from lichsim.api.registry import find_game
from lichsim.constants import Outcome
from lichsim.content.validation import validate
from lichsim.errors import InputError, RunError
from lichsim.execution.stored_games import StoredGame
from lichsim.experiment.content_files import changes_text, changes_to_the_box
from lichsim.text import capitalized

_MOST_VARIANTS, _MOST_BOARDS = 12, 60


def _sample(dataset: Dataset, outcome: Outcome, title: str) -> SampleGame:
    number, index = typical_game(dataset, outcome)
    game = StoredGame(dataset, number, index)
    # Each board takes several more plays of the game, which is too slow for a search or a campaign.
    is_quick = game.stored["turns"] <= _MOST_BOARDS and not any(policy.budget for policy in game.cell.policies)
    pictures = game.pictures() if is_quick else {}
    story = game.game.presenter.narrate(game.content, game.cell.scenario, game.log)
    end = Turn("The end", [f"Outcome: {game.ending()}."], pictures.get(0))
    return SampleGame(title, dataset.manifest.cells[number].key, index, turns_in(story, pictures, end))


def exhibits_of(cell: Dataset, variants: list[str]) -> Exhibits:
    """Return the variants' content in words, and a typical win and loss of one cell.

    What cannot be had any more is left out, with the reason.
    """
    manifest, variants = cell.manifest, variants[:_MOST_VARIANTS]
    try:
        game = find_game(manifest.game)
        contents = {name: validate(game.content_model, manifest.content_of(name)) for name in variants}
        for error in game.diagnostics(contents[variants[0]], Severity.ERROR):
            raise InputError(str(error))
        changes = {name: changes_to_the_box(game, content, is_stored=True) for name, content in contents.items()}
    except InputError as error:
        return Exhibits(lacking=[f"The games and their content cannot be shown: {error}"])
    games, lacking = [], []
    for outcome, word in ((Outcome.WIN, "win"), (Outcome.LOSS, "loss")):
        try:
            games.append(_sample(cell, outcome, f"A typical {word}"))
        except (InputError, RunError) as error:
            lacking.append(f"No {word} of {cell.cells['cell'].iloc[0]} is shown. {capitalized(str(error))}")
    texts = {name: changes_text(game, own) for name, own in changes.items() if own}
    return Exhibits(explanations(game, contents[variants[0]]), game.info.hero_table, texts, games, lacking)
