"""Works out which cards a quest action can use, and how far they take the marker.

One integer, the allowances, holds all that a quest action may draw on. From its low bits up, it has a byte for each
hand with the number of cards that the hand may give, a byte with a bit for each hand whose cards match any icon, two
bits for each icon with the number of top cards that show it, and the number of the hand that may use those.
"""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.decks import FIRST_SPECIAL
from lichsim.engine.lanes import bits_of, highest, in_all_lanes, lane_numbers, least
from lichsim.engine.primitives import count_bits, has
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import heroes_on
from lichsim.games.lich_king.engine.codes import ANY_ICON, ICONS, MAX_HEROES, STATS, Activity, Deck, Icon, Source, Stat
from lichsim.games.lich_king.engine.rules import Modifier, Rules
from lichsim.games.lich_king.engine.seen_cards import next_hero_card
from lichsim.games.lich_king.engine.standing import amount_for, standing_here, user_of
from lichsim.games.lich_king.engine.state import State

BITS_PER_HAND = 8
MOST_PER_HERO = 40
"""An allowance is capped here, so that the three heroes who share a solo hand fit in its bits."""
_WILD_HANDS = BITS_PER_HAND * MAX_HEROES
_TOP_CARDS = _WILD_HANDS + 8
_TOP_CARDS_HAND = _TOP_CARDS + 2 * ICONS


@jit
def allowance_of(allowances: int, hand: int) -> int:
    """Return how many cards one hand may contribute, out of the packed `allowances`."""
    return allowances >> BITS_PER_HAND * hand & (1 << BITS_PER_HAND) - 1


@jit
def matches_any_icon(allowances: int, hand: int) -> bool:
    """Return whether the packed `allowances` let a hand's cards cover any icon."""
    return has(allowances, _WILD_HANDS + hand)


@jit
def distant_contributors(state: State, rules: Rules, modifier: Modifier, user: int, space: int) -> int:
    """Return the heroes off `space` whom one `contribute_from_afar` lets in: its user, or for a quest's, everyone."""
    is_for_all = rules.abilities[modifier.ability].source == Source.QUEST and modifier.slot == NONE
    heroes = (1 << rules.hero_count) - 1 if is_for_all else 1 << user
    return heroes & ~heroes_on(state, rules, space)


@jit
def contributors(state: State, rules: Rules, hero: int, space: int) -> int:
    """Return a mask of the heroes who are in reach of a quest action by `hero` on `space`."""
    heroes = 1 << hero | heroes_on(state, rules, space)
    group = Activity.QUEST * STATS + Stat.CONTRIBUTE_FROM_AFAR
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        user = user_of(state, rules, rules.modifiers[index], hero, space)
        if user != NONE:
            heroes |= distant_contributors(state, rules, rules.modifiers[index], user, space)
    return heroes


@jit_rarely_run
def _bend_contributions(state: State, rules: Rules, heroes: int, hero: int, space: int) -> tuple[int, int]:
    """Return those of `heroes` who are not forbidden to contribute, and the high bits of the allowances."""
    extras = decks = 0
    for contributor in range(rules.hero_count):
        if standing_here(state, rules, Stat.FORBID_CONTRIBUTING, contributor) > 0:
            heroes &= ~(1 << contributor)
        elif has(heroes, contributor) and standing_here(state, rules, Stat.MATCH_ANY_ICON, contributor) > 0:
            extras |= 1 << _WILD_HANDS + rules.hand_of[contributor]
    group = Activity.QUEST * STATS + Stat.CONTRIBUTE_TOP_CARD
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        modifier = rules.modifiers[index]
        if not has(decks, modifier.deck) and user_of(state, rules, modifier, hero, space) != NONE:
            decks |= 1 << modifier.deck
            card = state.discards[state.discard_count - 1] + 0 if state.discard_count else NONE
            card = next_hero_card(state) if modifier.deck == Deck.HERO else card
            if 0 <= card < FIRST_SPECIAL:
                extras += 1 << _TOP_CARDS + 2 * rules.card_icon[card]
                extras |= rules.hand_of[hero] << _TOP_CARDS_HAND
    return heroes, extras


@jit_out_of_line
def allowances_for(state: State, rules: Rules, hero: int, space: int) -> int:
    """Return the packed allowances of a quest action by `hero` on `space`."""
    heroes, allowances = contributors(state, rules, hero, space), 0
    if rules.bends_contributions:
        heroes, allowances = _bend_contributions(state, rules, heroes, hero, space)
    group = Activity.QUEST * STATS + Stat.ADD_QUEST_CARDS
    for_hero = for_others = rules.quest_cards + 0
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        modifier = rules.modifiers[index]
        if user_of(state, rules, modifier, hero, space) != NONE:
            amount = amount_for(state, rules, modifier, hero, space)
            for_hero += amount
            for_others += amount * rules.abilities[modifier.ability].binds_all_contributors
    for contributor in range(rules.hero_count):
        if has(heroes, contributor):
            cards = for_hero if contributor == hero else for_others
            allowances += max(0, min(cards, MOST_PER_HERO)) << BITS_PER_HAND * rules.hand_of[contributor]
    return allowances


@jit_rarely_run
def _furthest_with_extras(state: State, rules: Rules, region: int, successes: int, allowances: int) -> int:
    """Do as `furthest_advance` does, more slowly, for hands that match any icon or that can use top cards."""
    quest, progress = rules.quests[state.quest[region]], state.progress[region]
    advance = quest.length - progress
    for icon_set in range(1, ANY_ICON + 1):
        ahead, cover = 0, successes
        for icon in range(ICONS):
            ahead |= quest.icons[icon] >> progress if has(icon_set, icon) else 0
        for hand in range(rules.hero_count):
            cards = 0
            for icon in range(ICONS):
                top_cards = (allowances >> _TOP_CARDS + 2 * icon & 3) * (hand == allowances >> _TOP_CARDS_HAND)
                is_useful = has(icon_set, icon) or matches_any_icon(allowances, hand)
                cards += (state.icons[hand, icon] + top_cards) * is_useful
            cover += min(cards, allowance_of(allowances, hand))
        while count_bits(ahead & (1 << advance) - 1) > cover:
            advance -= 1
    return advance


@jit_out_of_line
def furthest_advance(state: State, rules: Rules, region: int, successes: int, allowances: int) -> int:
    """Return the most spaces of track that the dice and the best choice of cards can cover.

    Cards must be matched to icons. By Hall's theorem, a stretch of track can be covered exactly when, for every set of
    icons, it shows no more of them than the successes plus the cards that hands can give.
    """
    if allowances >> _WILD_HANDS:
        return _furthest_with_extras(state, rules, region, successes, allowances)
    quest = rules.quests[state.quest[region]]
    progress = state.progress[region]
    # Each lane stands for one of the sixteen sets of icons.
    fight, defend, travel, heal = bits_of(0xAAAA), bits_of(0xCCCC), bits_of(0xF0F0), bits_of(0xFF00)
    advance, cover = successes, in_all_lanes(successes)
    for hand in range(rules.hero_count):
        allowance = allowance_of(allowances, hand)
        cards = fight * state.icons[hand, Icon.FIGHT] + defend * state.icons[hand, Icon.DEFEND]
        cards = cards + travel * state.icons[hand, Icon.TRAVEL] + heal * state.icons[hand, Icon.HEAL]
        advance, cover = advance + min(allowance, state.hand_size[hand]), cover + least(cards, allowance)
    advance = min(advance, quest.length - progress)
    shown = uncovered = in_all_lanes(0)
    for position in range(progress, progress + advance):
        shown = shown + (lane_numbers() >> quest.track[position] & 1)
        uncovered = uncovered + (cover < shown)
    return advance - highest(uncovered)
