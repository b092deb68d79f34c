"""The vocabulary that every layer shares: runs, metrics, units and findings."""
