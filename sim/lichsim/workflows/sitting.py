"""A game that people and bots play together, move by move. It keeps its saved game up to date, and has no screen."""

import logging
from collections.abc import Iterator, Sequence

from lichsim.api.policies import Policy
from lichsim.api.queries import sides_in
from lichsim.constants import Outcome
from lichsim.errors import InputError
from lichsim.play.live_game import Bots, Decision, LiveGame
from lichsim.play.stepper import Stepper
from lichsim.play.view_text import board_in_words
from lichsim.text import counted, some_of
from lichsim.workflows.saved_games import Move, SavedGame

logger = logging.getLogger("lichsim")
_MOST_MOVES_NAMED = 12


class Sitting:
    """Plays a saved game up to its last move, and on from there.

    `policies` holds the team's policy or each entrant's. Without any, the game can be read but bots cannot move.
    Raises InputError if a move does not fit. If that is because the rules have changed, the moves from there on are
    dropped instead, and `is_whole` is False.
    """

    def __init__(self, saved: SavedGame, policies: Sequence[Policy] = ()) -> None:
        self.saved, self.game = saved, saved.game
        self.stepper = Stepper(saved.game, saved.content, saved.scenario)
        self.live = LiveGame(self.stepper)
        self.is_whole = True
        self.seat_people(saved.people, policies)

    def seat_people(self, people: list[int], policies: Sequence[Policy]) -> None:
        """Give some seats to people from now on, and the rest to these policies."""
        saved = self.saved
        saved.people, has_bots = people, policies and len(people) < len(saved.scenario.lineup)
        self._bots = Bots(saved.game, saved.content, saved.scenario, policies, saved.mistakes) if has_bots else None
        self._play_again()

    def decisions(self) -> Iterator[tuple[Decision, Move, int]]:
        """Play the saved moves from the start. Yield each before it is made, with its decision and its place there."""
        saved, live = self.saved, self.live
        live.start(saved.seed)
        for number, move in enumerate(saved.moves):
            decision = None if live.is_over else live.decision()
            if decision is None or move.words not in decision.moves:
                self._drop_moves_from(number, decision)
                return
            yield decision, move, decision.moves.index(move.words)
            live.apply(decision.moves.index(move.words))

    def _drop_moves_from(self, number: int, decision: Decision | None) -> None:
        saved, version = self.saved, self.game.info.rules_version
        there = f"The moves there are: {some_of(decision.moves, _MOST_MOVES_NAMED)}." if decision else "It is over."
        fault = f"move {number + 1}, '{saved.moves[number].words}', does not fit the game"
        if saved.rules_version in (None, version):
            raise InputError(f"moves: {fault}. {there} Undo any change to the file, or delete the moves from there on.")
        logger.warning(
            "This game was played under rules version %s, and this lichsim has %s, in which %s. It opens after %s.",
            *(saved.rules_version, version, fault, counted(number, "move")),
        )
        saved.moves, self.is_whole = saved.moves[:number], False

    def _play_again(self) -> None:
        """Bring the game, and what the bots remember of it, up to the last saved move."""
        if self._bots:
            self._bots.begin(self.saved.seed)
        for decision, _, _ in self.decisions():
            self._ask_bot(decision)

    def _ask_bot(self, decision: Decision) -> int | None:
        """Return a bot's choice. A team's one policy is asked even for people's moves, so that it follows the game."""
        is_concerned = not self.game.info.competitive or decision.state.seat not in self.saved.people
        return self._bots.choose(decision) if self._bots and is_concerned else None

    @property
    def seat(self) -> int | None:
        """The seat that moves next, or None once the game is over."""
        return None if self.live.is_over else self.live.status[1]

    def move(self, place: int | None = None) -> None:
        """Make a person's move, given by its place among the legal ones, or with None let the bot move."""
        decision = self.live.decision()
        bots_choice = self._ask_bot(decision)
        chosen = bots_choice if place is None else place
        assert chosen is not None, "Only a seat that no person plays is left to a bot."
        self.saved.moves.append(Move(place is not None, decision.moves[chosen]))
        self.live.apply(chosen)

    def let_bots_move(self) -> None:
        """Play on until a person must move, or the game is over."""
        while self.seat is not None and self.seat not in self.saved.people:
            self.move()

    def undo(self) -> Move | None:
        """Take back the last move of a person, with all after it, and return it. The luck stays as it was."""
        moves = self.saved.moves
        last = max((number for number, move in enumerate(moves) if move.by_person), default=None)
        if last is None:
            return None
        self.saved.moves = moves[:last]
        self._play_again()
        return moves[last]

    def story(self, seat: int | None) -> list[str]:
        """Return what has happened so far, as one seat may hear it, or with None in full."""
        presenter, told = self.game.presenter, (self.saved.content, self.saved.scenario, self.live.log())
        if seat is None or self.game.engine.determinize is None:
            return list(presenter.narrate(*told))
        return list(presenter.narrate_to(*told, seat)) if presenter.narrate_to else []

    def board(self) -> list[str]:
        """Return the position as the player to move may see it."""
        return board_in_words(self.game.presenter, self.live.view())

    def winner(self) -> str | None:
        """Return the name of the side that has won a competitive game, or None."""
        _, _, outcome, winner = self.live.status
        has_winner = self.game.info.competitive and self.live.is_over and outcome in (Outcome.WIN, Outcome.LOSS)
        return sides_in(self.game, self.saved.scenario)[winner] if has_winner else None

    def outcome(self) -> str:
        """Return "playing", or how the game ended as the `outcome` column of results has it."""
        return Outcome(self.live.status[2] if self.live.is_over else Outcome.PLAYING).name.lower()

    def ending(self) -> str:
        """Return how the game stands, in a few words."""
        words = {
            "playing": "unfinished",
            "win": "won",
            "loss": "lost",
            "draw": "drawn",
            "capped": "stopped as too long",
        }
        how = f"won by {self.winner()}" if self.winner() else words[self.outcome()]
        return f"{how} in turn {self.live.state.turn}"
