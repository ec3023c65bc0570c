"""Finds the reasons why the engine cannot play an ability as it is written."""

from collections.abc import Iterator

from lichsim.games.lich_king.content.effect_words import AFTER_THE_ROLL
from lichsim.games.lich_king.content.faults import Correction, Fault, changed, replacing, rewriting, with_condition
from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.vocabulary import Ability, Cost, Effect
from lichsim.games.lich_king.content.words import (
    ACTIVITIES,
    CHOSEN_SUBJECTS,
    COUNTS,
    EVENTS,
    MANY_SUBJECTS,
    OF_DAMAGE,
    PLACES,
    PLAYED,
    SHAPES,
    TAKEN,
    TRIGGERS,
)
from lichsim.games.lich_king.engine.codes import Op, Source

_HARMLESS_VALUES = {"who": "self", "where": "anywhere", "around": None}
"""An ability with no event takes no `who` or `where`, but these values restrict nothing and so are accepted."""
_ONLY_WITH_DURATION = ("who", "heroes", "where", "around", "having", "other", "only_if", "unless")
_CONDITIONS_NEED = {"cards_played": "cards", "successes": "roll", "blocks": "roll", "enemies_removed": "removal"}
_SOURCES = {
    "roll": "when = 'after_action', or a 'fight' or a 'roll' effect before it",
    "cards": "when = 'after_action'",
    "removal": "an effect before it that removes enemies, or when = 'after_action' with during = 'fight'",
    "damage": "when = 'would_take_damage' or 'damage_taken'",
    "rest": "a 'rest' effect before it, or when = 'after_action' with during = 'rest'",
}
"""What gives an ability each kind of number to count."""


def _must_be_played(placed: PlacedAbility) -> bool:
    """Return whether another ability of the same reward makes it a card, which is only ever played or received."""
    others = (other for key, other in placed.bearer.abilities.items() if key != placed.key)
    return placed.source is Source.REWARD and any(other.when in PLAYED for other in others)


def keys_taken(ability: Ability, effect: Effect) -> tuple[str, ...]:
    """Return the keys that an effect takes in this ability. A standing effect picks heroes only for a duration."""
    is_permanent = ability.when == "always" and effect.is_standing
    return tuple(key for key in effect.taken_keys if not (is_permanent and key in _ONLY_WITH_DURATION))


def _key_faults(ability: Ability, index: int) -> Iterator[tuple[str, Correction]]:
    """Yield the reason and the correction for each key that an effect does not take, and each amount."""
    effect = ability.effects[index]
    does, keys = effect.do, keys_taken(ability, effect)
    for key, value in effect.model_dump(exclude_defaults=True).items():
        if key not in ("do", *keys):
            fits_the_ability = {"who": value in ("self", *MANY_SUBJECTS), "where": value not in tuple(SHAPES)}
            fits_the_ability |= {"only_if": True, "unless": True}
            moved = {key: getattr(effect, key)} if ability.when == "always" and fits_the_ability.get(key) else {}
            reason = f"'{does}' takes no '{key}'. It takes: {', '.join(keys) or 'nothing'}."
            yield reason, rewriting(ability, index, **{key: None}) | moved
    if effect.number < 0 and not does.startswith("add_") and does != "despair":
        yield f"'{does}' cannot take a negative amount.", rewriting(ability, index, amount=-effect.number)
    if (most := effect.word.most) and effect.number > most:
        reason = f"'{does}' needs an amount of {most} or less. The nearest valid value is {most}."
        yield reason, rewriting(ability, index, amount=most)
    if effect.every > 1 and effect.per == "once":
        yield "'every' needs 'per', the thing to count.", rewriting(ability, index, every=None)


def _reach_faults(effect: Effect) -> Iterator[tuple[str, dict[str, object]]]:
    """Yield the reason, and the keys to change, for each fault in whom and where an effect reaches."""
    does, op = effect.do, effect.op
    if effect.who in MANY_SUBJECTS and does == "redirect":
        yield "'redirect' takes one hero.", {"who": "one" if effect.who == "all" else "another"}
    if does == "choose_hero" and effect.times > 1 and effect.subject not in CHOSEN_SUBJECTS:
        yield "'times' needs who = 'one' or 'another', since it counts choices.", {"times": None}
    if effect.where == "group" and op not in (Op.REMOVE_GHOULS, Op.DAMAGE_ENEMIES):
        yield 'only the effects that remove enemies can have where = "group".', {"where": "nearby"}
    if effect.where == "any_region" and op is not Op.DAMAGE_ENEMIES:
        reason = 'only an amount that is shared among enemies, as by damage_enemies, can have where = "any_region".'
        yield reason, {"where": "region"}
    if effect.where == "group" and not effect.spaces:
        yield "a group needs 'spaces', the most spaces that it can have.", {"spaces": 3}
    if effect.where == "group" and (effect.having or effect.other):
        yield "a group takes neither 'having' nor 'other'.", {"having": None, "other": None}
    if op is Op.REMOVE_GHOULS and not effect.spaces and effect.optional:
        yield "an optional remove_ghouls needs 'spaces', the most spaces that can be chosen.", {"spaces": 1}
    if op in (Op.SPAWN, Op.SPAWN_ABOMINATION) and effect.split and effect.spaces:
        yield f"'{does}' takes 'split' or 'spaces', but not both.", {"spaces": None}
    if op is Op.MOVE_ENEMIES and effect.to == "start":
        yield "only a hero has a starting space.", {"to": None}


def _deck_faults(effect: Effect) -> Iterator[tuple[str, dict[str, object]]]:
    """Yield the reason, and the keys to change, for each fault in what an effect does with a deck."""
    if effect.do == "contribute_top_card" and effect.source == "scourge":
        yield "a Scourge card has no icon to contribute.", {"deck": "hero"}
    if effect.do != "look":
        return
    if effect.subject in (*CHOSEN_SUBJECTS, *MANY_SUBJECTS):
        yield "'look' is for one hero. To pick that hero, put 'choose_hero' before it.", {"who": "current"}
    if effect.source == "discards":
        yield "the discard pile lies open. Use 'take_discards' to take from it.", {"deck": "hero"}
    if effect.take and effect.source == "scourge":
        yield "only hero cards can be taken.", {"deck": "hero"}
    if effect.bury and effect.from_bottom:
        yield "cards at the bottom cannot be buried.", {"from_bottom": None}
    if effect.optional and not effect.take + effect.bury:
        yield "only 'take' and 'bury' can be declined.", {"optional": None}
    if 0 < effect.number < (needed := effect.take + effect.bury + 2 * effect.reorder) and effect.per == "once":
        reason = f"that takes {needed} cards to look at, and the amount is {effect.number}."
        yield reason, {"amount": needed} if needed <= (effect.word.most or 0) else {"take": None, "bury": None}


def _flow_faults(ability: Ability) -> Iterator[Fault]:
    """Yield what is wrong with the ability's options, and with its repeating for each hero."""
    words, is_repeating = [effect.do for effect in ability.effects], False
    for index, effect in enumerate(ability.effects):
        key, does = f"effects.{index}", effect.do
        if does == "or" and (index == 0 or words[index - 1] in ("either", "or")):
            yield Fault(key, "'or' needs an effect before it.", replacing(ability, index, Effect(do="heal"), effect))
        if does in ("either", "or") and words[index + 1 : index + 2] in ([], ["either"], ["or"]):
            filler = Effect(do="remove_ghouls")
            yield Fault(key, f"'{does}' needs an effect after it.", replacing(ability, index, effect, filler))
        next_marker = next((word for word in words[index + 1 :] if word in ("either", "or")), None)
        if does == "either" and next_marker != "or" and not (effect.optional or effect.conditions):
            reason = "'either' needs an 'or' after it, or else 'optional' or a condition."
            yield Fault(key, reason, rewriting(ability, index, optional=True))
        if is_repeating and (effect.repeats_the_rest or (effect.asks and effect.subject in MANY_SUBJECTS)):
            reason = "this is repeated for each hero already, so it cannot give each of several heroes a choice."
            correction = (
                replacing(ability, index) if does == "choose_hero" else rewriting(ability, index, who="that_hero")
            )
            yield Fault(key, reason, correction)
        is_repeating |= effect.repeats_the_rest


def _triggers_for(ability: Ability, effect: Effect) -> tuple[str, ...]:
    """Return the only triggers that an effect works with. An empty result means any but `always`."""
    if effect.is_standing:
        return ("always",) if ability.when == "always" or effect.do == "contribute_from_afar" else ()
    if effect.per in ("card_played", "damage"):
        return ("after_action",) if effect.per == "card_played" else OF_DAMAGE[::-1]
    return effect.word.triggers


def _fits(ability: Ability, effect: Effect, when: str) -> bool:
    """Return whether an effect works with the trigger `when`."""
    needed = _triggers_for(ability.model_copy(update={"when": when}), effect)
    is_allowed = not effect.word.triggers or when in effect.word.triggers
    return is_allowed and (when in needed if needed else when != "always")


def _replacement_faults(content: Content, placed: PlacedAbility, index: int) -> Iterator[Fault]:
    """Yield what is wrong with the `replace_quest` effect at `index`."""
    ability, key = placed.ability, f"effects.{index}"
    effect = ability.effects[index]
    region = content.region_of(placed.bearer_key) if placed.source is Source.QUEST else None
    in_region = [quest for quest in content.quests if region and content.region_of(quest) == region]
    others = [quest for quest in in_region if quest != placed.bearer_key]
    if effect.quest and region and content.region_of(effect.quest) == region:
        if placed.where != "here":
            yield Fault("where", "a quest can only be replaced on its own completion.", {"where": "here"})
    elif others:
        reason = f"replace_quest needs 'quest', the key of another quest of the {region} region: {', '.join(others)}."
        yield Fault(key, reason, rewriting(ability, index, quest=others[-1]))
    else:
        yield Fault(key, "only a quest can be replaced, and only by another of its region.", replacing(ability, index))


def _trigger_mismatch(placed: PlacedAbility, index: int) -> Fault:
    """Return the fault of an effect that does not go with the ability's trigger."""
    ability, key = placed.ability, f"effects.{index}"
    effect = ability.effects[index]
    needed = _triggers_for(ability, effect)
    if effect.word.triggers and not set(needed) & set(effect.word.triggers):
        return Fault(key, f"'{effect.do}' cannot count that.", rewriting(ability, index, per=None, every=None))
    needed = tuple(when for when in needed if _fits(ability, effect, when))
    when = needed[0] if needed else "after_action" if ability.during else "turn_start"
    subject = {"card_played": "counting the cards played", "damage": "counting the damage"}.get(effect.per)
    reason = f"{subject or repr(effect.do)} needs when = {' or '.join(map(repr, needed))}."
    if not needed:
        reason = f"'{effect.do}' happens at one moment, so it needs another trigger than 'always'."
    can_move = all(_fits(ability, other, when) and other.is_standing == effect.is_standing for other in ability.effects)
    if can_move and not _must_be_played(placed):
        return Fault(key, reason, {"when": when})
    return Fault(key, f"{reason} It has to go in another ability.", replacing(ability, index))


def _standing_faults(ability: Ability, index: int) -> Iterator[Fault]:
    """Yield what is wrong with the duration of the standing effect at `index`, and with its rolls."""
    effect, key = ability.effects[index], f"effects.{index}"
    if ability.when != "always" and not ability.duration:
        reason = f"'{effect.do}' is a standing effect, so it needs when = 'always', or a 'duration'."
        yield Fault(key, reason, {"duration": "turn"})
    rolls, given = effect.word.rolls, ability.rolls_of(effect)
    fitting = tuple(roll for roll in given if roll in rolls)
    if rolls and (fitting != given or not fitting):
        reason = f"'{effect.do}' needs 'during', the rolls that it applies to, from: {', '.join(rolls)}."
        is_sole = (
            ability.lends_during and not effect.during and sum(bool(own.word.rolls) for own in ability.effects) == 1
        )
        during = fitting or rolls[:1]
        yield Fault(key, reason, {"during": during} if is_sole else rewriting(ability, index, during=during))


def counts_known(ability: Ability, index: int) -> set[str]:
    """Return the kinds of number that an ability has to count, before its effect at `index`."""
    known = {"damage"} if ability.when in OF_DAMAGE else set()
    if ability.when == "after_action":
        known |= {"roll", "cards"} | {{"fight": "removal", "rest": "rest"}.get(roll, "") for roll in ability.during}
    before_options = known
    for effect in ability.effects[:index]:
        if effect.do in ("either", "or"):
            known = before_options = known if effect.do == "either" else before_options
        known = known | {"roll"} if effect.do in ("roll", *ACTIVITIES) else known
        known = (
            known | {"removal"} if effect.op in (Op.FIGHT, Op.REMOVE_GHOULS, Op.DAMAGE_ENEMIES, Op.CLEANSE) else known
        )
        known = known - {"damage"} | {"rest"} if effect.do == "rest" else known
    return known


def _counting_faults(ability: Ability, index: int) -> Iterator[Fault]:
    """Yield what the effect at `index` counts or tests, but the ability cannot know."""
    effect, key, known = ability.effects[index], f"effects.{index}", counts_known(ability, index)
    needs, uncounted = COUNTS[effect.per].needs, rewriting(ability, index, per=None, every=None)
    if ability.when == "always":
        if needs and not (needs == "roll" and effect.do in AFTER_THE_ROLL):
            takers = f" Those that can count their roll are: {', '.join(AFTER_THE_ROLL)}." * (needs == "roll")
            yield Fault(
                key, f"as a standing effect, '{effect.do}' cannot have per = '{effect.per}'.{takers}", uncounted
            )
        return
    with_roll = replacing(ability, index, Effect(do="roll"), effect)
    if needs and needs not in known:
        yield Fault(key, f"per = '{effect.per}' needs {_SOURCES[needs]}.", with_roll if needs == "roll" else uncounted)
    for name in effect.conditions:
        if (needs := _CONDITIONS_NEED.get(name, "")) and needs not in known:
            untested = rewriting(ability, index, **with_condition(effect, **{name: None}))
            yield Fault(key, f"testing '{name}' needs {_SOURCES[needs]}.", with_roll if needs == "roll" else untested)


def _pairing_faults(content: Content, placed: PlacedAbility) -> Iterator[Fault]:
    """Yield the effects that do not go with the trigger."""
    ability = placed.ability
    for index, effect in enumerate(ability.effects):
        if effect.do == "replace_quest" and (placed.source is not Source.QUEST or ability.when == "quest_completed"):
            yield from _replacement_faults(content, placed, index)
        if not _fits(ability, effect, ability.when):
            yield _trigger_mismatch(placed, index)
        if effect.is_standing:
            yield from _standing_faults(ability, index)
        yield from _counting_faults(ability, index)


def _during_faults(placed: PlacedAbility) -> Iterator[Fault]:
    """Yield what is wrong with the ability's own `during`."""
    ability = placed.ability
    when, words = ability.when, TRIGGERS[ability.when].during
    if when in ("before_action", "after_action") and not ability.during:
        reason = f"'{when}' needs 'during', the actions that it means, from: fight, quest, rest."
        yield Fault("during", reason, {"during": ("quest",) if placed.source is Source.QUEST else ("fight", "quest")})
    if not ability.lends_during and (fitting := tuple(own for own in ability.during if own in words)) != ability.during:
        yield Fault("during", f"with '{when}', 'during' takes only: {', '.join(words)}.", {"during": fitting})
    is_borrowed = any(effect.word.rolls and not effect.during for effect in ability.effects)
    if ability.during and ability.lends_during and not is_borrowed:
        reason = f"neither the trigger '{when}' nor any effect here belongs to a roll, so it takes no 'during'."
        yield Fault("during", reason, {"during": ()})


def _price_faults(ability: Ability) -> Iterator[Fault]:
    """Yield the cost, limit and duration that do not go with the trigger."""
    when, cost = ability.when, ability.cost

    def costing(**values: object) -> Correction:
        return {"cost": Cost(**cost.model_dump(exclude_unset=True) | values)}

    if when == "always" and (cost.health or cost.cards):
        yield Fault("cost", "a standing effect has no cost.", costing(health=0, cards=0))
    if cost.icon and not cost.cards:
        reason = "'icon' needs 'cards', the number to discard."
        yield Fault("cost", reason, costing(icon=()) if when == "always" else costing(cards=1))
    if cost.actions != 1 and when != "action":
        yield Fault("cost", "only when = 'action' can take actions.", costing(actions=1))
    if when == "always" and ability.limit != "none":
        yield Fault("limit", "a standing effect has no limit.", {"limit": "none"})
    if ability.limit == "once_a_chain" and when not in EVENTS:
        yield Fault("limit", "only an ability that an event triggers can be once_a_chain.", {"limit": "once_a_turn"})
    if ability.duration and when == "always":
        yield Fault("duration", "with when = 'always', the effects never end.", {"duration": None})
    if ability.duration and not any(effect.is_standing for effect in ability.effects):
        yield Fault("duration", "only standing effects can last, and this ability has none.", {"duration": None})


def _trigger_faults(placed: PlacedAbility) -> Iterator[Fault]:
    """Yield the keys of the ability itself that do not go with its trigger, or with whatever has it."""
    ability = placed.ability
    when, is_quest = ability.when, placed.source is Source.QUEST
    if when in (*PLAYED, "receipt") and placed.source is not Source.REWARD:
        yield Fault("when", f"only a reward can have '{when}'.", {"when": "free_action", "limit": "once_a_turn"})
    if when not in (*PLAYED, "receipt") and _must_be_played(placed):
        yield Fault("when", f"a reward that is played from the hand cannot also have '{when}'.", {"when": "receipt"})
    yield from _during_faults(placed)
    yield from _price_faults(ability)
    if ability.optional and when not in EVENTS:
        yield Fault("optional", "only an ability that an event triggers can be optional.", {"optional": False})
    if ability.mid_rise and when != "any_time":
        yield Fault("mid_rise", "'mid_rise' needs when = 'any_time'.", {"mid_rise": False})
    if ability.icon and when != "card_played":
        yield Fault("icon", "only when = 'card_played' takes an 'icon'. A cost or an effect has its own.", {"icon": ()})
    for name in ability.conditions:
        if (needs := _CONDITIONS_NEED.get(name, "")) and needs not in counts_known(ability, 0):
            source = "when = 'after_action'" + " with during = 'fight'" * (needs == "removal")
            subject = "counting the cards played" if needs == "cards" else f"testing '{name}' here"
            yield Fault("only_if", f"{subject} needs {source}.", dict(with_condition(ability, **{name: None})))
    is_shared = when in TAKEN and (is_quest or placed.who != "self" or ability.around or ability.where not in PLACES)
    if when == "always" or ability.has_event or is_shared:
        return
    for key, harmless in _HARMLESS_VALUES.items():
        if (value := getattr(ability, key)) not in (None, harmless):
            effects = tuple(
                changed(effect, **{key: value})
                if key in effect.taken_keys and key not in effect.model_fields_set
                else effect
                for effect in ability.effects
            )
            yield Fault(
                key, f"with when = '{when}', '{key}' belongs in the effects.", {key: harmless, "effects": effects}
            )


def unplayable(content: Content, placed: PlacedAbility) -> Iterator[Fault]:
    """Yield the reasons why the engine cannot play an ability."""
    ability = placed.ability
    for index, effect in enumerate(ability.effects):
        yield from (Fault(f"effects.{index}", *fault) for fault in _key_faults(ability, index))
        for reason, values in (*_reach_faults(effect), *_deck_faults(effect)):
            yield Fault(f"effects.{index}", reason, rewriting(ability, index, **values))
    yield from _pairing_faults(content, placed)
    yield from _flow_faults(ability)
    yield from _trigger_faults(placed)
