"""What the contract suite needs to know of Pandemic. `lichsim.testing.profile` describes each name."""

from collections import Counter

import numpy as np

from lichsim.games.pandemic.engine.codes import Event, Step

BUDGET_IN_PYTHON = 10
SCENARIOS = [
    {"heroes": "medic,scientist,researcher", "difficulty": "introductory"},
    {"heroes": "dispatcher,contingency-planner,quarantine-specialist,operations-expert", "difficulty": "standard"},
    {"heroes": "operations-expert,medic", "difficulty": "heroic", "seating": "fixed"},
]


def members(mask):
    """Return the numbers of the bits that are set."""
    return [bit for bit in range(62) if mask >> bit & 1]


def pieces(stepper):
    state, rules, board = stepper.state, stepper.rules, stepper.state.board
    cubes, supply = board.raw["cubes"][0], board.raw["supply"][0]
    assert 0 <= cubes.min() <= cubes.max() <= rules.cubes_per_city
    assert supply.min() >= 0
    assert board.outbreaks <= rules.outbreak_limit
    assert board.stations.bit_count() <= rules.stations
    assert not board.stations & state.campaign.rioting
    for disease in range(rules.disease_count):
        assert members(board.infected[disease]) == list(np.flatnonzero(cubes[disease]))
        assert members(board.full[disease]) == list(np.flatnonzero(cubes[disease] == rules.cubes_per_city))
        assert board.eradicated >> disease & 1 == (board.cured >> disease & 1 and not cubes[disease].any())
    steps = [frame.step for frame in state.stack[: state.depth]]
    if Step.DEAL not in steps:
        piles = board.piles.raw[0]
        assert piles["ordinary"].sum() == board.deck.bit_count() == piles["cards_left"] - piles["specials"].sum()
        assert board.ending or piles["specials"].sum() + board.epidemics + steps.count(Step.EPIDEMIC) == rules.epidemics
    deck = board.infections
    seen = board.choices if Step.FORECAST in steps else 0
    infections = [*deck.layers[: deck.layer_count], board.infection_discards, board.infections_removed, seen]
    held = [board.deck, board.discards, board.removed, *board.hands, *board.stored]
    cards = Counter(card for pile in held for card in members(pile))
    assert max(cards.values()) == 1
    return {
        "cubes": list(cubes.sum(axis=1) + supply),
        "infection cards": Counter(card for pile in infections for card in members(pile)),
        # Which events are funded changes from game to game.
        "player cards": {card for card in cards if card < rules.city_count or not rules.is_campaign},
    }


def hide_otherwise(state, rules, rng):
    """Change nothing, because hands lie open and the state holds no deck order."""


def first_luck(stepper):
    while stepper.state.turn == 0:
        stepper.apply(stepper.actions()[0])
    cards = [*range(48), *members(0 if stepper.rules.is_campaign else stepper.rules.event_cards)]
    return {
        "infection card": (stepper.events(Event.INFECTION_CARD)[0][0], dict.fromkeys(range(48), 1 / 48)),
        "ninth infection card": (stepper.events(Event.INFECTION_CARD)[8][0], dict.fromkeys(range(48), 1 / 48)),
        "player card": (stepper.events(Event.DRAW)[0][1], dict.fromkeys(cards, 1 / len(cards))),
        "first player": (stepper.state.board.current, dict.fromkeys(range(3), 1 / 3)),
    }


def options_that_use(path):
    table, key = path[0], path[1] if len(path) > 1 else None
    options = {"heroes": ["medic", "scientist", "researcher"]}
    if table in ("format", "doubts") or "population" in path:
        # A small city seldom decides who starts: test_setup.py covers populations.
        return None
    if table == "roles":
        options["heroes"] = list(dict.fromkeys([key, *options["heroes"]]))
    elif table == "difficulties":
        options["difficulty"] = key
    elif key == "starting_hands":
        options["heroes"] = [*options["heroes"], "dispatcher"][: path[2] + 2]
    elif key == "infection_rates" and path[2] == 6:
        options["difficulty"] = "heroic"
    return options
