"""Legal decks finish their games, however crowded the table gets and however long the game is."""

import random
from pathlib import Path

import numpy as np
import pytest

import lichsim
from lichsim.api.policies import find_policy
from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.content.overlay import Layer
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.content.legality import deck_errors
from lichsim.games.wow_tcg.content.schema import Deck
from lichsim.games.wow_tcg.engine.codes import CHARTED_TURNS, MAX_DECK, MAX_KINDS, MAX_PIECES, Mark
from lichsim.games.wow_tcg.engine.pieces import enter_play
from lichsim.games.wow_tcg.game import GAME
from lichsim.play.simulator import Simulator
from tests.games.wow_tcg.scene import Scene, side
from tests.support import Stepper, play

BOX = GAME.boxed_content
MAGNI = "king-magni-bronzebeard"


def deck_of(hero, cards):
    return Deck.model_construct(name="", hero=hero, cards=cards, blank=())


def allowed_for(hero):
    """Return the cards of which this hero may have a deck."""
    return [key for key in BOX.cards if not any(deck_errors(BOX, deck_of(hero, {key: 30}), sealed=True))]


ALLOWED = {hero: allowed_for(hero) for hero in BOX.heroes}


def random_deck(rng):
    """Return a legal deck, constructed or sealed, of any size and with any number of copies."""
    hero, size, copies = rng.choice(list(BOX.heroes)), *rng.choice([(30, 6), (60, 1), (60, 4), (120, 2), (240, 4)])
    return deck_of(hero, dict.fromkeys(rng.sample(ALLOWED[hero], size // copies), copies))


def wall(size):
    """Return a constructed deck of the cards that do most to stall a game."""

    def stalling(key):
        card = BOX.cards[key]
        return key == MAGNI, "protector" in card.keywords, card.health + card.defense - 2 * card.atk

    return deck_of("graccus", dict.fromkeys(sorted(ALLOWED["graccus"], key=stalling)[-size // 4 :], 4))


STALLS = {
    "wall": wall(60),
    "largest wall": wall(4 * MAX_KINDS),
    "tokens": deck_of("graccus", {MAGNI: 10, "wilba": 10, "lady-jaina-proudmoore": 10, "are-we-there-yeti": 30}),
    "no attackers": deck_of("gorebelly", {"guardian-steelhorn": 60}),
    "triggers": deck_of("tazo", {"watcher-malwi": 20, "skorn-mistress-of-shadow": 20, "are-we-there-yeti": 20}),
    "nothing": deck_of("warrax", {"blueleaf-tubers": 10, "sunder-armor": 120, "shattering-blow": MAX_DECK - 130}),
}


def scenario_of(decks, teams=()):
    names = "abcdef"[: len(decks)]
    for deck in decks:
        assert not list(deck_errors(BOX, deck, sealed=True))
    settings = {"seating": "random", "decks": dict(zip(names, names, strict=True)), "teams": list(teams)}
    content = BOX.model_copy(update={"decks": dict(zip(names, decks, strict=True))})
    return content, Scenario(tuple(names), len(names), settings=settings)


def capped(decks, policy, games, teams=()):
    content, scenario = scenario_of(decks, teams)
    rows = Simulator(GAME, content, scenario, [find_policy(policy, GAME)] * len(decks)).play(0, 0, games)
    return int((rows["outcome"] == Outcome.CAPPED).sum())


def test_two_decks_that_make_a_token_every_turn_finish():
    decks = [Path(__file__).with_name("stalling") / name for name in ("paladin.txt", "warrior.txt")]
    games = lichsim.run(game="wow-tcg", deck=decks, games=100, jobs=1).games
    assert set(games["outcome"]) <= {"win", "loss", "draw"}
    assert games["turns"].max() > 60


@pytest.mark.parametrize("policy", ["random", "heuristic"])
@pytest.mark.parametrize("scenarios", [5, pytest.param(150, marks=pytest.mark.slow)])
def test_random_legal_decks_finish_at_tables_of_every_size(policy, scenarios):
    for number in range(scenarios):
        rng, players = random.Random(number), 2 + number % 5
        teams = ["ace", "bdf"] if players == 6 and number % 2 else []
        assert capped([random_deck(rng) for _ in range(players)], policy, 6, map(list, teams)) == 0, number


@pytest.mark.parametrize("policy", ["random", "heuristic"])
@pytest.mark.parametrize(
    ("name", "players"), [*((name, 2) for name in STALLS), *((name, 6) for name in STALLS if name != "tokens")]
)
def test_decks_that_are_built_to_stall_finish(policy, name, players):
    assert capped([STALLS[name]] * players, policy, 1) == 0


def test_tokens_that_can_never_attack_fill_a_scenario_of_six_and_the_game_is_capped_and_not_lost():
    assert capped([STALLS["tokens"]] * 6, "heuristic", 2) == 2


def test_a_game_that_outlasts_its_chart_finishes_and_the_chart_ends_on_the_final_health():
    rest = {"when": "static", "effects": [{"do": "grant", "on": "me", "keywords": ["cannot-draw"]}]}
    tick = {"when": "start", "effects": [{"do": "add-counter", "on": "me", "amount": 1}], "turn": "mine"}
    tick["effects"].append({"do": "wound", "on": "me", "amount": 1, "provided": "counters of me > 998"})
    changes = {"numbers": {"opening_hand": 0}, "heroes": {"tazo": {"powers": [rest, tick]}}}
    (game,) = play(GAME, "heuristic", 1, GAME.content_with([Layer(changes)]), deck="mage").itertuples()
    assert (game.turns, len(game.health_by_turn)) == (2 * (998 + 25) - 1, CHARTED_TURNS)
    assert sorted([game.health_by_turn[-1], game.rival_health_by_turn[-1]]) == [0, 1]


def crowd(tokens, **keys):
    """Return a scene in which each player has so many tokens."""
    scene = Scene(side(**keys), side())
    for seat, count in enumerate(tokens):
        for _ in range(count):
            enter_play(scene.state, scene.rules, scene.chance, scene.cards.tokens["mechanical-yeti"], seat, NONE)
    scene.state.marks[Mark.NEW] = 0
    return scene.settle()


def test_the_last_piece_of_a_full_table_can_be_targeted_and_an_army_leaves_room_for_other_actions():
    scene = crowd([MAX_PIECES - 4, 2], hand="vanquish")
    assert scene.can("attack", "mechanical-yeti")
    assert len(scene.moves) < MAX_ACTIONS // 2
    scene.play("vanquish", MAX_PIECES - 1)
    assert len(scene.in_play(1)) == 1


def test_compiled_code_and_python_agree_on_masks_of_several_words():
    """Python's ints are not split into words, so a mask that compiled code cuts short shows up as a difference."""
    maker = {"when": "enter", "effects": [{"do": "token", "token": "mechanical-yeti", "amount": 70}]}
    hero = BOX.heroes["tazo"].model_validate(BOX.heroes["tazo"].model_dump(exclude_unset=True) | {"powers": [maker]})
    content, scenario = scenario_of([BOX.decks["mage"]] * 2)
    content = content.model_copy(update={"heroes": {"tazo": hero}})
    policy, stepper = find_policy("random", GAME), Stepper(GAME, scenario, content)
    for _ in zip(stepper.steps(policy), range(400), strict=False):
        pass
    simulator = Simulator(GAME, content, scenario, [policy] * 2)
    simulator.pause(0, 0, 400)
    assert stepper.state.slots_used > 128
    assert np.array_equal(simulator.state.raw["pieces"], stepper.state.raw["pieces"])
    assert [simulator.state.marks[mark] for mark in Mark] == [stepper.state.marks[mark] for mark in Mark]


def test_a_whole_graveyard_can_go_on_top_of_the_deck_and_x_can_be_every_resource():
    power = {"when": "play", "pay_x": True, "effects": [{"do": "to-top", "on": "each card in my graveyard"}]}
    content = {"cards": {"recall": {"name": "Recall", "type": "ability", "cost": 0, "powers": [power]}}}
    scene = Scene(side(hand="recall", graveyard="fear " * 70, resources=90), content=content).play("recall", 90)
    assert (scene.view.me.known_on_top, scene.ready()) == (("fear",) * 70, 0)


def test_a_loop_that_nobody_can_stop_ends_as_capped():
    rows = [{"do": "exhaust", "on": "me"}, {"do": "repeat", "provided": "exhausted me"}]
    content = GAME.content_with([Layer({"heroes": {"tazo": {"powers": [{"when": "start", "effects": rows}]}}})])
    assert set(play(GAME, "heuristic", 2, content, deck="mage")["outcome"]) == {"capped"}
