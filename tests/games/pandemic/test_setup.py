"""The boards, the set-up of a game, and the options that choose it."""

import pytest

import lichsim
from lichsim.content.overlay import Layer
from lichsim.games.pandemic.game import GAME, LEGACY
from tests.games.pandemic.profile import members
from tests.support import Stepper, first_scenario, play

ROLES = ["medic", "scientist", "researcher", "dispatcher"]


def links_of(game):
    keys = list(game.boxed_content.cities)
    return {frozenset((keys[one], keys[other])) for one, other in game.boxed_content.connections}


def test_the_two_boards():
    plain, legacy = links_of(GAME), links_of(LEGACY)
    assert (len(GAME.boxed_content.cities), len(plain), len(legacy)) == (48, 93, 94)
    added = [("lima", "los-angeles"), ("buenos-aires", "santiago"), ("buenos-aires", "johannesburg")]
    assert legacy - plain == set(map(frozenset, added))
    assert plain - legacy == {frozenset(("baghdad", "karachi")), frozenset(("bangkok", "chennai"))}


@pytest.mark.parametrize(("players", "hand"), [(2, 4), (3, 3), (4, 2)])
@pytest.mark.parametrize(("difficulty", "epidemics"), [("introductory", 4), ("standard", 5), ("heroic", 6)])
def test_hands_piles_and_first_infections(players, hand, difficulty, epidemics):
    board = Stepper(GAME, first_scenario(GAME, heroes=ROLES[:players], difficulty=difficulty)).state.board
    assert [cards.bit_count() for cards in board.hands[:players]] == [hand] * players
    piles = list(board.piles.ordinary[:epidemics])
    assert (sum(piles), piles, piles[0] - piles[-1] <= 1) == (53 - players * hand, sorted(piles, reverse=True), True)
    assert board.piles.raw["specials"][0, :, 0].tolist() == [1] * epidemics + [0] * (12 - epidemics)
    assert sorted(board.raw["cubes"][board.raw["cubes"] > 0]) == [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert (board.infection_discards.bit_count(), members(board.stations), set(board.position)) == (9, [0], {0})


def test_the_most_populous_city_plays_first():
    game, cities = Stepper(GAME, first_scenario(GAME, heroes=ROLES)), list(GAME.boxed_content.cities.values())
    for index in range(30):
        game.restart(0, index)
        largest = [
            max((cities[card].population for card in members(hand) if card < 48), default=0)
            for hand in game.state.board.hands
        ]
        assert largest[game.state.board.current] == max(largest)
        assert game.chance.tally.order[0] == game.state.board.current


@pytest.mark.parametrize("event", GAME.boxed_content.events)
def test_an_event_can_be_switched_off_and_is_otherwise_played(event):
    column = f"uses_{event.replace('-', '_')}"
    content = GAME.content_with([Layer({"events": {event: {"enabled": False}}})])
    assert play(GAME, "random", 300, content)[column].sum() == 0
    assert play(GAME, "heuristic", 100)[column].sum() > 0


def test_roles_is_another_word_for_heroes(cli):
    asked = ("run", "--game", "pandemic", "--policy", "random", "--games", 3, "--format", "csv")
    assert cli(*asked, "--roles", "medic,sci")[:2] == cli(*asked, "--heroes", "Scientist,Medic")[:2]
    assert (
        lichsim.run(game="pandemic", roles="medic,sci", policy="idle", games=1).games["lineup"][0] == "medic+scientist"
    )
    with pytest.raises(lichsim.InputError, match="two words for one key"):
        lichsim.run(game="pandemic", roles="medic,sci", heroes="medic,sci")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"players": 5}, "players: this game is not for 5 players. Choose 2 to 4."),
        ({"roles": "medic"}, "a lineup has 2 to 4 roles, not 1"),
        ({"roles": "medic,sientist"}, "unknown role 'sientist'. Did you mean 'scientist'"),
        ({"set": "numbers.cubes=5"}, "numbers.cubes: it is too small"),
        ({"set": "cities.osaka.connected_to=[]"}, "cities.osaka: no path leads here"),
        ({"set": "events.airlift.amount=2"}, "events.airlift.amount: 'move_pawn' happens once"),
        ({"set": "diseases.purple.name=purple"}, "diseases.purple: no city has it"),
    ],
)
def test_bad_input_names_its_cause(settings, message):
    with pytest.raises(lichsim.InputError, match=message):
        lichsim.run(game="pandemic", **settings)
