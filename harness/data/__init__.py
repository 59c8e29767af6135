"""From a table to rows with roles, and from rows to folds."""
