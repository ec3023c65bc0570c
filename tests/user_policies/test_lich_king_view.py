"""Plain Python policies see the whole position in names, and every action prints as its own words."""

import dataclasses
import re

import numpy as np
import pytest

import lichsim
from lichsim.engine.records import dtype_of
from lichsim.games.lich_king import Kind
from lichsim.games.lich_king.display.view import LichKingView
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.scene import DOUBLE, HIT_AND_BLOCK, Scene
from tests.support import ROOT

HOW_TO = (ROOT / "docs" / "own-policy.md").read_text(encoding="utf-8")


def seen_in(scene):
    viewer = GAME.presenter.viewer(scene.content, scene.table)
    legal = np.concatenate([action.raw for action in scene.actions()])
    return viewer.view(scene.state, 0, {}), viewer.actions(scene.state, legal)


def test_the_view_tells_a_staged_position_in_names():
    scene = Scene("jaina,tirion")
    scene.put("the-nexus", "jaina")
    scene.set_health("jaina", 4)
    scene.give("jaina", "travel-2", "fight-1", "fight-1", "one-quiet-night")
    scene.enemies("the-nexus", ghouls=2, abominations=1)
    scene.stronghold("dalaran")
    scene.set_progress("the-nexus", 12)
    scene.scourge_deck("gundrak", "ulduar", discards=["the-nexus"])
    view, actions = seen_in(scene)
    hand = ("Fight 1", "Fight 1", "Travel 2")
    assert dataclasses.astuple(view.hero) == (
        *("Jaina Proudmoore", "The Nexus", 4, 6, hand, ("One Quiet Night",)),
        *((), (), 7, "Valiance Keep", 0, 0, ()),
    )
    assert [hero.name for hero in view.heroes] == ["Jaina Proudmoore", "Tirion Fordring"]
    assert (dict(view.ghouls), view.ghouls["Dalaran"], dict(view.abominations)) == (
        {"The Nexus": 2},
        0,
        {"The Nexus": 1},
    )
    assert dataclasses.astuple(view.quests[0]) == ("The Nexus", "The Nexus", 3, 12, "TFF", ())
    assert (view.turn, view.step, view.actions_left, view.despair, view.despair_limit) == (1, "actions", 4, 0, 7)
    assert (view.scourge_deck, view.scourge_discards) == ((("Gundrak",), ("Ulduar",)), ("The Nexus",))
    assert (view.strongholds, view.lich_king, view.scourge_rate, view.hero_cards_left) == (("Dalaran",), (), 2, 40)
    assert (view.distance("The Nexus", "valiance keep"), view.distance("Dalaran", "Icecrown Citadel")) == (2, 99)
    assert list(map(str, actions)) == [
        "end the action step",
        "move to Warsong Hold",
        "take a flight path to Dalaran",
        "fight on The Nexus",
        "quest on The Nexus",
        "Jaina Proudmoore uses Teleport",
        "play Travel 2 for Jaina Proudmoore",
        "Jaina Proudmoore uses One Quiet Night",
    ]
    scene.dice(DOUBLE, HIT_AND_BLOCK)
    scene.do("fight")
    view, actions = seen_in(scene)
    assert (view.step, view.roll, view.damage) == ("fight", (3, 2), 0)
    assert str(actions) == "(remove ghouls, remove 1 abomination, then ghouls, Jaina Proudmoore plays Fight 1)"


def test_the_view_shows_the_hero_deck_as_a_player_who_counts_cards_knows_it():
    scene = Scene("jaina,tirion")
    scene.hero_deck(rises=1, strongholds=1, cards_left=10)
    scene.give("jaina", "heal", "travel-2")
    scene.do("play heal jaina", "play travel-2 jaina", "choose jaina azjol-nerub")
    view, _ = seen_in(scene)
    assert view.hero_discards == ("Travel 2", "Heal")
    assert list(map(dataclasses.astuple, view.hero_deck)) == [(2, 1, 1), (10, 0, 0)]
    assert (view.undrawn_cards["Fight 1"], view.undrawn_cards["Heal"], view.rises) == (10, 0, 0)


def test_the_view_shows_the_dice_and_the_action_that_they_were_rolled_for():
    scene = Scene("jaina,tirion")
    assert (seen_in(scene)[0].faces, seen_in(scene)[0].attempt) == ((), None)
    scene.enemies("valiance-keep", ghouls=2, abominations=1)
    scene.dice(DOUBLE, HIT_AND_BLOCK)
    scene.do("fight")
    view, _ = seen_in(scene)
    assert view.faces == ((2, 0), (1, 1))
    assert dataclasses.astuple(view.attempt) == ("fight", "Jaina Proudmoore", "Valiance Keep", 0)
    assert (dict(view.supply), view.region("Valiance Keep")) == (
        {"ghouls": 34, "abominations": 2, "strongholds": 3},
        "red",
    )


def test_the_view_shows_spent_abilities_and_rewards():
    blade = {
        "name": "Blade",
        "abilities": {"it": {"when": "action", "limit": "once_a_game", "effects": {"do": "heal"}}},
    }
    scene = Scene("jaina,tirion", {"rewards": {"blade": blade}})
    scene.give("jaina", "blade", "one-quiet-night")
    scene.do("use teleport")
    view, _ = seen_in(scene)
    assert (view.ability, view.choices_left, view.scourge_cards_to_come) == ("Teleport", 1, 2)
    scene.do("choose jaina dalaran", "use it", "use one-quiet-night")
    view, _ = seen_in(scene)
    assert [hero.spent_abilities for hero in view.heroes] == [("Teleport", "Blade"), ()]
    assert (view.hero.kept_rewards, view.rewards_gone, view.ability) == (("Blade",), ("One Quiet Night",), None)
    assert (view.scourge_cards_to_come, view.skips_abominations) == (0, True)
    scene.end_turn()
    assert seen_in(scene)[0].heroes[1].spent_abilities == ("Blade",)


def test_the_view_says_which_ghoul_an_ability_could_stop():
    scene = Scene("liadrin,jaina")
    scene.scourge_deck("frosthold", "gundrak")
    scene.do("pass")
    view, _ = seen_in(scene)
    assert (view.ability, view.event_space, view.phase, view.scourge_cards_to_come) == (
        "Indomitable",
        "Frosthold",
        "spawning",
        1,
    )


def test_every_action_of_every_step_prints_itself_distinctly():
    kinds, kept = set(), []

    def wanderer(view, actions):
        assert len(set(map(str, actions))) == len(actions)
        if len(kept) % 25 == 0:
            facts = {name: getattr(view, name) for name in dir(view) if not name.startswith("_")}
            assert sum(pile.cards for pile in facts["hero_deck"]) == facts["hero_cards_left"]
        kinds.update(action.kind for action in actions)
        kept.append((view, view.turn))
        is_hoarder = view.memory.setdefault("is_hoarder", view.random.random() < 0.3)
        return view.random.choice([action for action in actions if not (is_hoarder and action.card)] or actions)

    homebrew = ROOT / "tests/games/lich_king/homebrew.toml"
    lichsim.run(
        policy=wanderer,
        heroes="tirion,gambler,varian,thrall,liadrin",
        quests="toll-gate",
        content=homebrew,
        games=40,
        jobs=1,
    )
    assert all(view.turn == turn for view, turn in kept)
    # A run hashes all that its policy refers to, which for thousands of views takes long.
    kept.clear()
    lichsim.run(policy=wanderer, heroes="thrall,jaina", games=20, jobs=1)
    effects = [{"do": "look", "deck": "hero", "amount": 4, "take": 1, "bury": 1, "reorder": True}, {"do": "or"}]
    effects += [{"do": "move_abominations", "where": "anywhere"}]
    abilities = {
        "a": {"when": "turn_start", "effects": effects},
        "b": {"when": "always", "during": "fight", "effects": {"do": "reroll_all"}},
    }
    lichsim.run(policy=wanderer, heroes="thrall,jaina", set={"heroes.jaina.abilities": abilities}, games=10, jobs=1)
    # Only rewards hit abominations, and a wanderer earns none.
    assert kinds >= {kind.name.lower() for kind in Kind} - {"hit_abomination"}
    assert all(view.turn == turn for view, turn in kept)


def test_abilities_that_share_a_name_or_have_none_print_differently():
    heal = {"when": "action", "effects": {"do": "heal"}}
    rewards = {key: {"name": key.title(), "abilities": {"it": heal | {"name": "Teleport"}}} for key in ("gem", "rock")}
    scene = Scene("jaina,tirion", {"rewards": rewards, "heroes": {"jaina": {"abilities": {"mend": heal}}}})
    scene.give("jaina", "gem", "rock")
    assert [str(action) for action in seen_in(scene)[1] if action.kind == "use_ability"] == [
        "Jaina Proudmoore uses Teleport",
        "Jaina Proudmoore uses the ability 'mend'",
        "Jaina Proudmoore uses Teleport, from the reward Gem",
        "Jaina Proudmoore uses Teleport, from the reward Rock",
    ]


def test_nothing_in_the_view_can_be_changed():
    view, actions = seen_in(Scene())
    for thing, name in ((view, "despair"), (view, "ghouls"), (view.hero, "health"), (actions[0], "kind")):
        with pytest.raises(AttributeError):
            setattr(thing, name, 0)
    with pytest.raises(TypeError):
        view.ghouls["Dalaran"] = 0


def test_the_how_to_lists_all_of_the_view_and_only_fields_that_exist():
    public = {name for name in dir(LichKingView) if not name.startswith("_")} | {"memory"}
    assert set(re.findall(r"`view\.(\w+)", HOW_TO)) - {"hand", "rank_to_beat"} == public
    engine = GAME.engine
    for name, record in (("state", engine.state), ("rules", engine.rules), ("context", engine.context)):
        fields = set(re.findall(rf"`{name}\.(\w+)", HOW_TO))
        assert fields
        assert fields <= set(dtype_of(record).names)
