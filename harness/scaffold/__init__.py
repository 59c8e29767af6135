"""Writes a working plugin of any kind, for an author to start from."""
