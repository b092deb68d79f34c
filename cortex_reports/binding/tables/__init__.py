"""Matches each table as a whole: its cells vouch for one another."""
