"""Random tables: reading one as it was pasted, and drawing on it."""
