"""Works out which heroes, spaces and cards an effect can reach."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import area, destinations, heroes_in, stronghold_sites
from lichsim.games.lich_king.engine.cards import types_discarded
from lichsim.games.lich_king.engine.codes import MAX_MOVE, Around, Kind, Op, Place, Who
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.stack import Legal, offer_items, offer_pass, offer_spaces
from lichsim.games.lich_king.engine.state import Frame, State


@jit
def origin_of(state: State, effect: EffectRow, user: int, that_hero: int, there: int) -> int:
    """Return the space that the effect is measured from, or NONE if that rests on a choice that was not made."""
    if effect.anchor != NONE:
        return effect.anchor
    if effect.around == Around.THERE:
        return there
    hero = that_hero if effect.around == Around.THAT_HERO else user
    return NONE if hero == NONE else state.position[hero] + 0


@jit
def subjects(state: State, rules: Rules, effect: EffectRow, user: int, that_hero: int, origin: int) -> int:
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
    # Only for these effects does `where` say where the heroes must be.
    if effect.op in (Op.MOVE, Op.PLACE, Op.CHOOSE_HERO, Op.HEAL, Op.HURT):
        heroes &= heroes_in(state, rules, area(state, rules, effect.where, origin))
    return heroes


@jit_out_of_line
def _group_links(state: State, rules: Rules, origin: int, choices_left: int) -> int:
    """Return a mask of the spaces next to the group that have ghouls, or that lead to some in the choices left."""
    members = group = state.marked | 1 << origin
    frontier = 0
    while members:
        frontier |= area(state, rules, Place.CONNECTED, lowest_bit(members))
        members &= members - 1
    links = frontier = frontier & ~group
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


@jit
def damage_area(state: State, rules: Rules, effect: EffectRow, origin: int) -> int:
    """Return a mask of the spaces that a `damage_enemies` effect can still hit, given those that it has hit."""
    if count_bits(state.marked) >= effect.spaces:
        return state.marked
    if effect.where == Place.ANY_REGION and state.marked:
        return area(state, rules, Place.REGION, lowest_bit(state.marked))
    return area(state, rules, effect.where, origin)


@jit
def abomination_targets(state: State, rules: Rules, effect: EffectRow, origin: int, choices_left: int) -> int:
    """Return a mask of the spaces on which an effect has enough damage left to remove an abomination."""
    if effect.op != Op.DAMAGE_ENEMIES or choices_left < rules.abomination_health:
        return 0
    return damage_area(state, rules, effect, origin) & state.abomination_spaces


@jit_out_of_line
def targets(state: State, rules: Rules, effect: EffectRow, hero: int, origin: int, choices_left: int) -> int:
    """Return a mask of the spaces, or for TAKE_DISCARDS the cards, that can be chosen along with `hero`."""
    op = effect.op
    if op == Op.MOVE:
        return destinations(state, rules, hero, effect.amount)
    if op == Op.PLACE:
        return area(state, rules, Place.ANYWHERE, 0)
    if op == Op.FIGHT:
        reach = area(state, rules, effect.where, state.position[hero] if effect.anchor == NONE else effect.anchor)
        return reach & (state.ghoul_spaces | state.abomination_spaces)
    if op == Op.CHOOSE_HERO or op == Op.HEAL or op == Op.HURT:
        return 1 << state.position[hero]
    if op == Op.TAKE_DISCARDS:
        return types_discarded(state, effect.from_top)
    if op == Op.DAMAGE_ENEMIES:
        return damage_area(state, rules, effect, origin) & state.ghoul_spaces
    if op == Op.CLEANSE:
        return state.scourge_discards
    if effect.where == Place.GROUP:
        # An optional group asks before it takes its first space, which any other group takes at once.
        is_unopened = effect.optional and not state.marked
        choices = choices_left - int(is_unopened)
        links = _group_links(state, rules, origin, choices) if choices > 0 else 0
        return int(links != 0 or state.ghouls[origin] > 0) << origin if is_unopened else links
    reach = area(state, rules, effect.where, origin if effect.pulls_from == NONE else effect.pulls_from)
    if op == Op.STRONGHOLD:
        return reach & (stronghold_sites(state, rules) | _vacated_sites(state, rules))
    if op == Op.PULL_GHOULS:
        return 0 if has(state.full_spaces, origin) else reach & state.ghoul_spaces & ~(1 << origin)
    return reach & state.ghoul_spaces & ~state.marked


@jit
def has_targets(state: State, rules: Rules, effect: EffectRow, heroes: int, origin: int, choices_left: int) -> bool:
    """Return whether an effect has anything left to choose, for any hero in the mask `heroes`."""
    if choices_left <= 0:
        return False
    while heroes:
        if targets(state, rules, effect, lowest_bit(heroes), origin, choices_left):
            return True
        heroes &= heroes - 1
    return abomination_targets(state, rules, effect, origin, choices_left) != 0


@jit
def can_start(state: State, rules: Rules, effect: EffectRow, user: int) -> bool:
    """Return whether an ability that begins with this effect has anything to choose from."""
    if effect.always_has_targets:
        return True
    origin = origin_of(state, effect, user, user, state.position[user])
    choices = effect.amount + 0 if effect.pooled else effect.times + 0
    if effect.where == Place.GROUP and not effect.optional:
        if state.ghouls[origin]:
            return True
        choices -= 1
    return has_targets(state, rules, effect, subjects(state, rules, effect, user, user, origin), origin, choices)


@jit
def awaits_choice(state: State, rules: Rules, frame: Frame) -> bool:
    """Return whether the effect in `frame` still has a choice to ask for."""
    if frame.choices_left <= 0:
        return False
    return has_targets(state, rules, rules.effects[frame.row], frame.heroes, frame.origin, frame.choices_left)


@jit
def list_choices(state: State, rules: Rules, legal: Legal, frame: Frame) -> int:
    """List the targets of the effect in `frame`, with a pass if it may stop, and return their number."""
    effect = rules.effects[frame.row]
    origin, heroes = frame.origin, frame.heroes + 0
    count = offer_pass(legal) if frame.may_stop else 0
    while heroes:
        hero = lowest_bit(heroes)
        heroes &= heroes - 1
        options = targets(state, rules, effect, hero, origin, frame.choices_left)
        if effect.op == Op.TAKE_DISCARDS:
            count = offer_items(legal, count, Kind.CHOOSE, hero, options)
        else:
            count = offer_spaces(legal, count, Kind.CHOOSE, hero, options)
    abominations = abomination_targets(state, rules, effect, origin, frame.choices_left)
    return offer_spaces(legal, count, Kind.HIT_ABOMINATION, frame.owner, abominations)
