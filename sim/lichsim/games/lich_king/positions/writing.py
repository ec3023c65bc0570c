"""Turns a state into the keys of a position file."""

import contextlib
from collections.abc import Iterator
from typing import Any

from lichsim.api.positions import upper_layers, without_defaults
from lichsim.api.scenarios import Scenario
from lichsim.content.validation import validate
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE, Ints
from lichsim.errors import InputError
from lichsim.games.lich_king.build import build_rules
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.engine.codes import Deck, Special
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.positions.keys import Components, Position
from lichsim.games.lich_king.positions.reading import read


def write(content: Content, scenario: Scenario, state: State) -> dict[str, Any]:
    """Return the keys that describe a state. The hero deck's piles are listed only if they cannot be inferred."""
    rules = build_rules(content, scenario)
    names = Components(content, scenario, rules)
    order = [state.current]
    while len(order) < rules.hero_count:
        order.append(state.next_hero[order[-1]])
    slots = range(rules.region_count + 1)
    keys = {
        "difficulty": scenario.axes["difficulty"],
        **({"players": 1} if rules.solo else {}),
        "turn": state.turn,
        "actions_left": state.actions_left,
        "despair": state.despair,
        "scourge_rises": state.rises,
        "lich_king": [*content.regions, names.spaces.name(rules.citadel)][state.lich_king],
        "strongholds": names.spaces.names(state.strongholds),
        "scourge_discards": names.spaces.names(state.scourge_discards),
        "scourge_on_top": upper_layers(state.scourge_deck, names.spaces),
        "hero_discards": [names.cards.name(state.discards[place]) for place in reversed(range(state.discard_count))],
        **without_defaults(_rare_keys(state, names)),
        "heroes": [_hero(state, names, hero) for hero in order],
        "quests": {names.quests.name(state.quest[at]): state.progress[at] for at in slots if state.quest[at] != NONE},
        "ghouls": _figures(state.ghouls, names),
        "abominations": _figures(state.abominations, names),
        **without_defaults({"lasting": list(_lasting(state, names))}),
    }
    with contextlib.suppress(InputError):
        if _piles(read(content, validate(Position, keys))[1], names) == _piles(state, names):
            return keys
    return keys | {"hero_piles": _piles(state, names)}


def _figures(counts: Ints, names: Components) -> dict[str, int]:
    return {names.spaces.name(space): counts[space] for space in range(names.rules.space_count) if counts[space]}


def _hero(state: State, names: Components, hero: int) -> dict[str, Any]:
    rules = names.rules
    # The shared hand of solo play is listed with the hero whose turn it is.
    has_cards = hero == state.current or not rules.solo
    hand = rules.hand_of[hero]
    cards = [card for card in range(rules.card_types * has_cards) for _ in range(state.cards[hand, card])]
    cards += [
        rules.card_types + reward
        for reward in range(len(names.rewards.keys))
        if state.reward_holder[reward] == hero and not has(rules.reward_cards & ~state.rewards_in_hand, reward)
    ]
    return {
        "name": names.heroes.name(hero),
        "space": names.spaces.name(state.position[hero]),
        "health": state.health[hero],
        "hand": list(map(names.held.name, cards)),
        **without_defaults({"saved_actions": state.saved_actions[hero]}),
    }


def _rare_keys(state: State, names: Components) -> dict[str, Any]:
    """Return the keys that most positions leave empty."""
    rules, hero_seen, scourge_seen = names.rules, state.seen[Deck.HERO], state.seen[Deck.SCOURGE]
    taken = sum((state.reward_holder[reward] != NONE) << reward for reward in range(len(names.rewards.keys)))
    hero_cards = [names.name_of(hero_seen.cards[place]) for place in range(hero_seen.count)]
    scourge_cards = [scourge_seen.cards[place] for place in range(scourge_seen.count)]
    is_pool_narrowed = rules.reward_pool.bit_count() < len(names.rewards.keys)
    return {
        "used": [
            names.abilities.name(place)
            for place, number in enumerate(names.ability_numbers)
            for _ in range((rules.abilities[number].limit_bits & state.spent).bit_count())
        ],
        "skipped": ["spawning"] * state.skip_spawning + ["abominations"] * state.skip_abominations,
        "rewards": names.rewards.names(rules.reward_pool * is_pool_narrowed),
        "rewards_played": names.rewards.names(taken & rules.reward_cards & ~state.rewards_in_hand),
        "rewards_recovered": names.rewards.names(state.rewards_recovered),
        "scourge_removed": names.spaces.names(state.scourge_removed),
        "scourge_seen_above": [names.spaces.name(card) for card in scourge_cards if not has(state.scourge_sunk, card)],
        "scourge_seen_below": [names.spaces.name(card) for card in scourge_cards if has(state.scourge_sunk, card)],
        "hero_seen_on_top": hero_cards[: hero_seen.on_top],
        "hero_seen_at_bottom": hero_cards[hero_seen.on_top :],
    }


def _piles(state: State, names: Components) -> list[dict[str, Any]]:
    deck = state.hero_deck
    return [
        without_defaults(
            {
                "cards": deck.ordinary[pile],
                "scourge_rises": bool(deck.specials[pile, Special.SCOURGE_RISES]),
                "stronghold": bool(deck.specials[pile, Special.STRONGHOLD]),
            }
        )
        for pile in range(names.rules.piles)
    ]


def _lasting(state: State, names: Components) -> Iterator[dict[str, Any]]:
    """Yield each effect with a duration that is in force."""
    rules, heroes = names.rules, names.heroes
    for ability in range(len(names.ability_numbers) if state.lasting_slots else 0):
        for number, effect in enumerate(names.lasting_effects(ability), 1):
            which = {"ability": names.abilities.name(ability), **({"effect": number} if number > 1 else {})}
            if has(rules.ends_before_turn, effect.slot):
                for own in state.grants[: state.grant_count]:
                    if own.slot == effect.slot:
                        receivers = {"heroes": heroes.names(own.heroes), "amount": own.amount}
                        yield which | receivers | {"granted_by": heroes.name(own.owner)}
                continue
            for hero in range(rules.hero_count):
                if amount := state.lasting[effect.slot, hero]:
                    yield which | {"heroes": [heroes.name(hero)], "amount": amount}
