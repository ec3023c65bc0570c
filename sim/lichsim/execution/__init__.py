"""Playing an experiment: cutting it into chunks, sending them to workers, and resuming after a stop."""
