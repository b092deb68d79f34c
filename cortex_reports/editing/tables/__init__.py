"""What `render` does to a table that has a marker, beyond mending its numbers."""
