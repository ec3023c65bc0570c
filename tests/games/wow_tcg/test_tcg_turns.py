"""The start of a game, the phases of a turn, resources, and the limits on what is in play."""

import pytest

from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.games.wow_tcg.engine.codes import Ending, Stage, Zone
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.scene import FILLER, Scene, side
from tests.support import Stepper

QUEST = "your-fortune-awaits-you"


def new_game(players=2):
    """Return a game with real decks, from its very start, as a scene."""
    decks = dict(zip("abc"[:players], ("mage", "warrior", "druid"), strict=False))
    scenario = Scenario(tuple(decks), players, settings={"seating": "fixed", "decks": decks, "teams": []})
    scene = Scene.__new__(Scene)
    Stepper.__init__(scene, GAME, scenario)
    scene.viewer = GAME.presenter.viewer(scene.content, scenario)
    scene.cards = scene.viewer.cards
    return scene


def keep_hands(scene):
    while scene.question == "mulligan":
        scene.answer(False)
    return scene


def test_a_game_starts_with_heroes_seven_cards_each_and_no_resources():
    scene = new_game()
    assert [(len(scene.hand(seat)), scene.ready(seat), scene.in_play(seat)) for seat in (0, 1)] == [(7, 0, [])] * 2
    assert [scene[seat].damage for seat in (0, 1)] == [0, 0]


def test_mulligans_are_offered_from_the_first_player_on_and_a_kept_hand_stays():
    scene, asked = new_game(3), []
    hands = [scene.hand(seat) for seat in range(3)]
    while scene.question == "mulligan":
        asked.append(scene.state.seat)
        scene.answer(False)
    assert asked == [0, 1, 2]
    assert [scene.hand(seat) for seat in range(3)] == hands


def test_a_mulligan_deals_a_new_hand_from_the_whole_deck_and_only_once():
    scene = new_game()
    hand, deck = scene.hand(), scene.pile(0, Zone.DECK)
    scene.answer(True)
    assert len(scene.hand()) == 7
    assert scene.hand() != hand
    assert sorted(scene.hand() + scene.pile(0, Zone.DECK)) == sorted(hand + deck)
    assert not (scene.state.seat == 0 and scene.can("accept"))


@pytest.mark.parametrize("players", [2, 3])
def test_only_the_first_player_skips_their_first_draw(players):
    scene = keep_hands(new_game(players)).to_stage("action")
    assert len(scene.hand(0)) == 7
    for seat in [*range(1, players), 0]:
        scene.do("place").next_turn()
        assert (scene.state.turn_seat, len(scene.hand(seat))) == (seat, 8 if seat else 7)


def test_a_turn_runs_through_start_action_and_end_and_the_turn_player_acts_first_in_each():
    scene, firsts = Scene().to_stage("end"), {}
    while scene.state.turn < 3:
        if scene.state.turn == 2:
            firsts.setdefault(Stage(scene.state.stage), scene.state.seat)
        scene.do("pass")
    assert list(firsts.items()) == [(Stage.START, 1), (Stage.ACTION, 1), (Stage.END, 1)]


def test_only_the_turn_players_cards_ready_and_before_the_draw():
    scene = Scene(side(play="kor-cindervein", hand="fire-blast"), side(play="parvink krol-blade golem-skull-helm"))
    scene.play("fire-blast", 0).exhaust(0, 1, "kor-cindervein", "parvink", "krol-blade", "golem-skull-helm")
    scene.to_stage("start")
    assert not any("exhausted" in scene[piece].marks for piece in (1, "parvink", "krol-blade", "golem-skull-helm"))
    assert all("exhausted" in scene[piece].marks for piece in (0, "kor-cindervein"))
    assert (scene.ready(0), scene.hand(1)) == (9, [])
    assert scene.next_turn().ready(0) == 10


@pytest.mark.parametrize("stage", ["start", "end"])
def test_outside_the_action_phase_there_are_only_instants_and_powers(stage):
    mine = side(play="kor-cindervein", hand="parvink vanquish fire-blast tristan-rapidstrike", quests=QUEST)
    scene = Scene(mine, mine).to_stage(stage)
    for _ in range(2):
        offered = {(move.kind, move.card) for move in scene.moves if move.kind != "pass"}
        assert offered == {
            ("play", "fire-blast"),
            ("play", "tristan-rapidstrike"),
            ("complete", QUEST),
            ("use", "warrax"),
        }
        scene.do("pass")


def test_an_opponent_can_remove_an_ally_before_its_end_of_turn_power_triggers():
    scene = Scene(side(hand="infernal"), side(hand="withdraw")).play("infernal").do("pass")
    scene.until(lambda: scene.state.seat == 1).play("withdraw", "infernal").next_turn()
    assert scene[1].damage == 0


def test_one_resource_a_turn_which_is_ready_at_once():
    scene = Scene(side(hand="parvink parvink fire-blast", resources=0))
    assert not scene.can("play")
    scene.do("place", "parvink")
    assert (scene.ready(), scene.in_play(0), scene.hand()) == (1, [], ["fire-blast", "parvink"])
    assert scene.can("play", "fire-blast")
    assert not scene.can("place")
    assert scene.next_turn().next_turn().can("place")


def test_only_a_quest_goes_face_up_and_can_then_be_completed_at_once():
    scene = Scene(side(hand=f"{QUEST} parvink", resources=2))
    assert not scene.can("place-quest", "parvink")
    assert not scene.can("play", QUEST)
    scene.do("place-quest", QUEST)
    assert not scene.can("place")
    assert scene.complete(QUEST).hand() == [FILLER, "parvink"]


def test_a_quest_placed_face_down_has_no_power():
    assert not Scene(side(hand=QUEST)).do("place", QUEST).can("complete")


def test_a_quest_exhausted_for_something_else_can_still_be_completed():
    scene = Scene(side(hand="parvink", quests="into-the-maw-of-madness", resources=3)).play("parvink")
    assert (scene.ready(), scene.can("complete")) == (0, True)


def test_a_quest_turns_over_as_it_is_paid_for_and_so_cannot_be_completed_twice():
    scene = Scene(side(quests=QUEST)).do("complete", QUEST)
    assert (scene.hand(), scene.can("complete")) == ([], False)


def test_a_cost_is_paid_in_full_or_not_at_all():
    scene = Scene(side(hand="kor-cindervein parvink", quests=QUEST, resources=5)).play("kor-cindervein")
    assert scene.ready() == 2
    assert not scene.can("play")
    assert not scene.can("complete")


def test_x_is_any_number_of_the_ready_resources():
    scene = Scene(side(hand="aimed-shot", resources=4)).do("play", "aimed-shot")
    assert [move.number for move in scene.moves] == [0, 1, 2, 3]
    scene.resolve(2, 1)
    assert (scene[1].damage, scene.ready()) == (2, 1)


def test_each_type_of_card_goes_to_its_place_ready():
    staying = ["battle-shout", "golem-skull-helm", "kor-cindervein", "krol-blade", "myrmidons-signet"]
    scene = Scene(side(hand=" ".join([*staying, "fire-blast"]), resources=16)).play("fire-blast", 1)
    for card in staying:
        assert "exhausted" not in scene.play(card)[card].marks
    assert (scene.in_play(0), scene.graveyard(), scene.ready()) == (staying, ["fire-blast"], 0)


def test_a_new_ally_waits_for_its_players_next_turn_to_activate_but_new_equipment_does_not():
    scene = Scene(side(hand="freya-lightsworn mooncloth-robe")).play("freya-lightsworn").play("mooncloth-robe")
    assert scene.can("use", "mooncloth-robe")
    assert not scene.can("use", "freya-lightsworn")
    assert not scene.to_stage("start", seat=0).can("use", "freya-lightsworn")
    scene.next_turn().use("freya-lightsworn", 0)
    assert "exhausted" in scene["freya-lightsworn"].marks
    assert not scene.can("use", "freya-lightsworn")


def test_a_new_ally_can_use_a_plain_payment_power_as_often_as_it_is_paid_for():
    scene = Scene(side(hand="jinlak-nightfang")).play("jinlak-nightfang")
    scene.use("jinlak-nightfang", 1).use("jinlak-nightfang", 1)
    assert (scene.ready(), scene.can("use", "jinlak-nightfang")) == (2, False)


def test_a_hero_flips_once_a_game():
    scene = Scene(side("tazo")).use(0, 1)
    assert scene[1].damage == 3
    assert not scene.next_turn().next_turn().can("use", 0)


def test_only_the_turn_player_discards_down_to_seven_after_the_end_phase():
    scene = Scene(side(hand="parvink " * 7 + "vanquish fear"), side(hand="parvink " * 9)).to_stage("end", seat=1)
    assert len(scene.hand(0)) == 9
    scene.next_turn("vanquish", "fear")
    assert (scene.hand(0), scene.graveyard(0)) == (["parvink"] * 7, ["fear", "vanquish"])
    assert len(scene.hand(1)) == 10


def test_a_card_can_raise_the_hand_limit():
    scene = Scene(side(hand="arcane-intellect " + "parvink " * 10)).play("arcane-intellect", 0).next_turn("parvink")
    assert len(scene.hand()) == 10


def test_drawing_the_last_card_is_safe_and_the_next_draw_loses():
    scene = Scene(side(), side(deck=1)).next_turn().next_turn()
    assert not scene.is_over
    scene.next_turn()
    assert (scene.state.outcome, scene.state.ending, scene.state.turn) == (Outcome.WIN, Ending.EMPTY_DECK, 4)


def test_a_draw_from_a_card_loses_too_but_revealing_from_an_empty_deck_does_not():
    scene = Scene(side(quests=f"{QUEST} kiblers-exotic-pets", deck=0)).complete("kiblers-exotic-pets")
    assert not scene.is_over
    assert scene.complete(QUEST).state.outcome == Outcome.LOSS


def test_cards_put_on_the_bottom_are_drawn_after_all_the_others():
    scene = Scene(side(quests="kiblers-exotic-pets", hand="innervate innervate", top="fear fear fear", deck=3))
    scene.complete("kiblers-exotic-pets").play("innervate", 0)
    assert scene.hand() == [FILLER] * 3 + ["innervate"]
    assert scene.play("innervate", 0).hand() == [FILLER] * 3 + ["fear"] * 3


def test_the_controller_picks_which_copy_of_a_unique_card_goes_and_an_opponents_does_not_count():
    scene = Scene(side(play="chromie", hand="chromie"), side(play="chromie"))
    old = scene.slot("chromie", 0)
    scene.do("play", "chromie").do("pass").do("pass")
    assert (scene.state.seat, [move.piece.player for move in scene.moves]) == (0, ["a", "a"])
    scene.answer(next(move.piece.slot for move in scene.moves if move.piece.slot != old))
    assert (scene.slot("chromie", 0), scene.graveyard(), scene.in_play(1)) == (old, ["chromie"], ["chromie"])


def test_taking_control_of_a_second_pet_sends_one_to_its_owners_graveyard():
    scene = Scene(side(play="fury", hand="mind-control"), side(play="bloodclaw"))
    scene.play("mind-control", 1, "bloodclaw", "bloodclaw")
    assert (scene.in_play(0), scene.graveyard(0), scene.graveyard(1)) == (["fury"], ["mind-control"], ["bloodclaw"])


def test_two_rings_fit_and_a_third_does_not():
    scene = Scene(side(play="myrmidons-signet", hand="masons-fraternity-ring masons-fraternity-ring"))
    scene.play("masons-fraternity-ring").play("masons-fraternity-ring", "myrmidons-signet")
    assert scene.in_play(0) == ["masons-fraternity-ring"] * 2


def test_a_card_over_a_limit_is_not_destroyed():
    # Bear Form would offer to come back if it were.
    scene = Scene(side(play="bear-form", hand="maul")).play("maul", "bear-form").next_turn()
    assert (scene.in_play(0), scene.graveyard()) == (["maul"], ["bear-form"])


@pytest.mark.parametrize("order", [1, -1])
def test_a_two_handed_weapon_and_an_off_hand_card_exclude_each_other(order):
    old, new = ("arcanite-reaper", "draconian-deflector")[::order]
    scene = Scene(side(play=old, hand=new)).play(new, old)
    assert (scene.in_play(0), scene.graveyard()) == ([new], [old])


def test_a_two_handed_weapon_displaces_a_melee_weapon_and_a_shield_but_not_a_bow():
    scene = Scene(side(play="krol-blade draconian-deflector ancient-bone-bow", hand="arcanite-reaper"))
    scene.play("arcanite-reaper", "krol-blade", "draconian-deflector")
    assert scene.in_play(0) == ["ancient-bone-bow", "arcanite-reaper"]


def test_a_player_who_destroys_an_opponents_resource_can_pick_a_ready_one():
    def ready_after(pick):
        scene = Scene(side(hand="lobotomize"), side(hand="fire-blast", resources=3))
        scene.do("attack", 0, 1).do("pass").play("fire-blast", 0).to_stage("action").do("play", "lobotomize")
        scene.apply(scene.actions()[pick])
        return scene.resolve().ready(1)

    assert 1 in (ready_after(-1), ready_after(-2))
