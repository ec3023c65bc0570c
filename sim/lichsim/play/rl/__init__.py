"""Games as learning libraries take them: arrays for positions, numbers for actions, and many games at once."""
