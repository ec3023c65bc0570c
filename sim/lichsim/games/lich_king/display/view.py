"""Shows the game to plain Python policies. Every name here without a leading underscore is public."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.view import ActionTable, View
from lichsim.engine.decks import FIRST_SPECIAL, pile_size
from lichsim.engine.records import NONE, Ints
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.display.describe import effects_in_words
from lichsim.games.lich_king.display.moves import Move, ability_name, card_names, describe_move
from lichsim.games.lich_king.display.pieces import Hero, Pieces, Quest
from lichsim.games.lich_king.engine.codes import Activity, Deck, Kind, Op, Special, Step
from lichsim.games.lich_king.engine.seen_cards import hero_cards_in_view, hero_cards_left
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.engine.turn import scourge_cards_to_come, scourge_rate

_EFFECT_CHOICE = int(Step.EFFECT_CHOICE)


@dataclass(frozen=True)
class Pile:
    """Shows what is left of one pile of the hero deck."""

    cards: int
    """The number of cards in the pile, the special ones included."""
    scourge_rises: int
    strongholds: int


@dataclass(frozen=True)
class Attempt:
    """Shows the fight, quest action or rest that dice were rolled for."""

    kind: str
    hero: str
    space: str
    cards_played: int


class LichKingViewer(Pieces):
    """Makes the views and the printable actions of one scenario."""

    def __init__(self, content: Content, scenario: Scenario) -> None:
        super().__init__(content, scenario)
        self._moves_at = functools.cache(lambda step, row: ActionTable(functools.partial(self._move, Step(step), row)))

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "LichKingView":
        """Return a view of `state`. `key` seeds the view's `random`, and `memory` holds the policy's own notes."""
        return LichKingView(state, key, memory, _viewer=self)

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Move]:
        """Return a `Move` for each of the `legal` actions of `state`, in the same order."""
        frame = state.stack[state.depth - 1]
        step = frame.step
        return self._moves_at(step, frame.row if step == _EFFECT_CHOICE else NONE).actions(legal)

    def _move(self, step: Step, row: int, kind: int, hero: int, space: int, item: int) -> Move:
        """Describe an action. `row` is the index of the effect whose target is being chosen, or NONE."""
        op = None if row == NONE else Op(self.rules.effects[row].op)
        option = self._option_in_words(item) if kind == Kind.CHOOSE_OPTION else ""
        return describe_move(self.content, self.heroes, step, op, Kind(kind), hero, space, item, option)

    def _option_in_words(self, row: int) -> str:
        """Return the words for the option whose first effect has the index `row`. Its number tells it from a twin."""
        number = self.rules.effects[row].ability
        placed, last = self.content.abilities[number], row
        while not self.rules.effects[last].is_last:
            last += 1
        words = [effect.do for effect in placed.ability.effects]
        start = len(words) - 1 - (last - row)
        end = next((place for place in range(start, len(words)) if words[place] in ("either", "or")), None)
        return f"option {1 + words[:start].count('or')}: {effects_in_words(self.content, placed, start, end)}"


class LichKingView(View):
    """Shows a position in names, with all that the players at the table can know."""

    _state: State
    _viewer: LichKingViewer

    def __repr__(self) -> str:
        return f"<Turn {self.turn}, {self.step}: {self.hero.name} on {self.hero.space}, despair {self.despair}>"

    @property
    def step(self) -> str:
        """Return what is being decided: `actions`, `fight`, `defend`, `travel`, `hand_limit` and so on."""
        return Step(top(self._state).step).name.lower()

    @functools.cached_property
    def hero(self) -> Hero:
        """Return the hero whose decision it is."""
        return self._viewer.hero(self._state, self._state.seat)

    @functools.cached_property
    def heroes(self) -> tuple[Hero, ...]:
        """Return all the heroes in order of play, starting with the one whose turn it is."""
        order = [self._state.current]
        while len(order) < len(self._viewer.heroes):
            order.append(self._state.next_hero[order[-1]])
        return tuple(self._viewer.hero(self._state, number) for number in order)

    @property
    def actions_left(self) -> int:
        """Return how many actions the current hero has left, which is 0 once the action step is over."""
        return self._state.actions_left if self._state.acting else 0

    @property
    def despair(self) -> int:
        """Return how far despair has risen."""
        return self._state.despair

    @property
    def despair_limit(self) -> int:
        """Return the despair at which the game is lost."""
        return self._viewer.rules.despair_limit

    @property
    def roll(self) -> tuple[int, int]:
        """Return the successes and blocks of the latest roll."""
        return self._state.attempt.successes, self._state.attempt.blocks

    @property
    def faces(self) -> tuple[tuple[int, int], ...]:
        """Return the successes and blocks that each die of the latest roll shows."""
        attempt, faces = self._state.attempt, self._viewer.content.dice.faces
        shown = (faces[attempt.faces[die]] for die in range(attempt.dice_rolled))
        return tuple((face.successes, face.blocks) for face in shown)

    @property
    def attempt(self) -> Attempt | None:
        """Return the fight, quest action or rest that is under way, or None."""
        state, viewer, attempt = self._state, self._viewer, self._state.attempt
        steps = (Step.REROLL, Step.FIGHT, Step.CONTRIBUTE, Step.AFTER_ACTION)
        if not any(state.stack[depth].step in steps for depth in range(state.depth)):
            return None
        kind = Activity(attempt.activity).name.lower()
        return Attempt(kind, viewer.heroes[attempt.hero], viewer.spaces[attempt.space], attempt.cards_played)

    @property
    def ability(self) -> str | None:
        """Return the name of the ability that is on offer or whose targets are being chosen, or None."""
        frame, viewer = top(self._state), self._viewer
        if frame.step not in (Step.TRIGGERED, Step.EFFECT_CHOICE, Step.DESTINATION, Step.ARRANGE, Step.OPTION):
            return None
        row = frame.row if frame.step == Step.TRIGGERED else viewer.rules.effects[frame.row].ability
        return ability_name(viewer.content.abilities[row])

    @property
    def choices_left(self) -> int:
        """Return how many more targets, cards or points of damage the effect under way may take."""
        frame = top(self._state)
        return {Step.EFFECT_CHOICE: frame.choices_left, Step.DISCARD: frame.amount}.get(Step(frame.step), 0)

    @property
    def event_space(self) -> str | None:
        """Return the space of the event that offers an ability, or of the enemy being moved or played, or None."""
        frame = top(self._state)
        has_space = frame.step in (Step.TRIGGERED, Step.ABOMINATION_MOVE, Step.ABOMINATION_STRIKE, Step.DESTINATION)
        return self._viewer.spaces[frame.space] if has_space else None

    @property
    def phase(self) -> str:
        """Return how far the turn has come: `actions`, `before_draw`, `spawning` or `abominations`."""
        phases = {Step.ACTIONS: "actions", Step.DRAW: "before_draw", Step.SPAWN_STEP: "spawning"}
        return phases.get(Step(self._state.stack[0].step), "abominations")

    @property
    def skips_abominations(self) -> bool:
        """Return whether this turn's abomination step is skipped."""
        return self._state.skip_abominations

    @property
    def damage(self) -> int:
        """Return the damage that `hero` is about to take, unless Defend cards stop it."""
        state = self._state
        waiting = (frame for frame in state.stack[: state.depth] if frame.step == Step.DAMAGE)
        return state.wounds[state.seat] + sum(frame.amount for frame in waiting if frame.owner == state.seat)

    def _counts(self, counts: Ints) -> Mapping[str, int]:
        return self._viewer.counts_from(counts.tobytes())

    @functools.cached_property
    def ghouls(self) -> Mapping[str, int]:
        """Return the number of ghouls by space name. A space with none is not listed, but looking it up gives 0."""
        return self._counts(self._state.ghouls)

    @functools.cached_property
    def abominations(self) -> Mapping[str, int]:
        """Return the number of abominations by space name, in the same form as `ghouls`."""
        return self._counts(self._state.abominations)

    @property
    def strongholds(self) -> tuple[str, ...]:
        """Return the names of the spaces that have a stronghold."""
        return self._viewer.spaces_in(self._state.strongholds)

    @property
    def lich_king(self) -> tuple[str, ...]:
        """Return the names of the spaces in the Lich King's region."""
        regions = self._viewer.rules.region
        return tuple(
            name for number, name in enumerate(self._viewer.spaces) if regions[number] == self._state.lich_king
        )

    @functools.cached_property
    def quests(self) -> tuple[Quest, ...]:
        """Return the quests that are under way."""
        return self._viewer.quests(self._state)

    @property
    def citadel_open(self) -> bool:
        """Return whether the citadel has opened, which it does once every other quest is complete."""
        return bool(self._state.citadel_open)

    @property
    def supply(self) -> Mapping[str, int]:
        """Return how many `ghouls`, `abominations` and `strongholds` are left to place."""
        state = self._state
        strongholds = self._viewer.rules.strongholds - state.strongholds.bit_count()
        figures = {"ghouls": state.ghoul_supply, "abominations": state.abomination_supply, "strongholds": strongholds}
        return MappingProxyType(figures)

    @property
    def rewards_gone(self) -> tuple[str, ...]:
        """Return the names of the rewards that have been played, or lost in a defeat."""
        state, viewer = self._state, self._viewer
        gone = viewer.rules.reward_cards & ~state.rewards_in_hand
        return tuple(
            name
            for reward, name in enumerate(viewer.rewards)
            if gone >> reward & 1 and state.reward_holder[reward] != NONE
        )

    @property
    def rises(self) -> int:
        """Return how many times The Scourge Rises has been resolved."""
        return self._state.rises

    @property
    def scourge_cards_to_come(self) -> int:
        """Return how many more cards this turn's spawning step will reveal, at the present rate."""
        return scourge_cards_to_come(self._state, self._viewer.rules)

    @property
    def scourge_rate(self) -> int:
        """Return how many Scourge cards a whole spawning step of this turn reveals."""
        return scourge_rate(self._state, self._viewer.rules)

    @property
    def scourge_deck(self) -> tuple[tuple[str, ...], ...]:
        """Return the Scourge deck's layers from the top down. The order within a layer is not known.

        A card that has been looked at is a layer of its own.
        """
        state, layers = self._state, []
        seen = self._seen(Deck.SCOURGE)
        for layer in (state.scourge_deck.layers[number] for number in reversed(range(state.scourge_deck.layer_count))):
            known = [1 << card for card in seen if layer >> card & 1]
            layers += [card for card in known if not card & state.scourge_sunk]
            layers += [layer & ~state.scourge_seen, *(card for card in known if card & state.scourge_sunk)]
        return tuple(self._viewer.spaces_in(layer) for layer in layers if layer)

    def _seen(self, deck: Deck) -> list[int]:
        seen = self._state.seen[deck]
        return [seen.cards[place] for place in range(seen.count)]

    def _seen_hero_cards(self) -> tuple[list[int], list[int]]:
        """Return the seen cards at the top of the hero deck and those at its bottom, each from the top down."""
        seen, on_top = self._seen(Deck.HERO), hero_cards_in_view(self._state, False)
        return seen[:on_top], seen[on_top:]

    @property
    def seen_hero_cards(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return the known cards on top of the hero deck, and those at its bottom, from the top down."""
        names, (on_top, at_bottom) = card_names(self._viewer.content), self._seen_hero_cards()
        return tuple(names[card] for card in on_top), tuple(names[card] for card in at_bottom)

    @property
    def scourge_discards(self) -> tuple[str, ...]:
        """Return the names of the spaces whose Scourge cards are in the discard pile."""
        return self._viewer.spaces_in(self._state.scourge_discards)

    @property
    def scourge_removed(self) -> tuple[str, ...]:
        """Return the names of the spaces whose Scourge cards have left the game."""
        return self._viewer.spaces_in(self._state.scourge_removed)

    @property
    def hero_discards(self) -> tuple[str, ...]:
        """Return the hero discard pile, from the top down."""
        state = self._state
        return tuple(self._viewer.cards[state.discards[place]] for place in reversed(range(state.discard_count)))

    @property
    def hero_deck(self) -> tuple[Pile, ...]:
        """Return the hero deck's remaining piles from the top down. The order within a pile is not known.

        A card that has been looked at is a pile of its own.
        """
        deck = self._state.hero_deck
        unseen = (
            Pile(size, deck.specials[pile, Special.SCOURGE_RISES], deck.specials[pile, Special.STRONGHOLD])
            for pile in range(self._viewer.rules.piles)
            if (size := pile_size(deck, pile))
        )
        on_top, at_bottom = (
            [Pile(1, *(int(card == FIRST_SPECIAL + special) for special in Special)) for card in cards]
            for cards in self._seen_hero_cards()
        )
        return (*on_top, *unseen, *at_bottom)

    @property
    def undrawn_cards(self) -> Mapping[str, int]:
        """Return how many of each ordinary hero card the deck still holds, as anyone who counts cards knows."""
        counts, seen = self._state.hero_deck.bag.counts, self._seen(Deck.HERO)
        return MappingProxyType({name: counts[card] + seen.count(card) for card, name in enumerate(self._viewer.cards)})

    @property
    def hero_cards_left(self) -> int:
        """Return how many cards the hero deck still holds, the special ones included."""
        return hero_cards_left(self._state)

    def region(self, space: str) -> str | None:
        """Return the region of the space with this name, or None for the citadel.

        Raises InputError if no space has such a name.
        """
        viewer = self._viewer
        return list(viewer.content.spaces.values())[viewer.number_of(space)].region

    def distance(self, start: str, end: str) -> int:
        """Return the steps on foot between two named spaces, or 99 to the citadel while it is closed.

        Raises InputError if no space has such a name.
        """
        return self._viewer.distance(self._state.citadel_open, start, end)
