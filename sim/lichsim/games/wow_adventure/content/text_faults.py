"""Says why a card's power or effect cannot be played, or would never do anything."""

from collections.abc import Collection, Iterator, Sequence

from lichsim.games.wow_adventure.content import phrases
from lichsim.games.wow_adventure.content.phrases import EVERY_LEVEL, Effect, as_word, word_for
from lichsim.games.wow_adventure.content.texts import Text
from lichsim.games.wow_adventure.engine.codes import Verb, When, Who

CharacterTraits = Collection[str] | None
"""These are the traits that a character can have, or None if only one entry of the content is known."""

_IN_A_FIGHT = (When.ALWAYS, When.FIGHT, When.ROLL, When.HIT, When.HURT)
_WITH_NO_FOE = (When.TURN, When.NOW, When.VISIT, When.MOVEMENT)
_OF_A_HELD_CARD = tuple(when for when in When if when not in (When.NOW, When.VISIT))
"""The powers of a character, an item or an attached ability can name these moments."""
_ONLY_FOR_THE_HOLDER = (Verb.OFFER, Verb.FLIP, Verb.SPEND, Verb.COUNTER, Verb.NEGATE)
_STATS = {Verb.ATTACK, Verb.DEFENSE, Verb.DAMAGE, Verb.RANGED}
_BONUSES = {*_STATS, Verb.ENERGY}
_TEMPORARY = {*_BONUSES, Verb.MOVE, Verb.REROLL, Verb.NEGATE}
"""These verbs leave nothing behind, so the part of the turn that they change must still be to come."""
_NOTHING: set[Verb] = set()
_IN_TIME = {
    **dict.fromkeys((When.TURN, When.MOVEMENT), ({*_BONUSES, Verb.MOVE}, _BONUSES)),
    When.NOW: (_BONUSES, {Verb.ENERGY}),
    **dict.fromkeys((When.FIGHT, When.BEFORE), ({*_BONUSES, Verb.NEGATE}, _BONUSES)),
    **dict.fromkeys((When.ROLL, When.AFTER), (_TEMPORARY - {Verb.MOVE}, {*_BONUSES, Verb.REROLL})),
    # After a ranged blow, the other fighter's melee blow is still to come.
    When.HIT: ({Verb.DEFENSE, Verb.NEGATE}, {Verb.ATTACK, Verb.DAMAGE, Verb.REROLL}),
    When.HURT: ({Verb.ATTACK, Verb.DAMAGE, Verb.REROLL, Verb.NEGATE}, {Verb.DEFENSE}),
    **dict.fromkeys((When.WIN, When.VISIT), (_NOTHING, _NOTHING)),
    When.RESPONSE: (_TEMPORARY, _TEMPORARY),
}
"""At each moment, the first set of temporary verbs can still act on the holder, and the second on anyone else."""
_WHAT_IT_NEEDS = {
    Verb.MOVE: "Movement counts only for the character whose movement phase it is",
    Verb.ENERGY: "Energy counts only for a character who has some or can still spend it in this turn",
    Verb.REROLL: "It needs a combat die that has been rolled, and whose blow has not landed",
    Verb.NEGATE: "It needs a combat that is under way",
    **dict.fromkeys(_STATS, "It lasts for this turn, and counts only for a blow that is still to come"),
}
"""A refusal gives this reason when a temporary verb comes at the wrong moment."""


def is_enemy(text: Text) -> bool:
    """Return whether a text is on the card of an enemy that is fought."""
    if text.table == "board_enemies":
        return bool(text.entry.defense)
    return text.table == "challenges" and text.entry.kind == "enemy"


def _is_enemy_power(text: Text) -> bool:
    """Return whether an enemy is the holder of a text. The holder of a reward is the character who wins it."""
    return is_enemy(text) and text.field == "powers"


def moments_for(text: Text) -> tuple[When, ...]:
    """Return the moments that a power can name on this kind of card."""
    if not text.field.endswith("powers"):
        return (When.NOW,)
    if text.table not in ("board_enemies", "challenges"):
        return _OF_A_HELD_CARD
    if is_enemy(text):
        return _IN_A_FIGHT
    kind = text.entry.kind if text.table == "challenges" else "place"
    return {"global": (When.NOW, *_OF_A_HELD_CARD), "location": (When.NOW, When.VISIT), "special": (When.NOW,)}.get(
        kind, (When.VISIT,)
    )


def _fits_an_enemy(verb: Verb) -> bool:
    """Return whether an effect with this verb can happen to an enemy."""
    return verb <= Verb.RANGED or Verb.REROLL <= verb <= Verb.WOUND


def _why_unplayable(text: Text, effect: Effect) -> str | None:
    """Return why the engine cannot carry out an effect, as the rest of a sentence, or None if it can."""
    verb, who, is_standing = effect.verb, effect.who, text.power.when is When.ALWAYS
    if who is not Who.SELF and verb in _ONLY_FOR_THE_HOLDER:
        return "cannot happen to another character"
    if is_standing and (verb > Verb.HEALTH or who > Who.FOE or (who is Who.FOE and verb > Verb.RANGED)):
        return (
            "cannot hold always. Only attack, defense, damage and ranged can, "
            "and the holder's own move, energy and health"
        )
    if verb is Verb.HEALTH and not is_standing:
        return "can only hold always. To take damage off, use heal"
    if _is_enemy_power(text) and not (who in (Who.FOE, Who.ALL) or (who is Who.SELF and _fits_an_enemy(verb))):
        return "is not something that an enemy can do"
    if verb is Verb.FLIP and (text.table != "challenges" or is_enemy(text) or not (text.entry.item or text.entry.back)):
        return "is only for an event with an item or a back. A character's card turns over with shift"
    if who is Who.FOE and text.power.when is When.WIN:
        return "comes too late, since the combat is over"
    if verb is Verb.ATTACH and (text.table != "abilities" or text.field == "powers"):
        return "is only for an ability's effects"
    return None


def unplayable_text(text: Text) -> Iterator[str]:
    """Yield each reason why the engine cannot play a text.

    A refusal of what the engine can play belongs in `idle_text`, so that stored results with it can still be replayed.
    """
    if text.power.when not in moments_for(text):
        moments = ", ".join(map(word_for, moments_for(text)))
        yield f"this card has no moment '{word_for(text.power.when)}'. It has: {moments}."
    for effect in text.power.effects:
        if fault := _why_unplayable(text, effect):
            yield f"'{effect}' {fault}."


def _moment_of(text: Text) -> When:
    """Return the moment that says what is still to come in the turn when these effects happen."""
    entry, when = text.entry, text.power.when
    if text.field == "reward" or (when is When.HURT and is_enemy(text)):
        # An enemy that is hurt is defeated, which ends the combat.
        return When.WIN
    if not text.field.endswith("powers"):
        # Whatever is in time before the roll is in time after it too.
        return When.AFTER if entry.timing == "combat" else phrases.WHENS[entry.timing]
    if when is When.NOW and entry.kind == "global" and not entry.copies:
        # The back of a global event can come up at any time, as a response can.
        return When.RESPONSE
    if when is When.VISIT and getattr(entry, "back", None):
        can_lead_to_a_fight = any(
            effect.verb is Verb.FLIP for power in phrases.powers(entry.powers) for effect in power.effects
        )
        return When.NOW if can_lead_to_a_fight else when
    return when


def _is_in_time(text: Text, effect: Effect) -> bool:
    """Return whether a temporary effect happens early enough to change something for anyone whom it reaches."""
    moment = _moment_of(text)
    for_the_holder, for_another = _IN_TIME[moment]
    if effect.verb is Verb.ENERGY and effect.amount < 0 and moment in _WITH_NO_FOE:
        for_another = _NOTHING  # Outside a combat, only the active character has energy to lose.
    if effect.who is Who.FOE:
        for_another = for_another - {Verb.MOVE}  # Whoever is in a combat has finished moving.
    reaches_the_holder = effect.who is Who.SELF or (effect.who is Who.ALL and not _is_enemy_power(text))
    return (reaches_the_holder and effect.verb in for_the_holder) or (
        effect.who is not Who.SELF and effect.verb in for_another
    )


def blocker_of(text: Text, earlier: Sequence[Effect], effect: Effect) -> int | None:
    """Return the place of the first of the `earlier` effects after which `effect` can do nothing."""
    blockers: tuple[Verb, ...] = ()
    if effect.verb is Verb.WOUND:
        blockers = (Verb.NEGATE,)
    elif effect.verb is Verb.FLIP:
        blockers = (Verb.SPEND, Verb.VALOR)  # An event that gives valor goes into the quest log.
    elif effect.verb in _BONUSES and text.power.when is When.VISIT:
        blockers = (Verb.FLIP,)
    return next((place for place, other in enumerate(earlier) if other.verb in blockers), None)


def has_a_back(character: object) -> bool:
    """Return whether the back of a character's card has any value of its own."""
    return any(value not in ((), None) for key, value in vars(character).items() if key.startswith("back_"))


def _why_it_has_no_object(text: Text, effect: Effect) -> str | None:
    """Return why an effect has nothing to act on, as the rest of a sentence, or None if it has."""
    verb, who = effect.verb, effect.who
    if verb is Verb.LEVEL and effect.word == "grey":
        return "gives the level that every character starts with"
    if verb is Verb.ATTACH and who >= Who.ALL:
        return "names several characters, and a card is attached to one"
    if verb is Verb.SPEND and (text.table in ("characters", "board_enemies") or text.field == "reward"):
        return "has no card to discard here"
    if verb is Verb.SHIFT and who is Who.SELF and text.table == "characters" and not has_a_back(text.entry):
        return "would change nothing, because this character has no key that starts with back_"
    if verb is Verb.WOUND and who is Who.SELF and text.power.when is When.HURT and is_enemy(text):
        return "comes too late, since an enemy that is hurt is defeated"
    return None


def _why_idle(text: Text, effect: Effect) -> str | None:
    """Return why an effect would never do anything, as the rest of a sentence, or None if it would."""
    verb, moment = effect.verb, _moment_of(text)
    is_an_answer = moment is When.RESPONSE and (text.table == "abilities" or text.power.when is When.RESPONSE)
    if verb is Verb.COUNTER and not is_an_answer:
        return "answers another's ability, so it works only in a response. To end a combat, use negate"
    if effect.who is Who.FOE and text.field == "reward":
        return "has no foe to happen to, since a reward comes after the fight"
    if effect.who is Who.FOE and moment in _WITH_NO_FOE:
        return "has no foe to happen to, since there is no combat at that moment"
    if verb in _TEMPORARY and moment is not When.ALWAYS and not _is_in_time(text, effect):
        return f"would change nothing at that moment. {_WHAT_IT_NEEDS[verb]}"
    return _why_it_has_no_object(text, effect)


def _idle_limits(text: Text, traits: CharacterTraits) -> Iterator[str]:
    """Yield the faults of a power's level, `for` and `vs`."""
    power, verbs = text.power, {effect.verb for effect in text.power.effects}
    if _is_enemy_power(text) and (power.only_for or power.levels != EVERY_LEVEL):
        yield "an enemy's power takes no level and no 'for'. To name whom it works against, use 'vs TRAIT'."
    if power.against and power.when in _WITH_NO_FOE:
        yield f"at the moment '{word_for(power.when)}' there is no foe for 'vs {power.against}' to look at."
    if power.against and power.when is When.ALWAYS and verbs - _STATS:
        yield f"move, energy and health are worked out before there is a foe for 'vs {power.against}' to look at."
    if traits is None:
        return
    holders = ("character", text.entry.faction, as_word(text.key)) if text.table == "characters" else traits
    if power.only_for and power.only_for not in holders:
        yield f"'for {power.only_for}' fits no character who can have this power. To name a foe, use 'vs'."
    if power.against and power.against not in traits:
        if _is_enemy_power(text):
            yield f"an enemy fights only characters, and none is {power.against}."
        for effect in (
            candidate for candidate in power.effects if candidate.who is Who.FOE and not _fits_an_enemy(candidate.verb)
        ):
            yield f"'{effect}' can happen only to a character, and none is {power.against}."


def idle_text(text: Text, traits: CharacterTraits) -> Iterator[str]:
    """Yield what the engine would play to no effect, in a text that `unplayable_text` finds nothing wrong with."""
    yield from _idle_limits(text, traits)
    effects = text.power.effects
    for place, effect in enumerate(effects):
        if fault := _why_idle(text, effect):
            yield f"'{effect}' {fault}."
        elif (blocker := blocker_of(text, effects[:place], effect)) is not None:
            yield f"'{effect}' does nothing after '{effects[blocker]}'."


def is_sound(text: Text, traits: CharacterTraits) -> bool:
    """Return whether a text can be played, and every part of it can do something."""
    return not (any(unplayable_text(text)) or any(idle_text(text, traits)))
