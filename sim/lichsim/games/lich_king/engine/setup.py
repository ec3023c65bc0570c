"""Sets up a game, and draws fresh hidden information for a look-ahead."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import add_to_bag, draw_from_bag, put_on_top, shuffle_into_pile, split_into_piles
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.engine.rng import open_stream, random_below, random_member, seek_turn
from lichsim.games.lich_king.engine.board import add_ghouls, area, spawn_abomination
from lichsim.games.lich_king.engine.cards import add_cards
from lichsim.games.lich_king.engine.codes import MAX_REWARDS, Event, Place, Special, Step
from lichsim.games.lich_king.engine.quests import lay_out_quest
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.scourge import draw_scourge_card
from lichsim.games.lich_king.engine.stack import push
from lichsim.games.lich_king.engine.state import Chance, State

# Each part of set-up draws from its own stretch of the stream, so fixing one leaves the others alone.
_QUESTS, _REWARDS, _SEATING = range(3)


@jit
def _lay_out_quests(state: State, rules: Rules, chance: Chance) -> None:
    """Draw a quest for each region, and the reward that lies face down under it."""
    seek_turn(chance.setup, _QUESTS)
    for region in range(rules.region_count):
        chance.tally.quests[region] = random_member(chance.setup, rules.quest_pool[region])
        lay_out_quest(state, rules, chance, region, chance.tally.quests[region])
    state.quest[rules.region_count] = NONE
    chance.tally.quests[rules.region_count] = lowest_bit(rules.quest_pool[rules.region_count])
    seek_turn(chance.setup, _REWARDS)
    pool, sure_region = rules.reward_pool, NONE
    if rules.sure_reward != NONE:
        pool, sure_region = pool & ~(1 << rules.sure_reward), random_below(chance.setup, rules.region_count)
    for region in range(rules.region_count):
        reward = rules.sure_reward + 0 if region == sure_region else random_member(chance.setup, pool)
        chance.rewards[region] = chance.tally.rewards[region] = reward
        pool &= ~(1 << reward)
    for reward in range(MAX_REWARDS):
        state.reward_holder[reward] = NONE


@jit
def _spawn_enemies(state: State, rules: Rules, chance: Chance) -> None:
    """Place the starting ghouls and abominations. The first Scourge card also places the Lich King."""
    state.ghoul_supply = rules.ghouls
    state.abomination_supply = rules.abominations
    put_on_top(state.scourge_deck, area(state, rules, Place.ANY_REGION, 0))
    for stack in range(rules.starting_stacks):
        space = draw_scourge_card(state, chance, False)
        add_ghouls(state, rules, space, rules.starting_ghouls[stack])
        note(chance.log, Event.GHOUL, space, state.ghouls[space], state.ghouls[space])
        if stack == 0:
            state.lich_king = rules.region[space]
            note(chance.log, Event.LICH_KING, state.lich_king, 0, 0)
    for _ in range(rules.starting_abominations):
        spawn_abomination(state, rules, chance, draw_scourge_card(state, chance, False))


@jit
def _seat_heroes(state: State, rules: Rules, chance: Chance) -> None:
    """Decide the order of play, and put each hero on their starting space."""
    seek_turn(chance.setup, _SEATING)
    order = chance.tally.order
    waiting = (1 << rules.hero_count) - 1
    for seat in range(rules.hero_count):
        hero = random_member(chance.setup, waiting) if rules.random_seating else seat
        waiting &= ~(1 << hero)
        order[seat] = hero
        state.position[hero] = rules.start_space[hero]
        state.health[hero] = rules.max_health[hero]
        note(chance.log, Event.HERO_PLACED, hero, state.position[hero], state.health[hero])
    for seat in range(rules.hero_count):
        state.next_hero[order[seat]] = order[(seat + 1) % rules.hero_count]
    state.current = order[0]


@jit
def _deal_and_build_deck(state: State, rules: Rules, chance: Chance) -> None:
    """Deal the starting hands, split the other cards into piles, and shuffle in the special cards."""
    deck = state.hero_deck
    for card in range(rules.card_types):
        add_to_bag(deck.bag, card, rules.card_count[card])
    for seat in range(1 if rules.solo else rules.hero_count):
        for _ in range(rules.starting_hand):
            card = draw_from_bag(deck.bag, chance.hero_cards)
            add_cards(state, rules, chance.tally.order[seat], card, 1)
            note(chance.log, Event.DRAW, chance.tally.order[seat], card, 0)
    split_into_piles(deck, deck.bag.total, rules.piles)
    for pile in range(rules.piles):
        shuffle_into_pile(deck, pile, Special.SCOURGE_RISES)
        if has(rules.stronghold_piles, pile):
            shuffle_into_pile(deck, pile, Special.STRONGHOLD)


@jit
def _open_streams(chance: Chance, key: int, turn: int) -> None:
    """Clear the tally, and start each random stream of the game `key` at `turn`."""
    clear_record(chance.tally)
    chance.loaded_count = 0
    chance.skips_looks = False
    streams = (
        chance.setup,
        chance.dice,
        chance.scourge,
        chance.scourge_bottom,
        chance.special_cards,
        chance.hero_cards,
    )
    for source, stream in enumerate(streams):
        open_stream(stream, key, source)
        seek_turn(stream, turn)


@jit
def sample_chance(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Fill `chance` with one possible future. Each open quest hides one of the rewards that nobody has taken."""
    _open_streams(chance, key, state.turn)
    pool = unchecked = rules.reward_pool
    while unchecked:
        pool &= ~(int(state.reward_holder[lowest_bit(unchecked)] != NONE) << lowest_bit(unchecked))
        unchecked &= unchecked - 1
    for region in range(rules.region_count):
        if state.quest[region] != NONE:
            chance.rewards[region] = random_member(chance.setup, pool)
            pool &= ~(1 << chance.rewards[region])


@jit_out_of_line
def lay_out(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Set up the game with the random key `key`, up to the start of the first turn."""
    clear_record(state)
    _open_streams(chance, key, 0)
    _lay_out_quests(state, rules, chance)
    _spawn_enemies(state, rules, chance)
    _seat_heroes(state, rules, chance)
    _deal_and_build_deck(state, rules, chance)
    push(state, Step.BEGIN_TURN, state.current, NONE, 0)
