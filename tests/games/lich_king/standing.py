"""Says what each standing effect should do to a roll, a turn or the list of actions, and holds the engine to that."""

import copy
import re
from collections import Counter
from types import SimpleNamespace

from lichsim.games.lich_king.engine import health, state_machine
from lichsim.games.lich_king.engine.codes import Harm, Step
from tests.games.lich_king.reference import (
    FACES,
    HEROES,
    QUEST_DAMAGE,
    QUESTS,
    SPACES,
    Event,
    UnpredictableError,
    applies,
    icon_of,
    neighbours,
    rolls_of,
    within,
)
from tests.games.lich_king.reference_effects import amount_of

_QUEST_SPACES = (QUESTS["siege"], QUESTS["vigil"])


def _bonus(trial, ability, event=None):
    """Return the amount of each effect that applies to a hero on a space, or else to the current hero."""
    bonus, event = Counter(), event or trial.event()
    for effect in ability["effects"]:
        # Contributing from afar concerns other heroes' rolls, whatever the ability's `who` says.
        concerned = ability | {"who": "others"} if effect["do"] == "contribute_from_afar" else ability
        kinds = effect.get("during", ability.get("during"))
        if effect["do"] in ("forbid_cards", "forbid_helping", "add_card_value"):
            kinds = effect.get("icon")
        is_of_its_kind = not kinds or event.kind in kinds
        if is_of_its_kind and applies(
            concerned | {"who": "all"} if trial.source == "quests" else concerned, trial, event
        ):
            at = SimpleNamespace(effect=effect, world=trial.world, user=event.hero, origin=event.space, counts=event)
            bonus[effect["do"]] += amount_of(at)
    return bonus


def _own_bonus(trial, ability, hero, kind=""):
    return _bonus(trial, ability, Event(hero, trial.world.position[hero], kind=kind))


def _finish_action(engine):
    """Run to the next action. The player rerolls, converts and contributes whenever that is possible."""
    state_machine.run_to_decision(engine.state, engine.rules, engine.chance)
    while engine.step != Step.ACTIONS:
        options = engine.options()
        eager = [name for name in options if name.startswith(("reroll 0", "reroll_all", "convert_block", "contribute"))]
        engine.apply(engine.legal[options.index(eager[0]) if eager else 0])


def _cards_contributed(trial, ability, bonus):
    hero, world = trial.turn.current, trial.world
    helpers = {other for other in HEROES if world.position[other] == world.position[hero]}
    if bonus["contribute_from_afar"]:
        helpers |= set(HEROES) if trial.source == "quests" else {"ann"}
    binds_all = trial.source == "quests" and ability.get("who") != "self"
    held = {other: len(world.held(other, ["travel"])) for other in helpers}
    uses_discards = any(own["do"] == "contribute_top_card" and own.get("deck") != "hero" for own in ability["effects"])
    if bonus["contribute_top_card"] and not bonus["discard_contributions"]:
        held[hero] += uses_discards and [icon_of(card) for card in world.discards[-1:]] == ["travel"]
    return {
        other: max(0, min(held[other], 1 + bonus["add_quest_cards"] * (binds_all or other == hero)))
        for other in helpers
    }


def _dice_shown(bonus, faces):
    dice, faces = max(0, min(2 + bonus["add_dice"], 6)), iter(faces)
    shown = [next(faces) for _ in range(dice)]
    for _ in range(bonus["reroll"] if dice else 0):
        shown[0] = next(faces)
    for _ in range(bonus["reroll_all"]):
        shown = [next(faces) for _ in range(dice)]
    return sum(FACES[face][0] for face in shown), sum(FACES[face][1] for face in shown)


def _outcome_of_roll(trial, ability, activity, faces):
    """Return the heroes' health after a roll, and what became of the enemies or the quest."""
    world, hero = copy.deepcopy(trial.world), trial.turn.current
    space = world.position[hero]
    rolled, rolled_blocks = _dice_shown(_own_bonus(trial, ability, hero, activity), faces)
    bonus = _bonus(trial, ability, Event(hero, space, rolled, rolled_blocks, kind=activity))
    rolled_blocks = max(0, rolled_blocks - bonus["cancel_blocks"])
    successes = max(0, max(0, rolled - bonus["cancel_successes"]) + bonus["add_successes"])
    blocks = max(0, rolled_blocks + bonus["add_blocks"])
    if bonus["add_damage"] > 20:
        raise UnpredictableError
    if activity == "rest":
        world.heal(hero, successes + bonus["add_healing"] + (space in world.strongholds) + (space in _QUEST_SPACES))
        return world.health, None
    if activity == "fight":
        converted = min(rolled_blocks, blocks, bonus["blocks_as_successes"])
        world.fight(hero, space, successes + converted, blocks - converted - bonus["add_damage"])
        return world.health, (world.ghouls[space], world.abominations[space])
    cards, quest = _cards_contributed(trial, ability, bonus), world.quest_on(space)
    world.hurt(hero, QUEST_DAMAGE + bonus["add_damage"] - blocks)
    world.advance(quest, bonus["add_progress"])
    world.advance(quest, successes + sum(cards.values()))
    hands = {
        other: world.hands[other].total() - cards.get(other, 0) * bool(bonus["discard_contributions"])
        for other in HEROES
    }
    return world.health, (world.progress, hands)


def _try_roll(trial, ability):
    world, engine, hero = trial.world, trial.engine, trial.turn.current
    activity = trial.random.choice(rolls_of(ability))
    if activity == "quest":
        world.position[hero] = trial.random.choice(_QUEST_SPACES)
        world.hands = {other: Counter({"travel-2": trial.random.choice([0, 4, 4])}) for other in HEROES}
    space = world.position[hero]
    if activity == "fight":
        world.ghouls[space] = max(1, world.ghouls[space])
    # On a quest's space a hero can rest only with a Heal card.
    needs_card = activity == "rest" and space in _QUEST_SPACES
    world.hands[hero]["heal"] = int(needs_card)
    trial.begin()
    if needs_card:
        world.discard(hero, "heal")
    faces, bonus = [trial.random.randrange(len(FACES)) for _ in range(12)], _own_bonus(trial, ability, hero, activity)
    if (1 + bonus["reroll_all"]) * max(0, 2 + bonus["add_dice"]) + bonus["reroll"] > len(faces):
        raise UnpredictableError
    expected = _outcome_of_roll(trial, ability, activity, faces)
    if trial.is_real:
        engine.load(faces)
        engine.take(f"play heal {hero}" if needs_card else activity)
        _finish_action(engine)
        after = engine.world()
        hands = {other: after.hands[other].total() for other in HEROES}
        assert (
            after.health,
            {"rest": None, "fight": engine.on(space), "quest": (after.progress, hands)}[activity],
        ) == expected
        is_afar = (
            _cards_contributed(trial, ability, bonus).keys() != _cards_contributed(trial, ability, Counter()).keys()
        )
        with_symbols = _bonus(trial, ability, Event(hero, space, 9, 9, kind=activity))
        assert engine.uses == (
            any(with_symbols[does] for does in with_symbols.keys() - {"contribute_from_afar"}) or is_afar
        )
    return expected != _outcome_of_roll(trial, ability | {"effects": []}, activity, faces)


def _try_turn(trial, ability):
    """Have the hero start a turn with a full hand and pass. Return whether the ability made a difference."""
    engine, hero = trial.engine, trial.turn.current
    if "card" in repr(
        [ability.get("only_if"), ability.get("unless"), [own.get("per") for own in ability["effects"]]]
    ) or (
        "own_actions" in repr(ability) or any("per" in own for own in ability["effects"] if own["do"] != "add_actions")
    ):
        # What these count changes as the turn goes on.
        raise UnpredictableError
    trial.world.hands[hero] = Counter({"travel-2": 7})
    trial.world.abominations = Counter(
        dict.fromkeys(trial.world.abominations, 0) | {trial.world.position[hero]: "abomination" in repr(ability)}
    )
    trial.world.ghouls = Counter({space: min(count, 2) for space, count in trial.world.ghouls.items()})
    trial.world.scourge_discards = {trial.world.position[hero]}
    trial.begin()

    def outcome(bonus):
        may_rest = trial.world.position[hero] not in _QUEST_SPACES and not bonus["forbid_rest"]
        actions, cards = max(0, 4 + bonus["add_actions"]), max(0, 2 + bonus["add_scourge_cards"])
        draws = max(1, min(2 + bonus["add_hero_draws"], 8))
        # The spawning step can change a limit that depends on enemies, after the hand is counted here.
        if cards >= len(SPACES) or ("add_hand_limit" in repr(ability) and re.search("enem|ghoul", repr(ability))):
            raise UnpredictableError
        return actions, may_rest and actions > 0, min(7 + draws, 7 + bonus["add_hand_limit"]), draws, cards

    expected = outcome(_bonus(trial, ability))
    if trial.is_real:
        engine.state.stack[0].step = Step.BEGIN_TURN
        engine.run_step()
        engine.run_until(lambda: engine.step == Step.ACTIONS and engine.is_deciding)  # A lower hand limit comes first.
        actions, may_rest = engine.state.actions_left, "rest" in engine.options()
        engine.state.actions_left = 0
        cards, after = engine.rest_of_turn()[1], engine.world()
        assert (actions, may_rest, after.hands[hero].total(), 40 - after.hero_cards[1], cards) == expected
    return expected != outcome(Counter())


def _try_actions(trial, ability):
    """Compare the actions on offer with those that no ban covers."""
    world, hero = trial.world, trial.turn.current
    here = world.position[hero]
    trial.begin()

    def is_banned(does, space, icon=""):
        return _bonus(trial, ability, Event(hero, space, kind=icon))[f"forbid_{does}"] > 0

    bans = {f"move {space}": is_banned("move", here) or is_banned("entry", space) for space in neighbours(here)}
    for space in world.strongholds - {here}:
        bans[f"flight_path {space}"] = is_banned("flight", here) or is_banned("entry", space)
    bans |= {"fight": is_banned("fight", here)} if world.enemies(here) else {}
    bans |= {"quest": is_banned("quest", here)} if here in _QUEST_SPACES else {}
    for card in world.held(hero, ["travel", "heal"]):
        for other in (other for other in HEROES if world.position[other] == here):
            is_help = other != hero and is_banned("helping", here, icon_of(card))
            bans[f"play {card} {other}"] = is_banned("cards", here, icon_of(card)) or is_help
    if trial.is_real:
        assert set(trial.engine.options()) - {"pass", "rest"} == {name for name, banned in bans.items() if not banned}
    return any(bans.values())


def _try_card(trial, ability):
    """Have the current hero play a Travel 2, and compare the spaces in reach."""
    hero = trial.turn.current
    here = trial.world.position[hero]
    trial.world.hands[hero]["travel-2"] += 1
    trial.begin()
    value = max(0, min(2 + _own_bonus(trial, ability, hero, "travel")["add_card_value"], 12))
    if trial.is_real:
        trial.engine.take(f"play travel-2 {hero}")
        state_machine.run_to_decision(trial.engine.state, trial.engine.rules, trial.engine.chance)
        assert trial.engine.choices() == within(value, {here}) - {here}
    return within(value, {here}) != within(2, {here})


def _try_health(trial, ability):
    """Deal a hero 4 damage, and then heal them by 1."""
    hero, engine = trial.random.choice(HEROES), trial.engine
    trial.begin()
    before = trial.world.health[hero]
    trial.world.hurt(hero, 4 - _own_bonus(trial, ability, hero)["ignore_damage"])
    trial.world.heal(hero, int(not _own_bonus(trial, ability, hero)["forbid_healing"]))
    if trial.is_real:
        health.hurt(engine.state, engine.rules, engine.chance, 1 << HEROES.index(hero), 4, Harm.EFFECT)
        _finish_action(engine)
        health.heal(engine.state, engine.rules, engine.chance, HEROES.index(hero), 1)
        assert engine.health(hero) == trial.world.health[hero]
    return trial.world.health[hero] != before - 3


def _try_contributors(trial, ability):
    """Take a quest action that rolls only blocks, and count the cards that advance it."""
    world, engine, hero = trial.world, trial.engine, trial.turn.current
    space = trial.random.choice(_QUEST_SPACES)
    world.position |= dict.fromkeys({hero, trial.random.choice(HEROES)}, space)
    trial.begin()
    bonuses = {other: _own_bonus(trial, ability, other) for other in HEROES if world.position[other] == space}
    cards = sum(
        bool(world.held(other, [] if bonus["match_any_icon"] else ["travel"])) and not bonus["forbid_contributing"]
        for other, bonus in bonuses.items()
    )
    if trial.is_real:
        engine.load([4, 4])
        engine.take("quest")
        _finish_action(engine)
        assert engine.progress(world.quest_on(space)) == world.progress[world.quest_on(space)] + cards
    return cards != world.contributed(space)


def _try_silence(trial, ability):
    """See whether a plain ability of the current hero's would apply."""
    hero = trial.turn.current
    trial.begin()
    is_silenced = _own_bonus(trial, ability, hero)["forbid_abilities"] > 0
    if trial.is_real:
        assert trial.engine.can_use_a_hero_ability(hero) != is_silenced
    return is_silenced


def _try_threat(trial, ability):
    """Activate one abomination, and compare where it may go."""
    world, engine, start = trial.world, trial.engine, trial.random.choice(SPACES)
    world.abominations = Counter([start])
    trial.turn.is_acting = False
    trial.begin()

    def moves(threats):
        prey = {world.position[hero] for hero in HEROES if threats[hero] == max(threats.values())}
        steps = next(steps for steps in range(9) if start in within(steps, prey))
        return neighbours(start) & within(steps - 1, prey) if steps else {start}

    expected = moves({hero: _own_bonus(trial, ability, hero)["add_threat"] for hero in HEROES})
    if trial.is_real:
        engine.state.acting, engine.state.stack[0].step = False, Step.ABOMINATION_STEP
        engine.run_step()
        assert engine.choices() == expected
    return expected != moves(dict.fromkeys(HEROES, 0))


STANDING_TRIALS = {
    **dict.fromkeys(("add_successes", "cancel_successes", "add_blocks", "cancel_blocks", "add_damage"), _try_roll),
    **dict.fromkeys(("reroll", "reroll_all", "add_dice", "blocks_as_successes", "add_healing"), _try_roll),
    **dict.fromkeys(("add_progress", "add_quest_cards", "contribute_from_afar", "contribute_top_card"), _try_roll),
    "discard_contributions": _try_roll,
    **dict.fromkeys(("forbid_rest", "add_hand_limit", "add_actions", "add_hero_draws", "add_scourge_cards"), _try_turn),
    **{f"forbid_{what}": _try_actions for what in ("move", "flight", "entry", "fight", "quest", "cards", "helping")},
    **dict.fromkeys(("ignore_damage", "forbid_healing"), _try_health),
    **dict.fromkeys(("match_any_icon", "forbid_contributing"), _try_contributors),
    **{"add_card_value": _try_card, "forbid_abilities": _try_silence, "add_threat": _try_threat},
}
"""The function that checks each standing effect."""


def try_standing(trial, ability):
    """Hold the engine to the reference for one roll or turn. Return whether the ability made a difference."""
    return STANDING_TRIALS[ability["effects"][0]["do"]](trial, ability)
