"""Finds the reasons why an ability that the engine could play would never act, or would ignore a key."""

from collections.abc import Iterator
from typing import Any

from lichsim.games.lich_king.content.effect_words import SWITCHES
from lichsim.games.lich_king.content.faults import (
    Correction,
    Fault,
    changed,
    corrected,
    replacing,
    rewriting,
    with_condition,
)
from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.situations import can_reach, situations
from lichsim.games.lich_king.content.vocabulary import Ability, Condition, Cost, Effect
from lichsim.games.lich_king.content.words import (
    ACTIVITIES,
    COUNTS,
    COUNTS_ON_A_SPACE,
    OF_THE_SCOURGE,
    PLACES,
)
from lichsim.games.lich_king.engine.codes import ALL, Source

_NOT_FOUND = {
    "pull_ghouls": "no ghoul can ever be pulled",
    "stronghold": "no stronghold can ever be placed",
    "remove_stronghold": "no stronghold can ever be found",
    **dict.fromkeys(("quest", "advance_quest", "retreat_quest"), "no quest under way can ever be found"),
}
_IN_OWN_TURN = ("action", "free_action", "turn_start", "after_action_step", "turn_end")
_AFTER_THE_ACTIONS = ("add_hero_draws", "add_scourge_cards", "add_hand_limit", "add_threat")
"""These standing effects matter only once the action step is over."""


def _is_about_own_hero(placed: PlacedAbility) -> bool:
    """Return whether the hero of the ability's event is always the one whom `self` means."""
    return placed.source is Source.QUEST or placed.who == "self"


def _impossible_conditions(
    content: Content, placed: PlacedAbility, owner: Ability | Effect
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Yield the key, the reason and the mended conditions, for each condition that rules out every use."""
    numbers, wanted = content.numbers, owner.only_if.parts if owner.only_if else {}
    limits = {
        "enemies": (numbers.ghouls_per_space + numbers.abominations, "a space can never hold more than {} enemies."),
        "ghouls": (numbers.ghouls_per_space, "a space can never hold more than {} ghouls."),
        "abominations": (numbers.abominations, "there are only {} abominations."),
        "despair": (numbers.despair_limit - 1, "the game is lost once despair passes {}."),
    }
    if placed.ability.rolls == ("rest",):
        limits["cards_played"] = (1, "no more than one card is ever played in a rest.")
    for name, (most, reason) in limits.items():
        if wanted.get(name, 0) > most:
            yield "only_if", reason.format(most), with_condition(owner, **{name: most})
    if owner.unless and owner.unless.parts and owner.unless.parts.items() <= wanted.items():
        yield "unless", "whenever 'only_if' holds, so does 'unless'.", {"unless": Condition()}


def _never_applies(content: Content, placed: PlacedAbility) -> Iterator[Fault]:
    """Yield the reasons why the ability as a whole would never be used, or would ignore a key."""
    ability, is_quest = placed.ability, placed.source is Source.QUEST
    if ability.when in OF_THE_SCOURGE and ability.who not in (None, "all"):
        yield Fault("who", "a ghoul's placing has no hero. Say which ghouls it concerns with 'where'.", {"who": "all"})
    if ability.around and (placed.where == "anywhere" or placed.where not in PLACES):
        reason = f"where = '{placed.where}' is not measured from anything, so 'around' would be ignored."
        yield Fault("around", reason, {"around": None})
    if is_quest and ability.who == "others":
        yield Fault("who", "a quest has no hero for others to differ from.", {"who": "all"})
    if is_quest and ability.when == "quest_completed" and not content.region_of(placed.bearer_key):
        yield Fault("when", "completing the citadel's quest ends the game at once.", {"when": "after_action"})
    if not any(situations(content, placed)):
        reason = f"with who = '{placed.who}' and where = '{placed.where}', its trigger can never take place."
        if ability.only_if.alone:
            yield Fault(
                "only_if", f"if the hero must be alone, then {reason}", dict(with_condition(ability, alone=None))
            )
        if not is_quest and any(situations(content, corrected(placed, {"who": "others"}))):
            yield Fault("where", reason, {"who": "others"})
        yield Fault(
            "where", reason, {"where": "here" if is_quest and placed.where != "here" else "anywhere", "around": None}
        )
    for key, reason, values in _impossible_conditions(content, placed, ability):
        yield Fault(key, reason, values)
    if ability.cost.actions > content.numbers.actions + 1 and ability.standing == "homebrew":
        reason = f"a turn has only {content.numbers.actions} actions."
        yield Fault(
            "cost", reason, {"cost": ability.cost.model_copy(update={"actions": max(1, content.numbers.actions)})}
        )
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
    effect, duration = ability.effects[index], ability.duration
    if effect.do in SWITCHES and 1 < effect.number < ALL:
        reason = f"'{effect.do}' is only on or off, so it would ignore an amount of {effect.number}."
        yield Fault(key, reason, rewriting(ability, index, amount=None))
    if duration and duration != "game" and effect.do == "add_actions":
        reason = "'add_actions' counts as a turn begins. For more actions now, there is 'extra_actions'."
        yield Fault(key, reason, {"duration": "game"})
    if duration in ("next_action", "until_used") and effect.do in _AFTER_THE_ACTIONS:
        yield Fault(key, f"'{effect.do}' belongs to no action.", {"duration": "turn"})
    if duration in ("next_action", "turn") and ability.when == "turn_end":
        yield Fault("duration", "the turn is over by then.", {"duration": "until_next_turn"})
    if duration:
        return
    is_for_everyone = placed.who == "all" and placed.where == "anywhere" and not ability.conditions
    if effect.do == "add_threat" and is_for_everyone and effect.per == "once":
        yield Fault("where", "threat that every hero has changes nothing.", {"where": "region"})
    if effect.do == "contribute_from_afar" and placed.source is not Source.QUEST and placed.where == "here":
        yield Fault("where", "a hero on the quest's space contributes anyway.", {"where": "region"})
    is_quests_ban = effect.do == "forbid_rest" and placed.source is Source.QUEST
    if is_quests_ban and all(situation.there == situation.origin for situation in situations(content, placed)):
        yield Fault("where", "nobody can take the Rest action on a quest's space anyway.", {"where": "connected"})


def _idle_effect(content: Content, placed: PlacedAbility, index: int) -> Iterator[tuple[str, Correction]]:
    """Yield the reasons why an effect would do nothing, or would ignore a key."""
    ability = placed.ability
    effect = ability.effects[index]

    is_fixed = effect.place not in (*PLACES, "group") or effect.place == "anywhere"
    counts_origin = effect.per in COUNTS_ON_A_SPACE and effect.place not in content.spaces
    uses_origin = counts_origin or effect.other or effect.conditions or effect.destination in PLACES
    if effect.around != "self" and is_fixed and not uses_origin and effect.do != "pull_ghouls":
        reason = f"where = '{effect.place}' is not measured from anything, so 'around' would be ignored."
        yield reason, rewriting(ability, index, around=None)
    if effect.other and (effect.place == "here" or effect.place in content.spaces) and effect.do != "pull_ghouls":
        yield (
            f"where = '{effect.place}' is one space, and 'other' leaves it out.",
            rewriting(ability, index, other=None),
        )
    if not can_reach(content, placed, index):
        reason = _NOT_FOUND.get(
            effect.do, "nothing can ever be moved" if effect.to else f"who = {effect.subject!r} can never be found"
        )
        is_plain = effect.where is None and effect.around == "self" and not (effect.other or effect.to)
        wider = (
            {"where": "anywhere", "who": "one" if effect.place == "anywhere" else effect.who}
            if is_plain
            else {"where": None}
        )
        yield (
            f"{reason} with where = '{effect.place}'.",
            rewriting(ability, index, **wider, around=None, other=None, to=None),
        )
    if why_idle := _idle_subject(placed, index):
        yield why_idle, rewriting(ability, index, who=None, to=None)
    for _, reason, conditions in _impossible_conditions(content, placed, effect):
        yield reason, rewriting(ability, index, **conditions)
    if effect.quest == placed.bearer_key and placed.source is Source.QUEST:
        yield "a quest that replaces itself is never laid out.", rewriting(ability, index, quest=None)
    if ability.when == "turn_end" and effect.do in ("skip_spawning", "skip_abominations"):
        yield "the turn is over by then.", {"when": "after_action_step"}
    if ability.when == "scourge_rises" and effect.do == "cleanse" and len(ability.effects) == 1:
        yield "the Scourge discard pile has just been shuffled onto the deck.", {"when": "turn_end"}
    if ability.when in ("turn_start", "turn_end") and effect.do == "refresh" and len(ability.effects) == 1:
        yield (
            "limits are reset between turns anyway.",
            {"when": "free_action", "limit": "once_a_game", "optional": False},
        )


def _idle_subject(placed: PlacedAbility, index: int) -> str | None:
    """Return why an effect's `who` or `to` leaves it nothing to do, if it does."""
    ability = placed.ability
    *earlier, effect = placed.played_effects[: index + 1]
    same_as_self = {"self"}
    if _is_about_own_hero(placed) and ability.has_event and not any(map(ability.names_hero, earlier)):
        same_as_self.add("that_hero")
    if _is_about_own_hero(placed) and ability.when in _IN_OWN_TURN:
        same_as_self.add("current")
    is_own_hero = effect.subject in same_as_self
    if effect.do in ("give_cards", "take_cards") and is_own_hero:
        return "cards can only pass between two heroes."
    is_victim = effect.subject == "that_hero" and not any(map(ability.names_hero, earlier))
    if effect.do == "redirect" and (is_victim or (is_own_hero and _is_about_own_hero(placed))):
        return "that is the hero who would take the damage anyway."
    is_own_space = effect.to in same_as_self and (effect.to != "self" or placed.source is not Source.QUEST)
    stays = is_own_hero and is_own_space if effect.picks_heroes_by_place else False
    origin = effect.around if effect.place == "here" else effect.place
    if (
        stays
        or (effect.to == origin and origin not in PLACES)
        or (effect.to == "here" and (effect.around == "self" or effect.place == "here"))
    ):
        return f"to = '{effect.to}' is where the piece is already."
    return None


def _unused_preparation(placed: PlacedAbility, index: int) -> Iterator[tuple[str, Correction]]:
    """Yield why a roll or a choice is for nothing, if no later effect uses it."""
    ability = placed.ability
    effect, later = ability.effects[index], placed.played_effects[index + 1 :]
    first = ability.effects[index + 1] if later and later[0].do != "choose_hero" else None
    if effect.do == "roll":
        counting = later[
            : next((place + 1 for place, own in enumerate(later) if own.do in ("roll", *ACTIVITIES)), None)
        ]
        if not any(
            COUNTS[own.per].needs == "roll" or {"successes", "blocks"} & own.conditions.keys() for own in counting
        ):
            correction = replacing(ability, index, effect, Effect(do="heal", per="success"))
            if first and "per" in first.taken_keys and first.per == "once":
                correction = rewriting(ability, index + 1, per="success")
            yield "no effect after this roll counts it, with per = 'success' or per = 'block'.", correction
    is_tested = any({"heroes", "their_health_at_most", "alone"} & own.conditions.keys() for own in later)
    if (
        effect.do == "choose_hero"
        and not is_tested
        and not any("that_hero" in (own.who, own.around, own.to) for own in later)
    ):
        correction = replacing(ability, index, effect, Effect(do="heal", who="that_hero"))
        if first and "who" in first.taken_keys and not first.who and first.subject == "self":
            correction = rewriting(ability, index + 1, who="that_hero")
        yield "no effect after this choice uses it, with who = 'that_hero' or around = 'that_hero'.", correction
    if effect.do == "choose_space" and not any("there" in (own.around, own.to) for own in later):
        correction = replacing(ability, index, effect, Effect(do="remove_ghouls", around="there"))
        yield "no effect after this choice uses it, with around = 'there' or to = 'there'.", correction


def _undone_by_defeat(placed: PlacedAbility, index: int) -> Iterator[tuple[str, Correction]]:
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
    if any(other.do in ("prevent", "heal", "rest") for other in could_save):
        return
    if effect.do == "hurt":
        reason = "a hero who would be defeated has no health left to lose."
        yield reason, replacing(ability, index, changed(effect, who="others"))
    elif effect.do in ("take_discards", "draw", "recover_reward") or (
        effect.do in ("move", "place") and effect is ability.effects[-1]
    ):
        reason = f"'{effect.do}' comes to nothing for a hero who is then defeated."
        yield reason, replacing(ability, index, Effect(do="prevent"), effect)


def idle(content: Content, placed: PlacedAbility) -> Iterator[Fault]:
    """Yield the reasons why a playable ability would never act, or would ignore a key."""
    yield from _never_applies(content, placed)
    for index, effect in enumerate(placed.ability.effects):
        if effect.is_standing:
            yield from _idle_standing_effect(content, placed, index)
        if placed.ability.when != "always":
            for check in (
                _idle_effect(content, placed, index),
                _unused_preparation(placed, index),
                _undone_by_defeat(placed, index),
            ):
                yield from (Fault(f"effects.{index}", *fault) for fault in check)
