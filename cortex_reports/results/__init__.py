"""Each file format, read into a run. Nothing above this layer knows a format."""
