"""Reads users' deck lists. `reader.read_deck` is the way in.

A file is first cut into entries, by `text_layouts.py` or `xml_layouts.py`. Then `reader.py` matches the entries to
cards, and `boards.py` decides which of them are the main deck.
"""
