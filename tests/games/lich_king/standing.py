"""What each standing effect should do to a roll or a turn, and a trial that holds the engine to it."""

import copy
from collections import Counter

from lichsim.games.lich_king.engine import state_machine
from lichsim.games.lich_king.engine.codes import Step
from tests.games.lich_king.reference import FACES, HEROES, QUESTS, applies
from tests.games.lich_king.staging import QUEST_DAMAGE

_QUEST_SPACES = (QUESTS["siege"], QUESTS["vigil"])


def _bonus(table, ability):
    """Return the amount of each effect that applies to the current hero."""
    bonus = Counter()
    for effect in ability["effects"]:
        # Contributing from afar concerns other heroes' rolls, whatever the ability's `who` says.
        own = ability | {"who": "others"} if effect["do"] == "contribute_from_afar" else ability
        if applies(own | {"who": "all"} if table.source == "quests" else own, table.source, table.world, table.event()):
            bonus[effect["do"]] += effect.get("amount", 1)
    return bonus


def _cards_contributed(table, ability, bonus):
    hero, position = table.turn.current, table.world.position
    helpers = {other for other in HEROES if position[other] == position[hero]}
    if bonus["contribute_from_afar"]:
        helpers |= set(HEROES) if table.source == "quests" else {"ann"}
    binds_all = table.source == "quests" and ability.get("who") != "self"
    return {own: max(0, min(4, 1 + bonus["add_quest_cards"] * (binds_all or own == hero))) for own in helpers}


def _outcome_of_roll(table, ability, activity, bonus, faces):
    """Return the world after a roll, and the quest's advance. The player rerolls, converts and contributes all."""
    world, hero = copy.deepcopy(table.world), table.turn.current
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
    cards = _cards_contributed(table, ability, bonus)
    world.hurt(hero, QUEST_DAMAGE + bonus["add_damage"] - blocks)
    hands = {own: 4 - cards.get(own, 0) * bool(bonus["discard_contributions"]) for own in HEROES}
    return world.health, (successes + sum(cards.values()), hands)


def _try_roll(table, ability):
    world, engine, hero = table.world, table.engine, table.turn.current
    activity = table.random.choice(ability["during"])
    if activity == "quest":
        world.position[hero] = table.random.choice(_QUEST_SPACES)
        world.hands = {own: Counter({"travel-2": 4}) for own in HEROES}
    space = world.position[hero]
    if activity == "fight":
        world.ghouls[space] = max(1, world.ghouls[space])
    # On a quest's space a hero can rest only with a Heal card.
    needs_card = activity == "rest" and space in _QUEST_SPACES
    world.hands[hero]["heal"] = int(needs_card)
    table.begin()
    faces, bonus = [table.random.randrange(len(FACES)) for _ in range(12)], _bonus(table, ability)
    expected = _outcome_of_roll(table, ability, activity, bonus, faces)
    if table.is_real:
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
                {own: engine.world().hands[own].total() for own in HEROES},
            ),
        }
        assert (engine.world().health, found[activity]()) == expected
        is_afar = (
            _cards_contributed(table, ability, bonus).keys() != _cards_contributed(table, ability, Counter()).keys()
        )
        assert engine.uses == (bool(bonus.keys() - {"contribute_from_afar"}) or is_afar)
    return expected != _outcome_of_roll(table, ability, activity, Counter(), faces)


def _try_turn(table, ability):
    """The hero starts a turn with a full hand, and passes."""
    engine, hero = table.engine, table.turn.current
    table.world.hands[hero]["travel-2"] = 7
    table.world.abominations.clear()
    table.world.ghouls = Counter({space: min(count, 2) for space, count in table.world.ghouls.items()})
    table.world.scourge_discards.add(table.world.position[hero])
    table.begin()

    def outcome(bonus):
        may_rest = table.world.position[hero] not in _QUEST_SPACES and not bonus["forbid_rest"]
        actions, cards = max(0, 4 + bonus["add_actions"]), max(0, 2 + bonus["add_scourge_cards"])
        return actions, may_rest and actions > 0, min(9, 7 + bonus["add_hand_limit"]), cards

    expected = outcome(_bonus(table, ability))
    if table.is_real:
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
"""The trial whose expectation covers each standing effect."""


def try_standing(table, ability):
    """Hold the engine to the reference for one roll or turn. Return whether the ability made a difference."""
    return STANDING_TRIALS[ability["effects"][0]["do"]](table, ability)
