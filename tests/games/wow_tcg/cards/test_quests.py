"""Each quest's price, requirement and reward."""

import pytest

from lichsim.games.wow_tcg.engine.codes import Zone
from tests.games.wow_tcg.cards.helpers import until_asked
from tests.games.wow_tcg.scene import FILLER, Scene, side

KOR, VAERIK = "kor-cindervein", "vaerik-proudhoof"


def complete(scene, quest, cost, *answers):
    """Complete a quest for the player with priority, and check that it is left as a face-down resource."""
    seat = scene.state.seat
    left = scene.ready(seat) - cost
    scene.complete(quest, *answers)
    assert (scene.ready(seat), scene.state.players[seat].resources) == (left, 10)
    assert quest in scene.pile(seat, Zone.FACE_DOWN)
    assert not scene.can("complete", quest)
    return scene


def picks(scene):
    return sorted(move.card for move in scene.moves if move.kind == "pick")


@pytest.mark.parametrize(("quest", "cost", "cards"), [("your-fortune-awaits-you", 3, 1), ("in-dreams", 8, 3)])
def test_quest_draws_even_on_the_opposing_turn(quest, cost, cards):
    scene = Scene(side(), side(quests=quest)).to_stage("end", seat=1)
    assert len(complete(scene, quest, cost).hand(1)) == cards


@pytest.mark.parametrize(
    ("quest", "cost", "top", "kept"),
    [
        ("big-game-hunter", 2, f"{KOR} krol-blade golem-skull-helm myrmidons-signet", slice(1, None)),
        ("kiblers-exotic-pets", 2, f"krol-blade searing-totem {KOR}", slice(2, None)),
        ("zapped-giants", 2, f"{KOR} in-dreams fire-blast", slice(2, None)),
    ],
)
def test_quest_digs_for_one_card_of_a_type(quest, cost, top, kept):
    *_, last = seen = top.split()
    scene = until_asked(Scene(side(quests=quest, top=f"{top} fury")).do("complete", quest))
    assert picks(scene) == sorted(seen[kept])
    scene.resolve(last)
    assert (scene.hand(), scene.pile(0, Zone.BOTTOM), scene.ready()) == ([last], sorted(seen[:-1]), 10 - cost)
    assert scene.next_turn().next_turn().hand() == sorted([last, "fury"])


@pytest.mark.parametrize(("quest", "card"), [("chasing-a-me-01", KOR), ("sunken-treasure", "krol-blade")])
def test_quest_takes_a_card_of_a_type_from_its_own_graveyard(quest, card):
    scene = Scene(side(quests=quest, graveyard=f"{KOR} krol-blade fire-blast"), side(graveyard="fury annihilator"))
    assert picks(until_asked(scene.do("complete", quest))) == [card]
    scene.resolve(card)
    assert (scene.hand(), len(scene.graveyard()), scene.ready()) == ([card], 2, 7)


def test_the_defias_brotherhood_needs_four_allies():
    scene = Scene(side(quests="the-defias-brotherhood", play=f"{KOR} " * 3, hand=KOR), side(play=KOR))
    assert not scene.can("complete")
    assert len(complete(scene.play(KOR), "the-defias-brotherhood", 1).hand()) == 2


def test_dragonkin_menace_readies_an_own_character_on_the_opposing_turn():
    scene = Scene(side(quests="dragonkin-menace", play=KOR), side(play=VAERIK)).exhaust(KOR, 0)
    assert not scene.can("complete")
    scene.next_turn().to_stage("end", seat=0).exhaust(VAERIK).to_stage("end", seat=0)
    assert not until_asked(scene.do("complete", "dragonkin-menace")).can("pick", VAERIK)
    scene.resolve(KOR)
    assert ("exhausted" in scene[KOR].marks, "exhausted" in scene[0].marks, scene.ready()) == (False, True, 7)


def test_the_missing_diplomat_finds_an_ally_on_its_own_turn():
    scene = Scene(side(quests="the-missing-diplomat", top=f"fire-blast {KOR}"), side(quests="the-missing-diplomat"))
    assert picks(until_asked(scene.do("complete", "the-missing-diplomat"))) == [FILLER, KOR]
    assert (scene.resolve(KOR).hand(), scene.ready()) == ([KOR], 6)
    assert not scene.to_stage("end", seat=1).can("complete")


def test_counterattack_needs_to_be_outnumbered():
    scene = Scene(side(quests="counterattack", play=KOR, hand="fall-back"), side(play=VAERIK))
    assert not scene.can("complete")
    assert complete(scene.play("fall-back", KOR), "counterattack", 3).hand() == [FILLER, FILLER, KOR]


def test_for_the_horde_helps_attacking_horde_allies_for_the_turn():
    scene = complete(Scene(side(quests="for-the-horde", play=f"{VAERIK} {KOR}")), "for-the-horde", 1)
    assert scene[VAERIK].atk == 5
    assert scene.fight(VAERIK, 1)[1].damage == 6
    assert scene.fight(KOR, 1)[1].damage == 6 + 3
    assert scene.next_turn().next_turn().fight(VAERIK, 1)[1].damage == 9 + 5


def test_toreks_assault_needs_an_ally_to_have_hurt_the_opposing_hero_this_turn():
    mine = side(quests="toreks-assault toreks-assault", play=f"{VAERIK} {FILLER}", hand="fire-blast")
    scene = Scene(mine, side(play=KOR))
    assert not scene.play("fire-blast", 1).fight(FILLER, KOR).can("complete")
    scene.fight(VAERIK, 1).complete("toreks-assault")
    assert (len(scene.hand()), scene.ready(), scene.can("complete")) == (1, 8, True)
    assert not scene.next_turn().next_turn().can("complete")


def test_are_we_there_yeti_makes_three_small_allies():
    scene = complete(Scene(side(quests="are-we-there-yeti")), "are-we-there-yeti", 6)
    assert scene.in_play(0) == ["mechanical-yeti"] * 3
    assert (scene["mechanical-yeti"].atk, scene["mechanical-yeti"].health) == (1, 1)


def test_battle_of_darrowshire_exiles_three_dead_allies():
    scene = Scene(side(quests="battle-of-darrowshire", graveyard=f"{KOR} {KOR} maul", play=KOR, hand="vanquish"))
    assert not scene.can("complete")
    complete(scene.play("vanquish", KOR), "battle-of-darrowshire", 1, KOR, KOR, KOR)
    assert (scene.hand(), scene.pile(0, "exile"), scene.graveyard()) == ([FILLER], [KOR] * 3, ["maul", "vanquish"])


def test_blueleaf_tubers_shuffles_its_own_graveyard_into_the_deck():
    scene = Scene(side(quests="blueleaf-tubers", graveyard=f"{KOR} {KOR} maul", deck=1), side(graveyard=KOR))
    complete(scene, "blueleaf-tubers", 2)
    assert (scene.graveyard(), scene.graveyard(1), scene.pile(0, Zone.DECK)) == ([], [KOR], [FILLER, KOR, KOR, "maul"])


def test_a_donation_of_wool_trades_a_card():
    scene = complete(Scene(side(quests="a-donation-of-wool", hand="maul", top=KOR)), "a-donation-of-wool", 1, "maul")
    assert (scene.hand(), scene.graveyard()) == ([KOR], ["maul"])


def test_into_the_maw_of_madness_gives_itself_up_for_a_card():
    scene = Scene(side(quests="into-the-maw-of-madness")).complete("into-the-maw-of-madness")
    assert (scene.hand(), scene.graveyard()) == ([FILLER], ["into-the-maw-of-madness"])
    assert (scene.state.players[0].resources, scene.ready()) == (9, 9)


def test_its_a_secret_to_everybody_keeps_one_of_three_on_top():
    scene = Scene(side(quests="its-a-secret-to-everybody", top=f"bash maul {KOR} fury"))
    complete(scene, "its-a-secret-to-everybody", 1, KOR)
    assert (scene.hand(), scene.pile(0, Zone.BOTTOM)) == ([], ["bash", "maul"])
    assert scene.next_turn().next_turn().hand() == [KOR]


def test_the_love_potion_exhausts_two_ready_allies():
    scene = Scene(side(quests="the-love-potion", play=f"{KOR} fury", hand=VAERIK), side(play=FILLER)).exhaust("fury")
    assert not scene.can("complete")
    assert complete(scene.play(VAERIK), "the-love-potion", 1, KOR, VAERIK).hand() == [FILLER]
    assert "exhausted" in scene[KOR].marks & scene[VAERIK].marks


def test_the_princess_trapped_lets_the_opponent_pick_one_of_two():
    scene = Scene(side(quests="the-princess-trapped", top="bash maul"))
    until_asked(scene.do("complete", "the-princess-trapped", 1))
    assert (scene.state.seat, picks(scene)) == (1, ["bash", "maul"])
    scene.resolve("maul")
    assert (scene.hand(), scene.hand(1), scene.pile(0, Zone.BOTTOM), scene.ready()) == (["maul"], [], ["bash"], 8)


@pytest.mark.parametrize(("is_killed", "cards"), [(False, 3), (True, 1)])
def test_toogas_quest_draws_two_if_the_turtle_lives(is_killed, cards):
    scene = complete(Scene(side(quests="toogas-quest"), side(quests="toogas-quest", play=KOR)), "toogas-quest", 3)
    assert not scene.to_stage("end", seat=1).can("complete")
    assert (scene.next_turn()["tooga"].atk, scene["tooga"].health) == (1, 1)
    if is_killed:
        scene.fight(KOR, "tooga")
    assert (len(scene.next_turn().hand()), scene.in_play(0)) == (cards, [])


def test_toogas_quest_draws_even_if_the_turtle_has_no_powers():
    scene = Scene(side(quests="toogas-quest"), side(hand="polymorph")).complete("toogas-quest")
    scene.next_turn().play("polymorph", "tooga").next_turn()
    assert (len(scene.hand()), scene.in_play(0)) == (3, [])
