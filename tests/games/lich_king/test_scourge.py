"""The rest of the turn: the hero draw, ghouls, abominations, despair and defeat."""

import pytest

from lichsim.constants import Outcome
from lichsim.games.lich_king.engine.codes import Event, Step
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.scene import BLOCK, FAR_NORTH, HIT, Scene, load_content
from tests.support import simulator_for


def test_a_turn_draws_two_cards_and_spawns_at_the_scourge_rate():
    scene = Scene()
    scene.end_turn()
    assert (scene.hand("tirion"), scene.hand("jaina"), scene.decider) == (["fight-1"] * 2, [], "jaina")
    assert (
        scene.spaces_in(scene.state.ghoul_spaces) == scene.spaces_in(scene.state.scourge_discards) == set(FAR_NORTH[:2])
    )


@pytest.mark.parametrize(("rises", "rate"), list(enumerate([2, 2, 3, 3, 3, 4, 4, 4, 5])))
def test_the_scourge_rate_follows_its_track(rises, rate):
    scene = Scene()
    scene.state.rises = rises
    scene.end_turn()
    assert scene.state.ghoul_supply == 36 - rate


def test_an_empty_scourge_deck_is_rebuilt_from_the_discards():
    scene = Scene()
    scene.scourge_deck("gundrak")
    scene.end_turn()
    assert scene.on("gundrak") == (2, 0)


def test_the_scourge_rises():
    scene = Scene("tirion,sylvanas")
    scene.hero_deck(rises=1)
    scene.scourge_deck("kolramas", "the-nexus", discards=["gundrak"])
    scene.enemies("the-nexus", 1)
    scene.give("sylvanas", "one-quiet-night")
    scene.do("pass", "pass")  # To the window before the first Scourge card.
    deck = scene.state.scourge_deck
    assert (scene.on("the-nexus"), scene.state.rises, scene.state.lich_king) == ((3, 1), 1, 0)
    assert [scene.spaces_in(layer) for layer in deck.layers[: deck.layer_count]] == [
        {"kolramas"},
        {"gundrak", "the-nexus"},
    ]
    assert (scene.hand("tirion"), scene.discards(), scene.despair) == (["fight-1"], [], {})


def rise_on(scene, space):
    """Resolve The Scourge Rises there, and nothing after it."""
    scene.hero_deck(rises=1)
    scene.scourge_deck(space)
    scene.state.skip_spawning = scene.state.skip_abominations = True
    scene.do("pass")


def test_ruling_3_the_scourge_rises_never_overruns():
    scene = Scene()
    scene.enemies("gundrak", 3)
    rise_on(scene, "gundrak")
    assert (scene.on("gundrak"), scene.despair) == ((3, 1), {})


def test_ruling_3_the_scourge_rises_costs_despair_for_each_missing_figure():
    scene = Scene()
    scene.state.ghoul_supply, scene.state.abomination_supply = 1, 0
    rise_on(scene, "gundrak")
    assert (scene.on("gundrak"), scene.despair) == ((1, 0), {"no_ghoul": 2, "no_abomination": 1})


def test_ruling_3_the_ghoul_from_naxxramas_can_overrun():
    scene = Scene()
    scene.put("naxxramas", "tirion")
    scene.enemies("naxxramas", 3)
    scene.dice(BLOCK, BLOCK)
    scene.do("quest")
    assert (scene.on("naxxramas"), scene.despair) == ((3, 1), {"overrun": 1})


def test_ruling_4_the_scourge_rises_on_an_empty_deck_reshuffles_first():
    scene = Scene()
    scene.hero_deck(rises=1)
    scene.scourge_deck(discards=["gundrak"])
    scene.state.skip_spawning = scene.state.skip_abominations = True
    scene.do("pass")
    assert scene.on("gundrak") == (3, 1)


def test_two_scourge_rises_resolve_one_after_the_other():
    scene = Scene()
    scene.hero_deck(rises=2)
    scene.scourge_deck("gundrak", "the-nexus")
    scene.state.skip_spawning = scene.state.skip_abominations = True
    scene.do("pass")
    assert (scene.on("the-nexus"), scene.on("gundrak"), scene.state.lich_king, scene.hand("tirion")) == (
        (3, 1),
        (3, 1),
        1,
        [],
    )
    assert [scene.spaces_in(layer) for layer in scene.state.scourge_deck.layers[:2]] == [
        {"the-nexus"},
        {"gundrak"},
    ]


def test_the_scourge_rises_comes_before_a_stronghold_and_neither_is_replaced_or_discarded():
    scene = Scene()
    scene.hero_deck(rises=1, strongholds=1)
    scene.do("pass")
    assert (scene.step, scene.on(FAR_NORTH[-1])) == (Step.STRONGHOLD, (3, 1))
    scene.do("choose tirion dalaran")
    assert (scene.spaces_in(scene.state.strongholds), scene.hand("tirion"), scene.discards()) == (
        {"dalaran"},
        [],
        [],
    )


@pytest.mark.parametrize("citadel_open", [False, True])
def test_ruling_11_no_stronghold_on_a_quest_a_stronghold_or_the_citadel(citadel_open):
    scene = Scene()
    barred = {"icecrown-citadel", "dalaran", *([] if citadel_open else ["the-nexus", "ulduar", "naxxramas"])}
    if citadel_open:
        scene.open_citadel()
    scene.stronghold("dalaran")
    scene.hero_deck(strongholds=1)
    scene.do("pass")
    assert scene.choices() == set(scene.space_keys) - barred


@pytest.mark.parametrize(
    ("ghoul_supply", "abomination_supply", "despair", "abominations"),
    [
        pytest.param(30, 3, {"overrun": 1}, 1, id="an overrun places an abomination and spreads nothing"),
        pytest.param(30, 0, {"overrun": 1, "no_abomination": 1}, 0, id="ruling 2"),
        pytest.param(0, 3, {"overrun": 1}, 1, id="ruling 16"),
    ],
)
def test_a_fourth_ghoul_overruns(ghoul_supply, abomination_supply, despair, abominations):
    scene = Scene(changes={"numbers": {"scourge_rates": [1]}})
    scene.enemies(FAR_NORTH[0], 3)
    scene.state.ghoul_supply, scene.state.abomination_supply = ghoul_supply, abomination_supply
    scene.state.skip_abominations = True
    scene.end_turn()
    assert (scene.on(FAR_NORTH[0]), scene.despair, scene.state.ghoul_supply) == (
        (3, abominations),
        despair,
        ghoul_supply,
    )


def test_each_missing_ghoul_costs_one_despair():
    scene = Scene()
    scene.state.ghoul_supply = 0
    scene.end_turn()
    assert scene.despair == {"no_ghoul": 2}


@pytest.mark.parametrize(("cards_left", "despair"), [(0, {"empty_deck": 2}), (1, {"empty_deck": 1}), (2, {})])
def test_each_missing_hero_card_costs_one_despair(cards_left, despair):
    scene = Scene()
    scene.hero_deck(cards_left=cards_left)
    scene.end_turn()
    assert (scene.despair, scene.is_over) == (despair, False)


def test_the_game_is_lost_the_moment_despair_reaches_seven():
    scene = Scene()
    scene.state.despair = 6
    scene.hero_deck(cards_left=0)
    scene.do("pass")
    assert (scene.state.outcome, scene.state.despair, scene.state.ghoul_spaces) == (Outcome.LOSS, 7, 0)


def test_an_abomination_steps_toward_the_nearest_hero_and_the_lich_king_adds_nothing():
    scene = Scene("tirion,sylvanas")
    scene.lich_king("purple")
    scene.enemies("kolramas", abominations=1)
    scene.end_turn()
    assert (scene.on("grizzlemaw"), scene.health("sylvanas")) == ((0, 1), 6)
    scene.end_turn()
    assert (scene.on("vengeance-landing"), scene.health("sylvanas")) == ((0, 1), 5)


def test_ruling_6_an_abomination_stays_with_a_hero_and_the_current_player_picks_the_victim():
    scene = Scene("tirion,jaina,thrall")
    scene.put("dalaran", "jaina", "thrall")
    scene.enemies("dalaran", abominations=1)
    scene.do("pass")
    assert (scene.options(), scene.decider) == (["choose jaina dalaran", "choose thrall dalaran"], "tirion")
    scene.do("choose thrall dalaran")
    assert (scene.on("dalaran"), scene.health("jaina"), scene.health("thrall")) == ((0, 1), 6, 6)


@pytest.mark.parametrize(
    ("tirion", "jaina", "choices"),
    [
        pytest.param("frosthold", "the-wrathgate", {"frosthold", "the-wrathgate"}, id="hero"),
        pytest.param("thryms-end", "the-nexus", {"frosthold", "draktharon-keep"}, id="path"),
    ],
)
def test_ruling_6_the_current_player_settles_ties(tirion, jaina, choices):
    scene = Scene()
    scene.put(tirion, "tirion")
    scene.put(jaina, "jaina")
    scene.enemies("dalaran", abominations=1)
    scene.do("pass")
    assert (scene.choices(), scene.decider) == (choices, "tirion")


@pytest.mark.parametrize(("citadel_open", "step"), [(False, "argent-tournament"), (True, "icecrown-citadel")])
def test_abominations_cross_the_citadel_only_once_it_is_open(citadel_open, step):
    scene = Scene()
    if citadel_open:
        scene.open_citadel()
    scene.put("dalaran" if not citadel_open else "the-wrathgate", "tirion", "jaina")
    scene.enemies("shadow-vault", abominations=1)
    scene.end_turn()
    assert scene.spaces_in(scene.state.abomination_spaces) == {step}


def test_one_defend_card_stops_the_blows_of_two_abominations():
    scene = Scene()
    scene.enemies("dalaran", abominations=1)
    scene.enemies("the-breach", abominations=1)
    scene.give("tirion", "defend")
    scene.do("pass", "play defend tirion")
    assert (scene.on("the-breach"), scene.health("tirion")) == ((0, 2), 8)


def test_ruling_21_a_hero_about_to_fall_to_abominations_can_still_defend_another():
    scene = Scene()
    scene.put("dalaran", "tirion", "jaina")
    scene.set_health("jaina", 1)
    scene.enemies("dalaran", abominations=2)
    scene.give("jaina", "defend")
    scene.do("pass", "choose jaina dalaran", "choose tirion dalaran", "pass", "play defend jaina")
    assert (scene.health("tirion"), scene.where("jaina"), scene.despair) == (
        8,
        "valiance-keep",
        {"hero_defeat": 2},
    )


@pytest.mark.parametrize("players", [1, 3])
def test_defeat_loses_the_hand_and_ends_the_action_step(players):
    """Ruling 7: rewards leave the game, and in solo play the shared hand goes."""
    scene = Scene("thrall,jaina,tirion", players=players)
    scene.put("dalaran", "thrall")
    scene.enemies("dalaran", 3)
    scene.set_health("thrall", 1)
    scene.give("thrall", "heal", "travel-2", "gunship-support")
    scene.give("jaina", "travel-4")
    scene.dice(HIT, HIT)
    scene.do("fight")
    assert (scene.where("thrall"), scene.health("thrall"), scene.despair) == (
        "warsong-hold",
        7,
        {"hero_defeat": 2},
    )
    assert (scene.decider, scene.hand("thrall"), scene.state.rewards_in_hand) == ("jaina", ["fight-1"] * 2, 0)
    assert set(scene.discards()) == {"heal", "travel-2", *(["travel-4"] if players == 1 else [])}


def test_the_hand_limit_is_seven_and_counts_rewards():
    scene = Scene()
    scene.give("tirion", *["heal"] * 5, "borrowed-time")
    scene.do("pass")
    assert scene.options() == ["discard fight-1 tirion", "discard heal tirion"]
    scene.do("discard heal tirion")
    assert (len(scene.hand("tirion")), scene.decider) == (7, "jaina")


def test_the_solo_hand_has_the_same_limit():
    scene = Scene("tirion,jaina,thrall", players=1)
    scene.give("jaina", *["heal"] * 7)
    scene.end_turn()
    assert len(scene.hand("thrall")) == 7


def test_two_cards_over_the_limit_and_an_interrupt_leave_the_right_seat_to_move():
    scene = Scene("tirion,jaina,thrall")
    scene.put("dalaran", "thrall")
    scene.enemies("frosthold", 3)
    scene.give("tirion", *["heal"] * 6, "gunship-support")
    scene.give("thrall", "defend")
    scene.dice(HIT, HIT)
    scene.do("pass", "pass", "use gunship-support", "choose thrall frosthold", "choose thrall frosthold")
    assert (scene.step, scene.decider) == (Step.DEFEND, "thrall")
    scene.do("play defend thrall")
    assert (scene.step, scene.decider) == (Step.HAND_LIMIT, "tirion")
    scene.do("discard heal tirion")
    assert (scene.step, scene.decider, scene.state.actions_left, len(scene.hand("tirion"))) == (
        Step.ACTIONS,
        "jaina",
        4,
        7,
    )


def test_with_idle_play_a_heros_health_leaves_the_cards_drawn_alone():
    def cards_drawn(health, index):
        content = load_content({"heroes": {"jaina": {"health": health}}})
        _, log = simulator_for(GAME, "idle", content, heroes="jaina,tirion").record(0, index)
        return [
            (entry.event, entry.first, entry.second) for entry in log if entry.event in (Event.DRAW, Event.SCOURGE_CARD)
        ]

    pairs = [(cards_drawn(1, index), cards_drawn(30, index)) for index in range(20)]
    assert all(sturdy[: len(frail)] == frail for frail, sturdy in pairs)
    assert any(len(frail) < len(sturdy) for frail, sturdy in pairs)


def test_ruling_20_the_hand_limit_comes_before_the_scourge_rises():
    scene = Scene()
    scene.give("tirion", *["heal"] * 7)
    scene.hero_deck(rises=1)
    scene.do("pass")
    assert (scene.step, scene.state.rises) == (Step.HAND_LIMIT, 0)


def test_ruling_7_the_solo_hand_is_lost_when_any_hero_falls():
    scene = Scene("tirion,jaina,thrall", players=1)
    scene.set_health("jaina", 1)
    scene.enemies("valiance-keep", abominations=1)
    scene.end_turn()
    assert (scene.hand("tirion"), scene.despair) == ([], {"hero_defeat": 2})
