"""Responses, priority, the order of resolving, and interruption."""

from lichsim.constants import Outcome
from tests.games.wow_tcg.scene import FILLER, Scene, side

KOR = "kor-cindervein"


def chain(scene):
    return list(scene.viewer.view(scene.state, 0, {}).chain)


def test_a_card_is_paid_for_at_once_but_does_nothing_until_everyone_has_passed():
    scene = Scene(side(hand=KOR)).do("play", KOR)
    assert (scene.hand(), scene.ready(), chain(scene)) == ([], 7, [KOR])
    assert scene.do("pass").in_play(0) == []
    assert scene.do("pass").in_play(0) == [KOR]


def test_only_instants_powers_and_quests_respond():
    mine = side(play=KOR, hand="parvink parvink vanquish tristan-rapidstrike", quests="your-fortune-awaits-you")
    scene = Scene(mine, mine).do("play", "parvink")
    for _ in range(2):
        assert {(move.kind, move.card) for move in scene.moves} == {
            ("pass", None),
            ("play", "tristan-rapidstrike"),
            ("complete", "your-fortune-awaits-you"),
            ("use", "warrax"),
        }
        scene.do("pass")


def test_a_player_can_respond_to_their_own_card_again_and_again():
    scene = Scene(side(hand="fire-blast " * 3))
    for _ in range(3):
        assert scene.do("play", "fire-blast", 1).state.seat == 0
    assert (len(chain(scene)), scene[1].damage) == (3, 0)


def test_the_last_link_resolves_first_and_can_end_the_game_before_the_rest():
    scene = Scene(side(hand="fire-blast"), side(hand="fire-blast")).hurt(0, 28).hurt(1, 28)
    scene.do("play", "fire-blast", 1).do("pass").play("fire-blast", 0)
    assert (scene.state.outcome, scene.state.pieces[1].damage) == (Outcome.LOSS, 28)


def test_priority_goes_left_from_whoever_added_the_top_link():
    scene, seats = Scene(side(hand=KOR), side(hand="fire-blast"), side()), []
    scene.do("play", KOR).do("pass").do("play", "fire-blast", 0)
    while chain(scene):
        seats.append((len(chain(scene)), scene.state.seat))
        scene.do("pass")
    assert seats == [(2, 1), (2, 2), (2, 0), (1, 0), (1, 1), (1, 2)]
    assert scene.state.seat == 0


def test_after_a_link_resolves_the_player_of_the_next_has_priority_and_can_respond_anew():
    scene = Scene(side(hand="fire-blast"), side(hand="fire-blast fire-blast")).to_stage("end", seat=1)
    scene.do("play", "fire-blast", 0).do("pass").do("play", "fire-blast", 1).do("pass").do("pass")
    assert (scene.state.seat, scene[0].damage, scene[1].damage) == (1, 0, 2)
    assert scene.play("fire-blast", 0)[0].damage == 4
    assert (scene.state.turn, scene.state.seat) == (1, 0)


def test_a_card_without_a_legal_target_cannot_be_played():
    scene = Scene(side(hand="vanquish execute counterspell"), side(play=KOR))
    assert [move.card for move in scene.moves if move.kind == "play"] == ["vanquish"]
    assert [move.card for move in scene.do("play", "vanquish").moves] == [KOR]


def test_an_ally_on_the_chain_is_not_yet_a_target():
    assert not Scene(side(hand=KOR), side(hand="withdraw")).do("play", KOR).do("pass").can("play", "withdraw")


def test_a_target_that_no_longer_fits_interrupts_the_card_and_nothing_is_refunded():
    scene = Scene(side(hand="execute"), side(play=f"{KOR} {FILLER}", hand="flash-heal")).hurt(KOR, 1).hurt(FILLER, 1)
    scene.do("play", "execute", KOR).do("pass").play("flash-heal", KOR)
    assert (scene.in_play(1), scene.graveyard(), scene.ready()) == ([FILLER, KOR], ["execute"], 9)


def test_one_legal_target_is_enough():
    scene = Scene(side(hand="multi-shot"), side(play=KOR, hand="fall-back"))
    scene.do("play", "multi-shot", KOR, 1, None).do("pass").play("fall-back", KOR)
    assert (scene[1].damage, scene.hand(1)) == (2, [KOR])


def test_one_piece_cannot_be_two_of_a_cards_targets():
    scene = Scene(side(hand="multi-shot"), side(play=KOR)).do("play", "multi-shot", KOR)
    assert not scene.can("pick", KOR)


def test_a_target_that_leaves_and_comes_back_is_no_longer_the_target():
    tristan = "tristan-rapidstrike"
    scene = (
        Scene(side(hand="vanquish"), side(play=tristan, hand="fall-back")).do("play", "vanquish", tristan).do("pass")
    )
    scene.do("play", "fall-back", tristan).until(lambda: (len(chain(scene)), scene.state.seat) == (1, 1)).play(tristan)
    assert (scene.in_play(1), scene.graveyard(0)) == ([tristan], ["vanquish"])


def test_an_attachment_whose_target_is_gone_never_enters_play():
    scene = Scene(side(play="bloodclaw", hand="mark-of-the-wild"), side(hand="fire-blast"))
    scene.do("play", "mark-of-the-wild", "bloodclaw").do("pass").play("fire-blast", "bloodclaw")
    assert (scene.in_play(0), scene.graveyard()) == ([], ["bloodclaw", "mark-of-the-wild"])


def test_a_power_resolves_although_its_card_has_left_play():
    scene = Scene(side(play="grimdron"), side(hand="fire-blast"))
    scene.do("use", "grimdron", 1).do("pass").play("fire-blast", "grimdron")
    assert (scene.graveyard(0), scene[1].damage) == (["grimdron"], 1)


def test_an_interrupted_card_does_nothing_and_goes_to_its_owners_graveyard():
    scene = Scene(side(hand="starfire"), side(hand="counterspell")).do("play", "starfire", 1).do("pass")
    scene.play("counterspell", "starfire")
    assert (scene[1].damage, scene.hand(0), scene.graveyard(0), scene.ready(0)) == (0, [], ["starfire"], 4)


def test_an_interrupt_can_itself_be_interrupted():
    scene = (
        Scene(side(hand="fire-blast counterspell"), side(hand="counterspell")).do("play", "fire-blast", 1).do("pass")
    )
    scene.do("play", "counterspell", "fire-blast").do("pass").play("counterspell", "counterspell")
    assert (scene[1].damage, scene.graveyard(1)) == (2, ["counterspell"])


def test_a_link_can_be_interrupted_from_under_another():
    scene = Scene(side(hand="starfire fire-blast"), side(hand="counterspell"))
    scene.do("play", "starfire", 1).do("play", "fire-blast", 1).do("pass").play("counterspell", "starfire")
    assert (scene[1].damage, scene.graveyard(0)) == (2, ["fire-blast", "starfire"])


def test_a_card_does_as_much_as_it_can():
    scene = Scene(side(hand="mind-blast"), side(hand="parvink")).play("mind-blast", 1, "parvink")
    assert (scene[1].damage, scene.hand(1)) == (2, [])


def test_a_triggered_power_waits_on_the_chain_and_outlives_its_card():
    scene = Scene(side(hand="parvink"), side(hand="fire-blast")).do("play", "parvink").do("pass").do("pass")
    assert (scene.in_play(0), scene.hand(0), chain(scene)) == (["parvink"], [], ["parvink"])
    scene.do("pass").play("fire-blast", "parvink")
    assert (scene.graveyard(0), scene.hand(0)) == (["parvink"], [FILLER])


def test_the_turn_players_triggers_join_the_chain_first():
    scene = Scene(side(play="fatafi"), side(play="healing-stream-totem"))
    scene.until(lambda: scene.state.turn == 2)
    assert chain(scene) == ["healing-stream-totem", "fatafi"]
    scene.until(lambda: scene.state.turn == 3)
    assert chain(scene) == ["fatafi", "healing-stream-totem"]


def test_a_fatally_damaged_ally_is_gone_before_anyone_can_act():
    scene = Scene(side(hand="fire-blast"), side(play="arnold-flem", hand="flash-heal"))
    scene.do("play", "fire-blast", "arnold-flem").do("pass").do("pass")
    assert (scene.graveyard(1), chain(scene), scene[0].damage) == (["arnold-flem"], ["arnold-flem"], 0)
    assert scene.resolve()[0].damage == 1
