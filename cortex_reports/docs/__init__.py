"""One model of a doc, and one module for each markup that parses it, writes a marker and escapes text."""
