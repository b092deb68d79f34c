"""Readers of what other tools write. These formats have no schema here, and a NaN in them is unmeasured."""
