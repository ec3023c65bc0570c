"""The policies that ship with lichsim. A game's own are imported, through an entry point, when it is played."""
