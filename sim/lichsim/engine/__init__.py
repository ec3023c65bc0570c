"""What the compiled rules of every game share: the play loop, random streams, decks, boards and records."""
