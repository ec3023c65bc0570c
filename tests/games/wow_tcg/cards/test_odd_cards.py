"""The five cards that each have a rule of their own."""

import pytest

from lichsim.constants import Outcome
from lichsim.engine.rng import open_stream
from lichsim.errors import InputError
from lichsim.games.wow_tcg.engine.codes import Zone
from lichsim.games.wow_tcg.engine.hidden import determinize
from tests.games.wow_tcg.cards.helpers import damage, offered, until_asked
from tests.games.wow_tcg.scene import FILLER, Scene, side

BARAK = "barak-the-shamed"


@pytest.mark.parametrize(
    ("answers", "owner", "wounds"),
    [((7, 3), "a", [7, 0]), ((2, 9), "b", [0, 9]), ((4, 4, 0), "a", [4, 0]), ((4, 4, 1), "b", [0, 4])],
)
def test_barak_goes_to_the_highest_bidder_and_his_player_breaks_a_tie(answers, owner, wounds):
    scene = Scene(side(hand=BARAK), side(play="golem-skull-helm")).play(BARAK, *answers)
    assert (scene[BARAK].player, damage(scene, 0, 1)) == (owner, wounds)


def test_a_bid_is_secret_until_all_have_bid():
    seen = []
    for bid in (0, 12):
        scene = until_asked(Scene(side(hand=BARAK)).do("play", BARAK)).answer(bid)
        open_stream(scene.chance.dice, 5, 0)
        determinize(scene.state, scene.rules, scene.chance.dice)
        seen.append((scene.question, scene.state.players[0].bid, scene.view.players))
    assert seen[0] == seen[1]


def test_forbidden_knowledge_turns_draws_into_picks_from_the_removed_deck():
    scene = Scene(side(hand="forbidden-knowledge", top="parvink fire-blast", deck=3)).play("forbidden-knowledge")
    assert (scene.view.me.deck_size, len(scene.view.me.removed_deck)) == (0, 5)
    scene.next_turn().until(lambda: (scene.state.turn, scene.state.passes) == (3, 1)).do("pass")
    assert offered(scene) == {"parvink", "fire-blast", FILLER}
    assert (scene.answer("fire-blast").hand(), scene.is_over) == (["fire-blast"], False)


def test_without_forbidden_knowledge_the_empty_deck_loses_the_game():
    scene = Scene(side(hand="forbidden-knowledge burn-away", resources=12)).play("forbidden-knowledge")
    scene.play("burn-away", "forbidden-knowledge").next_turn().next_turn()
    assert scene.state.outcome == Outcome.LOSS


def test_illusionary_rod_hides_the_hand_until_the_end_of_the_turn():
    scene = Scene(side(play="illusionary-rod", hand="parvink fire-blast")).use("illusionary-rod")
    assert (scene.hand(), scene.view.me.set_aside, "exhausted" in scene[0].marks) == (
        [],
        ("fire-blast", "parvink"),
        True,
    )
    assert scene.to_stage("end").hand() == ["fire-blast", "parvink"]


def test_the_focal_sword_moves_an_attachment_to_another_character():
    scene = Scene(side(play="inventors-focal-sword parvink kor-cindervein", hand="mark-of-the-wild"))
    scene.play("mark-of-the-wild", "parvink")
    until_asked(scene.do("use", "inventors-focal-sword", "mark-of-the-wild"))
    assert offered(scene) == {"kor-cindervein"}
    scene.resolve("kor-cindervein")
    assert (scene["parvink"].atk, scene["kor-cindervein"].atk) == (2, 5)


def test_hearthstone_concedes_before_anyone_can_respond():
    scene = Scene(side(play="hearthstone", hand="fire-blast")).hurt(1, 29)
    assert scene.do("use", "hearthstone").state.outcome == Outcome.LOSS


def test_a_second_forbidden_knowledge_does_not_reach_the_cards_of_one_that_is_gone():
    card = "forbidden-knowledge"
    scene = Scene(side(hand=f"{card} burn-away {card}", resources=20, deck=5)).play(card).play("burn-away", card)
    assert (scene.play(card).view.me.removed_deck, len(scene.view.me.exile)) == ((), 5)


def test_in_a_match_hearthstone_lets_each_player_keep_equipment():
    sides = side(play="hearthstone krol-blade parvink"), side(play="golem-skull-helm")
    scene = until_asked(Scene(*sides, content={"numbers": {"best_of": 3}}).do("use", "hearthstone"))
    assert offered(scene) == {"hearthstone", "krol-blade"}
    scene.answer("krol-blade").answer(None).answer("golem-skull-helm").answer(None)
    assert (scene.question, scene.in_play(0), scene.in_play(1)) == ("mulligan", ["krol-blade"], ["golem-skull-helm"])
    assert [own.games_won for own in scene.view.players] == [0, 1]
    assert sorted({*scene.pile(0, Zone.DECK)}) == [FILLER, "hearthstone", "parvink"]


@pytest.mark.parametrize(
    "power", [{"when": "death", "effects": [{"do": "auction"}]}, {"when": "start", "effects": [{"do": "concede"}]}]
)
def test_their_verbs_are_refused_in_other_forms(power):
    with pytest.raises(InputError, match="needs when ="):
        Scene(content={"cards": {"parvink": {"powers": [power]}}})
