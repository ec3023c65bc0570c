"""One module for each job that a user can ask for. The command line and `lichsim`'s functions call these."""
