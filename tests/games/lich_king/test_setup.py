"""Set-up deals what the rulebook says, and the options choose the scenarios."""

from collections import Counter

import pytest

from lichsim.errors import InputError
from lichsim.games.lich_king.engine.codes import Event, Special
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.profile import members
from tests.support import Stepper, first_scenario, play

HEROES = ["tirion", "jaina", "sylvanas", "thrall", "varian"]


def set_up(index=0, **options):
    return Stepper(GAME, first_scenario(GAME, **{"heroes": HEROES[:3]} | options), index=index)


@pytest.mark.parametrize("index", range(5))
def test_nine_scourge_cards_place_the_enemies_and_the_lich_king(index):
    game = set_up(index)
    state, drawn = game.state, [space for space, *_ in game.events(Event.SCOURGE_CARD)]
    assert [state.ghouls[space] for space in drawn] == [3, 3, 2, 2, 2, 1, 1, 1, 0]
    assert members(state.abomination_spaces) == [drawn[8]]
    assert state.lich_king == game.rules.region[drawn[0]]
    assert members(state.scourge_discards) == sorted(drawn)
    assert (state.ghoul_supply, state.abomination_supply, state.despair, state.strongholds) == (21, 2, 0, 0)
    assert len(members(state.scourge_deck.layers[0])) == 21


@pytest.mark.parametrize(("players", "hands"), [(1, [4, 0, 0]), (2, [3, 3]), (3, [3] * 3), (4, [2] * 4), (5, [2] * 5)])
def test_starting_hands(players, hands):
    game = set_up(players=players, heroes=HEROES[: len(hands)])
    assert list(game.state.hand_size[: len(hands)]) == hands


def test_heroes_start_on_their_spaces_at_full_health():
    game = set_up(seating="fixed")
    spaces = list(game.content.spaces)
    assert [spaces[space] for space in game.state.position[:3]] == [
        "the-breach",
        "valiance-keep",
        "vengeance-landing",
    ]
    assert list(game.state.health[:3]) == [8, 6, 6]


@pytest.mark.parametrize(
    ("difficulty", "ordinary", "strongholds"),
    [
        ("introductory", [9, 9, 9, 8, 8], [1, 1, 1, 0, 0]),
        ("normal", [8, 7, 7, 7, 7, 7], [1, 1, 1, 0, 0, 0]),
        ("heroic", [7, 6, 6, 6, 6, 6, 6], [1, 1, 0, 0, 0, 0, 0]),
        ("mythic", [6, 6, 6, 5, 5, 5, 5, 5], [0, 1, 0, 0, 0, 0, 0, 0]),
    ],
)
def test_ruling_1_piles_are_split_before_the_specials_go_in(difficulty, ordinary, strongholds):
    deck, piles = set_up(difficulty=difficulty).state.hero_deck.raw[0], len(ordinary)
    assert list(deck["ordinary"][:piles]) == ordinary
    assert list(deck["specials"][:, Special.SCOURGE_RISES]) == [1] * piles + [0] * (12 - piles)
    assert list(deck["specials"][:piles, Special.STRONGHOLD]) == strongholds


def test_a_random_set_up_has_a_quest_of_each_colour_and_three_different_rewards():
    games = play(GAME, "idle", 2000)
    assert games["quests"].nunique() == 27
    for quests in set(games["quests"]):
        assert [GAME.boxed_content.region_of(quest) for quest in quests.split("+")] == [
            "red",
            "yellow",
            "purple",
        ]
    assert all(len(set(rewards.split("+"))) == 3 for rewards in games["rewards"])


def test_the_first_game_has_fixed_quests_and_its_three_rewards_face_down_in_any_order():
    games = play(GAME, "idle", 200, setup="first-game")
    assert set(games["quests"]) == {"the-nexus+ulduar+naxxramas"}
    assert games["rewards"].nunique() == 6
    assert set("+".join(games["rewards"]).split("+")) == {
        "argent-crusaders",
        "borrowed-time",
        "one-quiet-night",
    }


def test_naming_one_quest_leaves_the_rest_of_the_luck_alone():
    free, fixed = play(GAME, "idle", 100), play(GAME, "idle", 100, quests="Nexus")
    assert fixed["quests"].str.startswith("the-nexus+").all()
    assert list(fixed["quests"].str.partition("+")[2]) == list(free["quests"].str.partition("+")[2])
    assert fixed[["rewards", "seats", "turns"]].equals(free[["rewards", "seats", "turns"]])


def test_face_down_rewards_are_not_in_the_state():
    assert set_up(rewards="borrowed,gunship,onward").state.raw == set_up(rewards="argent,knights,blessing").state.raw


def test_ruling_13_the_first_seat_starts_and_turns_go_round():
    game = set_up(heroes="sylvanas,tirion,jaina", seating="fixed")
    for _ in range(4):
        turn = game.state.turn
        while game.state.turn == turn:
            game.apply(game.actions()[0])
    assert [game.table.lineup[hero] for hero, *_ in game.events(Event.TURN)][:4] == [
        "sylvanas",
        "tirion",
        "jaina",
        "sylvanas",
    ]


def test_random_seating_uses_every_order_evenly():
    orders = Counter(play(GAME, "idle", 3000)["seats"])
    assert len(orders) == 6
    assert max(orders.values()) < 1.25 * min(orders.values())


@pytest.mark.parametrize(("players", "lineups"), [(1, 35), (2, 21), (3, 35), (4, 35), (5, 21)])
def test_a_player_count_gives_every_lineup(players, lineups):
    scenarios = GAME.scenarios(GAME.boxed_content, GAME.options_model(players=players))
    assert len({scenario.lineup for scenario in scenarios}) == len(scenarios) == lineups


def test_every_player_count_must_fit_a_lineup():
    assert len(GAME.scenarios(GAME.boxed_content, GAME.options_model(heroes=HEROES[:3], players=[1, 3]))) == 2
    with pytest.raises(InputError, match="players = 2 needs 2 heroes"):
        first_scenario(GAME, heroes=HEROES[:3], players=[2, 3])
