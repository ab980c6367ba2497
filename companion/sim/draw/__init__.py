"""Draw random tables. Lengths are in point widths: x along the rows, y across them, z up from the playing surface."""
