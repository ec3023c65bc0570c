"""What the contract suite needs to know of Wrath of the Lich King. `lichsim.testing.profile` describes each name."""

from collections import Counter

import numpy as np

from lichsim.engine.decks import FIRST_SPECIAL
from lichsim.games.lich_king.engine.codes import Deck, Event
from lichsim.games.lich_king.engine.dice import roll_dice

BUDGET_IN_PYTHON = 400
SCENARIOS = [
    {"heroes": "tirion,jaina,sylvanas", "difficulty": "beginner"},
    {"heroes": "muradin,thrall,liadrin,varian,tirion", "difficulty": "normal"},
    {"heroes": "liadrin,thrall,sylvanas", "players": 1, "difficulty": "beginner"},
    {"heroes": "varian,muradin", "difficulty": "mythic", "setup": "first-game", "seating": "fixed"},
]


def members(mask):
    """Return the numbers of the bits that are set."""
    return [bit for bit in range(62) if mask >> bit & 1]


def pieces(stepper):
    state, rules = stepper.state, stepper.rules
    row = state.raw[0]
    _check_derived_fields(state, rules, row)
    deck = state.scourge_deck
    piles = [*deck.layers[: deck.layer_count], state.scourge_discards, state.scourge_removed]
    discards = np.bincount(row["discards"][: state.discard_count], minlength=FIRST_SPECIAL)
    seen = np.bincount(row["seen"][Deck.HERO]["cards"][: state.seen[Deck.HERO].count], minlength=FIRST_SPECIAL)
    specials_drawn = sum(card >= FIRST_SPECIAL for _, card, _ in stepper.events(Event.DRAW))
    return {
        "ghouls": row["ghouls"].sum() + state.ghoul_supply,
        "abominations": row["abominations"].sum() + state.abomination_supply,
        "scourge cards": Counter(card for pile in piles for card in members(pile)),
        "hero cards": list(
            row["cards"].sum(axis=0) + row["hero_deck"]["bag"]["counts"] + discards + seen[:FIRST_SPECIAL]
        ),
        "special cards": row["hero_deck"]["specials"].sum() + specials_drawn + seen[FIRST_SPECIAL:].sum(),
    }


def _check_derived_fields(state, rules, row):
    assert min(state.ghoul_supply, state.abomination_supply, row["ghouls"].min(), row["cards"].min()) >= 0
    assert row["ghouls"].max() <= rules.ghouls_per_space
    assert members(state.ghoul_spaces) == list(np.flatnonzero(row["ghouls"]))
    assert members(state.full_spaces) == list(np.flatnonzero(row["ghouls"] == rules.ghouls_per_space))
    assert members(state.abomination_spaces) == list(np.flatnonzero(row["abominations"]))
    deck = row["hero_deck"]
    assert deck["ordinary"].sum() == deck["bag"]["total"] == deck["cards_left"] - deck["specials"].sum()
    rewards = Counter(rules.hand_of[state.reward_holder[reward]] for reward in members(state.rewards_in_hand))
    for hero in range(rules.hero_count):
        assert state.hand_size[hero] == row["cards"][hero].sum() + rewards[hero]
        assert row["icons"][hero].sum() == row["cards"][hero].sum()
        assert 0 <= state.health[hero] <= rules.max_health[hero]
        assert state.citadel_open or state.position[hero] != rules.citadel
    assert state.citadel_open or not row["ghouls"][rules.citadel] + row["abominations"][rules.citadel]
    assert state.despair < rules.despair_limit


def hide_otherwise(state, rules, rng):
    """Change nothing, because hands lie open and the state holds no deck order and no face-down reward."""


def first_luck(stepper):
    roll_dice(stepper.state, stepper.rules, stepper.chance, 2)
    dice = tuple(stepper.state.attempt.faces[:2])
    cards = {number: card.count / 52 for number, card in enumerate(stepper.content.cards.values())}
    return {
        "dice": (dice, {(one, other): 1 / 36 for one in range(6) for other in range(6)}),
        "Scourge card": (stepper.events(Event.SCOURGE_CARD)[0][0], dict.fromkeys(range(30), 1 / 30)),
        "ninth Scourge card": (stepper.events(Event.SCOURGE_CARD)[8][0], dict.fromkeys(range(30), 1 / 30)),
        "hero card": (stepper.events(Event.DRAW)[0][1], cards),
        "red quest": (stepper.state.quest[0], dict.fromkeys(range(3), 1 / 3)),
        "last reward": (stepper.chance.rewards[2], dict.fromkeys(range(9), 1 / 9)),
        "first hero": (stepper.state.current, dict.fromkeys(range(3), 1 / 3)),
    }


def options_that_use(path):
    table, key = path[0], path[1] if len(path) > 1 else None
    options = {"heroes": ["tirion", "jaina", "sylvanas"], "difficulty": "beginner"}
    if table in ("format", "doubts") or "position" in path:
        return None
    if table == "heroes":
        options["heroes"] = list(dict.fromkeys([key, *options["heroes"]]))
    elif table == "quests" and key != "icecrown-citadel":
        options["quests"] = [key]
    elif table == "rewards":
        options["rewards"] = list(dict.fromkeys([key, "borrowed-time", "gunship-support", "new-allies"]))[:3]
    elif table == "difficulties":
        options["difficulty"] = key
    elif key == "starting_hands":
        heroes = ["tirion", "jaina", "sylvanas", "thrall", "varian"]
        options |= {"players": path[2] + 1, "heroes": heroes[: path[2] + 1 if path[2] else 3]}
    elif key == "scourge_rates":
        # Only a mythic game can reach the end of the track, and hardly any does: test_scourge.py covers it.
        return options | {"difficulty": "heroic"} if path[2] < 7 else None
    return options
