"""The rules record: the content of one table, compiled. Heroes are numbered by their place in the lineup."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_CARD_TYPES, MAX_PILES
from lichsim.engine.records import Flag, Int8, Int16, Ints, Mask, Record
from lichsim.games.lich_king.engine import codes
from lichsim.games.lich_king.engine.codes import ICONS, MAX_HEROES, STATS, Activity, Place, Trigger


class QuestRow(Record):
    icons: Annotated[Ints, np.int64, ICONS]
    """For each icon, a mask of the places on the track that show it."""
    track: Annotated[Ints, np.int8, codes.MAX_TRACK]
    length: Int8
    space: Int8
    damage: Int8


class AbilityRow(Record):
    limit_bit: Mask
    """Its bit of `state.spent`, or 0 if it has no limit."""
    first_effect: Int16
    source: Int8
    bearer: Int8
    """Which hero, quest or reward."""
    takes_action: Flag
    leaves_game: Flag
    counts_at_once: Flag
    """Cards were spent on it, so it counts as used even if it changes nothing."""
    binds_all_contributors: Flag
    """Its `add_quest_cards` holds for every hero who contributes, and not only for the one who acts."""
    answers_ghouls: Flag
    """Its event is a ghoul's placing, which has no hero of its own."""
    optional: Flag
    who: Int8
    where: Int8
    anchor: Int8
    """The space that `where` is measured from, or NONE for the space of the hero who has it."""
    health_cost: Int8
    needs_alone: Flag
    needs_enemies: Int8
    needs_cards_played: Int8


class EffectRow(Record):
    ability: Int16
    op: Int8
    asks: Flag
    """A player chooses its targets."""
    always_has_targets: Flag
    """So that listing actions need not look for them."""
    names_hero: Flag
    """Its hero is `that_hero` for the effects after it."""
    names_space: Flag
    """The space that it chooses is `there` for the effects after it."""
    pooled: Flag
    """Its amount is shared out over the choices. Otherwise each of `times` choices gets all of it."""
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
    """The place of the bit of `state.spent` that its end clears, or NONE."""


class Modifier(Record):
    """One standing effect on one kind of roll."""

    ability: Int16
    stat: Int8
    amount: Int8
    who: Int8
    """Whose rolls it concerns."""


class Rules(Record):
    hero_count: Int8
    solo: Flag
    random_seating: Flag
    max_health: Annotated[Ints, np.int8, MAX_HEROES]
    start_space: Annotated[Ints, np.int8, MAX_HEROES]
    hand_of: Annotated[Ints, np.int8, MAX_HEROES]
    """Each hero's own number, or 0 for all in solo play."""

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
    """The citadel is a region of its own, numbered `region_count`."""
    # The first index of these three is 1 once the citadel is open.
    distance: Annotated[Ints, np.int8, 2, MAX_SPACES, MAX_SPACES]
    within: Annotated[Ints, np.int64, 2, MAX_SPACES, MAX_SPACES]
    """By number of steps and space, a mask of the spaces that near."""
    places: Annotated[Ints, np.int64, 2, len(Place), MAX_SPACES]

    quests: Annotated[Sequence[QuestRow], codes.MAX_QUESTS]
    quest_pool: Annotated[Ints, np.int64, codes.MAX_SLOTS]
    """For each region, the quests that set-up draws from."""
    reward_pool: Mask
    reward_cards: Mask
    """Rewards that go to the hand."""

    abilities: Annotated[Sequence[AbilityRow], codes.MAX_ABILITIES]
    effects: Annotated[Sequence[EffectRow], codes.MAX_EFFECTS]
    once_a_game: Mask
    listeners: Annotated[Ints, np.int16, 3 * codes.MAX_ABILITIES]
    """Abilities, grouped by trigger."""
    first_listener: Annotated[Ints, np.int16, len(Trigger) + 1]
    activated: Annotated[Ints, np.int16, MAX_HEROES * codes.MAX_ABILITIES]
    """Actions and free actions, grouped by the hero who has them or could gain them."""
    first_activated: Annotated[Ints, np.int16, MAX_HEROES + 1]
    rewards_for: Annotated[Ints, np.int64, len(Trigger)]
    """The rewards that have an ability with each trigger."""
    modifiers: Annotated[Sequence[Modifier], codes.MAX_MODIFIERS]
    """Grouped by activity, then by stat."""
    first_modifier: Annotated[Ints, np.int16, len(Activity) * STATS + 1]
