"""What several built-in plugins have in common."""
