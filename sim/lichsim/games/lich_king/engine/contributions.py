"""Works out which cards a quest action can use, and how far they take the marker."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import user_of
from lichsim.games.lich_king.engine.board import heroes_in
from lichsim.games.lich_king.engine.codes import STATS, Activity, Icon, Source, Stat
from lichsim.games.lich_king.engine.rules import Modifier, Rules
from lichsim.games.lich_king.engine.state import State

BITS_PER_HAND = 8
"""The allowances of all hands are packed into one integer, with this many bits for each."""
MOST_PER_HERO = 40
"""An allowance is capped here, so that the three heroes who share a solo hand fit in its bits."""


@jit
def allowance_of(allowances: int, hand: int) -> int:
    """Return how many cards one hand may contribute, out of the packed `allowances`."""
    return allowances >> BITS_PER_HAND * hand & (1 << BITS_PER_HAND) - 1


@jit
def distant_contributors(state: State, rules: Rules, modifier: Modifier, user: int, space: int) -> int:
    """Return the heroes off `space` whom one `contribute_from_afar` lets in: its user, or for a quest's, everyone."""
    is_for_all = rules.abilities[modifier.ability].source == Source.QUEST
    heroes = (1 << rules.hero_count) - 1 if is_for_all else 1 << user
    return heroes & ~heroes_in(state, rules, 1 << space)


@jit
def contributors(state: State, rules: Rules, hero: int, space: int) -> int:
    """Return a mask of the heroes who may contribute to a quest action by `hero` on `space`."""
    heroes = 1 << hero | heroes_in(state, rules, 1 << space)
    group = Activity.QUEST * STATS + Stat.CONTRIBUTE_FROM_AFAR
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        user = user_of(state, rules, rules.modifiers[index], hero, space)
        if user != NONE:
            heroes |= distant_contributors(state, rules, rules.modifiers[index], user, space)
    return heroes


@jit
def allowances_for(state: State, rules: Rules, hero: int, space: int) -> int:
    """Return how many cards each hand may contribute to a quest action by `hero` on `space`, packed a byte a hand."""
    heroes = contributors(state, rules, hero, space)
    group = Activity.QUEST * STATS + Stat.ADD_QUEST_CARDS
    for_hero = for_others = rules.quest_cards + 0
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        modifier = rules.modifiers[index]
        if user_of(state, rules, modifier, hero, space) != NONE:
            for_hero += modifier.amount
            for_others += modifier.amount * rules.abilities[modifier.ability].binds_all_contributors
    allowances = 0
    for contributor in range(rules.hero_count):
        if has(heroes, contributor):
            cards = for_hero if contributor == hero else for_others
            allowances += max(0, min(cards, MOST_PER_HERO)) << BITS_PER_HAND * rules.hand_of[contributor]
    return allowances


@jit_out_of_line
def furthest_advance(state: State, rules: Rules, region: int, successes: int, allowances: int) -> int:
    """Return the most spaces of track that the dice and the best choice of cards can cover.

    Cards must be matched to icons. By Hall's theorem, a stretch of track can be covered exactly when, for every set of
    icons, it shows no more of them than the successes plus the cards that hands can give.
    """
    quest = rules.quests[state.quest[region]]
    progress = state.progress[region]
    advance = successes
    for hand in range(rules.hero_count):
        advance += min(allowance_of(allowances, hand), state.hand_size[hand])
    advance = min(advance, quest.length - progress)
    if advance <= successes:
        return advance
    window = (1 << advance) - 1
    fights, defences = quest.icons[Icon.FIGHT] >> progress & window, quest.icons[Icon.DEFEND] >> progress & window
    travels, heals = quest.icons[Icon.TRAVEL] >> progress & window, quest.icons[Icon.HEAL] >> progress & window
    in_reach = int(fights != 0) | int(defences != 0) << 1 | int(travels != 0) << 2 | int(heals != 0) << 3
    # Visit every subset of the icons in reach. Negating a bit gives all ones or all zeros, which selects an icon.
    icon_set = in_reach
    while icon_set:
        fight, defend, travel, heal = -(icon_set & 1), -(icon_set >> 1 & 1), -(icon_set >> 2 & 1), -(icon_set >> 3)
        ahead = fights & fight | defences & defend | travels & travel | heals & heal
        cover = successes
        for hand in range(rules.hero_count):
            cards = (state.icons[hand, Icon.FIGHT] & fight) + (state.icons[hand, Icon.DEFEND] & defend)
            cards += (state.icons[hand, Icon.TRAVEL] & travel) + (state.icons[hand, Icon.HEAL] & heal)
            cover += min(cards, allowance_of(allowances, hand))
        while count_bits(ahead & (1 << advance) - 1) > cover:
            advance -= 1
        icon_set = icon_set - 1 & in_reach
    return advance
