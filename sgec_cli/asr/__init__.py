"""Audio to verbatim words."""
