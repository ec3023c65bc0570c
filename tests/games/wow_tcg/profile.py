"""What the contract suite needs to know of the trading card game. `lichsim.testing.profile` describes each name."""

from collections import Counter

import numpy as np

from lichsim.games.wow_tcg.engine.codes import FIRST_EXTRA, SEEN, SPAN, Event, Mark, Phase, Zone
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.piles import add

BUDGET_IN_PYTHON = 10
SCENARIOS = [
    {"deck": ["elendril", "mage"]},
    {"deck": ["rogue", "grennan", "druid"], "players": 3},
    {"deck": ["hunter", "priest", "warlock", "elendril"], "teams": "2v2", "seating": "fixed"},
    {"deck": ["grennan", "rogue"], "best_of": 3},
]
_REAL_ZONES = [zone for zone in Zone if zone < Zone.TOP and not SEEN <= zone < 2 * SEEN]


def pieces(stepper):
    """Count each deck's cards in every place where they can be."""
    state, players = stepper.state, stepper.rules.players
    records = state.raw["players"][0, :players]
    piles, cards = records["piles"], np.zeros(FIRST_EXTRA, int)
    copies = piles["copies"].astype(int)
    assert copies.min() >= 0
    assert (copies.sum(axis=2) == piles["total"]).all()
    assert (copies[:, SEEN : 2 * SEEN] <= copies[:, :SEEN]).all()
    assert (records["resources"] == piles["total"][:, Zone.RESOURCES] + piles["total"][:, Zone.FACE_DOWN]).all()
    assert ((records["ready"] >= 0) & (records["ready"] <= records["resources"])).all()
    assert sum(player.pieces for player in state.players[:players]) == state.in_play
    cards[: players * SPAN] = copies[:, _REAL_ZONES].sum(axis=1).ravel()
    resolving = [] if state.work.phase == Phase.IDLE else [state.link]
    links = [*state.chain[: state.chain_length], *resolving]
    loose = [
        *(link.card for link in links if link.is_card and link.power >= 0),
        *(state.pieces[slot].card for slot in members(state.in_play) if slot >= players),
        *(seat * SPAN + kind for seat, row in enumerate(records) for kind in row["top"][: row["top_count"]].tolist()),
    ]
    np.add.at(cards, [card for card in loose if card < FIRST_EXTRA], 1)
    assert state.marks[Mark.HERO] < 1 << players
    return cards.tolist()


def hide_otherwise(state, rules, rng):
    """Swap each rival's unseen cards, in hand and face down, with cards of their deck."""
    for seat in set(range(rules.players)) - {state.seat}:
        piles = state.players[seat].piles
        for zone in range(SEEN):
            for kind in range(SPAN):
                others = [other for other in range(SPAN) if piles[Zone.DECK].copies[other]]
                if others and piles[zone].copies[kind] > piles[zone + SEEN].copies[kind]:
                    other = rng.choice(others)
                    for pile, change in ((piles[zone], 1), (piles[Zone.DECK], -1)):
                        add(pile, kind, -change)
                        add(pile, other, change)


def first_luck(stepper):
    deck = stepper.rules.decks[0]
    chances = {kind: deck.copies[kind] / sum(deck.copies) for kind in range(deck.kinds)}
    drawn = [card for card, _, _ in stepper.events(Event.DRAW) if card < SPAN]
    assert Counter(drawn) <= Counter({kind: deck.copies[kind] for kind in chances})
    return {
        "first card": (drawn[0], chances),
        "seventh card": (drawn[6], chances),
        "first player": (stepper.state.turn_seat, {0: 0.5, 1: 0.5}),
    }


def options_that_use(path):
    """Return options for the game's own numbers and a few cards. Every card has its own test in cards/."""
    is_deck_rule = path[-1] in ("deck_size", "sealed_deck_size", "copies", "side_deck", "best_of")
    is_sampled = path[1:2] in [(key,) for key in ("elendril", "pet", "krol-blade", "parvink", "fireball")]
    is_unused = path[:3] == ("heroes", "elendril", "powers") or path[0] == "decks"
    return SCENARIOS[0] if (path[0] == "numbers" and not is_deck_rule) or (is_sampled and not is_unused) else None
