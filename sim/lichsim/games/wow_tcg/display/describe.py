"""Cards and their powers in plain English, made from the rows that the engine plays."""

from collections.abc import Iterator

from lichsim.games.wow_tcg.content.defaults import defaults_taken
from lichsim.games.wow_tcg.content.legality import deck_faults
from lichsim.games.wow_tcg.content.schema import Card, Content, Gift, Hero, Token
from lichsim.games.wow_tcg.content.vocabulary import Effect, Power
from lichsim.games.wow_tcg.engine.codes import Verb, When

_SAYINGS = {
    Verb.DAMAGE: "deal {amount} {type} damage to {on}",
    Verb.HEAL: "heal {amount} damage from {on}",
    Verb.WOUND: "put {amount} damage on {on}",
    Verb.STALL: "keep {on} from readying in the next ready step",
    Verb.ATTACH: "attach to {on}",
    Verb.ADD_COUNTER: "add {amount} to the counters of {on}",
    Verb.LEAVE_COMBAT: "take {on} out of combat",
    Verb.HAND_OVER: "take over {on}",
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
    parts = [str(effect.amount)] * bool(effect.amount or not effect.plus) + [effect.plus or ""] * bool(effect.plus)
    text = " - ".join(filter(None, [" + ".join(parts), effect.minus]))
    return "all" if effect.all else f"({text})" if " " in text else text


def _duration(effect: Effect) -> str:
    can_be_used_up = effect.once or effect.verb in (Verb.GIVE, Verb.SHIELD)
    return (
        "for the rest of the game" if effect.until == "used" and not can_be_used_up else _ENDS[effect.until or "turn"]
    )


def effect_in_words(effect: Effect, is_static: bool = False, on: str | None = None, amount: int | None = None) -> str:
    numbers = [f"{value:+} {key}" for key in ("atk", "health", "defense") if (value := getattr(effect, key))]
    text = _SAYINGS.get(effect.verb, f"{effect.do} {{on}}").format(
        on=on or effect.on or _amount(effect),
        amount=_amount(effect) if amount is None or effect.all else amount,
        type=f"{'unpreventable ' * effect.unpreventable}{effect.type or 'melee'}",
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
    return " ".join([text, *(own for own in details if isinstance(own, str))])


def _row(effect: Effect, is_static: bool) -> str:
    text = "may " * effect.may + effect_in_words(effect, is_static)
    text = f"({effect.player}) {text}" if effect.player else text
    return f"if {' and '.join(effect.provided)}, {text}" if effect.provided else text


def power_in_words(power: Power) -> str:
    turn = {"any": "each turn", "mine": "my turn", "opposing": "an opponent's turn"}[power.turn]
    is_of_a_turn = power.event in (When.START, When.END)
    heading = _EVENTS[power.event].format(
        turn=f"{turn} of {power.doer}" if power.doer else turn,
        doer=power.doer or "self",
        victim=f" {power.victim}" * bool(power.victim),
        to_victim=f" to {power.victim}" * bool(power.victim),
        played=f" {power.victim or 'a card'}",
    )
    terms = [
        power.turn != "any" and not is_of_a_turn and f"on {turn}",
        *(f"if {test}" for test in power.provided),
        power.once_a_turn and "once a turn",
        power.may and "optional",
        power.free and "for no resources",
        (power.pay or power.pay_x) and "pay " + " + ".join([str(power.pay)] * bool(power.pay) + ["x"] * power.pay_x),
        "most_x" in power.model_fields_set and f"x up to {power.most_x}",
        power.activate and "activate",
        power.flip and "flip",
        *map(effect_in_words, power.costs),
        power.goes_to and f"the card goes to {power.goes_to}",
    ]
    said = ", ".join(term for term in terms if isinstance(term, str))
    rows = "; ".join(_row(row, power.event is When.STATIC) for row in power.effects) or "nothing more"
    return f"{heading}{f' [{said}]' * bool(said)}: {rows}."


def _numbers(entry: Token) -> Iterator[str]:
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
    if limits := [*[entry.faction] * (entry.faction != "neutral"), *limits]:
        yield f"for {' '.join(limits)}"


def entry_in_words(entry: Gift) -> str:
    numbers = [f"{', '.join(_numbers(entry))}."] if isinstance(entry, Token) else []
    refusal = [f"Not supported: {entry.unsupported}."] if isinstance(entry, Card) and entry.unsupported else []
    text = " ".join([*numbers, *map(power_in_words, entry.powers), *refusal])
    return text[:1].upper() + text[1:]


def explanations(content: Content) -> Iterator[tuple[str, str]]:
    for table, key, entry in content.bearers():
        taken = "; ".join(defaults_taken(entry))
        yield f"{table}.{key}", entry_in_words(entry) + f" By default, {taken}." * bool(taken)
    for key, deck in content.decks.items():
        faults = list(deck_faults(content, deck, sealed=False))
        size = f"{sum(deck.cards.values())} cards, for {content.heroes[deck.hero].name}."
        yield f"decks.{key}", " ".join([size, *["It is not legal, unless perhaps sealed."] * bool(faults), *faults])
