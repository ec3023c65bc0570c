"""What the contract suite needs to know of the adventure game. `lichsim.testing.profile` describes each name."""

from collections import Counter

from lichsim.games.wow_adventure.engine.codes import DISCOVERIES, FIRST_ABILITY, LEVELS, SPAN, Event

BUDGET_IN_PYTHON = 10
MAY_STALL = ("idle", "random", "last")
SCENARIOS = [
    {"heroes": "warrior,mage"},
    {"players": 4},
    {"heroes": "warlock,hunter,mage", "seating": "fixed"},
]


def members(mask, first=0):
    """Return the cards in one deck's mask. Its lowest bit stands for card number `first`."""
    return [first + place for place in range(SPAN) if mask >> place & 1]


def pieces(stepper):
    """Count the cards and tokens in every place where they can be."""
    state, rules = stepper.state, stepper.rules
    players = state.players[: rules.players]
    cards = [*(marker.card for marker in state.markers[: state.marker_count]), *state.event_at, state.global_event]
    for level, deck in enumerate(state.decks):
        cards += [level * SPAN + deck.queue[(deck.head + place) % SPAN] for place in range(deck.queued)]
        for pile in (deck.shuffled, deck.loose, deck.logged, *(player.owned[level] for player in players)):
            cards += members(pile, level * SPAN)
    cards += [attachment.card for attachment in state.attachments[: state.attachment_count]]
    for seat, player in enumerate(players):
        assert all(card < 0 or player.owned[card // SPAN] >> card % SPAN & 1 for card in player.worn)
        assert player.level < LEVELS
        assert state.turn == 0 or rules.spaces[player.space].level <= player.level
        for pile in (player.hand, player.deck, player.discards, player.resolving):
            cards += members(pile, FIRST_ABILITY + seat * SPAN)
    tokens = Counter(token.kind for token in state.tokens[: state.token_count])
    for counts in (state.pile.counts, state.box.counts, state.found, *(player.tokens for player in players)):
        tokens.update({kind: counts[kind] for kind in range(DISCOVERIES)})
    assert sum(state.fierce_at) <= state.marker_count <= rules.enemy_markers
    return Counter(card for card in cards if card >= 0), +tokens


def hide_otherwise(state, rules, rng):
    """Deal the rivals other hands, and swap each unseen token with one of the pile."""
    for seat in set(range(rules.players)) - {state.seat}:
        player = state.players[seat]
        unseen = player.hand | player.deck
        player.hand = sum(1 << card for card in rng.sample(members(unseen), player.hand.bit_count()))
        player.deck = unseen & ~player.hand
    for token in state.tokens[: state.token_count]:
        if state.pile.total and not token.seen_by >> state.seat & 1:
            other = rng.choice([kind for kind in range(DISCOVERIES) if state.pile.counts[kind]])
            state.pile.counts[other] -= 1
            state.pile.counts[token.kind] += 1
            token.kind = other


def first_luck(stepper):
    while stepper.state.turn == 0:
        stepper.apply(stepper.actions()[0])
    die = stepper.content.die
    faces = Counter(zip(die.movement, die.energy, strict=True))
    return {
        "first player": (stepper.state.turn_seat, {0: 0.5, 1: 0.5}),
        "quest": (stepper.events(Event.QUEST)[0][1], dict.fromkeys(range(18), 1 / 18)),
        "ability": (stepper.events(Event.DRAW)[0][1] % SPAN, dict.fromkeys(range(23), 1 / 23)),
        "movement die": (stepper.events(Event.MOVEMENT_DIE)[0][1:], {face: count / 6 for face, count in faces.items()}),
    }


def options_that_use(path):
    """Return options for the game's own numbers, and for one card of each kind, since there are hundreds of cards."""
    sample = ("barn-spider", "yew-bow", "heavy-swing", "bandit-chief", "vermin", "harbour-charter")
    is_sampled = path[1:2] in [(key,) for key in sample] or (path[:2] == ("characters", "mage") and path[-1] == 0)
    return SCENARIOS[1] if path[0] in ("numbers", "die", "discoveries") or is_sampled else None
