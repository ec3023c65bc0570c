"""The parts of `balance`. A design is the hero, quest or reward on trial, and its rivals are the boxed ones."""
