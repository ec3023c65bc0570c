"""Puts a legal action into words that tell it apart from every other legal action of its position."""

from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.content.numbering import CardNumbers, powers_of
from lichsim.games.wow_tcg.content.phrases import word_for
from lichsim.games.wow_tcg.display.describe import effect_in_words, power_in_words
from lichsim.games.wow_tcg.engine.codes import Ask, Kind, Zone
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import zone_asked_about
from lichsim.games.wow_tcg.engine.state import State

_PASSES = {
    Ask.MULLIGAN: "keep this hand",
    Ask.TARGET: "target nothing more",
    Ask.CHOICE: "choose nothing more",
    Ask.PROTECTOR: "do not protect",
    Ask.ARMOR: "take the damage",
    Ask.KEEP: "keep nothing more",
}
_PICKS = {
    Ask.TARGET: "target {}",
    Ask.CHOICE: "choose {}",
    Ask.DEFENDER: "attack {}",
    Ask.PROTECTOR: "protect with {}",
    Ask.ARMOR: "prevent damage with {}",
    Ask.SURPLUS: "put {} into the graveyard",
    Ask.DISCARD: "discard {}",
    Ask.DRAW: "take {}",
    Ask.TIE: "break the tie for {}",
    Ask.KEEP: "keep {}",
}


def move_in_words(cards: CardNumbers, rules: Rules, state: State, kind: Kind, item: int, power: int) -> str:
    """Return the words for the action with this kind, item and power, such as "attack with mage's Parvink #3"."""
    match kind:
        case Kind.PASS | Kind.ACCEPT:
            return _yes_or_no(cards, state, kind is Kind.ACCEPT)
        case Kind.PLACE | Kind.PLACE_QUEST:
            return f"place {cards.name(item)} face {'down' if kind is Kind.PLACE else 'up'} as a resource"
        case Kind.PLAY | Kind.COMPLETE:
            return f"{word_for(kind)} {cards.name(item)}{_which_power(cards, item, power)}"
        case Kind.USE:
            return _use(cards, state, item, power)
        case Kind.ATTACK | Kind.STRIKE:
            return f"{word_for(kind)} with {_piece(cards, state, item)}"
        case _ if state.asking == Ask.X:
            return f"set X to {item}"
        case _ if state.asking == Ask.BID:
            return f"bid {item}"
        case _:
            zone = Zone(zone_asked_about(state, rules))
            return _PICKS[Ask(state.asking)].format(_picked(cards, state, zone, item))


def _yes_or_no(cards: CardNumbers, state: State, is_yes: bool) -> str:
    """Return the words for accepting or passing, which depend on the question."""
    asking, verb = Ask(state.asking), "accept" if is_yes else "decline"
    if asking is Ask.MAY_USE:
        return f"{verb} the power of {cards.name(state.link.card)}"
    if asking is Ask.MAY_DO:
        return f"{verb} the option of {cards.name(state.link.card)} to {effect_in_words(cards.effects[state.work.row])}"
    if asking is Ask.READY:
        piece = _piece(cards, state, state.subject)
        return f"ready {piece}" if is_yes else f"leave {piece} exhausted"
    return "take a mulligan" if is_yes else _PASSES.get(asking, "pass")


def _piece(cards: CardNumbers, state: State, slot: int) -> str:
    """Return a piece's controller and name. Any piece but a hero may have a twin, so it also gets its slot."""
    piece = state.pieces[slot]
    name = f"{cards.entrants[piece.seat]}'s {cards.name(piece.card)}"
    return name if slot < len(cards.entrants) else f"{name} #{slot}"


def _picked(cards: CardNumbers, state: State, zone: Zone, item: int) -> str:
    """Return the words for a slot, a place on the chain or a card, whichever the zone holds."""
    if zone is Zone.PLAY:
        return _piece(cards, state, item)
    if zone is Zone.CHAIN:
        place = 1 + sum(link.power != NONE for link in state.chain[:item])
        return f"{cards.owned(state.chain[item].card)} (link {place} of the chain)"
    if zone is Zone.STUDIED:
        return cards.name(item)
    return f"{cards.owned(item)} in {word_for(zone) if zone in (Zone.HAND, Zone.VIEW) else f'the {word_for(zone)}'}"


def _has_power(cards: CardNumbers, card: int, power: int) -> bool:
    return 0 <= power - cards.first_powers[card] < len(powers_of(cards.entries[card]))


def _use(cards: CardNumbers, state: State, slot: int, power: int) -> str:
    """Return the words for using a power that is printed on a piece, or that a gift gives it."""
    card, piece = state.pieces[slot].card, _piece(cards, state, slot)
    if _has_power(cards, card, power):
        return f"use {piece}{_which_power(cards, card, power)}"
    key, gift = next((key, gift) for key, gift in cards.gifts.items() if _has_power(cards, gift, power))
    return f"use the gift {key} with {piece}{_which_power(cards, gift, power)}"


def _which_power(cards: CardNumbers, card: int, power: int) -> str:
    """Return the words that tell a power from its card's other ways to be played or used, if it has any."""
    chosen = cards.powers[power]
    if sum(other.when == chosen.when for other in powers_of(cards.entries[card])) == 1:
        return ""
    return f" (power {power - cards.first_powers[card] + 1}, {power_in_words(chosen).removesuffix('.')})"
