"""The heuristic uses each kind of effect where it plainly helps. A new verb fails here until it has a position."""

import pytest

from lichsim.api.policies import find_policy
from lichsim.games.wow_adventure.content.phrases import effects
from lichsim.games.wow_adventure.engine.codes import Event, Verb, Who
from lichsim.games.wow_adventure.game import GAME
from tests.games.wow_adventure.scene import BLANK, Scene, ability, enemy, event, hero, item, quest

NEVER_A_CHOICE = {Verb.HEALTH}
"""`health` can only be a standing bonus, so a player never chooses it."""
CROWN = [{"name": "crown", "valor": 3}]
JUNK = [item("rag"), item("bone")]
CHARGE = quest("charge", valor=3, task="defeat", target="character")


def with_text(when, text, as_card, **fields):
    """Return a hero who has the text as an ability card or as a power. Its hand is full enough to spare a card."""
    hand = [*[BLANK] * 6, *fields.pop("hand", ()), *[ability("subject", when, text)] * as_card]
    return hero(hand=hand, powers="" if as_card else f"{when}: {text}", **fields)


def at_rest(text, as_card):
    ann = with_text("movement", text, as_card, at="town", wounds=3, bag=JUNK, back_attack=9, back_health=9)
    return Scene(ann, trophies=CROWN, pile="gold", deck=[item("sword", "weapon", attack=5)])


def with_no_quest(text, as_card):
    return Scene(with_text("movement", text, as_card, at="town"), elite=[quest("errand", 3, travel="road")])


def far_from_a_goal(text, as_card):
    """Ann is four spaces from the city that ends her quest, and has rolled 2."""
    goal = quest("errand", 3, travel="keep")
    return Scene(with_text("movement", text, as_card, at="town", quests=[goal], bag=JUNK))


def near_a_weak_rival(text, as_card):
    ann = with_text("movement", text, as_card, at="town", quests=[CHARGE])
    return Scene(ann, hero("road", wounds=3, valor=7, hand=[BLANK], wear=[item("axe", "weapon", attack=3)], bag=JUNK))


def at_a_lair(text, as_card):
    """Ann cannot move, and cannot hit the enemy that would raise her level without a bonus."""
    boss = {"attack": 0, "defense": 8, "damage": 1, "reward": "level green, valor 3"}
    return Scene(with_text("movement", text, as_card, at="lair", bag=JUNK), boss=boss, die=((0, 3),))


def in_a_duel(when, dice, bob_health=1, **fields):
    """Return a function that stages a duel in which the first blow decides, and Ann has a quest to win it."""

    def stage(text, as_card):
        ann = with_text(when, text, as_card, health=1, quests=[CHARGE], bag=JUNK, back_attack=9, **fields)
        scene = Scene(ann, hero(health=bob_health, valor=7, hand=[BLANK], bag=[item("gem")]))
        scene.dice = [*dice, *[6] * 4]
        scene.do("pass", "attack bob")
        scene.dice = None if when == "after" else scene.dice
        return scene

    return stage


def short_of_energy(when):
    def stage(text, as_card):
        dear = [ability("dear", when, "valor 3", cost=5)]
        if when == "movement":
            return Scene(with_text(when, text, as_card, at="town", hand=dear))
        return in_a_duel(when, (1, 1), hand=dear)(text, as_card)

    return stage


def facing_a_dear_card(text, as_card):
    ann = hero("town", hand=[ability("windfall", effects="valor 3", cost=3)])
    return Scene(ann, with_text("response", text, as_card)).do("play windfall")


def under_a_curse(text, as_card):
    curse = ability("subject", effects="target attach", powers=f"turn: wound 1; movement: {text}")
    return Scene(hero("town", hand=[curse]), hero("keep")).do("play subject").end_turn()


def with_a_buried_treasure(text, as_card):
    chest = event("subject", "global", f"movement: {text}", item={"name": "sword", "slot": "weapon", "attack": 5})
    return Scene(hero(), deck=[chest, enemy()]).fight(1, 1).next_round()


def with_a_blessing(text, as_card):
    blessing = ability("subject", effects=text, powers="always: attack +3")
    return Scene(hero("town", hand=[*[BLANK] * 6, blessing]))


BOTH_MISS, BOTH_HIT, ONLY_BOB_HITS = (1, 1), (6, 6), (1, 6)
POSITIONS = {
    "attack +3": [in_a_duel("before", BOTH_MISS), in_a_duel("after", BOTH_MISS)],
    "attack +6": [at_a_lair],
    "all attack +3": [in_a_duel("after", BOTH_MISS, defense=9)],
    "defense +9": [in_a_duel("before", BOTH_HIT), in_a_duel("after", BOTH_HIT)],
    "damage +3": [in_a_duel("after", (6, 1), bob_health=4)],
    "ranged": [in_a_duel("after", BOTH_HIT)],
    **{f"{who} defense -3": [in_a_duel("after", BOTH_MISS)] for who in ("foe", "target", "nearby", "others")},
    **{f"{who} attack -9": [in_a_duel("after", BOTH_HIT)] for who in ("foe", "target")},
    "foe damage -1": [in_a_duel("after", BOTH_HIT)],
    "move +2": [far_from_a_goal],
    "energy +2": [short_of_energy("movement"), short_of_energy("before"), short_of_energy("after")],
    "reroll": [in_a_duel("after", BOTH_MISS)],
    **{f"{who} reroll": [in_a_duel("after", BOTH_HIT)] for who in ("foe", "target")},
    "negate": [in_a_duel("after", ONLY_BOB_HITS)],
    "foe wound 1": [in_a_duel("before", BOTH_MISS)],
    **{f"{who} wound 1": [near_a_weak_rival] for who in ("target", "nearby", "others")},
    **{text: [at_rest] for text in ("heal 3", "draw 3", "item", "valor 1", "level green", "trophy crown")},
    "offer 1, valor 1": [at_rest],
    "offer 1, move +2": [far_from_a_goal],
    "offer 1, attack +3": [in_a_duel("after", BOTH_MISS)],
    "quest": [with_no_quest],
    "teleport": [far_from_a_goal],
    "shift": [at_rest, in_a_duel("after", BOTH_MISS)],
    "counter": [facing_a_dear_card],
    "attach": [with_a_blessing],
    "spend": [under_a_curse],
    "flip": [with_a_buried_treasure],
}
SMALL_GAINS = {
    # These plainly help when they are free, and are not plainly worth a card.
    **{f"target {text}": [near_a_weak_rival] for text in ("discard 1", "lose 1", "spill 1")},
    **{f"foe {text}": [in_a_duel("before", BOTH_MISS)] for text in ("discard 1", "lose 1", "spill 1")},
    "target move -2": [facing_a_dear_card],
    "discover": [at_rest],
}


def test_every_word_has_a_position():
    written = [effect for text in POSITIONS | SMALL_GAINS for effect in effects(text)]
    assert {effect.verb for effect in written} == set(Verb) - NEVER_A_CHOICE
    assert {effect.who for effect in written} == set(Who)


def is_used(scene, verb):
    """Let the heuristic play until the effect happens, or the turn moves on to its next question."""
    policy, turn, earlier = find_policy("heuristic", GAME), scene.state.turn, len(scene.events(Event.EFFECT))
    context = scene.context_for(policy)
    while scene.state.turn == turn and not scene.is_over:
        scene.step(scene.moves[scene.ask(policy, context, compiled=False)])
        if any(scene.numbering.effects[row][0].verb is verb for _, row, _ in scene.events(Event.EFFECT)[earlier:]):
            return True
    return False


@pytest.mark.parametrize("text", POSITIONS | SMALL_GAINS)
def test_the_heuristic_uses_it(text):
    for stage in (POSITIONS | SMALL_GAINS)[text]:
        for as_card in (False, True) if text in POSITIONS else (False,):
            assert is_used(stage(text, as_card), effects(text)[-1].verb), (stage, as_card)


def test_the_heuristic_aims_a_combat_effect_at_its_foe():
    ann = with_text("after", "target defense -3", False, quests=[CHARGE])
    scene = Scene(ann, hero(health=1), hero("keep", valor=7)).duel(1, 1).do("use ann")
    policy = find_policy("heuristic", GAME)
    assert scene.moves[scene.ask(policy, scene.context_for(policy), compiled=False)] == "target bob"
