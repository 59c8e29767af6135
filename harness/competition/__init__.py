"""The grid of entrants, the store of results, and where tasks run."""
