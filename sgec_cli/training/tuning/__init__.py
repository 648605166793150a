"""Searching settings on a development set."""
