"""Both shipped policies of both games use every power, event and mutation that a player has to choose to use."""

import functools

import pytest

from lichsim.content.overlay import Layer
from lichsim.games.pandemic.content.vocabulary import Event
from lichsim.games.pandemic.engine.codes import Op, Power
from lichsim.games.pandemic.game import GAME, LEGACY
from tests.games.pandemic.cases import BLUE
from tests.games.pandemic.scene import Scene
from tests.games.pandemic.test_policies import turn_of
from tests.support import play

GAMES = 12
every_policy = pytest.mark.parametrize("policy", ["heuristic", "expert"])
both_games = pytest.mark.parametrize("game", [GAME, LEGACY], ids=lambda game: game.info.name)


@functools.cache
def with_every_word(game):
    """Return content with a role for each power and an event for each effect.

    A campaign is cut to one game, with every event funded.
    """
    roles = {power.name.lower(): {"name": power.name, power.name.lower(): True} for power in Power}
    events = {op.name.lower(): {"name": op.name, "do": op.name} for op in Op}
    for event in events.values():
        event["amount"] = 3 if Event(**event).has_amount else 1
    changes = {"roles": roles, "events": {"remove": True, **events}}
    if game is LEGACY:
        changes["months"] = {"remove": list(game.boxed_content.months)[1:]}
        changes["campaign"] = {"tries": 1, "first_funding": len(Op)}
    return game.content_with([Layer(changes)])


@both_games
@every_policy
@pytest.mark.parametrize("power", Power)
def test_a_power_is_used_in_most_games(game, policy, power):
    role = power.name.lower()
    games = play(game, policy, GAMES, with_every_word(game), heroes=[role, "medic"])
    (column,) = (ability.column for ability in game.metadata(with_every_word(game)).abilities if ability.hero == role)
    assert (games[column] > 0).mean() > 0.5


@both_games
@every_policy
def test_every_event_is_played_in_many_games(game, policy):
    """The bar is low because about a quarter of the cards are never drawn."""
    games = play(game, policy, 3 * GAMES, with_every_word(game), heroes="scientist,medic")
    assert [op.name for op in Op if games[f"uses_{op.name.lower()}"].mean() < 0.25] == []


@every_policy
@pytest.mark.parametrize(("level", "holder", "city"), [(1, "researcher", "Tokyo"), (2, "medic", "Atlanta")])
def test_a_mutation_is_used_to_cure_away_from_a_station_or_out_of_turn(policy, level, holder, city):
    scene = Scene("researcher,medic", game=LEGACY.info.name)
    scene.campaign.mutation[0], scene.campaign.free_cures = level, level > 1
    scene.put(city, holder)
    scene.board.actions_left = 1
    scene.give(holder, *BLUE[:5])
    assert f"{holder.title()} cures blue" in turn_of(scene, policy)
