"""A study that moves the copies of a card keeps the deck legal and at its size."""

import itertools

import pytest

import lichsim
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.experiment.experiment import read_experiment
from lichsim.games.wow_tcg.content.legality import deck_errors
from lichsim.games.wow_tcg.game import GAME
from lichsim.workflows.studies.knobs import allowed_knobs, moved

DECKS = ["grennan", "elendril"]


@pytest.fixture(scope="module")
def experiment():
    return read_experiment(None, {"game": "wow-tcg", "deck": DECKS})


def with_copies(experiment, **steps):
    knobs = allowed_knobs(experiment, ["decks.grennan"])
    names = {f"decks.grennan.cards.{card.replace('_', '-')}": step for card, step in steps.items()}
    return moved(experiment, {name: (knobs[name][0], step) for name, step in names.items()})


def test_a_copy_fewer_leaves_a_blank_and_a_copy_more_replaces_the_card_that_the_knob_names(experiment):
    fewer, more = (with_copies(experiment, vanquish=step).decks["grennan"].cards for step in (-1, 1))
    assert (fewer["vanquish"], fewer["vanquish-blank"]) == (2, 1)
    assert (more["vanquish"], more["chain-lightning"]) == (4, 3)
    (knob, _), *_ = allowed_knobs(experiment, ["decks.grennan.cards.vanquish"]).values()
    assert "stays at 60 cards" in knob.meaning
    assert "replaces a copy of Chain Lightning" in knob.meaning


@pytest.mark.parametrize("steps", list(itertools.product((-2, 1), (-1, 2), (-1, 0))))
def test_any_edit_of_several_knobs_is_a_legal_deck_of_the_same_size(experiment, steps):
    content = with_copies(experiment, vanquish=steps[0], ophelia_barrows=steps[1], chain_lightning=steps[2])
    deck = content.decks["grennan"]
    assert sum(deck.cards.values()) == 60
    assert (deck.cards["vanquish"], deck.cards["ophelia-barrows"]) == (3 + steps[0], 2 + steps[1])
    assert not list(deck_errors(content, deck, sealed=False))
    assert validate(GAME.content_model, content.model_dump(mode="json", exclude_unset=True)) == content


def test_a_fifth_copy_is_no_playable_game(experiment):
    with pytest.raises(InputError, match="5 copies"):
        with_copies(experiment, frost_shock=1)


def test_the_last_copy_of_a_card_is_worth_to_sensitivity_just_what_it_is_worth_against_a_blank():
    settings = {"game": "wow-tcg", "deck": DECKS, "policy": "heuristic", "games": 400, "jobs": 1}
    settings["set"] = [f"decks.grennan.cards.{change}" for change in ("tazdingo=1", "ophelia-barrows=4")]
    study = lichsim.sensitivity(knobs="decks.grennan.cards.tazdingo", **settings).table
    rates = lichsim.run(blank="tazdingo", **settings).summary("variant")["win_rate"].tolist()
    assert rates[0] != rates[1]
    assert study.loc[study["step"] == -1, "difference"].item() == pytest.approx(rates[1] - rates[0])


def test_a_move_checks_again_only_the_entry_that_it_changes(experiment):
    knobs = allowed_knobs(experiment, ["cards.vanquish.cost"])
    content = moved(experiment, {name: (knob, 1) for name, (knob, _) in knobs.items()})
    assert [key for key, card in content.cards.items() if card is not experiment.content.cards[key]] == ["vanquish"]
    assert (content.cards["vanquish"].cost, experiment.content.cards["vanquish"].cost) == (5, 4)
