"""A doc as passages, sections and markers, each with its exact place in the file."""
