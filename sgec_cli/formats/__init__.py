"""Other tools' files, one module per format: `read` gives records and `write` gives text."""
