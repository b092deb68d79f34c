"""Table markers: one comment that makes a claim of each cell."""
