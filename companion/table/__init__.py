"""One table: its eyes, its referee, its journal and its panel, stepped together."""
