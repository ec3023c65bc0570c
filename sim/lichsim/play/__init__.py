"""Plays the games of one scenario, either in compiled batches (`simulator`) or step by step (`state`)."""
