"""Wire one table together from the rig's settings, and step it."""
