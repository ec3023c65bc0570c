"""Writes a position as the lines that a person sees before a decision, with what each card in sight does."""

from collections import Counter
from collections.abc import Iterable, Iterator

from lichsim.games.wow_tcg.content.schema import Gift
from lichsim.games.wow_tcg.display.describe import entry_in_words, power_in_words
from lichsim.games.wow_tcg.display.view import TcgView
from lichsim.games.wow_tcg.display.view_parts import Piece, Player
from lichsim.text import counted

_UNSAID_MARKS = {"hero", "damaged", "attached", "just-hurt", "hurt-this-turn", "has-attacked", "dealt-fire", "raided"}


class _Writer:
    """Turns the keys of a view's cards into names and rules."""

    def __init__(self, view: TcgView) -> None:
        cards = view._viewer.cards
        self.view = view
        self.entries: dict[str, Gift] = {key: cards.entries[card] for card, key in cards.keys.items()}

    def name(self, key: str | None) -> str:
        return self.entries[key].name if key in self.entries else key or "a card"

    def names(self, keys: Iterable[str | None]) -> str:
        return ", ".join(
            name if count == 1 else f"{name} x{count}" for name, count in Counter(map(self.name, keys)).items()
        )

    def cards(self, keys: Iterable[str]) -> Iterator[str]:
        for key, copies in Counter(keys).items():
            text = entry_in_words(self.entries[key]) if key in self.entries else "It does nothing."
            yield f"  {self.names([key] * copies)}: {text}"

    def piece(self, piece: Piece) -> str:
        numbers = [
            f"{piece.atk} ATK" * bool(piece.atk),
            f"{piece.health - piece.damage} of {piece.health} health" * bool(piece.health),
            f"{piece.defense} DEF" * bool(piece.defense),
            counted(piece.counters, "counter") * bool(piece.counters),
            f"on {self.name(piece.host.card)}" if piece.host else "",
            *sorted(piece.marks - _UNSAID_MARKS),
        ]
        powers = self.entries[piece.card].powers if piece.card in self.entries else ()
        text = " ".join(power_in_words(power) for power in powers if power.when != "play")
        slot = f" #{piece.slot}" * ("hero" not in piece.marks)
        return f"  {self.name(piece.card)}{slot}: {', '.join(filter(None, numbers))}. {text}".rstrip()

    def player(self, player: Player) -> Iterator[str]:
        yield (
            f"{player.name}{', a team mate' * (player.is_friendly and player != self.view.me)}: "
            f"{player.ready_resources} of {counted(player.resources, 'resource')} ready, "
            f"{player.hand_size} in hand, {player.deck_size} in the deck"
            + f", {counted(player.games_won, 'game')} won"
            * bool(player.games_won)
        )
        yield from (self.piece(piece) for piece in self.view.pieces if piece.player == player.name)
        yield from self.cards(player.quests)
        lists = {
            "Known cards in the hand": player.seen_in_hand * (player != self.view.me),
            "Cards in view": player.known_in_view,
            "On top of the deck": player.known_on_top,
            "Graveyard": player.graveyard,
            "Cards set aside": player.set_aside,
            "The removed deck": player.removed_deck,
        }
        yield from (f"  {label} of {player.name}: {self.names(keys)}" for label, keys in lists.items() if keys)

    def question(self) -> str:
        view, parts = self.view, list[str]()
        if view.attacker and view.defender:
            parts.append(f"{self.name(view.attacker.card)} is attacking {self.name(view.defender.card)}.")
        if view.links:
            parts.append(f"On the chain: {', then '.join(self.name(link.card) for link in view.links)}.")
        if view.damage:
            parts.append(f"{view.damage.amount} damage is about to be dealt.")
        return " ".join([f"It is {view.turn_player}'s turn, at the {view.stage.replace('-', ' ')} step.", *parts])


def board_in_words(view: TcgView) -> Iterator[str]:
    """Yield the lines that show each player's cards in play, and the hand of the one to move."""
    writer = _Writer(view)
    for player in sorted((own for own in view.players if not own.is_out), key=lambda own: own == view.me):
        yield from writer.player(player)
    yield from (f"In force: {own.text}, from {writer.name(own.card)}." for own in view.lasting if own.until != "static")
    yield "Your hand" if view.hand else "Your hand is empty."
    yield from writer.cards(view.hand)
    yield writer.question()
