"""Finds the strong words that a sentence asserts. Knows nothing of evidence."""
