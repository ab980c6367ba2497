"""One table: its devices, its referee and its journal, stepped together."""
