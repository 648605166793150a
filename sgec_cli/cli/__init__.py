"""One thin click module per command."""
