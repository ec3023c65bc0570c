"""Each shipped policy uses each kind of effect where it plainly helps, and declines what only harms.

The triggers and effects come from the vocabulary, so a new effect fails here until it is listed as one or the other.
"""

import pytest

from lichsim.api.policies import find_policy
from lichsim.content.overlay import Layer
from lichsim.games.lich_king.content.vocabulary import EVENTS, PLAYED, PREVENTABLE, TAKEN
from lichsim.games.lich_king.engine.codes import Op
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.scene import Scene
from tests.support import simulator_for

HELPFUL = {
    "move": [{"do": "move", "amount": 4}],
    "place": [{"do": "place", "who": "one"}],
    "fight": [{"do": "fight", "where": "anywhere", "unharmed": True}],
    "choose_hero": [{"do": "choose_hero", "who": "another"}, {"do": "heal", "who": "that_hero", "amount": "all"}],
    "take_discards": [{"do": "take_discards", "amount": 3}],
    "remove_ghouls": [{"do": "remove_ghouls", "amount": "all", "where": "anywhere", "spaces": 2}],
    "damage_enemies": [{"do": "damage_enemies", "amount": 5, "where": "anywhere"}],
    "pull_ghouls": [{"do": "pull_ghouls", "amount": 2, "where": "anywhere"}],
    "cleanse": [{"do": "cleanse", "times": 2}],
    "stronghold": [{"do": "stronghold"}],
    "heal": [{"do": "heal", "who": "one", "amount": "all"}],
    "roll": [{"do": "roll", "amount": 4}, {"do": "damage_enemies", "where": "anywhere", "per": "success"}],
    "extra_actions": [{"do": "extra_actions", "amount": 3}],
    "skip_spawning": [{"do": "skip_spawning"}],
    "skip_abominations": [{"do": "skip_abominations"}],
    "prevent": [{"do": "prevent"}],
}
"""A generous ability for each effect that can help."""
HARMFUL = {
    "hurt": [{"do": "hurt", "who": "one"}],
    "spawn": [{"do": "spawn"}],
    "spawn_abomination": [{"do": "spawn_abomination"}],
    "despair": [{"do": "despair"}],
    "replace_quest": [{"do": "replace_quest", "quest": "gundrak"}],
}
GAMES = {"heuristic": 60, "expert": 20, "search:10": 12}
POLICIES = ["heuristic", "expert", pytest.param("search:10", marks=pytest.mark.slow)]
CHOSEN = (*TAKEN, *PLAYED, *EVENTS)
"""A player can decide whether to use an ability at each of these triggers."""


def goes_with(does, when):
    return when in {"prevent": PREVENTABLE, "replace_quest": ["quest_completed"]}.get(does, CHOSEN)


def content_for(does, when):
    """Return content in which one ability called `it` has the effect, and the options that put it in play."""
    ability = {"when": when, "effects": (HELPFUL | HARMFUL)[does], "optional": when in EVENTS, "limit": "once_a_turn"}
    ability |= {"during": ["fight", "quest"]} if when == "after_action" else {}
    ability |= {"who": "all"} if when in ("would_be_defeated", "quest_completed") else {}
    options = {"heroes": "new,tirion", "difficulty": "heroic", "quests": "ulduar"}
    changes = {"heroes": {"new": {"name": "New", "health": 7, "starts_at": "dalaran"}}}
    if when in (*PLAYED, "receipt"):
        changes["rewards"] = {key: {"name": key} for key in ("gem", "a", "b")}
        changes["rewards"]["gem"]["abilities"] = {"it": ability}
        options["rewards"] = "gem,a,b"
    elif does == "replace_quest":
        changes["quests"] = {"ulduar": {"abilities": {"it": ability}}}
    else:
        changes["heroes"]["new"]["abilities"] = {"it": ability}
    if when == "would_be_defeated":
        # Good players are seldom defeated, so here they cannot help it.
        curse = {"when": "turn_start", "effects": [{"do": "hurt", "amount": 6}]}
        changes["heroes"]["tirion"] = {"abilities": {"curse": curse}}
    changes["numbers"] = {"defeat_despair": 1} if when == "would_be_defeated" else {}
    if does == "skip_abominations":
        # The boxed abominations deal so little that an action or a card is seldom well spent on them.
        changes["numbers"] |= {"abomination_damage": 5, "abomination_health": 6}
    return GAME.content_with([Layer(changes)]), options


def share_of_games_with_a_use(policy, content, options):
    number = [placed.key for placed in content.abilities].index("it")
    rows = simulator_for(GAME, policy, content, **options).play(0, 0, GAMES[policy])
    return (rows["tally"]["uses"][:, number] > 0).mean()


def pairs(effects):
    """Return every pairing of an effect with a trigger. Only enough to cover each of both run by default."""
    cases = []
    for row, does in enumerate(effects):
        triggers = [when for when in CHOSEN if goes_with(does, when)]
        usual = {triggers[row % len(triggers)], triggers[row % 4 % len(triggers)]}
        cases += [pytest.param(does, when, marks=[] if when in usual else pytest.mark.slow) for when in triggers]
    return cases


def test_every_effect_is_listed_as_helpful_or_harmful():
    assert sorted([*HELPFUL, *HARMFUL]) == sorted(op.name.lower() for op in Op)


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(("does", "when"), pairs(HELPFUL))
def test_every_policy_uses_what_plainly_helps(does, when, policy):
    assert share_of_games_with_a_use(policy, *content_for(does, when)) >= 0.15


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(("does", "when"), pairs(HARMFUL))
def test_every_policy_declines_what_only_harms(does, when, policy):
    assert share_of_games_with_a_use(policy, *content_for(does, when)) == 0


def play_turn(scene, policy):
    policy, turn = find_policy(policy, GAME), scene.state.turn
    context = scene.context_for(policy)
    while scene.state.turn == turn and not scene.is_over:
        scene.apply(scene.legal[scene.ask(policy, context) if len(scene.actions()) > 1 else 0])


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("when", [*TAKEN, "action_step"])
def test_before_the_draw_every_policy_skips_a_spawning_step_that_would_lose_the_game(when, policy):
    ability = {"when": when, "limit": "once_a_turn", "effects": HELPFUL["skip_spawning"]}
    table, key = ("rewards", "gem") if when in PLAYED else ("heroes", "jaina")
    scene = Scene("jaina,tirion", {table: {key: {"name": key, "abilities": {"it": ability}}}})
    if when in PLAYED:
        scene.give("jaina", "gem")
    scene.state.despair = 6
    scene.scourge_deck("gundrak", "kolramas", "dalaran", "frosthold")
    for space in ("gundrak", "kolramas"):
        scene.enemies(space, 3)
    play_turn(scene, policy)
    number = [placed.key for placed in scene.content.abilities].index("it")
    assert (scene.is_over, scene.chance.tally.uses[number]) == (False, 1)


@pytest.mark.parametrize("policy", POLICIES)
def test_every_policy_aims_a_blast_away_from_a_hero_whom_it_would_defeat(policy):
    effects = [
        {"do": "damage_enemies", "amount": 3, "where": "connected", "spaces": 1},
        {"do": "hurt", "who": "all", "amount": 2, "around": "there"},
    ]
    scene = Scene("jaina,tirion", {"heroes": {"jaina": {"abilities": {"it": {"when": "action", "effects": effects}}}}})
    scene.put("azjol-nerub", "tirion")
    scene.set_health("tirion", 1)
    scene.enemies("azjol-nerub", 3)
    scene.enemies("warsong-hold", 2)
    scene.do("use it")
    policy = find_policy(policy, GAME)
    assert scene.options()[scene.ask(policy, scene.context_for(policy))] == "choose jaina warsong-hold"
