"""What a reader must know about an answer. It goes wherever the numbers go."""

from dataclasses import dataclass, field

import pandas as pd


@dataclass
class Caveats:
    sentences: list[str] = field(default_factory=list)
    sides: list[pd.DataFrame] = field(default_factory=list)
    """In a comparison, the cells that counted on each side of each row."""

    def add(self, sentence: str) -> None:
        if sentence not in self.sentences:
            self.sentences.append(sentence)
