"""What a reader must know about an answer. It goes wherever the numbers go."""

from dataclasses import dataclass, field

import pandas as pd

from lichsim.analysis.claims import FEWEST_GAMES

FEW_GAMES = f"Some rows rest on too few games for a verdict. Play at least {FEWEST_GAMES} a cell, with --games."


@dataclass
class Caveats:
    sentences: list[str] = field(default_factory=list)
    sides: list[pd.DataFrame] = field(default_factory=list)
    """In a comparison, the cells that counted on each side of each row."""

    def add(self, *sentences: str) -> None:
        self.sentences = list(dict.fromkeys([*self.sentences, *sentences]))


def capped_in_words(capped: int, games: int) -> str:
    return f"{capped:,} of {games:,} games {'was' if capped == 1 else 'were'} capped"


def capped_notes(capped: int, games: int) -> list[str]:
    """Return a sentence on the capped games, if there were any."""
    return [
        f"{capped_in_words(capped, games)}: stopped before the end, so neither won nor lost. "
        "Win rates leave them out, and intervals and verdicts hold however they would have ended."
    ] * bool(capped)
