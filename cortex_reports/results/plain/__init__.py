"""Data of no tool's format, read as a run."""
