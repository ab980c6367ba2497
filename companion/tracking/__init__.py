"""Sightings in, observations out. Tracking follows things through time, and knows no rules."""
