"""Runs what takes long in other processes, so that the pages stay quick and any job can be stopped at once."""
