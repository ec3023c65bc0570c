"""Finds the worth of health, cards and enemies."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import pile_size
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.rng import derive
from lichsim.games.lich_king.engine.codes import Icon, Op, Source, Special, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.heuristic.plan import Plan
from lichsim_policies.lich_king.heuristic.weights import Weights

LOSING_THE_GAME = 5000
FEW_GHOULS_LEFT = 8


@jit
def healing_worth(state: State, rules: Rules, weights: Weights, hero: int, amount: int) -> int:
    """Return the worth of healing a hero by `amount`."""
    health = state.health[hero]
    return weights.health_worth[min(health + amount, rules.max_health[hero])] - weights.health_worth[health]


@jit
def defeat_cost(state: State, rules: Rules, weights: Weights) -> int:
    """Return the cost of a hero's defeat, which may be that of losing the game."""
    return LOSING_THE_GAME if state.despair + rules.defeat_despair >= rules.despair_limit else weights.defeat + 0


@jit
def damage_cost(state: State, rules: Rules, weights: Weights, hero: int, damage: int, defence: int) -> int:
    """Return the cost of `damage` to a hero. `defence`, which Defend cards could stop, counts only against a defeat."""
    health = state.health[hero]
    cost = weights.health_worth[health] - weights.health_worth[max(1, health - max(0, damage))]
    lethal = weights.defend_card + 0 if damage - defence < health else defeat_cost(state, rules, weights)
    return cost + lethal * (damage >= health)


@jit_out_of_line
def card_points(state: State, rules: Rules, hero: int, icon: int) -> int:
    """Return the total value of the cards with this icon that could be played for `hero`."""
    points = 0
    cards = rules.cards_with_icon[icon]
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        for other in range(rules.hero_count):
            can_help = rules.solo | (state.position[other] == state.position[hero])
            points += state.cards[other, card] * rules.card_value[card] * can_help
    return points


@jit
def card_worth(state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, card: int, held: int) -> int:
    """Return the worth of keeping a card. `held` is 1 if it is in the hero's hand already, and otherwise 0."""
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
def exposure_percent(state: State, weights: Weights, plan: Plan, space: int) -> int:
    """Return a percentage that grows with how soon the space is likely to get another ghoul."""
    unseen = ~(state.scourge_discards | plan.top_layer | plan.buried | state.scourge_removed)
    return (
        weights.exposure_to_quest_percent * has(plan.spawning_quests, space)
        + plan.exposure_discarded * has(state.scourge_discards, space)
        + plan.exposure_on_top * has(plan.top_layer, space)
        + weights.exposure_buried_percent * has(plan.buried, space)
        + weights.exposure_in_deck_percent * has(unseen, space)
    )


@jit
def _crowding(rules: Rules, weights: Weights, ghouls: int) -> int:
    """Return the cost of a space being full, or one ghoul short of that."""
    room = rules.ghouls_per_space - ghouls
    return weights.full_space * (room <= 0) + weights.nearly_full_space * (room == 1)


@jit
def relief(rules: Rules, weights: Weights, plan: Plan, exposure: int, present: int, removed: int) -> int:
    """Return the worth of removing `removed` of the `present` ghouls from a space with this exposure."""
    eased = _crowding(rules, weights, present) - _crowding(rules, weights, present - removed)
    return (eased * exposure + 100 * plan.ghoul_worth * removed) * plan.danger_percent // 10_000


@jit_out_of_line
def removal_worth(state: State, rules: Rules, weights: Weights, plan: Plan, space: int, ghouls: int) -> int:
    """Return the worth of removing up to `ghouls` from a space. A negative number gives minus the cost of adding."""
    present = state.ghouls[space]
    return relief(rules, weights, plan, exposure_percent(state, weights, plan, space), present, min(ghouls, present))


@jit
def _spawning_quests(state: State, rules: Rules) -> int:
    """Return a mask of the spaces of the quests that are likely to spawn ghouls after each quest action."""
    spaces = 0
    for index in range(rules.first_listener[Trigger.AFTER_QUEST], rules.first_listener[Trigger.AFTER_QUEST + 1]):
        ability = rules.abilities[rules.listeners[index]]
        is_active = ability.source == Source.QUEST and has(state.active_quests, ability.bearer)
        if is_active and rules.effects[ability.first_effect].op in (Op.SPAWN, Op.ROLL):
            spaces |= 1 << rules.quests[ability.bearer].space
    return spaces


@jit
def _rise_percent(state: State, rules: Rules) -> int:
    """Return roughly the chance, in percent, that the next hero draw holds The Scourge Rises."""
    deck = state.hero_deck
    if deck.cards_left == 0 or deck.specials[deck.top_pile, Special.SCOURGE_RISES] == 0:
        return 0
    return min(100, 100 * rules.hero_draws // pile_size(deck, deck.top_pile))


@jit_out_of_line
def _count_scourge_cards(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Note in the plan where the Scourge cards lie, and how exposed each part of the deck makes a space."""
    deck = state.scourge_deck
    plan.top_layer = deck.layers[deck.layer_count - 1] if deck.layer_count > 1 else 0
    plan.buried = 0
    for layer in range(1, deck.layer_count - 1):
        plan.buried |= deck.layers[layer]
    drawn_soon = min(100, 200 * rules.scourge_rates[state.rises] // max(1, count_bits(plan.top_layer)))
    plan.exposure_on_top = weights.exposure_buried_percent + weights.exposure_on_top_percent * drawn_soon // 100
    before_rise = weights.exposure_before_rise_percent * _rise_percent(state, rules) // 100
    plan.exposure_discarded = weights.exposure_discarded_percent + before_rise
    plan.spawning_quests = _spawning_quests(state, rules)


@jit
def size_up(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Fill in the parts of the plan that the other functions of this module read."""
    seen = derive(state.scourge_discards, state.hero_deck.cards_left) ^ state.active_quests
    if seen != plan.scourge_seen:
        plan.scourge_seen = seen
        _count_scourge_cards(state, rules, weights, plan)
    plan.danger_percent = 100 - min(90, weights.calm_at_citadel_percent) * state.citadel_open
    plan.ghoul_worth = weights.ghoul + (weights.scarce_ghoul * max(0, FEW_GHOULS_LEFT - state.ghoul_supply) >> 2)
    scarcity = weights.scarce_abomination >> state.abomination_supply
    plan.abomination_worth = (weights.abomination + scarcity) * plan.danger_percent // 100
