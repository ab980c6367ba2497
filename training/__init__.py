"""The seeded recipe for the nets in companion/vision/weights."""
