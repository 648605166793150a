"""Fillers, repeats, false starts and sentence ends."""
