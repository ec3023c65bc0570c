"""Describes heroes, quests and rewards by their effects, so that homebrew ones are played with no retraining."""

import bisect
import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.engine.records import Record, allocate, dtype_of
from lichsim.games.lich_king.content.schema import Bearer, Content, Dice, PlacedAbility, Reward
from lichsim.games.lich_king.content.vocabulary import Ability, Effect
from lichsim.games.lich_king.content.words import COUNTS, LIMITS, TAKEN
from lichsim.games.lich_king.engine.codes import Op, Source, Stat
from lichsim_policies.lich_king.expert.features import REWARD_KINDS
from lichsim_policies.lich_king.expert.memory import ALL_ROLLS, MAX_ROLLS, Rolls, StaticFeatures
from lichsim_policies.lich_king.rolls import distinct_rolls

_MOST = 12
"""A trait is capped here, which is above the top value of any."""
_ROLLS_COVERED = (100, 100, 80, 45, 45, 45)
"""Each of `StaticFeatures.rolls` covers this percentage of all rolls. A rest's worth is nearly linear in its roll."""
_MOVES = (Op.MOVE, Op.PLACE)
_STRIKES = (Op.FIGHT, Op.REMOVE_GHOULS, Op.DAMAGE_ENEMIES, Op.CLEANSE)
_CARD_OPS = (Op.DRAW, Op.TAKE_DISCARDS, Op.GIVE_CARDS, Op.TAKE_CARDS, Op.RECOVER_REWARD)
_CARD_STATS = (Stat.ADD_HAND_LIMIT, Stat.ADD_CARD_VALUE, Stat.MATCH_ANY_ICON, Stat.CONTRIBUTE_TOP_CARD)
_DECK_CONTROL: dict[Op | None, int] = {Op.LOOK: 1, Op.SHUFFLE_SCOURGE: 1, Op.SKIP_ABOMINATIONS: 1, Op.SKIP_SPAWNING: 2}
_HARMS = (Op.HURT, Op.SPAWN, Op.SPAWN_ABOMINATION, Op.DISCARD, Op.RETREAT_QUEST, Op.REVEAL_SCOURGE)
_REWARD_KIND = {
    Op.EXTRA_ACTIONS: 0,
    Op.TAKE_DISCARDS: 1,
    Op.SKIP_SPAWNING: 2,
    Op.PLACE: 3,
    Op.DAMAGE_ENEMIES: 4,
    Op.REMOVE_GHOULS: 5,
    Op.FIGHT: 5,
    Op.CLEANSE: 6,
    Op.HEAL: 7,
    Op.MOVE: 8,
}
"""The network knows a reward only by the kind of its first effect that is listed here."""
Traits = Iterator[tuple[str, int]]


def _standing_traits(ability: Ability, effect: Effect) -> Traits:
    """Yield what a standing effect adds to each trait."""
    code, amount, rolls = effect.word.code, effect.number, ability.rolls_of(effect)
    halves = {Stat.ADD_SUCCESSES: 2 * amount, Stat.CANCEL_SUCCESSES: -2 * amount, Stat.BLOCKS_AS_SUCCESSES: 1}
    halves |= {Stat.REROLL: 1, Stat.REROLL_ALL: 1, Stat.ADD_DICE: 2 * amount, Stat.ADD_PROGRESS: 2 * amount}
    blocks = {Stat.ADD_BLOCKS: amount, Stat.ADD_DAMAGE: -amount}
    assert isinstance(code, Stat)
    for activity in set(rolls) - {"rest"}:
        yield f"{activity}_successes", halves.get(code, 0)
        yield f"{activity}_blocks", blocks.get(code, 0)
    yield "healing", amount * ("rest" in rolls and code in (Stat.ADD_SUCCESSES, Stat.ADD_HEALING))
    yield "quest_cards", amount * (code is Stat.ADD_QUEST_CARDS)
    yield "helps_from_afar", code is Stat.CONTRIBUTE_FROM_AFAR
    yield "extra_actions", amount * (code is Stat.ADD_ACTIONS)
    yield "card_supply", code in _CARD_STATS and amount > 0
    yield "deck_control", -2 * amount * (code is Stat.ADD_SCOURGE_CARDS)
    yield "toughness", amount * (code is Stat.IGNORE_DAMAGE)
    yield "drawbacks", Stat.DISCARD_CONTRIBUTIONS <= code <= Stat.FORBID_ENTRY


def _active_traits(ability: Ability, effect: Effect) -> Traits:
    """Yield what an effect that is not a standing one adds to each trait."""
    code, takes_action = effect.op, ability.when == "action"
    if code in _MOVES:
        steps = _MOST if code is Op.PLACE else effect.number * effect.times + (not takes_action)
        yield "own_move", steps * (effect.subject != "another")
        yield "ally_move", steps * (effect.subject in ("one", "another", "that_hero"))
    elif code in _STRIKES:
        yield (
            "strike" if takes_action else "free_strike",
            2 if code is Op.FIGHT else effect.number * (effect.spaces or 1),
        )
    yield "healing" if takes_action else "heals_in_passing", effect.number * (code is Op.HEAL)
    yield "pull", effect.number * (code is Op.PULL_GHOULS)
    yield "prevention", code is Op.PREVENT
    yield "extra_actions", effect.number * (code is Op.EXTRA_ACTIONS)
    yield "quest_progress", effect.number * (code is Op.ADVANCE_QUEST) + 2 * (code is Op.QUEST and not takes_action)
    yield "card_supply", effect.number * (code in _CARD_OPS)
    yield "deck_control", _DECK_CONTROL.get(code, 0) + 2 * (code is Op.DESPAIR and effect.number < 0)
    yield "toughness", effect.number * (code is Op.REDUCE_DAMAGE) + (code is Op.REDIRECT)
    yield "drawbacks", code in _HARMS and ability.when not in TAKEN and not ability.optional


def _effects_of(bearer: Bearer) -> list[tuple[Ability, Effect]]:
    return [(ability, effect) for ability in bearer.abilities.values() for effect in ability.effects]


def _traits_of(bearer: Bearer) -> Counter[str]:
    """Return the sum of the traits of a hero's or a quest's abilities. Most once-a-game ones are left out."""
    traits = Counter[str]()
    for ability, effect in _effects_of(bearer):
        if LIMITS[ability.limit].period != "game" or effect.do == "prevent":
            for name, amount in (_standing_traits if ability.when == "always" else _active_traits)(ability, effect):
                traits[name] += amount
    return traits


def _fill(record: Record, traits: dict[str, int]) -> None:
    for name, amount in traits.items():
        setattr(record, name, max(0, min(amount, _MOST)))


def _reward_kind(reward: Reward) -> int:
    """Return a reward's kind. The last kind takes every reward that fits no other."""
    for ability, effect in _effects_of(reward):
        if effect.do == "skip_spawning" and ability.when != "any_time":
            # The network prizes that kind for being playable after the draw, and would keep this one for ever.
            continue
        if effect.op in _REWARD_KIND:
            is_light = effect.op is Op.DAMAGE_ENEMIES and effect.number < 5
            return _REWARD_KIND[Op.REMOVE_GHOULS if is_light else effect.op]
    return REWARD_KINDS - 1


def _counts_symbols(ability: Ability) -> bool:
    """Return whether an ability counts or tests the numbers of a roll that it did not make itself."""
    before_roll = list(itertools.takewhile(lambda effect: effect.do != "roll", ability.effects))
    tested = {*ability.conditions, *(key for effect in before_roll for key in effect.conditions)}
    return bool(tested & {"successes", "blocks"}) or any(
        COUNTS[own.per].needs in ("roll", "rest") for own in before_roll
    )


def _answers_cards(ability: Ability) -> bool:
    """Return whether a Fight card could add to what an ability does."""
    tested = {*ability.conditions, *(key for effect in ability.effects for key in effect.conditions)}
    is_counted = any(effect.per == "card_played" for effect in ability.effects)
    return ability.when == "card_played" or "cards_played" in tested or is_counted or _counts_symbols(ability)


@once_a_content
def _abilities_that_answer_cards(content: Content) -> list[PlacedAbility]:
    return [placed for placed in content.abilities if _answers_cards(placed.ability)]


def _fill_rolls(rolls: Rolls, dice: Dice, count_blocks: bool, percent: int) -> None:
    """Fill in the likeliest results of a roll, until they cover a percentage of all or there is no more room."""
    results = sorted(distinct_rolls(dice, count_blocks), key=lambda roll: -roll[1])
    covered = list(itertools.accumulate(ways for _, ways, _ in results))
    likeliest = results[: 1 + bisect.bisect_left(covered, covered[-1] * percent / 100)][:MAX_ROLLS]
    bounds = list(itertools.accumulate((ways for _, ways, _ in likeliest), initial=0))
    shares = [bound * ALL_ROLLS // bounds[-1] for bound in bounds]
    rolls.count, rolls.is_whole = len(likeliest), len(likeliest) == len(results)
    for number, (symbols, _, faces) in enumerate(sorted(likeliest)):
        place = [roll[2] for roll in likeliest].index(faces)
        rolls.likeliest = number if place == 0 else rolls.likeliest
        rolls.each[number].chance = shares[place + 1] - shares[place]
        rolls.each[number].successes, rolls.each[number].blocks = symbols
        for die, face in enumerate(faces):
            rolls.each[number].faces[die] = face


def _sort_limited_abilities(static: StaticFeatures, content: Content, scenario: Scenario) -> None:
    """Note which once-a-turn abilities are moves, strikes and free actions, by their bits of `state.spent`.

    The bits are handed out in the order of the content, as `build_rules` does.
    """
    in_play = [
        placed
        for placed in content.abilities
        if placed.source is not Source.HERO or placed.bearer_key in scenario.lineup
    ]
    bit = 0
    for placed in in_play:
        ability = placed.ability
        limit = LIMITS[ability.limit]
        static.own_limits |= ((1 << limit.uses) - 1 << bit) * (placed.source is Source.HERO)
        bit += limit.uses
        if limit.period == "turn" and ability.when in TAKEN:
            moves = ability.effects[0].op in _MOVES
            field = "free_actions" if ability.when == "free_action" else "moves" if moves else "strikes"
            # An ability's last bit is the last to be spent.
            setattr(static, field, getattr(static, field) | 1 << bit - 1)


def static_features_for(content: Content, scenario: Scenario) -> StaticFeatures:
    """Return the description of one scenario's heroes, quests, rewards and dice."""
    static = StaticFeatures(_common_features(content).copy().view(dtype_of(StaticFeatures)))
    for seat, key in enumerate(scenario.lineup):
        _fill(static.heroes[seat], _traits_of(content.heroes[key]))
    for placed in _abilities_that_answer_cards(content):
        is_own = placed.source is Source.HERO and placed.ability.who in (None, "self")
        if placed.source is not Source.HERO or placed.bearer_key in scenario.lineup:
            static.gain_by_cards |= 1 << scenario.lineup.index(placed.bearer_key) if is_own else -1
    _sort_limited_abilities(static, content, scenario)
    return static


@once_a_content
def _common_features(content: Content) -> np.ndarray[Any, Any]:
    """Return the bytes of the part of the record that all scenarios share."""
    static = allocate(StaticFeatures)
    for number, quest in enumerate(content.quests.values()):
        traits, does = _traits_of(quest), {effect.do for _, effect in _effects_of(quest)}
        hurts = sum(effect.number for _, effect in _effects_of(quest) if effect.do == "hurt")
        damage = quest.damage + hurts + ("cancel_blocks" in does) - traits["quest_blocks"]
        static.quest_damage[number] = max(0, min(damage, _MOST))
        described = {
            "fewer_successes": -traits["quest_successes"] // 2,
            "fewer_cards": traits["quest_cards"] < 0 or "discard_contributions" in does,
            "spawns": "spawn" in does,
            "forbids_rest": "forbid_rest" in does,
        }
        _fill(static.quests[number], described)
    for number, reward in enumerate(content.rewards.values()):
        static.reward_kinds[_reward_kind(reward)] |= 1 << number
    static.counts_symbols = any(_counts_symbols(placed.ability) for placed in content.abilities)
    static.skips_early = any(
        effect.do in ("skip_spawning", "skip_abominations") and placed.ability.when != "any_time"
        for placed in content.abilities
        for effect in placed.ability.effects
    )
    for place, percent in enumerate(_ROLLS_COVERED):
        _fill_rolls(static.rolls[place], content.dice, place % 2 == 0, percent)
    return static.raw.view("u1")
