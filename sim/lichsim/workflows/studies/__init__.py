"""The parts from which `balance`, `sensitivity` and `tune` are built. A study both plays games and judges them."""
