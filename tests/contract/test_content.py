"""Nothing in a game's content is dead."""

import functools
import json

from lichsim.content.paths import value_at
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.experiment.experiment import read_experiment
from lichsim.experiment.manifests import manifest_of
from tests.contract.profiles import every_game, profile_of
from tests.support import play


def numbers_in(value, path=()):
    if isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(item, (*path, key))
    elif type(value) is int:
        yield path, value


def with_number(game, path, number):
    data = game.boxed_content.model_dump(mode="json", exclude_unset=bool(game.boxed_content.model_fields_set))
    functools.reduce(lambda table, key: table[key], path[:-1], data)[path[-1]] = number
    return validate(game.content_model, data)


@every_game
def test_each_number_set_to_an_extreme_changes_some_game(game):
    profile, content = profile_of(game), game.boxed_content
    numbers = list(numbers_in(content.model_dump(mode="json", exclude_unset=bool(content.model_fields_set))))
    assert numbers
    rows = -(-150 // game.info.games_a_row)

    @functools.cache
    def boxed(options):
        return play(game, "heuristic", rows, **json.loads(options))

    def changes_a_game(path, number):
        try:
            changed = with_number(game, path, number)
        except InputError:
            return False
        options = profile.table_that_uses(path)
        return not play(game, "heuristic", rows, changed, **options).equals(boxed(json.dumps(options)))

    dead = [
        path
        for path, value in numbers
        if profile.table_that_uses(path) is not None
        and not any(
            changes_a_game(path, number) for number in (0, 12, 1, 98, value + 1, value - 1, 4) if number != value
        )
    ]
    assert dead == []


@every_game
def test_the_guide_finds_each_counted_ability_and_orders_the_difficulties(game):
    manifest = manifest_of(
        read_experiment(None, {"game": game.info.name, "policy": "idle", **profile_of(game).TABLES[0]})
    )
    for ability in manifest.guide.abilities:
        assert (bool(value_at(manifest.content, ability.path)), ability.column in manifest.columns) == (True, True)
    assert manifest.guide.difficulties == list(manifest.content.get("difficulties", []))
