"""Lists the legal actions.

A player gets priority whether or not they can respond, and the play loop passes for one who cannot. So the state goes
through the same steps either way, and does not reveal who could have responded.
"""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.primitives import lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine import combat
from lichsim.games.wow_tcg.engine.chain import open_targets
from lichsim.games.wow_tcg.engine.codes import SPAN, Ask, Kind, Mark, Stage, Verb, When, Zone
from lichsim.games.wow_tcg.engine.costs import can_use, first_x, strike_cost
from lichsim.games.wow_tcg.engine.damage import ready_armor
from lichsim.games.wow_tcg.engine.masks import bit, count_of, members
from lichsim.games.wow_tcg.engine.pieces import spare_tokens
from lichsim.games.wow_tcg.engine.rows import choices
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import groups_of, scope_of
from lichsim.games.wow_tcg.engine.side_questions import equipment_to_keep, highest_bid, highest_bidders
from lichsim.games.wow_tcg.engine.state import Legal, State, has_room, is_marked
from lichsim.games.wow_tcg.engine.upkeep import rivals_for_room

_LONG_LIST = MAX_ACTIONS // 4
"""With more attackers than this, identical tokens are not all listed, which leaves room for other actions."""


@jit
def _offer(legal: Legal, count: int, kind: int, item: int, power: int) -> int:
    """Append an action to the list unless it is full, and return the new count, as every `_offer` function does."""
    if count == MAX_ACTIONS:
        return count
    action = legal[count]
    action.kind, action.item, action.power = kind, item, power
    return count + 1


@jit
def _offer_pass(legal: Legal) -> int:
    return _offer(legal, 0, Kind.PASS, NONE, NONE)


@jit
def _offer_each(legal: Legal, count: int, kind: int, mask: int, group: int) -> int:
    """Offer one action for each member of a mask, within one group of `groups_of`."""
    for member in members(mask):
        count = _offer(legal, count, kind, group * SPAN + member, NONE)
    return count


@jit_out_of_line
def _offer_powers(state: State, rules: Rules, legal: Legal, count: int, kind: int, source: int, card: int) -> int:
    """Offer each power of a card that the player can now play, use or complete."""
    when = When.PLAY if kind == Kind.PLAY else When.USE
    for power in range(rules.cards[card].first_power, rules.cards[card].end_power):
        if rules.powers[power].when == when and can_use(state, rules, state.seat, source, card, power):
            count = _offer(legal, count, kind, card if source == NONE else source, power)
    return count


@jit
def _offer_cards(state: State, rules: Rules, legal: Legal, count: int, kind: int, kinds: int) -> int:
    """Offer the powers of each of the player's cards in a mask of kinds."""
    while kinds:
        count = _offer_powers(state, rules, legal, count, kind, NONE, state.seat * SPAN + lowest_bit(kinds))
        kinds &= kinds - 1
    return count


@jit
def _offer_payment_powers(state: State, rules: Rules, legal: Legal, count: int) -> int:
    """Offer the powers that the player's pieces can use, including those of gifts."""
    able = state.players[state.seat].pieces & ~state.marks[Mark.SILENCED]
    sources = able & state.watchers[When.USE]
    for source in members(sources):
        count = _offer_powers(state, rules, legal, count, Kind.USE, source, state.pieces[source].card)
    for place in range(state.standing_count):
        effect = rules.effects[state.standings[place].effect]
        sources = able & state.standings[place].pieces if effect.verb == Verb.GIVE else 0
        for source in members(sources):
            count = _offer_powers(state, rules, legal, count, Kind.USE, source, effect.card)
    return count


@jit
def is_own_action_phase(state: State) -> bool:
    """Return whether the player to move is in their own action phase, with the chain empty."""
    return state.stage == Stage.ACTION and state.chain_length == 0 and state.seat == state.turn_seat


@jit
def _able_attackers(state: State, rules: Rules) -> tuple[int, bool]:
    """Return a mask of the attackers that have someone to attack, and whether one of them must attack."""
    waiting, able, must = combat.possible_attackers(state, state.seat), 0, False
    if not state.standing_count:
        return waiting if combat.open_to_attack(state, rules, state.seat) else 0, False
    for slot in members(waiting):
        if combat.possible_defenders(state, rules, slot):
            able |= bit(slot)
            must |= combat.goaders(state, rules, slot) != 0
    return able, must


@jit
def _list_with_priority(state: State, rules: Rules, legal: Legal) -> int:
    """List what a player with priority can do, and return the count."""
    seat, count = state.seat, _offer_pass(legal)
    player, deck = state.players[seat], rules.decks[seat]
    hand = player.piles[Zone.HAND].kinds
    playable = deck.playable if is_marked(state, Mark.PLAYS_INSTANTLY, seat) else deck.instants
    if is_own_action_phase(state):
        attackers, must_attack = _able_attackers(state, rules)
        if count_of(attackers) > _LONG_LIST:
            attackers &= ~spare_tokens(state, attackers)
        count, playable = _offer_each(legal, 0 if must_attack else count, Kind.ATTACK, attackers, 0), deck.playable
        if state.placed < rules.resources_a_turn:
            count = _offer_each(legal, count, Kind.PLACE_QUEST, hand & deck.quests, seat)
            count = _offer_each(legal, count, Kind.PLACE, hand, seat)
    elif state.stage == Stage.DEFENSE:
        weapons = combat.usable_weapons(state, seat)
        for weapon in members(weapons):
            if strike_cost(state, rules, seat, weapon, False) <= player.ready:
                count = _offer(legal, count, Kind.STRIKE, weapon, NONE)
    if not is_marked(state, Mark.CANNOT_PLAY, seat):
        count = _offer_cards(state, rules, legal, count, Kind.PLAY, hand & playable)
    count = _offer_cards(state, rules, legal, count, Kind.COMPLETE, player.piles[Zone.RESOURCES].kinds)
    return _offer_payment_powers(state, rules, legal, count)


@jit_out_of_line
def _list_picks(state: State, rules: Rules, legal: Legal) -> int:
    """List what the current row can target or choose, and return the count."""
    effect, is_target = rules.effects[state.work.row], state.asking == Ask.TARGET
    selector = rules.selectors[effect.target if is_target else effect.on]
    count = _offer_pass(legal) if selector.up_to else 0
    groups = groups_of(state, rules, selector, scope_of(state.link, state.seat))
    while groups:
        group = lowest_bit(groups)
        groups &= groups - 1
        found = open_targets(state, rules, group) if is_target else choices(state, rules, group)
        count = _offer_each(legal, count, Kind.PICK, found, group)
    return count if count else _offer_pass(legal)


@jit_out_of_line
def _list_answers(state: State, rules: Rules, legal: Legal) -> int:
    """List the answers to any question but priority, and return the count."""
    asking, seat, link = state.asking, state.seat, state.link
    if asking == Ask.DEFENDER:
        return _offer_each(legal, 0, Kind.PICK, combat.possible_defenders(state, rules, state.attacker), 0)
    if asking == Ask.TARGET or asking == Ask.CHOICE:
        return _list_picks(state, rules, legal)
    if asking == Ask.DISCARD:
        return _offer_each(legal, 0, Kind.PICK, state.players[seat].piles[Zone.HAND].kinds, seat)
    if asking == Ask.DRAW:
        return _offer_each(legal, 0, Kind.PICK, state.players[seat].piles[Zone.STUDIED].kinds, seat)
    if asking == Ask.TIE:
        return _offer_each(legal, 0, Kind.PICK, highest_bidders(state), 0)
    if asking == Ask.KEEP:
        return _offer_each(legal, _offer_pass(legal), Kind.PICK, equipment_to_keep(state, seat), 0)
    if asking == Ask.BID:
        for bid in range(highest_bid(state, seat) + 1):
            _offer(legal, bid, Kind.PICK, bid, NONE)
        return highest_bid(state, seat) + 1
    if asking == Ask.SURPLUS:
        pieces = rivals_for_room(state, rules, state.pieces[state.subject].card, seat, state.subject)
        return _offer_each(legal, 0, Kind.PICK, pieces, 0)
    if asking == Ask.X:
        count, x = 0, first_x(state, rules, seat, link.source, link.card, rules.powers[link.power], 0)
        while x != NONE:
            count = _offer(legal, count, Kind.PICK, x, NONE)
            x = first_x(state, rules, seat, link.source, link.card, rules.powers[link.power], x + 1)
        return count if count else _offer(legal, 0, Kind.PICK, 0, NONE)
    count = _offer_pass(legal)
    if asking == Ask.PROTECTOR:
        protectors = combat.possible_protectors(state, rules, state.attacker, state.defender, seat)
        return _offer_each(legal, count, Kind.PICK, protectors, 0)
    if asking == Ask.ARMOR:
        return _offer_each(legal, count, Kind.PICK, ready_armor(state, seat), 0)
    if asking == Ask.MULLIGAN and state.players[seat].mulligans >= rules.mulligans:
        return count
    return _offer(legal, count, Kind.ACCEPT, NONE, NONE)


@jit_out_of_line
def list_actions(state: State, rules: Rules, legal: Legal) -> int:
    """Write the legal actions of the player to move into `legal`, and return their count."""
    is_asked = state.asking != Ask.PRIORITY
    count = _list_answers(state, rules, legal) if is_asked else _list_with_priority(state, rules, legal)
    # A full list may lack some legal actions, so the game cannot go on by the rules.
    has_room(state, count, MAX_ACTIONS)
    return count
