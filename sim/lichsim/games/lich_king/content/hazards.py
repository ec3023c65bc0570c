"""Finds content whose games may never finish. The engine stops such a game as capped, and this warns beforehand."""

import graphlib
import math
from collections.abc import Iterator

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.vocabulary import Ability, Effect
from lichsim.games.lich_king.content.words import EVENTS, LIMITS, OF_DAMAGE, TAKEN, TRIGGERS
from lichsim.games.lich_king.engine.codes import MAX_TURNS, Source

_SETS_OFF = {
    "move": ("enter",),
    "place": ("enter",),
    "fight": ("after_action", "would_be_defeated"),
    "quest": ("after_action", "would_be_defeated"),
    "rest": ("after_action",),
    "hurt": ("would_be_defeated",),
    "spawn": ("would_spawn",),
    "reveal_scourge": ("would_spawn",),
}
"""The triggers that each of these effects can fire, among those that let an ability answer itself."""
_AT_WILL = (
    *("action", "enter", "leave", "before_action", "after_action", "card_played"),
    *("would_spawn", "would_be_defeated", *OF_DAMAGE),
)
"""A player can bring these triggers about many times in one turn."""
_USES_UP = (
    *("damage_enemies", "remove_ghouls", "remove_abominations", "remove_enemies", "stronghold", "cleanse"),
    *("remove_stronghold", "advance_quest", "retreat_quest", "recover_reward", "take_cards", "give_cards"),
)
"""An ability that starts by choosing a target for one of these effects stops when the game runs out of targets."""
_UNDOES = ("spawn", "spawn_abomination", "reveal_scourge")
_OPPOSITES = ({"stronghold", "remove_stronghold"}, {"advance_quest", "retreat_quest"}, {"take_cards", "give_cards"})


def _may_set_off(source: PlacedAbility, effect: Effect, listener: PlacedAbility) -> bool:
    """Return whether an effect of the ability `source` could trigger the ability `listener`."""
    ability = listener.ability
    if ability.when not in _SETS_OFF.get(effect.do, ()) or (ability.rolls and effect.do not in ability.rolls):
        return False
    has_one_bearer = (source.source, source.bearer_key) == (listener.source, listener.bearer_key)
    if effect.do == "spawn":
        return not (has_one_bearer and (listener.where, effect.place, effect.around) == ("here", "connected", "self"))
    if has_one_bearer:
        return (listener.who, effect.subject) not in (("self", "another"), ("self", "others"), ("others", "self"))
    return not (source.source is listener.source is Source.HERO and listener.who == effect.subject == "self")


def _can_answer_itself(ability: Ability) -> bool:
    """Return whether nothing stops an ability from being triggered by what it sets off."""
    return ability.when in EVENTS and ability.limit == "none" and TRIGGERS[ability.when].can_answer_itself


def _loops(content: Content) -> Iterator[Diagnostic]:
    """Yield a hazard for each circle of unlimited abilities that trigger one another."""
    unlimited = [placed for placed in content.abilities if _can_answer_itself(placed.ability)]
    causes = {
        listener.path: [
            source.path
            for source in unlimited
            if any(_may_set_off(source, effect, listener) for effect in source.ability.effects)
        ]
        for listener in unlimited
    }
    while True:
        try:
            graphlib.TopologicalSorter(causes).prepare()
            return
        except graphlib.CycleError as error:
            first, *between, _ = error.args[1]
        through = f", through {' and '.join(between)}," if between else ""
        fix = 'Give it a limit, such as limit = "once_a_chain".'
        yield Diagnostic(Severity.HAZARD, first, f"it may trigger itself{through} without end.", fix)
        del causes[first]


def _gains_nothing_by_repeating(ability: Ability) -> bool:
    """Return whether an ability is only a look at a deck, which stops being offered, or only a free flight path."""
    first, *later = ability.effects
    is_plain_look = first.do == "look" and not (first.take or first.bury or first.reorder)
    return not later and (is_plain_look or (first.do, first.subject, first.to) == ("place", "self", "stronghold"))


def _is_repeatable(placed: PlacedAbility, health_comes_back: bool) -> bool:
    """Return whether a player could use an ability without end in one turn.

    `health_comes_back` says that some ability heals without limit, so that a cost in health stops nothing.
    """
    ability, first = placed.ability, placed.ability.effects[0]
    does = {effect.do for effect in ability.effects}
    if LIMITS[ability.limit].uses or _gains_nothing_by_repeating(ability):
        return False
    # More actions, a Heal card, or a fight that heals would pay the cost back.
    pays_back = does & {"extra_actions", "take_discards", "fight", "quest", "rest", "refresh"}
    if ability.cost.health and not health_comes_back and not pays_back:
        return False
    if ability.cost.cards and not does & {"take_discards", "refresh"}:
        return False
    runs_out = first.do in _USES_UP and first.asks and first.number > 0 and not (first.optional or first.conditions)
    is_undone = does & {*_UNDOES, "or"} or any(pair <= does for pair in _OPPOSITES)
    if ability.when in TAKEN and runs_out and not is_undone:
        return False
    # An ability can repeat if it gives back the action, or the card, that set it off.
    gives_back = {"extra_actions", "refresh"} | ({"take_discards"} if ability.when != "action" else set())
    return ability.when == "free_action" or (ability.when in _AT_WILL and bool(does & gives_back))


def _relief_a_turn(content: Content, ability: Ability) -> float:
    """Return the most that an ability can lower despair by in a turn, in the long run."""
    relief = sum(
        -effect.number * (1 if effect.per == "once" else math.inf)
        for effect in ability.effects
        if effect.do == "despair" and effect.number < 0
    )
    limit = LIMITS[ability.limit]
    if (
        not relief
        or limit.period == "game"
        or ability.when in ("any_time", "action_step", "receipt", "quest_completed")
    ):
        return 0
    uses = content.numbers.actions if ability.when == "action" else math.inf if ability.when in _AT_WILL else 1
    return relief * (limit.uses or (math.inf if ability.when == "free_action" else uses))


def _turns_at_most(content: Content, relief: float) -> float:
    """Return how long the deck and the despair track could last, if abilities lower despair by `relief` a turn."""
    numbers, difficulties = content.numbers, content.difficulties.values()
    deck = sum(card.count for card in content.cards.values())
    deck += max(difficulty.piles + len(difficulty.stronghold_piles) for difficulty in difficulties)
    if relief >= numbers.hero_draws:
        return math.inf
    return deck / numbers.hero_draws + numbers.despair_limit / (numbers.hero_draws - relief)


def limit_needed(content: Content, placed: PlacedAbility) -> str | None:
    """Return the limit that keeps an ability, taken by itself, from making a game endless, if it needs one."""
    ability = placed.ability
    if (relief := _relief_a_turn(content, ability)) and _turns_at_most(content, relief) > MAX_TURNS - 1:
        return "once_a_game"
    loops = _can_answer_itself(ability) and any(_may_set_off(placed, effect, placed) for effect in ability.effects)
    repeats = _is_repeatable(placed, any(effect.do == "heal" for effect in ability.effects))
    return "once_a_turn" if loops or repeats else None


def _long_games(content: Content) -> Iterator[Diagnostic]:
    """Yield a hazard if the deck and the despair track could last beyond the engine's most turns."""
    numbers = content.numbers
    if (turns := _turns_at_most(content, 0)) > MAX_TURNS - 1:
        most = numbers.despair_limit - round((turns - MAX_TURNS + 1) * numbers.hero_draws)
        message = f"with this deck a game may outlast {MAX_TURNS} turns."
        yield Diagnostic(
            Severity.HAZARD, "numbers.despair_limit", message, f"Give {most} or less, or raise numbers.hero_draws."
        )
        return
    for placed in content.abilities:
        if (relief := _relief_a_turn(content, placed.ability)) and _turns_at_most(content, relief) > MAX_TURNS - 1:
            message = "it may lower despair as fast as an empty deck raises it, so that a game never ends."
            yield Diagnostic(Severity.HAZARD, placed.path, message, 'Give it a limit, such as limit = "once_a_game".')


def _endless_turns(content: Content) -> Iterator[Diagnostic]:
    """Yield a hazard for each ability that a player could use without end in one turn."""
    health_comes_back = any(
        ability.when in ("free_action", "enter", "leave", "would_spawn", *OF_DAMAGE)
        and not LIMITS[ability.limit].uses
        and effect.do in ("heal", "rest")
        for ability in (placed.ability for placed in content.abilities)
        for effect in ability.effects
    )
    for placed in content.abilities:
        if _is_repeatable(placed, health_comes_back):
            message = "it may be used again and again, so that a turn never ends."
            yield Diagnostic(Severity.HAZARD, placed.path, message, 'Add limit = "once_a_turn".')


def hazards(content: Content) -> list[Diagnostic]:
    """Return every reason why a game with this content may never finish."""
    return [*_long_games(content), *_loops(content), *_endless_turns(content)]
