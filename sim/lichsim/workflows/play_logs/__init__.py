"""Reads people's logs of their plays: BG Stats, BoardGameGeek's XML, and sheets.

`formats` and `sheets` turn a file into entries as they were written. `counting` decides what each entry says, with
`free_text` for the words that people use, and keeps an account of what it left out or had to assume.
"""
