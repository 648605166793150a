"""Which edits to show a learner, and how to show them."""
