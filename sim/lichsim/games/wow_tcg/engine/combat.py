"""Runs a combat, from its proposal to its conclusion."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import Ask, Event, Harm, Mark, Stage, Until, Verb, When
from lichsim.games.wow_tcg.engine.costs import strike_cost
from lichsim.games.wow_tcg.engine.damage import mortals, send_damage
from lichsim.games.wow_tcg.engine.masks import bit, first_of
from lichsim.games.wow_tcg.engine.pieces import end_form, exhaust
from lichsim.games.wow_tcg.engine.piles import pay
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import covers, opponents, pieces_of
from lichsim.games.wow_tcg.engine.standing import end_lasting
from lichsim.games.wow_tcg.engine.state import Chance, State, ask, is_marked
from lichsim.games.wow_tcg.engine.triggers import fire


@jit
def possible_attackers(state: State, seat: int) -> int:
    """Return a mask of a player's characters that could attack now."""
    marks = state.marks
    old_enough = marks[Mark.HERO] | marks[Mark.ALLY] & (~marks[Mark.NEW] | marks[Mark.FEROCITY])
    return state.players[seat].pieces & old_enough & ~marks[Mark.EXHAUSTED] & ~marks[Mark.CANNOT_ATTACK]


@jit
def open_to_attack(state: State, rules: Rules, seat: int) -> int:
    """Return a mask of the opposing characters and totems that are not elusive."""
    return pieces_of(state, opponents(state, rules, seat)) & mortals(state) & ~state.marks[Mark.ELUSIVE]


@jit_out_of_line
def toll(state: State, rules: Rules, attacker: int, seat: int) -> int:
    """Return the resources that an attacker must pay to attack the party of `seat`."""
    total = 0
    for place in range(state.standing_count):
        standing = state.standings[place]
        total += standing.amount * (standing.seat == seat and covers(state, rules, standing, Verb.TOLL, attacker))
    return max(0, total)


@jit_out_of_line
def goaders(state: State, rules: Rules, attacker: int) -> int:
    """Return a mask of the seats whose heroes this attacker must attack if it can."""
    seats = 0
    for place in range(state.standing_count):
        seats |= covers(state, rules, state.standings[place], Verb.GOAD, attacker) << state.standings[place].seat
    return seats


@jit
def possible_defenders(state: State, rules: Rules, attacker: int) -> int:
    """Return a mask of the pieces that an attacker can attack, allowing for taunts, goads and tolls."""
    seat = state.pieces[attacker].seat
    pieces, luring = open_to_attack(state, rules, seat), state.marks[Mark.TAUNT]
    if state.standing_count:
        luring |= goaders(state, rules, attacker)
        for other in range(rules.players):
            if toll(state, rules, attacker, other) > state.players[seat].ready:
                pieces &= ~state.players[other].pieces | state.marks[Mark.TOTEM]
    return pieces & luring if pieces & luring else pieces


@jit
def propose(state: State, rules: Rules, chance: Chance, defender: int) -> None:
    """Propose an attack on a defender, and pay any toll."""
    state.defender, state.stage = defender, Stage.PROPOSAL
    if state.standing_count and not is_marked(state, Mark.TOTEM, defender):
        pay(state.players[state.turn_seat], toll(state, rules, state.attacker, state.pieces[defender].seat))
    note(chance.log, Event.PROPOSE, state.pieces[state.attacker].card, state.pieces[defender].card, 0)


@jit
def begin_attack(state: State, rules: Rules, chance: Chance) -> None:
    """Make the proposed attack. If a response has made it illegal, call it off and leave the attacker ready."""
    is_able = has(possible_attackers(state, state.turn_seat), state.attacker)
    if not (is_able and has(open_to_attack(state, rules, state.turn_seat), state.defender)):
        note(chance.log, Event.CALL_OFF, 0, 0, 0)
        end_combat(state, rules)
        return
    state.stage = Stage.ATTACK
    state.marks[Mark.ATTACKING] = bit(state.attacker)
    exhaust(state, rules, state.attacker)
    fire(state, rules, When.ATTACK, state.attacker, state.defender, 0)
    state.marks[Mark.HAS_ATTACKED] |= bit(state.attacker)


@jit
def possible_protectors(state: State, rules: Rules, attacker: int, defender: int, seat: int) -> int:
    """Return a mask of the pieces of `seat` that can take the defender's place."""
    marks = state.marks
    if is_marked(state, Mark.STEALTH, attacker):
        return 0
    able = marks[Mark.PROTECTOR] | (marks[Mark.BODYGUARD] if defender == seat else 0)
    able &= (marks[Mark.HERO] | marks[Mark.ALLY]) & ~marks[Mark.EXHAUSTED] & ~marks[Mark.CANNOT_PROTECT]
    return able & state.players[seat].pieces & ~bit(defender)


@jit_out_of_line
def offer_protection(state: State, rules: Rules, chance: Chance, after: int) -> None:
    """Ask the next player who can protect, or begin the defense if there is none.

    The defending player is asked first, and then their team mates. `after` is the seat that last declined, or NONE.
    """
    # It is too late for the defender to become elusive.
    opposing = pieces_of(state, opponents(state, rules, state.turn_seat))
    if not (state.marks[Mark.ATTACKING] != 0 and has(opposing, state.defender)):
        note(chance.log, Event.CALL_OFF, 0, 0, 0)
        end_combat(state, rules)
        return
    first = state.pieces[state.defender].seat + 0
    seat, is_first = first if after == NONE else state.players[after].next_seat + 0, after == NONE
    while is_first or seat != first:
        if has(rules.friends[first], seat) and possible_protectors(state, rules, state.attacker, state.defender, seat):
            ask(state, Ask.PROTECTOR, seat)
            return
        seat, is_first = state.players[seat].next_seat + 0, False
    _begin_defense(state, rules)


@jit
def _begin_defense(state: State, rules: Rules) -> None:
    state.stage, state.is_stale = Stage.DEFENSE, True
    state.marks[Mark.DEFENDING] = bit(state.defender)
    fire(state, rules, When.DEFEND, state.defender, NONE, 0)


@jit
def protect(state: State, rules: Rules, chance: Chance, protector: int) -> None:
    """Exhaust a protector, and make it the defender."""
    note(chance.log, Event.PROTECT, state.pieces[protector].card, 0, 0)
    state.defender = protector
    exhaust(state, rules, protector)
    fire(state, rules, When.PROTECT, protector, NONE, 0)
    _begin_defense(state, rules)


@jit
def usable_weapons(state: State, seat: int) -> int:
    """Return a mask of the weapons that a hero can strike with. All its strikes in one combat use one weapon."""
    marks, player = state.marks, state.players[seat]
    if not has((marks[Mark.ATTACKING] | marks[Mark.DEFENDING]) & ~marks[Mark.CANNOT_STRIKE], seat):
        return 0
    weapons = player.pieces & marks[Mark.WEAPON] & ~marks[Mark.EXHAUSTED]
    return weapons if player.weapon == NONE else weapons & bit(player.weapon)


@jit
def strike(state: State, rules: Rules, chance: Chance, weapon: int) -> None:
    """Pay for a strike, and add the weapon's ATK to its hero for this combat."""
    seat, atk = state.seat, max(0, state.pieces[weapon].atk)
    player = state.players[seat]
    pay(player, strike_cost(state, rules, seat, weapon, True))
    player.weapon = weapon
    player.strike_atk += atk
    note(chance.log, Event.STRIKE, state.pieces[weapon].card, atk, seat)
    exhaust(state, rules, weapon)
    fire(state, rules, When.STRIKE, weapon, NONE, 0)
    end_form(state, rules, chance, seat, Mark.BEAR_FORM)


@jit
def combat_atk(state: State, rules: Rules, slot: int) -> int:
    """Return the ATK that a piece fights with, which for a hero includes its strikes so far."""
    return max(0, state.pieces[slot].atk + (state.players[slot].strike_atk if slot < rules.players else 0))


@jit
def _hit(state: State, rules: Rules, dealer: int, victim: int) -> None:
    """Queue one piece's combat damage. A hero that has struck deals its weapon's type of damage."""
    weapon = state.players[dealer].weapon + 0 if dealer < rules.players else NONE
    harm = rules.cards[state.pieces[dealer if weapon == NONE else weapon].card].harm
    send_damage(state, dealer, victim, combat_atk(state, rules, dealer), 1 << harm | 1 << Harm.COMBAT)


@jit
def exchange_blows(state: State, rules: Rules) -> None:
    """Queue the combat damage of the attacker and the defender, if both are still in combat."""
    state.stage = Stage.CONCLUSION
    if state.marks[Mark.ATTACKING] and state.marks[Mark.DEFENDING]:
        attacker, defender = first_of(state.marks[Mark.ATTACKING]), first_of(state.marks[Mark.DEFENDING])
        _hit(state, rules, attacker, defender)
        if not is_marked(state, Mark.LONG_RANGE, attacker):
            _hit(state, rules, defender, attacker)


@jit_out_of_line
def end_combat(state: State, rules: Rules) -> None:
    """Return to the action phase, and end the effects that last for one combat."""
    state.stage, state.attacker, state.defender, state.is_stale = Stage.ACTION, NONE, NONE, True
    state.marks[Mark.ATTACKING] = state.marks[Mark.DEFENDING] = 0
    for seat in range(rules.players):
        state.players[seat].weapon, state.players[seat].strike_atk = NONE, 0
    if state.lasting_count:
        end_lasting(state, rules, 1 << Until.COMBAT)
