"""Says what each standing effect should do to a roll or a turn, and holds the engine to that."""

import copy
from collections import Counter

from lichsim.games.lich_king.engine import state_machine
from lichsim.games.lich_king.engine.codes import Step
from tests.games.lich_king.reference import FACES, HEROES, QUESTS, applies
from tests.games.lich_king.staging import QUEST_DAMAGE

_QUEST_SPACES = (QUESTS["siege"], QUESTS["vigil"])


def _bonus(trial, ability):
    """Return the amount of each effect that applies to the current hero."""
    bonus = Counter()
    for effect in ability["effects"]:
        # Contributing from afar concerns other heroes' rolls, whatever the ability's `who` says.
        concerned = ability | {"who": "others"} if effect["do"] == "contribute_from_afar" else ability
        if applies(
            concerned | {"who": "all"} if trial.source == "quests" else concerned,
            trial.source,
            trial.world,
            trial.event(),
        ):
            bonus[effect["do"]] += effect.get("amount", 1)
    return bonus


def _cards_contributed(trial, ability, bonus):
    hero, position = trial.turn.current, trial.world.position
    helpers = {other for other in HEROES if position[other] == position[hero]}
    if bonus["contribute_from_afar"]:
        helpers |= set(HEROES) if trial.source == "quests" else {"ann"}
    binds_all = trial.source == "quests" and ability.get("who") != "self"
    return {other: max(0, min(4, 1 + bonus["add_quest_cards"] * (binds_all or other == hero))) for other in helpers}


def _outcome_of_roll(trial, ability, activity, bonus, faces):
    """Return the world after a roll, and the quest's advance. The player rerolls, converts and contributes all."""
    world, hero = copy.deepcopy(trial.world), trial.turn.current
    space, shown = world.position[hero], [FACES[faces[0]], FACES[faces[1]]]
    if bonus["reroll"]:
        shown[0] = FACES[faces[1 + bonus["reroll"]]]
    rolled_blocks = max(0, shown[0][1] + shown[1][1] - bonus["cancel_blocks"])
    successes = max(0, max(0, shown[0][0] + shown[1][0] - bonus["cancel_successes"]) + bonus["add_successes"])
    blocks = max(0, rolled_blocks + bonus["add_blocks"])
    if activity == "rest":
        world.heal(hero, successes + bonus["add_healing"] + (space in world.strongholds) + (space in _QUEST_SPACES))
        return world.health, None
    if activity == "fight":
        converted = min(rolled_blocks, blocks, bonus["blocks_as_successes"])
        world.fight(hero, space, successes + converted, blocks - converted - bonus["add_damage"])
        return world.health, (world.ghouls[space], world.abominations[space])
    cards = _cards_contributed(trial, ability, bonus)
    world.hurt(hero, QUEST_DAMAGE + bonus["add_damage"] - blocks)
    hands = {other: 4 - cards.get(other, 0) * bool(bonus["discard_contributions"]) for other in HEROES}
    return world.health, (successes + sum(cards.values()), hands)


def _try_roll(trial, ability):
    world, engine, hero = trial.world, trial.engine, trial.turn.current
    activity = trial.random.choice(ability["during"])
    if activity == "quest":
        world.position[hero] = trial.random.choice(_QUEST_SPACES)
        world.hands = {other: Counter({"travel-2": 4}) for other in HEROES}
    space = world.position[hero]
    if activity == "fight":
        world.ghouls[space] = max(1, world.ghouls[space])
    # On a quest's space a hero can rest only with a Heal card.
    needs_card = activity == "rest" and space in _QUEST_SPACES
    world.hands[hero]["heal"] = int(needs_card)
    trial.begin()
    faces, bonus = [trial.random.randrange(len(FACES)) for _ in range(12)], _bonus(trial, ability)
    expected = _outcome_of_roll(trial, ability, activity, bonus, faces)
    if trial.is_real:
        engine.load(faces)
        engine.take(f"play heal {hero}" if needs_card else activity)
        state_machine.run_to_decision(engine.state, engine.rules, engine.chance)
        while engine.step != Step.ACTIONS:
            options = engine.options()
            eager = [name for name in options if name.startswith(("reroll 0", "convert_block", "contribute"))]
            engine.apply(engine.legal[options.index(eager[0]) if eager else 0])
        found = {
            "rest": lambda: None,
            "fight": lambda: engine.on(space),
            "quest": lambda: (
                engine.progress("siege") + engine.progress("vigil"),
                {other: engine.world().hands[other].total() for other in HEROES},
            ),
        }
        assert (engine.world().health, found[activity]()) == expected
        is_afar = (
            _cards_contributed(trial, ability, bonus).keys() != _cards_contributed(trial, ability, Counter()).keys()
        )
        assert engine.uses == (bool(bonus.keys() - {"contribute_from_afar"}) or is_afar)
    return expected != _outcome_of_roll(trial, ability, activity, Counter(), faces)


def _try_turn(trial, ability):
    """Have the hero start a turn with a full hand and pass. Return whether the ability made a difference."""
    engine, hero = trial.engine, trial.turn.current
    trial.world.hands[hero]["travel-2"] = 7
    trial.world.abominations.clear()
    trial.world.ghouls = Counter({space: min(count, 2) for space, count in trial.world.ghouls.items()})
    trial.world.scourge_discards.add(trial.world.position[hero])
    trial.begin()

    def outcome(bonus):
        may_rest = trial.world.position[hero] not in _QUEST_SPACES and not bonus["forbid_rest"]
        actions, cards = max(0, 4 + bonus["add_actions"]), max(0, 2 + bonus["add_scourge_cards"])
        return actions, may_rest and actions > 0, min(9, 7 + bonus["add_hand_limit"]), cards

    expected = outcome(_bonus(trial, ability))
    if trial.is_real:
        engine.state.stack[0].step = Step.BEGIN_TURN
        engine.run_step()
        actions, may_rest = engine.state.actions_left, "rest" in engine.options()
        engine.state.actions_left = 0
        cards = engine.rest_of_turn()[1]
        assert (actions, may_rest, engine.world().hands[hero].total(), cards) == expected
    return expected != outcome(Counter())


STANDING_TRIALS = {
    **dict.fromkeys(("add_successes", "cancel_successes", "add_blocks", "cancel_blocks", "add_damage"), _try_roll),
    **dict.fromkeys(("reroll", "blocks_as_successes", "add_healing", "add_quest_cards"), _try_roll),
    **dict.fromkeys(("contribute_from_afar", "discard_contributions"), _try_roll),
    **dict.fromkeys(("forbid_rest", "add_hand_limit", "add_actions", "add_scourge_cards"), _try_turn),
}
"""The function that checks each standing effect."""


def try_standing(trial, ability):
    """Hold the engine to the reference for one roll or turn. Return whether the ability made a difference."""
    return STANDING_TRIALS[ability["effects"][0]["do"]](trial, ability)
