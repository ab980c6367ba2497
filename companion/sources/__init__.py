"""What feeds a table with sightings: a camera, a sensor board, both, or a recording."""
