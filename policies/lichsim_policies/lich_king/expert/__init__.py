"""The expert: one step of look-ahead, judged by a small learned network."""
