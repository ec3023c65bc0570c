"""Fits the skill dial to a group's own record of plays, and keeps that record as a profile."""
