"""Which cards a quest action can use, and how far they take it."""

from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.primitives import has, lowest_bit
from lichsim.core.records import NONE
from lichsim.games.lich_king.codes import ICONS, STATS, Activity, Stat
from lichsim.games.lich_king.engine.abilities import standing, user_of
from lichsim.games.lich_king.engine.board import heroes_in
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State

BITS_PER_HAND = 8
MOST_PER_HERO = 40


@jit
def allowance_of(allowances: int, hand: int) -> int:
    return allowances >> BITS_PER_HAND * hand & (1 << BITS_PER_HAND) - 1


@jit
def contributors(state: State, rules: Rules, hero: int, space: int) -> int:
    heroes = 1 << hero | heroes_in(state, rules, 1 << space)
    group = Activity.QUEST * STATS + Stat.CONTRIBUTE_FROM_AFAR
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        user = user_of(state, rules, rules.abilities[rules.modifiers[index].ability], hero, space)
        if user != NONE:
            heroes |= 1 << user
    return heroes


@jit
def allowances_for(state: State, rules: Rules, hero: int, space: int) -> int:
    """How many cards each hand may contribute to a quest action by `hero` on `space`, a byte a hand."""
    heroes = contributors(state, rules, hero, space)
    allowances = 0
    for contributor in range(rules.hero_count):
        if has(heroes, contributor):
            cards = rules.quest_cards + 0
            if contributor == hero:
                cards += standing(state, rules, Activity.QUEST, Stat.ADD_QUEST_CARDS, hero, space)
            allowances += max(0, min(cards, MOST_PER_HERO)) << BITS_PER_HAND * rules.hand_of[contributor]
    return allowances


@jit_out_of_line
def furthest_advance(state: State, rules: Rules, region: int, successes: int, allowances: int) -> int:
    """The most spaces that the dice and the best choice of cards can cover.

    Cards must be matched to icons. By Hall's theorem, a stretch of track can be covered exactly when, for
    every set of icons, it shows no more of them than the successes plus the cards that hands can give.
    """
    quest = rules.quests[state.quest[region]]
    progress = state.progress[region]
    advance = successes
    for hand in range(rules.hero_count):
        advance += min(allowance_of(allowances, hand), state.hand_size[hand])
    advance = min(advance, quest.length - progress)
    in_reach = 0
    for icon in range(ICONS):
        in_reach |= int(quest.icons[icon] >> progress & (1 << advance) - 1 != 0) << icon
    icon_set = in_reach
    while icon_set and advance > successes:
        ahead = 0
        for icon in range(ICONS):
            ahead |= quest.icons[icon] >> progress if has(icon_set, icon) else 0
        cover = successes
        for hand in range(rules.hero_count):
            cards = 0
            for icon in range(ICONS):
                cards += state.icons[hand, icon] if has(icon_set, icon) else 0
            cover += min(cards, allowance_of(allowances, hand))
        while cover and ahead:
            ahead &= ahead - 1
            cover -= 1
        advance = min(advance, lowest_bit(ahead))
        icon_set = icon_set - 1 & in_reach
    return advance
