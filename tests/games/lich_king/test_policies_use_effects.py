"""Each shipped policy uses each kind of effect where it plainly helps, and declines what only harms.

The triggers and effects come from the vocabulary, so a new effect fails here until it is listed as one or the other.
"""

import itertools

import pytest

from lichsim.api.policies import find_policy
from lichsim.content.overlay import Layer
from lichsim.games.lich_king.content.effect_words import EFFECTS
from lichsim.games.lich_king.content.vocabulary import Effect
from lichsim.games.lich_king.content.words import EVENTS, PLAYED, TAKEN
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
    "reduce_damage": [{"do": "reduce_damage", "amount": 3}],
    "remove_abominations": [{"do": "remove_abominations", "amount": 3, "where": "anywhere"}],
    "remove_enemies": [{"do": "remove_enemies", "amount": 4, "where": "anywhere"}],
    "move_ghouls": [{"do": "move_ghouls", "amount": 5, "where": "anywhere", "to": "anywhere"}],
    "move_enemies": [{"do": "move_enemies", "amount": 5, "where": "anywhere", "to": "anywhere"}],
    "rest": [{"do": "rest", "who": "one", "bonus": 6}],
    "quest": [{"do": "quest", "who": "one", "bonus": 3, "unharmed": True}],
    "advance_quest": [{"do": "advance_quest", "amount": 4, "where": "anywhere"}],
    "look": [{"do": "look", "deck": "scourge", "amount": 8, "bury": 3, "reorder": True}],
    "choose_space": [
        {"do": "choose_space"},
        {"do": "remove_ghouls", "amount": "all", "around": "there", "where": "nearby"},
    ],
    "either": [{"do": "either"}, {"do": "despair"}, {"do": "or"}, {"do": "extra_actions", "amount": 3}],
    "or": [{"do": "remove_enemies", "amount": 4, "where": "anywhere"}, {"do": "or"}, {"do": "spawn"}],
    "despair": [{"do": "despair", "amount": -1}],
    "add_successes": [{"do": "add_successes", "who": "all", "amount": 3, "during": ["fight", "quest"]}],
    "ignore_damage": [{"do": "ignore_damage", "who": "all", "amount": "all"}],
}
"""A generous ability for each effect that can help."""
HARMFUL = {
    "hurt": [{"do": "hurt", "who": "one"}],
    "spawn": [{"do": "spawn"}],
    "spawn_abomination": [{"do": "spawn_abomination"}],
    "more despair": [{"do": "despair"}],
    "discard": [{"do": "discard"}],
    "reveal_scourge": [{"do": "reveal_scourge", "amount": 2}],
    "retreat_quest": [{"do": "retreat_quest", "amount": 3, "where": "anywhere"}],
    "remove_stronghold": [{"do": "remove_stronghold"}],
    "forbid_healing": [{"do": "forbid_healing", "who": "all"}],
    "replace_quest": [{"do": "replace_quest", "quest": "gundrak"}],
}
IT_DEPENDS = (
    *("draw", "give_cards", "take_cards", "recover_reward", "redirect", "refresh", "shuffle_scourge"),
    "move_abominations",
)
"""These help in some positions and not in others. test_policies_judge_the_moment.py stages both."""
GAMES = {"heuristic": 60, "expert": 20, "search:10": 20}
POLICIES = ["heuristic", "expert", pytest.param("search:10", marks=pytest.mark.slow)]
CHOSEN = (*TAKEN, *PLAYED, *EVENTS)
"""A player can decide whether to use an ability at each of these triggers."""


NO_CHANCE = {
    *(("cleanse", "scourge_rises"), ("skip_spawning", "turn_end"), ("skip_abominations", "turn_end")),
    *(("quest", "receipt"), ("quest", "quest_completed")),
}
"""At these triggers the effect has nothing to work on, or hardly ever."""


def goes_with(does, when):
    first = (HELPFUL | HARMFUL)[does][0]["do"]
    return (first, when) not in NO_CHANCE and when in (EFFECTS[first].triggers or CHOSEN)


def content_for(does, when):
    """Return content in which one ability called `it` has the effect, and the options that put it in play."""
    ability = {"when": when, "effects": (HELPFUL | HARMFUL)[does], "optional": when in EVENTS, "limit": "once_a_turn"}
    ability |= {"during": ["fight", "quest"]} if when in ("before_action", "after_action") else {}
    ability |= {"duration": "until_next_turn"} if Effect(**ability["effects"][0]).is_standing else {}
    ability |= {"limit": "twice_a_game"} if does == "despair" else {}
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


def cases(effects):
    """Return every pairing of an effect with a trigger, for each policy.

    Only enough to cover each effect and each trigger run by default. The slow `search` plays no more than those.
    """
    found = []
    for row, does in enumerate(effects):
        triggers = [when for when in CHOSEN if goes_with(does, when)]
        usual = {triggers[row % len(triggers)], triggers[row % 4 % len(triggers)]}
        for when, policy in itertools.product(triggers, GAMES):
            is_quick = when in usual and not policy.startswith("search")
            if when in usual or not policy.startswith("search"):
                found.append(pytest.param(does, when, policy, marks=[] if is_quick else pytest.mark.slow))
    return found


def test_every_effect_is_listed_as_helpful_or_harmful():
    active = {does for does in EFFECTS if not Effect(do=does).is_standing}
    assert active <= {*HELPFUL, *HARMFUL, *IT_DEPENDS}


@pytest.mark.parametrize(("does", "when", "policy"), cases(HELPFUL))
def test_every_policy_uses_what_plainly_helps(does, when, policy):
    assert share_of_games_with_a_use(policy, *content_for(does, when)) >= 0.15


@pytest.mark.parametrize(("does", "when", "policy"), cases(HARMFUL))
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
