"""One module for each group of commands. Each imports what is slow to load inside the command that needs it."""
