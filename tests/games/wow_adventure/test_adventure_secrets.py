"""A policy's copy of the state holds all that its seat has seen, and nothing else."""

from collections import Counter

import pytest

from lichsim.engine.records import allocate
from lichsim.engine.rng import Stream, open_stream
from lichsim.games.wow_adventure.engine.codes import FIRST_ABILITY, SPAN, Discovery
from lichsim.games.wow_adventure.engine.hidden import determinize
from tests.games.wow_adventure.scene import BLANK, TOKENS, Scene, ability, enemy, hero

COUNTER, BRACE = ability("hush", "response", "counter"), ability("brace", "combat", "defense +1")
STUDY = ability("study", effects="draw 1")
CARDS = [COUNTER, BRACE, BLANK, ability("other", cost=99)]


def shown(scene, key=0, seat=0):
    """Return the copy of the state that a policy at `seat` would get."""
    state, stream = type(scene.state)(scene.state.raw.copy()), allocate(Stream)
    state.seat = seat
    open_stream(stream, key, 0)
    determinize(state, scene.rules, stream)
    return state


def look_alike(one, other):
    """Return whether a policy at seat 0 would get the same copies in both scenes."""
    return all((shown(one, key).raw == shown(other, key).raw).all() for key in range(5))


def holding(scene, seat, *names):
    """Give a seat the cards with these names. This is done after the lay-out, so that card numbers stay the same."""
    player, first = scene.state.players[seat], FIRST_ABILITY + seat * SPAN
    hand = sum(1 << place for place in range(SPAN) if scene.viewer.abilities.get(first + place) in names)
    player.hand, player.deck = hand, (player.deck | player.hand) & ~hand
    return scene


def with_rivals_hand(*names, **content):
    return holding(Scene(hero(hand=[STUDY]), hero(deck=CARDS), **content), 1, *names)


def with_tokens(lair, pit, pile, ann=None):
    tokens = [("lair", lair, 1), ("ford", "merchant", 0, 1), ("pit", pit, 1)]
    return Scene(ann or hero(), tokens=tokens, pile=pile)


def test_the_copy_is_the_same_whatever_a_rival_holds():
    assert look_alike(with_rivals_hand("hush", "brace"), with_rivals_hand("blank", "other"))


def test_the_size_of_a_hand_is_no_secret():
    assert not look_alike(with_rivals_hand("hush", "brace"), with_rivals_hand("hush"))


def test_the_copy_is_the_same_whatever_the_unseen_tokens_are():
    one = with_tokens("gold", "ambush", "disease gold")
    assert look_alike(one, with_tokens("ambush", "gold", "disease gold"))
    assert look_alike(one, with_tokens("disease", "gold", "ambush gold"))


def test_a_token_that_a_rival_draws_and_places_does_not_show():
    scenes = [Scene(hero("keep"), hero("road"), pile="gold ambush disease", index=index) for index in range(6)]
    for scene in scenes:
        scene.end_turn().do("pass", "resource discovery", "go pit")
    assert len({scene.view.discoveries for scene in scenes}) > 1
    assert all(look_alike(scenes[0], scene) for scene in scenes)


def test_a_card_that_a_rival_draws_does_not_show():
    scenes = [Scene(hero("keep"), hero("road", deck=CARDS), index=index) for index in range(6)]
    for scene in scenes:
        scene.end_turn().do("pass", "resource scroll")
    assert len({scene.view.hand for scene in scenes}) > 1
    assert all(look_alike(scenes[0], scene) for scene in scenes)


def test_the_copy_keeps_all_that_the_seat_can_see():
    ann, rival = hero(hand=CARDS[:2], deck=CARDS[2:]), hero(hand=[STUDY, BRACE], deck=CARDS[2:])
    tokens = [("lair", "gold", 0), ("pit", "ambush", 1)]
    scene = Scene(ann, rival, tokens=tokens, pile="disease", markers=[("road", enemy())])
    scene.end_turn().do("play study", "pass").end_turn()
    for key in range(10):
        state = shown(scene, key)
        view = scene.viewer.view(state, 0, {})
        assert (view.hand, view.discoveries) == (("hush", "brace"), (("lair", "gold"), ("pit", None)))
        assert (view.characters, view.enemies) == (scene.view.characters, scene.view.enemies)
        copy, real = state.players[1], scene.state.players[1]
        assert (copy.discards, copy.hand | copy.deck, copy.hand & copy.deck) == (
            real.discards,
            real.hand | real.deck,
            0,
        )


def test_each_seat_keeps_its_own_secrets():
    scene = holding(Scene(hero(), hero(deck=CARDS), tokens=[("pit", "ambush", 1)], pile="gold gold"), 1, "hush")
    for key in range(10):
        state = shown(scene, key, seat=1)
        assert (state.players[1].hand, state.tokens[0].kind) == (scene.state.players[1].hand, Discovery.AMBUSH)


def test_far_sight_keeps_a_token_from_being_dealt_afresh():
    scene = with_tokens("gold", "ambush", "disease gold", hero(tokens="far-sight"))
    scene.do("spend far-sight", "token pit", "pass")
    assert {shown(scene, key).tokens[2].kind for key in range(10)} == {Discovery.AMBUSH}


def test_the_unseen_is_dealt_evenly_and_no_token_is_made_or_lost():
    scene = holding(Scene(hero(), hero(deck=CARDS), tokens=[("pit", "ambush", 1)], pile="gold gold gold"), 1, "hush")
    states = [shown(scene, key) for key in range(400)]
    hands = Counter(state.players[1].hand for state in states)
    assert len(hands) == 4
    assert all(65 < count < 135 for count in hands.values())
    assert 65 < sum(state.tokens[0].kind == Discovery.AMBUSH for state in states) < 135
    for state in states:
        counts = {kind: state.pile.counts[kind] + (state.tokens[0].kind == kind) for kind in TOKENS.values()}
        assert +Counter(counts) == {Discovery.GOLD: 3, Discovery.AMBUSH: 1}


@pytest.mark.parametrize(("size", "sets"), [(0, 1), (2, 6), (3, 4), (4, 1)])
def test_every_hand_of_a_size_is_dealt_equally_often(size, sets):
    scene = with_rivals_hand(*["hush", "brace", "blank", "other"][:size])
    hands = Counter(shown(scene, key).players[1].hand for key in range(150 * sets))
    assert [hand.bit_count() for hand in hands] == [size] * sets
    assert all(115 < count < 185 for count in hands.values())


@pytest.mark.parametrize(
    ("card", "moves"),
    [
        ("hush", ["play study", "pass"]),
        ("brace", ["pass", "pass", "attack bob", "pass", "pass", "pass", "pass"]),
    ],
)
def test_nothing_shows_whether_a_rival_who_passed_could_have_played(card, moves):
    able, unable, could = with_rivals_hand(card).roll(1, 1), with_rivals_hand("blank").roll(1, 1), False
    for move in moves:
        could |= able.moves != unable.moves
        assert able.step(move).question == unable.step(move).question
        assert look_alike(able, unable)
    assert could


def test_a_played_card_does_not_tell_whether_another_copy_is_held():
    def discards_after_playing_from(hand):
        scene = Scene(hero("keep"), hero("keep", deck=[ability("twin")] * 2 + [BLANK])).end_turn()
        scene.state.players[1].hand, scene.state.players[1].deck = hand, 0b111 & ~hand
        return shown(scene.do("play twin")).players[1].discards

    with_one_copy = {discards_after_playing_from(hand) for hand in (0b101, 0b110)}
    assert with_one_copy == {discards_after_playing_from(0b011)}
