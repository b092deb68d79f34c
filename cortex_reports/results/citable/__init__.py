"""The numbers that a marker could cite in a data file, and those that follow from them."""
