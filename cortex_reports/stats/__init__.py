"""Intervals, tests and scores, as functions of plain numbers."""
