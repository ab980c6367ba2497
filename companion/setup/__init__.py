"""Guide a person through calibrating and checking a rig."""
