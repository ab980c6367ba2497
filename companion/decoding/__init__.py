"""Observations in, the likeliest histories out. Decoding has no clock, no words and no I/O."""
