"""What a plain policy is shown, and what a replay tells."""

from lichsim.games.wow_adventure.display.view import Progress, Stats
from lichsim.games.wow_adventure.game import GAME
from tests.games.wow_adventure.scene import BLANK, Scene, ability, enemy, hero, item, quest


def story(scene):
    log = scene.log
    return [line.strip() for line in GAME.presenter.narrate(scene.content, scene.table, log.entries[: log.length])]


def test_the_view_shows_played_cards_attachments_and_numbers():
    hand = [ability("edge", effects="attach weapon", powers="always: attack +2"), ability("rest", effects="shift")]
    ann = hero(hand=hand, wear=[item("axe", "weapon", attack=3)], back_health=6, powers="movement: heal 1", wounds=2)
    own = Scene(ann).do("play edge", "use ann")[0]
    assert (own.attached, own.played, own.powers_used, own.discards) == (("edge",), ("edge",), ("ann",), ())
    assert (own.stats, own.full_health, own.deck_size, own.next_player) == (Stats(5, 4, 1, False), 4, 6, "bob")
    own = Scene(ann).do("play rest")[0]
    assert (own.discards, own.is_turned_over, own.full_health) == (("rest",), True, 6)


def test_the_view_shows_quests_trophies_and_piles():
    ann = hero("road", quests=[quest("tour", collect=["road", "ford"], travel="keep")], powers="turn: trophy cup")
    cup = {"name": "cup", "valor": 1, "copies": 3}
    scene = Scene(ann, deck=[enemy("boar", item=None), enemy("wolf")], trophies=[cup], pile="gold gold")
    scene.roll(6, 1).do("pass", "resource potion", "draw")
    view, own = scene.view, scene[0]
    assert (own.progress, own.trophies, own.log_size) == ((Progress("tour", ("ford",), 0, "keep"),), ("cup",), 1)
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
