"""Policies for Wrath of the Lich King."""
