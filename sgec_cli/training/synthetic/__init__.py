"""Synthetic learner errors in correct text."""
