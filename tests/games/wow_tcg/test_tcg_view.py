"""A plain policy sees all that a player at the table sees and nothing more, and a replay tells it truly."""

import dataclasses

import pytest

from lichsim.api.policies import find_policy
from lichsim.engine.log import MAX_ENTRIES, Entry
from lichsim.engine.records import views_of
from lichsim.games.wow_tcg.display import view_parts
from lichsim.games.wow_tcg.display.view import TcgView, TcgViewer
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.scene import Scene, side
from tests.games.wow_tcg.test_tcg_secrets import determinized
from tests.support import ROOT, Stepper, first_scenario

KOR = "kor-cindervein"
FACTS = [name for name in vars(TcgView) if not name.startswith("_")]


def story(scene):
    log = scene.log
    return "\n".join(
        GAME.presenter.narrate(scene.content, scene.scenario, views_of(Entry, log.raw["entries"][0, : log.length]))
    )


def test_an_attachment_shows_its_host_and_its_counters():
    scene = Scene(side(hand="curse-of-agony"), side(play=KOR)).play("curse-of-agony", KOR).next_turn().next_turn()
    curse = scene["curse-of-agony"]
    assert (curse.host, curse.counters, scene[KOR].host) == (scene[KOR], 1, None)


def test_a_borrowed_ally_shows_its_owner_and_the_effect_that_holds_it():
    scene = Scene(side(play="helwen"), side(play=KOR)).use("helwen", KOR)
    (lasting,) = scene.view.lasting
    assert (scene[KOR].player, scene[KOR].owner) == ("a", "b")
    assert (lasting.do, lasting.card, lasting.pieces, lasting.until) == ("control", "helwen", (scene[KOR],), "readied")


def test_the_chain_shows_who_aims_what_at_whom():
    scene = Scene(side(hand="aimed-shot"), side(play=KOR, hand="counterspell"))
    scene.do("play", "aimed-shot", 3, KOR).do("pass").do("play", "counterspell", "aimed-shot")
    shot, answer = scene.view.links
    assert (shot.player, shot.when, shot.x, [target.piece for target in shot.targets]) == ("a", "play", 3, [scene[KOR]])
    assert [(target.card, target.zone, target.link) for target in answer.targets] == [("aimed-shot", "chain", 0)]
    assert scene.view.chain == ("aimed-shot", "counterspell")


def test_one_card_in_two_graveyards_makes_two_different_moves():
    scene = Scene(side(play="ophelia-barrows", graveyard=KOR), side(graveyard=KOR)).do("use", "ophelia-barrows")
    assert [str(move) for move in scene.moves] == [f"target {name}'s Kor Cindervein in the graveyard" for name in "ab"]
    assert scene.answer((KOR, 1)).resolve().view.players[1].exile == (KOR,)


def texts(scene):
    return [str(move) for move in scene.moves]


def test_moves_print_as_words_that_tell_twins_apart():
    scene = Scene(side(play=f"{KOR} {KOR}", hand="in-dreams", resources=0), side(play="parvink"))
    assert texts(scene) == [
        "pass",
        "attack with a's Warrax",
        "attack with a's Kor Cindervein #2",
        "attack with a's Kor Cindervein #3",
        "place In Dreams face up as a resource",
        "place In Dreams face down as a resource",
    ]
    assert texts(scene.do("attack", KOR)) == ["attack b's Warrax", "attack b's Parvink #4"]
    scene.answer(1).to_stage("attack", seat=1).do("pass")
    assert texts(scene) == ["do not protect", "protect with b's Parvink #4"]


def test_moves_tell_apart_two_blanks_two_powers_and_two_gifts():
    draw = {"when": "use", "once_a_turn": True, "effects": [{"do": "draw", "amount": 1}]}
    giving = {"when": "static", "effects": [{"do": "give", "on": "self", "gift": key} for key in ("one", "two")]}
    blank = {"type": "item", "cost": 0, "keywords": ["blank"]}
    orb = {"name": "Orb", "type": "item", "cost": 0, "powers": [draw, draw, giving]}
    content = {
        "cards": {"orb": orb, "left": {"name": "Left", **blank}, "right": {"name": "Right", **blank}},
        "gifts": {key: {"name": "Boon", "powers": [draw]} for key in ("one", "two")},
    }
    assert texts(Scene(side(play="orb", hand="left right", resources=0), content=content))[2:] == [
        "place Left face down as a resource",
        "place Right face down as a resource",
        "use a's Orb #2 (power 1, Use [once a turn]: draw 1)",
        "use a's Orb #2 (power 2, Use [once a turn]: draw 1)",
        "use the gift one with a's Orb #2",
        "use the gift two with a's Orb #2",
    ]


def test_the_question_of_armor_shows_the_damage_and_a_shield_what_is_left_of_it():
    scene = Scene(side(hand="fire-blast"), side("graccus", play="draconian-deflector"))
    scene.do("play", "fire-blast", 1).do("pass").do("pass")
    damage = scene.view.damage
    assert (damage.dealer.slot, damage.victim.slot, damage.amount, damage.kinds) == (0, 1, 2, {"fire", "ability"})
    assert scene["draconian-deflector"].defense == 4
    scene = Scene(side("graccus", hand="fire-blast")).use(0, 0).play("fire-blast", 0)
    assert [(effect.do, effect.amount) for effect in scene.view.lasting] == [("shield", 1)]


def test_a_card_put_on_top_unseen_is_known_to_its_owner_alone():
    scene = Scene(side(hand="fear", quests="its-a-secret-to-everybody", top="rend parvink starfire", resources=1))
    scene.do("place", "fear").complete("its-a-secret-to-everybody", "parvink")
    mine = scene.view.me
    theirs = scene.to_stage("end", seat=1).view.players[0]
    assert (mine.known_on_top, set(mine.known_on_bottom)) == (("parvink",), {"rend", "starfire"})
    assert (theirs.known_on_top, theirs.known_on_bottom) == ((None,), ())
    assert set(mine.known_face_down) - set(theirs.known_face_down) == {"fear"}


@pytest.mark.parametrize("decks", [["hunter", "priest"], ["rogue", "warlock", "paladin"]])
def test_through_a_game_no_fact_depends_on_where_the_hidden_cards_are(decks):
    scenario = first_scenario(GAME, deck=decks, players=len(decks))
    stepper, viewer = Stepper(GAME, scenario), TcgViewer(GAME.boxed_content, scenario)
    for step, _ in zip(range(700), stepper.steps(find_policy("heuristic", GAME)), strict=False):
        if step % 11 == 0:
            real, other = (viewer.view(state, 0, {}) for state in (stepper.state, determinized(stepper, key=step)))
            assert [getattr(real, name) for name in FACTS] == [getattr(other, name) for name in FACTS]
    assert stepper.state.turn > 5


def test_the_docs_name_every_fact():
    text = (ROOT / "docs" / "wow-tcg.md").read_text(encoding="utf-8")
    parts = [part for part in vars(view_parts).values() if dataclasses.is_dataclass(part)]
    names = [*FACTS, *(field.name for part in parts for field in dataclasses.fields(part))]
    assert [name for name in names if f"`{name}`" not in text] == []


def test_a_replay_tells_the_roll_the_counters_and_the_end_of_a_token():
    rows = [
        {"do": "roll", "amount": 99},
        {"do": "add-counter", "on": "me", "plus": "x"},
        {"do": "token", "token": "tooga", "amount": 1},
        {"do": "to-hand", "on": "it"},
    ]
    card = {"name": "Juggle", "type": "ability", "cost": 0, "powers": [{"when": "play", "effects": rows}]}
    scene = Scene(side(hand="juggle"), content={"cards": {"juggle": card}}).play("juggle")
    rolled = scene[0].counters
    assert rolled > 1
    for line in (f"roll {rolled}.", f"add {rolled} to the counters of a's Warrax.", "The token Tooga leaves play."):
        assert line in story(scene)


def test_a_replay_says_when_it_holds_only_the_start_of_a_game():
    scene = Scene(side())
    scene.log.length = MAX_ENTRIES
    assert story(scene).endswith("its first 65,536 events.")
