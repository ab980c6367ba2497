"""A make-believe table for the demo, the tests and training."""
