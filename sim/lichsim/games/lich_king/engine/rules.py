"""Defines the rules record, which holds one scenario's content as numbers. Heroes are numbered in lineup order."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_CARD_TYPES, MAX_PILES
from lichsim.engine.records import Flag, Int8, Int16, Ints, Mask, Record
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


class AbilityRow(Record):
    """Holds one ability, apart from its effects."""

    limit_bit: Mask
    """The ability's bit of `state.spent`, or 0 if it has no limit."""
    first_effect: Int16
    source: Int8
    bearer: Int8
    """The number of the hero, quest or reward that has the ability."""
    takes_action: Flag
    leaves_game: Flag
    counts_at_once: Flag
    """The ability takes cards to use, so it counts as used even if it changes nothing."""
    binds_all_contributors: Flag
    """The ability's `add_quest_cards` holds for every hero who contributes, and not only for the one who acts."""
    answers_ghouls: Flag
    """The ability's event is the placing of a ghoul, which has no hero of its own."""
    optional: Flag
    who: Int8
    where: Int8
    anchor: Int8
    """The space that `where` is measured from, or NONE for the space of the hero who has the ability."""
    health_cost: Int8
    needs_alone: Flag
    needs_enemies: Int8
    needs_cards_played: Int8


class EffectRow(Record):
    """Holds one effect that is not a standing effect. An ability's effects lie in consecutive rows."""

    ability: Int16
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
    amount: Int8
    per: Int8
    times: Int8
    spaces: Int8
    who: Int8
    where: Int8
    around: Int8
    anchor: Int8
    pulls_from: Int8
    """The one space that `pull_ghouls` names, or NONE."""
    optional: Flag
    unharmed: Flag
    from_top: Flag
    quest: Int8
    is_last: Flag
    chain_bit: Int8
    """The index of the bit of `state.spent` that is cleared when this effect ends, for `once_a_chain`, or NONE."""


class Modifier(Record):
    """Holds one standing effect on one kind of roll."""

    ability: Int16
    stat: Int8
    amount: Int8
    who: Int8
    """The `Who` that says whose rolls the effect concerns."""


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
    most_connections: Int8
    citadel: Int8
    region_count: Int8
    region: Annotated[Ints, np.int8, MAX_SPACES]
    """The region of each space. The citadel is a region of its own, numbered `region_count`."""
    # The first index of `distance`, `within` and `places` is 0 while the citadel is closed, and 1 once it is open.
    distance: Annotated[Ints, np.int8, 2, MAX_SPACES, MAX_SPACES]
    within: Annotated[Ints, np.int64, 2, MAX_SPACES, MAX_SPACES]
    """A mask of the spaces that lie within a number of steps of a space, indexed by the steps and then the space."""
    places: Annotated[Ints, np.int64, 2, len(Place), MAX_SPACES]
    """A mask of the spaces that each `Place` covers, when measured from each space."""

    quests: Annotated[Sequence[QuestRow], codes.MAX_QUESTS]
    quest_pool: Annotated[Ints, np.int64, codes.MAX_SLOTS]
    """A mask for each region, of the quests that set-up draws from."""
    reward_pool: Mask
    reward_cards: Mask
    """The rewards that go into the hand."""

    abilities: Annotated[Sequence[AbilityRow], codes.MAX_ABILITIES]
    effects: Annotated[Sequence[EffectRow], codes.MAX_EFFECTS]
    once_a_game: Mask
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
