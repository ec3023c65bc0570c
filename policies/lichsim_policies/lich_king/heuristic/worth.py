"""Finds the worth of health, cards and enemies."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.decks import SURE, pile_size
from lichsim.engine.lanes import (
    LANES,
    Lanes,
    bits_of,
    greatest,
    lanes_at,
    least,
    look_up,
    store_lanes,
)
from lichsim.engine.primitives import count_bits, has
from lichsim.games.lich_king.engine.codes import ALL, Deck, Icon, Op, Per, Source, Special, Trigger, Who
from lichsim.games.lich_king.engine.health import room_to_heal
from lichsim.games.lich_king.engine.rules import AbilityRow, Rules
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.foresight import known_scourge_cards, rise_chance
from lichsim_policies.lich_king.heuristic.plan import Plan
from lichsim_policies.lich_king.heuristic.weights import Weights

LOSING_THE_GAME = 5000
FEW_GHOULS_LEFT = 8


@jit
def healing_worth(state: State, rules: Rules, weights: Weights, hero: int, amount: int) -> int:
    """Return the worth of healing a hero by `amount`."""
    health = state.health[hero]
    return weights.health_worth[health + min(amount, room_to_heal(state, rules, hero))] - weights.health_worth[health]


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


@jit
def damage_costs(state: State, rules: Rules, weights: Weights, hero: int, damage: Lanes, defence: int) -> Lanes:
    """Do as `damage_cost` does, for lanes. Of the health that is lost, only the first fifteen points count."""
    health = state.health[hero]
    worth_left = look_up(lanes_at(weights.falling_worth, ALL - health), least(greatest(damage, 0), LANES - 1))
    defeat = defeat_cost(state, rules, weights) - weights.defend_card
    lethal = weights.defend_card * (health <= damage) + defeat * (health + max(0, defence) <= damage)
    costs: Lanes = weights.health_worth[health] - worth_left + lethal
    return costs


@jit
def card_points(state: State, rules: Rules, hero: int, icon: int) -> int:
    """Return the total value of the cards with this icon that could be played for `hero`."""
    points = 0
    for other in range(rules.hero_count):
        points += state.points[other, icon] * (rules.solo | (state.position[other] == state.position[hero]))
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


@jit_rarely_run
def discard_cost(state: State, rules: Rules, weights: Weights, plan: Plan, hero: int, cards: int, icons: int) -> int:
    """Return the cost of discarding up to `cards` cards with one of `icons`, if all are as cheap as the cheapest."""
    cheapest, held = LOSING_THE_GAME, 0
    for card in range(rules.card_types):
        copies = state.cards[rules.hand_of[hero], card] * has(icons, rules.card_icon[card])
        cheapest = min(cheapest, card_worth(state, rules, weights, plan, hero, card, 1)) if copies else cheapest
        held += copies
    cards = min(cards, held)
    # Each further card is more likely to be the last of its icon.
    return cheapest * cards + weights.last_of_its_icon * max(0, cards - 1) // 2


@jit
def relief(weights: Weights, plan: Plan, exposure: int, present: int, removed: int) -> int:
    """Return the worth of removing `removed` of the `present` ghouls from a space with this exposure."""
    eased = weights.crowding[present] - weights.crowding[min(present - removed, LANES - 1)]
    return (eased * exposure + 100 * plan.ghoul_worth * removed) * plan.danger_percent // 10_000


@jit
def removal_worth(state: State, rules: Rules, weights: Weights, plan: Plan, space: int, ghouls: int) -> int:
    """Return the worth of removing up to `ghouls` from a space. A negative number gives minus the cost of adding."""
    present = state.ghouls[space]
    return relief(weights, plan, plan.exposure[space], present, min(ghouls, present))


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


@jit_rarely_run
def _usual_harm(rules: Rules, ability: AbilityRow) -> int:
    """Return about how much damage an ability that is forced on a hero deals that hero."""
    row, damage, dice = ability.first_effect + 0, 0, rules.dice + 0
    while not ability.optional and ability.source == Source.QUEST and rules.effects[row].op != Op.EITHER:
        effect = rules.effects[row]
        dice = effect.amount + 0 if effect.op == Op.ROLL else dice
        if effect.op == Op.HURT and effect.who != Who.OTHERS and effect.who != Who.ANOTHER:
            damage += effect.amount * (dice if effect.multiplier.per in (Per.SUCCESS, Per.SYMBOL) else 1)
        if effect.is_last:
            break
        row += 1
    return min(damage, ALL)


@jit_rarely_run
def _note_harmful_quests(state: State, rules: Rules, plan: Plan) -> None:
    """Note in the plan the damage that the active quests deal by their effects."""
    plan.hurting_spaces = plan.entry_damage = 0
    for region in range(rules.region_count + 1):
        plan.extra_quest_damage[region] = 0
    for trigger in (Trigger.ENTER, Trigger.BEFORE_ACTION, Trigger.AFTER_QUEST):
        for index in range(rules.first_listener[trigger], rules.first_listener[trigger + 1]):
            ability = rules.abilities[rules.listeners[index]]
            damage = _usual_harm(rules, ability)
            if damage == 0 or not has(state.active_quests, ability.bearer):
                continue
            if trigger == Trigger.ENTER:
                plan.hurting_spaces |= rules.places[state.citadel_open, ability.where, ability.anchor]
                plan.entry_damage = max(plan.entry_damage, damage)
            else:
                plan.extra_quest_damage[rules.region[rules.quests[ability.bearer].space]] = damage


@jit
def _rise_percent(state: State, rules: Rules) -> int:
    """Return roughly the chance, in percent, that the next hero draw holds The Scourge Rises."""
    deck = state.hero_deck
    if state.seen[Deck.HERO].count:
        return 100 * rise_chance(state, rules.hero_draws) // SURE
    if deck.cards_left == 0 or deck.specials[deck.top_pile, Special.SCOURGE_RISES] == 0:
        return 0
    return min(100, 100 * rules.hero_draws // pile_size(deck, deck.top_pile))


@jit_out_of_line
def _count_scourge_cards(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Note in the plan how exposed each space is, by where its Scourge card lies."""
    deck, rate = state.scourge_deck, rules.scourge_rates[state.rises]
    top_layer, buried = deck.layers[deck.layer_count - 1] if deck.layer_count > 1 else 0, 0
    for layer in range(1, deck.layer_count - 1):
        buried |= deck.layers[layer]
    known = known_scourge_cards(state, 2 * rate) if state.scourge_seen else 0
    if known:
        # The cards that are known to come in the next two turns take the place of the top layer, if they fill those.
        is_whole = count_bits(known) >= rate
        buried = (buried | top_layer * is_whole) & ~known
        top_layer = known | top_layer * (not is_whole)
    drawn_soon = min(100, 200 * rate // max(1, count_bits(top_layer)))
    on_top = weights.exposure_buried_percent + weights.exposure_on_top_percent * drawn_soon // 100
    before_rise = weights.exposure_before_rise_percent * _rise_percent(state, rules) // 100
    plan.spawning_quests = _spawning_quests(state, rules)
    unseen = ~(state.scourge_discards | top_layer | buried | state.scourge_removed)
    for first in range(0, rules.space_count, LANES):
        exposure = (
            weights.exposure_to_quest_percent * bits_of(plan.spawning_quests >> first)
            + (weights.exposure_discarded_percent + before_rise) * bits_of(state.scourge_discards >> first)
            + on_top * bits_of(top_layer >> first)
            + weights.exposure_buried_percent * bits_of(buried >> first)
            + weights.exposure_in_deck_percent * bits_of(unseen >> first)
        )
        store_lanes(plan.exposure, first, exposure)
    if has(rules.ops, Op.HURT):
        _note_harmful_quests(state, rules, plan)


@jit
def size_up(state: State, rules: Rules, weights: Weights, plan: Plan) -> None:
    """Fill in the parts of the plan that the other functions of this module read."""
    changes = (state.scourge_discards ^ plan.discards_seen) | (state.active_quests ^ plan.quests_seen)
    changes |= state.hero_deck.cards_left ^ plan.hero_cards_seen
    if changes | rules.ops & (1 << Op.LOOK | 1 << Op.SHUFFLE_SCOURGE):
        plan.discards_seen, plan.quests_seen = state.scourge_discards, state.active_quests
        plan.hero_cards_seen = state.hero_deck.cards_left
        _count_scourge_cards(state, rules, weights, plan)
    plan.danger_percent = 100 - min(90, weights.calm_at_citadel_percent) * state.citadel_open
    plan.ghoul_worth = weights.ghoul + (weights.scarce_ghoul * max(0, FEW_GHOULS_LEFT - state.ghoul_supply) >> 2)
    scarcity = weights.scarce_abomination >> state.abomination_supply
    plan.abomination_worth = (weights.abomination + scarcity) * plan.danger_percent // 100
