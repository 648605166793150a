"""Pure functions from text to summable counts."""
