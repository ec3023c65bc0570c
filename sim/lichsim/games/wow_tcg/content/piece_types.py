"""Works out which types of piece a word can apply to, and so which types a phrase can stand for."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lichsim.games.wow_tcg.content.phrases import TYPES, Quantity, Selection, word_for
from lichsim.games.wow_tcg.content.vocabulary import MARKS, Effect
from lichsim.games.wow_tcg.engine.codes import Count, Filter, Mark, Measure, Pick, Ref, Side, Verb, When, Zone

Types = frozenset[Mark]
HEROES, ALLIES, WEAPONS, ARMOR = (frozenset({mark}) for mark in (Mark.HERO, Mark.ALLY, Mark.WEAPON, Mark.ARMOR))
CHARACTERS = HEROES | ALLIES
MORTALS = CHARACTERS | {Mark.TOTEM}
PIECES = frozenset(TYPES) - {Mark.QUEST}
"""In these sets a totem is a type of its own, and `Mark.ABILITY` stands for the other abilities."""
_CARDS = frozenset(TYPES) - HEROES

_VERB_TYPES: dict[Verb, Types] = {
    **dict.fromkeys((Verb.DAMAGE, Verb.HEAL, Verb.WOUND, Verb.LEAVE_COMBAT, Verb.SHIELD), MORTALS),
    **dict.fromkeys((Verb.ADD_TAKEN, Verb.PREVENT_TAKEN, Verb.ADD_HEALING), MORTALS),
    **dict.fromkeys((Verb.ADD_DEALT, Verb.MULTIPLY_DEALT, Verb.PREVENT_DEALT), MORTALS),
    **dict.fromkeys((Verb.ADD_HAND_LIMIT, Verb.DISCOUNT, Verb.DISCOUNT_STRIKE), HEROES),
    **dict.fromkeys((Verb.TOLL, Verb.GOAD), CHARACTERS),
    **dict.fromkeys((Verb.DESTROY, Verb.EXILE, Verb.TO_HAND, Verb.HAND_OVER, Verb.CONTROL), _CARDS),
    Verb.ATTACH: PIECES - {Mark.TOTEM},
    Verb.REATTACH: CHARACTERS,
    Verb.TO_PLAY: PIECES - HEROES,
}
_NUMBER_TYPES = {"atk": CHARACTERS | WEAPONS, "health": CHARACTERS, "defense": ARMOR}
_MARK_TYPES: dict[Mark, Types] = {
    **dict.fromkeys((Mark.PROTECTOR, Mark.LONG_RANGE, Mark.STEALTH, Mark.BEAR_FORM), CHARACTERS),
    **dict.fromkeys((Mark.CANNOT_ATTACK, Mark.CANNOT_PROTECT, Mark.ATTACKING, Mark.HAS_ATTACKED), CHARACTERS),
    **dict.fromkeys((Mark.ELUSIVE, Mark.TAUNT, Mark.CANNOT_BE_HEALED, Mark.DAMAGED, Mark.DEFENDING), MORTALS),
    **dict.fromkeys((Mark.JUST_HURT, Mark.HURT_THIS_TURN, Mark.DEALT_FIRE), MORTALS),
    **dict.fromkeys((Mark.CANNOT_DRAW, Mark.CANNOT_STRIKE, Mark.CANNOT_PLAY, Mark.PLAYS_INSTANTLY), HEROES),
    Mark.PICKS_DRAWS: HEROES,
    **{mark: frozenset({mark}) & PIECES for mark in TYPES},
    Mark.ABILITY: frozenset({Mark.ABILITY, Mark.TOTEM}),
    Mark.ATTACHED: frozenset({Mark.ABILITY, Mark.TOTEM}),
    **dict.fromkeys((Mark.FEROCITY, Mark.BODYGUARD), ALLIES),
    Mark.UNPREVENTABLE: MORTALS | WEAPONS,
    Mark.RAIDED: HEROES,
}
_MEASURE_TYPES = {
    Measure.ATK: CHARACTERS | WEAPONS,
    Measure.HEALTH: MORTALS,
    Measure.DAMAGE: MORTALS,
    Measure.COST: PIECES - HEROES,
}
_ZONE_TYPES = {Zone.PLAY: PIECES, Zone.RESOURCES: frozenset({Mark.QUEST}), Zone.CHAIN: PIECES - HEROES}
DOER_TYPES: dict[When, Types] = {
    **dict.fromkeys((When.START, When.END, When.CAST), HEROES),
    **dict.fromkeys((When.ENTER, When.DEATH), PIECES - HEROES),
    **dict.fromkeys((When.ATTACK, When.PROTECT), CHARACTERS),
    **dict.fromkeys((When.DEFEND, When.DAMAGE), MORTALS),
    When.STRIKE: WEAPONS,
    When.HIT: CHARACTERS | WEAPONS,
    When.EXHAUST: PIECES,
}
_WHY_UNSET = {
    Ref.SELF: "a quest, or a card that is being played, is not in play",
    Ref.OWNER: "a quest, or a card that is being played, is not in play",
    Ref.HOST: "this card is not attached to anything",
    Ref.IT: "no earlier row has taken a piece",
    Ref.PICKED: "no earlier row has picked or chosen a piece",
    Ref.DOER: "only a trigger has a doer",
    Ref.VICTIM: "only the triggers attack, hit and damage have a victim",
}
"""For each word that can refer to nothing, this gives the reason in the words of an error."""


class PhraseContext(NamedTuple):
    """What the words of a phrase can refer to, at one point in a power."""

    refs: Mapping[Ref, Types]
    """Words such as `self` and `it` can have these types. A word that refers to nothing is left out."""
    gone: frozenset[Ref] = frozenset()
    """These words refer to a piece that has left play."""
    mine: frozenset[Ref] = frozenset()
    """These words refer to a piece that the power's player is sure to control."""
    has_x: bool = False
    has_done: bool = False

    def with_ref(self, ref: Ref, types: Types) -> "PhraseContext":
        """Return this context with a word bound to a new piece of one of these types."""
        return self._replace(refs={**self.refs, ref: types}, gone=self.gone - {ref}, mine=self.mine - {ref})


def types_with(mark: Mark) -> Types:
    """Return the types of piece on which a keyword or a state can mean something."""
    return _MARK_TYPES.get(mark, PIECES)


def parts_of(effect: Effect) -> Iterator[tuple[str, Types]]:
    """Yield each thing that a row does, by its word, with the types that it can do it to."""
    if effect.verb is Verb.GRANT:
        yield from ((word, types_with(MARKS[word])) for word in effect.keywords)
    elif effect.verb is Verb.BUFF:
        yield from ((key, types) for key, types in _NUMBER_TYPES.items() if getattr(effect, key))
    else:
        yield effect.do, _VERB_TYPES.get(effect.verb, frozenset(TYPES))


def types_of(selection: Selection, context: PhraseContext) -> Types:
    """Return the types that a phrase can match. The set is empty if it can never match anything."""
    types = _ZONE_TYPES.get(selection.zone, _CARDS)
    if selection.ref is not Ref.ANY:
        types = context.refs.get(selection.ref, frozenset())
    if nouns := set(selection.types):
        is_targeted_ally = selection.pick is Pick.TARGET and selection.zone is Zone.PLAY and Mark.ALLY in nouns
        types &= nouns | ({Mark.TOTEM} if is_targeted_ally or Mark.ABILITY in nouns else set())
    for mark in selection.needs:
        types &= types_with(mark)
    if Filter.ON_IT in selection.filters:
        types &= types_with(Mark.ATTACHED)
    if Filter.HIT_BY_ME in selection.filters:
        types &= MORTALS
    is_opposing_self = selection.side is Side.OPPOSING and selection.ref in (Ref.SELF, Ref.ME)
    is_other_self = Filter.OTHER in selection.filters and selection.ref is Ref.SELF
    return frozenset() if is_opposing_self or is_other_self or {*selection.needs} & {*selection.lacks} else types


def needs_x(selection: Selection) -> bool:
    """Return whether a phrase uses X, as a count or as a cost."""
    return selection.picks == Count.X or Filter.COSTING_X in selection.filters


def why_empty(text: str, selection: Selection, context: PhraseContext) -> str | None:
    """Return the reason why a phrase can never match anything, or None if it can."""
    needs_it = selection.side is Side.THEIR or {Filter.ON_IT, Filter.NAMESAKE} & set(selection.filters)
    for ref in (selection.ref, Ref.IT if needs_it else Ref.ANY):
        if ref is not Ref.ANY and ref not in context.refs:
            return f'"{text}" needs {word_for(ref)}, which is nothing here: {_WHY_UNSET[ref]}.'
    if needs_x(selection) and not context.has_x:
        return f'"{text}" needs x, and nothing sets x.'
    return None if types_of(selection, context) else f'nothing can ever be "{text}" here.'


def why_zero(text: str, quantity: Quantity, context: PhraseContext) -> str | None:
    """Return the reason why a quantity is always 0, or None if it need not be."""
    if quantity.of is None:
        if quantity.measure is Measure.X:
            return None if context.has_x else "nothing sets x, so it is always 0."
        return None if context.has_done else "no row comes before this, so done is always 0."
    if reason := why_empty(text, quantity.of, context):
        return reason
    if not types_of(quantity.of, context) & _MEASURE_TYPES.get(quantity.measure, frozenset(TYPES)):
        return f'"{text}" asks for the {word_for(quantity.measure)} of something that has none.'
    return None


def in_words(types: Types) -> str:
    """Return some types of piece in words, as in "a hero, an ally or a totem"."""
    names = [f"{'an' if word_for(mark)[0] in 'ai' else 'a'} {word_for(mark)}" for mark in sorted(types & PIECES)]
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
