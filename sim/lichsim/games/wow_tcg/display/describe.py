"""Puts cards and their powers into plain English, working from the rows that the engine plays."""

from collections.abc import Iterator

from lichsim.games.wow_tcg.content.schema import Card, Gift, Hero, Token
from lichsim.games.wow_tcg.content.vocabulary import Effect, Power
from lichsim.games.wow_tcg.engine.codes import MAX_X, Verb, When

_SAYINGS = {
    Verb.DAMAGE: "deal {amount} {type} damage to {on}",
    Verb.HEAL: "heal {amount} damage from {on}",
    Verb.WOUND: "put {amount} damage on {on}",
    Verb.STALL: "keep {on} from readying in the next ready step",
    Verb.ATTACH: "attach to {on}",
    Verb.ADD_COUNTER: "add {amount} to the counters of {on}",
    Verb.LEAVE_COMBAT: "take {on} out of combat",
    Verb.HAND_OVER: "take over {on}",
    Verb.REATTACH: "if it is on a hero or an ally, attach it to another, {on}",
    Verb.SET_HAND_ASIDE: "remove the hand from the game until the next end of a turn",
    Verb.STUDY_DECK: "remove the deck from the game, to pick draws from",
    Verb.AUCTION: "all bid in secret; the highest bidder takes self, and puts that much damage on their hero",
    Verb.CONCEDE: "concede, and each player may keep their equipment for the next game of a match",
    Verb.TO_HAND: "put {on} into its owner's hand",
    Verb.TO_PLAY: "put {on} into play",
    Verb.TO_TOP: "put {on} on top of the deck",
    Verb.TO_DECK: "shuffle {on} into the deck",
    Verb.TO_RESOURCES: "make {on} an exhausted resource",
    Verb.TURN_DOWN: "turn {on} face down",
    Verb.DRAW: "draw {amount}",
    Verb.LOOK: "take the top {amount} of the deck into view",
    Verb.REVEAL: "take the top {amount} of the deck into everyone's view",
    Verb.PAY: "pay {amount}",
    Verb.TOKEN: "make {amount} of the token {name}",
    Verb.ROLL: "roll 1 to {amount} for x",
    Verb.REPEAT: "start again",
    Verb.EXTRA_TURN: "take an extra turn",
    Verb.GRANT: "give {on} {keywords}",
    Verb.BUFF: "give {on} {numbers}",
    Verb.GIVE: "give {on} the gift {name}",
    Verb.ADD_DEALT: "add {amount} to {only}damage dealt by {on}",
    Verb.MULTIPLY_DEALT: "multiply by {amount} {only}damage dealt by {on}",
    Verb.PREVENT_DEALT: "prevent {amount} of any {only}damage dealt by {on}",
    Verb.ADD_TAKEN: "add {amount} to {only}damage dealt to {on}",
    Verb.PREVENT_TAKEN: "prevent {amount} of any {only}damage dealt to {on}",
    Verb.SHIELD: "prevent the next {amount} {only}damage to {on}",
    Verb.ADD_HEALING: "add {amount} to healing by {on}",
    Verb.ADD_HAND_LIMIT: "add {amount} to the hand limit of {on}",
    Verb.DISCOUNT: "charge {on} {amount} less to play {of}",
    Verb.DISCOUNT_STRIKE: "charge {on} {amount} less to strike with {of}",
    Verb.TOLL: "charge {on} {amount} to attack my party",
    Verb.GOAD: "make {on} attack me",
}
_EVENTS = {
    When.START: "At the start of {turn}",
    When.END: "At the end of {turn}",
    When.ENTER: "When {doer} enters play",
    When.DEATH: "When {doer} is destroyed",
    When.ATTACK: "When {doer} attacks{victim}",
    When.DEFEND: "When {doer} defends",
    When.PROTECT: "When {doer} protects",
    When.STRIKE: "On a strike with {doer}",
    When.HIT: "On combat damage from {doer}{to_victim}",
    When.DAMAGE: "On damage from {doer}{to_victim}",
    When.CAST: "On the play by {doer} of{played}",
    When.EXHAUST: "When {doer} is exhausted",
    When.STATIC: "Always",
    When.PLAY: "Play",
    When.USE: "Use",
}
_ENDS = {"turn": "this turn", "combat": "this combat", "readied": "until self is readied", "used": "until it is used"}


def _amount(effect: Effect) -> str:
    """Return a row's amount as a formula, such as "(2 + x)"."""
    number = str(effect.amount) if effect.amount or not effect.plus else None
    text = " - ".join(filter(None, [" + ".join(filter(None, [number, effect.plus])), effect.minus]))
    return "all" if effect.all else f"({text})" if " " in text else text


def _duration(effect: Effect) -> str:
    can_be_used_up = effect.once or effect.verb in (Verb.GIVE, Verb.SHIELD)
    return (
        "for the rest of the game" if effect.until == "used" and not can_be_used_up else _ENDS[effect.until or "turn"]
    )


def effect_in_words(effect: Effect, is_static: bool = False, on: str | None = None, amount: int | None = None) -> str:
    """Return what a row does. `on` and `amount` replace its phrases, once play has shown what they stand for."""
    numbers = [f"{value:+} {key}" for key in ("atk", "health", "defense") if (value := getattr(effect, key))]
    text = _SAYINGS.get(effect.verb, f"{effect.do} {{on}}").format(
        on=on or effect.on or _amount(effect),
        amount=_amount(effect) if amount is None or effect.all else amount,
        type=f"{'unpreventable ' if effect.unpreventable else ''}{effect.type or 'melee'}",
        name=effect.token or effect.gift,
        keywords=", ".join(effect.keywords),
        numbers=", ".join(numbers),
        only=f"{effect.only} " if effect.only else "",
        of=effect.of or ("a card" if effect.verb is Verb.DISCOUNT else "a weapon"),
    )
    details = [
        effect.times and f"times {effect.times}",
        effect.by and f"by {effect.by}",
        effect.against_it and "from it",
        effect.reflect and f"and deal that much back as {effect.reflect}",
        effect.least and f"down to {effect.least}",
        effect.once and "once",
        effect.during and f"while {effect.during}",
        effect.lasts and not is_static and _duration(effect),
    ]
    return " ".join([text, *(detail for detail in details if isinstance(detail, str))])


def _row(effect: Effect, is_static: bool) -> str:
    """Return what a row does, with who does it and on what condition."""
    text = ("may " if effect.may else "") + effect_in_words(effect, is_static)
    text = f"({effect.player}) {text}" if effect.player else text
    return f"if {' and '.join(effect.provided)}, {text}" if effect.provided else text


def power_in_words(power: Power) -> str:
    """Return a power as one sentence: when it works, its conditions and costs in brackets, and its rows."""
    turn = {"any": "each turn", "mine": "my turn", "opposing": "an opponent's turn"}[power.turn]
    is_of_a_turn = power.event in (When.START, When.END)
    heading = _EVENTS[power.event].format(
        turn=f"{turn} of {power.doer}" if power.doer else turn,
        doer=power.doer or "self",
        victim=f" {power.victim}" if power.victim else "",
        to_victim=f" to {power.victim}" if power.victim else "",
        played=f" {power.victim or 'a card'}",
    )
    price = " + ".join(filter(None, [str(power.pay) if power.pay else None, "x" if power.pay_x else None]))
    terms = [
        power.turn != "any" and not is_of_a_turn and f"on {turn}",
        *(f"if {test}" for test in power.provided),
        power.once_a_turn and "once a turn",
        power.may and "optional",
        power.free and "for no resources",
        price and f"pay {price}",
        power.most_x < MAX_X and f"x up to {power.most_x}",
        power.activate and "activate",
        power.flip and "flip",
        *map(effect_in_words, power.costs),
        power.goes_to and f"the card goes to {power.goes_to}",
    ]
    bracketed = ", ".join(term for term in terms if term and isinstance(term, str))
    rows = "; ".join(_row(row, power.event is When.STATIC) for row in power.effects) or "nothing more"
    return f"{heading} [{bracketed}]: {rows}." if bracketed else f"{heading}: {rows}."


def _numbers(entry: Token) -> Iterator[str]:
    """Yield a card's type, numbers, keywords and labels, and who may include it."""
    kind = entry.type if isinstance(entry, Card) else f"{entry.hero_class} hero" if isinstance(entry, Hero) else "token"
    yield kind
    if isinstance(entry, Card) and entry.type != "quest":
        yield f"cost {entry.cost}"
    if kind in ("ally", "weapon", "token") or entry.atk:
        yield f"{entry.atk} {entry.damage_type} ATK"
    if entry.health or kind == "ally":
        yield f"{entry.health} health"
    if isinstance(entry, Card) and kind in ("weapon", "armor"):
        yield f"strike cost {entry.strike_cost}" if kind == "weapon" else f"{entry.defense} DEF"
    yield from (*entry.keywords, *entry.labels)
    limits = [*entry.classes, *filter(None, [entry.talent])] if isinstance(entry, Card) else []
    if limits := limits if entry.faction == "neutral" else [entry.faction, *limits]:
        yield f"for {' '.join(limits)}"


def entry_in_words(entry: Gift) -> str:
    """Return everything that a hero, card, token or gift is and does."""
    numbers = [f"{', '.join(_numbers(entry))}."] if isinstance(entry, Token) else []
    refusal = [f"Not supported: {entry.unsupported}."] if isinstance(entry, Card) and entry.unsupported else []
    text = " ".join([*numbers, *map(power_in_words, entry.powers), *refusal])
    return text[:1].upper() + text[1:]
