"""Makes the files that help an owner to type in their box: a workbook, and a picture of the board."""

from typing import Any

from lichsim.api.game import Game

WORKBOOK, BOARD = "workbook", "board"


def board_bytes(game: Game, content: Any, file_format: str) -> bytes:
    """Return a picture of the bare board, as a file in a format such as "png"."""
    from lichsim.analysis.figures.board import board
    from lichsim.analysis.files import figure_bytes

    assert game.own_box
    caption = "Hold it against your own board, and count each space's paths."
    return figure_bytes(board(game.own_box.board(content), "The board", caption), file_format)
