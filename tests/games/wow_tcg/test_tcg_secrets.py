"""A policy's copy of the state holds what its seat has seen, and nothing else."""

from collections import Counter

import numpy as np
import pytest

from lichsim.engine.records import allocate
from lichsim.engine.rng import Stream, open_stream
from lichsim.games.wow_tcg.engine import piles
from lichsim.games.wow_tcg.engine.codes import SEEN, SPAN, Zone
from lichsim.games.wow_tcg.engine.hidden import determinize
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.scene import FILLER, Scene, side
from tests.support import Stepper, first_scenario

KOR, PETS, SECRET = "kor-cindervein", "kiblers-exotic-pets", "its-a-secret-to-everybody"
HIDDEN = (Zone.HAND, Zone.FACE_DOWN, Zone.BOTTOM, Zone.VIEW)


def determinized(stepper, state=None, key=1):
    """Return the copy of a state that a policy would get."""
    state = stepper.state if state is None else state
    # A copy by fields would leave the padding between them unset.
    shown, stream = type(state)(state.raw.view(np.uint8).copy().view(state.raw.dtype)), allocate(Stream)
    open_stream(stream, key, 0)
    determinize(shown, stepper.rules, stream)
    return shown


def looks_alike(one, other):
    assert one.state.raw.tobytes() != other.state.raw.tobytes()
    return all(
        determinized(one, key=key).raw.tobytes() == determinized(other, key=key).raw.tobytes() for key in range(3)
    )


def cards_in(scene, state, seat, zone):
    copies = state.players[seat].piles[zone].copies
    return Counter({scene.cards.key(seat * SPAN + kind): int(copies[kind]) for kind in range(SPAN) if copies[kind]})


def guesses(scene, seat, zone):
    return [cards_in(scene, determinized(scene, key=key), seat, zone) for key in range(20)]


def shuffled(scene, seat):
    """Shuffle in the cards that the scene has laid on top of a seat's deck."""
    piles.shuffle_deck(scene.state.players[seat])
    return scene


def test_it_makes_no_difference_which_cards_are_in_the_opponents_hand():
    one, other = (
        shuffled(Scene(side(), side(hand=hand, top=top)), 1)
        for hand, top in (("fear fear vanquish", "parvink starfire"), ("parvink starfire fear", "fear vanquish"))
    )
    assert looks_alike(one, other)


def test_it_makes_no_difference_which_card_was_placed_face_down():
    one, other = (
        Scene(side(hand="fear parvink")).do("place", card).to_stage("end", seat=1) for card in ("fear", "parvink")
    )
    assert looks_alike(one, other)


def test_it_makes_no_difference_which_of_the_cards_looked_at_went_to_hand_or_on_top():
    def after(kept, on_top):
        scene = Scene(side(hand="eagle-eye", quests=SECRET, top=f"fear parvink {KOR} starfire vanquish execute rend"))
        return scene.play("eagle-eye", kept).complete(SECRET, on_top).to_stage("end", seat=1)

    assert looks_alike(after("fear", "rend"), after(KOR, "vanquish"))


def test_holding_an_instant_and_passing_leaves_no_trace():
    one, other = (
        shuffled(Scene(side(play=KOR, hand="parvink"), side(hand=hand, top=top)), 1)
        for hand, top in (("fire-blast", "vanquish"), ("vanquish", "fire-blast"))
    )
    for scene in (one, other):
        scene.do("play", "parvink").do("pass")
    assert (one.can("play"), other.can("play")) == (True, False)
    for step in (
        lambda scene: scene.do("pass"),
        lambda scene: scene.resolve(),
        lambda scene: scene.do("attack", KOR, 1).to_stage("defense"),
        lambda scene: scene.to_stage("end"),
        lambda scene: scene.to_stage("start", seat=0),
    ):
        assert looks_alike(step(one), step(other))


def test_the_guess_at_an_unseen_hand_varies_and_comes_from_the_unseen_cards():
    scene = shuffled(
        Scene(side(), side(hand="fear", top="parvink", play=KOR, graveyard="rend", resources=0, deck=1)), 1
    )
    assert {card for hand in guesses(scene, 1, Zone.HAND) for card in hand} == {"fear", "parvink", FILLER}


def test_ones_own_hand_resources_and_known_top_cards_are_kept():
    scene = Scene(side(hand="fear parvink vanquish", quests=SECRET, top=f"{KOR} rend starfire"))
    scene.do("place", "fear").complete(SECRET, "rend")
    assert determinized(scene).players[0].raw.tobytes() == scene.state.players[0].raw.tobytes()


def test_a_team_mates_hand_is_hidden_too():
    scene = Scene(side(), side(), side(hand="fear"), side(), teams=((0, 2), (1, 3)))
    assert any("fear" not in hand for hand in guesses(scene, 2, Zone.HAND))


def test_revealed_cards_stay_in_the_hand_and_on_the_bottom_and_a_completed_quest_among_the_resources():
    scene = Scene(side(quests=PETS, top="parvink fear rend")).complete(PETS, "parvink").to_stage("end", seat=1)
    assert all(hand == {"parvink": 1} for hand in guesses(scene, 0, Zone.HAND))
    assert all(bottom == {"fear": 1, "rend": 1} for bottom in guesses(scene, 0, Zone.BOTTOM))
    assert all(PETS in resources for resources in guesses(scene, 0, Zone.FACE_DOWN))


@pytest.mark.parametrize(
    ("card", "where"),
    [("fall-back", {"play": KOR}), ("call-the-spirit", {"graveyard": KOR})],
    ids=["play", "graveyard"],
)
def test_a_card_that_returns_to_hand_from_an_open_zone_stays_known(card, where):
    scene = Scene(side(hand=f"{card} fear", **where)).play(card, KOR).to_stage("end", seat=1)
    hands = guesses(scene, 0, Zone.HAND)
    assert all(KOR in hand for hand in hands)
    assert any("fear" not in hand for hand in hands)


def test_a_card_searched_for_and_shown_stays_known_on_top_and_once_it_is_drawn():
    scene = shuffled(Scene(side(hand="herods-shoulder", top="krol-blade")), 0)
    scene.play("herods-shoulder", True, "krol-blade").next_turn().next_turn().to_stage("end", seat=1)
    assert all(hand == {"krol-blade": 1} for hand in guesses(scene, 0, Zone.HAND))


def test_after_a_card_goes_face_down_nobody_can_tell_whether_it_was_the_known_one():
    one, other = (
        Scene(side(play=KOR, hand="fall-back fear")).play("fall-back", KOR).do("place", card).to_stage("end", seat=1)
        for card in (KOR, "fear")
    )
    assert looks_alike(one, other)


@pytest.mark.parametrize("decks", [["hunter", "mage"], ["rogue", "druid", "priest"]])
def test_through_a_whole_game_determinizing_keeps_all_counts_and_forgets_the_deal_before_it(decks):
    stepper, step = Stepper(GAME, first_scenario(GAME, deck=decks, players=len(decks))), 0
    while not stepper.is_over and step < 1500:
        step += 1
        if step % 25 == 0:
            shown = determinized(stepper)
            assert determinized(stepper, determinized(stepper, key=2)).raw.tobytes() == shown.raw.tobytes()
            for real, dealt in zip(stepper.state.players[: len(decks)], shown.players, strict=False):
                assert [pile.total for pile in dealt.piles] == [pile.total for pile in real.piles]
                for zone in HIDDEN:
                    known = real.piles[zone + SEEN].raw["copies"]
                    assert (known <= real.piles[zone].raw["copies"]).all()
                    assert (known <= dealt.piles[zone].raw["copies"]).all()
        actions = stepper.actions()
        stepper.apply(actions[step * step // 7 % len(actions)])
    assert stepper.state.turn > 5
