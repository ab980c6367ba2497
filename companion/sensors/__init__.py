"""Sensor readings in, sightings out."""
