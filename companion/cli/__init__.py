"""Turn arguments into calls, and results into words."""
