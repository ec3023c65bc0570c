"""Sealed play and drafts."""

from collections import Counter

import numpy as np
import pytest

import lichsim
from lichsim.games.wow_tcg.content.legality import deck_errors
from lichsim.games.wow_tcg.content.packs import POD, Builder, opened_decks, pairings
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.test_options import experiment

BOX = GAME.boxed_content


def test_a_pack_has_ten_commons_three_uncommons_and_a_rare_or_an_epic():
    builder, rng = Builder(BOX), np.random.RandomState(0)
    packs = [Counter(builder.cards[card].rarity for card in set(builder.pack(rng))) for _ in range(600)]
    assert {(pack["common"], pack["uncommon"], pack["rare"] + pack["epic"]) for pack in packs} == {(10, 3, 1)}
    assert np.mean([pack["epic"] for pack in packs]) == pytest.approx(1 / 11, abs=0.03)


def test_sealed_opens_six_packs_and_a_draft_hands_out_four():
    builder, rng = Builder(BOX), np.random.RandomState(0)
    assert list(map(len, builder.sealed_pools(rng))) == [6 * 14] * POD
    assert list(map(len, builder.draft_pools(rng))) == [4 * 14] * POD


def test_packs_go_left_and_then_right(monkeypatch):
    builder, numbers = Builder(BOX), iter(range(4 * POD))
    monkeypatch.setattr(builder, "pack", lambda rng: [next(numbers)] * 3)
    assert builder.draft_pools(None)[0][:6] == [0, 7, 6, 8, 9, 10]


@pytest.mark.parametrize("way", ["sealed", "draft"])
def test_every_deck_is_legal_and_from_its_own_pool(way):
    content = experiment(packs=way, pods=3).content
    decks = [deck for deck in content.decks.values() if deck.opened_by]
    assert [(sum(deck.cards.values()), list(deck_errors(content, deck, True))) for deck in decks] == [(30, [])] * 24
    builder, rng = Builder(BOX), np.random.RandomState(1)
    for pool in getattr(builder, f"{way}_pools")(rng):
        cards = Counter(builder.deck_from(pool, rng)["cards"])
        assert set(cards - Counter(builder.keys[card] for card in pool)) <= {"filler"}


def test_the_seed_decides_the_packs():
    first, again, other = (opened_decks(BOX, "draft", 1, seed) for seed in (3, 3, 4))
    assert first == again != other


def test_each_deck_meets_three_others_of_its_pod():
    pairs = list(pairings(range(2 * POD)))
    assert set(Counter(deck for pair in pairs for deck in pair).values()) == {3}
    assert all(one // POD == other // POD for one, other in pairs)


def test_a_cards_win_rate_is_the_mean_of_its_decks_and_a_giant_stands_out(tmp_path):
    giant = {"name": "Giant", "type": "ally", "cost": 1, "atk": 7, "health": 7, "rarity": "common"}
    results = lichsim.run(game="wow-tcg", packs="sealed", pods=16, games=6, set={"cards": {"giant": giant}}, jobs=1)
    top, games = results.table("packs").iloc[0], results.games
    decks = results._dataset.metadata.opened["giant"].entrants
    rates = [(games["winner"] == deck).sum() / 18 for deck in decks]
    assert (top["name"], top["decks"], top["clear"]) == ("Giant", len(decks), True)
    assert top["win_rate"] == pytest.approx(np.mean(rates))
    page = results.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Which cards win in decks from packs?" in page
    assert "Who beats whom?" not in page


def test_a_variant_that_would_need_other_packs_is_refused():
    with pytest.raises(lichsim.InputError, match="opened once a run"):
        experiment(packs="sealed", pods=1, sweep="boosters.sealed=3,12")
    assert len(experiment(packs="sealed", pods=1, set="boosters.sealed=8", sweep="numbers.opening_hand=6").cells) == 24
