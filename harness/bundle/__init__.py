"""Saving a fitted entrant, and scoring new rows with it."""
