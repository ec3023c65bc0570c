"""Turns the keys of a position file into a state, and refuses what no game can reach."""

import logging

from lichsim.api.positions import (
    Things,
    UniqueCards,
    actions_left,
    among_the_first,
    fewest_drawn,
    piles_emptied,
    remove_from_top,
    under,
)
from lichsim.api.scenarios import Scenario
from lichsim.content.validation import validate
from lichsim.engine.board import mask_of
from lichsim.engine.decks import shuffle_into_pile, split_into_piles
from lichsim.engine.primitives import has
from lichsim.engine.records import allocate
from lichsim.errors import InputError
from lichsim.games.pandemic.build import build_rules
from lichsim.games.pandemic.content.schema import Content
from lichsim.games.pandemic.engine.board import add_cubes, set_stations
from lichsim.games.pandemic.engine.cards import cards_to_cure, hand_limit
from lichsim.games.pandemic.engine.codes import MAX_ACTIONS_A_TURN, Step, Trait
from lichsim.games.pandemic.engine.setup import EPIDEMIC_CARD, seat_players
from lichsim.games.pandemic.engine.state import Chance, State
from lichsim.games.pandemic.options import Options, scenarios
from lichsim.games.pandemic.positions.keys import OWN_COLOUR, Components, Position
from lichsim.text import counted

logger = logging.getLogger("lichsim")


def read(content: Content, written: Position) -> tuple[Scenario, State]:
    """Return the scenario and the state that a position file describes. Raises InputError if they are impossible."""
    with under("players"):
        lineup = [Components(content).roles.key(player.role) for player in written.players]
    with under("difficulty"):
        levels = {key: level.also_called for key, level in content.difficulties.items()}
        difficulty = Things("difficulty", levels).key(written.difficulty)
    options = validate(Options, {"heroes": [lineup], "difficulty": difficulty, "seating": "fixed"})
    (scenario,) = scenarios(content, options)
    return scenario, _Reader(content, scenario, written).read()


class _Reader:
    """Fills in a state, one part of the table after another."""

    def __init__(self, content: Content, scenario: Scenario, written: Position) -> None:
        self.written, self.names, self.lineup = written, Components(content), scenario.lineup
        self.rules, self.state = build_rules(content, scenario), allocate(State)
        self.cards = UniqueCards(self.names.cards, self.rules.cities | self.rules.event_cards)

    def read(self) -> State:
        state, rules, written, board = self.state, self.rules, self.written, self.state.board
        seat_players(state, rules, allocate(Chance), 0)
        if written.outbreaks >= rules.outbreak_limit:
            raise InputError(f"outbreaks: the game is lost at {rules.outbreak_limit}, so there is nothing to decide.")
        board.outbreaks = written.outbreaks
        with under("cubes"):
            self._place_cubes()
        with under("cured"):
            self._mark_cures()
        with under("stations"):
            stations = self.names.cities.mask(written.stations) or 1 << rules.start_city
            if stations.bit_count() > rules.stations:
                raise InputError(f"that is {stations.bit_count()}, and the game has {rules.stations}.")
            set_stations(state, rules, stations)
        for player in range(rules.player_count):
            self._seat(player)
        drawn = self._build_player_deck()
        self._build_infection_deck()
        state.turn = board.turn = written.turn or drawn // rules.draws + 1
        actions = max(0, min(rules.actions + state.traits[0, Trait.ACTIONS], MAX_ACTIONS_A_TURN))
        board.actions_left = actions_left(written.actions_left, actions)
        board.has_flown_from_station = "station-flight" in written.used
        board.has_treated_nearby = "nearby-treatment" in written.used
        board.quiet_night, state.stack[0].step = written.quiet_night, Step.ACTIONS
        return state

    def _place_cubes(self) -> None:
        state, rules, names = self.state, self.rules, self.names
        state.board.raw["supply"][0, : rules.disease_count] = rules.cubes
        for city, by_disease in zip(
            names.cities.distinct(self.written.cubes), self.written.cubes.values(), strict=True
        ):
            texts = [names.diseases.keys[rules.disease[city]] if text == OWN_COLOUR else text for text in by_disease]
            for disease, cubes in zip(names.diseases.distinct(texts), by_disease.values(), strict=True):
                colour = names.diseases.name(disease)
                if cubes > rules.cubes_per_city:
                    name, most = names.cities.name(city), rules.cubes_per_city
                    raise InputError(f"{name} has {cubes} {colour}, and a city holds at most {most} of a colour.")
                if cubes > state.board.supply[disease]:
                    raise InputError(f"there are more {colour} cubes than the {rules.cubes} that the game has.")
                add_cubes(state, rules, disease, city, cubes)

    def _mark_cures(self) -> None:
        """Mark the cured diseases. One with no cube on the board is eradicated."""
        board, diseases = self.state.board, range(self.rules.disease_count)
        board.cured = self.names.diseases.mask(self.written.cured)
        if board.cured.bit_count() == len(diseases):
            raise InputError("every disease is cured, so the game is won.")
        board.eradicated = board.cured & mask_of(disease for disease in diseases if not board.infected[disease])

    def _seat(self, player: int) -> None:
        state, rules, names, board = self.state, self.rules, self.names, self.state.board
        written, role = self.written.players[player], names.roles.name(names.roles.number(self.lineup[player]))
        board.hands[player] = self.cards.take(f"the hand of the {role}", written.hand)
        board.stored[player] = self.cards.take(f"what the {role} has stored", filter(None, [written.stored]))
        with under(role):
            board.position[player] = city = names.cities.number(written.city) if written.city else rules.start_city
            if (size := board.hands[player].bit_count()) > (limit := hand_limit(state, rules, player)):
                raise InputError(f"the hand has {size} cards, and the limit is {limit}. Discard first.")
            if board.stored[player] and not state.traits[player, Trait.STORES_EVENT]:
                raise InputError("this role cannot store an event. List it in the hand.")
            if board.stored[player] & rules.cities:
                raise InputError(f"only an event can be stored, and {written.stored} is a city.")
            for disease in range(rules.disease_count if state.traits[player, Trait.CLEARS_CURED] else 0):
                if has(board.cured, disease) and board.cubes[disease, city]:
                    colour, name = names.diseases.name(disease), names.cities.name(city)
                    raise InputError(f"{colour} is cured, so this role has cleared its cubes from {name}.")

    def _build_player_deck(self) -> int:
        """Fill in the player deck and its discards, and return how many cards have been drawn since the deal."""
        rules, written, board, piles = self.rules, self.written, self.state.board, self.state.board.piles
        board.removed = self.cards.take("removed", written.removed)
        board.discards = self.cards.take("discards", written.discards or [])
        dealt, pile_count = rules.starting_hand * rules.player_count, max(1, rules.epidemics)
        undealt = (rules.cities | rules.event_cards).bit_count() - dealt
        split_into_piles(piles, undealt, pile_count)
        for pile in range(rules.epidemics):
            shuffle_into_pile(piles, pile, EPIDEMIC_CARD)
        if (written.epidemics or 0) > rules.epidemics:
            raise InputError(f"epidemics: the deck has only {rules.epidemics} on {written.difficulty}.")
        fewest_cards, fewest_epidemics = self._least_progress()
        if written.discards is None:
            self._guess_discards(undealt - fewest_cards)
        board.deck = self.cards.left
        if (drawn := undealt - board.deck.bit_count()) < 0:
            raise InputError(
                f"discards: {counted(dealt, 'card')} were dealt, but the hands and the discards hold {dealt + drawn}. "
                "List the others."
            )
        emptied, begun = (min(count, rules.epidemics) for count in piles_emptied(piles, pile_count, drawn))
        board.epidemics = max(fewest_epidemics, emptied * (written.epidemics is None))
        if not emptied <= board.epidemics <= begun:
            raise InputError(
                f"epidemics: the hands and the discards hold {counted(dealt + drawn, 'card')}, so the deck is in pile "
                f"{emptied + 1} of {pile_count}, and there have been {emptied} to {begun} epidemics, not "
                f"{board.epidemics}. Check those three, and the difficulty."
            )
        if written.epidemics is None and (drawn or board.epidemics):
            logger.warning("epidemics is not given, so it is taken to be %s, the fewest that fit.", board.epidemics)
        remove_from_top(piles, pile_count, drawn, [board.epidemics])
        return drawn + board.epidemics

    def _least_progress(self) -> tuple[int, int]:
        """Return the fewest ordinary cards and epidemics that can have been drawn, by all but the discards."""
        rules, written, piles = self.rules, self.written, self.state.board.piles
        # A card that has been looked at is a batch of its own, so only a larger one takes an epidemic.
        batches = sum(len(batch) > 1 for batch in written.infections_on_top or [])
        if batches > (most := rules.epidemics if written.epidemics is None else written.epidemics):
            raise InputError(
                f"infections_on_top: each epidemic puts back one batch of cards, and there can have been {most}, but "
                f"this lists {batches}. Check epidemics."
            )
        draws = ((written.turn or 1) - 1) * rules.draws
        if (epidemics := written.epidemics) is None:
            by_turn, used = among_the_first(piles, max(1, rules.epidemics), draws if written.discards is None else 0)
            epidemics = max(batches, min(used, rules.epidemics))
        else:
            by_turn = draws - epidemics
        return max(fewest_drawn(piles, epidemics), by_turn), epidemics

    def _guess_discards(self, most_left: int) -> None:
        """Discard what paid for the cures, and then each colour and the events evenly, down to so many cards."""
        state, rules, left = self.state, self.rules, self.cards.left
        colours = [
            [city for city in range(rules.city_count) if has(left & rules.cities_of[disease], city)]
            for disease in range(rules.disease_count)
        ]
        guessed = []
        for disease, cities in enumerate(colours):
            price = min(cards_to_cure(state, rules, player, disease) for player in range(rules.player_count))
            guessed += [cities.pop() for _ in range(min(price, len(cities)) * has(state.board.cured, disease))]
        kinds = [*colours, [card for card in range(len(self.names.cards.keys)) if has(left & rules.event_cards, card)]]
        evenly = sorted(((place + 0.5) / len(cards), card) for cards in kinds for place, card in enumerate(cards))
        guessed += [card for _, card in evenly[: max(0, left.bit_count() - len(guessed) - most_left)]]
        if guessed:
            logger.warning(
                "discards is not given, so it is taken to be %s, the fewest that fit. The deck may be shorter and hold "
                "other colours, so list the real ones for better advice.",
                counted(len(guessed), "card"),
            )
            state.board.discards = self.cards.take("discards", self.names.cards.names(mask_of(guessed)))

    def _build_infection_deck(self) -> None:
        rules, written, board = self.rules, self.written, self.state.board
        cards = UniqueCards(self.names.cities, rules.cities)
        board.infections_removed = cards.take("infections_removed", written.infections_removed)
        board.infection_discards = cards.take("infection_discards", written.infection_discards or [])
        layers = [cards.take("infections_on_top", layer) for layer in written.infections_on_top or [] if layer]
        infected = mask_of(city for city in range(rules.city_count) if board.cubes[rules.disease[city], city])
        if written.infection_discards is None and board.epidemics:
            logger.warning("infection_discards is not given, so the pile is taken to be empty.")
        if guessed := self.names.cities.names(infected & cards.left):
            if written.infection_discards is None and not board.epidemics:
                logger.warning("infection_discards is not given, so it is taken to be the cities that have cubes.")
                board.infection_discards = cards.take("infection_discards", guessed)
            elif written.infections_on_top is None and board.epidemics:
                logger.warning(
                    "infections_on_top is not given, so the cards that were shuffled back on top are taken to be those "
                    "of the cities that have cubes, less the discards. List the real ones for better advice."
                )
                layers = [cards.take("infections_on_top", guessed)]
        cards.stack(board.infections, layers)
