"""Turns the abilities of some content into the rows of the rules record, and indexes them."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.engine.board import mask_of
from lichsim.engine.records import NONE, allocate, dtype_of, views_of
from lichsim.games.lich_king.content.effect_words import BANS
from lichsim.games.lich_king.content.schema import Content, PlacedAbility, Quest
from lichsim.games.lich_king.content.vocabulary import Condition, Effect
from lichsim.games.lich_king.content.words import (
    COUNTS,
    LIMITS,
    MANY_SUBJECTS,
    OF_DAMAGE,
    OF_THE_SCOURGE,
    ORIGINS,
    PLACES,
    PLAYED,
    SHAPES,
    TAKEN,
    TRIGGERS,
)
from lichsim.games.lich_king.engine.codes import (
    ALL,
    ANY_ICON,
    ANYONE,
    NO_QUEST_NEEDED,
    STATS,
    Activity,
    Around,
    Deck,
    Feature,
    Harm,
    Icon,
    Op,
    Per,
    Place,
    Source,
    Trigger,
    Who,
)
from lichsim.games.lich_king.engine.rules import AbilityRow, ConditionRow, EffectRow, Modifier, Multiplier, Rules

_EVERY = -1
"""A mask that leaves nobody and nothing out."""
_FLAGS = {
    "bans_actions": set(BANS) - {"forbid_rest", "forbid_healing", "forbid_contributing", "forbid_abilities"},
    "bans_abilities": {"forbid_abilities"},
    "bends_contributions": {"forbid_contributing", "match_any_icon", "contribute_top_card"},
    "bends_hand_limit": {"add_hand_limit"},
    "watches_damage": {"ignore_damage", "would_take_damage", "card_played"},
}
"""Each of these flags of the rules is set if an ability in play has one of these effects or triggers."""
_POOLED = (Op.TAKE_DISCARDS, Op.GIVE_CARDS, Op.TAKE_CARDS, Op.DAMAGE_ENEMIES, Op.PULL_GHOULS, Op.MOVE_ENEMIES)
_LEAST = ("enemies", "ghouls", "abominations", "cards_held", "despair", "cards_played", "successes", "blocks")


def effect_rows_of(placed: PlacedAbility) -> list[Effect]:
    """Return the effect that each row of an ability holds. Options that start at once get an `either` before them."""
    effects = [] if placed.ability.when == "always" else placed.played_effects
    first_marker = next((effect.do for effect in effects if effect.do in ("either", "or")), None)
    return [Effect(do="either"), *effects] if first_marker == "or" else effects


def _space(content: Content, key: str) -> int:
    return list(content.spaces).index(key)


def _place_and_anchor(content: Content, where: str, default_anchor: int) -> tuple[Place, int]:
    """Return the place that a `where` means, and the fixed space that it is measured from, or NONE."""
    if where in PLACES or where in SHAPES:
        return Place[where.upper()], default_anchor
    return Place.HERE, _space(content, where)


def _quest_space(content: Content, placed: PlacedAbility) -> int:
    """Return the space of the quest that has the ability, or NONE if a hero or a reward has it."""
    return _space(content, placed.bearer.space) if isinstance(placed.bearer, Quest) else NONE


def _icon_mask(icons: Sequence[str]) -> int:
    return mask_of(Icon[icon.upper()] for icon in set(icons)) or ANY_ICON


def _triggers(placed: PlacedAbility) -> list[Trigger]:
    """Return the triggers that an ability listens for. A standing effect or an action listens for none."""
    ability = placed.ability
    if ability.when in ("always", *TAKEN):
        return []
    if ability.when == "after_action":
        return [Trigger[f"AFTER_{activity.upper()}"] for activity in dict.fromkeys(ability.during)]
    return [Trigger[ability.when.upper()], *([Trigger.MID_RISE] if ability.mid_rise else [])]


def _kinds(placed: PlacedAbility) -> int:
    """Return a mask of the kinds of its event that an ability answers."""
    ability = placed.ability
    if ability.when == "before_action" or ability.when in OF_DAMAGE:
        codes = Harm if ability.when in OF_DAMAGE else Activity
        return mask_of(codes[word.upper()] for word in set(ability.during)) or _EVERY
    return _icon_mask(ability.icon)


def _fill_ability(row: AbilityRow, content: Content, placed: PlacedAbility) -> None:
    ability, cost = placed.ability, placed.ability.cost
    row.source, row.ops = placed.source, mask_of({effect.op for effect in effect_rows_of(placed)})
    row.actions = cost.actions if ability.when == "action" else 0
    row.leaves_game = ability.when in PLAYED
    row.counts_at_once = ability.when in PLAYED or ability.only_if.cards_played > 0 or cost.cards > 0
    row.binds_all_contributors = placed.binds_all_contributors
    row.answers_ghouls = ability.when in OF_THE_SCOURGE
    is_anywhere = placed.source is Source.HERO and (placed.who, placed.where) == ("self", "anywhere")
    row.is_always_there = is_anywhere and not ability.conditions
    row.follows_action = ability.when == "after_action"
    row.once_a_chain = ability.limit == "once_a_chain" or not TRIGGERS[ability.when].can_answer_itself
    row.optional, row.kinds, row.who = ability.optional, _kinds(placed), Who[placed.who.upper()]
    home = _space(content, ability.around) if ability.around else _quest_space(content, placed)
    row.where, row.anchor = _place_and_anchor(content, placed.where, home)
    row.health_cost, row.card_cost, row.cost_icons = cost.health, cost.cards, _icon_mask(cost.icon)


def _fill_multiplier(multiplier: Multiplier, effect: Effect) -> None:
    multiplier.per, multiplier.every, multiplier.icons = Per[effect.per.upper()], effect.every, _icon_mask(effect.icon)


def _around_and_anchor(content: Content, word: str, home: int) -> tuple[Around, int]:
    """Return what an `around` means, and the fixed space that it means, or NONE. `home` is a quest's space."""
    if word in ORIGINS:
        return Around[word.upper()], home if word == "self" else NONE
    return Around.SELF, _space(content, word)


def _fill_destination(row: EffectRow, content: Content, effect: Effect, home: int) -> None:
    """Fill in where an effect may move a piece to."""
    to = effect.destination
    row.to, row.to_around, row.to_anchor, row.to_having = Place.HERE, Around.PIECE, NONE, NONE
    if to is None:
        row.to = NONE
    elif to in ORIGINS or to in content.spaces:
        row.to_around, row.to_anchor = _around_and_anchor(content, to, home)
    elif to in PLACES:
        row.to = Place[to.upper()]
        if effect.around != "self":
            row.to_around, row.to_anchor = _around_and_anchor(content, effect.around, home)
    elif to == "start":
        row.to_around = Around.START
    else:
        row.to, row.to_having = Place.ANYWHERE, Feature[to.upper()]


def _fill_targets(row: EffectRow, content: Content, effect: Effect, home: int) -> None:
    """Fill in whom and where an effect reaches. `home` is the space of the quest that has the ability, or NONE."""
    row.who, row.heroes, row.heroes_by_place = Who[effect.subject.upper()], _EVERY, effect.picks_heroes_by_place
    # A fight's place is measured from the hero who fights, even in a quest's ability.
    row.around, origin = _around_and_anchor(content, effect.around, NONE if effect.do == "fight" else home)
    row.where, row.anchor = _place_and_anchor(content, effect.place, origin)
    row.pulls_from = NONE
    if effect.do == "pull_ghouls" and effect.place not in PLACES:
        row.pulls_from, row.anchor = row.anchor, origin
    row.having, row.other = Feature[effect.having.upper()] if effect.having else NONE, effect.other
    _fill_destination(row, content, effect, home)
    if effect.op in (Op.DAMAGE_ENEMIES, Op.MOVE_ENEMIES):
        row.hits_ghouls = "ghoul" in effect.word.enemies
        is_damage = effect.do == "damage_enemies"
        row.abomination_cost = content.numbers.abomination_health if is_damage else "abomination" in effect.word.enemies


def _always_has_targets(effect: Effect, is_followed: bool) -> bool:
    """Return whether an ability that starts with this effect is offered without looking at what it could do."""
    if effect.do == "look":
        return is_followed
    is_free_move = effect.op <= Op.PLACE and effect.place == "anywhere" and effect.number > 0
    is_narrowed = effect.to or effect.having or effect.other or effect.heroes or effect.per != "once"
    is_skippable = is_followed and (effect.optional or bool(effect.conditions))
    return not effect.asks or is_skippable or (is_free_move and not is_narrowed and not effect.conditions)


def _fill_effect(row: EffectRow, content: Content, placed: PlacedAbility, effect: Effect) -> None:
    ability = placed.ability
    row.op = op = effect.op
    row.asks, row.names_hero, row.names_space = effect.asks, ability.names_hero(effect), effect.names_space
    row.always_has_targets = _always_has_targets(effect, len(ability.effects) > 1)
    row.pooled = op in _POOLED or effect.split
    row.is_mandatory = op in (Op.SPAWN, Op.SPAWN_ABOMINATION)
    row.for_each = effect.repeats_the_rest or (effect.asks and effect.subject in MANY_SUBJECTS)
    row.amount, row.spaces = effect.number, effect.spaces or ALL
    row.times = row.spaces if op in (Op.REMOVE_GHOULS, Op.SPAWN, Op.SPAWN_ABOMINATION) else effect.times
    _fill_multiplier(row.multiplier, effect)
    _fill_targets(row, content, effect, _quest_space(content, placed))
    # A group that is not optional takes its first space without asking.
    takes_own_space = op is Op.REMOVE_GHOULS and effect.place == "group" and not effect.optional
    row.choices = (row.amount if row.pooled else row.times - takes_own_space) * (effect.asks and row.amount != 0)
    is_users = effect.subject == effect.around == "self" and row.anchor == NONE
    is_narrowed = effect.destination or effect.heroes or effect.conditions or effect.per != "once"
    is_placed = effect.picks_heroes_by_place and (effect.place != "anywhere" or effect.having or effect.other)
    row.is_plain = is_users and not is_narrowed and not is_placed
    for key in ("optional", "unharmed", "bonus", "from_top", "from_bottom", "take", "bury", "reorder"):
        setattr(row, key, getattr(effect, key))
    row.deck, row.slot, row.loop_row = Deck[effect.source.upper()], NONE, NONE
    if effect.is_standing:
        row.stat, row.rolls = effect.word.code, mask_of({Activity[roll.upper()] for roll in ability.rolls_of(effect)})
    row.quest = list(content.quests).index(effect.quest) if effect.quest else NONE


def _modifier(placed: PlacedAbility, number: int, effect: Effect) -> Modifier:
    """Return a standing effect's row. One with a duration is multiplied when it is granted, and gets its slot later."""
    modifier, is_lasting = allocate(Modifier), placed.ability.when != "always"
    modifier.ability, modifier.stat, modifier.amount = number, effect.word.code, effect.number
    modifier.who, modifier.deck = Who[placed.who_for(effect).upper()], Deck[effect.source.upper()]
    modifier.slot, modifier.is_plain = NONE, effect.per == "once" and not is_lasting
    _fill_multiplier(modifier.multiplier, effect)
    if is_lasting:
        modifier.multiplier.per = Per.ONCE
    return modifier


class _Standing(NamedTuple):
    """Holds a standing effect's row, with where it is filed."""

    modifier: Modifier
    activities: list[Activity]
    row: int | None
    """For an effect with a duration, the place among its ability's effect rows of the one that grants it."""


class _AbilityRows(NamedTuple):
    """Holds the parts of an ability's rows that are the same in every scenario."""

    row: np.ndarray[Any, Any]
    effect_rows: np.ndarray[Any, Any]
    effects: list[Effect]
    standing: list[_Standing]
    triggers: list[Trigger]
    flags: list[str]


@once_a_content
def _rows_of_abilities(content: Content) -> list[_AbilityRows]:
    """Return the rows of every ability, in the order of `content.abilities`."""
    prepared: list[_AbilityRows] = []
    for number, placed in enumerate(content.abilities):
        ability, row, effects = placed.ability, allocate(AbilityRow), effect_rows_of(placed)
        _fill_ability(row, content, placed)
        effect_rows = np.zeros(len(effects), dtype_of(EffectRow))
        for effect_row, effect in zip(views_of(EffectRow, effect_rows), effects, strict=True):
            _fill_effect(effect_row, content, placed, effect)
        effect_rows["is_last"][-1:] = True
        effect_rows["ability"] = number
        standing = [
            _Standing(
                _modifier(placed, number, effect),
                [Activity[roll.upper()] for roll in dict.fromkeys(ability.rolls_of(effect))] or [Activity.GENERAL],
                place if effects else None,
            )
            for place, effect in enumerate(effects or ability.effects)
            if effect.is_standing and effect.number
        ]
        words = {ability.when, *(effect.do for effect in ability.effects)}
        flags = [flag for flag, causes in _FLAGS.items() if words & causes]
        flags += ["counts_rolls"] * (not effects and any(COUNTS[own.per].needs for own in ability.effects))
        prepared.append(_AbilityRows(row.raw, effect_rows, effects, standing, _triggers(placed), flags))
    return prepared


class _Filler:
    """Copies abilities into one scenario's rules, and hands out their rows, bits and slots."""

    def __init__(self, rules: Rules, content: Content, lineup: Sequence[str]) -> None:
        self.rules, self.content, self.lineup = rules, content, lineup
        self.abilities, self.effects = rules.raw["abilities"][0], rules.raw["effects"][0]
        self.effect_count = self.bit_count = self.slot_count = self.ops = 0
        self.condition_count = 1  # The index 0 stands for no condition.
        self.listeners: dict[int, list[int]] = defaultdict(list)
        self.activated: dict[int, list[int]] = defaultdict(list)
        self.modifiers: dict[int, list[Any]] = defaultdict(list)

    def _hero_mask(self, keys: Sequence[str]) -> int:
        return mask_of(seat for seat, key in enumerate(self.lineup) if key in keys) if keys else _EVERY

    def _condition(self, condition: Condition | None) -> int:
        """Add a row for a condition, and return its index, or 0 if it asks for nothing."""
        if condition is None or not condition.parts:
            return 0
        row = ConditionRow(self.rules.raw["conditions"][0, self.condition_count : self.condition_count + 1])
        for key in (*_LEAST, "enemies_removed", "alone", "own_actions"):
            setattr(row, key, getattr(condition, key))
        for key in ("health_at_most", "their_health_at_most"):
            setattr(row, key, ALL if getattr(condition, key) is None else getattr(condition, key))
        row.heroes, on = self._hero_mask(condition.heroes), set(condition.on)
        row.spaces = mask_of(_space(self.content, key) for key in on if key in self.content.spaces)
        row.features = mask_of(Feature[word.upper()] for word in on if word not in self.content.spaces)
        self.condition_count += 1
        return self.condition_count - 1

    def _add_effects(self, prepared: _AbilityRows) -> int:
        """Copy in an ability's effect rows, and return the index of the first."""
        first, self.effect_count = self.effect_count, self.effect_count + len(prepared.effects)
        self.effects[first : self.effect_count] = prepared.effect_rows
        for index, effect in enumerate(prepared.effects, first):
            if effect.heroes or effect.only_if or effect.unless:
                row = self.effects[index]
                row["heroes"] = self._hero_mask(effect.heroes)
                row["only_if"], row["unless"] = self._condition(effect.only_if), self._condition(effect.unless)
            if effect.repeats_the_rest:
                self.effects["loop_row"][index + 1 : self.effect_count] = index
        return first

    def _add_standing(
        self, standing: _Standing, first_effect: int, duration: str | None, quests: int, hero: int | None
    ) -> None:
        """Index a standing effect, which needs one of the mask `quests`. `hero` has it, if it is a hero's ability."""
        rules, modifier = self.rules, standing.modifier.raw.copy()[0]
        is_for_bearer = hero is not None and standing.row is None and standing.modifier.who == Who.SELF
        concerned = [hero, ANYONE] if is_for_bearer else slice(None)
        if standing.row is not None:
            modifier["slot"] = self.effects[first_effect + standing.row]["slot"] = self.slot_count
            bit, self.slot_count = 1 << self.slot_count, self.slot_count + 1
            rules.ends_with_turn |= bit * (duration in ("next_action", "turn"))
            rules.ends_before_turn |= bit * (duration == "until_next_turn")
            for activity in standing.activities if duration in ("next_action", "until_used") else ():
                rules.ends_with_roll[activity] |= bit
                rules.ends_with_action |= bit * (activity is Activity.GENERAL)
        for activity in standing.activities:
            self.modifiers[activity * STATS + standing.modifier.stat].append(modifier)
            needs = rules.raw["modifier_quests"][0, activity * STATS + standing.modifier.stat]
            needs[concerned] |= NO_QUEST_NEEDED if duration else quests

    def _limit_bits(self, placed: PlacedAbility) -> int:
        limit, rules = LIMITS[placed.ability.limit], self.rules
        bits, self.bit_count = (1 << limit.uses) - 1 << self.bit_count, self.bit_count + limit.uses
        if limit.period == "game":
            rules.once_a_game |= bits
        elif limit.period == "round":
            rules.once_a_round |= bits
        elif bits and all(effect.do != "refresh" for effect in placed.ability.effects):
            rules.refreshable |= bits
        return bits

    def add(self, number: int, placed: PlacedAbility, prepared: _AbilityRows, bearer: int) -> None:
        """Copy in one ability, whose hero, quest or reward has the number `bearer`."""
        self.abilities[number] = prepared.row[0]
        row, ability = self.abilities[number], placed.ability
        row["bearer"], row["limit_bits"] = bearer, self._limit_bits(placed)
        row["only_if"], row["unless"] = self._condition(ability.only_if), self._condition(ability.unless)
        row["first_effect"] = first_effect = self._add_effects(prepared)
        self.ops |= int(row["ops"])
        quests = 1 << bearer if placed.source is Source.QUEST else NO_QUEST_NEEDED
        for standing in prepared.standing:
            self._add_standing(
                standing, first_effect, ability.duration, quests, bearer if placed.source is Source.HERO else None
            )
        for flag in prepared.flags:
            setattr(self.rules, flag, True)
        for trigger in prepared.triggers:
            self.listeners[trigger].append(number)
            self.rules.listener_quests[trigger] |= quests
            if placed.source is Source.REWARD:
                self.rules.rewards_for[trigger] |= 1 << bearer
        if ability.when in TAKEN:
            is_own = placed.source is Source.HERO and placed.who == "self"
            for hero in [bearer] if is_own else range(len(self.lineup)):
                self.activated[hero].append(number)


def fill_abilities(rules: Rules, content: Content, scenario: Scenario) -> None:
    """Copy in the abilities of the lineup, the quests and the rewards, and index them by trigger, hero and stat."""
    keys_by_source: list[Iterable[str]] = [scenario.lineup, content.quests, content.rewards]
    bearers = {
        (source, key): number
        for source, keys in zip(Source, keys_by_source, strict=True)
        for number, key in enumerate(keys)
    }
    filler = _Filler(rules, content, scenario.lineup)
    for number, (placed, prepared) in enumerate(zip(content.abilities, _rows_of_abilities(content), strict=True)):
        if (bearer := bearers.get((placed.source, placed.bearer_key))) is not None:
            filler.add(number, placed, prepared, bearer)
    rules.ops = filler.ops
    by_stat = rules.raw["modifier_quests"].reshape(len(Activity), STATS, -1)
    rules.raw["activity_quests"] = np.bitwise_or.reduce(by_stat, axis=1)
    _store_groups(rules, "listeners", "first_listener", filler.listeners)
    _store_groups(rules, "activated", "first_activated", filler.activated)
    _store_groups(rules, "modifiers", "first_modifier", filler.modifiers)


def _store_groups(rules: Rules, field: str, starts_field: str, groups: dict[int, list[Any]]) -> None:
    """Lay the groups end to end in `field`, and note in `starts_field` where each one starts."""
    starts = rules.raw[starts_field][0]
    in_order = [groups.get(group, ()) for group in range(len(starts) - 1)]
    starts[1:] = list(itertools.accumulate(map(len, in_order)))
    for place, item in enumerate(itertools.chain.from_iterable(in_order)):
        rules.raw[field][0, place] = item
