"""Works out which heroes, spaces and cards an effect can reach."""

from typing import NamedTuple

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.bans import allowed_among, destinations
from lichsim.games.lich_king.engine.board import area, heroes_in, spaces_having, stronghold_sites
from lichsim.games.lich_king.engine.cards import held_of, recoverable_rewards, types_discarded
from lichsim.games.lich_king.engine.codes import MAX_MOVE, Around, Kind, Op, Per, Place, Stat, Who
from lichsim.games.lich_king.engine.conditions import is_met, multiplied
from lichsim.games.lich_king.engine.quests import open_quests
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.stack import Legal, impending, offer_items, offer_pass, offer_spaces
from lichsim.games.lich_king.engine.state import Counts, Frame, State

_NOT_CHOSEN = -2


class Aim(NamedTuple):
    """Holds what an effect works with. Each field means the same as that of a `Frame`."""

    owner: int
    origin: int
    goal: int
    heroes: int
    amount: int
    choices_left: int


@jit
def aim_of(frame: Frame) -> Aim:
    """Return the aim of the effect that is under way in a frame."""
    return Aim(
        frame.owner + 0, frame.origin + 0, frame.goal + 0, frame.heroes + 0, frame.amount + 0, frame.choices_left + 0
    )


@jit
def _space_of(state: State, around: int, user: int, that_hero: int, there: int) -> int:
    """Return the space that an `Around` means, or NONE if that rests on a choice that was not made."""
    if around == Around.THERE:
        return there
    hero = that_hero if around == Around.THAT_HERO else user
    return NONE if hero == NONE else state.position[hero] + 0


@jit
def _goal_of(state: State, effect: EffectRow, user: int, that_hero: int, there: int) -> int:
    if effect.to_anchor != NONE or effect.to_around >= Around.PIECE:
        return effect.to_anchor
    goal = _space_of(state, effect.to_around, user, that_hero, there)
    return _NOT_CHOSEN if goal == NONE else goal


@jit
def _subjects(state: State, rules: Rules, effect: EffectRow, user: int, that_hero: int, origin: int) -> int:
    """Return a mask of the heroes that an effect can act on."""
    heroes = (1 << rules.hero_count) - 1
    if effect.who == Who.SELF:
        heroes = 1 << user
    elif effect.who == Who.THAT_HERO:
        heroes = 0 if that_hero == NONE else 1 << that_hero
    elif effect.who == Who.CURRENT:
        heroes = 1 << state.current
    elif effect.who == Who.ANOTHER or effect.who == Who.OTHERS:
        heroes &= ~(1 << user)
    if effect.heroes_by_place:
        heroes &= heroes_in(state, rules, reach(state, rules, effect, origin))
    return heroes & effect.heroes


@jit
def _amount_of(state: State, rules: Rules, effect: EffectRow, user: int, origin: int, counts: Counts) -> int:
    """Return the effect's amount, multiplied by whatever its `per` counts."""
    if effect.multiplier.per == Per.ONCE:
        return effect.amount
    return multiplied(state, rules, effect.amount, effect.multiplier, user, origin, counts)


@jit_out_of_line
def _aim_in_full(
    state: State, rules: Rules, effect: EffectRow, user: int, that_hero: int, there: int, counts: Counts
) -> Aim:
    origin = effect.anchor + 0 if effect.anchor != NONE else _space_of(state, effect.around, user, that_hero, there)
    goal, hero = _goal_of(state, effect, user, that_hero, there), user if that_hero == NONE else that_hero
    heroes = amount = 0
    if (
        origin != NONE
        and goal != _NOT_CHOSEN
        and is_met(state, rules, effect.only_if, effect.unless, user, hero, origin, counts)
    ):
        heroes = _subjects(state, rules, effect, user, that_hero, origin)
        amount = _amount_of(state, rules, effect, user, origin, counts)
    choices = (amount if effect.pooled else effect.choices + 0) * (amount != 0)
    return Aim(user + 0, origin + 0, goal + 0, heroes + 0, amount + 0, choices + 0)


@jit
def aim(state: State, rules: Rules, effect: EffectRow, user: int, that_hero: int, there: int, counts: Counts) -> Aim:
    """Return the aim of an effect that is about to start.

    Its amount is 0 if the effect is skipped, because its condition fails or it rests on a choice that was not made.
    """
    if effect.is_plain:
        return Aim(user + 0, state.position[user] + 0, NONE + 0, 1 << user, effect.amount + 0, effect.choices + 0)
    return _aim_in_full(state, rules, effect, user, that_hero, there, counts)


@jit
def _narrowed(state: State, rules: Rules, effect: EffectRow, spaces: int, origin: int) -> int:
    """Return those of `spaces` that the effect's `having` and `other` leave."""
    if effect.having != NONE:
        spaces &= spaces_having(state, rules, effect.having)
    return spaces & ~(int(effect.other) << origin)


@jit
def reach(state: State, rules: Rules, effect: EffectRow, origin: int) -> int:
    """Return a mask of the spaces that an effect's place covers."""
    return _narrowed(state, rules, effect, area(state, rules, effect.where, origin), origin)


@jit_rarely_run
def _allowed_by_to(state: State, rules: Rules, effect: EffectRow, goal: int, start: int) -> int:
    """Return a mask of the other spaces that an effect's `to` allows, for a piece on `start`."""
    spaces = area(state, rules, effect.to, start if goal == NONE else goal) & ~(1 << start)
    return spaces if effect.to_having == NONE else spaces & spaces_having(state, rules, effect.to_having)


@jit
def enemy_destinations(state: State, rules: Rules, effect: EffectRow, goal: int, start: int, is_ghoul: bool) -> int:
    """Return a mask of where an effect can move an enemy from `start`. A ghoul cannot go where it would overrun."""
    return _allowed_by_to(state, rules, effect, goal, start) & ~(state.full_spaces if is_ghoul else 0)


@jit_rarely_run
def _movable(state: State, rules: Rules, effect: EffectRow, aimed: Aim, is_ghoul: bool) -> int:
    """Return a mask of the spaces from which an effect can move a ghoul, or else an abomination."""
    spaces = reach(state, rules, effect, aimed.origin) & (state.ghoul_spaces if is_ghoul else state.abomination_spaces)
    unchecked = spaces
    while unchecked:
        space = lowest_bit(unchecked)
        unchecked &= unchecked - 1
        spaces &= ~(int(enemy_destinations(state, rules, effect, aimed.goal, space, is_ghoul) == 0) << space)
    return spaces


@jit
def _hero_destinations(state: State, rules: Rules, effect: EffectRow, aimed: Aim, hero: int) -> int:
    """Return a mask of where a `move` or a `place` can take `hero`."""
    here = state.position[hero]
    if effect.op == Op.MOVE:
        spaces = destinations(state, rules, hero, min(aimed.amount, MAX_MOVE))
    else:
        spaces = allowed_among(state, rules, Stat.FORBID_ENTRY, hero, area(state, rules, Place.ANYWHERE, 0)) | 1 << here
    if effect.to == NONE:
        return spaces
    goal = rules.start_space[hero] + 0 if effect.to_around == Around.START else aimed.goal
    return spaces & _allowed_by_to(state, rules, effect, goal, here)


@jit
def _around_group(state: State, rules: Rules, group: int) -> int:
    """Return a mask of the spaces that are connected to any of the mask `group`."""
    frontier = 0
    while group:
        frontier |= area(state, rules, Place.CONNECTED, lowest_bit(group))
        group &= group - 1
    return frontier


@jit_out_of_line
def _group_links(state: State, rules: Rules, origin: int, choices_left: int) -> int:
    """Return a mask of the spaces next to the group that have ghouls, or that lead to some in the choices left."""
    group = state.marked | 1 << origin
    links = frontier = _around_group(state, rules, group) & ~group
    while frontier:
        space = lowest_bit(frontier)
        frontier &= frontier - 1
        if not rules.within[state.citadel_open, min(choices_left - 1, MAX_MOVE), space] & state.ghoul_spaces & ~group:
            links &= ~(1 << space)
    return links


@jit
def _vacated_sites(state: State, rules: Rules) -> int:
    """Return a mask with the space of a quest that has just been completed, if a stronghold can take its place."""
    sites = 0
    for region in range(rules.region_count):
        if state.quest[region] != NONE and state.progress[region] == rules.quests[state.quest[region]].length:
            sites |= 1 << rules.quests[state.quest[region]].space
    return sites & ~state.strongholds if count_bits(state.strongholds) < rules.strongholds else 0


@jit_out_of_line
def _damage_area(state: State, rules: Rules, effect: EffectRow, origin: int) -> int:
    """Return a mask of the spaces that an effect which shares out its amount can still hit, given those it has."""
    hit = state.marked | int(effect.where == Place.GROUP) << origin
    if count_bits(hit) >= effect.spaces:
        return hit
    if effect.where == Place.GROUP:
        return hit | _around_group(state, rules, hit)
    if effect.where == Place.ANY_REGION and hit:
        return _narrowed(state, rules, effect, area(state, rules, Place.REGION, lowest_bit(hit)), origin)
    return reach(state, rules, effect, origin)


@jit
def abomination_targets(state: State, rules: Rules, effect: EffectRow, aimed: Aim) -> int:
    """Return a mask of the spaces from which an effect has enough left to remove or move an abomination."""
    if not 0 < effect.abomination_cost <= aimed.choices_left:
        return 0
    if effect.op == Op.MOVE_ENEMIES:
        return _movable(state, rules, effect, aimed, False)
    return _damage_area(state, rules, effect, aimed.origin) & state.abomination_spaces


@jit
def _markers(state: State, rules: Rules, op: int, hero: int) -> int:
    """Return a mask of the spaces of the quests that `hero` can advance, or that can retreat."""
    spaces = open_quests(state, rules)
    if op != Op.RETREAT_QUEST:
        return allowed_among(state, rules, Stat.FORBID_QUEST, hero, spaces)
    for region in range(rules.region_count + 1):
        if state.quest[region] != NONE and state.progress[region] == rules.starting_progress:
            spaces &= ~(1 << rules.quests[state.quest[region]].space)
    return spaces


@jit
def chooses_items(op: int) -> bool:
    """Return whether the targets of an effect are cards or rewards, and not spaces."""
    return Op.TAKE_DISCARDS <= op <= Op.RECOVER_REWARD


@jit
def _items(state: State, rules: Rules, effect: EffectRow, user: int, hero: int) -> int:
    """Return a mask of the cards or rewards that an effect can choose along with `hero`."""
    op = effect.op
    if op == Op.TAKE_DISCARDS:
        cards = 0
        for card in range(rules.card_types):
            cards |= int(has(effect.multiplier.icons, rules.card_icon[card])) << card
        return cards & types_discarded(state, effect.from_top)
    if op == Op.RECOVER_REWARD:
        return recoverable_rewards(state, rules)
    if rules.hand_of[hero] == rules.hand_of[user]:
        return 0
    return held_of(state, rules, user if op == Op.GIVE_CARDS else hero, effect.multiplier.icons)


@jit
def _ghoul_targets(state: State, rules: Rules, effect: EffectRow, origin: int, choices_left: int) -> int:
    """Return a mask of the spaces that a `remove_ghouls` can choose."""
    if effect.where != Place.GROUP:
        return reach(state, rules, effect, origin) & state.ghoul_spaces & ~state.marked
    # An optional group asks before it takes its first space, which any other group takes at once.
    is_unopened = effect.optional and not state.marked
    choices = choices_left - int(is_unopened)
    links = _group_links(state, rules, origin, choices) if choices > 0 else 0
    return int(links != 0 or state.ghouls[origin] > 0) << origin if is_unopened else links


@jit_out_of_line
def targets(state: State, rules: Rules, effect: EffectRow, aimed: Aim, hero: int) -> int:
    """Return a mask of the spaces, or if `chooses_items` the items, that can be chosen along with `hero`."""
    op, origin, here = effect.op, aimed.origin, state.position[hero]
    if op <= Op.PLACE:
        return _hero_destinations(state, rules, effect, aimed, hero)
    if op == Op.REMOVE_GHOULS:
        return _ghoul_targets(state, rules, effect, origin, aimed.choices_left)
    if op == Op.FIGHT:
        spaces = reach(state, rules, effect, here if effect.anchor == NONE else effect.anchor)
        return allowed_among(
            state, rules, Stat.FORBID_FIGHT, hero, spaces & (state.ghoul_spaces | state.abomination_spaces)
        )
    if op == Op.DAMAGE_ENEMIES:
        return _damage_area(state, rules, effect, origin) & state.ghoul_spaces if effect.hits_ghouls else 0
    if op == Op.MOVE_ENEMIES:
        return _movable(state, rules, effect, aimed, True) if effect.hits_ghouls else 0
    if chooses_items(op):
        return _items(state, rules, effect, aimed.owner, hero)
    if op == Op.QUEST:
        return _markers(state, rules, op, hero) & 1 << here
    if op == Op.REDIRECT:
        return int(impending(state).amount != 0 and hero != impending(state).owner) << here
    if effect.heroes_by_place:
        return 1 << here
    if op == Op.CLEANSE:
        return state.scourge_discards
    spaces = reach(state, rules, effect, origin if effect.pulls_from == NONE else effect.pulls_from)
    if op == Op.PULL_GHOULS:
        has_room = area(state, rules, Place.HERE, origin) & ~state.full_spaces != 0
        return spaces & state.ghoul_spaces & ~(1 << origin) if has_room else 0
    if op == Op.STRONGHOLD:
        return spaces & (stronghold_sites(state, rules) | _vacated_sites(state, rules))
    if op == Op.REMOVE_STRONGHOLD:
        return spaces & state.strongholds
    if op == Op.ADVANCE_QUEST or op == Op.RETREAT_QUEST:
        return spaces & _markers(state, rules, op, hero)
    return spaces & ~state.marked


@jit
def has_targets(state: State, rules: Rules, effect: EffectRow, aimed: Aim) -> bool:
    """Return whether an effect has anything left to choose, for any of the heroes aimed at."""
    if aimed.choices_left <= 0:
        return False
    heroes = aimed.heroes
    while heroes:
        if targets(state, rules, effect, aimed, lowest_bit(heroes)):
            return True
        heroes &= heroes - 1
    return abomination_targets(state, rules, effect, aimed) != 0


@jit
def list_choices(state: State, rules: Rules, legal: Legal, frame: Frame) -> int:
    """List the targets of the effect in `frame`, with a pass if it may stop, and return their number."""
    effect, aimed, heroes = rules.effects[frame.row], aim_of(frame), frame.heroes + 0
    count = offer_pass(legal) if frame.may_stop else 0
    while heroes:
        hero = lowest_bit(heroes)
        heroes &= heroes - 1
        options = targets(state, rules, effect, aimed, hero)
        if chooses_items(effect.op):
            count = offer_items(legal, count, Kind.CHOOSE, hero, options)
        else:
            count = offer_spaces(legal, count, Kind.CHOOSE, hero, options)
    kind = Kind.PICK_ABOMINATION if effect.op == Op.MOVE_ENEMIES else Kind.HIT_ABOMINATION
    return offer_spaces(legal, count, kind, frame.owner, abomination_targets(state, rules, effect, aimed))
