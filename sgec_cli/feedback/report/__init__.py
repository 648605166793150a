"""Feedback for a person: in the terminal, as one web page, or as a page for each student."""
