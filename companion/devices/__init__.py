"""Camera, serial port, GPIO panel and voice: each a protocol, the real thing and a fake."""
