"""What the heuristic sees in a position, and what whole matches measure."""

import pytest

import lichsim
from lichsim.games.wow_tcg.engine.codes import Event
from lichsim.games.wow_tcg.game import GAME
from lichsim_policies.wow_tcg.adjustments import adjustments_of, shipped
from tests.games.wow_tcg.scene import Scene, side
from tests.games.wow_tcg.unadjusted import HEURISTIC, UNADJUSTED


def play_on(scene, is_there, policy=HEURISTIC):
    """Let the heuristic play both seats until `is_there()`."""
    context = scene.context_for(policy)
    while not (scene.is_over or is_there()):
        scene.apply(scene.legal[scene.ask(policy, context) if len(scene.actions()) > 1 else 0])
    return scene


def rest_of_turn(scene):
    turn = scene.state.turn
    return play_on(scene, lambda: scene.state.turn > turn)


def test_it_spends_all_its_resources_on_two_allies_in_place_of_a_dearer_one():
    scene = Scene(side(hand="kor-cindervein kor-cindervein vaerik-proudhoof", resources=6))
    scene.state.placed = 1
    assert rest_of_turn(scene).in_play(0) == ["kor-cindervein"] * 2


def test_it_places_a_quest_before_any_other_card():
    scene = rest_of_turn(Scene(side(hand="parvink in-dreams anika-berlyn", resources=1)))
    assert scene.pile(0, "quests") == ["in-dreams"]


def test_it_takes_a_good_trade_and_declines_a_bad_one():
    good = rest_of_turn(Scene(side(play="anika-berlyn", resources=0), side(play="kor-cindervein")))
    assert (good.in_play(0), good.in_play(1)) == (["anika-berlyn"], [])
    bad = rest_of_turn(Scene(side(play="bloodclaw", resources=0), side(play="anika-berlyn")))
    assert (bad.in_play(0), bad[1].damage) == (["bloodclaw"], 3)


def test_it_adds_up_attacks_and_spells_to_lethal_damage_past_a_tempting_trade():
    scene = Scene(
        side(play="anika-berlyn", hand="fire-blast lightning-bolt", resources=4), side(play="benethor-draigo")
    )
    rest_of_turn(scene.hurt(1, 30 - 5 - 2 - 4))
    assert (scene.is_over, scene.chance.tally.winner) == (True, 0)


def test_it_interrupts_a_spell_on_the_chain():
    scene = Scene(side(hand="vanquish"), side(play="anika-berlyn", hand="counterspell"))
    play_on(scene.do("play", "vanquish", "anika-berlyn").do("pass"), lambda: not scene.state.chain_length)
    assert (scene.in_play(1), scene.graveyard(1)) == (["anika-berlyn"], ["counterspell"])


def test_it_saves_an_ally_in_response():
    scene = Scene(side(hand="lightning-bolt"), side(play="kor-cindervein", hand="mark-of-the-wild"))
    play_on(scene.do("play", "lightning-bolt", "kor-cindervein").do("pass"), lambda: not scene.state.chain_length)
    assert scene["kor-cindervein"].health == 5


def test_it_aims_a_power_by_what_its_cost_will_give_up():
    scene = Scene(side(play="mezzik-darkspark bloodclaw", resources=0), side(play="benethor-draigo"))
    play_on(scene.do("use", "mezzik-darkspark"), lambda: scene.question == "priority" and not scene.state.chain_length)
    assert (scene[0].damage, scene.in_play(1)) == (0, [])


def test_under_an_early_rush_it_plays_an_ally_before_a_weapon():
    scene = Scene(side(hand="annihilator bloodclaw", resources=2), side(play="kor-cindervein"))
    scene.state.placed = 1
    assert rest_of_turn(scene).in_play(0) == ["bloodclaw"]


@pytest.mark.parametrize(("cheap_allies", "is_kept"), [(0, True), (20, False)])
def test_against_a_deck_of_cheap_allies_a_weapon_is_the_card_that_it_places(cheap_allies, is_kept):
    scene = Scene(side(hand="annihilator wormwood", resources=0), side(graveyard="bloodclaw " * cheap_allies))
    assert ("annihilator" in rest_of_turn(scene).hand()) == is_kept


@pytest.mark.parametrize("idle", ["feral-rage", "shattering-blow", "lust-for-battle", "last-stand"])
def test_a_card_that_would_do_nothing_here_is_the_one_that_it_places(idle):
    scene = rest_of_turn(Scene(side(hand=f"{idle} kor-cindervein", resources=0)))
    assert scene.hand() == ["kor-cindervein"]


@pytest.mark.parametrize(
    ("mine", "card"),
    [
        ({"hand": "tewa-wildmane"}, "tewa-wildmane"),
        ({"hand": "blessing-of-wisdom"}, "blessing-of-wisdom"),
        ({"hand": "marked-for-death", "play": "bloodclaw kor-cindervein"}, "marked-for-death"),
        ({"hand": "brain-freeze"}, "brain-freeze"),
        ({"hand": "face-smash", "play": "bloodclaw"}, "face-smash"),
        ({"hand": "natures-swiftness pyroblast", "resources": 7}, "natures-swiftness"),
        ({"play": "barov-peasant-caller"}, "barov-peasant-caller"),
        ({"quests": "into-the-maw-of-madness"}, "into-the-maw-of-madness"),
        ({"quests": "its-a-secret-to-everybody"}, "its-a-secret-to-everybody"),
        ({"hero": "gorebelly", "play": "truesilver-champion", "resources": 1}, "gorebelly"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_finds_a_use_for_a_boxed_card_whose_worth_is_not_on_its_face(mine, card):
    scene = Scene(side(**mine), side(play="" if card == "gorebelly" else "anika-berlyn"))
    scene.state.placed = 1
    play_on(scene, lambda: scene.state.turn > 2, UNADJUSTED)
    assert card in [scene.cards.key(number) for number, _, seat in scene.events(Event.LINK) if seat == 0]


def rate(**settings):
    return lichsim.run(game="wow-tcg", jobs=1, **settings).summary()["win_rate"].tolist()


def slow_after(quick, cases):
    """Return test cases, of which only the first few are in the default suite."""
    return [pytest.param(case, marks=[] if place < quick else pytest.mark.slow) for place, case in enumerate(cases)]


@pytest.mark.parametrize("deck", slow_after(2, GAME.boxed_content.decks))
def test_a_mirror_match_is_even_and_the_heuristic_beats_random_play(deck):
    games = lichsim.run(game="wow-tcg", deck=deck, games=100, jobs=1).games
    assert (games["outcome"] == "win").sum() == (games["outcome"] == "loss").sum() > 40
    assert rate(deck=deck, seat_policy="heuristic,random", games=100)[0] >= 0.9


def test_the_expert_beats_the_heuristic_and_is_the_heuristic_at_a_larger_table():
    assert rate(deck="rogue", seat_policy="expert,heuristic", games=300)[0] > 0.57
    one, other = (
        lichsim.run(game="wow-tcg", deck="rogue", players=3, policy=own, games=30, jobs=1)
        for own in ("expert", "heuristic")
    )
    assert one.games["turns"].equals(other.games["turns"])


def test_a_card_is_adjusted_by_what_it_does_and_not_by_its_name():
    boxed = GAME.boxed_content.cards["infernal"]
    copy, changed = (boxed.model_copy(update=update) for update in ({"name": "Twin"}, {"atk": boxed.atk + 1}))
    assert adjustments_of(copy).tolist() == shipped()["infernal"] != [0, 0, 0]
    assert adjustments_of(changed) == pytest.approx(0.75 * adjustments_of(copy))
    assert shipped().keys() == GAME.boxed_content.cards.keys()


def test_it_gives_up_a_resource_for_a_card_only_when_it_has_nothing_to_pay_for():
    quest = "into-the-maw-of-madness"
    for hand, is_completed in (("", True), ("anika-berlyn " * 3, False)):
        scene = Scene(side(quests=quest, hand=hand, resources=5))
        scene.state.placed = 1
        assert (quest in rest_of_turn(scene).graveyard()) == is_completed


def test_it_moves_a_hostile_attachment_off_its_own_ally():
    scene = Scene(side(hand="entangling-roots", play="kor-cindervein"), side(play="inventors-focal-sword anika-berlyn"))
    scene.play("entangling-roots", "anika-berlyn")
    play_on(scene, lambda: scene.state.turn > 2, UNADJUSTED)
    assert any(number == scene.number(1, "inventors-focal-sword") for number, _, _ in scene.events(Event.LINK))


def test_it_does_not_hang_on_an_auction_when_a_hero_is_about_to_fall():
    scene = Scene(side(hand="barak-the-shamed"), side()).hurt(1, 29).do("play", "barak-the-shamed")
    assert play_on(scene, lambda: scene.question == "priority" and not scene.state.chain_length).in_play(0)


@pytest.mark.slow
def test_search_beats_the_heuristic():
    assert rate(deck="rogue", seat_policy="search,heuristic", games=100)[0] > 0.55


@pytest.mark.parametrize(
    "dud",
    slow_after(
        1, ['type = "item"\ncost = 0', 'type = "ability"\ncost = 2', 'type = "ally"\natk = 0\nhealth = 1\ncost = 99']
    ),
)
def test_a_card_that_does_nothing_is_worth_nothing_and_a_strong_one_much(tmp_path, dud):
    content = tmp_path / "dud.toml"
    content.write_text(f'[cards.dud]\nname = "Dud"\n{dud}\n[decks.mage.cards]\ndud = 4\n')
    settings = {"deck": ["mage", "hunter"], "blank": "dud,tazdingo", "policy": "heuristic", "games": 1500}
    cards = lichsim.run(game="wow-tcg", content=content, jobs=1, **settings).table("cards").set_index("name")
    assert cards.loc["Dud", "ci_low"] <= 0 <= cards.loc["Dud", "ci_high"] < 0.03
    assert cards.loc["Taz'dingo", "ci_low"] > 0.03


def test_a_free_for_all_does_not_favour_a_place_in_the_list():
    table = lichsim.run(game="wow-tcg", deck="rogue", players=3, games=1500, jobs=1).table("decks")
    assert (table["win_rate"] - table["even_share"]).abs().max() < 0.04


def test_decks_and_blanks_are_no_changed_content(caplog):
    lichsim.run(game="wow-tcg", deck="mage", blank="fireball", games=2, jobs=1)
    assert "not get the most out of" not in caplog.text
    lichsim.run(game="wow-tcg", deck="mage", set="cards.fireball.cost=1", games=2, jobs=1)
    assert "not get the most out of" in caplog.text
