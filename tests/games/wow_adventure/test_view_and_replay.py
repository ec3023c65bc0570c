"""What a plain policy is shown, and what a replay tells."""

import random

import pytest

from lichsim.games.wow_adventure.display.view import Progress, Stats
from lichsim.games.wow_adventure.game import GAME
from tests.games.wow_adventure.scene import BLANK, Scene, ability, enemy, hero, item, quest
from tests.support import Stepper, first_scenario


def words(scene):
    return [str(move) for move in scene.viewer.actions(scene.state, scene.legal_array[: len(scene.actions())])]


def story(scene):
    log = scene.log
    return [line.strip() for line in GAME.presenter.narrate(scene.content, scene.scenario, log.entries[: log.length])]


def test_the_view_shows_played_cards_attachments_and_numbers():
    hand = [ability("edge", effects="attach weapon", powers="always: attack +2"), ability("rest", effects="shift")]
    ann = hero(hand=hand, wear=[item("axe", "weapon", attack=3)], back_health=6, powers="movement: heal 1", wounds=2)
    character = Scene(ann).do("play edge", "use ann")[0]
    assert (character.attached, character.played, character.powers_used, character.discards) == (
        ("edge",),
        ("edge",),
        ("ann",),
        (),
    )
    assert (character.stats, character.full_health, character.deck_size, character.next_player) == (
        Stats(5, 4, 1, False),
        4,
        6,
        "bob",
    )
    character = Scene(ann).do("play rest")[0]
    assert (character.discards, character.is_turned_over, character.full_health) == (("rest",), True, 6)


def test_the_view_shows_quests_trophies_and_piles():
    ann = hero("road", quests=[quest("tour", collect=["road", "ford"], travel="keep")], powers="turn: trophy cup")
    cup = {"name": "cup", "valor": 1, "copies": 3}
    scene = Scene(ann, deck=[enemy("boar", item=None), enemy("wolf")], trophies=[cup], pile="gold gold")
    scene.roll(6, 1).do("pass", "resource potion", "draw")
    view, character = scene.view, scene[0]
    assert (character.progress, character.trophies, character.log_size) == (
        (Progress("tour", ("ford",), 0, "keep"),),
        ("cup",),
        1,
    )
    assert (view.trophies_left, view.challenge_discards["grey"]) == ({"cup": 2}, ("wolf", "boar"))
    assert view.cards_left == {"grey": 2, "green": 0, "yellow": 0, "red": 0, "elite": 0, "discovery": 2}


def test_the_view_shows_what_a_response_answers_and_the_defenders_numbers():
    ann = hero(hand=[ability("swing", "before", "attack +1")])
    scene = Scene(ann, hero("keep", hand=[ability("hush", "response", "counter")]), deck=[enemy(attack=2)])
    view = scene.fight().do("play swing").view
    assert (view.question, view.being_played) == ("response", (("ann", "swing"),))
    assert view.defender_stats == Stats(2, 5, 1, False)


def test_no_fact_of_the_view_depends_on_a_hidden_card():
    def facts(hand, deck, token):
        cards = [ability(name) for name in ("one", "other")]
        bob = hero(hand=[cards[hand]], deck=[cards[deck], BLANK])
        view = Scene(hero(), bob, tokens=[("ford", token, 1)]).view
        names = (name for name in dir(view) if not name.startswith("_") and name not in ("random", "distance"))
        return {name: getattr(view, name) for name in names}

    assert facts(0, 1, "gold") == facts(1, 0, "disease")


def test_an_action_prints_as_what_it_does_in_this_position():
    scene = Scene(hero(powers="movement pay 1: draw 1; movement: heal 1"), hero(health=1, bag=[item("gem")]))
    assert {"end the movement phase", "go to road"} <= set(words(scene))
    assert words(scene)[-2:] == [
        "use the power of ann for 1 energy: draw 1 from the ability deck",
        "use the power of ann: heal 1",
    ]
    assert words(scene.duel(6, 1)) == ["pass", "steal gem (grey)"]


def test_actions_with_one_name_print_differently():
    scene = Scene(hero(tokens="merchant"), hero(bag=[item("gem")] * 2), hero(bag=[item("gem")])).do("spend merchant")
    assert scene.moves == ["item gem"] * 3
    assert words(scene) == [
        "take gem (grey) from bob [1 of 2]",
        "take gem (grey) from bob [2 of 2]",
        "take gem (grey) from cat",
    ]


@pytest.mark.parametrize("steps", [500, pytest.param(20_000, marks=pytest.mark.slow)])
def test_no_two_legal_actions_print_alike(steps):
    scenario, rng = first_scenario(GAME), random.Random(0)
    game, viewer = Stepper(GAME, scenario), GAME.presenter.viewer(GAME.boxed_content, scenario)
    for step in range(steps):
        if game.is_over:
            game.restart(0, step)
        legal = game.actions()
        assert len(set(map(str, viewer.actions(game.state, game.legal_array[: len(legal)])))) == len(legal)
        game.apply(rng.choice(legal))


def test_a_replay_tells_only_the_effects_that_happened():
    text = "trophy cup, trophy cup, attach weapon, all move +1, quest"
    scene = Scene(hero(hand=[ability("boast", effects=text)]), trophies=[{"name": "cup", "valor": 1}]).do("play boast")
    assert story(scene)[-4:] == [
        "ann plays boast.",
        "ann takes the trophy cup.",
        "ann gains 1 valor, and has 1.",
        "ann: +1 movement.",
    ]


def test_a_replay_says_whom_an_item_is_taken_from():
    scene = Scene(hero(), hero(health=1, bag=[item("gem")])).duel(6, 1).do("item gem")
    assert "ann takes gem from bob." in story(scene)


def test_a_replay_tells_that_far_sight_took_a_token_away():
    scene = Scene(hero(tokens="far-sight"), tokens=[("ford", "gold")]).do(
        "spend far-sight", "token ford", "remove ford"
    )
    assert story(scene)[-1] == "ann removes the token at ford."
