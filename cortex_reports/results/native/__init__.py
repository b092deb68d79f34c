"""Readers of this project's own formats, each of which has a schema."""
