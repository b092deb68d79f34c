"""Finds the strong words that a sentence asserts, and of whom. Knows nothing of evidence."""
