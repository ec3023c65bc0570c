"""More than two players, teams, going out, and seating."""

import pytest

from lichsim.constants import Outcome
from lichsim.errors import InputError
from lichsim.games.wow_tcg.engine.codes import Zone
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.scene import FILLER, Scene, side
from tests.support import Stepper, first_scenario

KOR, IGVAND = "kor-cindervein", "crazy-igvand"
PAIRS = ((0, 2), (1, 3))


def turn_seats(scene, turns):
    return [scene.next_turn().state.turn_seat for _ in range(turns)]


def slots_offered(scene):
    return sorted(move.piece.slot for move in scene.moves)


def test_in_a_free_for_all_turns_go_round_and_any_other_player_can_be_attacked():
    scene = Scene(side(), side(), side(), side())
    assert turn_seats(scene, 5) == [1, 2, 3, 0, 1]
    assert slots_offered(scene.do("attack", 1)) == [0, 2, 3]


def test_in_a_free_for_all_nobody_protects_another_players_characters():
    scene = Scene(side(play=KOR), side(), side(play=IGVAND)).fight(KOR, 1)
    assert scene[1].damage == 3


def test_a_third_player_can_step_into_a_combat_with_an_instant():
    scene = Scene(side(play=KOR), side(), side(hand="withdraw")).do("attack", KOR, 1).to_stage("defense", seat=2)
    scene.play("withdraw", KOR).to_stage("action")
    assert (scene[1].damage, scene.hand(0)) == (0, [KOR])


def test_a_player_who_is_out_is_skipped_and_the_last_one_left_wins():
    scene = Scene(side(), side(), side(play=KOR)).hurt(0, 27).hurt(1, 30)
    assert turn_seats(scene, 3) == [2, 0, 2]
    assert slots_offered(scene.do("attack", KOR)) == [0]
    scene.to_stage("action", 0)
    assert (scene.state.outcome, scene.chance.tally.winner) == (Outcome.LOSS, 2)


def test_an_empty_deck_puts_out_only_its_player():
    scene = Scene(side(), side(play=KOR, deck=0), side())
    scene.until(lambda: scene.state.turn_seat == 2)
    assert (scene.is_over, scene.slot(KOR)) == (False, None)


def test_going_out_removes_a_players_cards_even_from_other_players_allies_without_destroying_them():
    scene = Scene(side(play=KOR, hand="rend"), side(play="arnold-flem", hand="mark-of-the-wild"), side())
    scene.do("play", "rend", "arnold-flem").do("pass").play("mark-of-the-wild", KOR)
    assert scene[KOR].atk == 5
    scene.hurt(1, 30).resolve()
    assert (scene[KOR].atk, scene[0].damage, scene.slot("arnold-flem")) == (3, 0, None)
    assert (scene.graveyard(0), scene.graveyard(1)) == (["rend"], [])


def test_the_graveyard_of_a_player_who_is_out_is_beyond_reach():
    scene = Scene(side(play="ophelia-barrows"), side(graveyard=KOR), side())
    assert scene.can("use", "ophelia-barrows")
    assert not scene.hurt(1, 30).can("use", "ophelia-barrows")


def test_the_links_of_a_player_who_goes_out_leave_the_chain_and_the_turn_moves_on():
    scene = Scene(side(hand="starfire"), side(hand="fire-blast"), side()).hurt(0, 28)
    scene.do("play", "starfire", 2).do("pass").play("fire-blast", 0)
    assert (scene[2].damage, scene.is_over) == (0, False)
    assert turn_seats(scene, 3) == [1, 2, 1]


def test_a_borrowed_ally_goes_home_if_the_borrower_is_out():
    scene = Scene(side(hand="mind-control"), side(play=KOR), side()).play("mind-control", 3, KOR).hurt(0, 30)
    assert scene.in_play(1) == [KOR]


def test_a_borrowed_ally_leaves_the_game_with_its_owner():
    scene = Scene(side(hand="mind-control"), side(play=KOR), side()).play("mind-control", 3, KOR).hurt(1, 30)
    assert (scene.in_play(0), scene.graveyard(0)) == ([], ["mind-control"])


def test_team_mates_are_neither_opposing_nor_in_ones_party():
    scene = Scene(side(play="battle-shout", hand="flamestrike"), side(), side(play=KOR), side(), teams=PAIRS)
    scene.play("flamestrike")
    assert [scene[seat].damage for seat in range(4)] == [0, 3, 0, 3]
    assert (scene[KOR].atk, scene[KOR].damage) == (3, 0)
    assert slots_offered(scene.do("attack", 0)) == [1, 3]


def test_a_team_mate_can_protect_once_the_defending_player_has_declined():
    scene = Scene(side(play=KOR), side(play="parvink"), side(play=FILLER), side(play=IGVAND), teams=PAIRS)
    scene.fight(KOR, 1, None, IGVAND)
    assert (scene[1].damage, scene[IGVAND].damage) == (0, 3)


def test_a_team_plays_on_without_one_member_who_shares_its_win():
    scene = Scene(side(), side(), side(), side(), teams=PAIRS).hurt(0, 30).hurt(1, 30)
    assert turn_seats(scene, 3) == [2, 3, 2]
    assert scene.hurt(3, 30).state.outcome == Outcome.WIN


def test_team_mates_must_share_a_faction():
    with pytest.raises(InputError, match="faction"):
        first_scenario(GAME, deck=["druid", "hunter", "druid", "druid"], teams="2v2")


def deals(games, **options):
    """Yield, for each game, the entrants in order of play and the opening hands in that order."""
    stepper = Stepper(GAME, first_scenario(GAME, **options))
    for index in range(games):
        stepper.restart(7, index)
        order = [int(stepper.chance.tally.order[place]) for place in range(stepper.rules.players)]
        assert stepper.state.seat == order[0]
        assert [stepper.state.players[seat].next_seat for seat in order] == order[1:] + order[:1]
        yield order, [stepper.state.players[seat].piles[Zone.HAND].raw.tobytes() for seat in order]


@pytest.mark.parametrize("options", [{"players": 2}, {"players": 3}, {"players": 6}, {"teams": "2v2"}])
def test_as_many_games_in_a_row_as_there_are_players_share_a_deal_with_the_seats_moved_on(options):
    players = options.get("players", 4)
    games = list(deals(2 * players, deck=["mage"], **options))
    for first in (0, players):
        for (before, hands), (after, next_hands) in zip(
            games[first:], games[first + 1 : first + players], strict=False
        ):
            assert after == before[-1:] + before[:-1]
            assert next_hands == hands
    assert games[0][1] != games[players][1]


def test_who_sits_next_to_whom_changes_from_deal_to_deal():
    assert len({tuple(order) for order, _ in deals(36, deck=["mage"], players=3)}) == 6


def test_fixed_seating_keeps_the_order_and_deals_afresh():
    games = list(deals(3, deck=["mage"], players=3, seating="fixed"))
    assert [order for order, _ in games] == [[0, 1, 2]] * 3
    assert len({tuple(hands) for _, hands in games}) == 3


@pytest.mark.parametrize(("shape", "teams", "size"), [("2v2", 2, 2), ("3v3", 2, 3), ("2v2v2", 3, 2)])
def test_teams_sit_alternately(shape, teams, size):
    for order, _ in deals(3 * teams * size, deck=["mage"], teams=shape):
        sides = [seat // size for seat in order]
        assert sorted(order) == list(range(teams * size))
        assert sides == sides[:teams] * size
