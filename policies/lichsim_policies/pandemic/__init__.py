"""The policies of Pandemic and Pandemic Legacy. Both value a position the same way, and the expert looks further ahead.

All arithmetic is in whole numbers. The idioms of the compiled code are explained in `lichsim.games.pandemic.engine`.
"""
