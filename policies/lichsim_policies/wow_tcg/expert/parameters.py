"""Puts the expert's parameters together, from a network, the heuristic's weights and a scenario's decks."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.engine.records import allocate, dtype_of
from lichsim.games.wow_tcg.content.in_play import decks_in
from lichsim.games.wow_tcg.content.schema import Card, Content, Deck
from lichsim_policies.learned.features import Inputs, tops_of
from lichsim_policies.learned.network import A_NAT
from lichsim_policies.learned.parameters import LearnedPlayer
from lichsim_policies.learned.planner import Settings
from lichsim_policies.weight_sets import shipped_sets
from lichsim_policies.wow_tcg.expert.features import ActionFeatures, Features
from lichsim_policies.wow_tcg.expert.memory import ExpertParameters, Static
from lichsim_policies.wow_tcg.weights import SETS, Weights, parameters_from

INPUTS = Inputs(tops_of(Features), tops_of(ActionFeatures))
BREADTH = Settings(width=3, prior_gap=3 * A_NAT, slack_percent=0, trust_permille=5)


def _style_of(content: Content, deck: Deck) -> tuple[int, ...]:
    """Return the values of a deck's `Style`."""
    cards = [content.cards[key] for key, copies in deck.cards.items() for _ in range(copies)]
    costs = [card.cost for card in cards if card.type != "quest"]

    def twelfths(is_counted: Callable[[Card], bool]) -> int:
        return round(12 * sum(map(is_counted, cards)) / max(1, len(cards)))

    def doing(*verbs: str) -> int:
        return twelfths(lambda card: any(row.do in verbs for power in card.powers for row in power.effects))

    return (
        twelfths(lambda card: card.type == "ally"),
        twelfths(lambda card: card.type in ("weapon", "armor", "item")),
        twelfths(lambda card: card.type == "quest"),
        doing("damage"),
        doing("destroy", "exile", "control", "interrupt"),
        doing("heal"),
        twelfths(lambda card: "instant" in card.keywords),
        min(99, round(2 * sum(costs) / max(1, len(costs)))),
    )


def static_for(content: Content, scenario: Scenario) -> Static:
    """Return the part of the parameters that is not the network."""
    static, (weights,) = allocate(Static), shipped_sets(SETS).values()
    static.raw["weights"] = np.array(parameters_from(weights, content), np.int32).view(dtype_of(Weights))
    for seat, deck in enumerate(decks_in(content, scenario)):
        static.raw["styles"][0, seat] = _style_of(content, deck)
    return static


PLAYER = LearnedPlayer(ExpertParameters, INPUTS, Path(__file__).with_name("weights.npz"), BREADTH, static_for)
