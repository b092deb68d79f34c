"""Runs and comparisons as Markdown, through Jinja."""
