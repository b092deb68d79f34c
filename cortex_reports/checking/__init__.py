"""The rules, as plain functions, and the check that applies them."""
