"""What people are told of a match: every sentence, and what each role may see."""
