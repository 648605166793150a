"""Training the NUS engine."""
