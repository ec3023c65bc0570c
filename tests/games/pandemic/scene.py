"""A staged position, to test one rule at a time in the game's own words."""

from lichsim.api.registry import find_game
from lichsim.content.overlay import Layer
from lichsim.games.pandemic.engine import board, panic
from lichsim.games.pandemic.engine.codes import Ending, Step
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.engine.state_machine import run_to_decision
from tests.support import Stepper, first_scenario

FAR_SOUTH = ["Santiago", "Lima", "Buenos Aires", "Johannesburg", "Kinshasa", "Lagos", "Bogota", "Sao Paulo"]
FILLER = ["Beijing", "Osaka", "Taipei", "Shanghai", "Hong Kong", "Bangkok", "Jakarta", "Ho Chi Minh City"]


class Scene(Stepper):
    """A game in which the first role named is about to act, in Atlanta.

    Hands and the board are empty. The player deck holds a few red cities and no epidemic, and the infection deck
    only cities of the far south, where tests do not go.
    """

    def __init__(self, roles="scientist,researcher", changes=None, game="pandemic"):
        game = find_game(game)
        content = game.content_with([Layer(changes)] if changes else [])
        self.scenario = first_scenario(game, content, heroes=roles, seating="fixed")
        super().__init__(game, self.scenario, content)
        self.viewer = game.presenter.viewer(content, self.scenario)
        self.board, self.campaign = self.state.board, self.state.campaign
        self.names = self.viewer.names
        self.start_game()

    def start_game(self):
        """Take the first choice of each set-up decision, then clear the hands and the board and stack both decks."""
        while self.state.stack[0].step != Step.ACTIONS:
            self.apply(self.actions()[0])
        for disease in self.names.disease:
            for city in self.view.cubes[disease]:
                self.cubes(city, 0, disease)
        for player in range(self.rules.player_count):
            self.board.hands[player] = 0
        self.player_deck(*FILLER)
        self.infection_deck(*FAR_SOUTH)

    # Staging

    def mask(self, *cards):
        return sum(1 << self.names.card.index(card) for card in cards)

    def seat(self, role):
        return self.scenario.lineup.index(role)

    def put(self, city, *roles):
        for role in roles:
            self.board.position[self.seat(role)] = self.names.city.index(city)

    def give(self, role, *cards):
        self.board.hands[self.seat(role)] |= self.mask(*cards)

    def cubes(self, city, count, disease=None):
        """Set the number of cubes in a city. They are of its own colour unless `disease` names another."""
        disease, city = self.names.disease.index(disease or self.view.colour(city)), self.names.city.index(city)
        board.add_cubes(self.state, self.rules, disease, city, count - self.board.cubes[disease, city])

    def stations(self, *cities):
        board.set_stations(self.state, self.rules, self.mask(*cities))

    def cure(self, *diseases):
        for disease in diseases:
            self.board.cured |= 1 << self.names.disease.index(disease)

    def player_deck(self, *cards, epidemics=0):
        """Replace the player deck with these cards, under some epidemics."""
        piles = self.board.piles
        piles.raw.view("u1")[:] = 0
        self.board.deck, piles.cards_left = self.mask(*cards), len(cards) + epidemics
        piles.ordinary[epidemics] = len(cards)
        for pile in range(epidemics):
            piles.specials[pile, 0] = 1

    def infection_deck(self, *cities, discards=()):
        """Replace the infection deck with these cities, from the top down."""
        deck = self.board.infections
        deck.layer_count, self.board.infection_discards = len(cities), self.mask(*discards)
        for layer, city in enumerate(reversed(cities)):
            deck.layers[layer] = self.mask(city)

    def panic(self, city, level):
        """Raise a city's panic by this many levels, as outbreaks would."""
        for _ in range(level):
            panic.raise_panic(self.state, self.rules, self.chance, self.names.city.index(city))

    def sticker(self, role, key):
        """Give a character the scar or the upgrade with this key."""
        character = self.campaign.characters[self.seat(role)]
        if key in self.content.scars:
            character.scars |= 1 << list(self.content.scars).index(key)
            character.scar_count += 1
        else:
            character.upgrades |= 1 << list(self.content.upgrades).index(key)
        panic.add_up_traits(self.state, self.rules, self.seat(role))

    def end_game(self, ending):
        """End the game in this way, and run to the next decision."""
        self.board.ending, self.state.depth, self.state.stack[0].step = ending, 1, Step.GAME_OVER
        run_to_decision(self.state, self.rules, self.chance)

    # Playing and looking

    @property
    def view(self):
        return self.viewer.view(self.state, 0, {})

    @property
    def step(self):
        return Step(top(self.state).step)

    @property
    def ending(self):
        return Ending(self.board.ending)

    def player(self, role):
        return self.view._player(self.seat(role))

    def options(self):
        """Return the legal actions in words."""
        return [move.text for move in self.viewer.actions(self.state, self.legal_array[: len(self.actions())])]

    def offers(self, start):
        """Return the legal actions that start with these words."""
        return [text for text in self.options() if text.startswith(start)]

    def do(self, *texts):
        """Take these actions in order. Each must be legal when its turn comes."""
        for text in texts:
            options = self.options()
            assert text in options, options
            self.apply(self.legal[options.index(text)])

    def end_turn(self):
        """Pass at every decision, up to the next turn or to a decision that cannot be passed."""
        turn = self.state.turn
        while not self.is_over and self.state.turn == turn and self.options()[0] in ("end the actions", "decline"):
            self.apply(self.legal[0])
