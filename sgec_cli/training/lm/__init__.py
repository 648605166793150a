"""Estimating n-gram language models."""
