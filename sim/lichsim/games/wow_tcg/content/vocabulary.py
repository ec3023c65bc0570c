"""The models of what a card can say: its powers, and the rows of effects that they are made of."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from lichsim.content.shapes import Names
from lichsim.content.validation import Model, Whole, Word
from lichsim.games.wow_tcg.content import phrases
from lichsim.games.wow_tcg.content.phrases import Quantity, Selection, word_for, words_for
from lichsim.games.wow_tcg.engine.codes import (
    GRANTABLE,
    MAX_TARGETS,
    MAX_TESTS,
    MAX_X,
    Count,
    Harm,
    Mark,
    Measure,
    Pick,
    Turn,
    Until,
    Verb,
    When,
    Zone,
)

VERBS, WHENS, MARKS, HARMS = (words_for(*codes) for codes in (Verb, When, Mark, Harm))
UNTILS, TURNS = words_for(*Until), words_for(*Turn)
DAMAGE_TYPES = tuple(HARMS)[: Harm.COMBAT]


def _parsed_by(parse: Callable[[str], object]) -> AfterValidator:
    """Return a validator that refuses a phrase which `parse` cannot read, and tidies its case and spaces."""

    def check(text: str) -> str:
        parse(text)
        return " ".join(text.lower().split())

    return AfterValidator(check)


def _one_or_more(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _no_phrase(value: Any) -> Any:
    """Refuse words where a plain number belongs, and say where they go instead."""
    if isinstance(value, str) and any(map(str.isalpha, value)):
        raise ValueError(f'it must be a plain number. For one that is worked out, write plus = "{value}".')
    return value


Small = Annotated[Whole, Field(ge=0, le=99)]
Signed = Annotated[Whole, Field(ge=-99, le=99)]
Selected = Annotated[str, _parsed_by(phrases.selection)]
Described = Annotated[str, _parsed_by(phrases.plain_selection)]
Measured = Annotated[str, _parsed_by(phrases.quantity)]
Tests = Annotated[
    tuple[Annotated[str, _parsed_by(phrases.test)], ...], BeforeValidator(_one_or_more), Field(max_length=MAX_TESTS)
]
DamageType = Annotated[str, Word(*DAMAGE_TYPES)]

_PILES = (Zone.HAND, Zone.DECK, Zone.VIEW, Zone.GRAVEYARD)
_ZONES: dict[Verb, tuple[Zone, ...]] = {
    Verb.DESTROY: (Zone.PLAY, Zone.RESOURCES),
    **dict.fromkeys((Verb.EXILE, Verb.TO_HAND), (Zone.PLAY, *_PILES)),
    **dict.fromkeys((Verb.DISCARD, Verb.TO_PLAY, Verb.TO_TOP, Verb.TO_DECK, Verb.TO_RESOURCES), _PILES),
    Verb.TURN_DOWN: (Zone.RESOURCES,),
    Verb.INTERRUPT: (Zone.CHAIN,),
}
"""Each verb acts on things in these zones. A verb that is not listed acts only on pieces in play."""
_AMOUNT = ("amount", "plus", "minus")
_CHANGES_DAMAGE = (*_AMOUNT, "only")
_KEYS: dict[Verb, tuple[str, ...]] = {
    **dict.fromkeys((Verb.WOUND, Verb.ADD_COUNTER, Verb.DISCARD, Verb.DRAW, Verb.LOOK, Verb.REVEAL), _AMOUNT),
    **dict.fromkeys((Verb.PAY, Verb.ROLL, Verb.ADD_HEALING, Verb.ADD_HAND_LIMIT, Verb.TOLL), _AMOUNT),
    **dict.fromkeys((Verb.ADD_DEALT, Verb.MULTIPLY_DEALT, Verb.ADD_TAKEN), _CHANGES_DAMAGE),
    **dict.fromkeys((Verb.PREVENT_DEALT, Verb.PREVENT_TAKEN), (*_CHANGES_DAMAGE, "all")),
    **dict.fromkeys((Verb.DISCOUNT, Verb.DISCOUNT_STRIKE), (*_AMOUNT, "of", "least", "once")),
    Verb.DAMAGE: (*_AMOUNT, "type", "by", "unpreventable"),
    Verb.HEAL: (*_AMOUNT, "by", "all"),
    Verb.TOKEN: (*_AMOUNT, "token"),
    Verb.GRANT: ("keywords",),
    Verb.BUFF: ("atk", "health", "defense", "times"),
    Verb.GIVE: ("gift",),
    Verb.SHIELD: (*_CHANGES_DAMAGE, "against_it", "reflect"),
}
"""Each verb takes these keys, besides those that every row takes."""
_NEEDS_ONE_OF = {
    Verb.GRANT: ("keywords",),
    Verb.BUFF: ("atk", "health", "defense"),
    Verb.GIVE: ("gift",),
    Verb.TOKEN: ("token",),
}
OF_ONE_CARD = {
    Verb.REATTACH: (When.USE, When.PLAY),
    Verb.SET_HAND_ASIDE: (When.USE, When.PLAY),
    Verb.STUDY_DECK: (When.USE, When.PLAY),
    Verb.CONCEDE: (When.USE, When.PLAY),
    Verb.AUCTION: (When.ENTER,),
}
"""Each of these verbs is that of a single boxed card. It can be used at these times, and only in that card's form."""
_REATTACHING = [("pick", "target ability"), ("reattach", "chosen character")]
_PAYABLE = (Verb.WOUND, Verb.EXHAUST, Verb.DESTROY, Verb.EXILE, Verb.TO_HAND, Verb.DISCARD)


class Effect(Model):
    """One row of a power: a verb, what it acts on, and the details that the verb takes."""

    do: Annotated[str, Word(*VERBS)]
    on: Selected | None = None
    """The row acts on what this phrase matches, such as "target ally" or "each opposing character"."""
    player: Selected | None = None
    """This player does the row and makes its choices, in place of you. A piece stands for its controller."""
    may: bool = False
    provided: Tests = ()
    """The row is skipped unless these conditions hold, such as "allies of me >= 4"."""
    amount: Annotated[Signed, BeforeValidator(_no_phrase)] = 0
    plus: Measured | None = None
    """This quantity is added to the amount, such as "x" or "atk of my melee weapon"."""
    minus: Measured | None = None
    all: bool = False
    """The row heals or prevents all of the damage, and so takes no amount."""
    type: DamageType | None = None
    by: Described | None = None
    """This piece deals or heals the damage. By default an ally or a totem does so itself, and otherwise your hero."""
    unpreventable: bool = False
    atk: Signed = 0
    health: Signed = 0
    defense: Signed = 0
    times: Measured | None = None
    keywords: tuple[Annotated[str, Word(*list(MARKS)[:GRANTABLE])], ...] = ()
    token: Annotated[str, Names("tokens")] | None = None
    gift: Annotated[str, Names("gifts")] | None = None
    only: Annotated[str, Word(*list(HARMS)[: Harm.UNPREVENTABLE])] | None = None
    """The row applies only to this kind of damage: a damage type, combat or ability."""
    against_it: bool = False
    """The shield stops only damage from the piece that the row before acted on."""
    reflect: DamageType | None = None
    """Damage that the shield prevents goes back to its source, as this type."""
    of: Described | None = None
    """Only the cards or weapons that match this phrase get cheaper."""
    least: Small = 0
    once: bool = False
    during: Annotated[str, Word(*MARKS)] | None = None
    """The effect counts only while the piece is in this state, such as attacking."""
    until: Annotated[str, Word(*UNTILS)] | None = None
    """The effect ends with the turn (the default) or the combat, when this card is readied, or when it is used up."""

    @property
    def verb(self) -> Verb:
        return Verb(VERBS[self.do])

    @property
    def lasts(self) -> bool:
        """A lasting row keeps working after its power has resolved."""
        return self.verb >= Verb.CONTROL

    @property
    def subject(self) -> Selection | None:
        """The row acts on this selection, with the defaults filled in. It is None for a row such as draw."""
        if self.on is None and self.verb is Verb.DISCARD:
            return Selection(Pick.CHOSEN, zone=Zone.HAND, picks=Count.AMOUNT)
        subject = phrases.selection(self.on) if self.on else None
        if subject and self.verb is Verb.TURN_DOWN and not subject.types:
            # The other resources are face down already.
            return subject._replace(types=(Mark.QUEST,))
        return subject

    @property
    def quantities(self) -> Iterator[Quantity]:
        """These are all the quantities in the row's amount and conditions."""
        yield from map(phrases.quantity, filter(None, (self.plus, self.minus, self.times)))
        yield from quantities_in(self.provided)

    @property
    def selections(self) -> Iterator[Selection]:
        """These are all the selections that are written in the row, including those within its quantities."""
        yield from map(phrases.selection, filter(None, (self.on, self.player, self.by, self.of)))
        yield from (quantity.of for quantity in self.quantities if quantity.of)

    @model_validator(mode="after")
    def _check(self) -> Self:
        """Refuse a row that has a key which its verb ignores, lacks one that it needs, or names the wrong zone."""
        verb, verb_keys = self.verb, _KEYS.get(self.verb, ())
        is_for_a_player = Verb.DRAW <= verb <= Verb.EXTRA_TURN
        allowed = {"do", "player", "may", "provided", *verb_keys, *([] if is_for_a_player else ["on"])}
        allowed |= {"during", "until"} if self.lasts else set()
        given = [key for key, field in Effect.model_fields.items() if getattr(self, key) != field.default]
        if unused := [key for key in given if key not in allowed]:
            raise ValueError(f"{self.do} takes no {unused[0]}. Its keys are: {', '.join(sorted(allowed - {'do'}))}.")
        needed = _NEEDS_ONE_OF.get(verb, ("amount", "plus", "minus", "all") if "amount" in verb_keys else ())
        if needed and not self.model_fields_set & set(needed) and not (verb is Verb.DISCARD and self.on):
            raise ValueError(f"{self.do} needs {needed[0]}. Add it.")
        if verb in (Verb.GIVE, Verb.TOKEN) and not (self.gift or self.token):
            raise ValueError(f"{self.do} needs {needed[0]}. Add it.")
        if not is_for_a_player and self.subject is None:
            raise ValueError(f'{self.do} needs on. Add it, as in on = "target ally" or on = "me".')
        if self.subject and self.subject.zone not in (zones := _ZONES.get(verb, (Zone.PLAY,))):
            raise ValueError(
                f"{self.do} acts on what is in: {', '.join(map(word_for, zones))}. Change on, or write player."
            )
        who = phrases.selection(self.player) if self.player else None
        if who and (who.zone is not Zone.PLAY or who.pick is Pick.CHOSEN):
            raise ValueError('player: write one such as "target player", "each opponent" or "it".')
        if who and self.subject and self.subject.pick is Pick.TARGET:
            raise ValueError("a row with a player has no other target. Write chosen, or use two rows.")
        if any(phrases.selection(text).zone is not Zone.PLAY for text in filter(None, (self.by, self.of))):
            raise ValueError("the keys by and of cannot name a zone, such as a graveyard. Leave the zone out.")
        return self


def quantities_in(tests: tuple[str, ...]) -> Iterator[Quantity]:
    """Yield the quantities on either side of some conditions."""
    for test in map(phrases.test, tests):
        yield from (side for side in (test.left, test.right) if isinstance(side, Quantity))


class Power(Model):
    """One paragraph of a card's text: when it works, what it costs, and the rows that it does."""

    when: Annotated[str, Word(*WHENS)]
    """This is play, use, static, or the event that triggers the power."""
    doer: Described | None = None
    """Only an event caused by this piece triggers the power. The default is self or, for start and end, any player."""
    victim: Described | None = None
    """The power triggers only if this piece is attacked or damaged or, for cast, if this card is played."""
    turn: Annotated[str, Word(*TURNS)] = "any"
    provided: Tests = ()
    once_a_turn: bool = False
    may: bool = False
    """The controller of a triggered power can decline it, along with its costs."""
    pay: Small = 0
    """The power costs this many resources."""
    pay_x: bool = False
    most_x: Annotated[Whole, Field(ge=0, le=MAX_X)] = MAX_X
    activate: bool = False
    flip: bool = False
    free: bool = False
    """This way to play the card costs no resources."""
    costs: Annotated[tuple[Effect, ...], Field(max_length=4)] = ()
    goes_to: Annotated[str, Word("graveyard", "exile")] | None = None
    """The card goes here when an ability resolves, a quest is completed, or a piece uses the power."""
    effects: Annotated[tuple[Effect, ...], Field(max_length=8)] = ()

    @property
    def event(self) -> When:
        return When(WHENS[self.when])

    @property
    def usual_doer(self) -> str:
        """This is the phrase for who must cause the event, with the default filled in."""
        return self.doer or ("card" if self.event in (When.START, When.END) else "self")

    @property
    def rows(self) -> tuple[Effect, ...]:
        """The rows are the costs, followed by the effects."""
        return (*self.costs, *self.effects)

    @property
    def selections(self) -> Iterator[Selection]:
        """These are all the selections that are written in the power and its rows."""
        yield from map(phrases.selection, filter(None, (self.doer, self.victim)))
        yield from (quantity.of for quantity in quantities_in(self.provided) if quantity.of)
        yield from (selection for row in self.rows for selection in row.selections)

    @property
    def has_x(self) -> bool:
        """A power has an X for its controller to choose if X is paid in resources, or in one of its other costs."""
        return self.pay_x or any(
            any(selection.picks == Count.X for selection in row.selections)
            or any(quantity.measure is Measure.X for quantity in row.quantities)
            for row in self.costs
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        """Refuse a power whose keys, costs or rows do not fit its `when`."""
        allowed = {
            When.STATIC: (),
            When.USE: ("once_a_turn", "pay", "pay_x", "most_x", "activate", "flip", "costs", "goes_to"),
            When.PLAY: ("pay_x", "most_x", "free", "costs", "goes_to"),
        }.get(self.event, ("doer", "victim", "once_a_turn", "may", "pay", "costs"))
        for key, field in Power.model_fields.items():
            if getattr(self, key) != field.default and key not in ("when", "turn", "provided", "effects", *allowed):
                raise ValueError(f"a power with when = {self.when} takes no {key}. Remove it.")
        if not self.effects and self.event is not When.PLAY:
            raise ValueError("effects: it has none. Add some, or remove the power.")
        for row in self.costs:
            subject = row.subject
            if row.verb not in _PAYABLE or row.player or row.may or (subject and subject.pick is Pick.TARGET):
                verbs = ", ".join(map(word_for, _PAYABLE))
                raise ValueError(f"costs: each is one of {verbs}, with no target, player or may.")
        for row in self.effects if self.event is When.STATIC else ():
            has_choice = row.may or row.player or any(selection.pick is not Pick.EACH for selection in row.selections)
            if not row.lasts or has_choice or row.until or row.once or row.verb is Verb.SHIELD:
                raise ValueError(f"{row.do} cannot be static in this form: it must last, with no choice and no end.")
        for row in (row for row in self.effects if row.verb in OF_ONE_CARD):
            if self.event not in OF_ONE_CARD[row.verb] or row.player or self.doer:
                whens = " or ".join(map(word_for, OF_ONE_CARD[row.verb]))
                raise ValueError(f"{row.do} needs when = {whens}, and takes no player or doer.")
            if row.verb is Verb.REATTACH and [(own.do, own.on) for own in self.effects] != _REATTACHING:
                raise ValueError(
                    'reattach needs two rows: pick on "target ability", and reattach on "chosen character".'
                )
        targets = [
            selection.picks for row in self.effects for selection in row.selections if selection.pick is Pick.TARGET
        ]
        if sum(max(picks, 1) for picks in targets) > MAX_TARGETS:
            raise ValueError(f"it has more than {MAX_TARGETS} targets. Take some out.")
        if self.victim and self.event not in (When.ATTACK, When.HIT, When.DAMAGE, When.CAST):
            raise ValueError(f"the event {self.when} has no victim. Use doer.")
        if any(
            selection.zone is not Zone.PLAY
            for selection in map(phrases.selection, filter(None, (self.doer, self.victim)))
        ):
            raise ValueError("the keys doer and victim cannot name a zone, such as a graveyard. Leave the zone out.")
        return self


Powers = Annotated[tuple[Power, ...], Field(max_length=6)]
