"""Finds the sources of numbers outside tables."""
