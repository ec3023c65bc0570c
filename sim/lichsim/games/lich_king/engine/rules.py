"""Defines the rules record, which holds one scenario's content as numbers. Heroes are numbered in lineup order."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES, SPACE_LANES
from lichsim.engine.decks import MAX_CARD_TYPES, MAX_PILES
from lichsim.engine.records import Flag, Int8, Int16, Int32, Ints, Mask, Record
from lichsim.games.lich_king.engine import codes
from lichsim.games.lich_king.engine.codes import ICONS, MAX_HEROES, STATS, Activity, Place, Trigger


class QuestRow(Record):
    """Holds one quest."""

    icons: Annotated[Ints, np.int64, ICONS]
    """A mask for each icon, of the positions on the track that show it."""
    track: Annotated[Ints, np.int8, codes.MAX_TRACK]
    length: Int8
    space: Int8
    damage: Int8


class ConditionRow(Record):
    """Holds one `only_if` or `unless`. A number is the least that meets it, unless its name says otherwise."""

    spaces: Mask
    features: Int8
    """A mask of `Feature`s. The space must be one of `spaces` or have one of these, unless both are empty."""
    heroes: Int8
    """A mask of the heroes whom it can hold for."""
    alone: Flag
    own_actions: Flag
    enemies: Int8
    ghouls: Int8
    abominations: Int8
    health_at_most: Int8
    their_health_at_most: Int8
    cards_held: Int8
    despair: Int8
    cards_played: Int8
    successes: Int8
    blocks: Int8
    enemies_removed: Int8


class Multiplier(Record):
    """Says what an amount is multiplied by: the number of `per`, divided by `every` and rounded down."""

    per: Int8
    every: Int8
    icons: Int8
    """A mask of the icons of the cards that the effect concerns."""


class AbilityRow(Record):
    """Holds one ability, apart from its effects."""

    limit_bits: Mask
    """The ability's bits of `state.spent`, one for each use that its limit allows. It is 0 if it has no limit."""
    ops: Mask
    """A mask of the `Op`s among its effects."""
    first_effect: Int16
    only_if: Int16
    """The index of a condition, or 0 for none. The same goes for `unless`."""
    unless: Int16
    source: Int8
    bearer: Int8
    """The number of the hero, quest or reward that has the ability."""
    actions: Int8
    """The number of actions that the ability takes."""
    leaves_game: Flag
    counts_at_once: Flag
    """The ability takes cards to use, so it counts as used even if it changes nothing."""
    binds_all_contributors: Flag
    """The ability's `add_quest_cards` holds for every hero who contributes, and not only for the one who acts."""
    answers_ghouls: Flag
    """The ability's event is the Scourge's doing, and has no hero of its own."""
    is_always_there: Flag
    """It is a hero's own action, with no place or condition."""
    follows_action: Flag
    once_a_chain: Flag
    optional: Flag
    kinds: Int8
    """A mask of the kinds of its event that it answers, which are `Activity`s, `Harm`s or `Icon`s."""
    who: Int8
    where: Int8
    anchor: Int8
    """The space that `where` is measured from, or NONE for the space of the hero who has the ability."""
    health_cost: Int8
    card_cost: Int8
    cost_icons: Int8


class EffectRow(Record):
    """Holds one effect that is not a standing effect. An ability's effects lie in consecutive rows."""

    ability: Int16
    only_if: Int16
    unless: Int16
    loop_row: Int16
    """The `choose_hero` to go back to while it has heroes left, if the ability ends at this effect, or NONE."""
    op: Int8
    asks: Flag
    """A player chooses the effect's targets."""
    always_has_targets: Flag
    """The effect can start in any position, so listing the actions need not look for its targets."""
    names_hero: Flag
    """The effect's hero is `that_hero` for the effects after it."""
    names_space: Flag
    """The space that the effect chooses is `there` for the effects after it."""
    pooled: Flag
    """The amount is shared out over the choices. Otherwise each of `times` choices gets all of it."""
    is_mandatory: Flag
    """A series of choices cannot stop early."""
    for_each: Flag
    """Each of several heroes has the whole effect in turn. For `choose_hero`, each has the effects after it."""
    amount: Int8
    multiplier: Multiplier
    times: Int8
    choices: Int8
    """The number of choices that the effect asks for, unless it is pooled and its amount is multiplied."""
    is_plain: Flag
    """The effect is for its user, is measured from their space, and has a fixed amount and no condition or `to`."""
    spaces: Int8
    who: Int8
    heroes: Int8
    """A mask of the heroes that `who` may mean."""
    heroes_by_place: Flag
    """`where` says where the effect's heroes must be."""
    where: Int8
    around: Int8
    anchor: Int8
    having: Int8
    """The `Feature` that a space needs to count as part of `where`, or NONE."""
    other: Flag
    """The space that `where` is measured from does not count as part of it."""
    pulls_from: Int8
    """The one space that `pull_ghouls` names, or NONE."""
    to: Int8
    """The `Place` that a piece can be moved to, or NONE for any. The next three fields go with it."""
    to_around: Int8
    to_anchor: Int8
    to_having: Int8
    hits_ghouls: Flag
    abomination_cost: Int8
    """How much of the amount it takes to remove or move an abomination, or 0 if the effect cannot."""
    bonus: Int8
    optional: Flag
    unharmed: Flag
    from_top: Flag
    deck: Int8
    from_bottom: Flag
    take: Int8
    bury: Int8
    reorder: Flag
    slot: Int8
    """The row of `state.lasting` that a GRANT fills. `stat` is what it changes, in the mask of `Activity`s `rolls`."""
    stat: Int8
    rolls: Int8
    quest: Int8
    is_last: Flag


class Modifier(Record):
    """Holds one standing effect on one kind of roll."""

    ability: Int16
    stat: Int8
    amount: Int8
    who: Int8
    """The `Who` that says whose rolls the effect concerns."""
    slot: Int8
    """For an effect with a duration, the row of `state.lasting` that holds its amounts. Otherwise NONE."""
    deck: Int8
    is_plain: Flag
    """The amount is always `amount`."""
    multiplier: Multiplier


class Rules(Record):
    """Holds all that stays the same during a game."""

    hero_count: Int8
    solo: Flag
    random_seating: Flag
    max_health: Annotated[Ints, np.int8, MAX_HEROES]
    start_space: Annotated[Ints, np.int8, MAX_HEROES]
    hand_of: Annotated[Ints, np.int8, MAX_HEROES]
    """The hand that each hero uses: the hero's own number, or 0 for everyone in solo play."""

    ghouls: Int16
    abominations: Int8
    strongholds: Int8
    despair_limit: Int8
    scourge_rates: Annotated[Ints, np.int8, MAX_PILES + 1]
    actions: Int8
    hero_draws: Int8
    hand_limit: Int8
    starting_hand: Int8
    starting_stacks: Int8
    starting_ghouls: Annotated[Ints, np.int8, MAX_SPACES]
    starting_abominations: Int8
    ghouls_per_space: Int8
    abomination_health: Int8
    abomination_damage: Int8
    lich_king_damage: Int8
    stronghold_healing: Int8
    overrun_despair: Int8
    defeat_despair: Int8
    quest_cards: Int8
    starting_progress: Int8
    piles: Int8
    stronghold_piles: Mask

    dice: Int8
    faces: Int8
    face_successes: Annotated[Ints, np.int8, codes.MAX_FACES]
    face_blocks: Annotated[Ints, np.int8, codes.MAX_FACES]

    card_types: Int8
    card_icon: Annotated[Ints, np.int8, MAX_CARD_TYPES]
    card_value: Annotated[Ints, np.int8, MAX_CARD_TYPES]
    card_count: Annotated[Ints, np.int8, MAX_CARD_TYPES]
    cards_with_icon: Annotated[Ints, np.int64, ICONS]

    space_count: Int8
    citadel: Int8
    region_count: Int8
    region: Annotated[Ints, np.int8, MAX_SPACES]
    """The region of each space. The citadel is a region of its own, numbered `region_count`."""
    # The first index of `distance`, `within` and `places` is 0 while the citadel is closed, and 1 once it is open.
    distance: Annotated[Ints, np.int8, 2, MAX_SPACES, SPACE_LANES]
    within: Annotated[Ints, np.int64, 2, MAX_SPACES, MAX_SPACES]
    """A mask of the spaces that lie within a number of steps of a space, indexed by the steps and then the space."""
    places: Annotated[Ints, np.int64, 2, len(Place), MAX_SPACES]
    """A mask of the spaces that each `Place` covers, when measured from each space."""

    quests: Annotated[Sequence[QuestRow], codes.MAX_QUESTS]
    quest_pool: Annotated[Ints, np.int64, codes.MAX_SLOTS]
    """A mask for each region, of the quests that set-up draws from."""
    reward_pool: Mask
    sure_reward: Int8
    """A reward that set-up always deals, so that a study can measure it, or NONE."""
    reward_cards: Mask
    """The rewards that go into the hand."""

    abilities: Annotated[Sequence[AbilityRow], codes.MAX_ABILITIES]
    effects: Annotated[Sequence[EffectRow], codes.MAX_EFFECTS]
    conditions: Annotated[Sequence[ConditionRow], codes.MAX_CONDITIONS]
    once_a_game: Mask
    """`once_a_game`, `once_a_round` and `refreshable` are masks of bits of `state.spent`."""
    once_a_round: Mask
    refreshable: Mask
    ends_with_turn: Int32
    """Each of the `ends_` fields is a mask of the rows of `state.lasting` that are cleared at that moment."""
    ends_before_turn: Int32
    ends_with_action: Int32
    ends_with_roll: Annotated[Ints, np.int32, len(Activity)]
    ops: Mask
    """A mask of the `Op`s among the effects of all the abilities."""
    # These flags let a scenario skip the checks for what its content never does.
    bans_actions: Flag
    bans_abilities: Flag
    bends_contributions: Flag
    counts_rolls: Flag
    watches_damage: Flag
    bends_hand_limit: Flag
    listeners: Annotated[Ints, np.int16, 3 * codes.MAX_ABILITIES]
    """The numbers of the abilities, grouped by trigger. `first_listener` says where each group starts."""
    first_listener: Annotated[Ints, np.int16, len(Trigger) + 1]
    activated: Annotated[Ints, np.int16, MAX_HEROES * codes.MAX_ABILITIES]
    """The actions and free actions, grouped by the hero who has them or could gain them."""
    first_activated: Annotated[Ints, np.int16, MAX_HEROES + 1]
    rewards_for: Annotated[Ints, np.int64, len(Trigger)]
    """A mask for each trigger, of the rewards that have an ability with it."""
    modifiers: Annotated[Sequence[Modifier], codes.MAX_MODIFIERS]
    """The standing effects, grouped by activity and then by stat. `first_modifier` says where each group starts."""
    first_modifier: Annotated[Ints, np.int16, len(Activity) * STATS + 1]
    modifier_quests: Annotated[Ints, np.int64, len(Activity) * STATS, codes.ANYONE + 1]
    """A mask for each group of `modifiers` and each hero, of the quests that it needs to concern that hero.

    So most groups need no closer look.
    """
    activity_quests: Annotated[Ints, np.int64, len(Activity), codes.ANYONE + 1]
    """The same for all the groups of an activity together."""
    listener_quests: Annotated[Ints, np.int64, len(Trigger)]
    """A mask for each group of `listeners`, of the quests that it needs."""
