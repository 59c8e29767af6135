"""Hooks, the contracts that plugins fulfil, and discovery."""
