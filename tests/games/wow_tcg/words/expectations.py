"""What docs/wow-tcg.md says that each verb and keyword does, as something that can be measured in a scene."""

from collections.abc import Callable
from typing import NamedTuple

from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine import combat, costs, damage, piles, turn
from lichsim.games.wow_tcg.engine.codes import SEEN, Harm, Mark, Stage, Verb, Zone
from lichsim.games.wow_tcg.engine.selection import hand_limit, standing_total
from tests.games.wow_tcg.words.props import DRAW

CHARACTERS = {"hero", "ally"}
MORTALS = CHARACTERS | {"totem"}
CARDS = {"ally", "totem", "weapon", "armor", "item", "ability"}
PIECES = CARDS | {"hero"}


class Expectation(NamedTuple):
    """How to measure that a row has done what its verb says."""

    keys: dict
    """The row needs these keys besides `do` and `on`."""
    measure: Callable
    """This function measures a scene, given a slot or a seat."""
    change: object
    """This is a number to add, a truth value to end with, or a function of the old measure and the acting player."""
    types: set = PIECES
    marks: tuple = ()
    """Every piece is given these marks first, so that there is something to undo."""
    before: tuple = ()
    after: tuple = ()
    """The row needs the rows in `before` and `after` around it."""


def marked(mark):
    return lambda scene, slot: bool(scene.state.marks[mark] >> slot & 1)


def field(name):
    return lambda scene, slot: getattr(scene.state.pieces[slot], name)


def total(verb):
    return lambda scene, slot: standing_total(scene.state, scene.rules, verb, slot)


def tried(action):
    """Measure by doing something, and then taking it back."""

    def measure(scene, slot):
        memory = scene.state.raw.view("u1")
        saved = memory.copy()
        result = action(scene, scene.state, slot)
        memory[:] = saved
        return result

    return measure


def is_gone(scene, slot):
    return not scene.state.in_play >> slot & 1


def dealt(scene, slot):
    return damage.modified(scene.state, scene.rules, slot, NONE, 5, 0)


def taken(scene, slot):
    return damage.modified(scene.state, scene.rules, NONE, slot, 5, 0)


def is_host(scene, slot):
    return any(piece.card == "probe" and piece.host and piece.host.slot == slot for piece in scene.view.pieces)


def card_price(scene, seat):
    card = scene.number(seat, "ally")
    power = scene.rules.powers[scene.rules.cards[card].first_power]
    return costs.price(scene.state, scene.rules, seat, card, power, 0, False)


def strike_price(scene, seat):
    return costs.strike_cost(scene.state, scene.rules, seat, scene.slot("weapon", seat), False)


def tolls(scene, slot):
    return sum(combat.toll(scene.state, scene.rules, slot, seat) for seat in (0, 1))


def to_the_actor(old, actor):
    return actor


TWO = {"amount": 2}
ON_PIECES = {
    "damage": Expectation(TWO, field("damage"), 2, MORTALS),
    "heal": Expectation(TWO, field("damage"), -2, MORTALS),
    "wound": Expectation(TWO, field("damage"), 2, MORTALS),
    "exhaust": Expectation({}, marked(Mark.EXHAUSTED), True),
    "ready": Expectation({}, marked(Mark.EXHAUSTED), False, marks=(Mark.EXHAUSTED,)),
    "stall": Expectation({}, marked(Mark.STALLED), True),
    "attach": Expectation({}, is_host, True, PIECES - {"totem"}),
    "add-counter": Expectation(TWO, field("counters"), 2),
    "leave-combat": Expectation({}, marked(Mark.DEFENDING), False, MORTALS, marks=(Mark.DEFENDING,)),
    "hand-over": Expectation({}, field("seat"), to_the_actor, CARDS),
    "pick": Expectation({}, field("counters"), 2, after=({"do": "add-counter", "on": "picked", **TWO},)),
    **{verb: Expectation({}, is_gone, True, CARDS) for verb in ("destroy", "exile", "to-hand")},
    "control": Expectation({}, field("seat"), to_the_actor, CARDS),
    "give": Expectation({"gift": "boon"}, lambda scene, slot: scene.has_lasting("give", "boon", slot), True),
    "add-dealt": Expectation(TWO, dealt, 2, MORTALS),
    "multiply-dealt": Expectation(TWO, dealt, lambda old, actor: 2 * old, MORTALS),
    "prevent-dealt": Expectation(TWO, dealt, -2, MORTALS),
    "add-taken": Expectation(TWO, taken, 2, MORTALS),
    "prevent-taken": Expectation(TWO, taken, -2, MORTALS),
    "shield": Expectation(TWO, total(Verb.SHIELD), 2, MORTALS),
    "add-healing": Expectation(TWO, total(Verb.ADD_HEALING), 2, MORTALS),
    "add-hand-limit": Expectation(TWO, lambda scene, seat: hand_limit(scene.state, scene.rules, seat), 2, {"hero"}),
    "discount": Expectation(TWO, card_price, -2, {"hero"}),
    "discount-strike": Expectation(TWO, strike_price, -2, {"hero"}),
    "toll": Expectation(TWO, tolls, 2, CHARACTERS),
    "goad": Expectation({}, lambda scene, slot: bool(combat.goaders(scene.state, scene.rules, slot)), True, CHARACTERS),
}
BUFFS = {
    "atk": Expectation({"atk": 2}, field("atk"), 2, CHARACTERS | {"weapon"}),
    "health": Expectation({"health": 2}, field("health"), 2, CHARACTERS),
    "defense": Expectation({"defense": 2}, field("defense"), 2, {"armor"}),
}


def _rival(state, slot):
    return 1 - state.pieces[slot].seat


def _can_protect(scene, state, slot):
    """Return whether a piece can protect against an attack on its hero or, if it is the hero, on its ally."""
    seat, state.marks[Mark.EXHAUSTED] = state.pieces[slot].seat, 0
    defender = scene.slot("ally", seat) if slot == seat else seat
    return bool(combat.possible_protectors(state, scene.rules, 1 - seat, defender, seat) >> slot & 1)


def _can_protect_as_protector(scene, state, slot):
    state.marks[Mark.PROTECTOR] |= 1 << slot
    return _can_protect(scene, state, slot)


def _can_attack(scene, state, slot, is_new=False):
    state.marks[Mark.EXHAUSTED], state.marks[Mark.NEW] = 0, is_new << slot
    return bool(combat.possible_attackers(state, state.pieces[slot].seat) >> slot & 1)


def _can_be_attacked(scene, state, slot):
    return bool(combat.possible_defenders(state, scene.rules, _rival(state, slot)) >> slot & 1)


def _draws_attacks(scene, state, slot):
    defenders = combat.possible_defenders(state, scene.rules, _rival(state, slot))
    return bool(defenders >> slot & 1 and defenders & ~state.marks[Mark.TAUNT] == 0)


def _is_hit_back(scene, state, slot):
    state.marks[Mark.ATTACKING], state.marks[Mark.DEFENDING] = 1 << slot, 1 << _rival(state, slot)
    combat.exchange_blows(state, scene.rules)
    return state.packet_count == 2


def _can_be_blocked(scene, state, slot):
    seat, state.marks[Mark.EXHAUSTED], state.marks[Mark.PROTECTOR] = _rival(state, slot), 0, state.in_play
    return bool(combat.possible_protectors(state, scene.rules, slot, seat, seat))


def _readies_unasked(scene, state, slot):
    state.marks[Mark.EXHAUSTED] |= 1 << slot
    turn.begin_turn(state, scene.rules, scene.chance, state.pieces[slot].seat)
    return not state.marks[Mark.EXHAUSTED] >> slot & 1


def _can_strike(scene, state, seat):
    state.marks[Mark.ATTACKING], state.marks[Mark.EXHAUSTED] = 1 << seat, 0
    return bool(combat.usable_weapons(state, seat))


def _can_play(is_instant):
    def action(scene, state, seat):
        state.seat, state.stage, deck = seat, Stage.END, scene.rules.decks[seat]
        instants, deck.instants = deck.instants, deck.instants * is_instant
        can_play, deck.instants = scene.can("play"), instants
        return can_play

    return action


def _is_preventable(scene, state, slot):
    is_weapon = marked(Mark.WEAPON)(scene, slot)
    seat, rival = state.pieces[slot].seat, _rival(state, slot)
    state.players[seat].weapon = slot if is_weapon else NONE
    state.marks[Mark.UNPREVENTABLE] &= ~(is_weapon << seat)
    damage.send_damage(state, seat if is_weapon else slot, rival, 1, is_weapon << Harm.COMBAT)
    damage.deliver_packet(state, scene.rules, scene.chance)
    return not state.packets[0].harm >> Harm.UNPREVENTABLE & 1


def _keyword(action, change, types=PIECES):
    return Expectation({}, tried(action), change, types)


KEYWORDS = {
    "protector": _keyword(_can_protect, True, CHARACTERS),
    "bear-form": _keyword(_can_protect, True, CHARACTERS),
    "bodyguard": _keyword(_can_protect, True, {"ally"}),
    "cannot-protect": _keyword(_can_protect_as_protector, False, CHARACTERS),
    "elusive": _keyword(_can_be_attacked, False, MORTALS),
    "taunt": _keyword(_draws_attacks, True, MORTALS),
    "ferocity": _keyword(lambda *where: _can_attack(*where, is_new=True), True, {"ally"}),
    "cannot-attack": _keyword(_can_attack, False, CHARACTERS),
    "long-range": _keyword(_is_hit_back, False, CHARACTERS),
    "stealth": _keyword(_can_be_blocked, False, CHARACTERS),
    "may-stay-exhausted": _keyword(_readies_unasked, False),
    "cannot-ready": _keyword(_readies_unasked, False),
    "cannot-be-healed": _keyword(lambda scene, state, slot: damage.heal(state, scene.rules, 0, slot, 1), -1, MORTALS),
    "cannot-draw": _keyword(lambda s, state, seat: piles.draw(state, s.rules, s.chance, seat, 1), -1, {"hero"}),
    "picks-draws": _keyword(lambda s, state, seat: piles.draw(state, s.rules, s.chance, seat, 1), -1, {"hero"}),
    "cannot-strike": _keyword(_can_strike, False, {"hero"}),
    "cannot-play": _keyword(_can_play(is_instant=True), False, {"hero"}),
    "plays-instantly": _keyword(_can_play(is_instant=False), True, {"hero"}),
    "unpreventable": _keyword(_is_preventable, False, MORTALS | {"weapon"}),
    # The rules look these three up in many places, and the tests of the boxed cards show each of those.
    "silenced": Expectation({}, marked(Mark.SILENCED), True),
    "untargetable": Expectation({}, marked(Mark.UNTARGETABLE), True),
    "indestructible": Expectation({}, marked(Mark.INDESTRUCTIBLE), True),
}


def pile_size(zone):
    return lambda scene, seat: scene.state.players[seat].piles[zone].total


FOR_A_PLAYER = {
    "draw": Expectation(TWO, pile_size(Zone.HAND), 2),
    "look": Expectation(TWO, pile_size(Zone.BOTTOM), 2),
    "reveal": Expectation(TWO, pile_size(Zone.BOTTOM + SEEN), 2),
    "pay": Expectation(TWO, lambda scene, seat: scene.ready(seat), -2),
    "token": Expectation({"token": "imp", **TWO}, lambda scene, seat: scene.in_play(seat).count("imp"), 2),
    "roll": Expectation({"amount": 1}, pile_size(Zone.HAND), 1, after=({"do": "draw", "plus": "x"},)),
    "repeat": Expectation({}, pile_size(Zone.HAND), 4, before=(DRAW,)),
    "extra-turn": Expectation({}, lambda scene, seat: scene.state.players[seat].extra_turns, 1),
}
DESTINATIONS = {
    **dict.fromkeys(("destroy", "discard", "interrupt"), "graveyard"),
    **dict.fromkeys(("to-resources", "turn-down"), "face-down"),
    **dict.fromkeys(("to-top", "to-deck"), "deck"),
    "exile": "exile",
    "to-hand": "hand",
    "to-play": "play",
}
"""Each of these verbs puts a card into this place."""


def expectation_of(row):
    if row.do == "buff":
        return next(expectation for key, expectation in BUFFS.items() if getattr(row, key))
    return KEYWORDS[row.keywords[0]] if row.do == "grant" else (ON_PIECES | FOR_A_PLAYER).get(row.do)
