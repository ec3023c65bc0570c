"""What the contract suite needs to know of Tricks. `lichsim.testing.profile` describes each name."""

import numpy as np

from lichsim.games.tricks.game import Event

BUDGET_IN_PYTHON = 400
SCENARIOS = [{"players": 2}, {"players": 4}, {"players": 3, "seating": "fixed"}]


def pieces(stepper):
    state = stepper.state
    hands = state.raw["hands"][0]
    assert (hands >= 0).all()
    assert all(card < 0 or hands[seat, card] for seat, card in enumerate(state.face_up[: stepper.rules.players]))
    played = np.bincount([card for _, card, _ in stepper.events(Event.PLAY)], minlength=hands.shape[1])
    return list(hands.sum(axis=0) + state.undealt.raw["counts"][0] + played)


def hide_otherwise(state, rules, rng):
    """Swap each rival's unseen cards with undealt ones."""
    for seat in set(range(rules.players)) - {state.seat}:
        for card in range(rules.ranks):
            if state.hands[seat, card] > (card == state.face_up[seat]):
                other = rng.choice([rank for rank in range(rules.ranks) if state.undealt.counts[rank]])
                state.hands[seat, card] -= 1
                state.undealt.counts[card] += 1
                state.hands[seat, other] += 1
                state.undealt.counts[other] -= 1


def first_luck(stepper):
    return {
        "first card": (stepper.events(Event.DEAL)[0][1], dict.fromkeys(range(10), 1 / 10)),
        "leader": (stepper.state.seat, {0: 0.5, 1: 0.5}),
    }
