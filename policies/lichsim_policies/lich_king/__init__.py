"""Holds the policies for Wrath of the Lich King."""
