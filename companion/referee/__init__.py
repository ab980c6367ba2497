"""Sightings and commands in, events out."""
