"""Downloading, converting and caching models."""
