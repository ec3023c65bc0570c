"""Refuses an ability that cannot be played or can never act, and suggests the lines that would mend it.

Each check pairs its reason with a correction. A message gives the first reason, and then the outcome of applying
corrections until no check objects, so that what it suggests is accepted as it stands.
"""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.writing import toml_key, toml_value
from lichsim.games.lich_king.content.hazards import needs_a_limit
from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.situations import can_reach, situations
from lichsim.games.lich_king.content.vocabulary import (
    EVENTS,
    MANY_SUBJECTS,
    PLACES,
    PLAYED,
    PREVENTABLE,
    STANDING_EFFECTS,
    SWITCHES,
    TAKEN,
    Ability,
    Cost,
    Effect,
)
from lichsim.games.lich_king.engine.codes import ALL, MAX_DICE, MAX_MOVE, Op, Source, Stat

_MOST_CORRECTIONS = 2000
_HARMLESS_VALUES = {"who": "self", "where": "anywhere"}
"""An ability with no event takes no `who` or `where`, but these values restrict nothing and so are accepted."""


class Fault(NamedTuple):
    """Holds one reason to refuse an ability, and the change that would remove that reason."""

    key: str
    """The dotted path of the value at fault, counted from the ability's own table."""
    reason: str
    correction: dict[str, Any]
    """New values for some of the ability's keys."""


def _changed(effect: Effect, **values: Any) -> Effect:
    """Return the effect with other values for some keys. A value of None takes its key out."""
    given = effect.model_dump(exclude_unset=True) | values
    return Effect(**{key: value for key, value in given.items() if value is not None})


def _replacing(ability: Ability, index: int, *effects: Effect) -> dict[str, Any]:
    """Return the correction that puts `effects` in the place of one. An ability left empty gets an example."""
    example = Effect(do="add_hand_limit" if ability.when == "always" else "heal")
    return {"effects": (*ability.effects[:index], *effects, *ability.effects[index + 1 :]) or (example,)}


def _condition(ability: Ability, **values: Any) -> dict[str, Any]:
    """Return the correction that changes some keys of the ability's `only_if`."""
    return {"only_if": ability.only_if.model_copy(update=values)}


def _must_be_played(placed: PlacedAbility) -> bool:
    """Return whether another ability of the same reward makes it a card, which is only ever played or received."""
    others = (other for key, other in placed.bearer.abilities.items() if key != placed.key)
    return placed.source is Source.REWARD and any(other.when in PLAYED for other in others)


def _effect_faults(ability: Ability, index: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the reason and the correction for each fault that one effect has in itself."""
    effect = ability.effects[index]
    code, does, keys = effect.code, effect.do, effect.taken_keys

    def rewritten(**values: Any) -> dict[str, Any]:
        return _replacing(ability, index, _changed(effect, **values))

    for key, value in effect.model_dump(exclude_defaults=True).items():
        if key not in ("do", *keys):
            fits_the_ability = {"who": value in ("self", *MANY_SUBJECTS), "where": value not in ("group", "any_region")}
            moved = {key: value} if ability.when == "always" and fits_the_ability.get(key) else {}
            yield (
                f"'{does}' takes no '{key}'. It takes: {', '.join(keys) or 'nothing'}.",
                rewritten(**{key: None}) | moved,
            )
    if effect.number < 0 and not does.startswith("add_"):
        yield f"'{does}' cannot take a negative amount.", rewritten(amount=-effect.number)
    if effect.number > (most := {"move": MAX_MOVE, "roll": MAX_DICE}.get(does, ALL)):
        yield f"'{does}' needs an amount of {most} or less. The nearest valid value is {most}.", rewritten(amount=most)
    if effect.who in MANY_SUBJECTS and does not in ("heal", "hurt"):
        single = "one" if effect.who == "all" else "another"
        yield f"'{does}' takes one hero at a time. Only heal and hurt reach many at once.", rewritten(who=single)
    if effect.where == "group" and code is not Op.REMOVE_GHOULS:
        yield 'only remove_ghouls can have where = "group".', rewritten(where="nearby")
    if effect.where == "any_region" and code is not Op.DAMAGE_ENEMIES:
        yield 'only damage_enemies can have where = "any_region".', rewritten(where="region")
    if code is Op.REMOVE_GHOULS and not effect.spaces and effect.where == "group":
        yield "a group needs 'spaces', the most spaces that it can have.", rewritten(spaces=3)
    if code is Op.REMOVE_GHOULS and not effect.spaces and effect.optional:
        yield "an optional remove_ghouls needs 'spaces', the most spaces that can be chosen.", rewritten(spaces=1)


def _triggers_for(effect: Effect) -> tuple[str, ...]:
    """Return the only triggers that an effect works with. An empty result means any but `always`."""
    if isinstance(effect.code, Stat):
        return ("always",)
    if effect.per == "card_played":
        return ("after_action",)
    return {"prevent": PREVENTABLE[::-1], "replace_quest": ("quest_completed",)}.get(effect.do, ())


def _fits(effect: Effect, when: str) -> bool:
    """Return whether an effect works with the trigger `when`."""
    return when in _triggers_for(effect) if _triggers_for(effect) else when != "always"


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
        yield Fault(key, reason, _replacing(ability, index, _changed(effect, quest=others[-1])))
    else:
        yield Fault(key, "only a quest can be replaced, and only by another of its region.", _replacing(ability, index))


def _pairing_faults(content: Content, placed: PlacedAbility) -> Iterator[Fault]:
    """Yield the effects that do not go with the trigger."""
    ability = placed.ability
    has_roll = ability.when == "after_action"
    for index, effect in enumerate(ability.effects):
        key, code = f"effects.{index}", effect.code
        if code is Op.REPLACE_QUEST and (placed.source is not Source.QUEST or ability.when == "quest_completed"):
            yield from _replacement_faults(content, placed, index)
        if not _fits(effect, ability.when):
            needed = _triggers_for(effect)
            when = needed[0] if needed else "after_action" if ability.during else "turn_start"
            can_move = all(_fits(other, when) for other in ability.effects) and not _must_be_played(placed)
            subject = "counting the cards played" if effect.per == "card_played" else f"'{effect.do}'"
            reason = f"{subject} needs when = {' or '.join(map(repr, needed))}."
            if not needed:
                reason = f"'{effect.do}' happens at one moment, so it needs another trigger than 'always'."
            if can_move:
                yield Fault(key, reason, {"when": when})
            else:
                yield Fault(key, f"{reason} It has to go in another ability.", _replacing(ability, index))
        if isinstance(code, Stat):
            rolls = STANDING_EFFECTS[code]
            fitting = tuple(roll for roll in ability.during if roll in rolls)
            if fitting != ability.during or (rolls and not fitting):
                reason = f"'{effect.do}' needs 'during', the rolls that it applies to, from: {', '.join(rolls)}."
                reason = reason if rolls else f"'{effect.do}' belongs to no roll, so it takes no 'during'."
                if index:
                    yield Fault(key, f"{reason} It has to go in another ability.", _replacing(ability, index))
                else:
                    yield Fault(key, reason, {"during": fitting or rolls[:1]})
        if effect.per in ("success", "block") and not has_roll:
            reason = f"per = '{effect.per}' needs when = 'after_action', or a 'fight' or a 'roll' effect before it."
            yield Fault(key, reason, _replacing(ability, index, Effect(do="roll"), effect))
        has_roll |= code is Op.ROLL or code is Op.FIGHT


def _trigger_faults(placed: PlacedAbility) -> Iterator[Fault]:
    """Yield the keys of the ability itself that do not go with its trigger, or with whatever has it."""
    ability = placed.ability
    when, is_quest = ability.when, placed.source is Source.QUEST
    substitute = {"when": "after_action", "during": ("quest",)} if is_quest else {"when": "free_action"}
    if when in (*PLAYED, "receipt") and placed.source is not Source.REWARD:
        yield Fault("when", f"only a reward can have '{when}'.", substitute | {"limit": "once_a_turn"})
    if when in TAKEN and is_quest:
        yield Fault("when", f"a quest takes no actions, so it cannot have '{when}'.", substitute)
    if when not in (*PLAYED, "receipt") and _must_be_played(placed):
        yield Fault("when", f"a reward that is played from the hand cannot also have '{when}'.", {"when": "receipt"})
    if when == "after_action" and not ability.during:
        reason = "'after_action' needs 'during', the actions that it follows, from: fight, quest, rest."
        yield Fault("during", reason, {"during": ("quest",) if is_quest else ("fight", "quest")})
    if ability.during and when not in ("always", "after_action"):
        yield Fault("during", "only the triggers 'always' and 'after_action' take 'during'.", {"during": ()})
    if when == "always" and ability.cost.health:
        yield Fault("cost", "a standing effect has no cost.", {"cost": Cost(health=0)})
    if when == "always" and ability.limit != "none":
        yield Fault("limit", "a standing effect has no limit.", {"limit": "none"})
    if ability.optional and when not in EVENTS:
        yield Fault("optional", "only an ability that an event triggers can be optional.", {"optional": False})
    if ability.limit == "once_a_chain" and when not in EVENTS:
        yield Fault("limit", "only an ability that an event triggers can be once_a_chain.", {"limit": "once_a_turn"})
    if ability.mid_rise and when != "any_time":
        yield Fault("mid_rise", "'mid_rise' needs when = 'any_time'.", {"mid_rise": False})
    if ability.only_if.cards_played and when != "after_action":
        reason = "counting the cards played needs when = 'after_action'."
        yield Fault("only_if", reason, _condition(ability, cards_played=0))
    if when == "always" or ability.has_event:
        return
    for key, harmless in _HARMLESS_VALUES.items():
        if (value := getattr(ability, key)) not in (None, harmless):
            effects = tuple(
                _changed(effect, **{key: value}) if key in effect.taken_keys and not getattr(effect, key) else effect
                for effect in ability.effects
            )
            yield Fault(
                key, f"with when = '{when}', '{key}' belongs in the effects.", {key: harmless, "effects": effects}
            )


def _unplayable(content: Content, placed: PlacedAbility) -> Iterator[Fault]:
    """Yield the reasons why the engine cannot play an ability."""
    for index in range(len(placed.ability.effects)):
        yield from (Fault(f"effects.{index}", *fault) for fault in _effect_faults(placed.ability, index))
    yield from _pairing_faults(content, placed)
    yield from _trigger_faults(placed)


def _corrected(placed: PlacedAbility, correction: dict[str, Any]) -> PlacedAbility:
    return dataclasses.replace(placed, ability=placed.ability.model_copy(update=correction))


def _is_about_own_hero(placed: PlacedAbility) -> bool:
    """Return whether the hero of the ability's event is always the one whom `self` means."""
    return placed.source is Source.QUEST or placed.who == "self"


def _never_applies(content: Content, placed: PlacedAbility) -> Iterator[Fault]:
    """Yield the reasons why the ability as a whole would never be used, or would ignore a key."""
    ability, is_quest = placed.ability, placed.source is Source.QUEST
    if ability.when == "would_spawn" and ability.who not in (None, "all"):
        yield Fault("who", "a ghoul's placing has no hero. Say which ghouls it concerns with 'where'.", {"who": "all"})
    if is_quest and ability.who == "others":
        yield Fault("who", "a quest has no hero for others to differ from.", {"who": "all"})
    if is_quest and ability.when == "quest_completed" and not content.region_of(placed.bearer_key):
        yield Fault("when", "completing the citadel's quest ends the game at once.", {"when": "after_action"})
    if not any(situations(content, placed)):
        reason = f"with who = '{placed.who}' and where = '{placed.where}', its trigger can never take place."
        if ability.only_if.alone:
            yield Fault("only_if", f"if the hero must be alone, then {reason}", _condition(ability, alone=False))
        if not is_quest and any(situations(content, _corrected(placed, {"who": "others"}))):
            yield Fault("where", reason, {"who": "others"})
        yield Fault("where", reason, {"where": "here" if is_quest else "anywhere"})
    if ability.only_if.enemies > (most := content.numbers.ghouls_per_space + content.numbers.abominations):
        yield Fault("only_if", f"a space can never hold more than {most} enemies.", _condition(ability, enemies=most))
    if ability.only_if.cards_played > 1 and set(ability.during) == {"rest"}:
        yield Fault("only_if", "no more than one card is ever played in a rest.", _condition(ability, cards_played=1))
    if ability.cost.health and ability.when == "would_be_defeated" and _is_about_own_hero(placed):
        correction = {"cost": Cost(health=0), "limit": "once_a_game"}
        yield Fault("cost", "a hero who would be defeated has no health left to pay with.", correction)
    # A boxed hero may be given too little health for a boxed ability, to see what that does.
    if placed.source is Source.HERO and ability.standing == "homebrew":
        health = content.heroes[placed.bearer_key].health
        if ability.cost.health >= health:
            reason = f"a cost cannot take the last health, so a hero with {health} can never pay it."
            yield Fault("cost", reason, {"cost": Cost(health=health // 2)})


def _idle_standing_effect(content: Content, placed: PlacedAbility, index: int) -> Iterator[Fault]:
    """Yield the reasons why one standing effect would do nothing, or would ignore its amount."""
    ability, key = placed.ability, f"effects.{index}"
    effect = ability.effects[index]
    if effect.code in SWITCHES and 1 < effect.number < ALL:
        reason = f"'{effect.do}' is only on or off, so it would ignore an amount of {effect.number}."
        yield Fault(key, reason, _replacing(ability, index, _changed(effect, amount=None)))
    if effect.do == "contribute_from_afar" and placed.source is not Source.QUEST and placed.where == "here":
        yield Fault("where", "a hero on the quest's space contributes anyway.", {"where": "region"})
    is_quests_ban = effect.do == "forbid_rest" and placed.source is Source.QUEST
    if is_quests_ban and all(situation.there == situation.origin for situation in situations(content, placed)):
        yield Fault("where", "nobody can take the Rest action on a quest's space anyway.", {"where": "connected"})


def _idle_effect(content: Content, placed: PlacedAbility, index: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the reasons why an effect would do nothing, or would ignore a key. It must not be a standing effect."""
    ability = placed.ability
    effect, later = ability.effects[index], ability.effects[index + 1 :]

    def rewritten(**values: Any) -> dict[str, Any]:
        return _replacing(ability, index, _changed(effect, **values))

    is_fixed = effect.place not in (*PLACES, "group") or effect.place == "anywhere"
    counts_origin = effect.per == "enemy" and effect.place not in content.spaces
    if effect.around != "self" and is_fixed and not counts_origin and effect.do != "pull_ghouls":
        yield (
            f"where = '{effect.place}' is not measured from anything, so 'around' would be ignored.",
            rewritten(around=None),
        )
    if not can_reach(content, placed, index):
        what = {"pull_ghouls": "no ghoul can ever be pulled", "stronghold": "no stronghold can ever be placed"}
        reason = f"{what.get(effect.do, f'who = {effect.subject!r} can never be found')} with where = '{effect.place}'."
        yield reason, rewritten(where=None, around=None)
    if effect.quest == placed.bearer_key and placed.source is Source.QUEST:
        yield "a quest that replaces itself is never laid out.", rewritten(quest=None)
    if effect.do == "roll":
        next_roll = next((place for place, other in enumerate(later) if other.do in ("roll", "fight")), len(later))
        if not any(other.per in ("success", "block") for other in later[:next_roll]):
            correction = _replacing(ability, index, effect, Effect(do="heal", per="success"))
            if later and "per" in later[0].taken_keys and later[0].per == "once":
                correction = _replacing(ability, index + 1, _changed(later[0], per="success"))
            yield "no effect after this roll counts it, with per = 'success' or per = 'block'.", correction
    if effect.do == "choose_hero" and not any(
        "that_hero" in (other.who, other.around) for other in ability.played_effects[index + 1 :]
    ):
        correction = _replacing(ability, index, effect, Effect(do="heal", who="that_hero"))
        if later and "who" in later[0].taken_keys and not later[0].who and later[0].do != "choose_hero":
            correction = _replacing(ability, index + 1, _changed(later[0], who="that_hero"))
        yield "no effect after this choice uses it, with who = 'that_hero' or around = 'that_hero'.", correction


def _undone_by_defeat(placed: PlacedAbility, index: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield why an effect on the falling hero comes to nothing, if the ability does not save that hero."""
    ability = placed.ability
    effect, earlier = ability.effects[index], ability.effects[:index]
    falling = set()  # The words for `who` that mean the falling hero.
    if _is_about_own_hero(placed):
        falling.add("self")
    if not any(map(ability.names_hero, earlier)):
        falling.add("that_hero")
    if ability.when != "would_be_defeated" or effect.subject not in falling:
        return
    could_save = earlier if effect.do == "hurt" else ability.effects
    if any(other.do in ("prevent", "heal") for other in could_save):
        return
    if effect.do == "hurt":
        reason = "a hero who would be defeated has no health left to lose."
        yield reason, _replacing(ability, index, _changed(effect, who="others"))
    elif effect.do == "take_discards" or (effect.do in ("move", "place") and effect is ability.effects[-1]):
        reason = f"'{effect.do}' comes to nothing for a hero who is then defeated."
        yield reason, _replacing(ability, index, Effect(do="prevent"), effect)


def _idle(content: Content, placed: PlacedAbility) -> Iterator[Fault]:
    """Yield the reasons why a playable ability would never act, or would ignore a key."""
    yield from _never_applies(content, placed)
    for index in range(len(placed.ability.effects)):
        if placed.ability.when == "always":
            yield from _idle_standing_effect(content, placed, index)
        else:
            faults = (*_idle_effect(content, placed, index), *_undone_by_defeat(placed, index))
            yield from (Fault(f"effects.{index}", *fault) for fault in faults)


def first_fault(content: Content, placed: PlacedAbility) -> Fault | None:
    """Return the first reason to refuse an ability, or None if there is none."""
    return next(_unplayable(content, placed), None) or next(_idle(content, placed), None)


def _mended(content: Content, placed: PlacedAbility) -> Ability:
    """Return the nearest ability that no check objects to, and that cannot be used without end."""
    for _ in range(_MOST_CORRECTIONS):
        fault = first_fault(content, placed)
        if fault is None:
            break
        placed = _corrected(placed, fault.correction)
    return _corrected(placed, {"limit": "once_a_turn"} if needs_a_limit(placed) else {}).ability


def _errors(content: Content, faults_of: Callable[[Content, PlacedAbility], Iterator[Fault]]) -> Iterator[Diagnostic]:
    """Yield an error for each ability in which `faults_of` finds a fault. Its fix holds the lines to paste."""
    for placed in content.abilities:
        if fault := next(faults_of(content, placed), None):
            before = placed.ability.model_dump(mode="json")
            mended = _mended(content, placed)
            written, after = mended.model_dump(mode="json", exclude_unset=True), mended.model_dump(mode="json")
            lines = "".join(f"\n    {key} = {toml_value(written[key])}" for key in after if after[key] != before[key])
            fix = f"For example, in [{toml_key(*placed.keys)}] write:{lines}"
            yield Diagnostic(Severity.ERROR, f"{placed.path}.{fault.key}", fault.reason, fix)


def unplayable_abilities(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each ability that the engine cannot play."""
    return _errors(content, _unplayable)


def idle_abilities(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each ability that the engine could play, but that would never act or would ignore a key."""
    return _errors(content, _idle)
