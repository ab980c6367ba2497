"""The table's page and the API behind it."""
