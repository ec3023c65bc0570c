"""Stages a position, to test one rule at a time in the game's own words."""

import itertools

from lichsim.content.overlay import Layer
from lichsim.engine.decks import FIRST_SPECIAL, add_to_bag
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine import board, cards, stack
from lichsim.games.lich_king.engine.codes import Cause, Kind, Op, Special, Step
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.profile import members
from tests.support import Stepper, first_scenario

# Faces of the die.
HIT, DOUBLE, BLOCK, HIT_AND_BLOCK = 0, 3, 4, 5
FAR_NORTH = [
    "onslaught-harbor",
    "shadow-vault",
    "the-avalanche",
    "rivers-heart",
    "thunderfall",
    "terrace-of-the-makers",
]
FIRST_GAME_QUESTS = "the-nexus,ulduar,naxxramas"


def load_content(*changes):
    """Return the boxed content with each set of changes laid over it. It is refused as a user's file would be."""
    return GAME.content_with([Layer(change) for change in changes])


class Scene(Stepper):
    """A game in which the first hero named is about to act.

    Hands and the board are empty, and the Lich King is away. The hero deck holds only Fight 1 cards, and the Scourge
    deck only spaces of the far north, where tests do not go.
    """

    def __init__(self, heroes="tirion,jaina", changes=None, quests=FIRST_GAME_QUESTS, **options):
        content = load_content(changes) if changes else GAME.boxed_content
        scenario = first_scenario(GAME, content, heroes=heroes, seating="fixed", quests=quests, **options)
        super().__init__(GAME, scenario, content)
        self.hero_keys, self.space_keys, self.card_keys = (
            list(scenario.lineup),
            list(content.spaces),
            list(content.cards),
        )
        for space in self.space_keys:
            self.enemies(space, ghouls=0, abominations=0)
        for hand in range(len(scenario.lineup)):
            for card in range(len(self.card_keys)):
                cards.add_cards(self.state, self.rules, hand, card, -self.state.cards[self.rules.hand_of[hand], card])
        self.state.lich_king = NONE
        self.hero_deck()
        self.scourge_deck(*FAR_NORTH)

    # Staging

    def put(self, space, *heroes):
        for hero in heroes:
            self.state.position[self.hero_keys.index(hero)] = self.space_keys.index(space)

    def set_health(self, hero, health):
        self.state.health[self.hero_keys.index(hero)] = health

    def enemies(self, space, ghouls=0, abominations=0):
        number = self.space_keys.index(space)
        board.add_ghouls(self.state, self.rules, number, ghouls - self.state.ghouls[number])
        board.add_abominations(self.state, number, abominations - self.state.abominations[number])

    def give(self, hero, *keys):
        for key in keys:
            if key in self.card_keys:
                cards.add_cards(self.state, self.rules, self.hero_keys.index(hero), self.card_keys.index(key), 1)
            else:
                cards.take_reward(
                    self.state, self.rules, self.hero_keys.index(hero), list(self.content.rewards).index(key)
                )

    def lich_king(self, region):
        self.state.lich_king = self.content.regions.index(region)

    def stronghold(self, space):
        self.state.strongholds |= 1 << self.space_keys.index(space)

    def dice(self, *faces):
        """Load the faces that the next dice will show."""
        for place, face in enumerate(reversed(faces)):
            self.chance.loaded_faces[place] = face
        self.chance.loaded_count = len(faces)

    def hero_deck(self, rises=0, strongholds=0, cards_left=40):
        """Replace the hero deck with one whose next draw holds these special cards."""
        deck = self.state.hero_deck
        deck.raw.view("u1")[:] = 0
        add_to_bag(deck.bag, 0, cards_left)
        deck.cards_left = cards_left + rises + strongholds
        deck.specials[0, Special.SCOURGE_RISES], deck.specials[0, Special.STRONGHOLD] = rises, strongholds
        deck.ordinary[0] = min(cards_left, 2 - rises - strongholds)
        deck.ordinary[1] = cards_left - deck.ordinary[0]

    def scourge_deck(self, *spaces, discards=()):
        """Replace the Scourge deck with these spaces' cards, from the top down."""
        deck = self.state.scourge_deck
        deck.layer_count = len(spaces)
        for layer, space in enumerate(reversed(spaces)):
            deck.layers[layer] = 1 << self.space_keys.index(space)
        self.state.scourge_discards = sum(1 << self.space_keys.index(space) for space in discards)

    def set_progress(self, quest, progress):
        """Move a quest's marker. A negative number counts back from the end of the track."""
        self.state.progress[self._region(quest)] = progress % len(self.content.quests[quest].track)

    def finish_quest(self, quest, reward=None):
        """Have the current hero complete a quest, with a roll that blocks 2 damage."""
        hero = self.hero_keys[self.state.current]
        self.put(self.content.quests[quest].space, hero)
        self.set_progress(quest, -1)
        if reward:
            self.chance.rewards[self._region(quest)] = list(self.content.rewards).index(reward)
        self.dice(HIT_AND_BLOCK, HIT_AND_BLOCK)
        self.do("quest")

    def open_citadel(self):
        """Complete the first-game quests, and clear away what that leaves behind."""
        hero = self.hero_keys[self.state.current]
        for quest in FIRST_GAME_QUESTS.split(","):
            self.finish_quest(quest, "borrowed-time")
            cards.lose_hand(self.state, self.rules, self.chance, self.state.current)
            self.state.actions_left = 4
        self.enemies("naxxramas")
        self.set_health(hero, self.content.heroes[hero].health)

    # Playing

    def options(self):
        """Return a short name for each legal action, such as "move dalaran"."""
        return [self._name(action) for action in self.actions()]

    def do(self, *names):
        """Take each action by name, and then any that is the only one, as the play loop does."""
        for name in names:
            options = self.options()
            assert name in options, f"{name!r} is not among {options}"
            self.apply(self.legal[options.index(name)])
            while not self.is_over and len(self.actions()) == 1 and self.step != Step.ACTIONS:
                self.apply(self.legal[0])

    def end_turn(self):
        """Decline everything until the next turn."""
        turn = self.state.turn
        while self.state.turn == turn and not self.is_over:
            self.do(self.options()[0])

    def _name(self, action):
        kind = Kind(action.kind)
        words = [kind.name.lower()]
        if kind == Kind.USE_ABILITY:
            placed = self.content.abilities[action.item]
            return "use " + (placed.bearer_key if placed.key in ("play", "effect") else placed.key)
        if kind in (Kind.PLAY_CARD, Kind.DISCARD, Kind.CONTRIBUTE):
            words = [words[0].removesuffix("_card"), self.card_keys[action.item], self.hero_keys[action.hero]]
        elif kind == Kind.CHOOSE:
            is_reward = action.space == NONE and self.rules.effects[stack.top(self.state).row].op == Op.RECOVER_REWARD
            items = list(self.content.rewards) if is_reward else self.card_keys
            words += [
                self.hero_keys[action.hero],
                items[action.item] if action.space == NONE else self.space_keys[action.space],
            ]
        elif kind == Kind.CHOOSE_OPTION:
            return f"option {self._place_in_ability(action.item)}"
        elif kind in (Kind.TAKE_CARD, Kind.BURY_CARD, Kind.PUT_BACK):
            words.append(self.hero_card(action.item) if action.space == NONE else self.space_keys[action.space])
        elif kind in (Kind.MOVE, Kind.FLIGHT_PATH, Kind.HIT_ABOMINATION, Kind.PICK_ABOMINATION):
            words.append(self.space_keys[action.space])
        elif kind in (Kind.STRIKE, Kind.REROLL):
            words.append(str(action.item))
        return " ".join(words)

    def _place_in_ability(self, row):
        """Return the place of an effect's row among the effects that its ability was written with."""
        last = next(own for own in itertools.count(row) if self.rules.effects[own].is_last)
        return len(self.content.abilities[self.rules.effects[row].ability].ability.effects) - 1 - (last - row)

    # Looking

    def hero_card(self, number):
        return self.card_keys[number] if number < FIRST_SPECIAL else Special(number - FIRST_SPECIAL).name.lower()

    def view(self):
        return GAME.presenter.viewer(self.content, self.table).view(self.state, 0, {})

    @property
    def step(self):
        return Step(stack.top(self.state).step)

    @property
    def decider(self):
        return self.hero_keys[self.state.seat]

    @property
    def despair(self):
        """Return the despair so far, by cause."""
        causes = {cause.name.lower(): self.chance.tally.despair_from[cause] for cause in Cause}
        assert sum(causes.values()) == self.state.despair
        return {cause: amount for cause, amount in causes.items() if amount}

    def choices(self):
        """Return the last word of each choice on offer."""
        return {name.split()[-1] for name in self.options() if name.startswith("choose")}

    def health(self, hero):
        return self.state.health[self.hero_keys.index(hero)]

    def where(self, hero):
        return self.space_keys[self.state.position[self.hero_keys.index(hero)]]

    def on(self, space):
        """Return the numbers of ghouls and of abominations on a space."""
        return self.state.ghouls[self.space_keys.index(space)], self.state.abominations[self.space_keys.index(space)]

    def hand(self, hero):
        number = self.hero_keys.index(hero)
        held = [
            key
            for card, key in enumerate(self.card_keys)
            for _ in range(self.state.cards[self.rules.hand_of[number], card])
        ]
        return held + [
            list(self.content.rewards)[reward] for reward in members(cards.rewards_of(self.state, self.rules, number))
        ]

    def discards(self):
        return [self.card_keys[card] for card in self.state.discards[: self.state.discard_count]]

    def spaces_in(self, mask):
        return {self.space_keys[space] for space in members(mask)}

    def progress(self, quest):
        return self.state.progress[self._region(quest)]

    def _region(self, quest):
        return self.rules.region[self.space_keys.index(self.content.quests[quest].space)]
