"""Any game's view can be written as text."""

from dataclasses import dataclass

import pytest

from lichsim.api.view import View
from lichsim.engine.interface import BaseState
from lichsim.engine.records import Int8, allocate
from lichsim.play.view_text import view_in_words


@dataclass(frozen=True)
class Item:
    name: str
    uses: int


@dataclass(frozen=True)
class Player:
    name: str
    is_ready: bool
    bag: tuple[Item, ...]


ANN, BOB = Player("Ann", True, (Item("Rope", 2),)), Player("Bob", False, ())


class PartyView(View):
    @property
    def me(self):
        return ANN

    @property
    def players(self):
        return (ANN, BOB)


def test_each_field_is_written_once_and_empty_ones_are_left_out():
    fields = {"hand": ("Axe", "Axe", None), "dice": (3, 3), "cubes": {"red": {"Rome": 1}, "blue": {}}, "discards": ()}
    assert view_in_words(PartyView(None, 0, {"note": 1}, _secret=1, **fields), is_over=False) == [
        "me: Ann",
        "players:",
        "  name Ann; is ready; bag (name Rope; uses 2)",
        "  name Bob",
        "hand: Axe x2, ?",
        "dice: 3, 3",
        "cubes: red (Rome 1)",
    ]


def test_a_view_can_give_its_own_text():
    class Drawn(View):
        def __str__(self):
            return "x.o\n.x."

    assert view_in_words(Drawn(None, 0, {}), is_over=False) == ["x.o", ".x."]


def test_a_field_may_lack_a_value_only_once_the_game_is_over():
    class Asking(View):
        @property
        def question(self):
            return [][0]

    assert view_in_words(Asking(None, 0, {}, score=3), is_over=True) == ["score: 3"]
    with pytest.raises(IndexError):
        view_in_words(Asking(None, 0, {}), is_over=False)


def test_the_fields_of_the_state_are_written_only_if_the_view_offers_them():
    class State(BaseState):
        score: Int8
        secret: Int8

    class Open(View):
        def __getattr__(self, name):
            if name == "secret":
                raise AttributeError(name)
            return getattr(self._state, name)

    assert view_in_words(Open(allocate(State), 0, {}), is_over=False) == ["score: 0"]
    assert view_in_words(View(allocate(State), 0, {}), is_over=False) == []
