"""Reads prose: sentences, clauses, numbers, and what the words say of them. Every word is in a lexicon."""
