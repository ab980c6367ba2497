"""The dialogues that calibrate and check a rig."""
