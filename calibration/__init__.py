"""Fit geometry, colours and sensor baselines to measurements."""
