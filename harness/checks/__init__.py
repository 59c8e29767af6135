"""The public contract checks for plugins."""
