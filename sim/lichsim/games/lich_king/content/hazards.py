"""Finds content whose games may never finish. The engine stops such a game as capped, and this warns beforehand."""

import graphlib
import math
from collections.abc import Iterator

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.vocabulary import EVENTS, TAKEN, Effect
from lichsim.games.lich_king.engine.codes import MAX_TURNS, Source

_SETS_OFF = {
    "move": ("enter",),
    "place": ("enter",),
    "fight": ("after_action", "would_be_defeated"),
    "hurt": ("would_be_defeated",),
    "spawn": ("would_spawn",),
}
"""The triggers that each of these effects can fire."""
_AT_WILL = ("action", "enter", "after_action", "would_spawn", "would_be_defeated")
"""A player can bring these triggers about many times in one turn."""
_USES_UP = ("damage_enemies", "remove_ghouls", "stronghold", "cleanse")
"""An ability that starts by choosing a target for one of these effects stops when the board runs out of targets."""


def _may_set_off(source: PlacedAbility, effect: Effect, listener: PlacedAbility) -> bool:
    """Return whether an effect of the ability `source` could trigger the ability `listener`."""
    ability = listener.ability
    if ability.when not in _SETS_OFF.get(effect.do, ()) or (ability.during and "fight" not in ability.during):
        return False
    has_one_bearer = (source.source, source.bearer_key) == (listener.source, listener.bearer_key)
    if effect.do == "spawn":
        return not (has_one_bearer and (listener.where, effect.place, effect.around) == ("here", "connected", "self"))
    if has_one_bearer:
        return (listener.who, effect.subject) not in (("self", "another"), ("self", "others"), ("others", "self"))
    return not (source.source is listener.source is Source.HERO and listener.who == effect.subject == "self")


def _loops(content: Content) -> Iterator[Diagnostic]:
    """Yield a hazard for each circle of unlimited abilities that trigger one another."""
    unlimited = [
        placed for placed in content.abilities if placed.ability.when in EVENTS and placed.ability.limit == "none"
    ]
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


def _is_repeatable(placed: PlacedAbility, health_comes_back: bool) -> bool:
    """Return whether a player could use an ability without end in one turn.

    `health_comes_back` says that some ability heals without limit, so that a cost in health stops nothing.
    """
    ability, first = placed.ability, placed.ability.effects[0]
    does = {effect.do for effect in ability.effects}
    if ability.limit in ("once_a_turn", "once_a_game"):
        return False
    # More actions, a Heal card, or a fight that heals would pay the cost back.
    if ability.cost.health and not health_comes_back and not does & {"extra_actions", "take_discards", "fight"}:
        return False
    runs_out = first.do in _USES_UP and first.number > 0 and (first.do != "remove_ghouls" or first.spaces is not None)
    if ability.when in TAKEN and runs_out and not first.optional and not does & {"spawn", "spawn_abomination"}:
        return False
    # An ability can repeat if it gives back the action, or the card, that set it off.
    gives_back = {"extra_actions"} | ({"take_discards"} if ability.when != "action" else set())
    return ability.when == "free_action" or (ability.when in _AT_WILL and bool(does & gives_back))


def needs_a_limit(placed: PlacedAbility) -> bool:
    """Return whether an ability, taken by itself, could be used without end."""
    ability = placed.ability
    loops = ability.limit == "none" and any(_may_set_off(placed, effect, placed) for effect in ability.effects)
    return loops or _is_repeatable(placed, any(effect.do == "heal" for effect in ability.effects))


def _long_games(content: Content) -> Iterator[Diagnostic]:
    """Yield a hazard if the deck and the despair track could last beyond the engine's most turns."""
    numbers, difficulties = content.numbers, content.difficulties.values()
    deck = sum(card.count for card in content.cards.values())
    deck += max(difficulty.piles + len(difficulty.stronghold_piles) for difficulty in difficulties)
    if math.ceil((deck + numbers.despair_limit) / numbers.hero_draws) >= MAX_TURNS:
        yield Diagnostic(
            Severity.HAZARD,
            "numbers.despair_limit",
            f"with this deck a game may outlast {MAX_TURNS} turns.",
            f"Give {(MAX_TURNS - 1) * numbers.hero_draws - deck} or less, or raise numbers.hero_draws.",
        )


def _endless_turns(content: Content) -> Iterator[Diagnostic]:
    """Yield a hazard for each ability that a player could use without end in one turn."""
    health_comes_back = any(
        ability.when in ("free_action", "enter", "would_spawn")
        and ability.limit in ("none", "once_a_chain")
        and effect.do == "heal"
        for ability in (placed.ability for placed in content.abilities)
        for effect in ability.effects
    )
    for placed in content.abilities:
        if _is_repeatable(placed, health_comes_back):
            message = "it may be used again and again, so that a turn never ends."
            yield Diagnostic(Severity.HAZARD, placed.path, message, 'Add limit = "once_a_turn".')


def hazards(content: Content) -> list[Diagnostic]:
    """Return every reason why a game with this content may never finish."""
    return [*_loops(content), *_endless_turns(content), *_long_games(content)]
