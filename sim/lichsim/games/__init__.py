"""The games that ship with lichsim, one folder each. They are found through the `lichsim.games` entry point."""
