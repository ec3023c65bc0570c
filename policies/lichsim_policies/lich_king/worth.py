"""What health, cards and enemies are worth."""

import numpy as np

from lichsim.core.board import UNREACHABLE
from lichsim.core.decks import pile_size
from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.primitives import count_bits, has, lowest_bit
from lichsim.games.lich_king.codes import ALL, ICONS, Icon, Op, Source, Special, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.plan import Plan
from lichsim_policies.lich_king.weights import Weights

LOSING_THE_GAME = 5000
FEW_GHOULS_LEFT = 8
SOON = 4
_HARMONIC_PERCENT = np.cumsum([0, *(100 // health for health in range(1, ALL + 1))])


@jit
def health_worth(weights: Weights, health: int) -> int:
    return weights.health * health + weights.low_health * int(_HARMONIC_PERCENT[health]) // 100


@jit
def healing_worth(state: State, rules: Rules, weights: Weights, hero: int, amount: int) -> int:
    health = state.health[hero]
    return health_worth(weights, min(health + amount, rules.max_health[hero])) - health_worth(weights, health)


@jit
def defeat_cost(state: State, rules: Rules, weights: Weights) -> int:
    return (
        LOSING_THE_GAME if state.despair + rules.defeat_despair >= rules.despair_limit else weights.defeat + 0
    )


@jit
def damage_cost(state: State, rules: Rules, weights: Weights, hero: int, damage: int, defence: int) -> int:
    """`defence` is what Defend cards could stop. It counts only against a blow that would defeat."""
    health = state.health[hero]
    cost = health_worth(weights, health) - health_worth(weights, max(min(1, health), health - max(0, damage)))
    if damage < health:
        return cost
    return cost + (
        weights.defend_card + 0 if damage - defence < health else defeat_cost(state, rules, weights)
    )


@jit_out_of_line
def card_points(state: State, rules: Rules, hero: int, icon: int) -> int:
    """The total value of the cards with this icon that could be played for `hero`."""
    points = 0
    for other in range(rules.hero_count):
        if rules.solo or state.position[other] == state.position[hero]:
            cards = state.types_held[other] & rules.cards_with_icon[icon]
            while cards:
                points += state.cards[other, lowest_bit(cards)] * rules.card_value[lowest_bit(cards)]
                cards &= cards - 1
    return points


@jit_out_of_line
def card_worth(
    state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, card: int, held: int
) -> int:
    """What keeping a card is worth. `held` is 1 if it is in the hero's hand already."""
    hand, icon, value = rules.hand_of[hero], rules.card_icon[card], rules.card_value[card]
    if icon == Icon.FIGHT:
        worth = weights.fight_card_point * value
    elif icon == Icon.TRAVEL:
        worth = weights.travel_card + weights.travel_card_point * value
    else:
        worth = weights.defend_card + 0 if icon == Icon.DEFEND else weights.heal_card + 0
    if state.hand_size[hand] + rules.hero_draws > rules.hand_limit:
        worth = worth * weights.full_hand_percent // 100
    if state.icons[hand, icon] == held:
        worth += weights.last_of_its_icon + weights.icon_needed_soon * has(plan.needed_icons, icon)
    return worth


@jit
def _exposure_percent(state: State, weights: Weights, plan: Plan, space: int) -> int:
    """How soon the space is likely to get another ghoul."""
    exposure = weights.exposure_to_quest_percent * has(plan.spawning_quests, space)
    if has(state.scourge_discards, space):
        return exposure + plan.exposure_discarded
    if has(plan.top_layer, space):
        return exposure + plan.exposure_on_top
    if has(plan.buried, space):
        return exposure + weights.exposure_buried_percent
    return exposure + weights.exposure_in_deck_percent * (not has(state.scourge_removed, space))


@jit
def _crowding(rules: Rules, weights: Weights, ghouls: int) -> int:
    room = rules.ghouls_per_space - ghouls
    return weights.full_space + 0 if room <= 0 else weights.nearly_full_space * (room == 1)


@jit_out_of_line
def removal_worth(state: State, rules: Rules, weights: Weights, plan: Plan, space: int, ghouls: int) -> int:
    """What removing up to `ghouls` from a space is worth. A negative number gives the cost of adding them."""
    present = state.ghouls[space]
    ghouls = min(ghouls, present)
    relief = _crowding(rules, weights, present) - _crowding(rules, weights, present - ghouls)
    exposure = _exposure_percent(state, weights, plan, space)
    return (relief * exposure // 100 + plan.ghoul_worth * ghouls) * plan.danger_percent // 100


@jit
def _spawning_quests(state: State, rules: Rules) -> int:
    spaces = 0
    for index in range(
        rules.first_listener[Trigger.AFTER_QUEST], rules.first_listener[Trigger.AFTER_QUEST + 1]
    ):
        ability = rules.abilities[rules.listeners[index]]
        is_active = ability.source == Source.QUEST and has(state.active_quests, ability.bearer)
        if is_active and rules.effects[ability.first_effect].op in (Op.SPAWN, Op.ROLL):
            spaces |= 1 << rules.quests[ability.bearer].space
    return spaces


@jit
def _rise_percent(state: State, rules: Rules) -> int:
    """Roughly the chance that the next hero draw holds The Scourge Rises."""
    deck = state.hero_deck
    if deck.cards_left == 0 or deck.specials[deck.top_pile, Special.SCOURGE_RISES] == 0:
        return 0
    return min(100, 100 * rules.hero_draws // pile_size(deck, deck.top_pile))


@jit
def _needed_icons(state: State, rules: Rules) -> int:
    nearest, icons = UNREACHABLE, 0
    for region in range(rules.region_count + 1):
        if state.quest[region] >= 0:
            quest = rules.quests[state.quest[region]]
            distance = rules.distance[state.citadel_open, state.position[state.current], quest.space]
            if distance < nearest:
                nearest, icons = distance + 0, 0
                for icon in range(ICONS):
                    icons |= int(quest.icons[icon] >> state.progress[region] & (1 << SOON) - 1 != 0) << icon
    return icons


@jit_out_of_line
def size_up(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Fill in what the other functions of this file need."""
    deck = state.scourge_deck
    plan.top_layer = deck.layers[deck.layer_count - 1] if deck.layer_count > 1 else 0
    plan.buried = 0
    for layer in range(1, deck.layer_count - 1):
        plan.buried |= deck.layers[layer]
    drawn_soon = min(100, 200 * rules.scourge_rates[state.rises] // max(1, count_bits(plan.top_layer)))
    plan.exposure_on_top = (
        weights.exposure_buried_percent + weights.exposure_on_top_percent * drawn_soon // 100
    )
    before_rise = weights.exposure_before_rise_percent * _rise_percent(state, rules) // 100
    plan.exposure_discarded = weights.exposure_discarded_percent + before_rise
    plan.spawning_quests = _spawning_quests(state, rules)
    plan.needed_icons = _needed_icons(state, rules)
    out_of_abominations = state.abomination_supply == 0
    danger = 100 + weights.danger_per_despair_percent * state.despair
    danger += weights.danger_without_abominations_percent * out_of_abominations
    calm = min(90, weights.calm_at_citadel_percent) * state.citadel_open
    plan.danger_percent = danger * (100 - calm) // 100
    plan.ghoul_worth = (
        weights.ghoul + weights.scarce_ghoul * max(0, FEW_GHOULS_LEFT - state.ghoul_supply) // 4
    )
    scarcity = weights.scarce_abomination // (1 + state.abomination_supply)
    plan.abomination_worth = (weights.abomination + scarcity) * (100 - calm) // 100
